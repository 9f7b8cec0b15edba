"""Finds the models and clips that a command names, outright or by patterns such as walk*."""

from collections.abc import Callable, Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import partial

from . import _slots
from ._clip import Clip
from ._document import Document
from ._errors import ArgumentError, printable
from ._model import Model


class NoMatchError(ArgumentError):
    """Says that all words are patterns, and that none fits. A batch goes on with a warning."""


def is_pattern(word: str) -> bool:
    return any(letter in word for letter in "*?[")


def positions(
    kind: str,
    lists: Iterable[str],
    names: Sequence[str],
    only_by_name: Collection[int] = (),
    spelt_out: Callable[[str], str] = str,
) -> list[int]:
    """Returns the places in `names` that some lists with commas choose, in their order, once each.

    A word that is a name is no pattern, and chooses the first of that name. Each name must be
    there, but a pattern may fit nothing if another word does.
    """
    chosen, barred, patterns = list[int](), list[int](), list[str]()

    def absence(word: str) -> str:
        known = printable(", ".join(dict.fromkeys(names))) or "none"
        return f"there is no {kind} {word!r}; there are: {known}"

    for word in (w for each in lists for w in ([each] if each in names else each.split(","))):
        name = word if word in names else spelt_out(word)
        if name in names:
            chosen.append(names.index(name))
        elif is_pattern(word):
            patterns.append(word)
            for i, each in enumerate(names):
                if fnmatchcase(each.lower(), word.lower()):
                    (barred if i in only_by_name else chosen).append(i)
        else:
            raise ArgumentError(absence(word))
    if patterns and not chosen:
        words, others = ",".join(patterns), printable(", ".join(names[i] for i in barred))
        only_others = f"{words!r} fits only other files' {kind}s; name them: {others}"
        raise NoMatchError(only_others if barred else absence(words))
    return list(dict.fromkeys(chosen))


def spelling(document: Document) -> Callable[[str], str]:
    return partial(_slots.spelt_out, document._contents.handle)


def _companions(document: Document) -> list[int]:
    return [i for i, model in enumerate(document._contents.models) if model.is_companion]


def models(document: Document, words: str | None) -> list[int]:
    """Returns the positions of the models. Without words, they are all but the walkmeshes."""
    names, companions = [model.name for model in document.models], _companions(document)
    if not words:
        return [i for i in range(len(names)) if i not in companions]
    return positions("model", [words], names, companions, spelling(document))


def clips_to_save(document: Document, model: Model, lists: Sequence[str]) -> list[int]:
    return positions("clip", lists, [clip.name for clip in model.clips], (), spelling(document))


def clips_to_edit(document: Document, words: str | None, lists: Sequence[str] | None) -> list[Clip]:
    """Returns clips of the models that `words` choose. An inherited one counts only by its name."""
    chosen = [document.models[i] for i in models(document, words)] if words else document.models
    clips = [clip for model in chosen for clip in model.clips]
    if lists is None:
        return [clip for clip in clips if not clip.inherited_from]
    names = [clip.name for clip in clips]
    inherited = {i for i, clip in enumerate(clips) if clip.inherited_from}
    wanted = {names[i] for i in positions("clip", lists, names, inherited, spelling(document))}
    return [clip for clip in clips if clip.name in wanted]
