"""Times PyTorch's matrix_exp and its backward pass on a GPU, for --peers of perf_tests."""

import argparse
import time
from collections.abc import Callable
from functools import partial

import torch

SCALARS: dict[str, torch.dtype] = {
    "float": torch.float32,
    "double": torch.float64,
    "complex_float": torch.complex64,
    "complex_double": torch.complex128,
}


def parse_sizes(text: str) -> list[int]:
    """The sizes of a list such as 3-16,22,54."""
    ranges = [item.split("-") for item in text.split(",")]
    return [n for ends in ranges for n in range(int(ends[0]), int(ends[-1]) + 1)]


def random_batch(dtype: torch.dtype, n: int, megabytes: int) -> torch.Tensor:
    """Uniform entries, scaled to 1-norms between 5 and 7."""
    count = min((megabytes << 20) // (dtype.itemsize * n * n), 1 << 22)
    a = torch.empty(count, n, n, dtype=dtype, device="cuda").uniform_(-1, 1)
    norms = torch.linalg.matrix_norm(a, 1, keepdim=True)
    scaled: torch.Tensor = a * (torch.empty_like(norms).uniform_(5, 7) / norms)
    return scaled


def best_nanoseconds(call: Callable[[], object], repeats: int) -> int:
    """The best time for the whole batch."""
    times: list[int] = []
    for _ in range(repeats + 1):
        torch.cuda.synchronize()
        start = time.perf_counter_ns()
        call()
        torch.cuda.synchronize()
        times.append(time.perf_counter_ns() - start)
    return min(times)


def backward(a: torch.Tensor) -> Callable[[], object]:
    """The backward pass alone, for a random gradient of the result."""
    leaf = a.clone().requires_grad_()
    f = torch.linalg.matrix_exp(leaf)
    return partial(torch.autograd.grad, f, leaf, torch.rand_like(f), retain_graph=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=parse_sizes, default="4,11,22")
    parser.add_argument("--megabytes", type=int, default=1024)
    parser.add_argument("--repeats", type=int, default=2)
    arguments, _ = parser.parse_known_args()
    torch.manual_seed(0)
    print(f"# PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    for name, dtype in SCALARS.items():
        for n in arguments.sizes:
            a = random_batch(dtype, n, arguments.megabytes)
            forward: Callable[[], object] = partial(torch.linalg.matrix_exp, a)
            calls = {"expm": forward, "expm_adjoint": backward(a)}
            for operation, call in calls.items():
                ns = best_nanoseconds(call, arguments.repeats) / len(a)
                print(f"{operation} {name} {n} PyTorch {ns:.4g}", flush=True)


if __name__ == "__main__":
    main()
