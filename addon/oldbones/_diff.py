"""Lists how two documents differ."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from . import _compared, _holding
from ._clip import Clip
from ._compared import Values
from ._document import Document
from ._errors import ArgumentError, printable
from ._model import Model

_Kind: TypeAlias = Literal["file", "model", "node", "mesh", "material", "clip"]
# Values of up to so many numbers, and texts of up to so many letters, are quoted.
_MOST_NUMBERS, _MOST_LETTERS = 6, 200


class Difference(NamedTuple):
    """Describes one way in which the second document differs from the first."""

    model: str
    #: It is in the "file", or in the "model", "node", "mesh", "material" or "clip" of this name.
    kind: _Kind
    name: str
    #: This is "added", "removed", "order", or the name of an attribute, a property or a track.
    what: str
    message: str

    def __str__(self) -> str:
        part = "" if self.kind in ("file", "model") else f', {self.kind} "{self.name}"'
        place = "the file" if self.kind == "file" else f'model "{self.model}"{part}'
        return printable(f"{place}: {self.message}")


def _plural(kind: _Kind) -> str:
    return "meshes" if kind == "mesh" else f"{kind}s"


def _change(what: str, old: Any, new: Any) -> str:
    """Says how a value has changed, or returns nothing if it has not."""
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        if np.array_equal(old, new) or not (old.size or new.size):
            return ""
        if old.shape != new.shape:
            return f"{what} had the shape {old.shape}, and now {new.shape}"
        if old.ndim > 1 or old.size > _MOST_NUMBERS:
            gaps = abs(old.astype(float) - new)
            count = np.count_nonzero(gaps)
            return f"{count} of {gaps.size} numbers of {what} differ, by up to {gaps.max():g}"
    elif isinstance(old, np.ndarray) == isinstance(new, np.ndarray) and old == new:
        return ""
    before, after = (
        str(each) if isinstance(each, np.ndarray) else repr(each) for each in (old, new)
    )
    is_short = len(before + after) < _MOST_LETTERS
    return f"{what} was {before}, and is {after}" if is_short else f"{what} has changed"


def _changes(old: Values, new: Values) -> dict[str, str]:
    found = {what: _change(what, old.get(what), new.get(what)) for what in old | new}
    return {what: message for what, message in found.items() if message}


def _partners(olds: Sequence[Any], news: Sequence[Any], has_names: bool) -> list[int | None]:
    """Returns each old part's position among the new ones.

    Those without a namesake go by position if their names are made up, or if the lists have one
    length, where they count as renamed.
    """
    waiting: dict[str, list[int]] = defaultdict(list)
    for index in reversed(range(len(news))):
        waiting[news[index].name].append(index)
    found = [waiting[old.name].pop() if waiting[old.name] else None for old in olds]
    free = set(range(len(news))) - set(found) if len(olds) == len(news) or not has_names else set()
    return [index if own is None and index in free else own for index, own in enumerate(found)]


class _Comparison:
    def __init__(self, formats: tuple[str, str]) -> None:
        self.formats, self.model = formats, ""
        self.found: list[Difference] = []
        self.reader = _compared.Reader({})

    def note(self, kind: _Kind, name: str, what: str, message: str) -> None:
        model = name if kind == "model" else self.model
        self.found.append(Difference(model, kind, name, what, message))

    def compare(self, kind: _Kind, name: str, old: Values, new: Values) -> None:
        for what, message in _changes(old, new).items():
            self.note(kind, name, what, message)

    def pair(self, kind: _Kind, olds: Sequence[Any], news: Sequence[Any]) -> list[tuple[Any, Any]]:
        """Returns the parts that both have, and notes the others."""
        # A name that is only made up of the file's is no difference.
        has_names = all(_holding.holds(each, f"names of {_plural(kind)}") for each in self.formats)
        partners = _partners(olds, news, has_names)
        both = [(old, news[i]) for old, i in zip(olds, partners, strict=True) if i is not None]
        removed = [old for old, index in zip(olds, partners, strict=True) if index is None]
        added = [news[index] for index in sorted(set(range(len(news))) - set(partners))]
        for what, parts in (("removed", removed), ("added", added)):
            for part in parts:
                self.note(kind, part.name, what, f"it was {what}")
        for old, new in both if has_names else ():
            self.compare(kind, old.name, {"name": old.name}, {"name": new.name})
        order = [index for index in partners if index is not None]
        if order != sorted(order) and (has_names or kind != "material"):
            owner: _Kind = "file" if kind == "model" else "model"
            self.note(owner, self.model, "order", f"its {_plural(kind)} are in another order")
        for number, parts in enumerate([*map(list, both), *([each] for each in removed + added)]):
            self.reader.pairs |= {id(getattr(each, "_record", each)): number for each in parts}
        return both

    def compare_tracks(self, old: Clip, new: Clip) -> None:
        olds, news = (
            {(self.reader.pairs[id(each._holder)], each.channel): each for each in clip.tracks}
            for clip in (old, new)
        )
        for key, track in (news | olds).items():
            what, message = f"track {track.node}, {track.channel}", "it was removed"
            if key not in olds:
                message = "it was added"
            elif key in news:
                values = map(_compared.of_track, (olds[key], news[key]))
                message = "; ".join(_changes(*values).values())
            if message:
                self.note("clip", old.name, what, f"{what}: {message}")

    def compare_models(self, old: Model, new: Model) -> None:
        self.model, reader = old.name, self.reader
        for model in (old, new):
            model._draft.tidy_frames()
        self.compare("model", old.name, *map(_compared.of_model, (old, new)))
        readers: dict[_Kind, Callable[[Any], Values]] = {
            "node": reader.of_node,
            "material": reader.of_material,
            "mesh": reader.of_mesh,
            "clip": reader.of_clip,
        }
        for kind, read in readers.items():
            for pair in self.pair(kind, getattr(old, _plural(kind)), getattr(new, _plural(kind))):
                self.compare(kind, pair[0].name, *map(read, pair))
                if kind == "clip":
                    self.compare_tracks(*pair)


def diff(a: Document, b: Document) -> list[Difference]:
    """Returns how `b` differs from `a`, which is an empty list if they hold the same.

    Numbers are compared exactly. Textures in files of their own are compared by their names.
    """
    if not (isinstance(a, Document) and isinstance(b, Document)):
        raise ArgumentError("diff takes two Documents; get them from load")
    comparison = _Comparison((a.format, b.format))
    comparison.compare("file", "", *map(_compared.of_document, (a, b)))
    for old, new in comparison.pair("model", a.models, b.models):
        comparison.compare_models(old, new)
    return comparison.found
