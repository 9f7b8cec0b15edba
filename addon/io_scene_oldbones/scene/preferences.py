"""The extension's preferences."""

from pathlib import Path

import bpy
from bpy.props import (
    StringProperty,
)
from bpy.types import AddonPreferences, Context


class OldbonesPreferences(AddonPreferences):
    bl_idname = __package__

    search_folders: StringProperty(
        name="Search Folders",
        description="Where else to look for supermodels and textures, with ; between folders",
    )

    def draw(self, _: Context) -> None:
        self.layout.prop(self, "search_folders")


def search_folders(context: Context, extra: str = "") -> tuple[Path, ...]:
    """An operator's own folders, then those of the preferences."""
    addon = context.preferences.addons.get(__package__)
    names = f"{extra};{addon.preferences.search_folders if addon else ''}".split(";")
    return tuple(Path(bpy.path.abspath(name.strip())) for name in names if name.strip())
