"""Batched linear algebra on arrays of NumPy, PyTorch, CuPy and JAX.

The functions follow numpy.linalg and scipy.linalg, and broadcast over leading axes. Results are of
the inputs' library, and on their device. botrys.torch has gradients.
"""

from numpy.linalg import LinAlgError

from . import _native
from ._exponentials import expm, expm_adjoint, expm_frechet, expm_multiply, expm_times, phi, phi_all
from ._factors import cho_factor, cholesky, det, lu_factor, qr, rcond, slogdet
from ._solves import cho_solve, inv, lstsq, lu_solve, solve, solve_triangular, solve_tridiagonal
from ._spectral import (
    cond,
    eigh,
    eigvalsh,
    generalized_eigh,
    hermitian_function,
    hermitian_function_frechet,
    matrix_rank,
    pinv,
    polar,
    svd,
    svdvals,
)

__version__ = _native.version()
__all__ = [
    "LinAlgError",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "cond",
    "det",
    "eigh",
    "eigvalsh",
    "expm",
    "expm_adjoint",
    "expm_frechet",
    "expm_multiply",
    "expm_times",
    "generalized_eigh",
    "hermitian_function",
    "hermitian_function_frechet",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "matrix_rank",
    "phi",
    "phi_all",
    "pinv",
    "polar",
    "qr",
    "rcond",
    "slogdet",
    "solve",
    "solve_triangular",
    "solve_tridiagonal",
    "svd",
    "svdvals",
]
