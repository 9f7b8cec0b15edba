"""One importer for every format, since the format is told by content."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, FileHandler, Menu
from bpy_extras.io_utils import poll_file_object_drop

from oldbones import Error, _core
from oldbones._errors import printable

from .. import playback, properties
from . import Reporting

_EXTENSIONS = list(
    dict.fromkeys(each for _, _, extensions, _ in _core.formats() for each in extensions.split())
)
_PER_CALL = {"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"}


def _show_textures(context: Context) -> None:
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D" and area.spaces.active.shading.color_type == "MATERIAL":
            area.spaces.active.shading.color_type = "TEXTURE"


class IMPORT_SCENE_OT_oldbones(Reporting):
    """Import animated models of classic games"""

    bl_idname = "import_scene.oldbones"
    bl_label = "Import Classic Game Model"
    bl_options = {"REGISTER", "UNDO", "PRESET"}

    filepath: StringProperty(subtype="FILE_PATH", options=_PER_CALL)
    directory: StringProperty(subtype="DIR_PATH", options=_PER_CALL)
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options=_PER_CALL)
    filter_glob: StringProperty(default=";".join(f"*{e}" for e in _EXTENSIONS), options=_PER_CALL)

    units: EnumProperty(
        name="Units",
        items=[
            ("METERS", "Metres", "Scale the model to its size in the real world"),
            ("FILE", "File's Own", "One unit of the file is one unit of Blender"),
        ],
    )
    metres_per_unit: FloatProperty(
        name="Metres per Unit",
        description="The size of the file's unit; 0 is the game's usual",
        min=0,
        precision=5,
    )
    models: StringProperty(
        name="Models",
        description="Names of the models to import, with commas between; empty is all",
        options={"SKIP_SAVE"},
    )
    set_fps: BoolProperty(
        name="Set Frame Rate",
        description="Set a scene that has no animation yet to 30 fps",
        default=True,
    )
    snap_keys: BoolProperty(
        name="Snap Keys", description="Move keys that fall between frames to whole frames"
    )

    search_folders: StringProperty(
        name="Search Folders",
        description="Where else to look for supermodels and textures, with ; between folders",
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        if self.filepath or self.files:  # dropped on the window
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def _paths(self) -> list[Path]:
        folder = self.directory or Path(self.filepath).parent
        names = [Path(folder, file.name) for file in self.files if file.name] or [self.filepath]
        return [Path(bpy.path.abspath(str(name))) for name in names]

    def run(self, context: Context) -> None:
        from .. import to_blender

        options = to_blender.Options(
            self.units,
            self.metres_per_unit,
            self.models,
            self.set_fps,
            self.snap_keys,
            properties.search_folders(context, self.search_folders),
        )
        paths, errors, animated = self._paths(), [], False
        for path in paths:
            try:
                built, warnings = to_blender.import_file(context, path, options)
            except Error as error:
                errors.append(str(error))
                continue
            self.warn(f"{path.name}: {warning}" for warning in warnings)
            animated = animated or any(model.action for model in built)
        if len(errors) == len(paths):
            raise Error("; ".join(errors))
        for message in errors:
            self.report({"ERROR"}, printable(message))
        if self.options.is_invoke:
            _show_textures(context)
            if animated:
                playback.start_playing(context)


class IO_FH_oldbones(FileHandler):
    bl_idname = "IO_FH_oldbones"
    bl_label = "Classic Game Model"
    bl_import_operator = IMPORT_SCENE_OT_oldbones.bl_idname
    bl_file_extensions = ";".join(_EXTENSIONS)

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return poll_file_object_drop(context)


def draw_menu(menu: Menu, _: Context) -> None:
    usual = dict.fromkeys(extensions.split()[0] for _, _, extensions, _ in _core.formats())
    menu.layout.operator(
        IMPORT_SCENE_OT_oldbones.bl_idname, text=f"Classic Game Model ({', '.join(usual)})"
    )


CLASSES = (IMPORT_SCENE_OT_oldbones, IO_FH_oldbones)
