"""Opens an install, a mod or archives as one set of files, in the engine's own order."""

import errno
import os
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from . import _archives, _files, _layers, _model_kinds
from ._document import Document, load
from ._errors import ArgumentError, CantHoldError, Error, about, file_error, printable
from ._formats import GAME_EXTENSIONS
from ._listing import is_apple_double
from ._messages import Message, coded
from ._resolver import Layer, Resolver


class GameModel(NamedTuple):
    """Describes one of a game's models, without reading it."""

    name: str
    #: This is guessed from its name, such as "monster", "creature", "tile" or "other".
    kind: str
    #: This archive or folder supplies it.
    source: Path

    @property
    def path(self) -> Path:
        """Gives a path that leads to it, through its archive if it has one."""
        return self.source.joinpath(*_archives.steps_of(self.name))


def _loose_names(folder: Path, below: str, barred: set[_files.Identity]) -> Iterator[str]:
    """Follows links, but enters no folder that it is within. Hidden entries are no game's."""
    try:
        with os.scandir(folder) as found:
            entries = sorted((each.name, each.is_dir(), each.is_file()) for each in found)
    except OSError:
        return
    barred = barred | _files.identities([folder])
    for name, is_folder, is_file in (each for each in entries if not each[0].startswith(".")):
        if is_file:
            yield below + name
        elif is_folder and _files.identity(folder / name) not in barred:
            yield from _loose_names(folder / name, f"{below}{name}/", barred)


class Contents:
    """Finds the files of some layers. An archive that can't be opened is left out."""

    def __init__(self, layers: Iterable[Path], barred: Iterable[Path] = ()) -> None:
        self.layers: list[Path] = []
        #: These say why the other layers can't be opened.
        self.errors: list[Error] = []
        self._barred = _files.identities(barred)
        self._all = list(map(Path, layers))
        for layer in self._all:
            try:
                if inside := _archives.split(layer, as_folder=True):
                    _archives.opened(inside.archive)
                self.layers.append(layer)
            except Error as error:
                self.errors.append(error)

    def _names_in(self, layer: Path) -> Iterable[tuple[str, str]]:
        """Returns the key and the name of each of its files."""
        if not (inside := _archives.split(layer, as_folder=True)):
            archives = {each.name for each in self._all if each.parent == layer}
            names = (name for name in _loose_names(layer, "", self._barred) if name not in archives)
            return ((_archives.key_of(name), name) for name in names)
        archive = _archives.opened(inside.archive)
        pairs = zip(archive.keys, archive.names, strict=True)
        if not inside.name:
            return pairs
        start, depth = f"{inside.key}/", len(_archives.steps_of(inside.name))
        return (
            (key.removeprefix(start), "/".join(_archives.steps_of(name)[depth:]))
            for key, name in pairs
            if key.startswith(start)
        )

    def winners(self) -> dict[str, tuple[str, Path]]:
        """Returns each file's name and layer by its key, layer by layer."""
        found: dict[str, tuple[str, Path]] = {}
        for layer in self.layers:
            for key, name in self._names_in(layer):
                if key not in found:
                    found[key] = name, layer
        found.pop("", None)
        return found

    def require_distinct_names(self) -> None:
        """Refuses two files of a folder whose names differ only in their letter case."""
        for layer in filter(os.path.isdir, self.layers):
            found: dict[str, str] = {}
            for key, name in self._names_in(layer):
                if found.setdefault(key, name) != name:
                    reason = f"{found[key]} and {name} would have one name in the game"
                    raise CantHoldError(printable(f"{reason}; rename either"), subject=layer)

    def models(self, extensions: Iterable[str] = GAME_EXTENSIONS) -> list[GameModel]:
        winners, ends = self.winners(), tuple(extensions)
        models = (
            GameModel(name, _model_kinds.kind_of(key, winners), layer)
            for key, (name, layer) in winners.items()
            if key.endswith(ends)
            and not (key.startswith("/") or is_apple_double(key.rpartition("/")[2]))
        )
        return [
            each
            for each in models
            if not _model_kinds.needs_a_look(each.name) or _model_kinds.is_model(each.path)
        ]


