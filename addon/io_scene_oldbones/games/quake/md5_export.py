"""Exports a model as an .md5mesh with its .md5anim files, or its clips alone."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ...scene import models
from ...scene.clips import scene_fps
from ...ui.operators.exporting import Exporter, ExportProperties
from ...ui.operators.file_dialog import format_menu
from . import export, figures


class EXPORT_SCENE_OT_oldbones_md5(Exporter, ExportProperties):
    """Export a model with its bones, for today's Quake engines and for Doom 3"""

    bl_idname = "export_scene.oldbones_md5"
    bl_label = "Export MD5"
    menu_text = "MD5 (.md5mesh)"
    filename_ext = ".md5mesh"
    check_extension = None  # An animation by itself has another extension.

    filter_glob: StringProperty(default="*.md5mesh;*.md5anim", options={"HIDDEN"})
    file_type: format_menu(
        {
            ".md5mesh": ("Model", "The mesh, with its animations and skins beside it"),
            ".md5anim": ("Animation", "Only the chosen clips, one after the other"),
        }
    )
    animations: EnumProperty(
        name="Animations",
        description="How the clips are shared out among .md5anim files",
        items=[
            ("AUTO", "Automatic", "As imported, or one file if the model is for Quake"),
            ("ONE", "One File", "All clips in the one file that Quake's engines play"),
            ("EACH", "File for Each", "A file for each new clip, as Doom 3 has them"),
        ],
    )
    engine: export.engine_property("md5")
    bones: IntProperty(
        name="Fitted Bones",
        description="The most bones that are fitted to a model which only shape keys move",
        default=32,
        min=1,
        max=255,
    )

    @classmethod
    def game_options(cls, chosen: Any, model: models.SceneModel) -> dict[str, Any]:
        is_own = chosen.engine == "MODEL" and model.record
        for_writer = {
            "kind": figures.kind_of(model),
            "keeps_origin": (int(figures.keeps_origin(chosen, model)),),
            "engine": model.home.oldbones_quake.engine if is_own else chosen.engine,
            "bones": (chosen.bones,),
            "usual_rate": (round(scene_fps(bpy.context.scene)),),
        }
        if chosen.animations != "AUTO":
            for_writer["one_animation"] = (int(chosen.animations == "ONE"),)
        return {
            "format": "md5",
            "textures": "CHANGED",
            "scales_evenly": True,
            # It has no team colours, but a mask also says what glows.
            "team_masks": lambda _: (False, False),
            "for_writer": for_writer,
        }
