"""Exports sprite animations for Picotron."""

from pathlib import Path
from typing import Any

from bpy.props import StringProperty

from oldbones import Error, _formats

from ...scene import models, stored
from ...ui.operators.exporting import Exporter, ExportProperties
from ...ui.operators.file_dialog import format_menu

_USUAL = "picotron-anim"


class EXPORT_SCENE_OT_oldbones_picotron(Exporter, ExportProperties):
    """Export sprite animations for Picotron, with their .gfx"""

    bl_idname = "export_scene.oldbones_picotron"
    bl_label = "Export Picotron Sprites"
    menu_text = "Picotron (.anim, .anm, .gfx)"
    filename_ext = ".anim"
    check_extension = None  # The extension tells the format.
    unused = frozenset({"clip_source", "deform_only", "forward", "origin"})

    filter_glob: StringProperty(default="*.anim;*.anm;*.gfx", options={"HIDDEN"})
    file_type: format_menu(
        {
            ".anim": ("Layered Clips", "Frames of layered sprites, with a .gfx beside it"),
            ".anm": ("Scrub Clips", "One sprite a frame, with events, and a .gfx beside it"),
            ".gfx": ("Sprites Only", "The bank of sprites, without clips"),
        }
    )

    @classmethod
    def game_options(cls, chosen: Any, model: models.SceneModel) -> dict[str, Any]:
        if not model.source and any(stored.SPRITE_PICKER in o.modifiers for o in model.meshes):
            raise Error(
                f'"{model.name}" has lost the sprites that it was imported with; '
                "its layers must stay in their collection, and be appended with it"
            )
        format = _formats.choose(Path(chosen.filepath), _USUAL, None)
        is_sprites = format in _formats.of_game("picotron")
        return {"format": format if is_sprites else _USUAL, "textures": "ALL"}
