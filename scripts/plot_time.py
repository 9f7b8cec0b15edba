"""Draws the figure of docs/time.md: plot_time.py OUTPUT.png."""

import sys
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import oldbones


def draw_kinds(axes: Any) -> None:
    times, values = [0, 0.25, 0.5, 0.5, 1], np.array([0, 1, 0.6, 0.2, 0.8])
    at = np.linspace(-0.1, 1.1, 1200)
    eased = np.column_stack([values, 0 * values, 0 * values])
    axes.plot(at, oldbones.resample(times, values, at, "step"), label="step")
    axes.plot(at, oldbones.resample(times, values, at, "linear"), label="linear")
    axes.plot(at, oldbones.resample(times, eased, at, "bezier"), label="bezier, flat handles")
    axes.plot(times, values, "ko", label="keys")
    axes.set(title="Ends are held; two keys at 0.5 s are a jump", xlabel="seconds", ylabel="value")


def draw_blenders_error(axes: Any) -> None:
    shares = np.linspace(0, 1, 600)
    for keys in (2, 4):
        halves = np.radians(np.linspace(0, 90, keys)) / 2
        pairs = np.column_stack([np.sin(halves), np.cos(halves)])
        blended = oldbones.resample(np.linspace(0, 1, keys), pairs, shares, "linear")
        angles = np.degrees(2 * np.arctan2(*blended.T))
        axes.plot(90 * shares, angles - 90 * shares, label=f"{keys} keys")
    axes.axhspan(-0.05, 0.05, color="0.85", label="within 0.05°")
    axes.set(
        title="Blender's blend across a quarter turn",
        xlabel="degrees turned",
        ylabel="degrees off slerp",
    )


figure, panels = plt.subplots(1, 2, figsize=(10, 3.4), layout="constrained")
for panel, draw in zip(panels, (draw_kinds, draw_blenders_error), strict=True):
    draw(panel)
    panel.legend(fontsize="small")
figure.savefig(sys.argv[1], dpi=90)
