"""Tomb Raider."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, Material, Object, PropertyGroup

from ...scene import models
from . import links, mesh_tree, panels, properties, root_motion, sounds, state_machine
from .export import WADS, EXPORT_SCENE_OT_oldbones_wad

if TYPE_CHECKING:
    from ...importer.context import Building

FORMATS = WADS
RENUMBERING = "links follow, but engines start some clips by number, such as deaths"


def build_materials(building: "Building") -> list[Material]:
    from . import materials

    return materials.build_all(building)


def finish_import(building: "Building", _: list[Object]) -> None:
    if building.options.root_motion and building.model.clips:
        building.collection.oldbones_tomb.root_motion = True


CLASSES = (
    *links.CLASSES,
    properties.OldbonesTombModel,
    properties.OldbonesTombMaterial,
    EXPORT_SCENE_OT_oldbones_wad,
    sounds.OLDBONES_OT_add_sound,
    *mesh_tree.CLASSES,
    *state_machine.CLASSES,
    *panels.CLASSES,
)
