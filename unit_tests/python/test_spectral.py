"""The spectral functions against NumPy and SciPy. in_their_place.py runs NumPy's own tests."""

import numpy as np
import pytest
import scipy.linalg as sl
from test_results import random

import botrys

every_type = pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])


def assert_close(found, expected):
    assert found.shape == expected.shape
    assert abs(found - expected).max() <= 200 * np.finfo(found.dtype).eps * abs(expected).max()


def positive(*batch, dtype):
    a = random(*batch, 5, 5, dtype=dtype)
    return a @ a.conj().mT + np.eye(5, dtype=dtype)


@every_type
def test_eigenvalues(dtype):
    a, b = random(2, 3, 5, 5, dtype=dtype), positive(dtype=dtype)
    assert_close(botrys.eigvalsh(a, "U"), np.linalg.eigvalsh(a, "U"))
    w, v = botrys.generalized_eigh(a, b)
    assert_close(w[1, 2], sl.eigh(a[1, 2], b, eigvals_only=True))
    assert_close(v[1, 2].conj().T @ b @ v[1, 2], np.eye(5))


@every_type
@pytest.mark.parametrize("shape", [(4, 4), (6, 3), (2, 5)])
def test_polar_and_pinv(dtype, shape):
    a = random(3, *shape, dtype=dtype) + 3 * np.eye(*shape, dtype=dtype)
    for side in ("left", "right"):
        for found, expected in zip(botrys.polar(a, side), sl.polar(a[2], side), strict=True):
            assert_close(found[2], expected)
    for rtol in (None, 0, 0.8, [0, 0.5, 0.8]):
        assert_close(botrys.pinv(a, rtol=rtol), np.linalg.pinv(a, rtol=rtol))


@every_type
def test_functions(dtype):
    a, e = positive(dtype=dtype), random(5, 5, dtype=dtype)
    block = np.block([[a, e], [0 * a, a]]).astype(complex)
    for f, expected in {
        "log": sl.logm(block),
        "sqrt": sl.sqrtm(block),
        "inverse_sqrt": sl.inv(sl.sqrtm(block)),
        "exp": sl.expm(block),
        "positive_part": block,
        -2: sl.inv(block @ block),
    }.items():
        assert_close(botrys.hermitian_function(a, f), expected[:5, :5])
        assert_close(botrys.hermitian_function_frechet(a, e, f)[1], expected[:5, 5:])


def test_failures():
    both = np.array([np.eye(2), -np.eye(2)])
    with pytest.raises(botrys.LinAlgError, match=r"matrix \[1\]: an eigenvalue is outside"):
        botrys.hermitian_function(both, "log")
    with pytest.raises(botrys.LinAlgError, match="b is not positive definite"):
        botrys.generalized_eigh(both, both)
    with pytest.raises(botrys.LinAlgError, match="not finite"):
        botrys.matrix_rank([[np.nan]])
    with pytest.raises(ValueError, match="a function is a power"):
        botrys.hermitian_function(both, "sin")
    with pytest.raises(ValueError, match="tolerance"):
        botrys.pinv(both, -1)


def test_tensors():
    torch = pytest.importorskip("torch")
    a = torch.tensor(random(3, 4, 4))
    for f in (botrys.cond, botrys.matrix_rank, botrys.pinv, lambda x: botrys.cond(x, 1)):
        assert np.allclose(f(a).numpy(), f(a.numpy()))
    assert torch.allclose(
        torch.linalg.det(botrys.polar(a, "left", rotation=True)[0]), a[0, 0, 0] ** 0
    )
