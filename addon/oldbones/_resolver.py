"""Finds companion files, ignoring letter case, the spelling of accents and the way of slashes.

An archive counts as a folder, and a game as its layers.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from . import _files, _observing
from ._folders import View
from ._listing import Listing
from ._listing import folded as folded
from ._observing import Question

if TYPE_CHECKING:
    _SystemPath = Path
else:
    _SystemPath = type(Path())  # Python 3.11 allows no subclass of Path itself.


class Layer(_SystemPath):
    """Marks a search folder as one of the archives and folders that make up a game.

    A model that lies in one of them takes each companion from the strongest that has it.
    """


def parts_of(name: str) -> list[str]:
    """Splits a path from a file into plain names, none of which can lead out of a folder."""
    steps = name.replace("\\", "/").replace(":", "/").split("/")
    return [step for step in steps if step not in ("", ".", "..")]


def _described(path: Path | None) -> str | None:
    """Returns an entry's spelling, and whether it leads to a file."""
    return path.name + ("" if _files.is_file(path) else "/") if path else None


def summary_of(names: Iterable[str]) -> str:
    """Returns the answer that is noted for a question about a folder's names."""
    return _files.fingerprint(os.fsencode("/".join(names)))


class Resolver:
    def __init__(self, folder: Path, search: Iterable[Path] = ()) -> None:
        self.folder = folder.absolute()
        self.search = list(search)
        self._views: dict[Path, View] = {}

    def _view(self, folder: Path) -> View:
        if folder not in self._views:
            self._views[folder] = View(folder)
        return self._views[folder]

    def listing(self, folder: Path, extensions: Sequence[str] = ()) -> Listing:
        """Returns a folder's names, for work that depends on those with these extensions."""
        listing, ends = self._view(folder).listing, " ".join(extensions)

        def summary() -> str:
            return summary_of(listing.names(extensions))

        question = Question("names", str(folder), ends)
        _observing.note(lambda: (question, listing.memo(("summary", ends), summary)))
        return listing

    def only_from(self, folder: Path, search: Iterable[Path] = ()) -> "Resolver":
        """Returns a resolver that starts elsewhere, but lists no folder a second time."""
        other = Resolver(folder, search)
        other._views = self._views
        return other

    def entry(self, folder: Path, name: str) -> Path | None:
        """Returns the path of the folder's entry with that name in any spelling, or None."""
        found = self._view(folder).spelling(name)
        path = folder / found if found else None
        _observing.note(lambda: (Question("entry", str(folder), folded(name)), _described(path)))
        return path

    def below(self, folder: Path, steps: Iterable[str]) -> Path | None:
        """Returns the path that these names lead to from a folder, in any spelling, or None."""
        found: Path | None = Path(folder) if isinstance(folder, Layer) else folder
        for step in steps:
            found = found and self.entry(found, step)
        return found

    def place_in_game(self) -> Sequence[str] | None:
        """Returns the way to its folder from the layer that this is in, if it is in one."""
        layers = [each for each in self.search if isinstance(each, Layer)]
        own = Path(os.path.normpath(self.folder)) if layers else self.folder
        ways = (own.relative_to(each).parts for each in layers if own.is_relative_to(each))
        return min(ways, key=len, default=None)

    def _in_game(self, steps: Sequence[str], place: Sequence[str]) -> Iterator[Path | None]:
        """Yields the folders of a name's own path, then those that count as beside the model."""
        for start in self.search if steps else ():
            yield from islice(self._folders(steps, start), 1, None)
        yield from islice(self._folders(steps, self.folder), 1, None)
        for start in self.search:
            yield self.below(start, place if isinstance(start, Layer) else ())

    def entries(self, folder: Path, extensions: Sequence[str]) -> list[Path]:
        return [folder / name for name in self.listing(folder, extensions).names(extensions)]

    def has_any(self, folder: Path, extension: str) -> bool:
        return self.listing(folder, [extension]).has_any(extension)

    def subfolders(self, folder: Path) -> list[Path]:
        paths = (folder / name for name in self.listing(folder).possible_folders())
        return list(filter(_files.is_folder, paths))

    def matching(self, pattern: str) -> list[Path]:
        """Returns all .a and .b files for "folder/*.a.b", and of namesakes only the nearest.

        They are beside the model, in the search folders, in that folder of the game, or one up.
        """
        steps, _, ends = pattern.partition("*")
        extensions = [f".{end}" for end in ends.split(".")[1:]]
        named = list(self._folders(parts_of(steps), self.folder))[1:]
        found: dict[str, Path] = {}
        for folder in (self.folder, *map(Path, self.search), *named, self.folder.parent):
            for path in filter(_files.is_file, self.entries(folder, extensions)):
                found.setdefault(folded(path.name), path)
        return list(found.values())

    def _folders(self, steps: Sequence[str], start: Path) -> Iterator[Path]:
        is_layer = isinstance(start, Layer)
        yield Path(start) if is_layer else start
        # Such a path starts at the game's folder, which is a layer or one of those above.
        for root in [start, *(() if is_layer else start.parents)] if steps else []:
            if folder := self.below(root, steps):
                yield folder

    def find(self, name: str, extensions: Sequence[str] = (), as_spelt: bool = True) -> Path | None:
        """Returns the file that a model names, or None.

        It looks up the game's folder, beside the model and in the search folders. In each, the name
        may also have one of the `extensions`, and without `as_spelt` it must.
        """
        parts = parts_of(name)
        if not parts:
            return None
        last = folded(parts[-1])
        stems = dict.fromkeys([last, PurePosixPath(last).stem])
        names = [last] if as_spelt else []
        names += [stem + extension for stem in stems for extension in extensions]
        folders = list(self._folders(parts[:-1], self.folder))
        further = (folder for start in self.search for folder in self._folders(parts[:-1], start))
        climbs = len(list(takewhile("..".__eq__, name.replace("\\", "/").split("/"))))
        if climbs and len(parts) == 1:
            folders += Path(os.path.normpath(self.folder)).parents[climbs - 1 : climbs]
        # The game's own path wins over a namesake beside the model, such as another skin.pcx.
        nearest = chain(folders[1:], folders[:1], further)
        place = self.place_in_game()
        in_game = () if place is None or climbs else filter(None, self._in_game(parts[:-1], place))
        for folder in chain(in_game, nearest):
            for candidate in names:
                path = self.entry(folder, candidate)
                if path and _files.is_file(path):
                    return path
        return None