def warnings_of(errors: Iterable[Error]) -> list[Message]:
    return [coded("archive-skipped", printable(f"an archive is left out: {e}")) for e in errors]


class Game:
    """Holds the files of an install, a mod or some archives. Get one from `open_game`.

    A name is a path within the game, such as "progs/ogre.mdl" or "c_orcus.mdl", in any letter case.
    """

    __slots__ = ("_contents", "_paths")

    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths
        self._contents = Contents(_layers.of_game(Resolver(Path()), paths))

    def __repr__(self) -> str:
        return f"<oldbones.Game {', '.join(repr(str(path)) for path in self._paths)}>"

    @property
    def sources(self) -> tuple[Path, ...]:
        """Lists its archives and folders, the strongest first. They can be `search_folders`."""
        return tuple(map(Layer, self._contents.layers))

    @property
    def warnings(self) -> list[Message]:
        """Lists the archives in its folders that can't be opened."""
        return warnings_of(self._contents.errors)

    def names(self) -> list[str]:
        """Returns the name of each file once, as the strongest source that has it spells it."""
        return [name for name, _ in self._contents.winners().values()]

    def models(self) -> list[GameModel]:
        """Returns those of its files that are models, in the order of `names`."""
        return self._contents.models()

    def _missing(self, name: str) -> Error:
        places = ", ".join(map(str, self._paths))
        return file_error(errno.ENOENT, f"there is no such file in {places}", printable(name))

    def path(self, name: str) -> Path:
        """Returns the path of the file that the engine takes. It may lead through an archive."""
        if not isinstance(name, str):
            raise ArgumentError(f"expected a file's name, not {type(name).__name__}")
        resolver, steps = Resolver(Path()), _archives.steps_of(name)
        for layer in self._contents.layers if not _archives.leads_outside(name) else ():
            if os.path.isdir(layer):
                if (path := resolver.below(layer, steps)) and os.path.isfile(path):
                    return path
            elif found := _archives.member_at(layer.joinpath(*steps)):
                stored = _archives.steps_of(found[0].names[found[1]])
                return layer.joinpath(*stored[-len(steps) :])
        raise self._missing(name)

    def read(self, name: str) -> bytes:
        """Returns a file's bytes."""
        if isinstance(name, str) and _archives.leads_outside(name):
            # No path leads to such a member, but `names` has it.
            for archive in map(_archives.opened, filter(os.path.isfile, self._contents.layers)):
                if (place := archive.places.get(_archives.key_of(name))) is not None:
                    return archive.read(place)
        return _files.read(self.path(name))

    def load(self, name: str) -> Document:
        """Reads a model. Each file that it needs is looked for in the whole game."""
        return load(self.path(name), self.sources)


def require_game(path: Path) -> None:
    """Raises the error that says why a path is no folder and no archive that can be opened."""
    if os.path.isdir(path):
        with about(path):
            os.scandir(path).close()
        return
    inside = _archives.split(path, as_folder=True)
    archive = _archives.opened(inside.archive if inside else path)
    if inside and inside.name and inside.key not in archive.folders:
        raise file_error(errno.ENOENT, "its archive has no such folder", path)


def open_game(path: str | PathLike[str], *more: str | PathLike[str]) -> Game:
    """Opens installs, mods' folders, archives or plain folders as one game. Earlier paths win.

    A mod of Quake or Quake II brings in the game that it lies beside, and a module its HAKs.
    """
    for each in (path, *more):
        if not isinstance(each, str | PathLike):
            raise ArgumentError(f"expected a path, not {type(each).__name__}")
        require_game(Path(each))
    return Game([Path(each) for each in (path, *more)])
