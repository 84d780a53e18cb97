"""Runs NumPy's and SciPy's own tests, with botrys in the place of their functions."""

import importlib.util
import re
import sys

import numpy as np
import pytest
import scipy.linalg

import botrys

SUITES = {
    "numpy.linalg.tests.test_linalg": [
        *("Solve", "Inv", "Det", "Lstsq", "Cholesky", "Eigh", "EighCases", "Eigvalsh"),
        *("EigvalshCases", "SVD", "SVDHermitian", "Pinv", "PinvHermitian", "Cond", "MatrixRank"),
    ],
    "scipy.linalg.tests.test_basic": ["Solve", "Inv", "Det", "Lstsq"],
    "scipy.linalg.tests.test_decomp_cholesky": ["Cholesky"],
    "scipy.linalg.tests.test_matfuncs": ["ExpM"],
}

# The tests that meet the differences which docs/languages.md lists. Each must fail.
KEPT = {
    "single precision stays so": r"linalg.py::Test(Det::test_generalized_sq|Lstsq::test_sq)_cases",
    "no rank from rounding noise": r"TestLstsq::test_rcond",
    "no warnings": r"basic.py::Test(Solve|Inv)::test_(ill_cond|diagonal|tridiagonal)",
    "inputs stay intact": r"basic.py::.*::test_overwrite_a(\[True\])?$",
    "A stays intact": r"test_overwrite_args.*-F-float-\w+-True\]",
    "B stays intact": r"test_overwrite_args\[\w+-(1-.|2-F)-float-.-\w+-True-",
    "no structure is assumed": r"test_(posdef_not_posdef|wrong_assume_a)",
    "NumPy's types": r"basic.py::TestDet::test_(1by1_stacked|1x1_all|sample_compatible.*\[[efF]\])",
    "NumPy's shapes": r"test_scalar_a_and_1D_b",
    "NumPy's way with NaN": r"basic.py::TestDet::test_simple_check_finite",
    "other words": r"test_(exactly_singular_gh22263|empty_edge_cases|incompatible_dtype_input)",
}


def numpy_lstsq(a, b, rcond=None):
    """With the singular values, which their checks go by."""
    return *botrys.lstsq(a, b, rcond)[:3], np.linalg.svd(a, compute_uv=False)


# botrys has NumPy's arguments. These turn SciPy's into them.
def narrowed(a):
    a = np.asarray(a)
    return a.astype({"e": "f", "g": "d", "G": "D"}.get(a.dtype.char, a.dtype), copy=False)


def as_assumed(a, assume_a, lower):
    a, kind = narrowed(a), assume_a or "general"
    if kind.startswith(("sym", "her", "pos")):
        beside = np.tril(a, -1) if lower else np.triu(a, 1)
        mirrored = beside.mT if kind.startswith("sym") else beside.mT.conj()
        return (np.tril(a) if lower else np.triu(a)) + mirrored
    return {"lower triangular": np.tril, "upper triangular": np.triu}.get(kind, np.asarray)(a)


def scipy_solve(a, b, lower=False, assume_a=None, transposed=False, **hints):
    a = as_assumed(a, assume_a, lower)
    if transposed and np.iscomplexobj(a):
        raise NotImplementedError("scipy.linalg.solve can currently not do so")
    return botrys.solve(a.mT if transposed else a, narrowed(b))


def scipy_inv(a, assume_a=None, lower=False, **hints):
    return botrys.inv(as_assumed(a, assume_a, lower))


def scipy_lstsq(a, b, cond=None, lapack_driver=None, **hints):
    return numpy_lstsq(narrowed(a), narrowed(b), cond)


for name in ("solve", "inv", "det", "slogdet", "cholesky"):
    setattr(np.linalg, name, getattr(botrys, name))
for name in ("eigh", "eigvalsh", "svd", "svdvals", "pinv", "cond", "matrix_rank"):
    setattr(np.linalg, name, getattr(botrys, name))
np.linalg.lstsq = numpy_lstsq
scipy.linalg.solve, scipy.linalg.inv, scipy.linalg.lstsq = scipy_solve, scipy_inv, scipy_lstsq
scipy.linalg.det = lambda a, **hints: botrys.det(narrowed(a))
scipy.linalg.cholesky = lambda a, lower=False, **hints: botrys.cholesky(a, upper=not lower)
scipy.linalg.expm = botrys.expm


def pytest_collection_modifyitems(items):
    for item in items:
        for reason, pattern in KEPT.items():
            if re.search(pattern, item.nodeid):
                item.add_marker(pytest.mark.xfail(reason=reason, strict=True))


classes = [
    f"{importlib.util.find_spec(module).origin}::Test{name}"
    for module, names in SUITES.items()
    for name in names
]
sys.exit(pytest.main([*classes, *sys.argv[1:]], plugins=[sys.modules[__name__]]))
