"""The matrix exponential and its relatives."""

import operator

import numpy as np

from ._function import function
from ._libraries import Array

_expm = function("expm", "expm", "nn -> nn, :statuses")
_frechet = function("expm_frechet", "expm_frechet", "nn, nn -> nn, nn, :statuses")
_adjoint = function("expm_adjoint", "expm_adjoint", "nn, nn -> nn, :statuses")
_times = function("expm_times", "expm_times", "nn, :reals -> nn, :statuses")
_multiply = function("expm_multiply", "expm_multiply", "nn, :reals, nk -> nk, :statuses")
_phi = function("phi", "phi", "nn -> nn, :statuses")
_phi_all = function("phi_all", "phi_all", "nn -> enn, :statuses")


def expm(a: Array, *, out: Array = None) -> Array:
    """The exponential. As in SciPy, one number stands for a 1 x 1 matrix."""
    if getattr(a, "ndim", 0) < 2 and np.shape(a) in ((), (1,)):
        a = np.reshape(a, (1, 1))
    return _expm((a,), out)


def expm_frechet(a: Array, e: Array, *, compute_expm: bool = True) -> Array:
    """The exponential and its derivative in the direction e, or the derivative alone."""
    both = _frechet((a, e))
    return both if compute_expm else both[1]


def expm_adjoint(a: Array, f_bar: Array) -> Array:
    """The gradient with respect to a, from that with respect to expm(a)."""
    return _adjoint((a, f_bar))


def expm_times(a: Array, t: Array) -> Array:
    """expm(t a), where the real t broadcasts with the batch axes."""
    return _times((a, t))


def expm_multiply(a: Array, b: Array, t: Array = 1.0) -> Array:
    """expm(t a) b, with b as in solve."""
    return _multiply((a, t, b))


def phi(k: int, a: Array) -> Array:
    """The sum of a^j / (j + k)! over j from 0, for a k from 0 to 4."""
    return _phi((a,), order=operator.index(k))


def phi_all(k: int, a: Array) -> Array:
    """phi(0, a) to phi(k, a), along a new axis before the last two."""
    if not 0 <= operator.index(k) <= 4:
        raise ValueError(f"botrys.phi_all: k is {k}, and must be from 0 to 4")
    return _phi_all((a,), extent=k + 1)
