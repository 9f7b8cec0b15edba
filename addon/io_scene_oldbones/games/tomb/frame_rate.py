"""Tells the Frame Rate that a clip's keys need, for the sidebar to show before any export."""

import math

import bpy
from bpy.types import Action, FCurve

from ...blender import compat
from ...scene import models
from ...scene.clips import SAME_FRAME, clip_range
from .commands import frames_a_tick

# The writer lets a bone stray by half a degree, which is so much of a quaternion's component, and
# the root by so many of the game's units.
_TURN, _UNITS = math.radians(0.5) / 2, 1.25
_LINEAR, _GENERATED = 1, 5


def _holds(fcurve: FCurve, start: float, tick: float, last: int, rate: int, slack: float) -> bool:
    """Tells whether keys that lie `rate` ticks apart show the curve on every tick."""
    import numpy as np

    from ...scene import fcurve_io

    keys = fcurve_io.keys_of([fcurve])
    # An import divides wide turns by keys of its own.
    steps = (keys.points[keys.kinds != _GENERATED, 0] - start) / (tick * rate)
    is_even = (abs(steps - steps.round()) * tick * rate < SAME_FRAME).all()
    if len(steps) < 2 or (is_even and (keys.interpolations == _LINEAR).all()):
        return True
    ticks = np.arange(math.ceil(last / rate) * rate + 1)
    wanted = np.fromiter(map(fcurve.evaluate, (start + ticks * tick).tolist()), float)
    played = np.interp(ticks, ticks[::rate], wanted[::rate])
    return bool(abs(played - wanted)[: last + 1].max() <= slack)


def is_active(action: Action) -> bool:
    model = models.find_active(bpy.context)
    return bool(model and model.action == action)


def needed(action: Action, rate: int) -> int:
    """Returns `rate`, or the next finer even one that plays the active clip's keys."""
    if rate == 1 or not is_active(action):
        return rate
    model = models.require_active(bpy.context)
    (start, end), tick = clip_range(action), frames_a_tick(action)
    last = max(round((end - start) / tick) - action.oldbones.loop, 0)
    slacks = {"location": _UNITS * model.unit, "rotation_quaternion": _TURN}
    slacks |= dict.fromkeys(("rotation_euler", "rotation_axis_angle"), 2 * _TURN)
    curves = [
        (fcurve, slack)
        for fcurve in compat.fcurves(action, model.animated)
        if (slack := slacks.get(fcurve.data_path.rpartition(".")[2])) and not fcurve.mute
    ]
    for each in (rate, *(even for even in (4, 2) if even < rate)):
        if all(_holds(fcurve, start, tick, last, each, slack) for fcurve, slack in curves):
            return each
    return 1
