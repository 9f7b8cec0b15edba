"""Picotron."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import FloatProperty, StringProperty
from bpy.types import Context, Material, Object, Panel, PropertyGroup

from oldbones import Error, _formats

from ...scene import models, stored
from ...scene.clips import clip_fps
from ...ui.operators.exporting import Exporter, ExportOptions
from ...ui.panels import Sidebar
from . import export, panels, properties, tools
from .tools import FORMATS

if TYPE_CHECKING:
    from ...importer.context import Building

__all__ = ["FORMATS"]

RENUMBERING = ""


def build_materials(building: "Building") -> list[Material]:
    from . import layers, materials

    return [materials.build(building, part) for part in building.model.materials]


def finish_import(building: "Building", _: list[Object]) -> None:
    from . import layers, materials

    if not building.rig:
        raise Error("it is Picotron data that holds no sprites or animations")
    layers.build_all(building, building.rig)


CLASSES = (
    properties.OldbonesPicotronLayer,
    export.EXPORT_SCENE_OT_oldbones_picotron,
    *tools.CLASSES,
    panels.OLDBONES_PT_picotron,
)
