"""Keeps the object that shows an emitter's particles. No export takes it."""

from typing import TYPE_CHECKING

import bpy
from bpy.types import Object, Scene

from .....scene import scope, stored
from ..node import Node

if TYPE_CHECKING:
    from oldbones._parts import Array

    from .timeline import Timeline

_MODIFIER = f"{stored.DISPLAY_PREFIX}particles"
#: The object notes under this name what its history was made for.
NOTED_FOR = "oldbones_timeline"


def all_in(scene: Scene) -> list[Object]:
    return [item for item in scene.objects if item.type == "CURVES" and scope.is_preview(item)]


def _of(node: Node) -> list[Object]:
    return list(filter(scope.is_preview, node.children("CURVES")))


def switch(item: Object, is_on: bool) -> None:
    item.hide_viewport = item.hide_render = not is_on


def _add(node: Node) -> Object:
    """Gives an emitter its object, which is filled in once a viewport or a frame is shown."""
    name = f"{node.block.name} particles"
    item = bpy.data.objects.new(name, bpy.data.hair_curves.new(name))
    item[stored.BORROWED], item.visible_shadow = True, False
    switch(item, bpy.context.scene.oldbones_nwn.show_particles)
    node.attach(item)
    return item


def show(node: Node) -> None:
    """Has the next update show an emitter as it is now."""
    for item in _of(node) or [_add(node)]:
        item[NOTED_FOR] = ""


def add_missing(owner: Object) -> None:
    """Adds the objects that an armature's emitters lack, or an Empty's."""
    if owner.type in ("ARMATURE", "EMPTY") and not (owner.library or owner.mode == "EDIT"):
        for node in (Node(owner, bone) for bone in (owner.data.bones if owner.pose else [None])):
            if node.type == "emitter" and not _of(node):
                _add(node)


def remove(node: Node) -> None:
    for item in _of(node):
        data = item.data
        bpy.data.objects.remove(item)
        if not data.users:
            bpy.data.hair_curves.remove(data)


def _write(item: Object, columns: "dict[str, Array]") -> None:
    import numpy as np

    from .....blender import bulk

    if item.data.users > 1:  # A duplicate of the model has its own clip.
        item.data = item.data.copy()
    count = len(columns.get("position", ()))
    # Points are never removed: Blender 4.2 can't, and a handler must not replace their block.
    if count > len(item.data.points):
        item.data.add_curves([count - len(item.data.points)])
    attributes, rows = item.data.attributes, np.arange(len(item.data.points))
    for name, values in ({"births": np.zeros(3)} | columns).items():
        attribute = attributes.get(name) or attributes.new(name, "FLOAT_VECTOR", "POINT")
        filled = np.atleast_2d(values).take(rows, 0, mode="clip")
        filled[count:] *= name != "births"
        bulk.put(attribute.data, "vector", filled, np.float32)
    item.data.update_tag()


def _dress(item: Object, node: Node) -> None:
    from .....blender.nodes import modifier_input, set_modifier_input
    from . import material, tree

    modifier = item.modifiers.get(_MODIFIER) or item.modifiers.new(_MODIFIER, "NODES")
    if not modifier.node_group:
        modifier.node_group = tree.shared()
    old = modifier_input(modifier, "Material")
    own = material.updated(old if old and old.users == 1 else None, node.settings)
    if own != old:
        set_modifier_input(modifier, "Material", own)


def clear(item: Object) -> None:
    if item.data.points:
        _write(item, {})


def refresh(item: Object, node: Node, timeline: "Timeline") -> None:
    """Notes the emitter's history anew."""
    from .history import History

    node.align(item)
    if columns := History(node, item, timeline).columns():
        _write(item, columns)
        _dress(item, node)
    else:
        clear(item)
