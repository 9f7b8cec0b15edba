"""Finds the folder of Quake, Quake II or a mod that a model lies in, and its palette."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from . import _archives, _files, _layers
from ._errors import Error
from ._formats import FORMATS
from ._resolver import Layer, Resolver, folded

#: These folders of a game hold its models.
MODEL_FOLDERS = ("models", "players")
#: This has the folder that mods lie beside, by the path of its palette.
PALETTES = {each.palette_path: each.base_folder for each in FORMATS.values() if each.palette_path}
_BASE = FORMATS["md2"].base_folder
_GAME_FILE = re.compile(r"pak\d+\.pak|.*\.pkz|game(x86|x86_64|_x64|i386)?\.(dll|so|dylib)")
_GAME_FILE_EXTENSIONS = (".pak", ".pkz", ".dll", ".so", ".dylib")
_GAME_LAYOUT = re.compile(
    r"players/[-\w]+|models/(deadbods|items|monsters|objects|proj|ships|weapons)(/[-\w]+){0,3}"
)


def _is_game(resolver: Resolver, folder: Path) -> bool:
    """Returns whether a folder is Quake II's or a mod's, or is an archive.

    A mod lies beside baseq2, and a game has an archive, a library or a palette of its own.
    """
    pics = resolver.entry(folder, "pics")
    files = resolver.entries(folder, _GAME_FILE_EXTENSIONS)
    return bool(
        _archives.split(folder, as_folder=True) == (folder, "")
        or resolver.entry(folder.parent, _BASE)
        or (pics and resolver.entry(pics, "colormap.pcx"))
        or any(_GAME_FILE.fullmatch(folded(path.name)) for path in files)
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


def path_inside(resolver: Resolver) -> str | None:
    """Returns the resolver's folder as the game names it, with a slash at the end."""
    game = around(resolver)
    return f"{resolver.folder.relative_to(game).as_posix()}/" if game else None


def _first_in(resolver: Resolver, layers: Iterable[Path], name: str) -> bytes | None:
    """Returns the file of that path in the first layer where it can be read."""
    for path in filter(None, (resolver.below(layer, name.split("/")) for layer in layers)):
        with suppress(Error):
            if _files.is_file(path) and (data := _files.read(path)):
                return data
    return None


def _layers_above(resolver: Resolver, start: Path, base: str) -> Iterator[Path]:
    for folder in (start, *start.parents):
        for game in filter(None, (folder, resolver.entry(folder.parent, base))):
            yield from _layers.of_quake_folder(resolver, game)


def palette(resolver: Resolver, name: str) -> bytes | None:
    """Returns one of the PALETTES, from the mod around the resolver's folder or from its game."""
    starts = [resolver.folder, *resolver.search]
    if resolver.place_in_game() is not None:
        starts.sort(key=lambda start: not isinstance(start, Layer))
    for start in starts:
        is_layer = isinstance(start, Layer)
        layers = [start] if is_layer else _layers_above(resolver, start, PALETTES[name])
        if data := _first_in(resolver, layers, name):
            return data
    beside = resolver.find(name)
    return _files.read(beside) if beside else None
