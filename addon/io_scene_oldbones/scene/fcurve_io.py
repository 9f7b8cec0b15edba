"""Reads and writes F-curves as the core's records. A clip's curves go together, end to end."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise, repeat
from operator import attrgetter
from typing import Any

import numpy as np
from bpy.types import FCurve

from oldbones import _curves, _parts

from ..blender import bulk

_keys_of = attrgetter("keyframe_points")
#: A generated key keeps its type when an artist changes it. So this field, which a linear key does
#: not use, has the value that it was made with.
AS_MADE = "back"


def write(fcurves: Iterable[FCurve], curves: _parts.Curves) -> None:
    """Writes the keys into the F-curves, which must be empty."""
    points, interpolations = _curves.flat(curves.points), _curves.flat(curves.interpolations)
    kinds, smooth, put = curves.kinds.tobytes(), len(curves.left_handles), bulk.foreach_set
    for fcurve, (start, end) in zip(fcurves, pairwise(curves.starts.tolist()), strict=True):
        keys = fcurve.keyframe_points
        keys.add(end - start)
        put(keys, "co", points[2 * start : 2 * end])
        put(keys, "interpolation", interpolations[start:end])
        if kinds.count(0, start, end) < end - start:
            put(keys, "type", curves.kinds[start:end])
            put(keys, AS_MADE, curves.points[start:end, 1].copy())
        if smooth and _curves.BEZIER in interpolations[start:end]:
            for name, field in _curves.HANDLES.items():
                put(keys, f"{field}_type", np.zeros(end - start, np.uint8))
                put(keys, field, getattr(curves, name)[start:end].ravel())
        fcurve.update()


def _field(keys: list[Any], starts: list[int], name: str, kind: type, width: int) -> _parts.Array:
    values: _parts.Array = np.empty(starts[-1] * width, kind)
    bounds = [width * start for start in starts]
    slices = map(values.data.__getitem__, map(slice, bounds, bounds[1:]))
    deque(map(bulk.foreach_get, keys, repeat(name), slices), 0)  # This runs the loop in C.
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
    if _curves.BEZIER in curves.interpolations.tobytes():
        for name, field in _curves.HANDLES.items():
            setattr(curves, name, _field(keys, starts, field, np.float32, 2))
    return curves


def _are_plain(curves: Sequence[FCurve]) -> bool:
    extrapolations = set(map(attrgetter("extrapolation"), curves))
    return extrapolations <= {"CONSTANT"} and not any(map(attrgetter("modifiers"), curves))


def _read_one(source: FCurve | float, start: float, end: float) -> _parts.Curves:
    if not isinstance(source, FCurve):
        return _curves.linear([0], [source])
    curve = keys_of([source])
    if _are_plain([source]) and _curves.is_playable(curve):
        return curve
    return _curves.sampled(source.evaluate, curve.points[:, 0], start, end)


def read(
    sources: Sequence[FCurve | float], start: float, end: float, with_kinds: bool = True
) -> _parts.Curves:
    """Reads the curves' keys. A number stands for a constant curve.

    One that only Blender can play, as with an easing or a modifier, gives dense samples.
    """
    keyed = [source for source in sources if isinstance(source, FCurve)]
    if _are_plain(keyed) and _curves.is_playable(curves := keys_of(keyed, with_kinds)):
        numbers = {i: each for i, each in enumerate(sources) if not isinstance(each, FCurve)}
        return _curves.with_constants(curves, numbers) if numbers else curves
    return _curves.joined([_read_one(source, start, end) for source in sources])


def fingerprints_by_path(fcurves: list[FCurve]) -> set[str]:
    """Returns a fingerprint of each track, if the Action still has all their curves in order."""
    widths = [len(list(group)) for _, group in groupby(fcurves, attrgetter("data_path"))]
    return set(_curves.fingerprints(keys_of(fcurves, with_kinds=False), widths))
