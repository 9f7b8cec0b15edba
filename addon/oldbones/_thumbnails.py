"""Draws the thumbnails of a game's models, and keeps them in a folder.

Each is kept with all that its making learnt from the disk, as an output of `--update` is. So it is
drawn again when its model, a texture or a palette changes, or another file takes the place of one.
"""

import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from . import __version__, _core, _files, _observing, _records, _textures
from ._catalogue import Entry
from ._contents import Contents
from ._errors import MissingError, printable
from ._formats import FORMATS
from ._game import Game
from ._loading import Source
from ._messages import Message
from ._observing import Observations, Question
from ._resolver import Resolver

#: A thumbnail has so many pixels a side.
SIZE = 128
#: The folder keeps so many, which take about 15 kB each.
MOST_KEPT = 8000
_STATIC = "STATIC_"
_END = ".thumbnail"


class Picture(NamedTuple):
    #: These are RGBA, with the bottom row first. There are none if there is nothing to see.
    pixels: bytes = b""
    facts: str = ""
    #: This says why the model can't be read, or else what its picture lacks.
    problem: str = ""


class _Read(NamedTuple):
    path: Path
    contents: Contents
    observations: Observations


def _counted(count: int, word: str) -> str:
    return f"{count:,} {word}{'' if count == 1 else 's'}"


def prune(folder: Path) -> None:
    """Removes the thumbnails that were shown longest ago, if there are too many."""
    with suppress(OSError), os.scandir(folder) as entries:
        found = [each for each in entries if each.name.endswith(_END)]
        if len(found) > MOST_KEPT:
            found.sort(key=lambda each: each.stat().st_mtime_ns)
            for each in found[: len(found) - MOST_KEPT]:
                Path(each.path).unlink()


class Thumbnails:
    """Serves one thread. It asks the disk each question once, so a new one notices changes."""

    def __init__(self, game: Game, folder: Path, decode: _textures.Decode | None = None) -> None:
        self._game, self._folder, self._decode = game, folder, decode
        self._recipe = ascii([__version__, SIZE, *map(str, game.sources)])
        self._resolver = Resolver(Path())
        self._answers: dict[Question, str | None] = {}
        self._last: _Read | None = None

    def _answer(self, question: Question) -> str | None:
        if question not in self._answers:
            self._answers[question] = _records.answer_now(question, self._resolver)
        return self._answers[question]

    def _read(self, path: Path) -> _Read:
        """Keeps the last file, since the models of a level are asked for one after another."""
        if not self._last or self._last.path != path:
            with _observing.into(observations := Observations()):
                source = Source.at(path, self._game.sources)
                handle = _core.skim(source.data, path.name, source.companions)
                warnings: list[Message] = []
                # A wad or a level has its textures within it.
                if not FORMATS[_core.format_name(handle)].holds_many:
                    handle, warnings = _textures.with_decoded(handle, source, other=self._decode)
            digests = {question: _records.digest(each) for question, each in observations.items()}
            self._last = _Read(path, Contents(handle, warnings), Observations(digests))
        return self._last

    def _kept(
        self, name: str, part: str | None, make: Callable[[Contents], tuple[Any, bytes]]
    ) -> tuple[Any, bytes]:
        """Returns what `make` makes of a file, which is a value for JSON and some bytes."""
        path = self._game.path(name)
        key = _files.fingerprint(ascii([self._recipe, str(path), part]).encode())
        place = self._folder / (key + _END)
        # A file that is damaged or cut short fails zlib's checksum, and so counts as none.
        with suppress(OSError, ValueError, TypeError, zlib.error):
            head, _, data = zlib.decompress(place.read_bytes()).partition(b"\n")
            answers, value = json.loads(head)
            if all(self._answer(Question(*question)) == answer for question, answer in answers):
                os.utime(place)
                return value, data
        read = self._read(path)
        value, data = make(read.contents)
        head = json.dumps([list(read.observations.items()), value]).encode()
        with suppress(OSError):  # Without a folder to keep them in, they are only drawn each time.
            self._folder.mkdir(parents=True, exist_ok=True)
            place.write_bytes(zlib.compress(head + b"\n" + data, 1))
        return value, data

    def models_in(self, file: Entry) -> list[Entry]:
        """Returns the models of a wad or a level."""

        def listed(contents: Contents) -> tuple[list[tuple[str, bool]], bytes]:
            slots = _core.slot_names(contents.handle, {}).items()
            statics = {name for numbered, name in slots if numbered.startswith(_STATIC)}
            names = (each.name for each in contents.models)
            return [(name, name in statics or name.startswith(_STATIC)) for name in names], b""

        return [
            Entry(name, file.name, "Statics" if is_static else "Moveables", file.origin, name)
            for name, is_static in self._kept(file.name, None, listed)[0]
        ]

    def picture(self, entry: Entry) -> Picture:
        def drawn(contents: Contents) -> tuple[tuple[str, str], bytes]:
            names = [each.name for each in contents.models]
            if not names or entry.model not in ("", *names):
                raise MissingError(f"it has no model {printable(entry.model)}".strip())
            index = names.index(entry.model) if entry.model else 0
            model, format = contents.models[index], FORMATS[contents.format]
            # Where keys are sparse the rest pose is a whole one, and a first clip may be any.
            clip = -1 if format.sparse_keys else 0
            pixels = _core.thumbnail(contents.handle, index, clip, SIZE).pixels
            pixels = pixels.reshape(SIZE, SIZE, 4)[::-1]
            triangles = _counted(model.counts["triangles"], "triangle")
            facts = f"{triangles}, {_counted(len(model.clips), 'clip')}"
            lacks = (each for each in contents.warnings if each.code.startswith("texture-"))
            return (facts, next(lacks, "")), pixels.tobytes() if pixels.any() else b""

        (facts, problem), pixels = self._kept(entry.name, entry.model, drawn)
        return Picture(pixels, facts, problem)
