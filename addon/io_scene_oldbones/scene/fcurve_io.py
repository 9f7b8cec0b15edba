"""F-curves as the core's records, both ways. A clip's curves go together, end to end."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise, repeat
from operator import attrgetter
from typing import Any

import numpy as np
from bpy.types import FCurve

from oldbones import _parts

from ..blender import bulk
from . import stored

# Blender's numbers for kinds of interpolation and of key. Higher interpolations are easings.
_LINEAR, _BEZIER, _GENERATED = 1, 2, 5
_SAMPLES_A_FRAME = 4
_SAMPLE_ERROR = 5e-6
_SHORTEST_SPAN = 1 / 1024
_HANDLES = {"left_handles": "handle_left", "right_handles": "handle_right"}

_keys_of = attrgetter("keyframe_points")


def _flat(array: _parts.Array) -> memoryview:
    """Its slices are cheaper than numpy's."""
    return array.ravel().data


def fill(fcurves: Iterable[FCurve], curves: _parts.Curves) -> None:
    """They must be new."""
    points, interpolations = _flat(curves.points), _flat(curves.interpolations)
    kinds, smooth, put = curves.kinds.tobytes(), len(curves.left_handles), bulk.foreach_set
    for fcurve, (start, end) in zip(fcurves, pairwise(curves.starts.tolist()), strict=True):
        keys = fcurve.keyframe_points
        keys.add(end - start)
        put(keys, "co", points[2 * start : 2 * end])
        put(keys, "interpolation", interpolations[start:end])
        if kinds.count(0, start, end) < end - start:
            put(keys, "type", curves.kinds[start:end])
        if smooth and _BEZIER in interpolations[start:end]:
            for name, field in _HANDLES.items():
                put(keys, f"{field}_type", np.zeros(end - start, np.uint8))
                put(keys, field, getattr(curves, name)[start:end].ravel())
        fcurve.update()


def _field(keys: list[Any], starts: list[int], name: str, kind: type, width: int) -> _parts.Array:
    values: _parts.Array = np.empty(starts[-1] * width, kind)
    bounds = [width * start for start in starts]
    shares = map(values.data.__getitem__, map(slice, bounds, bounds[1:]))
    deque(map(bulk.foreach_get, keys, repeat(name), shares), 0)  # a loop in C
    return values.reshape(-1, width) if width > 1 else values


def keys_of(fcurves: Iterable[FCurve], with_kinds: bool = True) -> _parts.Curves:
    keys = list(map(_keys_of, fcurves))
    starts = list(accumulate(map(len, keys), initial=0))
    curves = _parts.Curves(
        starts=np.array(starts, np.int32),
        points=_field(keys, starts, "co", np.float32, 2),
        interpolations=_field(keys, starts, "interpolation", np.uint8, 1),
        kinds=_field(keys, starts, "type", np.uint8, 1)
        if with_kinds
        else np.zeros(starts[-1], np.uint8),
    )
    if _BEZIER in curves.interpolations.tobytes():
        for name, field in _HANDLES.items():
            setattr(curves, name, _field(keys, starts, field, np.float32, 2))
    return curves


def _linear(frames: Sequence[float], values: Iterable[float]) -> _parts.Curves:
    return _parts.Curves(
        starts=np.array([0, len(frames)]),
        points=np.column_stack([frames, list(values)]).astype(np.float32),
        interpolations=np.full(len(frames), _LINEAR, np.uint8),
        kinds=np.full(len(frames), _GENERATED, np.uint8),
    )


def _sampled(fcurve: FCurve, frames: _parts.Array) -> _parts.Curves:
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
    return _linear(order, map(values.__getitem__, order))


def _are_plain(sources: Sequence[FCurve | float]) -> bool:
    return (
        set(map(type, sources)) <= {FCurve}
        and not any(map(attrgetter("modifiers"), sources))
        and set(map(attrgetter("extrapolation"), sources)) <= {"CONSTANT"}
    )


def _is_playable(curves: _parts.Curves) -> bool:
    """By the core, which knows no easings and no baked curves."""
    starts = curves.starts
    return bool(
        (starts[1:] > starts[:-1]).all() and curves.interpolations.max(initial=0) <= _BEZIER
    )


def _read_one(source: FCurve | float, start: float, end: float) -> _parts.Curves:
    if not isinstance(source, FCurve):
        return _linear([0], [source])
    curve = keys_of([source])
    if _are_plain([source]) and _is_playable(curve):
        return curve
    grid = np.linspace(start, end, math.ceil((end - start) * _SAMPLES_A_FRAME) + 1)
    return _sampled(source, np.union1d(grid.astype(np.float32), curve.points[:, 0]))


def _joined(parts: list[_parts.Curves]) -> _parts.Curves:
    def joined(name: str) -> _parts.Array:
        arrays = (getattr(part, name) for part in parts)
        return np.concatenate(
            [a if len(a) else p.points for a, p in zip(arrays, parts, strict=True)]
        )

    return _parts.Curves(
        starts=np.cumsum([0, *(len(part.points) for part in parts)]),
        **{name: joined(name) for name in ("points", "interpolations", "kinds", *_HANDLES)},
    )


def read(
    sources: Sequence[FCurve | float], start: float, end: float, with_kinds: bool = True
) -> _parts.Curves:
    """A number is a curve that holds it. One that only Blender can play gives dense samples."""
    if _are_plain(sources) and _is_playable(curves := keys_of(sources, with_kinds)):
        return curves
    return _joined([_read_one(source, start, end) for source in sources])


def shifted(curves: _parts.Curves, frames: float) -> _parts.Curves:
    offset = np.array([frames, 0], np.float32)
    present = (name for name in ("points", *_HANDLES) if len(getattr(curves, name)))
    return replace(curves, **{name: getattr(curves, name) + offset for name in present})


def fingerprints(curves: _parts.Curves, widths: Iterable[int]) -> list[str]:
    """Of each track, which has so many of the curves."""
    points, interpolations = _flat(curves.points), curves.interpolations.tobytes()
    found = []
    for start, end in pairwise(curves.starts[list(accumulate(widths, initial=0))].tolist()):
        parts = [points[2 * start : 2 * end], blends := interpolations[start:end]]
        if _BEZIER in blends:
            parts += [getattr(curves, name)[start:end] for name in _HANDLES]
        found.append(stored.fingerprint(*parts))
    return found


def fingerprints_by_path(fcurves: list[FCurve]) -> set[str]:
    """Those of an Action's tracks, if it still has all their curves in order."""
    widths = [len(list(group)) for _, group in groupby(fcurves, attrgetter("data_path"))]
    return set(fingerprints(keys_of(fcurves, with_kinds=False), widths))
