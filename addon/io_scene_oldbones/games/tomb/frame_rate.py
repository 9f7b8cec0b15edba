"""Tells the Frame Rate that a clip's keys need, for the sidebar to show before any export."""

import math
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Action, FCurve
from mathutils import Euler, Quaternion

from ...blender import compat, data_paths
from ...scene import models, poses
from ...scene.clips import SAME_FRAME, clip_range
from .commands import TICKS, frames_a_tick

if TYPE_CHECKING:
    from oldbones._parts import Array

# The writer lets a bone stray by half a degree, a place by so many of the game's units, and a
# scale by so much.
_TURN, _UNITS, _SCALE = math.radians(0.5), 1.25, 0.005


class _Grid:
    """Holds a clip's ticks, and tells whether keys that lie `rate` of them apart show its poses."""

    def __init__(self, action: Action, rate: int) -> None:
        import numpy as np

        (self.start, end), tick = clip_range(action), frames_a_tick(action)
        self.rate, self.last = rate, max(round((end - self.start) / tick) - action.oldbones.loop, 0)
        self.ticks = self.start + np.arange(math.ceil(self.last / rate) * rate + 1) * tick
        self.keys, self.step = self.ticks[::rate], tick * rate
        self.own_step = tick * TICKS / (action.oldbones.rate or TICKS)

    def _values(self, fcurve: FCurve) -> "Array":
        import numpy as np

        return np.fromiter(map(fcurve.evaluate, self.ticks.tolist()), float)

    def holds(self, fcurve: FCurve, slack: float) -> bool:
        import numpy as np

        from oldbones import _curves

        from ...scene import fcurve_io

        keys = fcurve_io.keys_of([fcurve], with_kinds=False)
        steps = (keys.points[:, 0] - self.start) / self.step
        is_even = (abs(steps - steps.round()) * self.step < SAME_FRAME).all()
        if len(steps) < 2 or (is_even and (keys.interpolations == _curves.LINEAR).all()):
            return True
        wanted = self._values(fcurve)
        played = np.interp(self.ticks, self.keys, wanted[:: self.rate])
        return bool(abs(played - wanted)[: self.last + 1].max() <= slack)

    def holds_turn(self, fcurves: list[FCurve], rest: list[float], mode: str) -> bool:
        """`rest` has the values of the components that lack a curve."""
        import numpy as np

        from ...scene import turns

        if self.last == 0 or all(len(each.keyframe_points) < 2 for each in fcurves):
            return True
        turn = turns.Turn(fcurves if mode == "QUATERNION" else [])
        spans = turn.games_spans(self.start, self.own_step)
        is_all_games = 0 < len(spans) == (~turn.is_helper).sum() - 1
        if is_all_games and round(self.own_step / self.step, 4).is_integer():
            return True
        wanted = np.tile(np.array(rest, float), (len(self.ticks), 1))
        for fcurve in fcurves:
            wanted[:, fcurve.array_index] = self._values(fcurve)
        if mode == "AXIS_ANGLE":
            wanted = np.array([Quaternion(row[1:], row[0]) for row in wanted])
        elif mode != "QUATERNION":
            wanted = np.array([Euler(row, mode).to_quaternion() for row in wanted])
        if (blended := turns.are_within(self.ticks, spans)).any():
            own = ~turn.is_helper
            arcs = turns.along_arcs(turn.frames[own], turn.values[own], self.ticks)
            wanted[blended] = arcs[blended]
        played = turns.along_arcs(self.keys, wanted[:: self.rate], self.ticks)
        cosines = abs((played * turns.unit(wanted)).sum(axis=1))
        return bool(cosines[: self.last + 1].min() >= math.cos(_TURN / 2))


def is_active(action: Action) -> bool:
    model = models.find_active(bpy.context)
    return bool(model and model.action == action)


def _holds(grid: _Grid, model: models.SceneModel, path: str, fcurves: list[FCurve]) -> bool:
    above, _, name = path.rpartition(".")
    if slack := {"location": _UNITS * model.unit, "scale": _SCALE}.get(name):
        return all(grid.holds(each, slack) for each in fcurves)
    if not (name.startswith("rotation_") and data_paths.resolves(model.animated, path)):
        return True
    owner: Any = model.animated
    posed = owner.path_resolve(above) if above else owner
    mode = posed.rotation_mode
    is_played = name == poses.rotation_name(mode)
    return not is_played or grid.holds_turn(fcurves, list(getattr(posed, name)), mode)


def needed(action: Action, rate: int) -> int:
    """Returns `rate`, or the next finer even one that plays the active clip's keys."""
    if rate == 1 or not is_active(action):
        return rate
    from ...scene import turns

    model = models.require_active(bpy.context)
    curves = turns.by_property(c for c in compat.fcurves(action, model.animated) if not c.mute)
    for each in (rate, *(even for even in (4, 2) if even < rate)):
        grid = _Grid(action, each)
        if all(_holds(grid, model, *keyed) for keyed in curves.items()):
            return each
    return 1
