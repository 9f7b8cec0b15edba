"""Changes the settings of Blender and of Python for a while."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import Depsgraph, Object


@contextmanager
def temporarily(block: Any, **values: Any) -> Iterator[None]:
    """Gives properties those values for a while."""
    old = {name: getattr(block, name) for name in values}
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
def posing(objects: list[Object], position: str) -> Iterator[Depsgraph]:
    with ExitStack() as stack:
        for data in {item.data for item in objects if item.type == "ARMATURE"}:
            stack.enter_context(temporarily(data, pose_position=position))
        yield bpy.context.evaluated_depsgraph_get()
    bpy.context.view_layer.update()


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
