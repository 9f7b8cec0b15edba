"""Imports every format with one operator, since the format is told by content."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Context, Event, FileHandler, Menu, PropertyGroup, UILayout, UIList
from bpy_extras.io_utils import poll_file_object_drop

import oldbones
from oldbones import Error, _files
from oldbones._errors import printable
from oldbones._formats import FORMATS, GAME_EXTENSIONS, all_extensions
from oldbones._loading import Source

from ...scene import playback, preferences
from ...scene.names import displayable
from ..panels import Rows
from . import outcome
from .base import Reporting
from .file_dialog import draw_option, unit_switch

# glTF is left to Blender's own importer.
_EXTENSIONS = all_extensions(lambda each: [] if each.remasters else each.extensions)
_PER_CALL = {"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"}


def show(context: Context, is_animated: bool) -> None:
    """Shows the textures of what was imported by hand, and plays it."""
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D" and area.spaces.active.shading.color_type == "MATERIAL":
            area.spaces.active.shading.color_type = "TEXTURE"
    if is_animated:
        playback.start_playing(context)


def _contents(path: Path) -> tuple[list[str], bool]:
    """Returns the names of its models if there are several, and whether it is only a clip.

    Any error is left for the import to report.
    """
    try:
        source = Source.at(path)
        document = oldbones.Document(source, *source.read_game())
    except Error:
        return [], False
    several = document.summary()["models"] > 1
    names = [displayable(model.name) for model in document.models] if several else []
    return names, FORMATS[document.format].is_only_clip


def _choose_all(operator: Any, _: Context) -> None:
    for choice in operator.choices:
        choice.chosen = operator.choose_all


class OldbonesChoice(PropertyGroup):
    chosen: BoolProperty(name="Import", description="Bring this model into the scene", default=True)


class OLDBONES_UL_choices(Rows, UIList):
    def draw_row(self, _context: Context, layout: UILayout, item: Any) -> None:
        layout.prop(item, "chosen", text=item.name)


class OLDBONES_OT_search_this_folder(Reporting):
    """Add the folder that is showing to Search Folders. Then go on to the model's own"""

    bl_idname = "oldbones.search_this_folder"
    bl_label = "Search This Folder Too"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return hasattr(getattr(context.space_data, "active_operator", None), "search_folders")

    def run(self, context: Context) -> None:
        # Blender opens no second file browser from within the first, so this one is the picker.
        space = context.space_data
        preferences.add_folder(space.active_operator, os.fsdecode(space.params.directory))


