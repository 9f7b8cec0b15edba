"""Notices that an artist has mended a file's weights, which look alike once they are normalised."""

from collections.abc import Collection

import numpy as np
from bpy.types import Mesh, Object

from oldbones import _parts

from ..blender import vertex_groups

# The checks take weights to add up to 1 within this.
_TOLERANCE = 0.02


def were_normalised(item: Object, data: Mesh, bones: Collection[str], base: _parts.Skin) -> bool:
    """Tells whether the file's weights don't add up to 1, and those in Blender do."""
    totals = np.diff(np.append(0, np.cumsum(base.weights, dtype=float))[base.starts.astype(int)])
    if np.all((totals == 0) | (abs(totals - 1) <= _TOLERANCE)):
        return False
    groups = [group.index for group in item.vertex_groups if group.name in bones]
    vertices, _, weights = vertex_groups.read(data, groups)
    sums = np.bincount(vertices, weights)
    return bool(np.all((sums == 0) | (abs(sums - 1) <= _TOLERANCE)))
