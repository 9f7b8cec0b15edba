"""Lists a game's models for the browser, and searches that list."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ._errors import ArgumentError
from ._formats import FORMATS
from ._game import Game, open_game

_HOLDING_MANY = tuple(
    end for each in FORMATS.values() if each.holds_many for end in each.extensions
)
# Quake II gives its models these names, so it is their folders that tell them apart.
_PLAIN_STEMS = ("tris", "weapon")
_TITLES = {"other": "Other", "sprites": "Sprites"}


class Entry(NamedTuple):
    label: str
    #: This is its file's name in the game.
    name: str
    kind: str
    #: This names the archive, folder, wad or level that it is in.
    origin: str
    #: This names it within a file that holds many, and is else empty.
    model: str = ""


def opened(places: Sequence[Path]) -> Game:
    if not places:
        raise ArgumentError("it has no path; give it one in its settings")
    return open_game(*places)


def holds_many(name: str) -> bool:
    return name.lower().endswith(_HOLDING_MANY)


def _label(name: str) -> str:
    *folders, last = name.replace("\\", "/").rsplit("/", 2)
    stem = last.rpartition(".")[0]
    if folders and stem.lower() in _PLAIN_STEMS:
        return folders[-1] if stem.lower() == _PLAIN_STEMS[0] else f"{folders[-1]} {stem}"
    return stem


def _distinct(paths: Iterable[str]) -> dict[str, str]:
    """Returns each path's last name, with as many folders as tell it from the others."""
    steps = {path: path.replace("\\", "/").split("/") for path in paths}
    found: dict[str, str] = {}
    for depth in range(1, max(map(len, steps.values()), default=0) + 1):
        ends = {path: "/".join(own[-depth:]) for path, own in steps.items()}
        counts = Counter(ends.values())
        found = {path: end for path, end in ends.items() if counts[end] == 1} | found
    return {path: found.get(path, path) for path in steps}


def files_of(game: Game) -> tuple[list[Entry], list[Entry]]:
    """Returns the files that are one model each, and then those that hold many.

    A file that is only an animation has nothing to show, and is left out.
    """
    models = game.models()
    many = sorted((each.name for each in models if holds_many(each.name)), key=str.lower)
    origins = _distinct(map(str, game.sources))
    single = [
        Entry(_label(name), name, _TITLES.get(kind) or f"{kind.title()}s", origins[str(source)])
        for name, kind, source in models
        if not holds_many(name) and kind != "animation"
    ]
    single.sort(key=lambda entry: (entry.label.lower(), entry.name))
    return single, [Entry(end, name, "Other", end) for name, end in _distinct(many).items()]


class Catalogue:
    """Holds the entries that are known so far."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        #: These count the entries by their `kind`, and by their `origin`.
        self.counts = {"kind": Counter[str](), "origin": Counter[str]()}
        #: Some entries are in files that hold many.
        self.has_libraries = False
        self._texts: list[str] = []
        self._last: tuple[tuple[str, ...], list[Entry]] = ((), [])

    @classmethod
    def of(cls, entries: list[Entry]) -> "Catalogue":
        made = cls()
        made.entries = entries
        made.counts["kind"].update(each.kind for each in entries)
        made.counts["origin"].update(each.origin for each in entries)
        made.has_libraries = any(each.model for each in entries)
        made._texts = [f"{each.name} {each.model}".lower() for each in entries]
        return made

    def extend(self, other: "Catalogue") -> None:
        self.entries += other.entries
        for field, counts in self.counts.items():
            counts.update(other.counts[field])
        self.has_libraries |= other.has_libraries
        self._texts += other._texts
        self._last = ((), [])

    def search(self, text: str, kind: str = "", origin: str = "") -> list[Entry]:
        """Returns the entries that have all the words. Asking the same again takes no time."""
        if self._last[0] != (text, kind, origin):
            texts, entries = self._texts, self.entries
            places: Iterable[int] = range(len(texts))
            for word in text.lower().split():
                places = [at for at in places if word in texts[at]]
            found = list(map(entries.__getitem__, places))
            found = [each for each in found if each.kind == kind] if kind else found
            found = [each for each in found if each.origin == origin] if origin else found
            self._last = (text, kind, origin), found
        return self._last[1]
