"""Plots time over n^3 from the tables of scripts/bench. It needs Matplotlib.

Usage: plot_sizes.py PICTURE TITLE=TABLE...
"""

import sys
from collections import defaultdict
from pathlib import Path

from matplotlib.figure import Figure

COLUMN_MAJOR = 4


def read_times(table: Path) -> dict[str, dict[int, float]]:
    """The nanoseconds of each operation at each size, in double precision."""
    times: dict[str, dict[int, float]] = defaultdict(dict)
    for line in table.read_text().splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if len(cells) > COLUMN_MAJOR and cells[1] == "double":
            times[cells[0]][int(cells[2])] = float(cells[COLUMN_MAJOR])
    return times


def main() -> None:
    picture, *panels = sys.argv[1:]
    figure = Figure(figsize=(5.5 * len(panels), 4), layout="constrained")
    for place, panel in enumerate(panels, 1):
        title, table = panel.rsplit("=", 1)
        axes = figure.add_subplot(1, len(panels), place, title=title, xlabel="n", yscale="log")
        axes.set_ylabel("picoseconds / n³")
        for operation, by_size in read_times(Path(table)).items():
            axes.plot(
                list(by_size), [1000 * ns / n**3 for n, ns in by_size.items()], label=operation
            )
        axes.set_xticks(range(0, 257, 32))
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main()
