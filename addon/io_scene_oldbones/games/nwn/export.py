"""Exports models for Neverwinter Nights."""

from typing import Any

from bpy.props import EnumProperty, StringProperty

from ...scene import models
from ...ui.operators.exporting import Exporter, ExportProperties
from ...ui.operators.file_dialog import format_menu
from . import facing
from .repairs.kinds import made_as

_NODES = {
    "weight_layers": ("constraints",),
    "empties": True,
    "alpha_node": {"node_type": "trimesh"},
}


def gltf_options(model: models.SceneModel) -> dict[str, Any]:
    return _NODES | {"for_writer": {"facing": (facing.quarters_of(model),)}}


class EXPORT_SCENE_OT_oldbones_nwn(Exporter, ExportProperties):
    """Export a model for Neverwinter Nights, with its walkmeshes"""

    bl_idname = "export_scene.oldbones_nwn"
    bl_label = "Export NWN Model"
    menu_text = "Neverwinter Nights (.mdl)"
    filename_ext = ".mdl"
    check_extension = None  # A walkmesh by itself has another extension.

    filter_glob: StringProperty(default="*.mdl;*.wok;*.pwk;*.dwk", options={"HIDDEN"})
    file_type: format_menu(
        {
            ".mdl": ("Model", "The model, with its walkmeshes beside it"),
            ".wok": ("Tile Walkmesh", "For a tile's floor that was imported by itself"),
            ".pwk": ("Placeable Walkmesh", "For a placeable's that was imported by itself"),
            ".dwk": ("Door Walkmesh", "For a door's that was imported by itself"),
        }
    )
    encoding: EnumProperty(
        name="Encoding",
        description="Whether the file is text or compiled. The game loads both",
        items=[
            ("MODEL", "Model's Own", "The file's own encoding; text for your own work"),
            ("ASCII", "Text", "The game compiles it as it loads"),
            ("BINARY", "Compiled", "It loads faster, but compiling needs the supermodels"),
        ],
    )

    @classmethod
    def game_options(cls, chosen: Any, model: models.SceneModel) -> dict[str, Any]:
        own = model.format if model.game == "nwn" else "nwn-ascii"
        supermodel = model.collection.oldbones_nwn.supermodel if model.collection else ""
        is_own = chosen.forward == "MODEL" and not model.is_imported
        return {
            "for_writer": {"made_as": made_as(model)}
            | ({"facing": (facing.quarters_of(model),)} if is_own else {}),
            "format": own if chosen.encoding == "MODEL" else f"nwn-{chosen.encoding.lower()}",
            "textures": "CHANGED",
            "names_textures": True,
            **_NODES,
            "scales_evenly": True,
            "has_fixed_root": True,
            "inherits_clips": supermodel.upper() not in ("", "NULL"),
        }
