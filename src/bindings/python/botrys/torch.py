"""solve and expm with PyTorch's autograd, in both modes and to any order."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.forward_ad import unpack_dual

from . import _exponentials, _solves

Context = Any


class Solve(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(ctx: Context, a: Tensor, b: Tensor) -> Tensor:
        x: Tensor = _solves.solve(a, b)
        ctx.save_for_backward(a, x)
        ctx.save_for_forward(a, x)
        return x

    @staticmethod
    def jvp(ctx: Context, a_dot: Tensor, b_dot: Tensor) -> Tensor:
        a, x = ctx.saved_tensors
        return solve_columns(a, b_dot - a_dot @ x)

    @staticmethod
    def backward(ctx: Context, x_bar: Tensor) -> tuple[Tensor | None, Tensor]:
        a, x = ctx.saved_tensors
        b_bar = solve_columns(a.mH, x_bar)  # autograd sums both over axes that were broadcast
        return -b_bar @ x.mH if ctx.needs_input_grad[0] else None, b_bar


class Expm(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(ctx: Context, a: Tensor) -> Tensor:
        ctx.save_for_backward(a)
        ctx.save_for_forward(a)
        f: Tensor = _exponentials.expm(a)
        return f

    @staticmethod
    def jvp(ctx: Context, a_dot: Tensor) -> Tensor:
        (a,) = ctx.saved_tensors
        return frechet(a, a_dot)

    @staticmethod
    def backward(ctx: Context, f_bar: Tensor) -> Tensor:
        (a,) = ctx.saved_tensors
        has_tangent = any(unpack_dual(x).tangent is not None for x in (a, f_bar))
        if not (torch.is_grad_enabled() or has_tangent):
            a_bar: Tensor = _exponentials.expm_adjoint(a, f_bar)
            return a_bar
        return frechet(a.mH, f_bar)


def frechet(a: Tensor, e: Tensor) -> Tensor:
    """The derivative at a along e, as a corner of an exponential, which autograd follows."""
    n = a.shape[-1]
    rows = [torch.cat(row, -1) for row in ((a, e), (torch.zeros_like(a), a))]
    return expm(torch.cat(rows, -2))[..., :n, n:]


def solve_columns(a: Tensor, b: Tensor) -> Tensor:
    x: Tensor = Solve.apply(a, b)  # type: ignore[no-untyped-call, unused-ignore]
    return x


def solve(a: Tensor, b: Tensor) -> Tensor:
    """As torch.linalg.solve: b holds vectors if it has one axis, or the shape a.shape[:-1]."""
    vectors = b.ndim == 1 or b.shape == a.shape[:-1]
    scalar = torch.promote_types(a.dtype, b.dtype)
    x = solve_columns(a.to(scalar), (b[..., None] if vectors else b).to(scalar))
    return x[..., 0] if vectors else x


def expm(a: Tensor) -> Tensor:
    """As torch.linalg.matrix_exp."""
    f: Tensor = Expm.apply(a)  # type: ignore[no-untyped-call, unused-ignore]
    return f
