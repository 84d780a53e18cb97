"""Linear systems, under the names of numpy.linalg and scipy.linalg."""

import numpy as np

from ._function import converted, function
from ._libraries import Array, library_of, name_of
from ._native import Holds

OPS = {0: 0, 1: 1, 2: 2, "N": 0, "T": 1, "C": 2}

_solve = function("solve", "solve", "nn, nk -> nk, :statuses")
_inv = function("inv", "inverse", "nn -> nn, :statuses")
_lu_solve = function("lu_solve", "lu_solve", "nn, n:ints, nk -> nk, :statuses")
_cho_solve = function("cho_solve", "cholesky_solve", "nn, nk -> nk, :statuses")
_triangular = function("solve_triangular", "triangular_solve", "nn, nk -> nk, :statuses")
_tridiagonal = function("solve_tridiagonal", "tridiagonal_solve", "n, n, n, n -> n, :statuses")
_lstsq = function("lstsq", "least_squares", "mn, mk -> nk, :statuses, :ints, k:reals")


def op_of(trans: int | str) -> int:
    if trans not in OPS:
        raise ValueError(f"botrys: trans is {trans!r}, and must be one of {list(OPS)}")
    return OPS[trans]


def solve(a: Array, b: Array, *, out: Array = None) -> Array:
    """The x with a x = b. As in NumPy 2, b is a vector only if it has no other axis."""
    return _solve((a, b), out)


def inv(a: Array, *, out: Array = None) -> Array:
    """The inverse."""
    return _inv((a,), out)


def lu_solve(lu_and_piv: tuple[Array, Array], b: Array, trans: int = 0) -> Array:
    """Solves by the result of lu_factor: with a, or its transpose (1) or adjoint (2)."""
    lu, pivots = lu_and_piv
    if not hasattr(pivots, "dtype") or name_of(pivots.dtype) != "int32":
        holds = (Holds.scalars, Holds.ints, Holds.scalars)
        lu, pivots, b = converted("lu_solve", holds, (lu, pivots, b))
    return _lu_solve((lu, pivots + 1, b), op=op_of(trans))


def cho_solve(c_and_lower: tuple[Array, bool], b: Array) -> Array:
    """Solves by the result of cho_factor."""
    c, lower = c_and_lower
    return _cho_solve((c, b), upper=not lower)


def solve_triangular(
    a: Array, b: Array, trans: int | str = 0, lower: bool = False, unit_diagonal: bool = False
) -> Array:
    """Solves by one triangle of a."""
    return _triangular((a, b), op=op_of(trans), upper=not lower, unit_diagonal=bool(unit_diagonal))


def solve_tridiagonal(
    lower: Array, diagonal: Array, upper: Array, b: Array, periodic: bool = False
) -> Array:
    """Solves lower[i] x[i - 1] + diagonal[i] x[i] + upper[i] x[i + 1] = b[i], for vectors b."""
    return _tridiagonal((lower, diagonal, upper, b), periodic=bool(periodic))


def lstsq(a: Array, b: Array, rcond: float | None = None) -> tuple[Array, Array, Array, None]:
    """The minimiser of least norm, its squared residuals, the rank, and no singular values.

    There are residuals only if a has more rows than columns, and each matrix has full rank. As
    in NumPy, an rcond outside (0, 1) stands for the rounding error.
    """
    tolerance = rcond if rcond is not None and 0 < rcond < 1 else 0.0
    x, rank, norms = _lstsq((a, b), tolerance=tolerance)
    rows, columns = np.shape(a)[-2:]
    if rows <= columns or not (rank == columns).all():
        return x, norms.reshape(-1)[:0], rank[()], None
    vector = np.ndim(b) == 1
    if isinstance(norms, np.ndarray) and norms.dtype == np.float32:
        # NumPy's are right to the last digits, and the norms only to a few roundings of b.
        a, b = converted("lstsq", (Holds.scalars,) * 2, (a, b))
        left = b[:, None] - a @ np.asarray(x)[..., None] if vector else b - a @ np.asarray(x)
        return x, np.square(abs(left)).sum(-2), rank[()], None
    return x, library_of(norms).xp.square(norms[..., None] if vector else norms), rank[()], None
