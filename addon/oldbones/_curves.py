"""Works on the keys of many F-curves at once, as `_parts.Curves` holds them."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from . import _files, _parts

# These are blender's numbers for kinds of interpolation and of key. Higher interpolations are
# easings.
LINEAR, BEZIER, GENERATED = 1, 2, 5


_SAMPLES_A_FRAME = 4
_SAMPLE_ERROR = 5e-6
_SHORTEST_SPAN = 1 / 1024
HANDLES = {"left_handles": "handle_left", "right_handles": "handle_right"}


def flat(array: _parts.Array) -> memoryview:
    """Returns a flat view of the array, whose slices are cheaper than numpy's."""
    return array.ravel().data


def linear(frames: Sequence[float], values: Iterable[float]) -> _parts.Curves:
    return _parts.Curves(
        starts=np.array([0, len(frames)]),
        points=np.column_stack([frames, list(values)]).astype(np.float32),
        interpolations=np.full(len(frames), LINEAR, np.uint8),
        kinds=np.full(len(frames), GENERATED, np.uint8),
    )


def is_playable(curves: _parts.Curves) -> bool:
    """Tells whether the core can evaluate them. It knows no easings and no baked curves."""
    starts = curves.starts
    return bool((starts[1:] > starts[:-1]).all() and curves.interpolations.max(initial=0) <= BEZIER)


def joined(parts: list[_parts.Curves]) -> _parts.Curves:
    def joined(name: str) -> _parts.Array:
        arrays = (getattr(part, name) for part in parts)
        return np.concatenate(
            [a if len(a) else p.points for a, p in zip(arrays, parts, strict=True)]
        )

    return _parts.Curves(
        starts=np.cumsum([0, *(len(part.points) for part in parts)]),
        **{name: joined(name) for name in ("points", "interpolations", "kinds", *HANDLES)},
    )


def with_constants(curves: _parts.Curves, values: dict[int, float]) -> _parts.Curves:
    """Adds a curve of one key for each value, which gets that place among all. They go up."""
    before = np.fromiter(values, int) - np.arange(len(values))
    at, points = curves.starts[before], [(0, value) for value in values.values()]
    handles = {name: getattr(curves, name) for name in HANDLES}
    return _parts.Curves(
        starts=np.append(0, np.cumsum(np.insert(np.diff(curves.starts), before, 1))),
        points=np.insert(curves.points, at, points, 0),
        interpolations=np.insert(curves.interpolations, at, LINEAR),
        kinds=np.insert(curves.kinds, at, GENERATED),
        **{
            name: np.insert(own if len(own) else curves.points, at, points, 0)
            for name, own in handles.items()
        },
    )


def shifted(curves: _parts.Curves, frames: float) -> _parts.Curves:
    offset = np.array([frames, 0], np.float32)
    present = (name for name in ("points", *HANDLES) if len(getattr(curves, name)))
    return replace(curves, **{name: getattr(curves, name) + offset for name in present})


def fingerprints(curves: _parts.Curves, widths: Iterable[int]) -> list[str]:
    """Returns a fingerprint for each track. `widths` gives each track's number of curves."""
    points, interpolations = flat(curves.points), curves.interpolations.tobytes()
    found = []
    for start, end in pairwise(curves.starts[list(accumulate(widths, initial=0))].tolist()):
        parts = [points[2 * start : 2 * end], blends := interpolations[start:end]]
        if BEZIER in blends:
            parts += [getattr(curves, name)[start:end] for name in HANDLES]
        found.append(_files.fingerprint(*parts))
    return found


def sampled(
    evaluate: Callable[[float], float], keyed: _parts.Array, start: float, end: float
) -> _parts.Curves:
    """Returns straight keys that follow any curve. Each span that misses it is halved."""
    grid = np.linspace(start, end, math.ceil((end - start) * _SAMPLES_A_FRAME) + 1)
    values = {at: evaluate(at) for at in np.union1d(grid.astype(np.float32), keyed).tolist()}
    spans = list(pairwise(values))
    while spans:
        left, right = spans.pop()
        middle = float(np.float32((left + right) / 2))
        value = evaluate(middle)
        miss = abs(value - (values[left] + values[right]) / 2)
        can_split = left < middle < right and right - left > _SHORTEST_SPAN
        if can_split and miss > _SAMPLE_ERROR * max(1, abs(value)):
            values[middle] = value
            spans += [(left, middle), (middle, right)]
    order = sorted(values)
    return linear(order, map(values.__getitem__, order))
