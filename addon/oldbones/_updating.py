"""Writes a model back into its file, and keeps what that file has gained since it was read."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from . import _core, _files, _game_folder, _key_boxes, _mtr, _parts, _saving, _textures, _usage
from ._errors import ConflictError, Error, printable
from ._formats import FORMATS
from ._loading import LastSave, Source, key_of
from ._merging import Merge, Version
from ._messages import Message, coded
from ._ownership import Claims, Folder
from ._resolver import Resolver, folded
from ._saving import Encoded, Save

# These writers' options chose among our models and clips, which the merge has done with.
_CHOOSING = ("models", "clips", "into", "facing")


def _differs(theirs: Source, ancestor: Source) -> bool:
    """Returns whether someone has changed the file or a companion.

    A companion that has only gone missing is written again, which loses nothing. A palette is the
    game's, and no part of the file.
    """
    changed = dict(theirs.companions.items() - ancestor.companions.items())
    return theirs.data != ancestor.data or bool(changed.keys() - _game_folder.PALETTES.keys())


@dataclass
class Update:
    """Saves onto a file that `imported` was read from, or that was written from it before."""

    save: Save
    claims: Claims
    imported: Source
    #: The imported file holds this many images. A writer packs any further ones again each time.
    image_count: int
    last: LastSave
    #: A part that both changed gets this side's version. Without one the save stops.
    winner: Literal["ours", "theirs"] | None = None
    #: These name the file's models that we no longer hold.
    absent: Collection[str] = ()
    #: With this an unrelated file at the path is simply replaced.
    replaces_strangers: bool = False

    #: This says whether the file had changes of its own, which were merged.
    is_merged: bool = False
    conflicts: list[str] = field(default_factory=list)
    #: An earlier save left these parts to the file, and they still differ from ours.
    standing: list[str] = field(default_factory=list)

    def _source(self, data: bytes, companions: dict[str, bytes]) -> Source:
        return Source(self.save.path, data, self.imported.companions | companions)

    def _texture_changed(self, path: Path) -> bool:
        known = self.last.textures.get(folded(path.name))
        if not (known and _files.is_file(path)):
            return False
        return _textures.fingerprint(path.name, _files.read(path)) != known

    def _drop_outdated_copies(self) -> None:
        """Drops our copies of textures that only the other side changed, so that theirs stay."""
        resolver = Resolver(self.save.path.parent)
        found = ((copy, _textures.find(resolver, copy.texture)) for copy in self.save.copies)
        kept = [c for c, path in found if not (path and self._texture_changed(path))]
        self.is_merged, self.save.copies = len(kept) < len(self.save.copies), kept

    def _may_write_texture(self, texture: _parts.Companion, folder: Folder) -> bool:
        path = folder.path_of(texture.name)
        if _files.holds(path, texture.bytes) or not self._texture_changed(path):
            return True
        part = printable(f"the texture {path.name}")
        if _textures.fingerprint(path.name, texture.bytes) != self.last.textures[folded(path.name)]:
            self.conflicts.append(part)
        elif part in self.last.yielded:
            self.standing.append(part)
        else:
            return False
        return self.winner == "ours"

    def _with_unmodelled(
        self, merged: _parts.Companion, ancestor: Source, ours: Source, theirs: Source
    ) -> _parts.Companion:
        """Merges a file as a whole if the document has no part for it, such as a wad's sounds."""
        key, sounds = key_of(merged.name), tuple(FORMATS[self.save.format].sound_extensions)
        old, own, other = (each.companions.get(key) for each in (ancestor, ours, theirs))
        if merged.name.lower().endswith(sounds) and own and own not in (old, other):
            if other != old:
                self.conflicts.append(printable(f"the sounds in {merged.name}"))
            if other == old or self.winner == "ours":
                return replace(merged, bytes=own)
        return merged

    def _read_theirs(self, theirs: Source) -> _core.Handle | None:
        try:
            handle = theirs.read()[0]
            if FORMATS[_core.format_name(handle)].game == FORMATS[self.save.format].game:
                return handle
            problem = "the whole file, which is now another game's"
        except Error as error:
            problem = printable(f"the whole file, which can't be read now ({error.reason})")
        if not self.replaces_strangers and self.winner != "ours":
            raise ConflictError(self.save.path, [problem])
        return None

    def _merge(
        self, encoded: Encoded, ancestor: Source, theirs: Source
    ) -> tuple[Encoded, list[str]]:
        """Returns the files to write, and the merge's echoes."""
        save, base = self.save, self._read_theirs(theirs)
        if not base:
            return encoded, []
        ours = self._source(encoded.data, encoded.by_lookup())
        before, now = ancestor.read()[0], ours.read()[0]
        old = Version(before, self.image_count)
        own, other = Version(now, old.images, True), Version(base, old.images)
        if self.replaces_strangers and not old.shares_a_mesh(other):
            return encoded, []
        echoes, yielded = set(self.last.echoes), self.last.yielded
        merge = Merge(old, own, other, self.winner == "ours", self.absent, echoes, yielded)
        # What the checks find must be about the merged file, and not about our part of it.
        unchecked = replace(save, options=save.options | {"checks": (0,)}).settle(self.claims)
        merged = Save(
            _key_boxes.with_ours(merge.run(), before, now, base),
            save.base and base,
            other.format.name if save.format == old.format.name else save.format,
            save.path,
            {name: value for name, value in save.options.items() if name not in _CHOOSING},
            theirs,
            unchecked.warnings,
            writes_textures=False,
            earlier=base,
        ).settle(self.claims)
        self.conflicts += merge.conflicts
        self.standing += merge.standing
        self.is_merged |= _differs(theirs, ancestor)
        merged.companions = [
            self._with_unmodelled(each, ancestor, ours, theirs) for each in merged.companions
        ]
        # The merged document has neither textures' files nor the further parts of a figure.
        made = {each.name for each in merged.companions if each.occasion == _parts.Occasion.ALWAYS}
        own_files = [
            each
            for each in encoded.companions
            if _usage.is_for_textures(each.name) or (each.own_pattern and each.name not in made)
        ]
        merged.companions = [each for each in merged.companions if each.name in made] + own_files
        written = Source(save.path, merged.data, theirs.companions | merged.by_lookup())
        return merged, merge.find_echoes(written.read()[0])

    def _present(self, ancestor: Source) -> Source | None:
        """Returns the file as it is now, if that is not as we left it."""
        path = self.save.path
        if not (_files.is_file(path) and _files.size(path)):
            return None
        try:
            theirs = Source.at(path, self.save.source.search if self.save.source else ())
        except Error:
            theirs = Source(path, _files.read(path), {})
        # Our version of an absent model is the imported one, and would undo an earlier save.
        has_absent = self.absent and (self.last.data or self.last.companions)
        return theirs if has_absent or _differs(theirs, ancestor) else None

    def write(self, merges: bool = True) -> tuple[list[Path], list[Message], LastSave]:
        """Saves the model, and returns the files written, the warnings, and the next `last`."""
        ancestor = self._source(self.last.data or self.imported.data, self.last.companions)
        if merges:
            self._drop_outdated_copies()
        ours = result = self.save.settle(self.claims)
        echoes, folder = list[str](), Folder(self.save.path, self.claims)
        if merges:
            if theirs := self._present(ancestor):
                result, echoes = self._merge(ours, ancestor, theirs)
            wanted = [each for each in result.companions if self._may_write_texture(each, folder)]
            result = replace(result, companions=wanted)
        if self.conflicts and not self.winner:
            raise ConflictError(self.save.path, self.conflicts)
        # A copy of a texture that was changed elsewhere is theirs, so we have not seen it yet.
        textures = {
            folded(each.name): _textures.fingerprint(each.name, each.bytes)
            for each in ours.companions
            if (_textures.is_image_file(each.name) or _mtr.is_mtr(each.name))
            and not (merges and each.is_copy and self._texture_changed(folder.path_of(each.name)))
        }
        written = _saving.write(self.save.path, result, self.claims)
        companions = dict(ours.by_lookup().items() - self.imported.companions.items())
        data = b"" if ours.data == self.imported.data else ours.data
        parts = list(dict.fromkeys(self.conflicts + self.standing))
        side = "Blender's" if self.winner == "ours" else "the file's"
        warnings = [
            coded("both-changed", f"both had changed {part}; {side} version is kept")
            for part in parts
        ]
        yielded = [] if self.winner == "ours" else parts
        last = LastSave(data, companions, self.last.textures | textures, echoes, yielded)
        return written, result.warnings + warnings, last
