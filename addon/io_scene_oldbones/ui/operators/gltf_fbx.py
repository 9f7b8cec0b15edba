"""Exports the active model for modern engines."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context

from ...blender.edit_mode import outside_edit_mode
from ...scene import actions, models
from .base import Reporting
from .exporting import ToFile


class EXPORT_SCENE_OT_oldbones_modern(Reporting, ToFile):
    """Export the active model as .glb or .fbx, with its textures and each clip once"""

    bl_idname = "export_scene.oldbones_modern"
    bl_label = "Send to glTF/FBX"
    bl_options = {"PRESET"}
    filename_ext = ".glb"
    check_extension = None  # The extension tells the format.

    filter_glob: StringProperty(default="*.glb;*.fbx", options={"HIDDEN"})
    join: BoolProperty(
        name="Join Parts", description="Join a rig's rigid parts into one skinned mesh"
    )

    def run(self, context: Context) -> None:
        from ...exporter import gltf_fbx

        model, path = models.require_active(context), Path(bpy.path.abspath(self.filepath))
        with outside_edit_mode(context):
            self.warn(gltf_fbx.write(context, model, path, self.join))
        self.report_written([path], f"; clips: {len(actions.ticked(model.actions))}")
