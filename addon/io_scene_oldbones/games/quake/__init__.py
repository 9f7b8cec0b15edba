"""Quake II MD2 and Quake MDL."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)
from bpy.types import Context, Material, Object, Panel, PropertyGroup, UILayout

from ...scene import models
from ...ui.operators.exporting import Exporter, ExportOptions
from ...ui.panels import Sidebar
from . import export, game_code, panels, properties
from .weapon import OLDBONES_OT_attach_weapon

if TYPE_CHECKING:
    from ...importer.context import Building

FORMATS = ("md2", "quake-mdl")
RENUMBERING = "game code that knows their frames by number must follow"


def build_materials(building: "Building") -> list[Material]:
    from . import materials

    return materials.build_all(building)


def finish_import(building: "Building", objects: list[Object]) -> None:
    """Every skin gets a slot, also those that no face shows."""
    for item in objects:
        for material in building.materials[len(item.data.materials) :]:
            item.data.materials.append(material)


CLASSES = (
    properties.OldbonesQuakeModel,
    properties.OldbonesQuakeClip,
    export.EXPORT_SCENE_OT_oldbones_md2,
    export.EXPORT_SCENE_OT_oldbones_quake_mdl,
    OLDBONES_OT_attach_weapon,
    panels.OLDBONES_PT_quake,
    *game_code.CLASSES,
)
