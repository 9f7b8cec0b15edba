"""Holds the game that the browser shows, and hands what its thread makes over to Blender.

Only the timer and the panel use Blender's API, and both run on Blender's own thread.
"""

from collections import OrderedDict
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import bpy
from bpy.types import Context

from ...scene import preferences

if TYPE_CHECKING:
    from oldbones._catalogue import Entry
    from oldbones._thumbnails import Picture

#: This names the sidebar's tab.
TAB = "Games"
# Blender keeps so many thumbnails, which take 70 kB each.
_MOST_TILES = 600
_PAUSE = 0.04


class Tile(NamedTuple):
    #: This is 0 for a model that has no picture.
    icon: int
    facts: str
    problem: str


class Shelf:
    def __init__(self, places: tuple[Path, ...]) -> None:
        import bpy.utils.previews

        from oldbones._browsing import Browsing

        from ...blender import image_data

        self.places = places
        self.work = Browsing(places, preferences.user_folder() / "thumbnails", image_data.glimpse)
        #: These narrow the list, unless they are empty.
        self.kind = self.origin = ""
        #: The panel shows the matches from this one on, in so many columns and rows.
        self.first, self.columns, self.rows = 0, 1, 1
        self.shown: list[Entry] = []
        self.tiles: OrderedDict[Entry, Tile] = OrderedDict()
        self._previews = bpy.utils.previews.new()

    def close(self, seconds: float) -> None:
        self.work.stop(seconds)
        bpy.utils.previews.remove(self._previews)

    def matches(self, context: Context) -> "list[Entry]":
        text = context.window_manager.oldbones_browser.search
        return self.work.catalogue.search(text, self.kind, self.origin)

    def last_start(self, count: int) -> int:
        """Returns the greatest value of `first` for so many matches."""
        return max(-(-count // self.columns) - self.rows, 0) * self.columns

    def show(self, context: Context, columns: int, rows: int) -> None:
        """Chooses the entries in view, and asks for their thumbnails and then the next page's."""
        matches, size = self.matches(context), columns * rows
        self.columns, self.rows = columns, rows
        self.first = min(max(self.first, 0), self.last_start(len(matches))) // columns * columns
        wanted = matches[self.first : self.first + 2 * size]
        self.shown = wanted[:size]
        for entry in filter(self.tiles.__contains__, wanted):
            self.tiles.move_to_end(entry)
        # A view that lacks nothing must not cancel what a second one has asked for.
        if missing := [entry for entry in wanted if entry not in self.tiles]:
            self.work.want(missing)
        if self.work.is_busy and not bpy.app.timers.is_registered(hand_over):
            bpy.app.timers.register(hand_over, first_interval=_PAUSE, persistent=True)

    def _keep(self, entry: "Entry", picture: "Picture") -> None:
        from oldbones._thumbnails import SIZE

        icon = 0
        if picture.pixels:
            key = ascii(entry)
            preview = self._previews.get(key) or self._previews.new(key)
            preview.image_size = SIZE, SIZE
            preview.image_pixels.foreach_set(memoryview(picture.pixels).cast("i"))
            icon = preview.icon_id
        self.tiles[entry] = Tile(icon, picture.facts, picture.problem)
        while len(self.tiles) > max(_MOST_TILES, 4 * len(self.shown)):
            old, tile = self.tiles.popitem(last=False)
            if tile.icon:
                del self._previews[ascii(old)]

    def take_results(self) -> bool:
        """Returns whether there is anything new to show."""
        is_news, pictures = self.work.results()
        for entry, picture in pictures:
            self._keep(entry, picture)
        return is_news


_open: list[Shelf] = []


def current(context: Context) -> Shelf | None:
    """Returns the shelf of the game that is chosen in the preferences, and opens it if need be."""
    game = preferences.active_game(context)
    places = game.places() if game else None
    if _open and _open[0].places != places:
        close()
    if not _open and places is not None:
        _open.append(Shelf(places))
    return _open[0] if _open else None


def close(seconds: float = 0) -> None:
    """Forgets the game, and waits at most so long for its thread to end."""
    if bpy.app.timers.is_registered(hand_over):
        bpy.app.timers.unregister(hand_over)
    while _open:
        _open.pop().close(seconds)


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in (each for each in window.screen.areas if each.type == "VIEW_3D"):
            for region in (each for each in area.regions if each.type == "UI"):
                region.tag_redraw()


def hand_over() -> float | None:
    """Runs as a timer, for as long as the thread has work."""
    if _open and _open[0].take_results():
        redraw()
    return _PAUSE if _open and _open[0].work.is_busy else None
