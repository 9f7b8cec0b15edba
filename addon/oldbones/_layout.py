"""Stands the models of one file side by side, in rows."""

from collections.abc import Sequence

import numpy as np

from . import _core, _parts


def offsets(
    handle: _core.Handle, document: _parts.Document, indices: Sequence[int]
) -> dict[int, _parts.Array]:
    """Returns how far each model moves in X and Y, in the file's units. The first one stays."""
    standing = [index for index in indices if not document.models[index].is_companion]
    if len(standing) < 2:
        return {}
    poses = [_core.pose(handle, i, 0 if document.models[i].clips else -1, 0) for i in standing]
    lows = np.array([pose.low[:2] for pose in poses])
    sizes = np.array([pose.high[:2] for pose in poses]) - lows
    gap = 0.5 / document.metres_per_unit
    # A sky or a huge door must not set the width for all.
    width = np.sqrt(len(sizes)) * 2 * (np.median(sizes[:, 0]) + gap)
    x = y = depth = 0.0
    found = {}
    for index, low, size in zip(standing, lows, sizes, strict=True):
        if x and x + size[0] > width:
            x, y, depth = 0.0, y + depth + gap, 0.0
        found[index] = np.array([x, y]) - low + lows[0]
        x, depth = x + size[0] + gap, max(depth, size[1])
    return found
