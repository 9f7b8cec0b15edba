"""Saves the keys that lie between two of a Quake model's frames, where the game has none."""

import numpy as np
from bpy.types import FCurve

from oldbones import _parts, _sampling
from oldbones._parts import Channel

from ..blender import fcurves
from ..scene.clips import SAME_FRAME
from .tracks import Keyed

# A weight must be this far from what the game blends, for its key to count as lost.
_NOTICEABLE = 0.02


def _lost(fcurve: FCurve, start: float, step: float, count: int) -> _parts.Array:
    """Returns the keys of which neither frame beside them shows a trace, counted in frames."""
    at, values, slack = (fcurves.frames(fcurve) - start) / step, fcurves.values(fcurve), SAME_FRAME
    inner, low = at[1:-1], np.floor(at[1:-1] + slack)
    is_fenced = (inner > low + slack) & (at[:-2] >= low - slack) & (at[2:] <= low + 1 + slack)
    along = (inner - at[:-2]) / np.maximum(at[2:] - at[:-2], slack)
    strays = abs(values[:-2] + (values[2:] - values[:-2]) * along - values[1:-1]) > _NOTICEABLE
    return np.asarray(inner[is_fenced & strays & (inner > 0) & (inner < count)])


def on_frames(
    keyed: list[Keyed], start: float, end: float, fps: float, rate: float
) -> list[_parts.Track] | None:
    """Returns a track for each weight, in which the nearest frame has each lost key's whole pose.

    It returns None if no key is lost.
    """
    step = fps / rate
    count = max(1, round((end - start) / step))
    curves = [each.sources[0] for each in keyed]
    if not curves or any(each.binding.target.channel != Channel.WEIGHT for each in keyed):
        return None
    found = [_lost(each, start, step, count) for each in curves if isinstance(each, FCurve)]
    lost = np.concatenate([np.empty(0), *found])
    if not len(lost):
        return None
    at = np.arange(count, dtype=float)
    at[np.minimum(np.floor(lost + 0.5), count - 1).astype(int)] = lost
    frames, tracks = (start + at * step).tolist(), []
    for each, curve in zip(keyed, curves, strict=True):
        shown = map(curve.evaluate, frames) if isinstance(curve, FCurve) else [curve] * count
        target = each.binding.target
        # Blender keeps a shape key within its slider.
        values = np.fromiter(shown, np.float32).clip(*each.binding.limits or (0, 1))
        tracks.append(_sampling.track_of_values(target, np.arange(count) / rate, values))
        tracks[-1].frame = target.frame
    return tracks
