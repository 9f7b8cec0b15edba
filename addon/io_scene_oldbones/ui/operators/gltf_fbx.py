"""Exports the active model for modern engines."""

from pathlib import Path

from bpy.props import BoolProperty, StringProperty
from bpy.types import Context

from oldbones import Error
from oldbones._gltf_options import GltfOptions

from ...blender.edit_mode import outside_edit_mode
from ...blender.steps import Steps
from ...scene import actions, destinations, models
from . import outcome
from .base import Cancellable, Reporting
from .file_dialog import ToFile, draw_option, format_menu, target_of


class EXPORT_SCENE_OT_oldbones_modern(Cancellable, ToFile):
    """Export the active model as glTF or FBX, with its textures and each clip once"""

    bl_idname = "export_scene.oldbones_modern"
    bl_label = "Send to glTF/FBX"
    bl_options = {"PRESET"}
    filename_ext = ".glb"
    check_extension = None  # The extension tells the format.

    filter_glob: StringProperty(default="*.glb;*.gltf;*.fbx", options={"HIDDEN"})
    file_type: format_menu(
        {
            ".glb": ("glTF", "For Godot and the web, with the game's data. Clips keep their keys"),
            ".gltf": ("glTF, Separate", "The same as JSON, with its buffer and images beside it"),
            ".fbx": ("FBX", "For Unity and Unreal. Clips are whole frames long"),
        }
    )
    join: BoolProperty(
        name="Join Parts", description="Join a rig's rigid parts into one skinned mesh"
    )
    root_motion: BoolProperty(
        name="Root Motion",
        description="glTF: turn the speeds by which Tomb Raider moves the model into keys",
    )
    quantize: BoolProperty(
        name="Quantize",
        description="glTF: make the file smaller by KHR_mesh_quantization, which some engines lack",
    )

    def draw(self, _: Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(self, "file_type")
        draw_option(self.layout, self, "archive")
        self.layout.prop(self, "join")
        column = self.layout.column()
        column.active = self.file_type != ".fbx"
        column.prop(self, "root_motion")
        column.prop(self, "quantize")

    def steps(self, context: Context) -> Steps[None]:
        chosen = GltfOptions(self.join, self.quantize, self.root_motion)
        return _send(context, target_of(self), chosen, self)


def _send(context: Context, path: Path, chosen: GltfOptions, reporter: Reporting) -> Steps[None]:
    from ...exporter import fbx, gltf, writing

    model, suffix = models.require_active(context), path.suffix.lower()
    if suffix not in (".glb", ".gltf", ".fbx"):
        raise Error(f"{path}: its extension must be .glb, .gltf or .fbx")
    with outside_edit_mode(context):
        if suffix == ".fbx":
            written, warnings = [path], fbx.write(context, model, path, chosen.join)
        else:
            export = yield from gltf.read(context, model, path, suffix[1:], chosen)
            result = writing.write(export)
            written, warnings = result.written, list(result.warnings)
    details = f"; clips: {len(actions.ticked(model.actions))}"
    outcome.tell_written(context, reporter, model, model.format, written, warnings, details)
    options = {name: getattr(chosen, name) for name in ("join", "quantize", "root_motion")}
    idname = EXPORT_SCENE_OT_oldbones_modern.bl_idname
    destinations.note_for_dialog(model, destinations.Destination(path.absolute(), idname, options))
