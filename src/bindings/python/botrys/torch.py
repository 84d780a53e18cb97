"""solve and expm with PyTorch's autograd. Their backward passes can be differentiated too."""

from typing import Any

import torch
from torch import Tensor

from . import _exponentials, _solves

Context = Any


class Solve(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(ctx: Context, a: Tensor, b: Tensor) -> Tensor:
        x: Tensor = _solves.solve(a, b)
        ctx.save_for_backward(a, x)
        return x

    @staticmethod
    def backward(ctx: Context, x_bar: Tensor) -> tuple[Tensor | None, Tensor]:
        a, x = ctx.saved_tensors
        b_bar = solve(a.mH, x_bar)  # autograd sums both over the axes that were broadcast
        return -b_bar @ x.mH if ctx.needs_input_grad[0] else None, b_bar


class Expm(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(ctx: Context, a: Tensor) -> Tensor:
        ctx.save_for_backward(a)
        f: Tensor = _exponentials.expm(a)
        return f

    @staticmethod
    def backward(ctx: Context, f_bar: Tensor) -> Tensor:
        (a,) = ctx.saved_tensors
        if not torch.is_grad_enabled():
            a_bar: Tensor = _exponentials.expm_adjoint(a, f_bar)
            return a_bar
        # For higher derivatives, the same as the corner of an exponential of twice the size.
        n = a.shape[-1]
        rows = [torch.cat(row, -1) for row in ((a.mH, f_bar), (torch.zeros_like(a), a.mH))]
        return expm(torch.cat(rows, -2))[..., :n, n:]


def solve(a: Tensor, b: Tensor) -> Tensor:
    """As torch.linalg.solve: b holds vectors if it has one axis, or the shape a.shape[:-1]."""
    vectors = b.ndim == 1 or b.shape == a.shape[:-1]
    scalar = torch.promote_types(a.dtype, b.dtype)
    x: Tensor = Solve.apply(a.to(scalar), (b[..., None] if vectors else b).to(scalar))  # type: ignore[no-untyped-call, unused-ignore]
    return x[..., 0] if vectors else x


def expm(a: Tensor) -> Tensor:
    """As torch.linalg.matrix_exp."""
    f: Tensor = Expm.apply(a)  # type: ignore[no-untyped-call, unused-ignore]
    return f
