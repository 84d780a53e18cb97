"""Each function against NumPy and SciPy, in every array library that is installed."""

import doctest
import multiprocessing
import threading
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg as sl

import botrys

rng = np.random.default_rng(0)


def random(*shape, dtype="float64"):
    return (
        (rng.uniform(-1, 1, shape) + 1j * rng.uniform(-1, 1, shape)).astype(dtype)
        if "complex" in dtype
        else rng.uniform(-1, 1, shape).astype(dtype)
    )


def taylor_expm(a):
    """In extended precision, as SciPy's loses two digits where the spectrum lies to the right."""
    total = term = np.eye(a.shape[-1], dtype=np.clongdouble)
    for k in range(1, 60):
        term = term @ a / k
        total = total + term
    return total.astype(complex)


def converter(name):
    if name.startswith("torch"):
        torch = pytest.importorskip("torch")
        if name == "torch-cuda" and not torch.cuda.is_available():
            pytest.skip("no GPU")
        return lambda x: torch.tensor(x, device="cuda" if name == "torch-cuda" else "cpu")
    if name == "jax":
        pytest.importorskip("jax").config.update("jax_enable_x64", True)
    return pytest.importorskip({"jax": "jax.numpy"}.get(name, name)).asarray


def on_host(x):
    return np.asarray(x.get() if hasattr(x, "get") else x.cpu() if hasattr(x, "cpu") else x)


@pytest.fixture(params=["numpy", "torch", "torch-cuda", "cupy", "jax"])
def put(request):
    return converter(request.param)


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
def test_every_function(put, dtype):
    a, e, b = (
        random(3, 5, 5, dtype=dtype) + 3 * np.eye(5, dtype=dtype),
        random(5, 5, dtype=dtype),
        random(3, 5, 2, dtype=dtype),
    )
    positive, tall, t = a @ a.conj().mT, random(3, 5, 3, dtype=dtype), np.array([0.5, -1, 0])
    three = [np.diagonal(a, 0, 1, 2) * scale for scale in (0.25, 1, 0.5)]
    band = np.stack(
        [
            np.diag(x[1:], -1) + np.diag(y) + np.diag(z[:-1], 1)
            for x, y, z in zip(*three, strict=True)
        ]
    )
    exp, eye = taylor_expm(a), np.eye(5)
    pa, pb, pe = put(a), put(b), put(e)

    def frechet(x):
        return taylor_expm(np.block([[x, e + 0 * x], [0 * x, x]]))[:, :5, 5:]

    cases = [
        (botrys.solve(pa, pb), np.linalg.solve(a, b)),
        (botrys.inv(pa), np.linalg.inv(a)),
        (botrys.det(pa), np.linalg.det(a)),
        (botrys.slogdet(pa).logabsdet, np.linalg.slogdet(a).logabsdet),
        (botrys.rcond(pa), 1 / np.linalg.cond(a, 1).real),
        (botrys.cholesky(put(positive), upper=True), np.linalg.cholesky(positive, upper=True)),
        (botrys.cho_solve(botrys.cho_factor(put(positive)), pb), np.linalg.solve(positive, b)),
        (botrys.lu_solve(botrys.lu_factor(pa), pb, 2), np.linalg.solve(a.conj().mT, b)),
        (botrys.lu_solve([put(x) for x in sl.lu_factor(a[0])], pb), np.linalg.solve(a[0], b)),
        (botrys.solve_triangular(pa, pb, "T"), np.linalg.solve(np.triu(a).mT, b)),
        (botrys.solve_tridiagonal(*map(put, three), pb[..., 0]), np.linalg.solve(band, b)[..., 0]),
        (botrys.lstsq(put(tall), pb)[0], np.linalg.pinv(tall) @ b),
        (botrys.lstsq(put(tall), pb)[1], (abs(b - tall @ np.linalg.pinv(tall) @ b) ** 2).sum(1)),
        (botrys.qr(put(tall)).R, np.linalg.qr(tall).R),
        (botrys.expm(pa), exp),
        (botrys.expm_frechet(pa, pe)[1], frechet(a)),
        (botrys.expm_adjoint(pa, pe), frechet(a.conj().mT)),
        (botrys.expm_times(pa[0], put(t)), taylor_expm(t[:, None, None] * a[0])),
        (botrys.expm_multiply(pa, pb, 1), exp @ b),
        (botrys.phi(1, pa), np.linalg.solve(a, exp - eye)),
        (botrys.phi_all(1, pa), np.stack([exp, np.linalg.solve(a, exp - eye)], 1)),
    ]
    for number, (found, exact) in enumerate(cases):
        assert type(found) is type(pa), number
        assert on_host(found).real.dtype == a.real.dtype, number
        assert (
            np.abs(on_host(found) - exact).max() <= 100 * np.finfo(dtype).eps * np.abs(exact).max()
        ), number


@pytest.mark.parametrize(
    "left, right",
    [((), (4,)), ((4, 1), (3,)), ((2, 1, 3, 1, 2), (3, 1, 2, 2)), ((0, 2), (1,)), ((1,), ())],
)
def test_broadcasting(put, left, right):
    a, b = random(*left, 3, 3) + 3 * np.eye(3), random(*right, 3, 2)
    for side in (b, random(3)):
        np.testing.assert_allclose(
            on_host(botrys.solve(put(a), put(side))),
            np.linalg.solve(a, side),
            atol=1e-14,
            strict=True,
        )


