"""Times botrys through each of its languages."""

import argparse
import ctypes
import timeit
from functools import partial

import numpy as np
import torch
from timing import Call, best_times, random

import botrys


def by_language(
    library: ctypes.CDLL, device: str, n: int, count: int, repeats: int
) -> dict[str, str]:
    """The time of C, Fortran and Python over that of C++."""
    a, f = (random(device, count, n, n).mT for _ in range(2))
    b, x = (random(device, count, n, 1) for _ in range(2))
    info = torch.zeros(count, dtype=torch.int32, device=device)
    cells = {}
    for name, tensors in {"solve": (a, b, x), "expm": (a, f)}.items():
        pointers = [ctypes.c_void_p(t.data_ptr()) for t in (*tensors, info)]
        calls: dict[str, Call] = {
            language: partial(getattr(library, f"{language}_{name}"), count, n, *pointers)
            for language in ("cpp", "c", "fortran")
        }
        *inputs, out = tensors if a.is_cuda else [t.numpy() for t in tensors]
        calls["python"] = partial(getattr(botrys, name), *inputs, out=out)
        reference, *others = best_times(calls, 3 * repeats).values()
        cells[f"{name}: C, Fortran, Python"] = ", ".join(f"{t / reference:.2f}" for t in others)
    return cells


def one_matrix() -> str:
    a, b = np.eye(4) + 0.5, np.ones(4)
    ours, theirs = (
        100 * min(timeit.repeat(partial(f, a, b), number=10_000))
        for f in (botrys.solve, np.linalg.solve)
    )
    return f"One 4 x 4 solve takes {ours:.2f} microseconds, and {theirs:.2f} in NumPy."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=ctypes.CDLL, help="built from calls.cpp and calls.f90")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--sizes", default="4,8,16,22,32,54,64")
    parser.add_argument("--megabytes", type=int, default=128, help="of a batch")
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    print(one_matrix())
    for n in map(int, arguments.sizes.split(",")):
        count = (arguments.megabytes << 20) // (8 * n * n)
        cells = by_language(arguments.library, arguments.device, n, count, arguments.repeats)
        print(
            f"n = {n}", *(f"{name} {cell}" for name, cell in cells.items()), sep=" | ", flush=True
        )


if __name__ == "__main__":
    main()
