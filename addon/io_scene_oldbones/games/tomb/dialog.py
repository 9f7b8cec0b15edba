"""Has the export dialog of a wad say what it writes, and pick the other wad."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, UILayout

from oldbones import Error, _files
from oldbones._formats import FORMATS

from ...scene import models, sources
from ...scene.models import SceneModel
from ...scene.names import displayable
from ...ui.operators.base import Reporting

_WADS = (".wad", ".wad2")


class OLDBONES_OT_pick_other_wad(Reporting):
    """Put the models into a copy of the wad that is clicked in this browser. Then name the copy"""

    bl_idname = "oldbones.pick_other_wad"
    bl_label = "Take the Clicked Wad"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return hasattr(getattr(context.space_data, "active_operator", None), "other")

    def run(self, context: Context) -> None:
        # Blender opens no second file browser from within the first, so this one is the picker.
        space = context.space_data
        path = Path(os.fsdecode(space.params.directory), space.params.filename)
        if not (path.suffix.lower() in _WADS and _files.is_file(path)):
            raise Error("click a .wad or a .wad2 in the list of files first")
        space.active_operator.other, space.active_operator.target = displayable(str(path)), "OTHER"


class WadDialog:
    """Goes before `Exporter` among the bases of the wads' exporter."""

    def taken(self: Any, context: Context, model: SceneModel) -> tuple[str, list[str]]:
        if Path(self.filepath).suffix.lower() not in _WADS:
            clip = self.clips or (model.action and model.action.name)
            return f'Takes only the clip "{clip}"' if clip else "Takes no clip", []
        if self.target == "SOURCE" and model.source and FORMATS[model.format].holds_many:
            name = displayable(sources.source_path(model.source).name)
            return f"Takes all of {name}, with your edits to any of its models", []
        if self.scope == "AUTO" and model.record and len(chosen := models.selected(context)) > 1:
            return f"Takes the {len(chosen)} selected models", []
        if model.source and FORMATS[model.format].holds_many:
            return f'Takes the model "{model.name}"', []
        return super().taken(context, model)  # type: ignore[misc]

    def draw_option(self: Any, layout: UILayout, name: str) -> None:
        super().draw_option(layout, name)  # type: ignore[misc]
        if name == "other" and OLDBONES_OT_pick_other_wad.poll(bpy.context):
            layout.operator(OLDBONES_OT_pick_other_wad.bl_idname, icon="FILEBROWSER")