def test_any_strides_and_types():
    a, b = random(6, 20, 20) + 9 * np.eye(20), random(6, 20, 3)
    records = np.zeros(a.shape, [("pad", "i1"), ("value", "f8")])
    records["value"] = a
    for odd in (
        a[::-1, ::-1, ::-1],
        a.mT,
        np.broadcast_to(a[0], a.shape),
        a.astype(">f8"),
        records["value"],
        a.tolist(),
    ):
        np.testing.assert_allclose(
            botrys.solve(odd, b[:, ::-1]), np.linalg.solve(odd, b[:, ::-1]), atol=1e-14
        )
        np.testing.assert_allclose(botrys.expm(odd), sl.expm(np.array(odd, float)), atol=1e-8)
    records = np.zeros((2, 2), [("pad", "f8"), ("value", "c16")])
    records["value"] = [[0, 2j], [4, 0]]
    assert botrys.det(records["value"]) == -8j
    assert botrys.solve(np.eye(2, dtype=int), np.ones(2, "float32")).dtype == np.float64
    assert botrys.solve(np.eye(2, dtype="complex64"), np.ones(2)).dtype == np.complex128


def test_failures_name_the_matrix(put):
    a = np.tile(np.eye(2), (2, 3, 1, 1))
    a[0, 1, 0, 0] = np.nan
    assert np.isnan(on_host(botrys.inv(put(a)))).all(axis=(2, 3)).tolist() == [
        [False, True, False],
        [False] * 3,
    ]
    a[1, 2] = 1
    with pytest.raises(np.linalg.LinAlgError, match=r"matrix \[1, 2\]: Singular"):
        botrys.inv(put(a))
    with pytest.raises(np.linalg.LinAlgError, match=r"matrix \[0, 0\]: its result overflows"):
        botrys.expm(put(1e3 * a))


def test_results_share_no_memory(put):
    results = [botrys.det(put(k * np.eye(2))) for k in (2, 3)]
    assert [float(det) for det in results] == [4, 9]


def test_misuse_writes_nothing():
    a, out = np.eye(3), np.zeros((3, 3))
    deep = np.zeros((2, 2, 2, 3, 3))
    frozen = np.broadcast_to(out, (3, 3))
    for call, error, words in [
        (lambda: botrys.inv(a, out=frozen), ValueError, "read-only"),
        (lambda: botrys.inv(a, out=out[:2]), ValueError, "shape"),
        (lambda: botrys.inv(out, out=out.T), ValueError, "overlaps"),
        (lambda: botrys.inv(deep, out=deep[::-1, :, ::-1]), ValueError, "join into two"),
        (lambda: botrys.solve(a, np.ones((2, 3))), ValueError, r"dimensions in the shape \(2, 3\)"),
        (lambda: botrys.solve(a, 1.0), ValueError, "too few"),
        (lambda: botrys.inv(a[:2], out=out), botrys.LinAlgError, "square"),
        (lambda: botrys.inv(None), TypeError, "object"),
        (lambda: botrys.inv(a.astype("float16"), out=out), TypeError, "float16"),
        (lambda: botrys.phi(5, a), ValueError, "k is 5"),
        (lambda: botrys.expm_times(a, 1j), TypeError, "complex"),
    ]:
        with pytest.raises(error, match=words):
            call()
    assert not out.any()
    assert botrys.inv(2 * a, out=out) is out and out[1, 1] == 0.5


def test_threads_run_at_once():
    a = random(3000, 12, 12)
    exact, results = botrys.expm(a), []
    threads = [threading.Thread(target=lambda: results.append(botrys.expm(a))) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [np.array_equal(found, exact) for found in results] == [True] * 4


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_does_not_wait_for_threads():
    a = random(3000, 12, 12)
    exact = botrys.expm(a)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(botrys.expm, [a]).get(60), exact)


def test_the_samples_of_the_manual():
    manual = Path(__file__).parents[2] / "docs" / "languages.md"
    failed, attempted = doctest.testfile(str(manual), module_relative=False)
    assert attempted > 0 and failed == 0


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_a_pivot_beyond_32_bits_does_not_wrap_round(dtype):
    with pytest.raises(np.linalg.LinAlgError, match="out of range"):
        botrys.lu_solve((np.eye(2), np.array([2**32, 1], dtype)), np.ones(2))


@pytest.mark.parametrize("rcond", [-1, 0, 1, 2])
def test_rcond_outside_its_range_is_the_rounding_error(rcond):
    a, b = np.arange(12.0).reshape(4, 3) + (rcond > 0) * np.eye(4, 3), [1, 0, 2, 2]
    assert np.allclose(botrys.lstsq(a, b, rcond)[0], np.linalg.lstsq(a, b)[0])


def test_residuals_of_a_masked_array_in_single_precision():
    a, b = np.float32([[1, 0], [1, 1], [1, 2]]), np.ma.array(np.float32([1, 2, 2]))
    x, residuals, _, _ = botrys.lstsq(np.ma.array(a), b)
    assert np.allclose(x, [7 / 6, 0.5]) and np.allclose(residuals, [1 / 6])


def test_factors_that_overflow_raise():
    with pytest.raises(botrys.LinAlgError):
        botrys.lu_factor([[1e308, 1e308], [-1e308, 1e308]])


def test_unitarity_has_no_bias():
    rng = np.random.default_rng(0)
    h = rng.normal(size=(20000, 4, 4)) + 1j * rng.normal(size=(20000, 4, 4))
    h = h + h.conj().mT
    h /= np.linalg.norm(h, 2, axis=(1, 2))[:, None, None]
    columns = np.eye(4)
    for u in (botrys.expm(-1j * h), botrys.expm_multiply(-1j * h, columns, 1.0)):
        defect = (abs(u.astype(np.clongdouble)) ** 2).sum((1, 2)) / 4 - 1
        assert abs(defect.mean()) < 0.02 * np.finfo(float).eps
