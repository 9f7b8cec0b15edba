"""Turns a document into files on disk. Every game file is written from here."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from . import _core, _files, _game_folder, _parts, _pictures
from ._errors import about
from ._formats import FORMATS
from ._loading import Source, find_companions
from ._ownership import Claims, Folder
from ._resolver import Resolver
from ._usage import Neighbours

# Two threads must not both find one name free.
_settling = threading.RLock()


def _quake2_options(resolver: Resolver) -> _parts.Attributes:
    """What a Quake II game folder around the target tells: the skins' path and the palette."""
    options: _parts.Attributes = {}
    if game := _game_folder.around(resolver):
        options["skin_folder"] = f"{resolver.folder.relative_to(game).as_posix()}/"
    if colormap := resolver.find("pics/colormap.pcx"):
        options["palette"] = _pictures.decode(colormap).palette.tobytes()
    return options


@dataclass
class Encoded:
    """A model's file and its companions, in memory."""

    name: str
    data: bytes
    companions: list[_parts.Companion]
    warnings: list[str]

    @property
    def files(self) -> dict[str, bytes]:
        return {**{each.name: each.bytes for each in self.companions}, self.name: self.data}


@dataclass
class Save:
    """A document on its way to a path. Nothing is written before `write`."""

    document: _core.Handle
    base: _core.Handle | None
    format: str
    path: Path
    options: _parts.Attributes = field(default_factory=dict)
    source: Source | None = None
    #: The caller's own, which come before the writer's.
    warnings: list[str] = field(default_factory=list)
    #: Files for the pictures that materials only name, in place of those beside the source.
    copies: list[_parts.Copy] = field(default_factory=list)
    #: Without this the model still names its pictures, but none is written.
    writes_pictures: bool = True

    @cached_property
    def _inputs(self) -> tuple[_parts.Attributes, dict[str, bytes], list[_parts.Copy], list[str]]:
        """The writer's options, the files that it reads, those that it copies, and warnings.

        Files such as supermodels are the source's, or else are looked for beside the target and
        where the source's were.
        """
        source, folder = self.source, self.path.parent
        resolver = Resolver(folder, [source.path.parent, *source.search] if source else [])
        needs = _core.needs_to_write(self.document, self.format, self.path.name)
        known = source.companions if source else {}
        options = (_quake2_options(resolver) if self.format == "md2" else {}) | self.options
        options["writes_pictures"] = (int(self.writes_pictures),)
        options["source"] = source.path.name if source else ""
        copies, warnings = list[_parts.Copy](), list[str]()
        own = _core.format_name(self.document)
        if self.writes_pictures and (not own or FORMATS[own].game == FORMATS[self.format].game):
            copies, warnings = _pictures.to_copy(self.document, self.format, resolver, self.copies)
        return options, known | find_companions(needs, resolver, known), copies, warnings

    def _encode(self, renames: dict[str, str]) -> Encoded:
        options, companions, copies, notes = self._inputs
        name = self.path.name
        with about(self.path):
            (*beside, main), warnings = _core.write(
                self.document, self.base, self.format, name, options, companions, copies, renames
            )
        warnings = list(dict.fromkeys([*self.warnings, *warnings, *notes]))
        return Encoded(name, main.bytes, beside, warnings)

    def encode(self) -> Encoded:
        """Returns the files under the names that they want, whatever the folder holds."""
        return self._unsettled

    @cached_property
    def _unsettled(self) -> Encoded:
        return self._encode({})

    def settle(self, claims: Claims) -> Encoded:
        """Returns the files under names that replace nothing of anyone else's."""
        folder, encoded = Folder(self.path, claims), self.encode()
        renames, tried = dict[str, str](), set[str]()
        if not self.writes_pictures:
            for each in filter(_is_picture, encoded.companions):
                renames[each.wanted] = folder.former_name(each, set()) or each.wanted
        # A new name changes the file that holds it, which may then need a new name in turn.
        while True:
            encoded = self._encode(renames) if renames else encoded
            wanted = [c for c in encoded.companions if self.writes_pictures or not _is_picture(c)]
            with about(self.path):
                if not (further := folder.renames(wanted, tried)):
                    return Encoded(encoded.name, encoded.data, wanted, encoded.warnings)
            renames |= further

    def usual_claims(self) -> Claims:
        return Claims(Neighbours([self.source.path] if self.source else []))

    def write(self, claims: Claims | None = None) -> tuple[list[Path], list[str]]:
        """Returns the files that were written, the model's own first, and the warnings."""
        claims = claims or self.usual_claims()
        if not self.encode().companions:
            return write(self.path, self.encode(), claims), self.encode().warnings
        with _settling:
            encoded = self.settle(claims)
            return write(self.path, encoded, claims), encoded.warnings


def _is_picture(companion: _parts.Companion) -> bool:
    return _pictures.is_picture(companion.name)


def write(path: Path, settled: Encoded, claims: Claims) -> list[Path]:
    """Writes the companions that the folder lacks, and last the model's own file."""
    folder = Folder(path, claims)
    with about(path):
        beside = {
            path.parent / folder.place_of(each.name).name: each.bytes
            for each in settled.companions
            if not folder.is_needless(each)
        }
    _files.write_all({**beside, path: settled.data})
    claims.neighbours.note_written(folder.target)
    return [path, *beside]


def save(
    document: _core.Handle,
    base: _core.Handle | None,
    format: str,
    path: Path,
    options: _parts.Attributes | None = None,
    source: Source | None = None,
) -> list[str]:
    """Writes a document with the usual care, and returns the warnings."""
    return Save(document, base, format, path, options or {}, source).write()[1]
