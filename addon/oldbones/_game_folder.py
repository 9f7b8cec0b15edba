"""Tells whether a folder lies within Quake II or one of its mods."""

import re
from pathlib import Path

from ._resolver import Resolver

#: These folders of a game hold its models.
MODEL_FOLDERS = ("models", "players")
_BASE = "baseq2"
_GAME_FILE = re.compile(r"pak\d+\.pak|.*\.pkz|game(x86|x86_64|_x64|i386)?\.(dll|so|dylib)")
_GAME_LAYOUT = re.compile(
    r"players/[-\w]+|models/(deadbods|items|monsters|objects|proj|ships|weapons)(/[-\w]+){0,3}"
)


def _is_game(resolver: Resolver, folder: Path) -> bool:
    """Returns whether a folder is Quake II's or a mod's.

    A mod lies beside baseq2, and a game has an archive, a library or a palette of its own.
    """
    pics = resolver.entry(folder, "pics")
    return bool(
        resolver.entry(folder.parent, _BASE)
        or (pics and resolver.entry(pics, "colormap.pcx"))
        or any(map(_GAME_FILE.fullmatch, resolver.names_in(folder)))
    )


def around(resolver: Resolver) -> Path | None:
    """Returns the game's folder if the resolver's is in its `models` or `players`.

    Many people have a folder named Models, and the names of the folders in it are private.
    """
    for folder in (resolver.folder, *resolver.folder.parents):
        if folder.name.lower() not in MODEL_FOLDERS:
            continue
        path = resolver.folder.relative_to(folder.parent).as_posix()
        if (path.islower() and _GAME_LAYOUT.fullmatch(path)) or _is_game(resolver, folder.parent):
            return folder.parent
    return None
