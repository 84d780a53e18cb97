"""Times botrys from Python beside NumPy, SciPy and PyTorch, and through each of its languages."""

import argparse
import ctypes
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.linalg
import torch

import botrys

Call = Callable[[], object]


def best_times(calls: dict[str, Call], repeats: int) -> dict[str, float]:
    """In seconds. The calls take turns, so that they meet the same noise."""
    wait = torch.cuda.synchronize if torch.cuda.is_initialized() else lambda: None
    best = dict.fromkeys(calls, np.inf)
    for _ in range(repeats + 1):
        for name, call in calls.items():
            wait()
            start = time.perf_counter()
            call()
            wait()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def random(device: str, count: int, rows: int, columns: int) -> Any:  # noqa: ANN401
    """With 1-norms of 6. In memory that NumPy allocated, if it is on the host."""
    a = torch.empty(count, rows, columns, dtype=torch.float64, device=device).uniform_(-1, 1)
    a *= 6 / torch.linalg.matrix_norm(a, 1, keepdim=True)
    return a if a.is_cuda else torch.from_numpy(a.numpy().copy())


def against_peers(device: str, n: int, count: int, repeats: int) -> dict[str, str]:
    """How many times as fast as the fastest peer each function is."""
    a, b, tall = (random(device, count, n, columns) for columns in (n, 1, n // 2))
    inputs = {
        "solve": (a, b),
        "inv": (a,),
        "det": (a,),
        "cholesky": (a @ a.mT + torch.eye(n, device=device),),
        "lstsq": (tall, b),
        "expm": (a,),
    }
    cells = {}
    for name, tensors in inputs.items():
        arrays = tensors if a.is_cuda else [x.numpy() for x in tensors]
        calls: dict[str, Call] = {
            "botrys": partial(getattr(botrys, name), *arrays),
            "PyTorch": partial(getattr(torch.linalg, name.replace("expm", "matrix_exp")), *tensors),
        }
        if not a.is_cuda and name != "lstsq":  # which they do not take batches for
            calls["NumPy"] = partial(
                getattr(scipy.linalg if name == "expm" else np.linalg, name), *arrays
            )
            if name in ("solve", "inv", "det"):
                calls["SciPy"] = partial(getattr(scipy.linalg, name), *arrays, check_finite=False)
        times = best_times(calls, repeats)
        ours = times.pop("botrys")
        cells[name] = f"{1e9 * ours / count:.3g} ({min(times.values()) / ours:.1f})"
    return cells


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
    parser.add_argument("--megabytes", type=int, default=32, help="of a batch, against the peers")
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    print(one_matrix())
    for n in map(int, arguments.sizes.split(",")):
        count = (arguments.megabytes << 20) // (8 * n * n)
        cells = against_peers(arguments.device, n, count, arguments.repeats)
        cells |= by_language(arguments.library, arguments.device, n, 4 * count, arguments.repeats)
        print(
            f"n = {n}", *(f"{name} {cell}" for name, cell in cells.items()), sep=" | ", flush=True
        )


if __name__ == "__main__":
    main()
