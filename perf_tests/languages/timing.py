"""What the benchmarks in Python share."""

import time
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import torch

Call = Callable[[], object]


def best_times(calls: dict[str, Call], repeats: int) -> dict[str, float]:
    """In seconds. The calls take turns, so that they meet the same noise."""
    wait = torch.cuda.synchronize if torch.cuda.is_initialized() else lambda: None
    best = dict.fromkeys(calls, np.inf)
    for _, (name, call) in product(range(repeats + 1), calls.items()):
        for done in range(1, 11):  # a short one needs a few runs to warm the caches
            wait()
            start = time.perf_counter()
            call()
            wait()
            best[name] = min(best[name], time.perf_counter() - start)
            if done * best[name] > 5e-4:
                break
    return best


def random(device: str, count: int, rows: int, columns: int, dtype: Any = torch.float64) -> Any:  # noqa: ANN401
    """With 1-norms of 6. In memory that NumPy allocated, if it is on the host."""
    a = torch.empty(count, rows, columns, dtype=dtype, device=device).uniform_(-1, 1)
    a *= 6 / torch.linalg.matrix_norm(a, 1, keepdim=True)
    return a if a.is_cuda else torch.from_numpy(a.numpy().copy())
