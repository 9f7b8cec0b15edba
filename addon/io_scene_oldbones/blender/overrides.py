"""Changes the settings of Blender and of Python for a while."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from bpy.types import AnimData, Object
from mathutils import Euler, Vector


@contextmanager
def temporarily(block: Any, **values: Any) -> Iterator[None]:
    """Gives properties those values for a while."""
    old = {name: getattr(block, name) for name in values}
    # These would follow the property.
    old |= {name: v.copy() for name, v in old.items() if isinstance(v, Vector | Euler)}
    try:
        for name, value in values.items():
            if old[name] != value:
                setattr(block, name, value)
        yield
    finally:
        for name, value in old.items():
            if getattr(block, name) != value:
                setattr(block, name, value)


@contextmanager
def posing(rigs: list[Object], position: str) -> Iterator[None]:
    with ExitStack() as stack:
        for data in {rig.data for rig in rigs}:
            stack.enter_context(temporarily(data, pose_position=position))
        yield


@contextmanager
def outside_tweak_mode(data: AnimData) -> Iterator[None]:
    """Leaves it for a while, without Sync Length fitting the strips to their Action."""
    with ExitStack() as stack:
        for track in data.nla_tracks if data.use_tweak_mode else ():
            for strip in track.strips:
                stack.enter_context(temporarily(strip, use_sync_length=False))
        stack.enter_context(temporarily(data, use_tweak_mode=False))
        yield


@contextmanager
def without_cycle_search() -> Iterator[None]:
    """Pauses Python's garbage collector, which would search all of Blender's objects."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
