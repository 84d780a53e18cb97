"""Times botrys from Python beside NumPy, SciPy and PyTorch. Each call allocates its result.

It takes the flags of perf_tests that sweep.py uses, and prints a table of the same kind.
"""

import argparse
import re
from collections.abc import Callable
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg
import torch
from timing import Call, best_times, random

import botrys

Function = Callable[..., object]
SCALARS = {
    "double": torch.float64,
    "float": torch.float32,
    "complex_double": torch.complex128,
    "complex_float": torch.complex64,
}
LAYOUTS: dict[str, Callable[[Any], Any]] = {
    "rows": lambda x: x,
    "columns": lambda x: x.mT.contiguous().mT,
    "left": lambda x: x.permute(2, 1, 0).contiguous().permute(2, 1, 0),
    "padded": lambda x: torch.nn.functional.pad(x, (0, 3, 0, 1))[:, :-1, :-3],
}


class Operation(NamedTuple):
    inputs: str
    """The names of its Inputs."""
    ours: Function
    pytorch: Function
    numpy: Function | None = None


OPERATIONS = {
    "solve": Operation("a b", botrys.solve, torch.linalg.solve, np.linalg.solve),
    "inverse": Operation("a", botrys.inv, torch.linalg.inv, np.linalg.inv),
    "determinant": Operation("a", botrys.det, torch.linalg.det, np.linalg.det),
    "expm": Operation("a", botrys.expm, torch.linalg.matrix_exp, scipy.linalg.expm),
    "lu_factor": Operation("a", botrys.lu_factor, torch.linalg.lu_factor),
    "qr": Operation("a", botrys.qr, torch.linalg.qr, np.linalg.qr),
    "rcond": Operation("a", botrys.rcond, partial(torch.linalg.cond, p=1)),
    "least_squares": Operation("tall b", botrys.lstsq, torch.linalg.lstsq),
    "cholesky_factor": Operation(
        "positive", botrys.cholesky, torch.linalg.cholesky, np.linalg.cholesky
    ),
    "cholesky_solve": Operation(
        "positive b",
        lambda c, b: botrys.cho_solve((c, True), b),
        lambda c, b: torch.cholesky_solve(b, c),
    ),
    "triangular_solve": Operation(
        "positive b", botrys.solve_triangular, partial(torch.linalg.solve_triangular, upper=True)
    ),
    "lu_solve": Operation(
        "positive pivots b",
        lambda lu, pivots, b: botrys.lu_solve((lu, pivots), b),
        torch.linalg.lu_solve,
    ),
}


class Inputs:
    def __init__(self, make: Callable[[int, int], Any], n: int, sides: int) -> None:
        self.a, self.b = make(n, n), make(n, sides)
        self.tall = self.a[..., : max(1, n // 2)].contiguous()

    @cached_property
    def positive(self) -> Any:  # noqa: ANN401
        return self.a + self.a.mH + 100 * torch.eye(self.a.shape[1], device=self.a.device)

    @cached_property
    def pivots(self) -> Any:  # noqa: ANN401
        """They are valid whether they count from 0 or from 1."""
        return torch.ones(self.a.shape[:2], dtype=torch.int32, device=self.a.device)


def measure(operation: Operation, inputs: Inputs, repeats: int) -> list[float]:
    """The nanoseconds for each matrix in each layout, and those of the best peer."""
    tensors = [getattr(inputs, name) for name in operation.inputs.split()]
    on_host = not inputs.a.is_cuda
    calls: dict[str, Call] = {}
    for name, lay_out in LAYOUTS.items():
        laid = [lay_out(x) if x.ndim == 3 else x for x in tensors]
        calls[name] = partial(operation.ours, *(x.numpy() if on_host else x for x in laid))
    # On a GPU, PyTorch forms each Q by a launch of its own, so a part of the batch will do.
    count = len(inputs.a)
    part = min(count, 100) if not on_host and operation.ours is botrys.qr else count
    calls["PyTorch"] = partial(operation.pytorch, *(x[:part] for x in tensors))
    if on_host and operation.numpy:
        calls["NumPy"] = partial(operation.numpy, *(x.numpy() for x in tensors))
    times = [1e9 * time / count for time in best_times(calls, repeats).values()]
    return [*times[: len(LAYOUTS)], min(times[len(LAYOUTS) :]) * count / part]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--benchmark_filter", default="", help="as in solve/double/")
    parser.add_argument("--sizes", default="4,8,16,22,32,54,64", help="from 2")
    parser.add_argument("--megabytes", type=int, default=32, help="of a batch")
    parser.add_argument("--count", type=int, default=1 << 24, help="the most matrices in a batch")
    parser.add_argument("--sides", type=int, default=1, help="0 stands for n")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--unchecked", action="store_true", help="as all results are")
    flags = parser.parse_args()
    print("| operation | scalar | n |", " | ".join(LAYOUTS), "| its time | ratio |")
    for (scalar, dtype), n in product(SCALARS.items(), map(int, flags.sizes.split(","))):
        names = [x for x in OPERATIONS if re.search(flags.benchmark_filter, f"{x}/{scalar}/")]
        count = max(1, min(flags.count, (flags.megabytes << 20) // (dtype.itemsize * n * n)))
        inputs = Inputs(partial(random, flags.device, count, dtype=dtype), n, flags.sides or n)
        for name in names:
            times = measure(OPERATIONS[name], inputs, flags.repeats)
            cells = (f"{value:.4g}" for value in (*times, times[-1] / times[0]))
            print(f"| {name} | {scalar} | {n} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
