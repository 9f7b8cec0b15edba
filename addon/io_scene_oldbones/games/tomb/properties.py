"""Holds the settings of a Tomb Raider model and of its materials."""

from typing import Any

import bpy
from bpy.props import BoolProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, PropertyGroup

from ...scene import models
from . import links, root_motion


def _root_motion_changed(group: PropertyGroup, _: Context) -> None:
    model = models.SceneModel.of(group.id_data)
    if model.rig:
        root_motion.show(model.rig, model.unit, group.root_motion)


def _box(name: str) -> Any:
    description = "Its lowest and its highest corner, in the file's units"
    return FloatVectorProperty(name=name, description=description, size=6, options=set())


class OldbonesTombModel(PropertyGroup):
    ATTRIBUTES = ("slot_name", "visibility", "collision")

    slot_name: StringProperty(
        name="Move to Slot",
        description="Such as ANIMATING1; empty is the slot that it came in, or a free one",
    )
    visibility: _box("Visibility Box")
    collision: _box("Collision Box")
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


class OldbonesTombMaterial(PropertyGroup):
    ATTRIBUTES = ("blend_mode", "two_sided")

    blend_mode: IntProperty(
        name="Blend Mode",
        description="0 is opaque and 2 additive. A .wad2 has others",
        min=0,
        options=set(),
    )
    two_sided: BoolProperty(name="Two-Sided", options=set())


POINTERS = (
    (bpy.types.Collection, "oldbones_tomb", OldbonesTombModel),
    (bpy.types.Action, "oldbones_tomb", links.OldbonesTombClip),
    (bpy.types.Material, "oldbones_tomb", OldbonesTombMaterial),
)
