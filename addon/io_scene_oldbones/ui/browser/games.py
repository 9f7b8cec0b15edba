"""Adds games to the preferences, and edits them there."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import (
    Context,
    Event,
    FileHandler,
    Menu,
    Operator,
    OperatorProperties,
    UILayout,
    UIList,
)

from oldbones import Error

from ...scene import preferences
from ...scene.names import displayable
from ..operators.base import Reporting
from ..operators.report_list import redraw, reveal
from ..panels import Rows
from . import shelf

if TYPE_CHECKING:
    from oldbones._installs import Install

_PER_CALL = {"HIDDEN", "SKIP_SAVE"}


@cache
def _installed() -> "list[Install]":
    """Looks only once a panel offers them, so that Blender's start doesn't wait."""
    from oldbones import _installs

    return _installs.find()


def look_again() -> None:
    _installed.cache_clear()


def offered(context: Context) -> "list[Install]":
    """Returns the installed games that the preferences lack."""
    known = {Path(game.path) for game in preferences.own(context).games}
    return [each for each in _installed() if each.path not in known]


def _changed(context: Context) -> None:
    context.preferences.is_dirty = True
    redraw(context)


class _Picking:
    """Has the user choose a folder, or a file in it."""

    bl_options = {"INTERNAL"}

    def invoke(self: Any, context: Context, _: Event) -> set[str]:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self: Any, _: Context) -> None:
        for line in ("Go into the game's or mod's folder,", "or click an archive."):
            self.layout.label(text=line)

    def picked(self: Any) -> Path:
        """Returns the path, once it is known to open."""
        from oldbones import _archives, _catalogue

        if not self.filepath:
            raise Error("choose a folder or an archive")
        path = Path(bpy.path.abspath(self.filepath)).absolute()
        # A click on a level, a wad or any other file means the folder that it is in.
        path = path.parent if path.is_file() and not _archives.is_archive(path) else path
        _catalogue.opened([path])
        return path


class OLDBONES_OT_add_game(_Picking, Reporting):
    """Add a game to the browser: the folder of an install or a mod, or an archive"""

    bl_idname = "oldbones.add_game"
    bl_label = "Add Game"

    filepath: StringProperty(subtype="FILE_PATH", options=_PER_CALL)
    name: StringProperty(options=_PER_CALL)

    @classmethod
    def description(cls, _: Context, properties: OperatorProperties) -> str:
        return f"Add the game in {properties.filepath}" if properties.filepath else ""

    def run(self, context: Context) -> None:
        path, own = self.picked(), preferences.own(context)
        install = next((each for each in _installed() if each.path == path), None)
        known = [Path(game.path) for game in own.games]
        if path not in known:
            game = own.games.add()
            game.name = self.name or displayable(install.name if install else path.name)
            game.path = str(path)
            for each in install.more if install else ():
                game.more.add().path = str(each)
        own.game_index = [*known, path].index(path)
        _changed(context)
        if self.options.is_invoke and context.area and context.area.type == "VIEW_3D":
            reveal(context, shelf.TAB)


class IO_FH_oldbones_game(FileHandler):
    bl_idname = "IO_FH_oldbones_game"
    bl_label = "Browse a Game's Archive"
    bl_import_operator = OLDBONES_OT_add_game.bl_idname
    bl_file_extensions = ".pak;.pk3;.pkz;.hak;.erf;.mod;.key"

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return bool(context.area and context.area.type == "VIEW_3D")


class OLDBONES_OT_remove_game(Operator):
    """Take the game off this list. Its files stay"""

    bl_idname = "oldbones.remove_game"
    bl_label = "Remove Game"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return preferences.active_game(context) is not None

    def execute(self, context: Context) -> set[str]:
        own = preferences.own(context)
        own.games.remove(min(own.game_index, len(own.games) - 1))
        own.game_index = max(own.game_index - 1, 0)
        _changed(context)
        return {"FINISHED"}


class OLDBONES_OT_add_game_place(_Picking, Reporting):
    """Add a further archive or folder, such as a hak, whose files win over those of the game"""

    bl_idname = "oldbones.add_game_place"
    bl_label = "Add Archive or Folder"

    filepath: StringProperty(subtype="FILE_PATH", options=_PER_CALL)

    @classmethod
    def poll(cls, context: Context) -> bool:
        return preferences.active_game(context) is not None

    def run(self, context: Context) -> None:
        path, more = self.picked(), preferences.active_game(context).more
        more.add().path = str(path)
        more.move(len(more) - 1, 0)
        _changed(context)


class OLDBONES_OT_remove_game_place(Operator):
    """Take this archive or folder out of the game. Its files stay"""

    bl_idname = "oldbones.remove_game_place"
    bl_label = "Remove Archive or Folder"
    bl_options = {"INTERNAL"}

    index: IntProperty(options=_PER_CALL)

    @classmethod
    def poll(cls, context: Context) -> bool:
        return preferences.active_game(context) is not None

    def execute(self, context: Context) -> set[str]:
        preferences.active_game(context).more.remove(self.index)
        _changed(context)
        return {"FINISHED"}


def draw_offers(layout: UILayout, context: Context, most: int | None = None) -> None:
    """Draws a button for each game that was found, and one for any other."""
    if found := offered(context):
        layout.label(text="Found on this computer:")
    for each in found[:most]:
        text = displayable(each.name)
        button = layout.operator("oldbones.add_game", text=text, icon="ADD", translate=False)
        button.filepath = displayable(str(each.path))
    if found:
        layout.separator()
    layout.operator("oldbones.add_game", text="Choose Folder or Archive...", icon="FILE_FOLDER")


class OLDBONES_MT_add_game(Menu):
    bl_label = "Add Game"
    bl_description = "Add a game that was found on this computer, or any folder or archive"

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        look_again()
        draw_offers(self.layout, context)


class OLDBONES_UL_games(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, game: Any) -> None:
        layout.prop(game, "name", text="", emboss=False, icon="ASSET_MANAGER")


def draw_settings(layout: UILayout, game: Any) -> None:
    layout.use_property_split, layout.use_property_decorate = True, False
    layout.prop(game, "name")
    layout.prop(game, "path")
    for index, place in enumerate(game.more):
        row = layout.row(align=True)
        row.prop(place, "path", text=" " if index else "On Top of It")
        row.operator("oldbones.remove_game_place", text="", icon="X").index = index
    row = layout.split(factor=0.4)
    row.label()
    row.operator("oldbones.add_game_place", icon="ADD")
    layout.prop(game, "is_searched")


def draw_list(layout: UILayout, context: Context) -> None:
    own = preferences.own(context)
    layout.label(text="Games, for File > Import > Model from a Game:")
    row = layout.row()
    row.template_list("OLDBONES_UL_games", "", own, "games", own, "game_index", rows=3)
    buttons = row.column(align=True)
    buttons.menu("OLDBONES_MT_add_game", text="", icon="ADD")
    buttons.operator("oldbones.remove_game", text="", icon="REMOVE")
    if game := preferences.active_game(context):
        draw_settings(layout.column(), game)
    else:
        draw_offers(layout.column(), context)
