"""Adds the textures and materials of Neverwinter Nights."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bpy.types import Material

from . import panels, plt_tools, properties

if TYPE_CHECKING:
    from oldbones import _parts

    from ....exporter.context import ExportContext
    from ....exporter.materials import ShownMaterial
    from ....importer.context import ImportContext

MODULES = (properties, plt_tools, panels)
POINTERS = properties.POINTERS


def build_materials(importing: "ImportContext") -> list[Material]:
    from . import materials

    return [materials.build(importing, part) for part in importing.model.materials]


def read_textures(
    exporting: "ExportContext", shown: Sequence["ShownMaterial"]
) -> list["_parts.Material"]:
    from . import pictures, slots

    reader = pictures.PictureReader(exporting)
    return [part for each in shown for part in slots.SlotReader(reader, each).read()]
