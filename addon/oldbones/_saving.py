"""Turns a document into files on disk. Every game file is written from here."""

import errno
import threading
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from . import (
    _archives,
    _cartridge,
    _core,
    _files,
    _game_folder,
    _gltf,
    _gltf_keeping,
    _guessed_skin,
    _layers,
    _loading,
    _mtr,
    _originals,
    _parts,
    _places,
    _players,
    _skins,
    _textures,
)
from ._errors import Error, about, file_error, printable
from ._formats import FORMATS, Format
from ._loading import Source, find_companions, key_of
from ._messages import Message, coded, errors_first, from_file
from ._neighbours import Neighbours
from ._ownership import Claims, Folder, refusal
from ._resolver import Resolver, folded

_Inputs = tuple[_parts.Attributes, dict[str, bytes], list[_parts.Copy], list[Message]]

# Two threads must not both find one name free.
_settling = threading.RLock()


def game_options(resolver: Resolver, format: Format) -> _parts.Attributes:
    """Returns the skins' path and the palette, if the target lies within a game's folder."""
    options: _parts.Attributes = {}
    if format.uses_game_folder and (inside := _game_folder.path_inside(resolver)):
        options["skin_folder"] = inside
    if format.palette_path and (palette := _game_folder.palette(resolver, format.palette_path)):
        options["palette"] = palette
    return options


@dataclass
class Encoded:
    """Holds a model's file and its companions in memory."""

    name: str
    data: bytes
    companions: list[_parts.Companion]
    warnings: list[Message]

    @property
    def files(self) -> dict[str, bytes]:
        return {**{each.name: each.bytes for each in self.companions}, self.name: self.data}

    def by_lookup(self) -> dict[str, bytes]:
        """Returns the companions that a reader takes, under the names that it asks for."""
        read = (each for each in self.companions if not _is_texture(each))
        return {key_of(each.reference or each.name): each.bytes for each in read}


