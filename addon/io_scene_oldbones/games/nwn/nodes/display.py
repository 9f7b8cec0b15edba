"""Makes the scene show each node's settings: lights, fading, glowing, hidden meshes."""

import bpy
from bpy.types import Bone, Object, PropertyGroup

from ....blender import data_paths, drivers
from ....blender.hierarchy import parent_to_bone
from ....scene import models, settings, stored
from .. import keywords
from . import objects

#: A mesh's material reads these properties of its object. An object without them is plain.
FADE, GLOW = "oldbones_fade", "oldbones_glow"

#: With this twist, a bone points along its node's Z.
UPRIGHT = (0.5**0.5, 0.5**0.5, 0, 0)
_AIMED = ("emitter", "light", "reference")


def _children_of(rig: Object, bone: Bone, kind: str) -> list[Object]:
    return [
        child for child in rig.children if child.type == kind and child.parent_bone == bone.name
    ]


def _add_light(rig: Object, bone: Bone) -> None:
    light = bpy.data.lights.new(bone.name, "POINT")
    stored.remember(light, {})
    item = bpy.data.objects.new(bone.name, light)
    models.around(rig).home.objects.link(item)
    parent_to_bone(item, rig, bone, models.node_matrix(bone))
    item.lock_location = (True, True, True)  # Its bone is what is exported.
    colour, radius, multiplier = (
        data_paths.property_path(bone.name, name) for name in ("color", "radius", "multiplier")
    )
    for index in range(3):
        drivers.drive(light.driver_add("color", index), "colour", rig, colour=f"{colour}[{index}]")
    energy = f"{objects.WATTS} * radius * radius * multiplier"
    drivers.drive(light.driver_add("energy"), energy, rig, radius=radius, multiplier=multiplier)
    # A wide lamp does not burn out what stands next to it.
    drivers.drive(light.driver_add("shadow_soft_size"), "radius / 3", rig, radius=radius)


def set_up_bone(rig: Object, bone: Bone) -> None:
    """Gives a node what clips can key, and a light its lamp."""
    node_type = bone.oldbones_nwn.node_type
    for setting in keywords.of(node_type):
        if setting.keyable:
            rest = settings.rest_value(bone, setting.name) or ()
            settings.set_posed(rig.pose.bones[bone.name], setting.name, rest)
    if node_type == "light" and not _children_of(rig, bone, "LIGHT"):
        _add_light(rig, bone)


def _show_or_hide(bone: Bone, item: Object, walkmesh: bool) -> None:
    walkmesh = walkmesh or bone.oldbones_nwn.node_type == "aabb"
    item.hide_render = walkmesh or not bone.oldbones_nwn.render
    item.display_type = "WIRE" if walkmesh else "TEXTURED"
    item.hide_set(item.hide_render and not walkmesh)


def set_up_mesh(rig: Object, bone: Bone, item: Object, walkmesh: bool) -> None:
    _show_or_hide(bone, item, walkmesh)
    if "alpha" not in rig.pose.bones[bone.name]:
        return
    item[FADE], item[GLOW] = 0.0, (0.0, 0.0, 0.0)
    alpha = data_paths.property_path(bone.name, "alpha")
    drivers.drive(item.driver_add(f'["{FADE}"]'), "1 - alpha", rig, alpha=alpha)
    glow = data_paths.property_path(bone.name, "selfillumcolor")
    for index in range(3):
        drivers.drive(item.driver_add(f'["{GLOW}"]', index), "glow", rig, glow=f"{glow}[{index}]")


def bone_of(rig: Object, item: Object) -> Bone | None:
    """Returns the node that a mesh or lamp belongs to."""
    if item.parent_type == "BONE":
        return rig.data.bones.get(item.parent_bone)
    # A skin is parented to no bone, but has its node's name in the file.
    name = stored.recall(item.data).get("name") if item.type == "MESH" else None
    return next(
        (bone for bone in rig.data.bones if name and stored.recall(bone).get("name") == name), None
    )


def is_undrawn(item: Object) -> bool:
    """Tells whether it is a walkmesh, or a mesh that its node's settings hide."""
    if settings.is_undrawn(item):
        return True
    rig = item.parent if item.parent and item.parent.pose else None
    bone = rig and bone_of(rig, item)
    is_hidden = bone and (bone.oldbones_nwn.node_type == "aabb" or not bone.oldbones_nwn.render)
    return bool(is_hidden or models.around(item).is_companion)


def _aim(bone: Bone) -> None:
    """Has an artist's own bone point along the Z of its node, if that is an emitter or the like."""
    if bone.oldbones_nwn.node_type in _AIMED and not bone.oldbones.is_property_set("twist"):
        bone.oldbones.twist = UPRIGHT


def set_up_object(item: Object) -> None:
    for setting in keywords.keyable(objects.type_of(item)) if item.type != "LIGHT" else ():
        settings.set_posed(item, setting.name, settings.rest_value(item, setting.name) or ())
    if settings.is_undrawn(item):
        item.hide_render, item.display_type = True, "WIRE"
    elif item.hide_render and item.display_type == "WIRE":
        item.hide_render, item.display_type = False, "TEXTURED"
    item.update_tag()


def follow_settings(group: PropertyGroup) -> None:
    """Updates the scene after the user has changed a setting of a node."""
    if isinstance(group.id_data, Object):
        set_up_object(group.id_data)
        return
    for rig in (item for item in bpy.context.view_layer.objects[:] if item.data == group.id_data):
        bone = next(bone for bone in rig.data.bones if bone.oldbones_nwn == group)
        _aim(bone)
        set_up_bone(rig, bone)
        for lamp in _children_of(rig, bone, "LIGHT") if group.node_type != "light" else ():
            if stored.recall(lamp.data):
                bpy.data.objects.remove(lamp)
        for item in rig.children:
            if item.type == "MESH" and bone_of(rig, item) == bone:
                _show_or_hide(bone, item, models.around(item).is_companion)
        rig.update_tag()
