"""Draws a game's models as a grid of thumbnails. Only those in view cost any time."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Panel, PropertyGroup, UILayout

from oldbones._errors import printable

from ...scene import preferences
from ...scene.names import displayable
from ..panels import Sidebar, draw_text, shortened
from . import games, shelf

if TYPE_CHECKING:
    from oldbones._catalogue import Entry

# These are in Blender's units, the height of a button: the panel's margins with the tabs, all that
# stands around the grid, a line of a caption, and the box that tells of a damaged archive.
_MARGINS, _HEAD, _CAPTION, _PROBLEM = 2.4, 7.8, 0.75, 5
_MOST_OFFERS = 12
_Item = tuple[str, str, str]
# Blender doesn't copy the texts of a menu's items, so they must live on here.
_items: dict[str, list[_Item]] = {}


def _kept(menu: str, items: list[_Item]) -> list[_Item]:
    if _items.get(menu) != items:
        _items[menu] = items
    return _items[menu]


def _game_items(_: Any, context: Context) -> list[_Item]:
    known = enumerate(preferences.own(context or bpy.context).games)
    return _kept("game", [(str(at), each.name or "Game", each.path) for at, each in known])


def _choose_game(browser: Any, index: int) -> None:
    preferences.own(bpy.context).game_index, browser.search = index, ""


def _filter_menu(field: str, name: str, description: str, everything: str) -> Any:
    """Returns a property that narrows the list to the entries with one value in that field."""

    def counts() -> Counter[str]:
        shown = shelf.current(bpy.context)
        return shown.work.catalogue.counts[field] if shown else Counter()

    def values() -> list[str]:
        return ["", *sorted(counts(), key=lambda each: (each == "Other", each.lower()))]

    def items(_: object, _context: Context) -> list[_Item]:
        found = counts()
        named = [(displayable(each), found[each]) for each in values()[1:]]
        own = [(each, each, f"Only these {count:,} models") for each, count in named]
        return _kept(field, [("ALL", everything, f"All {found.total():,} models"), *own])

    def chosen(_: object) -> int:
        return values().index(getattr(shelf.current(bpy.context), field, ""))

    def choose(_: object, index: int) -> None:
        if shown := shelf.current(bpy.context):
            setattr(shown, field, values()[index])
            shown.first = 0

    return EnumProperty(name=name, description=description, items=items, get=chosen, set=choose)


def _back_to_start(_: Any, context: Context) -> None:
    if shown := shelf.current(context):
        shown.first = 0


def _position(_: Any) -> float:
    shown = shelf.current(bpy.context)
    last = shown.last_start(len(shown.matches(bpy.context))) if shown else 0
    return 100 * shown.first / last if shown and last else 0


def _go_to(_: Any, percent: float) -> None:
    if shown := shelf.current(bpy.context):
        shown.first = round(shown.last_start(len(shown.matches(bpy.context))) * percent / 100)


class OldbonesBrowser(PropertyGroup):
    game: EnumProperty(
        name="Game",
        description="The game whose models are listed",
        items=_game_items,
        get=lambda _: preferences.active_index(bpy.context),
        set=_choose_game,
    )
    search: StringProperty(
        name="Search",
        description="List only the models whose names or paths have all these words",
        options={"TEXTEDIT_UPDATE"},
        update=_back_to_start,
    )
    kind: _filter_menu("kind", "Kind", "List only one kind of model", "All Kinds")
    origin: _filter_menu("origin", "From", "List only one archive, level or folder", "All Files")
    position: FloatProperty(
        name="Position",
        description="Drag to move through the list",
        subtype="PERCENTAGE",
        min=0,
        max=100,
        precision=0,
        get=_position,
        set=_go_to,
    )


def _draw_centred(layout: UILayout, text: str, icon: str = "NONE") -> UILayout:
    line = layout.row()
    line.alignment, line.scale_y = "CENTER", _CAPTION
    line.label(text=text, icon=icon, translate=False)
    return line


def _draw_tile(cell: UILayout, entry: "Entry", tile: shelf.Tile | None, size: float) -> None:
    # A button shows only a small icon. So it gets no room of its own, and the picture lies over it.
    under = cell.column()
    under.ui_units_y = 0.001
    tall = under.column()
    tall.scale_y = size
    button = tall.operator("oldbones.import_from_game", text="")
    button.name, button.model = displayable(entry.name), entry.model
    if tile and tile.icon:
        cell.template_icon(tile.icon, scale=size)
        return
    icon, text = "TIME", ""
    if tile:
        icon, text = ("EMPTY_AXIS", "No faces") if tile.facts else ("ERROR", "Can't read")
    plain = cell.column(align=True)
    plain.ui_units_y = size
    _draw_centred(plain, "").scale_y = max(size / 2 - 1, 0.01)
    _draw_centred(plain, "", icon).scale_y = 1
    _draw_centred(plain, text)


def _draw_grid(layout: UILayout, context: Context, shown: shelf.Shelf, size: float) -> None:
    unit = 20 * context.preferences.system.ui_scale
    spare = context.region.width / unit - size
    has_notes = any(entry.model for entry in shown.shown) and not shown.origin
    for start in range(0, len(shown.shown), shown.columns):
        row = layout.split(factor=1 / shown.columns)
        entries = shown.shown[start : start + shown.columns]
        for entry in entries:
            cell = row.column(align=True)
            _draw_tile(cell, entry, shown.tiles.get(entry), size)
            for at, text in enumerate((entry.label, entry.origin)[: 1 + has_notes]):
                _draw_centred(cell, shortened(context, displayable(text), spare)).active = at == 0
        for _ in range(shown.columns - len(entries)):
            row.column().label()


def _draw_pager(layout: UILayout, context: Context, shown: shelf.Shelf) -> None:
    count, row = len(shown.matches(context)), layout.row(align=True)
    text = f"{shown.first + 1:,}-{shown.first + len(shown.shown):,} of {count:,}"
    text += "..." if shown.work.is_listing else ""
    for by, icon, is_enabled in (
        (-1, "TRIA_LEFT", shown.first > 0),
        (1, "TRIA_RIGHT", shown.first < shown.last_start(count)),
    ):
        button = row.row(align=True)
        button.enabled = is_enabled
        button.operator("oldbones.scroll_game", text="", icon=icon).by = by
        if by < 0:
            row.prop(context.window_manager.oldbones_browser, "position", text=text, slider=True)


def _why_empty(shown: shelf.Shelf) -> str:
    if shown.work.is_listing:
        return "Reading the game..."
    if shown.work.catalogue.entries:
        return "No model matches."
    return "" if shown.work.problem else "It has no models that oldbones reads."


def _draw_models(layout: UILayout, context: Context, shown: shelf.Shelf) -> None:
    unit = 20 * context.preferences.system.ui_scale
    width, height = context.region.width / unit - _MARGINS, context.region.height / unit - _HEAD
    height -= _PROBLEM if shown.work.problem else 0
    columns = max(round(width / preferences.own(context).thumbnail_size * 20), 1)
    size = max(width / columns - 0.4, 1)
    captions = 1 + (shown.work.catalogue.has_libraries and not shown.origin)
    shown.show(context, columns, max(int(height / (size + captions * _CAPTION + 0.25)), 1))
    if shown.shown:
        _draw_pager(layout, context, shown)
        _draw_grid(layout, context, shown, size)
        _draw_centred(layout, "Click a model to import it").active = False
    else:
        draw_text(layout, context, _why_empty(shown))
    if shown.work.problem:
        box = layout.box()
        box.alert = True
        draw_text(box, context, printable(displayable(shown.work.problem)))


class OLDBONES_PT_game_settings(Panel):
    bl_space_type, bl_region_type = "VIEW_3D", "HEADER"
    bl_label = "Game Settings"
    bl_description = "Rename or remove the game, add archives to it, or size the thumbnails"
    bl_ui_units_x = 20

    def draw(self, context: Context) -> None:
        if game := preferences.active_game(context):
            games.draw_settings(self.layout.column(), game)
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(preferences.own(context), "thumbnail_size")
        self.layout.operator("oldbones.remove_game", icon="X")


class OLDBONES_PT_browser(Sidebar, Panel):
    bl_label = "Game Browser"
    bl_category = shelf.TAB

    def draw(self, context: Context) -> None:
        layout, shown = self.layout, shelf.current(context)
        if not preferences.are_kept(context):
            draw_text(
                layout, context, "Turn oldbones on in the preferences, which keep your games."
            )
            return
        if not shown:
            text = (
                "Add a game to see its models: Quake, Quake II, Neverwinter Nights or Tomb Raider."
            )
            draw_text(layout, context, text)
            games.draw_offers(layout.column(), context, _MOST_OFFERS)
            return
        browser, row = context.window_manager.oldbones_browser, layout.row(align=True)
        row.prop(browser, "game", text="")
        row.menu("OLDBONES_MT_add_game", text="", icon="ADD")
        row.operator("oldbones.refresh_game", text="", icon="FILE_REFRESH")
        row.popover("OLDBONES_PT_game_settings", text="", icon="PREFERENCES")
        layout.prop(browser, "search", text="", icon="VIEWZOOM", placeholder="Search")
        row = layout.row(align=True)
        row.prop(browser, "kind", text="")
        row.prop(browser, "origin", text="")
        _draw_models(layout, context, shown)


POINTERS = ((bpy.types.WindowManager, "oldbones_browser", OldbonesBrowser),)
