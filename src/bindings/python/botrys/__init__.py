"""Batched linear algebra on arrays of NumPy, PyTorch, CuPy and JAX.

The functions follow numpy.linalg and scipy.linalg, and broadcast over leading axes. Results are of
the inputs' library, and on their device. botrys.torch has gradients.
"""

from numpy.linalg import LinAlgError

from . import _native
from ._exponentials import expm, expm_adjoint, expm_frechet, expm_multiply, expm_times, phi, phi_all
from ._factors import cho_factor, cholesky, det, lu_factor, qr, rcond, slogdet
from ._solves import cho_solve, inv, lstsq, lu_solve, solve, solve_triangular, solve_tridiagonal

__version__ = _native.version()
__all__ = [
    "LinAlgError",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "det",
    "expm",
    "expm_adjoint",
    "expm_frechet",
    "expm_multiply",
    "expm_times",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "phi",
    "phi_all",
    "qr",
    "rcond",
    "slogdet",
    "solve",
    "solve_triangular",
    "solve_tridiagonal",
]
