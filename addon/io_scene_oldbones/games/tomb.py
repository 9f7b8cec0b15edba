"""Tomb Raider."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, Material, Object, Panel, PropertyGroup

from .. import models
from ..panels import Sidebar
from . import tomb_clips, tomb_motion
from .tomb_export import WADS, EXPORT_SCENE_OT_oldbones_wad

if TYPE_CHECKING:
    from ..to_blender.building import Building

FORMATS = WADS


def build_materials(building: "Building") -> list[Material]:
    from . import tomb_materials

    return tomb_materials.build_all(building)


def finish_import(building: "Building", _: list[Object]) -> None:
    if building.options.root_motion and building.model.clips:
        building.collection.oldbones_tomb.root_motion = True


def _root_motion_changed(group: PropertyGroup, _: Context) -> None:
    model = models.SceneModel.of(group.id_data)
    if model.rig:
        tomb_motion.show(model.rig, model.record["unit"], group.root_motion)


class OldbonesTombModel(PropertyGroup):
    ATTRIBUTES = ("slot_name", "visibility", "collision")

    slot_name: StringProperty(
        name="Move to Slot", description="Such as ANIMATING1; empty is the slot that it came in"
    )
    visibility: FloatVectorProperty(
        name="Visibility Box",
        description="Its lowest and its highest corner, in the file's units",
        size=6,
        options=set(),
    )
    collision: FloatVectorProperty(
        name="Collision Box",
        description="Its lowest and its highest corner, in the file's units",
        size=6,
        options=set(),
    )
    root_motion: BoolProperty(
        name="Root Motion",
        description="Move the rig by its clip's speed and acceleration. It is only a preview",
        update=_root_motion_changed,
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
    two_sided: BoolProperty(name="Two-Sided", options=set())


class OLDBONES_PT_tomb(Sidebar, Panel):
    bl_label = "Tomb Raider"

    @classmethod
    def poll(cls, context: Context) -> bool:
        model = models.find_active(context)
        return bool(model and model.record.get("format") in FORMATS)

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if not model.collection:
            return
        settings = model.collection.oldbones_tomb
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(settings, "slot_name")
        layout.prop(model.collection.oldbones, "remove")
        for name in ("root_motion",) if model.rig else ("visibility", "collision"):
            layout.column().prop(settings, name)
        item = context.view_layer.objects.active
        for name in OldbonesTombMaterial.ATTRIBUTES if item and item.active_material else ():
            layout.prop(item.active_material.oldbones_tomb, name)


CLASSES = (
    *tomb_clips.CLASSES,
    OldbonesTombModel,
    OldbonesTombMaterial,
    EXPORT_SCENE_OT_oldbones_wad,
    OLDBONES_PT_tomb,
)
POINTERS = (
    (bpy.types.Collection, "oldbones_tomb", OldbonesTombModel),
    (bpy.types.Action, "oldbones_tomb", tomb_clips.OldbonesTombClip),
    (bpy.types.Material, "oldbones_tomb", OldbonesTombMaterial),
)
