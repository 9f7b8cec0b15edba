"""Exports a model as an MD3, or as the three files of a Quake III player."""

from pathlib import Path
from typing import Any

from bpy.props import BoolProperty, StringProperty

from ...scene import models
from ...ui.operators.exporting import Exporter, ExportProperties
from . import export, figures, game_code

_PLAYER_FILE, _PLAYER_FPS = "lower.md3", 20


class EXPORT_SCENE_OT_oldbones_md3(Exporter, ExportProperties):
    """Export a model for today's Quake engines or for Quake III. A player goes into lower.md3"""

    bl_idname = "export_scene.oldbones_md3"
    bl_label = "Export MD3"
    menu_text = "Quake III (.md3)"
    filename_ext = ".md3"

    filter_glob: StringProperty(default="*.md3", options={"HIDDEN"})
    every_frame: BoolProperty(
        name="Every Frame",
        description="Write each of the scene's frames as one frame, whatever the scene's rate",
    )
    engine: export.engine_property("md3")

    @classmethod
    def game_options(cls, chosen: Any, model: models.SceneModel) -> dict[str, Any]:
        is_own, kind = chosen.engine == "MODEL" and model.record, figures.kind_of(model)
        is_player = Path(chosen.filepath).name.lower() == _PLAYER_FILE
        return {
            "format": "md3",
            "rate": _PLAYER_FPS if is_player else game_code.FPS,
            "finer": 4 if kind == "PLAYER" else 1,
            "every_frame": chosen.every_frame,
            "textures": "CHANGED",
            "empties": True,
            "scales_evenly": True,
            # It has no team colours, but a mask also says what glows.
            "team_masks": lambda _: (False, False),
            "for_writer": {
                "kind": kind,
                "keeps_origin": (int(figures.keeps_origin(chosen, model)),),
                "engine": model.home.oldbones_quake.engine if is_own else chosen.engine,
            },
        }
