"""Eigenvalues and singular values, and what is made of them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from ._function import function, sides
from ._libraries import Array, library_of

_eigh = function("eigh", "eigh", "nn -> n:reals, nn, :statuses")
_eigvalsh = function("eigvalsh", "eigvalsh", "nn -> n:reals, :statuses")
_generalized = function(
    "generalized_eigh",
    "generalized_eigh",
    "nn, nn -> n:reals, nn, :statuses",
    "b is not positive definite",
)
_function = function("hermitian_function", "hermitian_function", "nn -> nn, :statuses")
_frechet = function(
    "hermitian_function_frechet", "hermitian_function_frechet", "nn, nn -> nn, nn, :statuses"
)
_thin = function("svd", "svd", "mn -> me, e:reals, en, :statuses")
_full = function("svd", "svd", "mn -> mm, e:reals, nn, :statuses")
_svdvals = function("svdvals", "singular_values", "mn -> e:reals, :statuses")
_polar = function("polar", "polar", "mn -> mn, nn, :statuses")
_pinv = function("pinv", "pseudo_inverse", "mn -> nm, :statuses, :ints")
_inverse = function("cond", "inverse", "nn -> nn, :ints")

FUNCTIONS = {"log": 1, "sqrt": 2, "inverse_sqrt": 3, "exp": 4, "positive_part": 6}
POWER = 5  # as botrys.h numbers them


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def is_upper(uplo: str) -> bool:
    if uplo.upper() not in ("L", "U"):
        raise ValueError("botrys: UPLO must be 'L' or 'U'")
    return uplo.upper() == "U"


def code_of(f: str | float) -> tuple[int, float]:
    """The function, and its exponent."""
    if not isinstance(f, str):
        return POWER, f
    if f not in FUNCTIONS:
        raise ValueError(f"botrys: a function is a power or one of {', '.join(FUNCTIONS)}")
    return FUNCTIONS[f], 0.0


def adjoint(a: Array) -> Array:
    return a.conj().swapaxes(-1, -2)


def epsilon_of(s: Array) -> float:
    return float(library_of(s).xp.finfo(s.dtype).eps)


def eigh(a: Array, UPLO: str = "L") -> EighResult:  # noqa: N803
    """The eigenvalues, ascending, and the eigenvectors. It reads one triangle."""
    return EighResult(*_eigh((a,), upper=is_upper(UPLO)))


def eigvalsh(a: Array, UPLO: str = "L") -> Array:  # noqa: N803
    """The eigenvalues of eigh alone."""
    return _eigvalsh((a,), upper=is_upper(UPLO))


def generalized_eigh(a: Array, b: Array, UPLO: str = "L") -> EighResult:  # noqa: N803
    """The w and V with a V = b V diag(w) and V^H b V = I, for a positive definite b."""
    return EighResult(*_generalized((a, b), upper=is_upper(UPLO)))


def hermitian_function(a: Array, f: str | float, UPLO: str = "L") -> Array:  # noqa: N803
    """f(a), for "log", "sqrt", "inverse_sqrt", "exp" or "positive_part". A number is a power."""
    code, exponent = code_of(f)
    return _function((a,), upper=is_upper(UPLO), function=code, exponent=exponent)


def hermitian_function_frechet(
    a: Array,
    e: Array,
    f: str | float,
    UPLO: str = "L",  # noqa: N803
) -> tuple[Array, Array]:
    """f(a), and its derivative in the direction e, all of which is read."""
    code, exponent = code_of(f)
    value, derivative = _frechet((a, e), upper=is_upper(UPLO), function=code, exponent=exponent)
    return value, derivative


def svdvals(x: Array, /) -> Array:
    """The singular values, descending."""
    return _svdvals((x,), extent=min(sides(x)))


def svd(
    a: Array, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Array:
    """U, S and Vh, or S alone. All of a is read, even if it is said to be Hermitian."""
    if not compute_uv:
        return svdvals(a)
    return SVDResult(*(_full if full_matrices else _thin)((a,), extent=min(sides(a))))


def polar(a: Array, side: str = "right", *, rotation: bool = False) -> tuple[Array, Array]:
    """The u and p with a = u p, or a = p u for the "left" side. A rotation has det(u) = 1."""
    if side not in ("left", "right"):
        raise ValueError("botrys.polar: side must be 'left' or 'right'")
    if side == "right" or np.ndim(a) < 2:
        u, p = _polar((a,), rotation=bool(rotation))
        return u, p
    u, p = polar(library_of(a).adopt(a, a).swapaxes(-1, -2), rotation=rotation)
    return u.swapaxes(-1, -2), p.swapaxes(-1, -2)


def pinv(a: Array, rcond: Array = None, hermitian: bool = False, *, rtol: Array = None) -> Array:
    """The pseudo-inverse. Singular values up to rtol times the largest count as zero.

    rcond is another name for rtol. The default is max(rows, columns) times epsilon.
    """
    if rcond is not None and rtol is not None:
        raise ValueError("botrys.pinv: `rtol` and `rcond` can't be both set at once")
    tolerance = rtol if rcond is None else rcond
    if tolerance is None:
        return _pinv((a,))[0]
    if np.ndim(tolerance) == 0:
        return _pinv((a,), tolerance=float(tolerance) or math.ulp(0))[0]
    u, s, vh = svd(a, full_matrices=False)
    library = library_of(s)
    dropped = s <= library.adopt(tolerance, s)[..., None] * s[..., :1]
    return adjoint(vh) @ (adjoint(u) / library.xp.where(dropped, math.inf, s)[..., None])


def matrix_rank(
    A: Array,  # noqa: N803
    tol: Array = None,
    hermitian: bool = False,
    *,
    rtol: Array = None,
) -> Array:
    """How many singular values exceed tol, or rtol times the largest; by default, as pinv."""
    if tol is not None and rtol is not None:
        raise ValueError("botrys.matrix_rank: `tol` and `rtol` can't be both set at once")
    s = svdvals(A if np.ndim(A) >= 2 else library_of(A).adopt(A, A).reshape(1, -1))
    library = library_of(s)
    if library.xp.isnan(s).any():
        raise LinAlgError("botrys.matrix_rank: a matrix is not finite")
    if tol is not None:
        return (s > library.adopt(tol, s)[..., None]).sum(-1)
    relative = max(sides(A)) * epsilon_of(s) if rtol is None else library.adopt(rtol, s)[..., None]
    return (s > relative * s[..., :1]).sum(-1)


def cond(x: Array, p: float | str | None = None) -> Array:
    """The condition number in one of NumPy's matrix norms. That of a singular matrix is inf."""
    library = library_of(x)
    x, xp = library.adopt(x, x), library.xp
    if 0 in sides(x):
        raise LinAlgError("botrys.cond: it is not defined on empty arrays")
    with np.errstate(all="ignore"):
        if p in (None, 2, -2):
            s = svdvals(x)
            ratio = s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
        else:
            inverse = _inverse((x,))[0]
            ratio = xp.linalg.norm(x * 1.0, p, (-2, -1)) * xp.linalg.norm(inverse, p, (-2, -1))
    singular = xp.isnan(ratio) & ~xp.isnan(x).any(-1).any(-1)
    return xp.where(singular, math.inf, ratio)[()]
