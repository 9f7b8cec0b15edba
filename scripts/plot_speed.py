"""Draws the first table of docs/performance.md: plot_speed.py OUTPUT.png."""

import re
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

PAGE = Path(__file__).resolve().parent.parent / "docs" / "performance.md"
COLOURS = {"Peer": "#b0b0b0", "oldbones": "#c8501e", "Floor": "#3c6e9f"}


def first_table() -> list[dict[str, str]]:
    lines = re.findall(r"(?:^\|.*\n)+", PAGE.read_text("utf-8"), re.MULTILINE)[0].splitlines()
    heads, _, *rows = ([cell.strip(" `*") for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(heads, row, strict=True)) for row in rows]


def main(output: str) -> None:
    rows = first_table()
    figure, axes = plt.subplots(figsize=(8, 0.55 * len(rows) + 0.8), layout="constrained")
    for place, (column, colour) in enumerate(COLOURS.items()):
        times = [float(row[column].replace(",", "") or "nan") for row in rows]
        at = np.arange(len(rows)) + 0.28 * (place - 1)
        bars = axes.barh(at, times, 0.28, color=colour, label=column)
        axes.bar_label(bars, [row[column] for row in rows], padding=3, fontsize=8)
    axes.set_yticks(range(len(rows)), [row["Work"].replace("`", "") for row in rows])
    axes.set(xscale="log", xlim=(1, 1e5), xlabel="milliseconds of processor time")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(output, dpi=90)


if __name__ == "__main__":
    main(sys.argv[1])
