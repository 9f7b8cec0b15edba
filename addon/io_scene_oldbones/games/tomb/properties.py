"""Holds the settings of a Tomb Raider model and of its materials."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Context, PropertyGroup

from ...scene import models, settings
from . import contents, lights, links, names, root_motion, slots, spheres

_OTHER_MODE = 1 << 16
_BLEND_MODES = [
    ("OPAQUE", "Opaque", "The faces hide what is behind them", 0),
    ("ALPHA_TEST", "Alpha Test", "Each pixel is drawn whole or not at all", 1),
    ("ADDITIVE", "Additive", "The faces add their light, so black is see-through", 2),
    ("NO_Z_TEST", "No Z Test", "The faces are drawn even behind others", 4),
    ("SUBTRACT", "Subtract", "The faces take their colour away from what is behind them", 5),
    ("WIREFRAME", "Wireframe", "Only the edges are drawn", 6),
    ("EXCLUDE", "Exclude", "Bright pixels invert what is behind them", 8),
    ("SCREEN", "Screen", "The faces brighten what is behind them, more softly than Additive", 9),
    ("LIGHTEN", "Lighten", "The brighter of the two colours shows", 10),
    ("ALPHA_BLEND", "Alpha Blend", "The texture's alpha says how much of the faces shows", 11),
    ("OTHER", "Other", "The file has a number that none of these has, and keeps it", _OTHER_MODE),
]
_KNOWN_MODES = {mode[3] for mode in _BLEND_MODES} - {_OTHER_MODE}


def _set_blending(group: PropertyGroup, mode: int) -> None:
    if mode in _KNOWN_MODES:
        group.blend_mode = mode


def _root_motion_changed(group: PropertyGroup, _: Context) -> None:
    model = models.SceneModel.of(group.id_data)
    if model.rig:
        root_motion.show(model.rig, model.unit, group.root_motion)


def _box(name: str, use: str) -> Any:
    description = f"{use}. These are its lowest and its highest corner, in the file's units"
    return FloatVectorProperty(
        name=name, description=description, size=6, precision=0, options=set()
    )


class OldbonesTombModel(PropertyGroup):
    ATTRIBUTES = (
        "slot_name",
        "visibility",
        "collision",
        "shatter",
        "shatter_sound",
        "ambient_light",
    )
    SHOWING = ("lights_index", "show_spheres", "show_boxes", "goal", "view_follows")

    slot_name: StringProperty(
        name="Move to Slot",
        description="The game knows what a model is by its slot, such as ANIMATING1. Empty is the"
        " slot that it came in, or a free one",
        search=slots.search,
        update=names.undo_step("Move to Slot"),
    )
    visibility: _box("Visibility Box", "The game draws the static only while this box is in view")
    collision: _box("Collision Box", "Lara can't walk into this box")
    shatter: BoolProperty(name="Shatters", description="Shots break the static", options=set())
    shatter_sound: IntProperty(
        name="Shatter Sound",
        description="The number of the sound that the game plays as it breaks; -1 is the usual one",
        default=-1,
        min=-1,
        options=set(),
    )
    ambient_light: IntProperty(
        name="Ambient Light",
        description="The static's shade where no light reaches, once its lights are baked",
        default=128,
        min=0,
        soft_max=255,
        options=set(),
    )
    lights: CollectionProperty(type=lights.OldbonesTombLight)
    lights_index: IntProperty(
        name="Light",
        description="Click a light to edit it. Bake Lights turns them into the shades that the "
        "game shows",
        options=set(),
    )
    show_spheres: BoolProperty(
        name="Show Spheres",
        description="Draw the collision spheres. The active bone's has handles in Pose Mode",
        options=set(),
    )
    root_motion: BoolProperty(
        name="Root Motion",
        description="Move the rig by its clip's speed and acceleration. It is only a preview",
        update=_root_motion_changed,
        options=set(),
    )
    show_boxes: BoolProperty(
        name="Show Boxes",
        description="Draw the active model's bounding box, or a static's two",
        options=set(),
    )
    goal: IntProperty(
        name="Goal State", description="The state that the game asks for", min=0, options=set()
    )
    goal_name: names.named("Goal State", "The state that the game asks for", "goal", names.states)
    view_follows: BoolProperty(
        name="View Follows",
        description="Move the view along as the state machine moves the model",
        default=True,
        options=set(),
    )


class OldbonesTombMaterial(PropertyGroup):
    ATTRIBUTES = ("blend_mode", "two_sided")

    blend_mode: IntProperty(
        name="Blend Mode",
        description="0 is opaque and 2 additive. A .wad2 has others",
        min=0,
        options=set(),
    )
    blending: EnumProperty(
        name="Blend Mode",
        description="How the game mixes the faces with what is behind them. A .wad has only "
        "Opaque and Additive",
        items=_BLEND_MODES,
        get=lambda group: group.blend_mode if group.blend_mode in _KNOWN_MODES else _OTHER_MODE,
        set=_set_blending,
        options=set(),
    )
    two_sided: BoolProperty(
        name="Two-Sided", description="The game draws the faces from behind too", options=set()
    )


def _hidden_changed(group: PropertyGroup, _: Context) -> None:
    if settings.is_importing():
        return
    for item in (each for each in bpy.data.objects if each.data == group.id_data):
        meshes = models.around(item).objects
        is_skinned = any(
            each.type == "MESH" and each.find_armature() and each.vertex_groups for each in meshes
        )
        item.hide_viewport = item.hide_render = group.hidden and is_skinned


class OldbonesTombMesh(PropertyGroup):
    ATTRIBUTES = ("hidden", "shaded")

    hidden: BoolProperty(
        name="Hidden",
        description="TombEngine does not draw it beside the moveable's skinned mesh",
        update=_hidden_changed,
        options=set(),
    )
    shaded: BoolProperty(
        name="Lit by Colours",
        description="Its colour attribute shades it, and the level's lights don't",
        default=True,
        options=set(),
    )


POINTERS = (
    (bpy.types.Mesh, "oldbones_tomb", OldbonesTombMesh),
    (bpy.types.Bone, "oldbones_tomb", spheres.OldbonesTombBone),
    (bpy.types.Palette, "oldbones_tomb", contents.OldbonesTombWad),
    (bpy.types.Collection, "oldbones_tomb", OldbonesTombModel),
    (bpy.types.Action, "oldbones_tomb", links.OldbonesTombClip),
    (bpy.types.Material, "oldbones_tomb", OldbonesTombMaterial),
)
