"""Stands the models of one file side by side, in rows."""

import numpy as np

from oldbones import _core

from .context import Building


def spread(buildings: list[Building]) -> None:
    """The first stays at the origin."""
    standing = [building for building in buildings if not building.model.aside]
    if len(standing) < 2:
        return
    poses = [_core.pose(b.handle, b.index, 0 if b.model.clips else -1, 0) for b in standing]
    lows = np.array([pose.low[:2] for pose in poses])
    sizes = np.array([pose.high[:2] for pose in poses]) - lows
    gap = 0.5 / standing[0].document.metres_per_unit
    # A sky or a huge door must not set the width for all.
    width = np.sqrt(len(sizes)) * 2 * (np.median(sizes[:, 0]) + gap)
    x = y = depth = 0.0
    for building, low, size in zip(standing, lows, sizes, strict=True):
        if x and x + size[0] > width:
            x, y, depth = 0.0, y + depth + gap, 0.0
        place = (np.array([x, y]) - low + lows[0]) * building.unit
        building.place = (*place.astype(np.float32).tolist(), 0.0)
        x, depth = x + size[0] + gap, max(depth, size[1])