@dataclass
class Save:
    """Holds a document on its way to a path. Nothing is written before `write`."""

    document: _core.Handle
    base: _core.Handle | None
    format: str
    path: Path
    options: _parts.Attributes = field(default_factory=dict)
    source: Source | None = None
    #: These are the caller's own, which come before the writer's.
    warnings: list[Message] = field(default_factory=list)
    #: These files replace those beside the source, for textures that materials only name.
    copies: list[_parts.Copy] = field(default_factory=list)
    #: Without this the model still names its textures, but none is written.
    writes_textures: bool = True
    #: These are a Quake II player's weapons, which replace their namesakes beside the source.
    held: list["Save"] = field(default_factory=list)
    #: Where there is no base, since no bytes are to be reused, this is the file as it was read.
    earlier: _core.Handle | None = None
    # These can't be cached properties, which in Python 3.11 share one lock between all instances.
    # A batch would then encode only one file at a time.
    _inputs: _Inputs | None = field(default=None, init=False)
    _unsettled: Encoded | None = field(default=None, init=False)
    #: These are the copies of the skin of an MD2 that names none. The writer knows nothing of them.
    _guessed: list[_parts.Companion] = field(default_factory=list, init=False)

    @cached_property
    def _resolver(self) -> Resolver:
        if not self.source:
            return Resolver(self.path.parent)
        home = self.source.path.parent
        return Resolver(self.path.parent, [home, *_layers.search_for(home, self.source.search)])

    def _find_inputs(self) -> _Inputs:
        """Collects the writer's options, the files that it reads and copies, and warnings.

        Files such as supermodels are the source's, or else are looked for beside the target and
        where the source's were.
        """
        source, resolver = self.source, self._resolver
        needs = _core.needs_to_write(self.document, self.format, self.path.name)
        known = _originals.without(source.companions) if source else {}
        options = game_options(resolver, FORMATS[self.format]) | self.options
        if FORMATS[self.format].uses_cartridge and (
            banks := _cartridge.bank_folder(resolver, source)
        ):
            options["bank_folder"] = banks
        options["fresh"] = (int(not self.base),)
        options["writes_textures"] = (int(self.writes_textures),)
        options["source"] = source.path.name if source else ""
        copies, warnings = list[_parts.Copy](), list[Message]()
        own = _core.format_name(self.document)
        if self.writes_textures and (not own or FORMATS[own].game == FORMATS[self.format].game):
            copies, warnings = _textures.to_copy(self.document, self.format, resolver, self.copies)
            if FORMATS[self.format].uses_game_folder and source and source.data:
                copies = _skins.with_relatives(
                    copies, self.document, source.path, self.path.name, resolver
                )
                self._guessed, unread = _guessed_skin.copies(
                    self.document, self.base or self.earlier, source, self.path
                )
                warnings += unread
            elif FORMATS[self.format].replaces and source and source.data:
                copies = _skins.with_glows(copies, source.path, resolver)
        if own == self.format == "wad2" and source:
            warnings += _textures.broken_links(self.document, source.path, self.path)
        if _gltf.is_format(own):
            warnings += _gltf_keeping.loss_warnings(self.document)
        warnings += _places.warnings_for(self.path, FORMATS[self.format])
        return options, known | find_companions(needs, resolver, known), copies, warnings

    def _is_unedited_gltf(self) -> bool:
        """Tells whether it is a glTF that would be written just as it was read."""
        is_same = self.document is self.base and _core.format_name(self.document) == self.format
        return is_same and _gltf.is_format(self.format) and self.options.keys() <= {"engine"}

    def _encode(self, renames: dict[str, str]) -> Encoded:
        if self.source and self._is_unedited_gltf():
            data, files = _gltf_keeping.as_it_was(self.source, self.path, renames)
            return Encoded(self.path.name, data, files, self.warnings[:])
        self._inputs = self._inputs or self._find_inputs()
        options, companions, copies, notes = self._inputs
        name, base = self.path.name, self.base or self.earlier
        with about(self.path):
            (*beside, main), warnings = _core.write(
                self.document, base, self.format, name, options, companions, copies, renames
            )
        warnings = errors_first([*self.warnings, *warnings, *notes])
        return Encoded(name, main.bytes, beside, warnings)

    def encode(self) -> Encoded:
        """Returns the files under the names that they want, whatever the folder holds."""
        self._unsettled = self._unsettled or self._encode({})
        return self._unsettled

    def replaced_inputs(self, written: list[Path]) -> dict[str, bytes]:
        """Returns the MTR files that it has both read and written, as they were before."""
        read = self._inputs[1] if self._inputs else {}
        keys = (key_of(path.name) for path in written if _mtr.is_mtr(path.name))
        return {key: read[key] for key in keys if key in read}

    def read_back(self) -> _core.Handle:
        """Encodes the files and reads them again, so that checks see what the game would get.

        A companion is taken from the encoded files, else from the source's, and else from beside
        the target or from the search folders. Nothing is written.
        """
        encoded = self.encode()
        known = encoded.by_lookup()
        for name, data in _originals.without(self.source.companions).items() if self.source else ():
            known.setdefault(name, data)
        with about(self.path):
            names = _loading.needs(encoded.data, encoded.name)
            # A reader may ask for an image too, as for a player's icon.
            known |= {key_of(n): data for n, data in encoded.files.items() if n in names}
            for name, data in find_companions(names, self._resolver, known).items():
                known.setdefault(name, data)
            return _loading.read(encoded.data, encoded.name, known)[0]

    def _pool(self) -> list[Path]:
        """Returns the known folders of a game whose files share one pool of names."""
        target, own = FORMATS[self.format], FORMATS.get(_core.format_name(self.document))
        if not target.pools_textures:
            return []
        is_from_game = self.source and own and own.game == target.game
        return [self.path.parent, *self._resolver.search[0 if is_from_game else 1 :]]

    def _settle_own(self, claims: Claims, pending: dict[str, bytes]) -> Encoded:
        encoded = self.encode()
        claims = _guessed_skin.with_players_skins(
            claims, self.document, encoded.companions, self.path
        )
        folder = Folder(self.path, claims, self.source.path if self.source else None)
        folder.pending, folder.pool = pending, self._pool()
        renames, tried = dict[str, str](), set[str]()
        if not self.writes_textures:
            for each in filter(_is_texture, encoded.companions):
                renames[each.wanted] = folder.former_name(each, set()) or each.wanted
        # A new name changes the file that holds it, which may then need a new name in turn.
        while True:
            encoded = self._encode(renames) if renames else encoded
            wanted = [c for c in encoded.companions if self.writes_textures or not _is_texture(c)]
            with about(self.path):
                if not (further := folder.renames(wanted, tried)):
                    files = list(map(folder.with_present_lines, folder.with_occasion(wanted)))
                    guessed = [] if any(map(_is_texture, files)) else self._guessed
                    skins, warnings = _guessed_skin.settled(guessed, folder)
                    return Encoded(
                        encoded.name, encoded.data, files + skins, encoded.warnings + warnings
                    )
            renames |= further

    def _held_files(self) -> list[Path]:
        """Returns the weapons that a player takes along from his folder to another."""
        source = self.source
        if not (
            source and source.data and self.format == _core.format_name(self.document) == "md2"
        ):
            return []
        if not _players.is_player(self.document, self.path.name) or _files.is_same(
            source.path.parent, self.path.parent
        ):
            return []
        return _players.held_in(self._resolver.only_from(source.path.parent))

    def _copy_of(self, path: Path) -> "Save":
        source = Source.at(path, self.source.search if self.source else ())
        handle, target = source.read()[0], self.path.with_name(path.name)
        save = Save(handle, handle, "md2", target, {"checks": (0,)}, source)
        save.writes_textures = self.writes_textures
        save.encode()
        return save

    def _add_held(self, held: "Save", claims: Claims, settled: Encoded) -> None:
        """Adds a weapon and its skins. One that has no edits gives way to a file that must stay."""
        name, imported = held.path.name, held.source.data if held.source else b""
        pending = {folded(each): data for each, data in settled.files.items()}
        own, note = held._settle_own(claims, pending), _players.NOTE.encode()
        path = Folder(self.path, claims).path_of(name)
        is_as_it_is = (
            own.data == imported or own.data.endswith(note) or _files.holds(path, own.data)
        )
        data = own.data if is_as_it_is else own.data + note
        file = _parts.Companion(
            wanted=name, name=name, bytes=data, own_pattern=f".*{_players.NOTE}"
        )
        # An earlier save's plain copy has no note, but nothing is lost with it either.
        copies = _files.identities([path] if _files.holds(path, imported) else [])
        folder = Folder(self.path, replace(claims, own=claims.own | copies))
        objection = folder.objection(file, name)
        if objection and held.is_edited():
            with about(self.path):
                raise refusal(file, objection)
        others = [each for each in settled.companions if folded(each.name) != folded(name)]
        settled.companions = others if objection else [*others, file, *own.companions]
        if objection:
            settled.warnings.append(
                coded("weapon-stays", printable(f"{name} stays as it is, since it {objection}"))
            )
        else:
            settled.warnings += [from_file(printable(name), each) for each in own.warnings]

    def is_edited(self) -> bool:
        """Tells whether it has other bytes or images than its source, were it saved there."""
        if not self.source or self.document is self.base:
            return not self.source
        encoded = replace(self, path=self.source.path).encode()
        made = (c for c in encoded.companions if c.naming == _parts.Naming.FREE and not c.is_copy)
        return encoded.data != self.source.data or any(made)

    def settle(self, claims: Claims) -> Encoded:
        """Returns the files under names that replace nothing of anyone else's."""
        settled = self._settle_own(claims, {})
        if not (self.format == "md2" and folded(self.path.name) == _players.PLAYER):
            return settled
        settled = replace(settled, warnings=settled.warnings[:])
        home = self.path.absolute().parent
        taken = {folded(path.name) for path in claims.outputs if path.parent == home}
        # The core's own weapon only stands in, unless it is a part of the model.
        settled.companions = [
            each
            for each in settled.companions
            if each.occasion == _parts.Occasion.ALWAYS or folded(each.name) not in taken
        ]
        taken |= {
            folded(c.name) for c in settled.companions if c.occasion == _parts.Occasion.ALWAYS
        }
        saves = {folded(each.path.name): each for each in self.held}
        for path in (p for p in self._held_files() if folded(p.name) not in (*taken, *saves)):
            try:
                saves[folded(path.name)] = self._copy_of(path)
            except Error as error:
                settled.warnings.append(
                    coded("weapon-not-copied", printable(f"a weapon is not copied: {error}"))
                )
        for held in (each for name, each in saves.items() if name not in taken):
            self._add_held(held, claims, settled)
        return settled

    def is_on_disk(self) -> bool:
        """Tells whether writing would change no file."""
        claims = self.usual_claims()
        encoded, folder = self.settle(claims), Folder(self.path, claims)
        same = _files.holds(self.path, encoded.data)
        return same and all(map(folder.is_needless, encoded.companions))

    def usual_claims(self) -> Claims:
        return Claims(Neighbours([self.source.path] if self.source else []))

    def is_one_file(self) -> bool:
        return not (self.encode().companions or self._guessed or self.held or self._held_files())

    def write(self, claims: Claims | None = None) -> tuple[list[Path], list[Message]]:
        """Writes the files, and returns their paths, the model's own first, and the warnings."""
        _places.require_own_game(self.path, FORMATS[self.format])
        claims = claims or self.usual_claims()
        if self.is_one_file():
            return write(self.path, self.encode(), claims), self.encode().warnings
        with _settling:
            encoded = self.settle(claims)
            return write(self.path, encoded, claims), encoded.warnings


