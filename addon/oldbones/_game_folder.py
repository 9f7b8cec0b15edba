"""Finds the folder of Quake, Quake II or a mod that a model lies in, and its palette."""

import re
import struct
from pathlib import Path

from . import _files, _observing
from ._formats import FORMATS
from ._observing import Question
from ._resolver import Resolver, folded

#: These folders of a game hold its models.
MODEL_FOLDERS = ("models", "players")
#: This has the folder that mods lie beside, by the path of its palette.
PALETTES = {each.palette_path: each.base_folder for each in FORMATS.values() if each.palette_path}
_BASE = FORMATS["md2"].base_folder
_PAK_ENTRY = struct.Struct("<56s2I")
_LARGEST_INDEX = 1 << 26
_LARGEST_PALETTE = 1 << 20
_GAME_FILE = re.compile(r"pak\d+\.pak|.*\.pkz|game(x86|x86_64|_x64|i386)?\.(dll|so|dylib)")
_GAME_FILE_EXTENSIONS = (".pak", ".pkz", ".dll", ".so", ".dylib")
_GAME_LAYOUT = re.compile(
    r"players/[-\w]+|models/(deadbods|items|monsters|objects|proj|ships|weapons)(/[-\w]+){0,3}"
)


def _is_game(resolver: Resolver, folder: Path) -> bool:
    """Returns whether a folder is Quake II's or a mod's.

    A mod lies beside baseq2, and a game has an archive, a library or a palette of its own.
    """
    pics = resolver.entry(folder, "pics")
    files = resolver.entries(folder, _GAME_FILE_EXTENSIONS)
    return bool(
        resolver.entry(folder.parent, _BASE)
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


def _member(pak: Path, name: str) -> bytes | None:
    """Returns a member's bytes. An archive that can't be read holds none."""
    try:
        with pak.open("rb") as file:
            magic, start, size = struct.unpack("<4s2I", file.read(12))
            file.seek(start)
            index = file.read(min(size, _LARGEST_INDEX)) if magic == b"PACK" else b""
            for stored, start, size in _PAK_ENTRY.iter_unpack(index):
                if stored.partition(b"\0")[0].lower() == name.encode():
                    file.seek(start)
                    return file.read(min(size, _LARGEST_PALETTE))
    except (OSError, struct.error):
        pass
    return None


def from_pak(pak: Path, name: str) -> bytes | None:
    data = _member(pak, name)
    _observing.note(lambda: (Question("member", str(pak), name), data))
    return data


def _from_game(resolver: Resolver, game: Path, name: str) -> bytes | None:
    """Looks as the engines do: in the archives from the highest number down, then at files."""
    names = (folded(path.name) for path in resolver.entries(game, [".pak"]))
    numbered = (re.fullmatch(r"pak(\d+)\.pak", each) for each in names)
    for match in sorted(filter(None, numbered), key=lambda match: -int(match[1])):
        pak = resolver.entry(game, match[0])
        if pak and pak.is_file() and (data := from_pak(pak, name)):
            return data
    folder, file = name.split("/")
    inner = resolver.entry(game, folder)
    loose = inner and resolver.entry(inner, file)
    return _files.read(loose) if loose and loose.is_file() else None


def palette(resolver: Resolver, name: str) -> bytes | None:
    """Returns one of the PALETTES, from the mod around the resolver's folder or from its game."""
    for start in (resolver.folder, *resolver.search):
        for folder in (start, *start.parents):
            games = filter(None, (folder, resolver.entry(folder.parent, PALETTES[name])))
            if data := next(
                filter(None, (_from_game(resolver, game, name) for game in games)), None
            ):
                return data
    beside = resolver.find(name)
    return _files.read(beside) if beside else None
