"""Holds the extension's preferences."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import AddonPreferences, Context, Event, Operator, UILayout

from .names import displayable

# Blender keeps the preferences under the name of the extension's root package.
_ROOT = __name__.rsplit(".", 2)[0]


class OldbonesPreferences(AddonPreferences):
    bl_idname = _ROOT

    search_folders: StringProperty(
        name="Search Folders",
        description="Where else to look for supermodels and textures, with ; between folders",
    )

    def draw(self, context: Context) -> None:
        draw_search_folders(self.layout, context, "Search Folders")


def add_folder(owner: Any, folder: str) -> None:
    """Adds a folder to the `search_folders` of the preferences or of an operator, once."""
    listed = [name.strip() for name in owner.search_folders.split(";") if name.strip()]
    if Path(folder) not in map(Path, listed):
        owner.search_folders = ";".join([*listed, displayable(str(Path(folder)))])


class OLDBONES_OT_add_search_folder(Operator):
    """Choose a further folder where imports and exports look for supermodels and textures"""

    bl_idname = "oldbones.add_search_folder"
    bl_label = "Add Search Folder"
    bl_options = {"INTERNAL"}

    directory: StringProperty(
        name="Folder",
        description="The folder to add",
        subtype="DIR_PATH",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Context) -> set[str]:
        if not self.directory or ";" in self.directory:
            self.report({"ERROR"}, "choose a folder that has no ; in its path")
            return {"CANCELLED"}
        add_folder(context.preferences.addons[_ROOT].preferences, bpy.path.abspath(self.directory))
        context.preferences.is_dirty = True
        return {"FINISHED"}


def search_folders(context: Context, extra: str = "") -> tuple[Path, ...]:
    """Returns an operator's own folders, then those of the preferences."""
    addon = context.preferences.addons.get(_ROOT)
    names = f"{extra};{addon.preferences.search_folders if addon else ''}".split(";")
    return tuple(Path(bpy.path.abspath(name.strip())) for name in names if name.strip())


def draw_search_folders(layout: UILayout, context: Context, text: str = "") -> None:
    if addon := context.preferences.addons.get(_ROOT):
        row = layout.row(align=True)
        row.prop(addon.preferences, "search_folders", text=text, placeholder="Search Folders")
        row.operator(OLDBONES_OT_add_search_folder.bl_idname, text="", icon="FILE_FOLDER")
