"""Builds a striped flag that waves, from nothing but arrays.

python build_md2.py OUT
"""

import sys

import numpy as np

import oldbones

COLUMNS, ROWS, FRAMES = 9, 5, 10

# The flag is a grid that stands 48 units wide and 24 high, and faces +X.
u, v = (each.ravel() for each in np.meshgrid(np.linspace(0, 1, COLUMNS), np.linspace(0, 1, ROWS)))
phases = np.arange(FRAMES) / FRAMES * 2 * np.pi
frames = [np.column_stack([4 * u * np.sin(6 * u - phase), 48 * u, 24 * v]) for phase in phases]

corners = np.arange(ROWS * COLUMNS).reshape(ROWS, COLUMNS)[:-1, :-1].reshape(-1, 1, 1)
triangles = (corners + np.array([[0, 1, COLUMNS + 1], [0, COLUMNS + 1, COLUMNS]])).reshape(-1, 3)

skin = np.full((32, 64, 3), 235, np.uint8)
skin[:16] = 155, 31, 0

names = [f"wave{number:02}" for number in range(1, FRAMES + 1)]
document = oldbones.from_frames(frames, triangles, np.column_stack([u, v]), names, skin)
for warning in document.save(sys.argv[1]):
    print(warning, file=sys.stderr)
