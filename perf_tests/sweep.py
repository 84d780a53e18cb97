"""Times the calls over scalars, layouts, right-hand sides, batches and random sizes.

It prints the geometric mean of the ratios to the best peer, and the worst cells.
"""

import argparse
import csv
import math
import random
import subprocess
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

WITH_SIDES = "solve|lu_solve|triangular_solve|cholesky_solve|least_squares"
OTHERS = (
    "expm|lu_factor|cholesky_factor|inverse|determinant|rcond|solve_adjoint|qr|gemm|transpose"
    "|tridiagonal|band_2"
)
LAYOUTS = ("rows", "columns", "left", "padded")


class Cell(NamedTuple):
    operation: str
    scalar: str
    n: int
    sides: int
    batch: int
    layout: str
    ratio: float

    def is_slow(self) -> bool:
        return self.ratio < (1 / 1.1 if self.batch > 1 else 1 / 2)


def measure(command: list[str], sizes: list[int], sides: int, batch: int) -> Iterator[Cell]:
    operations = WITH_SIDES if sides != 1 else f"{WITH_SIDES}|{OTHERS}"
    flags = [
        f"--benchmark_filter=^({operations})/",
        f"--sizes={','.join(map(str, sizes))}",
        f"--sides={sides}",
        f"--count={batch}",
        "--unchecked",
    ]
    text = subprocess.run([*command, *flags], check=True, capture_output=True, text=True).stdout
    table = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")]
    for row in (dict(zip(table[0], line, strict=True)) for line in table[1:]):
        for layout in LAYOUTS:
            n, ratio = int(row["n"]), float(row["its time"]) / float(row[layout])
            if not math.isnan(ratio):
                yield Cell(row["operation"], row["scalar"], n, sides or n, batch, layout, ratio)


def summary(cells: list[Cell]) -> str:
    """The mean is for n up to 128 and batches from 10,000."""
    if not cells:
        return ""
    mean = geometric_mean(c.ratio for c in cells if c.n <= 128 and c.batch >= 10_000)
    return f"{mean:.1f} ({100 * sum(c.is_slow() for c in cells) / len(cells):.0f}%)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--worst", type=int, default=30, help="how many cells to list")
    parser.add_argument("--cells", type=Path, help="a CSV file to write every cell to")
    parser.add_argument(
        "command",
        nargs=argparse.REMAINDER,
        help="perf_tests or languages/python_calls.py, with any flags",
    )
    arguments = parser.parse_args()
    draw = random.Random(arguments.seed)
    sizes = [draw.randint(2**k // 2 + 1, 2**k) for k in range(2, 9)] + [2]
    cells = sorted(
        cell
        for batch in (1, 100, 10**4, 10**6)
        for sides in (1, 3, 0)
        # Beyond n = 16, memory caps the largest batch to about the one before.
        for cell in measure(
            arguments.command, [n for n in sizes if n <= 16 or batch < 10**6], sides, batch
        )
    )
    if arguments.cells:
        with arguments.cells.open("w") as file:
            csv.writer(file).writerows([Cell._fields, *cells])
    print(f"n = {sorted(sizes)}: the mean ratio (slow cells) is {summary(cells)}")
    for name, single in (("batches", False), ("single matrices", True)):
        slow = [c.is_slow() for c in cells if (c.batch == 1) == single]
        print(f"{sum(slow)} of {len(slow)} cells with {name} are slow")
    print("| operation |", " | ".join(LAYOUTS), "|")
    for operation, group in groupby(cells, lambda c: c.operation):
        own = list(group)
        parts = (summary([c for c in own if c.layout == layout]) for layout in LAYOUTS)
        print(f"| `{operation}` |", " | ".join(parts), "|")
    for cell in sorted(filter(Cell.is_slow, cells), key=lambda c: c.ratio)[: arguments.worst]:
        print(*cell[:-1], f"{cell.ratio:.2f}")


if __name__ == "__main__":
    main()
