"""Holds the extension's preferences."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty
from bpy.types import AddonPreferences, Context, Event, Operator, UILayout

from oldbones import Error

from .names import displayable
from .user_games import OldbonesGame

# Blender keeps the preferences under the name of the extension's root package.
_ROOT = __name__.rsplit(".", 2)[0]
#: These draw the further parts of the preferences, which belong to later layers.
SECTIONS: list[Callable[[UILayout, Context], None]] = []


class OldbonesPreferences(AddonPreferences):
    bl_idname = _ROOT

    search_folders: StringProperty(
        name="Search Folders",
        description="Where else to look for supermodels and textures, with ; between folders",
    )
    games: CollectionProperty(type=OldbonesGame)
    game_index: IntProperty(name="Game", description="The game that the browser shows", min=0)
    thumbnail_size: IntProperty(
        name="Thumbnails",
        description="About how large the browser shows each model",
        subtype="PIXEL",
        default=100,
        min=48,
        max=256,
    )

    def draw(self, context: Context) -> None:
        draw_search_folders(self.layout, context, "Search Folders")
        for draw in SECTIONS:
            draw(self.layout, context)


def are_kept(context: Context) -> bool:
    """Tells whether there are any. A script can turn the extension on without them."""
    return _ROOT in context.preferences.addons


def own(context: Context) -> Any:
    if not are_kept(context):
        raise Error("oldbones has no preferences; turn it on in Edit > Preferences > Add-ons")
    return context.preferences.addons[_ROOT].preferences


def active_index(context: Context) -> int:
    return max(min(int(own(context).game_index), len(own(context).games) - 1), 0)


def active_game(context: Context) -> Any:
    """Returns the game that the browser shows, or None if there are none."""
    games = own(context).games if are_kept(context) else ()
    return games[active_index(context)] if games else None


def user_folder() -> Path:
    """Returns the extension's own folder, which outlasts an update. It may not exist yet."""
    return Path(bpy.utils.extension_path_user(_ROOT))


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
        add_folder(own(context), bpy.path.abspath(self.directory))
        context.preferences.is_dirty = True
        return {"FINISHED"}


def search_folders(
    context: Context, extra: str = "", source: Path | None = None
) -> tuple[Path, ...]:
    """Returns an operator's own folders, then those of the preferences, and then some games.

    Those are the games that a model's `source` file is in, and the ones ticked to be searched.
    """
    addon = context.preferences.addons.get(_ROOT)
    names = f"{extra};{addon.preferences.search_folders if addon else ''}".split(";")
    found = [Path(bpy.path.abspath(name.strip())) for name in names if name.strip()]
    games = addon.preferences.games if addon else ()
    homes = [game for game in games if source and any(map(source.is_relative_to, game.places()))]
    ticked = [game for game in games if game.is_searched]
    return (*found, *(place for game in homes[:1] + ticked for place in game.places()))


def draw_search_folders(layout: UILayout, context: Context, text: str = "") -> None:
    if addon := context.preferences.addons.get(_ROOT):
        row = layout.row(align=True)
        row.prop(addon.preferences, "search_folders", text=text, placeholder="Search Folders")
        row.operator(OLDBONES_OT_add_search_folder.bl_idname, text="", icon="FILE_FOLDER")


def draw_searched_games(layout: UILayout, context: Context) -> None:
    for game in own(context).games if are_kept(context) else ():
        layout.prop(game, "is_searched", text=f"Search {game.name}", translate=False)
