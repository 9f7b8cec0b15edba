"""Exports the active model for modern engines."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context

from ...blender.edit_mode import outside_edit_mode
from ...scene import actions, destinations, models
from . import outcome
from .base import Reporting
from .file_dialog import ToFile, format_menu


class EXPORT_SCENE_OT_oldbones_modern(Reporting, ToFile):
    """Export the active model as .glb or .fbx, with its textures and each clip once"""

    bl_idname = "export_scene.oldbones_modern"
    bl_label = "Send to glTF/FBX"
    bl_options = {"PRESET"}
    filename_ext = ".glb"
    check_extension = None  # The extension tells the format.

    filter_glob: StringProperty(default="*.glb;*.fbx", options={"HIDDEN"})
    file_type: format_menu(
        {
            ".glb": ("glTF", "For Godot and the web. Clips keep their exact lengths"),
            ".fbx": ("FBX", "For Unity and Unreal. Clips are whole frames long"),
        }
    )
    join: BoolProperty(
        name="Join Parts", description="Join a rig's rigid parts into one skinned mesh"
    )

    def draw(self, _: Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(self, "file_type")
        self.layout.prop(self, "join")

    def run(self, context: Context) -> None:
        from ...exporter import fbx

        model, path = models.require_active(context), Path(bpy.path.abspath(self.filepath))
        with outside_edit_mode(context):
            warnings = fbx.write(context, model, path, self.join)
        details = f"; clips: {len(actions.ticked(model.actions))}"
        outcome.tell_written(context, self, model, model.format, [path], warnings, details)
        last = destinations.Destination(path.absolute(), type(self).bl_idname, {"join": self.join})
        destinations.note_for_dialog(model, last)
