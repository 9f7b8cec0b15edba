"""Applies our edits of a file to a version of it that someone else has changed meanwhile."""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from . import _core, _keyed, _parts
from ._errors import Error, printable
from ._formats import FORMATS
from ._keyed import Field, ImageVersion, Key, Name, Part, Parts

_Key = TypeVar("_Key", bound=Hashable)
# These attributes of a document hold the numbers of its images.
_IMAGE_LISTS = re.compile("sprites|animated_texture_frames")


def _merged_order(
    ancestor: Iterable[_Key], ours: Iterable[_Key], theirs: Iterable[_Key]
) -> list[_Key]:
    """Returns the keys of both sides, in our order if we changed it, and else in theirs."""
    old, own = dict.fromkeys(ancestor), dict.fromkeys(ours)
    reordered = [key for key in own if key in old] != [key for key in old if key in own]
    order, other = (list(own), theirs) if reordered else (list(theirs), own)
    known, index = set(order), 0
    for key in other:
        if key in known:
            index = order.index(key) + 1
            continue
        # What both sides added at one position follows the first side's.
        while index < len(order) and order[index] not in old:
            index += 1
        order.insert(index, key)
        index += 1
    return order


def _digest(each: Field | None) -> str:
    return each.digest if each else ""


def _describe_image(version: ImageVersion) -> str:
    return printable(f'the image "{version.image.name}"')


class Version:
    """Holds one version of the file, with its models and images matched to the ancestor's."""

    def __init__(
        self, handle: _core.Handle, stored: Sequence[ImageVersion] | int, is_ours: bool = False
    ) -> None:
        """Reads a version.

        `stored` are the ancestor's images, or for the ancestor how many count.
        """
        self.document = _core.to_parts(handle)
        self.format = FORMATS[self.document.format]
        self.images = [ImageVersion(image, is_ours) for image in self.document.images]
        if isinstance(stored, int):
            for index, entry in enumerate(self.images[:stored]):
                entry.ancestor = index
        else:
            self._match(stored)
        names = _keyed.names_of(map(self._name_of, self.document.models))
        self.models = dict(zip(names, self.document.models, strict=True))

    def _name_of(self, model: _parts.Model) -> str:
        if self.format.holds_many:
            return model.name
        return Path(model.name).suffix.lower() if model.is_companion else ""

    def _match(self, stored: Sequence[ImageVersion]) -> None:
        """Finds each image's ancestor by its pixels, wherever it has moved, or else by index."""
        free = {each.ancestor: each for each in stored if each.ancestor is not None}
        for index, entry in enumerate(self.images):
            alike = [number for number, each in free.items() if each.content == entry.content]
            if alike:
                entry.ancestor = free.pop(index if index in alike else alike[0]).ancestor
        for index, entry in enumerate(self.images):
            if entry.ancestor is None and index in free:
                # A wad's faces count in pixels, so there an image of another size is another.
                shapes = {each.image.pixels.shape for each in (entry, free[index])}
                if len(shapes) == 1 or not self.format.holds_many:
                    entry.ancestor = free.pop(index).ancestor

    def shares_a_mesh(self, other: "Version") -> bool:
        """Returns whether a model of both has a mesh of the same faces, as versions of one file
        would.
        """
        return any(
            np.array_equal(mesh.corners, namesake.corners)
            for name in self.models.keys() & other.models.keys()
            for mesh, namesake in zip(
                self.models[name].meshes, other.models[name].meshes, strict=False
            )
        )

    def parts(self, name: Name) -> Parts:
        """Returns the parts of the model of that name, or none if there is no such model."""
        return (
            _keyed.split(self.models[name], self.images, self.format) if name in self.models else {}
        )


