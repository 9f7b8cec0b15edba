"""Knows the files of a player's folder, which the game finds by their names."""

import re
from collections.abc import Iterator
from pathlib import Path

from . import _core, _files, _game_folder
from ._errors import printable
from ._resolver import Resolver, folded

PLAYER = "tris.md2"
WEAPON = "weapon.md2"
ICON = "_i.pcx"
#: Models of these stems are what he holds.
HELD = re.compile(r"weapon|w_\w+|a_grenades")
#: A held model ends in this if a save of the player made it, as the core's further parts do.
NOTE = "oldbones tris"
_QUAKE3_FILES = ("upper.md3", "head.md3", "lower.md3", "animation.cfg")


def is_player(document: _core.Handle, name: str) -> bool:
    """Tells whether the game takes an MD2 of that name for a player, who alone needs a weapon."""
    return bool(_core.needs_to_write(document, "md2", name))


def is_held(path: Path) -> bool:
    return path.suffix.lower() == ".md2" and bool(HELD.fullmatch(folded(path.stem)))


def is_in_players(resolver: Resolver) -> bool:
    return (_game_folder.path_inside(resolver) or "").lower().startswith("players/")


def held_in(resolver: Resolver) -> list[Path]:
    models = resolver.entries(resolver.folder, [".md2"])
    return [path for path in models if is_held(path) and _files.is_file(path)]


def skins_in(resolver: Resolver) -> list[Path]:
    images = {folded(path.name): path for path in resolver.entries(resolver.folder, [".pcx"])}
    return [
        path
        for name, path in images.items()
        if not (name.endswith(ICON) or name.startswith(("weapon", "w_", "a_")))
    ]


def lacks(document: _core.Handle, path: Path) -> Iterator[str]:
    """Yields what a player in a game's folder lacks, without which the game shows its own."""
    resolver = Resolver(path.parent)
    if not (is_player(document, path.name) and is_in_players(resolver)):
        return
    if not resolver.find(WEAPON):
        yield WEAPON
    skins = skins_in(resolver)
    if not skins:
        yield "skin"
    yield from (printable(s.stem + ICON) for s in skins if not resolver.find(s.stem + ICON))


def goes_with_legs(path: Path) -> bool:
    """Tells whether it is a part of a Quake III player, which his lower.md3 takes along."""
    if folded(path.name) not in _QUAKE3_FILES[:2]:
        return False
    resolver = Resolver(path.parent)
    return all(resolver.entry(resolver.folder, name) for name in _QUAKE3_FILES)
