"""Offers the names of slots while one is typed."""

from functools import cache
from typing import Any

from bpy.types import Context, Palette, PropertyGroup

from oldbones import Error, _core, _slots

from ...scene import models, sources

# A model that was made in Blender may be meant for either.
_USUAL_GAMES = {"TR4": "Tomb Raider 4", "TEN": "TombEngine"}
# The key is the source's session id.
_imported: dict[int, list[tuple[str, str]]] = {}


@cache
def _usual() -> list[tuple[str, str]]:
    from oldbones import _parts  # It needs numpy, which is slow to import.

    nothing, games = _core.to_handle(_parts.Document(format="wad2")), dict[str, list[str]]()
    for game, title in _USUAL_GAMES.items():
        for name in _core.slot_names(nothing, {**_slots.options_for(game)}).values():
            games.setdefault(name, []).append(title)
    return [(name, ", ".join(titles)) for name, titles in games.items()]


def _of_file(source: Palette) -> list[tuple[str, str]]:
    if source.session_uid not in _imported:
        try:
            names = _core.slot_names(sources.source_of(source).read()[0], {})
        except Error:
            names = {}  # A slot can still be typed, and the export says what is wrong.
        _imported[source.session_uid] = [(name, numbered) for numbered, name in names.items()]
    return _imported[source.session_uid]


def _matching(source: Palette | None, text: str) -> list[tuple[str, str]]:
    offered, words = (source and _of_file(source)) or _usual(), text.upper().split()
    return [slot for slot in offered if all(word in " ".join(slot).upper() for word in words)]


def search(group: PropertyGroup, _: Context, text: str) -> list[tuple[str, str]]:
    """Returns the slots of a model's game that hold all the typed words, each with a note.

    It is the `search` of a text property in a group on the model's collection.
    """
    return _matching(group.id_data.oldbones.source, text)


def search_list(_: Any, context: Context, text: str) -> list[tuple[str, str]]:
    """Completes the last of several slots with commas between."""
    *before, last = map(str.strip, text.split(","))
    model = models.find_active(context)
    source = model.source if model and model.game == "tomb" else None
    slots = dict(_matching(source, last) + _matching(None, last))
    return [(", ".join((*before, name)), note) for name, note in slots.items()]
