"""Reads the keys that lie in a clip's frames, and no others, as Neverblender does."""

from typing import NamedTuple

import numpy as np
from bpy.types import ID, FCurve

from oldbones import _core, _parts

from ....blender import bulk
from ....exporter.animation import curves_of
from ....exporter.tracks import TOLERANCE
from ....scene import actions

# A key may be off the end of its clip by so many frames, after single precision.
_SLACK = 1e-3


class Keys(NamedTuple):
    """Holds a property's values on each frame where one of its components has a key."""

    frames: _parts.Array
    values: _parts.Array

    @classmethod
    def of(cls, curves: list[tuple[int, FCurve]], rest: tuple[float, ...]) -> "Keys":
        curves = [(index, curve) for index, curve in curves if index < len(rest)]
        points = [bulk.get(curve.keyframe_points, "co", np.float32, 2) for _, curve in curves]
        frames = np.unique(np.concatenate([np.empty(0), *(each[:, 0] for each in points)]))
        values = np.tile(np.array(rest, float), (len(frames), 1))
        for (index, curve), own in zip(curves, points, strict=True):
            is_whole = np.array_equal(own[:, 0], frames) and not curve.modifiers
            values[:, index] = own[:, 1] if is_whole else list(map(curve.evaluate, frames))
        return cls(frames, values)

    def between(self, start: float, end: float) -> "Keys":
        inside = (start - _SLACK <= self.frames) & (self.frames <= end + _SLACK)
        return Keys(self.frames[inside].clip(start, end), self.values[inside])


class Place(NamedTuple):
    """Says where a setting is keyed. The path leads nowhere while Neverblender is not there."""

    owner: ID
    path: str
    #: This is its value where it has no curve.
    rest: tuple[float, ...]

    def _curves(self) -> list[tuple[int, FCurve]]:
        return curves_of(actions.active(self.owner), self.owner).get(self.path, [])

    @property
    def is_keyed(self) -> bool:
        return bool(self._curves())

    def at_rest(self) -> tuple[float, ...]:
        """Returns its value on frame 0, which lies before all clips."""
        keyed = {index: curve.evaluate(0) for index, curve in self._curves()}
        return tuple(float(keyed.get(index, value)) for index, value in enumerate(self.rest))


def quaternions(values: _parts.Array, mode: str, turn: tuple[float, ...]) -> _parts.Array:
    """Returns rotations of one of Blender's modes as the core's, each followed by `turn`."""
    count, width = values.shape
    points = np.column_stack([np.tile(np.arange(count), width), values.T.ravel()])
    # The core adds no keys between those of stepped curves.
    steps = np.zeros(count * width, np.uint8)
    curves = _parts.Curves(
        starts=np.arange(width + 1) * count,
        points=points.astype(np.float32),
        interpolations=steps,
        kinds=steps,
    )
    target = _parts.CurveSet(
        channel=_parts.Channel.ROTATION, target=0, rotation_mode=mode, width=width
    )
    batch = _parts.CurveBatch(sets=[target], curves=curves)
    spaces = _parts.BoneSpaces(fps=1, bones=[_parts.Bone(rotation=turn, unit=1)])
    return _core.tracks_of_curves(batch, spaces, 0, count - 1, TOLERANCE)[0].values.reshape(-1, 4)
