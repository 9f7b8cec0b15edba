"""Makes the scene show each node's settings: lights, particles, fading, glowing, hidden meshes."""

import bpy
from bpy.types import Bone, Object

from ....blender import drivers
from ....scene import models, settings, stored
from .. import keywords
from . import objects
from .node import Node, bone_of
from .particles import preview

#: A mesh's material reads these properties of its object. An object without them is plain.
FADE, GLOW = "oldbones_fade", "oldbones_glow"

#: With this twist, a bone points along its node's Z.
UPRIGHT = (0.5**0.5, 0.5**0.5, 0, 0)
_AIMED = ("emitter", "light", "reference")


def _add_light(node: Node) -> None:
    light, owner = bpy.data.lights.new(node.block.name, "POINT"), node.owner
    stored.remember(light, {})
    node.attach(bpy.data.objects.new(node.block.name, light))
    colour, radius, multiplier = map(node.path, ("color", "radius", "multiplier"))
    for index in range(3):
        drivers.drive(
            light.driver_add("color", index), "colour", owner, colour=f"{colour}[{index}]"
        )
    energy = f"{objects.WATTS} * radius * radius * multiplier"
    drivers.drive(light.driver_add("energy"), energy, owner, radius=radius, multiplier=multiplier)
    # A wide lamp does not burn out what stands next to it.
    drivers.drive(light.driver_add("shadow_soft_size"), "radius / 3", owner, radius=radius)


def set_up(node: Node, is_new: bool = False) -> None:
    """Gives a node what clips can key, and a light its lamp. One that `is_new` has neither yet."""
    node_type = node.type
    keyable = keywords.keyable(node_type)
    posed, keyed = node.posed, node.curves() if keyable and not is_new else {}
    for name in (setting.name for setting in keyable):
        if name not in keyed or name not in posed:
            settings.set_posed(posed, name, settings.rest_value(node.block, name) or ())
    if node_type == "light" and (is_new or not node.children("LIGHT")):
        _add_light(node)


def _show_or_hide(bone: Bone, item: Object, walkmesh: bool) -> None:
    walkmesh = walkmesh or bone.oldbones_nwn.node_type == "aabb"
    is_hidden = not (walkmesh or bone.oldbones_nwn.render)
    item.display_type = "WIRE" if walkmesh else "TEXTURED"
    # Setting either has Blender go through all objects, even if nothing changes.
    if item.hide_render != (walkmesh or is_hidden):
        item.hide_render = walkmesh or is_hidden
    if item.hide_get() != is_hidden:
        item.hide_set(is_hidden)


def set_up_mesh(node: Node, item: Object, walkmesh: bool) -> None:
    _show_or_hide(node.bone, item, walkmesh)
    if "alpha" not in node.posed:
        return
    item[FADE], item[GLOW] = 0.0, (0.0, 0.0, 0.0)
    rig, alpha, glow = node.owner, node.path("alpha"), node.path("selfillumcolor")
    drivers.drive(item.driver_add(f'["{FADE}"]'), "1 - alpha", rig, alpha=alpha)
    for index in range(3):
        drivers.drive(item.driver_add(f'["{GLOW}"]', index), "glow", rig, glow=f"{glow}[{index}]")


def is_undrawn(item: Object) -> bool:
    """Tells whether it is a walkmesh, or a mesh that its node's settings hide."""
    if settings.is_undrawn(item):
        return True
    rig = item.parent if item.parent and item.parent.pose else None
    bone = rig and bone_of(rig, item)
    is_hidden = bone and (bone.oldbones_nwn.node_type == "aabb" or not bone.oldbones_nwn.render)
    return bool(is_hidden or models.around(item).is_companion)


def _follow_bone(rig: Object, bone: Bone) -> None:
    # An artist's own bone then points the way that its particles leave.
    if bone.oldbones_nwn.node_type in _AIMED and not bone.oldbones.is_property_set("twist"):
        bone.oldbones.twist = UPRIGHT
    for item in rig.children:
        if item.type == "MESH" and bone_of(rig, item) == bone and not settings.are_set(item):
            _show_or_hide(bone, item, models.around(item).is_companion)


def _follow_object(item: Object) -> None:
    if settings.is_undrawn(item):
        item.hide_render, item.display_type = True, "WIRE"
    elif item.hide_render and item.display_type == "WIRE":
        item.hide_render, item.display_type = False, "TEXTURED"


def follow_settings(node: Node) -> None:
    """Updates the scene after the user has changed a setting of a node."""
    if node.bone:
        _follow_bone(node.owner, node.bone)
    elif node.owner.type == "LIGHT" or not objects.is_own(node.owner):
        return
    else:
        _follow_object(node.owner)
    set_up(node)
    for lamp in node.children("LIGHT") if node.type != "light" else ():
        if stored.recall(lamp.data):
            bpy.data.objects.remove(lamp)
    if node.type == "emitter":
        preview.show(node)
    else:
        preview.remove(node)
    node.owner.update_tag()
