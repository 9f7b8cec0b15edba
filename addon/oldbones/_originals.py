"""Finds the MDL or MD2 that an MD3 or MD5 replaces, in the places where the engines look.

The core asks by a name that starts with `game:`. Alone, that asks for the model's folder as the
game names it. Such files belong to the place and not to the model, so they never travel with it.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from . import _files, _game_folder, _layers
from ._errors import Error
from ._resolver import Layer, Resolver, folded

_PREFIX = "game:"
_QUAKE_3_LAYOUT = re.compile(r"models/(flags|gibs|mapobjects|players|powerups|weapons2)(/[-\w]+)*")
_MD5_FOLDER = "md5"
_QUAKE_2_MD5_LAYOUT = re.compile(rf"(models|players)(/[-\w]+)+/{_MD5_FOLDER}")


def is_asked_by(name: str) -> bool:
    return name.startswith(_PREFIX)


def without(companions: Mapping[str, bytes]) -> dict[str, bytes]:
    """Returns the companions that hold in any place."""
    return {name: data for name, data in companions.items() if not is_asked_by(name)}


def folder_in_game(resolver: Resolver) -> str:
    """Returns the resolver's folder as the game names it, with a slash at the end, or nothing."""
    folder = _layers.whole(resolver.folder)
    for game in _layers.above_models(folder):
        way = folder.relative_to(game).as_posix()
        is_laid_out = _QUAKE_3_LAYOUT.fullmatch(way) or _QUAKE_2_MD5_LAYOUT.fullmatch(way)
        if folded(way).split("/")[0] == "progs" or is_laid_out:
            return f"{way}/"
    return _game_folder.path_inside(resolver.only_from(folder)) or ""


def place_in_batch(source: Path, output: Path) -> Path:
    """Returns where a batch puts an output. Quake II takes an MD2's MD5 from a folder below."""
    is_md5_of_md2 = (source.suffix.lower(), output.suffix.lower()) == (".md2", ".md5mesh")
    if not is_md5_of_md2 or folded(output.parent.name) == _MD5_FOLDER:
        return output
    below = output.parent / _MD5_FOLDER / output.name
    return below if folder_in_game(Resolver(below.parent)) else output


def find(resolver: Resolver, name: str) -> bytes | None:
    """Returns the answer to such a name. A file that can't be read counts as missing."""
    wanted, inside = name.removeprefix(_PREFIX), folder_in_game(resolver)
    if not wanted:
        return inside.encode("utf-8", "surrogateescape") or None
    folder, steps = _layers.whole(resolver.folder), inside.split("/")[:-1]
    if wanted.startswith("../"):
        if folded(folder.name) != _MD5_FOLDER:
            return None
        wanted, folder, steps = wanted.removeprefix("../"), folder.parent, steps[:-1]
    given = [each for each in resolver.search if isinstance(each, Layer)] if steps else []
    layers = _layers.search_for(folder, given) if steps else ()
    for home in (folder, *(resolver.below(layer, steps) for layer in layers)):
        with suppress(Error):
            if home and (path := resolver.entry(home, wanted)) and _files.is_file(path):
                return _files.read(path)
    return None