class IMPORT_SCENE_OT_oldbones(Reporting):
    """Import animated models of classic games"""

    bl_idname = "import_scene.oldbones"
    bl_label = "Import Game Model"
    bl_options = {"REGISTER", "UNDO", "PRESET"}

    filepath: StringProperty(subtype="FILE_PATH", options=_PER_CALL)
    directory: StringProperty(subtype="DIR_PATH", options=_PER_CALL)
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options=_PER_CALL)
    filter_glob: StringProperty(default=";".join(f"*{e}" for e in _EXTENSIONS), options=_PER_CALL)

    units: EnumProperty(
        name="Units",
        description="How large the model is in Blender. Export scales it back",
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
    has_unit: unit_switch()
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

    root_motion: BoolProperty(
        name="Root Motion",
        description="Tomb Raider: move each rig by its clip's speed and acceleration, as a preview",
    )
    clip: EnumProperty(
        name="Animation",
        description="What a file that is only an animation does to the active rig",
        items=[
            ("ADD", "Add Clip", "Add it after the last clip"),
            ("REPLACE", "Replace Clip", "Put it in the active clip's place"),
            ("MOTION", "Replace Motion", "Take only its keys; state changes and commands stay"),
        ],
    )

    # These hold the dialog's list of the models in the file `listed`.
    listed: StringProperty(subtype="FILE_PATH", options=_PER_CALL)
    lists_a_clip: BoolProperty(options=_PER_CALL)
    choices: CollectionProperty(type=OldbonesChoice, options=_PER_CALL)
    choice_index: IntProperty(
        name="Model", description="Tick the models to import", options=_PER_CALL
    )
    choose_all: BoolProperty(
        name="All",
        description="Tick or untick every model of the file",
        default=True,
        update=_choose_all,
        options=_PER_CALL,
    )

    def _list_models(self, path: Path) -> None:
        if self.listed != str(path):
            self.listed, self.choose_all = str(path), True
            self.choices.clear()
            names, self.lists_a_clip = _contents(path) if _files.is_file(path) else ([], False)
            for name in names:
                self.choices.add().name = name

    def invoke(self, context: Context, _: Event) -> set[str]:
        if not (self.filepath or self.files):
            context.window_manager.fileselect_add(self)
            return {"RUNNING_MODAL"}
        # It was dropped on the window.
        path, *others = self._paths()
        self._list_models(path)
        if not others and (self.choices or self.lists_a_clip):
            return context.window_manager.invoke_props_dialog(self, title=printable(path.name))
        return self.execute(context)

    def draw(self, context: Context) -> None:
        layout, space = self.layout, context.space_data
        if space and space.type == "FILE_BROWSER":
            self._list_models(Path(os.fsdecode(space.params.directory), space.params.filename))
        if self.choices:
            layout.prop(self, "choose_all")
            layout.template_list(
                "OLDBONES_UL_choices", "", self, "choices", self, "choice_index", rows=10
            )
        layout.use_property_split, layout.use_property_decorate = True, False
        if self.lists_a_clip:
            layout.prop(self, "clip")
        for name in ("units", "metres_per_unit", "set_fps", "snap_keys", "root_motion"):
            draw_option(layout, self, name)
        layout.prop(self, "search_folders")
        if space and space.type == "FILE_BROWSER":
            layout.operator(OLDBONES_OT_search_this_folder.bl_idname, icon="NEWFOLDER")

    def _chosen_in(self, path: Path) -> str:
        if self.models or str(path) != self.listed or all(c.chosen for c in self.choices):
            return str(self.models)
        if not any(choice.chosen for choice in self.choices):
            raise Error(f"{path.name}: no model is chosen")
        return ",".join(choice.name for choice in self.choices if choice.chosen)

    def _paths(self) -> list[Path]:
        folder = self.directory or Path(self.filepath).parent
        names = [Path(folder, file.name) for file in self.files if file.name] or [self.filepath]
        return [Path(bpy.path.abspath(str(name))) for name in names]

    def run(self, context: Context) -> None:
        from ... import importer

        options = importer.Options(
            self.units,
            self.metres_per_unit,
            self.models,
            self.set_fps,
            self.snap_keys,
            preferences.search_folders(context, self.search_folders),
            self.root_motion,
            self.clip,
        )
        paths, errors, animated = self._paths(), [], False
        for path in paths:
            try:
                chosen = options._replace(models=self._chosen_in(path))
                built, warnings = importer.import_file(context, path, chosen)
            except Error as error:
                errors.append(str(error))
                continue
            outcome.tell_imported(context, self, path.name, built[0], warnings)
            animated = animated or any(model.action for model in built)
        if len(errors) == len(paths):
            raise Error("; ".join(errors))
        for message in errors:
            self.report({"ERROR"}, printable(message))
        if self.options.is_invoke:
            show(context, animated)


class IO_FH_oldbones(FileHandler):
    bl_idname = "IO_FH_oldbones"
    bl_label = "Classic Game Model"
    bl_import_operator = IMPORT_SCENE_OT_oldbones.bl_idname
    bl_file_extensions = ";".join(_EXTENSIONS)

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return poll_file_object_drop(context)


def draw_menu(menu: Menu, _: Context) -> None:
    clips = {format.extensions[0] for format in FORMATS.values() if format.is_only_clip}
    usual = (each for each in GAME_EXTENSIONS if each not in clips)
    menu.layout.operator(
        IMPORT_SCENE_OT_oldbones.bl_idname, text=f"Classic Game Model ({', '.join(usual)})"
    )
