"""Keeps the keys that only divide a wide turn from counting as poses of a clip with even keys.

Blender blends quaternions straight, so an import adds such *helpers* to follow the game's arc.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from bpy.types import FCurve

from oldbones import _curves
from oldbones._parts import Array

from ..blender import bulk
from . import fcurve_io
from .clips import SAME_FRAME

# A helper that is this close to its arc, in each component, is left alone.
_CLOSE = 2e-4


def by_property(fcurves: Iterable[FCurve]) -> dict[str, list[FCurve]]:
    """Returns the curves of each data path, in the order of their components."""
    found = defaultdict(list)
    for fcurve in sorted(fcurves, key=lambda each: each.array_index):
        found[fcurve.data_path].append(fcurve)
    return found


def unit(rotations: Array) -> Array:
    found: Array = rotations / np.linalg.norm(rotations, axis=1, keepdims=True).clip(1e-12)
    return found


def along_arcs(frames: Array, rotations: Array, wanted: Array) -> Array:
    """Returns the rotations on the wanted frames, as a game blends between at least two keys."""
    before = (np.searchsorted(frames, wanted, "right") - 1).clip(0, len(frames) - 2)
    factors = ((wanted - frames[before]) / np.diff(frames)[before]).clip(0, 1)[:, None]
    first, second = unit(rotations[before]), unit(rotations[before + 1])
    cosines = (first * second).sum(axis=1, keepdims=True)
    angles = np.arccos(abs(cosines).clip(0, 1)).clip(1e-6)
    second = np.where(cosines < 0, -second, second)
    return unit(first * np.sin((1 - factors) * angles) + second * np.sin(factors * angles))


class Turn:
    """Holds the keys of a quaternion's curves. It has none unless they share their frames."""

    def __init__(self, fcurves: Sequence[FCurve]) -> None:
        self.fcurves, keys = fcurves, fcurve_io.keys_of(fcurves)
        counts, points = np.diff(keys.starts), keys.points.astype(float)
        count = counts[0] if len(fcurves) == 4 and (counts == counts[0]).all() else 0
        frames = points[: 4 * count, 0].reshape(4, -1)
        is_shared = (frames == frames[0]).all() and (np.diff(frames[0]) > 0).all()
        count = count if is_shared and not any(each.modifiers for each in fcurves) else 0

        def by_key(values: Array) -> Array:
            return values[: 4 * count].reshape(4, -1).T

        self.frames, self.values = frames[0, :count], by_key(points[:, 1])
        self.is_linear = (by_key(keys.interpolations) == _curves.LINEAR).all(axis=1)
        self.is_helper = (by_key(keys.kinds) == _curves.GENERATED).all(axis=1)
        if self.is_helper.any():
            made = [bulk.get(c.keyframe_points, fcurve_io.AS_MADE, np.float32) for c in fcurves]
            self.is_helper &= (np.transpose(made) == self.values).all(axis=1)
            self.is_helper[[0, -1]] = False

    def _arcs(self) -> Array:
        """Returns the first and last key of each linear span that goes the shorter way round."""
        own = np.flatnonzero(~self.is_helper)
        bent = np.append(0, np.cumsum(~self.is_linear))
        pairs = np.column_stack((own[:-1], own[1:]))
        is_short = (self.values[own[:-1]] * self.values[own[1:]]).sum(axis=1) > 0
        found: Array = pairs[is_short & (bent[own[:-1]] == bent[own[1:]])]
        return found

    def games_spans(self, start: float, step: float) -> Array:
        """Returns the ends of each span from one of the file's keys to the next, with no pose of
        the artist's in between. The game blends there by itself."""
        spans = self.frames[self._arcs()]
        first = ((spans[:, :1] - start) / step).round() * step + start
        found: Array = spans[(abs(spans - first - (0, step)) < SAME_FRAME).all(axis=1)]
        return found

    def follow(self) -> bool:
        """Puts the helpers on the arcs between their neighbours, and tells whether any moved.

        No key is added or removed, since one of Blender's tools may be dragging it.
        """
        if not self.is_helper.any():
            return False
        own = ~self.is_helper
        wanted = along_arcs(self.frames[own], self.values[own], self.frames)
        moves = self.is_helper & are_within(self.frames, self.frames[self._arcs()])
        moves &= abs(wanted - self.values).max(axis=1) > _CLOSE
        if not moves.any():
            return False
        for fcurve, values in zip(self.fcurves, wanted.T, strict=True):
            keys = fcurve.keyframe_points
            points = bulk.get(keys, "co", np.float32, 2)
            made = bulk.get(keys, fcurve_io.AS_MADE, np.float32)
            points[moves, 1] = made[moves] = values[moves]
            bulk.put(keys, "co", points, np.float32)
            bulk.put(keys, fcurve_io.AS_MADE, made, np.float32)
        return True


def are_within(frames: Array, spans: Array) -> Array:
    """Tells which frames lie between the ends of one of the spans, which are in order."""
    inner = (spans + np.array((SAME_FRAME, -SAME_FRAME))).ravel()
    found: Array = np.searchsorted(inner, frames) % 2 == 1
    return found


def follow(fcurves: Iterable[FCurve]) -> bool:
    """Lets the helpers of all quaternions follow, and tells whether any moved."""
    turning = (each for each in fcurves if each.data_path.endswith("rotation_quaternion"))
    return sum(Turn(each).follow() for each in by_property(turning).values()) > 0
