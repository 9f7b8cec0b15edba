"""F-curves as the core's records, both ways."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
from bpy.types import FCurve

from oldbones import _parts

from . import bulk, stored

# Blender's numbers for kinds of interpolation and of key. Higher interpolations are easings.
_LINEAR, _BEZIER, _GENERATED = 1, 2, 5
_SAMPLES_A_FRAME = 4
_SAMPLE_ERROR = 5e-6
_SHORTEST_SPAN = 1 / 1024


def fill(fcurve: FCurve, curve: _parts.Curve) -> None:
    keys = fcurve.keyframe_points
    keys.add(len(curve.points))
    keys.foreach_set("co", curve.points.ravel())
    keys.foreach_set("interpolation", curve.interpolations)
    if curve.kinds.any():
        keys.foreach_set("type", curve.kinds)
    if len(curve.left_handles):
        free = np.zeros(len(keys), np.uint8)
        for side, handles in (("left", curve.left_handles), ("right", curve.right_handles)):
            keys.foreach_set(f"handle_{side}_type", free)
            keys.foreach_set(f"handle_{side}", handles.ravel())
    fcurve.update()


def _keys_of(fcurve: FCurve) -> _parts.Curve:
    keys = fcurve.keyframe_points
    curve = _parts.Curve(
        points=bulk.get(keys, "co", np.float32, 2),
        interpolations=bulk.get(keys, "interpolation", np.uint8),
        kinds=bulk.get(keys, "type", np.uint8),
    )
    if _BEZIER in curve.interpolations.tobytes():
        curve.left_handles = bulk.get(keys, "handle_left", np.float32, 2)
        curve.right_handles = bulk.get(keys, "handle_right", np.float32, 2)
    return curve


def _linear(frames: _parts.Array, values: Iterable[float], kind: int) -> _parts.Curve:
    return _parts.Curve(
        points=np.column_stack([frames, list(values)]).astype(np.float32),
        interpolations=np.full(len(frames), _LINEAR, np.uint8),
        kinds=np.full(len(frames), kind, np.uint8),
    )


def still(value: float) -> _parts.Curve:
    return _linear(np.zeros(1), [value], _GENERATED)


def is_live(fcurve: FCurve) -> bool:
    muted = fcurve.mute or (fcurve.group and fcurve.group.mute)
    return not muted and not fcurve.is_empty


def _sampled(fcurve: FCurve, frames: _parts.Array) -> _parts.Curve:
    """Halves each span that a straight line misses. Blender has no bulk call that evaluates."""
    values = {frame: fcurve.evaluate(frame) for frame in frames.tolist()}
    spans = list(pairwise(values))
    while spans:
        left, right = spans.pop()
        middle = float(np.float32((left + right) / 2))
        value = fcurve.evaluate(middle)
        strays = abs(value - (values[left] + values[right]) / 2) > _SAMPLE_ERROR * max(
            1, abs(value)
        )
        if strays and left < middle < right and right - left > _SHORTEST_SPAN:
            values[middle] = value
            spans += [(left, middle), (middle, right)]
    order = sorted(values)
    return _linear(np.array(order), map(values.__getitem__, order), _GENERATED)


def read(fcurve: FCurve, start: float, end: float) -> _parts.Curve:
    """The keys, or dense samples of a curve that only Blender can play."""
    curve = _keys_of(fcurve)
    plain = not fcurve.modifiers and fcurve.extrapolation == "CONSTANT"
    if plain and len(curve.points) and max(curve.interpolations.tobytes()) <= _BEZIER:
        return curve
    grid = np.linspace(start, end, math.ceil((end - start) * _SAMPLES_A_FRAME) + 1)
    return _sampled(fcurve, np.union1d(grid.astype(np.float32), curve.points[:, 0]))


def fingerprint(curves: Iterable[_parts.Curve]) -> str:
    fields = ((c.points, c.interpolations, c.left_handles, c.right_handles) for c in curves)
    return stored.fingerprint(*(array.tobytes() for arrays in fields for array in arrays))


def fingerprints_by_path(fcurves: Iterable[FCurve]) -> set[str]:
    """Those of an Action's tracks, if it still has all their curves in order."""
    groups = groupby(fcurves, lambda fcurve: fcurve.data_path)
    return {fingerprint(map(_keys_of, group)) for _, group in groups}


def copy(source: FCurve, target: FCurve) -> None:
    fill(target, _keys_of(source))


def shifted(curve: _parts.Curve, frames: float) -> _parts.Curve:
    offset = np.array([frames, 0], np.float32)
    fields = ("points", "left_handles", "right_handles")
    present = (name for name in fields if len(getattr(curve, name)))
    return replace(curve, **{name: getattr(curve, name) + offset for name in present})


def frames(fcurve: FCurve) -> _parts.Array:
    return bulk.get(fcurve.keyframe_points, "co", np.float32, 2)[:, 0]


def values(fcurve: FCurve) -> _parts.Array:
    return bulk.get(fcurve.keyframe_points, "co", np.float32, 2)[:, 1]


def holds(fcurve: FCurve, others: list[float], tolerance: float) -> bool:
    """Whether its keys and these values are all the same."""
    return bool(np.ptp(np.append(values(fcurve), others)) <= tolerance)


def are_stepped(fcurves: Iterable[FCurve]) -> bool:
    """Whether there are some, and no key of theirs blends into the next."""
    blends = (bulk.get(c.keyframe_points, "interpolation", np.uint8).any() for c in fcurves)
    return not next(blends, True) and not any(blends)


def make_stepped(fcurves: list[FCurve]) -> None:
    for keys in (fcurve.keyframe_points for fcurve in fcurves):
        keys.foreach_set("interpolation", np.zeros(len(keys), np.uint8))


def set_key(fcurve: FCurve, frame: float, value: float) -> None:
    """A new key interpolates as the one before it does."""
    keys = fcurve.keyframe_points
    before = max(int(np.searchsorted(frames(fcurve), frame + 0.01)) - 1, 0)
    interpolation = keys[before].interpolation if keys else "LINEAR"
    keys.insert(frame, value).interpolation = interpolation


def remove_between(fcurve: FCurve, low: float, high: float) -> None:
    keys, at = fcurve.keyframe_points, frames(fcurve)
    for index in np.flatnonzero((low < at) & (at < high))[::-1].tolist():
        keys.remove(keys[index], fast=True)
    fcurve.update()


def _change_points(fcurve: FCurve, change: Callable[[_parts.Array], None]) -> None:
    keys = fcurve.keyframe_points
    for field in ("co", "handle_left", "handle_right"):
        points = bulk.get(keys, field, np.float32, 2)
        change(points)
        bulk.put(keys, field, points, np.float32)


def stretch(fcurve: FCurve, start: float, factor: float) -> None:
    def change(points: _parts.Array) -> None:
        points[:, 0] = start + (points[:, 0].astype(float) - start) * factor

    _change_points(fcurve, change)


def shift_after(fcurve: FCurve, frame: float, by: float) -> None:
    later = frames(fcurve) > frame

    def change(points: _parts.Array) -> None:
        points[later, 0] += by

    _change_points(fcurve, change)
    fcurve.update()


def flatten(fcurve: FCurve, value: float) -> None:
    _change_points(fcurve, lambda points: points[:, 1].fill(value))
    fcurve.update()