def _is_texture(companion: _parts.Companion) -> bool:
    return _textures.is_image_file(companion.name)


def _place_of(companion: _parts.Companion, path: Path, folder: Folder) -> Path:
    found = folder.path_of(companion.name, companion.folder)
    return found if companion.folder else path.parent / found.name


def write(path: Path, settled: Encoded, claims: Claims) -> list[Path]:
    """Writes the companions that the folder lacks, and last the model's own file."""
    folder = Folder(path, claims)
    with about(path):
        home = (inside.archive if (inside := _archives.split(path)) else path).parent
        if claims.planned is None and not home.exists():
            raise file_error(errno.ENOENT, f"there is no folder {home}; create it first", path)
        beside = {
            _place_of(each, path, folder): each.bytes
            for each in settled.companions
            if not folder.is_needless(each)
        }
    files = {**beside, path: settled.data}
    if claims.planned is not None:
        _files.require_replaceable(files)
        claims.planned |= {each.absolute(): _files.fingerprint(files[each]) for each in files}
    else:
        further = {each.parent for each in beside} - {path.parent}
        with _files.making_folders(sorted({up for f in further for up in (f, *f.parents)})):
            _files.write_all(files)
        claims.neighbours.note_written(folder.target)
    return [path, *beside]


def save(
    document: _core.Handle,
    base: _core.Handle | None,
    format: str,
    path: Path,
    options: _parts.Attributes | None = None,
    source: Source | None = None,
) -> list[Message]:
    """Writes a document with the usual care, and returns the warnings."""
    return Save(document, base, format, path, options or {}, source).write()[1]
