"""The exporter for Picotron."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from bpy.props import StringProperty

from oldbones import Error, _formats

from ...scene import models, stored
from ...ui.operators.exporting import Exporter, ExportOptions
from .tools import FORMATS

if TYPE_CHECKING:
    pass


class EXPORT_SCENE_OT_oldbones_picotron(Exporter, ExportOptions):
    """Export sprite animations for Picotron, with their .gfx if it changed"""

    bl_idname = "export_scene.oldbones_picotron"
    bl_label = "Export Picotron Sprites"
    menu_text = "Picotron (.anim, .anm, .gfx)"
    filename_ext = ".anim"
    check_extension = None  # it tells the format
    pointless = frozenset({"clip_source", "deform_only", "forward", "origin"})

    filter_glob: StringProperty(default="*.anim;*.anm;*.gfx", options={"HIDDEN"})

    def settings(self, model: models.SceneModel) -> dict[str, Any]:
        if not model.source and any(stored.SPRITE_PICKER in o.modifiers for o in model.meshes):
            raise Error(
                f'"{model.name}" has lost the sprites that it was imported with; '
                "its layers must stay in their collection, and be appended with it"
            )
        format = _formats.choose(Path(self.filepath), FORMATS[0], None)
        return {
            "format": format if format in FORMATS else FORMATS[0],
            "pictures": "ALL",
            "quads": True,
        }
