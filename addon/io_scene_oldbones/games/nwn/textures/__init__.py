"""Adds the textures and materials of Neverwinter Nights."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bpy.types import Material

from ....scene import stored
from . import panels, plt_tools, properties

if TYPE_CHECKING:
    from oldbones import _parts

    from ....exporter.context import ExportContext
    from ....exporter.looks import ShownMaterial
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


def gltf_attributes(material: Material) -> "_parts.Attributes":
    """Returns its TXI file. Of one that an earlier release imported, only the nodes tell."""
    adds = material.node_tree and any(n.type == "ADD_SHADER" for n in material.node_tree.nodes)
    txi = stored.material_record(material).get("txi", "blending additive" if adds else "")
    return {"txi": txi.encode("latin-1")}
