"""Finds companion files, ignoring letter case, the spelling of accents and the way of slashes."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile
from pathlib import Path, PurePosixPath

# Bytes that are not UTF-8 reach us as surrogates. In a file's name they are most likely Windows'.
_WESTERN = dict(enumerate(bytes(range(128, 256)).decode("cp1252", "surrogateescape"), 0xDC80))


def legible(name: str) -> str:
    return name.translate(_WESTERN)


def folded(name: str) -> str:
    """Returns a form of a name that is equal for all its spellings.

    Letter case is ignored, and so is macOS' storing a letter and its accent apart.
    """
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", legible(name).lower())


def parts_of(name: str) -> list[str]:
    """Splits a path from a file into plain names, none of which can lead out of a folder."""
    steps = name.replace("\\", "/").replace(":", "/").split("/")
    return [step for step in steps if step not in ("", ".", "..")]


class Resolver:
    def __init__(self, folder: Path, search: Iterable[Path] = ()) -> None:
        self.folder = folder.absolute()
        self.search = list(search)
        self._listings: dict[Path, dict[str, str]] = {}

    def _listing(self, folder: Path) -> dict[str, str]:
        """Maps the folded names in a folder to the real ones.

        Making paths would take much longer.
        """
        if folder not in self._listings:
            try:
                names = sorted(os.listdir(folder))  # noqa: PTH208
            except OSError:
                names = []
            self._listings[folder] = {folded(name): name for name in names}
        return self._listings[folder]

    def names_in(self, folder: Path) -> Iterable[str]:
        """Returns the names in a folder, in lower case."""
        return self._listing(folder).keys()

    def only_from(self, folder: Path, search: Iterable[Path] = ()) -> "Resolver":
        """Returns a resolver that starts elsewhere, but lists no folder a second time."""
        other = Resolver(folder, search)
        other._listings = self._listings
        return other

    def entry(self, folder: Path, name: str) -> Path | None:
        """Returns the path of the folder's entry with that name in any spelling, or None."""
        found = self._listing(folder).get(folded(name))
        return folder / found if found else None

    def entries(self, folder: Path, extensions: Sequence[str]) -> list[Path]:
        ends = tuple(extensions)
        return [folder / name for key, name in self._listing(folder).items() if key.endswith(ends)]

    def matching(self, pattern: str) -> list[Path]:
        """Returns all .a and .b files for "folder/*.a.b", and of namesakes only the nearest.

        They are beside the model, in the search folders, in that folder of the game, or one up.
        """
        steps, _, ends = pattern.partition("*")
        extensions = [f".{end}" for end in ends.split(".")[1:]]
        named = list(self._folders(parts_of(steps), self.folder))[1:]
        found: dict[str, Path] = {}
        for folder in (self.folder, *self.search, *named, self.folder.parent):
            for path in filter(Path.is_file, self.entries(folder, extensions)):
                found.setdefault(folded(path.name), path)
        return list(found.values())

    def _folders(self, steps: Sequence[str], start: Path) -> Iterator[Path]:
        yield start
        # Such a path starts at the game's folder, which is one of those above.
        for root in [start, *start.parents] if steps else []:
            folder: Path | None = root
            for step in steps:
                folder = folder and self.entry(folder, step)
            if folder:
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
        for folder in chain(folders[1:], folders[:1], further):
            for candidate in names:
                path = self.entry(folder, candidate)
                if path and path.is_file():
                    return path
        return None
