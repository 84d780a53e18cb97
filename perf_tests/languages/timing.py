"""What the benchmarks in Python share."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

Call = Callable[[], object]


def best_times(calls: dict[str, Call], repeats: int) -> dict[str, float]:
    """In seconds. The calls take turns, so that they meet the same noise; short ones take more."""
    wait = torch.cuda.synchronize if torch.cuda.is_initialized() else lambda: None
    best = dict.fromkeys(calls, np.inf)
    turn = 0
    while turn <= repeats or (turn < 20 and turn * max(best.values()) < 2e-4):
        turn += 1
        for name, call in calls.items():
            for _ in range(2 if best[name] < 1e-3 else 1):  # the call before has emptied the caches
                wait()
                start = time.perf_counter()
                call()
                wait()
                best[name] = min(best[name], time.perf_counter() - start)
    return best


def random(device: str, count: int, rows: int, columns: int, dtype: Any = torch.float64) -> Any:  # noqa: ANN401
    """With 1-norms of 6. In memory that NumPy allocated, if it is on the host."""
    a = torch.empty(count, rows, columns, dtype=dtype, device=device).uniform_(-1, 1)
    a *= 6 / torch.linalg.matrix_norm(a, 1, keepdim=True)
    return a if a.is_cuda else torch.from_numpy(a.numpy().copy())
