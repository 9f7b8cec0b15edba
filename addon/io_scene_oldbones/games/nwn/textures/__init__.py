"""Adds the textures and materials of Neverwinter Nights."""

from typing import TYPE_CHECKING

from bpy.types import Material

from . import panels, properties

if TYPE_CHECKING:
    from ....importer.context import ImportContext

MODULES = (properties, panels)
POINTERS = properties.POINTERS


def build_materials(importing: "ImportContext") -> list[Material]:
    from . import materials

    return [materials.build(importing, part) for part in importing.model.materials]