@dataclass
class Merge:
    """Merges our version of a file with theirs.

    `ancestor` is what we would have written when we last read or wrote the file.
    """

    ancestor: Version
    ours: Version
    theirs: Version
    #: This decides whose version a part gets that both sides changed.
    prefers_ours: bool
    #: We have no say in the models of these names, because we no longer hold them.
    absent: Collection[str] = ()
    #: These come from `find_echoes` after the last merge.
    echoes: Collection[str] = ()
    #: These describe the conflicts that the last merge left to them.
    yielded: Collection[str] = ()
    #: These describe the parts that both sides changed.
    conflicts: list[str] = field(default_factory=list)
    #: These are those of `yielded` that still differ.
    standing: list[str] = field(default_factory=list)
    #: For each model, the result is to be as ours in these fields.
    _agreed: dict[Name, list[tuple[Key, str, str]]] = field(default_factory=dict)

    def _describe(self, model: Name, key: Key | None = None) -> str:
        versions = (self.ours, self.theirs, self.ancestor)
        owner = next(each.models[model].name for each in versions if model in each.models)
        words = f'"{owner}"'
        if key:
            words = f'the {key[0]} "{key[1][0]}" of {words}'.replace(' "" ', " ")
        return printable(words)

    def _takes_back(self, part: str) -> bool:
        """Notes a differing part if it was left to them, and tells whether it is now to be ours."""
        if part in self.yielded:
            self.standing.append(part)
        return part in self.yielded and self.prefers_ours

    def _they_changed(self, model: Name, key: Key, old: Part | None, new: Part | None) -> set[str]:
        before, now = old.fields if old else {}, new.fields if new else {}
        return {
            name
            for name in before.keys() | now.keys()
            if _digest(before.get(name)) != (found := _digest(now.get(name)))
            and _keyed.digest((model, key, name, found)) not in self.echoes
        }

    def _merge_part(
        self, model: Name, key: Key, old: Part | None, own: Part | None, other: Part | None
    ) -> Part | None:
        before, ours, theirs = (part.fields if part else {} for part in (old, own, other))
        names = dict.fromkeys([*theirs, *ours, *before])
        edited = {name for name in names if _digest(before.get(name)) != _digest(ours.get(name))}
        changed = self._they_changed(model, key, old, other)
        clashing = {n for n in edited & changed if _digest(ours.get(n)) != _digest(theirs.get(n))}
        # Removing a part also clashes with adding a field to it.
        if clashing or (edited and changed and bool(own) != bool(other)):
            self.conflicts.append(self._describe(model, key))
            edited, changed = (set(names), set[str]()) if self.prefers_ours else (set(), set(names))
        elif changed and self.yielded and self._takes_back(self._describe(model, key)):
            edited, changed = set(names), set()
        self._agreed[model] += [(key, n, _digest(ours.get(n))) for n in names if n not in changed]
        if not (edited and own and other):
            return own if edited else other
        fields = {name: (ours if name in edited - changed else theirs).get(name) for name in names}
        return Part(other.record, {name: each for name, each in fields.items() if each})

    def _merge_model(self, name: Name) -> _parts.Model | None:
        if name in self.ours.models and self.ours.models[name].name in self.absent:
            return self.theirs.models.get(name)
        old, own, other = (each.parts(name) for each in (self.ancestor, self.ours, self.theirs))
        self._agreed[name], known = [], len(self.conflicts)
        if self._takes_back(self._describe(name)):
            return _keyed.join(own, other, self._index_of) if own else None
        merged = {
            key: part
            for key in _merged_order(old, own, other)
            if (part := self._merge_part(name, key, old.get(key), own.get(key), other.get(key)))
        }
        if (old and own and other) or len(self.conflicts) == known:
            if not merged or list(merged.items()) == list(other.items()):
                return self.theirs.models[name] if merged else None
            with suppress(KeyError, RecursionError, Error):
                model = _keyed.join(merged, other, self._index_of)
                _core.to_handle(_parts.Document(format="", models=[model], images=self._images))
                return model
        # One side added or removed the whole model, or a part that the other's change rests on.
        del self.conflicts[known:]
        self.conflicts.append(self._describe(name))
        if not self.prefers_ours:
            self._agreed[name] = []
            return self.theirs.models.get(name)
        return _keyed.join(own, other, self._index_of) if own else None

    def _painted(self, old: ImageVersion, own: ImageVersion, other: ImageVersion) -> _parts.Image:
        """Takes each side's strokes, unless they fall on the same pixels."""
        if other.content in (old.content, own.content):
            return own.image
        _, ours, theirs = images = [each.image for each in (old, own, other)]
        if len({(each.pixels.shape, each.palette.tobytes()) for each in images}) == 1:
            rows = [each.pixels.reshape(each.width * each.height, -1) for each in images]
            edited, changed = ((row != rows[0]).any(1) for row in rows[1:])
            if not (edited & changed & (rows[1] != rows[2]).any(1)).any():
                pixels = np.where(edited[:, None], rows[1], rows[2])
                return replace(theirs, pixels=pixels.reshape(theirs.pixels.shape))
        self.conflicts.append(_describe_image(old))
        return ours if self.prefers_ours else theirs

    def _merge_images(self) -> None:
        held = (model for model in self.ours.models.values() if model.name not in self.absent)
        shown = {index for m in held for each in m.materials for index in each.images.tolist()}
        shown |= set(np.array(self.ours.document.attributes.get("sprites", ()))[1::6]) - {-1}
        theirs = {each.ancestor: index for index, each in enumerate(self.theirs.images)}
        self._versions = list(self.theirs.images)
        for own in (self.ours.images[index] for index in sorted(shown)):
            if own.ancestor is None or own.ancestor not in theirs:
                continue
            old, index = self.ancestor.images[own.ancestor], theirs[own.ancestor]
            other = self._versions[index]
            is_taken_back = own.content != other.content and self._takes_back(_describe_image(old))
            if own.content != old.content or is_taken_back:
                image = own.image if is_taken_back else self._painted(old, own, other)
                self._versions[index] = ImageVersion(
                    replace(image, origin=index), False, own.ancestor
                )
        self._images = [each.image for each in self._versions]

    def _index_of(self, entry: ImageVersion) -> int:
        """Returns an image's index in the merged document, and adds the image if it is not there.

        A wad's editor may have packed a page again, so our faces there need our own pixels.
        """
        by_content = entry.ancestor is None or (entry.is_ours and self.ours.format.holds_many)
        for index, other in enumerate(self._versions):
            if not by_content and other.ancestor == entry.ancestor:
                return index
        for index, other in enumerate(self._versions):
            if other.content == entry.content:
                return index
        self._versions.append(replace(entry, ancestor=None))
        self._images.append(replace(entry.image, origin=_parts.NONE))
        return len(self._images) - 1

    def _merge_contents(self) -> _parts.Attributes:
        """Merges what the file holds beside its models. Lists of images are theirs."""
        old, own, other = (v.document.attributes for v in (self.ancestor, self.ours, self.theirs))
        merged = dict(other)
        for name in (n for n in own if own[n] != old.get(n) and not _IMAGE_LISTS.match(n)):
            clashes = other.get(name) not in (old.get(name), own[name])
            self.conflicts += [f"the wad's {name.replace('_', ' ')}"] if clashes else []
            merged |= {name: own[name]} if self.prefers_ours or not clashes else {}
        return merged

    def run(self) -> _core.Handle:
        """Returns a document whose base is their version, and fills `conflicts`."""
        self._merge_images()
        names = _merged_order(self.ancestor.models, self.ours.models, self.theirs.models)
        models = list(filter(None, map(self._merge_model, names)))
        merged = replace(self.theirs.document, models=models, images=self._images)
        return _core.to_handle(replace(merged, attributes=self._merge_contents()))

    def find_echoes(self, written: _core.Handle) -> list[str]:
        """Returns a hash of each field of ours that the merged file holds in other numbers.

        A texture may be packed at another position there, or a vertex rounded to another step. The
        next merge must not take that for someone else's change.
        """
        stored = [each for each in self.ours.images if each.ancestor is not None]
        version, echoes = Version(written, stored), []
        for model, agreed in self._agreed.items():
            parts = version.parts(model)
            for key, name, ours in agreed:
                found = _digest(parts[key].fields.get(name) if key in parts else None)
                if found != ours:
                    echoes.append(_keyed.digest((model, key, name, found)))
        return echoes
