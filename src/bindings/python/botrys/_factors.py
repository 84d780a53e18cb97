"""Factorisations and the numbers that come from them."""

from typing import NamedTuple

from ._function import explain, function, sides
from ._libraries import Array

_det = function("det", "determinant", "nn -> ")
_slogdet = function("slogdet", "log_determinant", "nn -> , :reals")
_rcond = function("rcond", "rcond", "nn -> :reals")
_lu_factor = function("lu_factor", "lu_factor", "nn -> nn, n:ints, :ints")
_cholesky = function(
    "cholesky",
    "cholesky_factor",
    "nn -> nn:triangles, :statuses",
    "Matrix is not positive definite",
)
_qr = function("qr", "qr", "mn -> me, en")


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


def det(a: Array) -> Array:
    """The determinant."""
    return _det((a,))[()]


def slogdet(a: Array) -> SlogdetResult:
    """The sign of the determinant, and the logarithm of its modulus."""
    sign, logarithm = _slogdet((a,))
    return SlogdetResult(sign[()], logarithm[()])


def rcond(a: Array) -> Array:
    """The reciprocal of the condition number in the 1-norm."""
    return _rcond((a,))[()]


def lu_factor(a: Array) -> tuple[Array, Array]:
    """The factors, and the pivots, which count from 0. Solving by singular ones raises."""
    lu, pivots, statuses = _lu_factor((a,))
    if statuses.any():
        explain("lu_factor", "", statuses * (statuses < 0))
    return lu, pivots - 1


def cholesky(a: Array, /, *, upper: bool = False) -> Array:
    """The L with a = L L^H, or the U with a = U^H U. It reads that triangle alone."""
    return _cholesky((a,), upper=bool(upper))


def cho_factor(a: Array, lower: bool = False) -> tuple[Array, bool]:
    """The factor for cho_solve."""
    return cholesky(a, upper=not lower), lower


def qr(a: Array, mode: str = "reduced") -> Array:
    """Q and R in the mode "reduced" or "complete", or R alone in the mode "r"."""
    if mode not in ("reduced", "complete", "r"):
        raise ValueError(f"botrys.qr: there is no mode {mode!r}")
    rows, columns = sides(a)
    q, r = _qr((a,), extent=rows if mode == "complete" else min(rows, columns))
    return r if mode == "r" else QRResult(q, r)
