"""Writes family_cases.txt: derivatives and phi functions of the matrices in expm_cases.txt.

Usage: make_family_cases.py [--largest N] < expm_cases.txt > family_cases.txt
It needs NumPy, SciPy and python-flint.
"""

import argparse
import sys
import warnings
from collections.abc import Iterator
from typing import TextIO, TypeAlias

import numpy as np
import scipy
from flint import acb_mat, ctx
from numpy.typing import NDArray
from scipy.linalg import expm, expm_frechet

Matrix: TypeAlias = NDArray[np.inexact]
LAST_PHI = 4
HEADER = f"""\
# Made by make_family_cases.py. Each case of expm_cases.txt that is here has the line
#   case NAME ERROR ERROR ERROR ERROR ERROR
# and then six matrices: a direction E, the derivative of exp along it, and phi_1 to phi_4.
# The errors are those of SciPy {scipy.__version__} on the last five, as in expm_cases.txt."""


def read_cases(file: TextIO) -> Iterator[tuple[str, str, Matrix]]:
    """The name, the family and A of each case."""
    words = iter(word for line in file if not line.startswith("#") for word in line.split())
    for _keyword in words:
        name, family, kind, size, _condition, _error = (next(words) for _ in range(6))
        n, parts = int(size), 2 if kind == "complex" else 1
        both = np.array([float(next(words)) for _ in range(2 * n * n * parts)])
        yield name, family, both.view(complex if parts == 2 else float).reshape(2, n, n)[0]


def exact_expm(a: Matrix) -> Matrix:
    """By ball arithmetic, with as many bits as it takes to leave no doubt about the result."""
    for bits in (256, 1024, 4096, 16384):
        ctx.prec = bits
        balls = acb_mat(a.astype(complex).tolist()).exp().entries()
        middles = np.array([complex(ball.mid()) for ball in balls]).reshape(a.shape)
        if all(float(ball.rad()) <= 1e-25 * abs(complex(ball.mid())) for ball in balls):
            return middles if np.iscomplexobj(a) else middles.real
    raise ArithmeticError("the balls stay too wide")


def error(found: Matrix, exact: Matrix) -> float:
    """Relative, in the 1-norm; 1 where nothing finite was found."""
    scale = max(float(np.linalg.norm(exact, 1)), sys.float_info.min)
    return float(np.linalg.norm(found - exact, 1) / scale) if np.isfinite(found).all() else 1.0


def derivative(a: Matrix, e: Matrix) -> tuple[Matrix, float]:
    """The exact one, and SciPy's error."""
    n = len(a)
    exact = exact_expm(np.block([[a, e], [0 * a, a]]))[:n, n:]
    return exact, error(expm_frechet(a, e, compute_expm=False), exact)


def phi(a: Matrix, k: int) -> tuple[Matrix, float]:
    """Likewise, as the last block of the exponential of A with k identities beside it."""
    n = len(a)
    augmented = np.eye((k + 1) * n, k=n, dtype=a.dtype)
    augmented[:n, :n] = a
    exact = exact_expm(augmented)[:n, -n:]
    return exact, error(expm(augmented)[:n, -n:], exact)


def show(a: Matrix) -> str:
    """By rows, and complex entries as pairs."""
    rows = np.ascontiguousarray(a).view(float)
    return "\n".join(" ".join(repr(float(x)) for x in row) for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--largest", type=int, default=4, help="a family's first case is kept at any size"
    )
    largest = parser.parse_args().largest
    warnings.simplefilter("ignore")
    print(HEADER)
    families: set[str] = set()
    for seed, (name, family, a) in enumerate(read_cases(sys.stdin)):
        if len(a) > largest and family in families:
            continue
        families.add(family)
        parts = np.random.default_rng(seed).integers(-64, 65, (2, *a.shape)) / 64
        e = parts[0] + 1j * parts[1] if np.iscomplexobj(a) else parts[0]
        results = [derivative(a, e), *(phi(a, k) for k in range(1, LAST_PHI + 1))]
        print("case", name, *(f"{found:.3e}" for _, found in results))
        print(show(e), *(show(exact) for exact, _ in results), sep="\n")


if __name__ == "__main__":
    main()
