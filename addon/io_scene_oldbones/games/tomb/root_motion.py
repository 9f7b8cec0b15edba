"""Previews speed and acceleration, which are not in the keys, by moving the rig."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from bpy.types import Object
from mathutils import Euler, Vector

from ...blender import drivers
from ...blender.overrides import temporarily
from ...scene.models import SceneModel
from .commands import TICKS

_CLIP = "animation_data.action"


def show(rig: Object, unit: float, is_on: bool) -> None:
    """Adds or removes the drivers. They read the active clip, which needs no further curves."""
    # The model faces -Y, and its right is -X.
    for axis, prefix in enumerate(("side_", "")):
        rig.driver_remove("delta_location", axis)
        rig.delta_location[axis] = 0
        if not is_on:
            continue
        rig.animation_data_create()
        fcurve = rig.driver_add("delta_location", axis)
        ticks = f"(frame * {TICKS} / (fps or {TICKS}))"
        # A variable for the scale would make the transform depend on itself.
        drivers.drive(
            fcurve,
            f"{-unit * rig.scale[axis]} * {ticks} * (speed + gain * ({ticks} + 1) / 2)",
            rig,
            speed=f"{_CLIP}.oldbones_tomb.{prefix}speed",
            gain=f"{_CLIP}.oldbones_tomb.{prefix}acceleration",
            fps=f"{_CLIP}.oldbones.fps",
        )
        for variable in fcurve.driver.variables:
            variable.targets[0].use_fallback_value = True


@contextmanager
def taken_off(model: SceneModel) -> Iterator[None]:
    """Puts the rig where it stands without this preview and that of the state machine."""
    with ExitStack() as stack:
        if rig := model.rig:
            drivers_of_rig = rig.animation_data.drivers if rig.animation_data else ()
            for fcurve in (each for each in drivers_of_rig if each.data_path == "delta_location"):
                stack.enter_context(temporarily(fcurve, mute=True))
            at_rest = {"delta_location": Vector(), "delta_rotation_euler": Euler()}
            stack.enter_context(temporarily(rig, **at_rest))
        yield
