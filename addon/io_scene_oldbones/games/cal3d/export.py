"""Exports Cal3D characters and their parts."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...scene import models
from ...ui.operators.exporting import Exporter, ExportProperties
from ...ui.operators.file_dialog import format_menu

_VERSIONS = {
    "700": "Every version of the library reads it",
    "1000": "Every library from that version on reads it",
    "1100": "The last that library 0.11 reads",
    "1200": "Only library 1200 reads its binary animations",
    "919": "IMVU's, with vertex colours and morphs",
    "1300": "With morphs, for the current library",
}
_PARTS = {"s": "Skeleton", "m": "Mesh", "a": "Animation", "p": "Morph Keys", "r": "Material"}


class EXPORT_SCENE_OT_oldbones_cal3d(Exporter, ExportProperties):
    """Export a Cal3D character: a .cfg with its parts beside it, or one part alone"""

    bl_idname = "export_scene.oldbones_cal3d"
    bl_label = "Export Cal3D Character"
    menu_text = "Cal3D (.cfg)"
    filename_ext = ".cfg"
    check_extension = None  # A part by itself has another extension.

    filter_glob: StringProperty(default="*.cfg;*.c?f;*.x?f", options={"HIDDEN"})
    file_type: format_menu(
        {".cfg": ("Character", "All parts, and the list that names them")}
        | {
            f".{letter}{part}f": (f"{label}{suffix}", "Only this part of the character")
            for letter, suffix in (("c", ""), ("x", " as XML"))
            for part, label in _PARTS.items()
        }
    )
    encoding: EnumProperty(
        name="Encoding",
        description="How the parts are stored. The library reads both",
        items=[
            ("MODEL", "Model's Own", "Each part's own; binary for new ones"),
            ("BINARY", "Binary", "Smaller, and quicker to load"),
            ("XML", "XML", "Text that you can read and edit"),
        ],
    )
    version: EnumProperty(
        name="Version",
        description="The file version, which the game's Cal3D library must be new enough for",
        items=[
            ("MODEL", "Model's Own", "Each part's own; 700 for new ones"),
            *((number, number, note) for number, note in _VERSIONS.items()),
        ],
    )
    four_weights: BoolProperty(
        name="Four Weights",
        description="Keep each vertex's four heaviest weights, as hardware skinning needs",
    )

    @classmethod
    def game_options(cls, chosen: Any, model: models.SceneModel) -> dict[str, Any]:
        # With this option the document's unit is not a metre, though the document says so.
        unit = chosen.metres_per_unit * models.metres_per_blender_unit(bpy.context.scene)
        return {
            "format": "cal3d" if chosen.encoding == "MODEL" else f"cal3d-{chosen.encoding.lower()}",
            "textures": "CHANGED",
            "names_textures": True,
            "names_extensions": True,
            "has_morph_targets": True,
            "for_writer": {
                "version": (0 if chosen.version == "MODEL" else int(chosen.version),),
                "most_weights": (4 if chosen.four_weights else 0,),
            }
            | ({"noted_unit": (unit,)} if unit and chosen.units != "FILE" else {}),
        }
