"""Reads one F-curve's keys, and changes them in place."""

from collections.abc import Callable, Iterable

import numpy as np
from bpy.types import FCurve

from oldbones import _parts

from . import bulk


def is_live(fcurve: FCurve) -> bool:
    muted = fcurve.mute or (fcurve.group and fcurve.group.mute)
    return not muted and not fcurve.is_empty


def frames(fcurve: FCurve) -> _parts.Array:
    return bulk.get(fcurve.keyframe_points, "co", np.float32, 2)[:, 0]


def values(fcurve: FCurve) -> _parts.Array:
    return bulk.get(fcurve.keyframe_points, "co", np.float32, 2)[:, 1]


def holds(fcurve: FCurve, others: list[float], tolerance: float) -> bool:
    """Tells whether its keys and these values are all the same."""
    return bool(np.ptp(np.append(values(fcurve), others)) <= tolerance)


def are_stepped(fcurves: Iterable[FCurve]) -> bool:
    """Tells whether there are some, and no key of theirs blends into the next."""
    blends = (bulk.get(c.keyframe_points, "interpolation", np.uint8).any() for c in fcurves)
    return not next(blends, True) and not any(blends)


def make_stepped(fcurves: list[FCurve]) -> None:
    for keys in (fcurve.keyframe_points for fcurve in fcurves):
        keys.foreach_set("interpolation", np.zeros(len(keys), np.uint8))


def set_key(fcurve: FCurve, frame: float, value: float) -> None:
    """Sets a key. A new one interpolates as the one before it does."""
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
