"""Opens the browser, moves through its list, and imports a model from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context, Menu, Operator, OperatorProperties

from oldbones import Error
from oldbones._errors import printable

from ...scene import preferences
from ...scene.names import displayable
from ..operators import importing, outcome, report_list
from ..operators.base import Reporting
from . import games, shelf

if TYPE_CHECKING:
    from oldbones._game import Game

_PER_CALL = {"HIDDEN", "SKIP_SAVE"}


class OLDBONES_OT_browse(Operator):
    """Show the models of your games, with thumbnails, in the sidebar's tab Games"""

    bl_idname = "oldbones.browse"
    bl_label = "Model from a Game..."

    def execute(self, context: Context) -> set[str]:
        if not report_list.reveal(context, shelf.TAB):
            self.report({"ERROR"}, "the browser is in the sidebar of a 3D Viewport; open one first")
            return {"CANCELLED"}
        return {"FINISHED"}


class OLDBONES_OT_refresh_game(Operator):
    """Read the game again, to show files that have changed"""

    bl_idname = "oldbones.refresh_game"
    bl_label = "Refresh"
    bl_options = {"INTERNAL"}

    def execute(self, _: Context) -> set[str]:
        shelf.close()
        games.look_again()
        shelf.redraw()
        return {"FINISHED"}


class OLDBONES_OT_scroll_game(Operator):
    """Show the models before or after these. The mouse wheel does so too"""

    bl_idname = "oldbones.scroll_game"
    bl_label = "Turn the Page"
    bl_options = {"INTERNAL"}

    by: IntProperty(options=_PER_CALL)
    is_wheel: BoolProperty(options=_PER_CALL)

    def execute(self, context: Context) -> set[str]:
        region, shown = context.region, None
        if not self.is_wheel or (region and region.active_panel_category == shelf.TAB):
            shown = shelf.current(context)
        if not shown:
            return {"PASS_THROUGH"}
        shown.first += self.by * shown.columns * (1 if self.is_wheel else shown.rows)
        shelf.redraw()
        return {"FINISHED"}


@contextmanager
def wheel_keys() -> Iterator[None]:
    """Has the mouse wheel scroll the browser. Over any other panel it does what it did."""
    keys = bpy.context.window_manager.keyconfigs.addon
    keymap: Any = keys.keymaps.new(name="View2D Buttons List") if keys else None
    items = []
    for key, by in (("WHEELUPMOUSE", -1), ("WHEELDOWNMOUSE", 1)) if keymap else ():
        items.append(keymap.keymap_items.new(OLDBONES_OT_scroll_game.bl_idname, key, "PRESS"))
        items[-1].properties.by, items[-1].properties.is_wheel = by, True
    yield
    for item in items:
        keymap.keymap_items.remove(item)


def _spelt(name: str, game: "Game") -> str:
    """Returns a file's own name, where Blender can hold only a `displayable` one."""
    names = () if name.isascii() else game.names()
    return next((each for each in names if displayable(each) == name), name)


class OLDBONES_OT_import_from_game(Reporting):
    """Import a model of one of your games, with its supermodels, textures and palette"""

    bl_idname = "oldbones.import_from_game"
    bl_label = "Import from Game"
    bl_options = {"UNDO"}

    game: StringProperty(options=_PER_CALL)
    name: StringProperty(options=_PER_CALL)
    model: StringProperty(options=_PER_CALL)

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        if not (shown := shelf.current(context)):
            return ""
        for entry in (*shown.shown, *shown.tiles):
            if (displayable(entry.name), entry.model) == (properties.name, properties.model):
                tile = shown.tiles.get(entry)
                lines = [f"{entry.model or entry.name}, from {entry.origin}"]
                lines += filter(None, (tile.facts, tile.problem) if tile else ())
                lines += [] if tile and tile.problem and not tile.facts else ["Click to import it"]
                return "\n".join(printable(displayable(line)) for line in lines)
        return ""

    def run(self, context: Context) -> None:
        from oldbones import _catalogue

        from ... import importer

        known = preferences.own(context).games
        game = known.get(self.game) if self.game else preferences.active_game(context)
        if not game:
            named = f' "{self.game}"' if self.game else ""
            raise Error(f"the preferences have no game{named}; add it there first")
        opened = _catalogue.opened(game.places())
        path, before = opened.path(_spelt(self.name, opened)), set(bpy.data.images)
        search = (*opened.sources, *preferences.search_folders(context))
        built, warnings = importer.import_file(
            context, path, importer.Options(models=self.model, search=search)
        )
        # The .blend must not need the game, so it also holds those textures that are loose files.
        for image in set(bpy.data.images) - before:
            if not image.packed_file and image.source == "FILE":
                image.pack()
        outcome.tell_imported(context, self, path.name, built[0], warnings)
        if self.options.is_invoke:
            importing.show(context, any(model.action for model in built))


def draw_menu(menu: Menu, _: Context) -> None:
    menu.layout.operator(OLDBONES_OT_browse.bl_idname)
