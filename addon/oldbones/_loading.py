"""Reads a file together with its companions."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from . import (
    _adopting,
    _archives,
    _core,
    _files,
    _game_folder,
    _gltf,
    _gltf_container,
    _layers,
    _originals,
)
from ._errors import ArgumentError, DamagedError, Error, about
from ._formats import FORMATS
from ._messages import Message
from ._resolver import Resolver

# The core refuses a chain of more than 64, so there is no point in reading on.
_DEEPEST = 65
_LONGEST_TEXT = 8 << 20
#: A document that came from memory has its path in this folder, where nothing is found.
NO_FOLDER = Path(os.sep, "(memory)").absolute()


def key_of(name: str) -> str:
    """Returns a name in ASCII lower case, which is how the core compares the names of files."""
    return name.encode("utf-8", "surrogateescape").lower().decode("utf-8", "surrogateescape")


def needs(data: bytes, name: str) -> tuple[str, ...]:
    """Returns the names of the files that reading a model would use."""
    return _gltf_container.needs(data) if _gltf.is_file(data) else _core.needs(data, name, False)


def read(data: bytes, name: str, known: dict[str, bytes]) -> tuple[_core.Handle, list[Message]]:
    """Reads a model whose companions are at hand."""
    if _gltf.is_file(data):
        return _gltf.read(data, name, linked_files(data, known))
    return _core.read(data, name, known)


def linked_files(gltf: bytes, known: dict[str, bytes]) -> dict[str, bytes]:
    """Returns those companions that a glTF names, by their paths as it spells them."""
    return {each: known[key_of(each)] for each in needs(gltf, "") if key_of(each) in known}


def _find(resolver: Resolver, name: str) -> Path | None:
    beside_only = name.startswith("./")
    return (resolver.only_from(resolver.folder) if beside_only else resolver).find(name)


def _is_left_out(path: Path) -> bool:
    """Tells whether it is one of the files that a dedicated server lists, but has no use for."""
    member = _archives.member_at(path)
    return bool(member and member[0].format == "key" and not _files.size(path))


def _matching(resolver: Resolver, pattern: str) -> Iterator[tuple[str, bytes]]:
    """Yields the files of a pattern. One that ends in "?word" takes only texts with that word."""
    pattern, _, word = pattern.partition("?")
    for path in resolver.matching(pattern):
        if not word:
            yield path.name, _files.read(path)
            continue
        # Such a file may be anyone's, so one that can't be read is no fault of the model's.
        with suppress(Error, OSError):
            data = _files.read(path) if _files.size(path) <= _LONGEST_TEXT else b""
            if key_of(word).encode("utf-8", "surrogateescape") in _core.text_of(data).lower():
                yield path.name, data


def find_companions(
    names: Iterable[str], resolver: Resolver, known: Mapping[str, bytes] | None = None
) -> dict[str, bytes]:
    """Reads the named files that can be found, and all that those need in turn.

    The result has their names in lower case. Files that are `known` are not read again.
    """
    found: dict[str, bytes] = {}
    wanted = [(name, 0) for name in names]
    while wanted:
        name, depth = wanted.pop()
        if _originals.is_asked_by(name):
            found |= {key_of(name): data} if (data := _originals.find(resolver, name)) else {}
            continue
        if _adopting.is_asked_by(name):
            continue
        if "*." in name and depth == 0:
            found |= dict(_matching(resolver, name))
            continue
        key = key_of(name)
        if key in found or depth > _DEEPEST:
            continue
        if known and key in known:
            found[key] = known[key]
        elif name in _game_folder.PALETTES:
            found |= {key: data} if (data := _game_folder.palette(resolver, name)) else {}
            continue
        elif (path := _find(resolver, name)) and not _is_left_out(path):
            found[key] = _files.read(path)
        else:
            continue
        wanted += [(further, depth + 1) for further in _core.needs(found[key], name, True)]
    return found


def adopted_paths(data: bytes, name: str, asked: tuple[str, ...], resolver: Resolver) -> list[Path]:
    """Returns the files that go with a model, though it names none of them."""
    format = FORMATS.get(_core.format_of(data))
    return _adopting.files_of(data, name, asked, resolver) if format and format.adopts_files else []


def _adopted(paths: list[Path]) -> dict[str, bytes]:
    found = {key_of(p.name): b"" if _adopting.is_only_named(p) else _files.read(p) for p in paths}
    spelt = "\n".join(path.name for path in paths if path.name != key_of(path.name))
    return found | (
        {_adopting.SPELLINGS: spelt.encode("utf-8", "surrogateescape")} if spelt else {}
    )


def _shown(path: Path) -> Path:
    return Path(path.name) if path.parent == NO_FOLDER else path


def _unnamed(data: bytes) -> str:
    format = FORMATS.get(_core.format_of(data))
    return "model" + (format.extensions[0] if format else "")


class Source(NamedTuple):
    """Holds all the bytes that a document is read from."""

    path: Path
    data: bytes
    companions: dict[str, bytes]
    #: Its companions may also be in these folders and archives.
    search: tuple[Path, ...] = ()

    @classmethod
    def at(cls, path: Path, search: Iterable[Path] = ()) -> "Source":
        return cls._with_companions(path, _files.read(path), search)

    @classmethod
    def _with_companions(cls, path: Path, data: bytes, search: Iterable[Path]) -> "Source":
        with about(_shown(path)):
            if not data and _is_left_out(path):
                raise DamagedError(
                    "it is empty, as every model of a dedicated server is; open the game's install"
                )
            names = needs(data, path.name)
        folders = _layers.search_for(path.parent, search)
        resolver = Resolver(path.parent, folders)
        with about(_shown(path)):
            # A model from memory has no folder, so the search folders stand in for that.
            homes = map(resolver.only_from, folders) if path.parent == NO_FOLDER else [resolver]
            found = (adopted_paths(data, path.name, names, home) for home in homes)
            adopted = next(filter(None, found), list[Path]())
        return cls(
            path.absolute(), data, find_companions(names, resolver) | _adopted(adopted), folders
        )

    @classmethod
    def of(cls, given: object, search: Iterable[Path], name: str | None) -> "Source":
        """Reads a path, bytes or a binary file. `name` replaces the last part of its path."""
        place = given if isinstance(given, str | PathLike) else getattr(given, "name", None)
        if isinstance(given, str | PathLike):
            data: object = _files.read(Path(given))
        elif isinstance(given, io.TextIOBase):
            raise ArgumentError('the file is open as text; open it with "rb"', subject=place)
        elif hasattr(given, "read"):
            with about(name or place or "the file"):
                data = given.read(_core.MAX_FILE_BYTES + 1)
        else:
            data = given
        if not isinstance(data, bytes | bytearray | memoryview):
            raise ArgumentError(
                f"expected a path, bytes or a binary file, not {type(given).__name__}"
            )
        # Only a file that is open on the disk has a folder. A member of a zip has just a name.
        is_on_disk = isinstance(given, str | PathLike | io.BufferedReader | io.FileIO)
        own = Path(place) if isinstance(place, str | PathLike) else Path(_unnamed(bytes(data)))
        folder = own.parent if is_on_disk and isinstance(place, str | PathLike) else NO_FOLDER
        return cls._with_companions(folder / Path(name or own).name, bytes(data), search)

    def has_changed(self) -> bool:
        return Source.at(self.path, self.search) != self

    def read(self) -> tuple[_core.Handle, list[Message]]:
        with about(_shown(self.path)):
            return read(self.data, self.path.name, self.companions)

    def read_game(self) -> tuple[_core.Handle, list[Message]]:
        """Does the same, but refuses a glTF, for which Blender has its own importer."""
        with about(_shown(self.path)):
            return _core.read(self.data, self.path.name, self.companions)


class LastSave(NamedTuple):
    """Holds what a save made of our own work before any merge, where that differs from the source.

    The next save tells by it what we have edited since, and what others have.
    """

    #: This is empty if the file was as the source's.
    data: bytes = b""
    companions: dict[str, bytes] = {}
    #: This has the fingerprint of each texture file, by its name in lower case.
    textures: dict[str, str] = {}
    #: `Merge.find_echoes` explains these.
    echoes: list[str] = []
    #: These describe the parts that both sides had changed, where the file kept its version.
    yielded: list[str] = []
