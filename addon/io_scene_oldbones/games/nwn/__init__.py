"""Neverwinter Nights."""

from typing import TYPE_CHECKING, Any

from bpy.props import EnumProperty, StringProperty
from bpy.types import Material, Object

from ...scene import models
from ...ui.operators.exporting import Exporter, ExportOptions
from . import export, keywords, nodes, panels, previews, properties, standard_clips

if TYPE_CHECKING:
    from ...importer.context import Building

FORMATS = keywords.FORMATS
RENUMBERING = ""


def build_materials(building: "Building") -> list[Material]:
    from . import materials

    return [materials.build(building, material) for material in building.model.materials]


def finish_import(building: "Building", objects: list[Object]) -> None:
    if not building.rig:
        return
    for bone in building.skeleton.bones:
        nodes.equip(building.rig, bone)
    for item, mesh in zip(objects, building.model.meshes, strict=True):
        nodes.dress(building.rig, building.skeleton.bones[mesh.node], item, building.model.aside)


CLASSES = (
    *properties.CLASSES,
    export.EXPORT_SCENE_OT_oldbones_nwn,
    *previews.CLASSES,
    *panels.CLASSES,
    *standard_clips.CLASSES,
)
POINTERS = (*properties.POINTERS, *standard_clips.POINTERS)
