"""Cal3D."""

from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Material, Object

from ...scene import models
from ...ui.operators.exporting import Exporter, ExportOptions
from . import export, materials, properties

if TYPE_CHECKING:
    from ...importer.context import Building

FORMATS = ("cal3d",)
RENUMBERING = "game code that knows animations by their place in the .cfg must follow"


def build_materials(building: "Building") -> list[Material]:
    return [materials.build(building, material) for material in building.model.materials]


def finish_import(building: "Building", objects: list[Object]) -> None:
    """Cal3D has nothing besides what all formats share."""


CLASSES = (*materials.CLASSES, export.EXPORT_SCENE_OT_oldbones_cal3d)
POINTERS = properties.POINTERS
