"""Holds the extension's preferences."""

from pathlib import Path

import bpy
from bpy.props import (
    StringProperty,
)
from bpy.types import AddonPreferences, Context, UILayout

# Blender keeps the preferences under the name of the extension's root package.
_ROOT = __name__.rsplit(".", 2)[0]


class OldbonesPreferences(AddonPreferences):
    bl_idname = _ROOT

    search_folders: StringProperty(
        name="Search Folders",
        description="Where else to look for supermodels and textures, with ; between folders",
    )

    def draw(self, _: Context) -> None:
        self.layout.prop(self, "search_folders")


def search_folders(context: Context, extra: str = "") -> tuple[Path, ...]:
    """Returns an operator's own folders, then those of the preferences."""
    addon = context.preferences.addons.get(_ROOT)
    names = f"{extra};{addon.preferences.search_folders if addon else ''}".split(";")
    return tuple(Path(bpy.path.abspath(name.strip())) for name in names if name.strip())


def draw_search_folders(layout: UILayout, context: Context) -> None:
    if addon := context.preferences.addons.get(_ROOT):
        layout.prop(addon.preferences, "search_folders", text="", placeholder="Search Folders")
