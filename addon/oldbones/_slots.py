"""Knows Tomb Raider's games, and the names of their slots."""

import re

from . import _core
from ._errors import ArgumentError

#: A .wad2 stores these numbers.
GAMES = {
    "TR1": 1,
    "TR2": 2,
    "TR3": 3,
    "TR4": 4,
    "TR5": 5,
    "TR1X": 11,
    "TR2X": 12,
    "TRNG": 16,
    "TEN": 18,
}


def games_of(format: str) -> tuple[str, ...]:
    """Returns the games that a file of this format can be for."""
    return {"trle-wad": ("TR4", "TRNG"), "wad2": tuple(GAMES)}.get(format, ())


def options_for(game: str | None) -> dict[str, tuple[int, ...]]:
    """Returns the writer's options that choose a game."""
    if game is None:
        return {}
    if str(game).upper() not in GAMES:
        raise ArgumentError(f"no game is named {game!r}; use {', '.join(GAMES)}")
    return {"game": (GAMES[game.upper()],)}


def spelt_out(document: _core.Handle, name: str) -> str:
    """Returns a name such as MOVEABLE_12 or MOVEABLE_12_003 with the slot's own name in it."""
    numbered = re.match(r"(MOVEABLE|STATIC)_\d+", name)
    if not numbered:
        return name
    return _core.slot_names(document, {}).get(numbered[0], numbered[0]) + name[numbered.end() :]


def named(document: _core.Handle, name: str, is_static: bool) -> tuple[str, int]:
    """Returns the usual name and the number of a slot of the document's game."""
    kind, known = "STATIC" if is_static else "MOVEABLE", _core.slot_names(document, {})
    numbered = {own: each for each, own in known.items()}.get(name.upper(), name.upper())
    if not re.fullmatch(rf"{kind}_\d{{1,4}}", numbered):
        example = next((own for each, own in known.items() if each.startswith(kind)), f"{kind}_1")
        raise ArgumentError(
            f'the game has no {kind.lower()}\'s slot "{name}"; '
            f"name one such as {example} or {kind}_12"
        )
    return known.get(numbered, numbered), int(numbered.rpartition("_")[2])
