"""Tells which of many models may name a file, without reading them all for each question."""

import re
import stat
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from . import _core, _files
from ._errors import Error
from ._formats import usual_extensions

_SPELLING_OUT_TEXTURES = usual_extensions(lambda each: each.spells_out_textures)
_FIRST_BUDGET = 4 << 20


def _may_name(model: Path, stem: str) -> bool:
    """Returns whether a model may name a file with this stem, without parsing the model.

    An .mdl spells out its textures, so the thousands in an override folder are quick to rule out.
    """
    if model.suffix.lower() not in _SPELLING_OUT_TEXTURES:
        return True
    part = max(re.findall(r"[ -~]+", stem), key=len, default="").encode()
    try:
        return part in _core.text_of(_files.read(model)).lower()
    except Error:
        return False


def _size_and_link(model: Path) -> tuple[int, bool]:
    """Returns a model's size, and whether it has another name too."""
    if _files.is_member(model):
        return _files.size(model), False
    status = model.lstat()
    return status.st_size, stat.S_ISLNK(status.st_mode) or status.st_nlink > 1


class Mentions:
    """Indexes models by the stems of the files that they name, or by other keys for those.

    Models go by their paths from a folder that each question gives. `keys_of` parses one. The
    first question may parse `budget` bytes of them, and each further one twice as many. The other
    models are only searched, which is quicker once but is done again for each question.
    """

    def __init__(self, keys_of: Callable[[Path], Iterable[str]], budget: float) -> None:
        self._keys_of, self._budget = keys_of, budget
        self._lock = threading.Lock()
        # These dictionaries without values are sets that keep their order.
        self._unread_by_extension: dict[str, dict[str, None]] = {}
        self._models_by_key: dict[str, dict[str, None]] = {}
        self._keys_by_model: dict[str, set[str]] = {}
        self._indexes_links = True

    @classmethod
    def lasting(cls, keys_of: Callable[[Path], Iterable[str]]) -> "Mentions":
        """Returns an index for a watched folder. A link's file may change unseen by its watch."""
        mentions = cls(keys_of, _FIRST_BUDGET)
        mentions._indexes_links = False
        return mentions

    def add(self, models: Iterable[str]) -> None:
        """Takes note of models that are new, have changed or are gone."""
        with self._lock:
            for model in models:
                for key in self._keys_by_model.pop(model, ()):
                    del self._models_by_key[key][model]
                extension = model[model.rfind(".") :].lower()
                self._unread_by_extension.setdefault(extension, {})[model] = None

    def _index(self, folder: Path, unread: dict[str, None], budget: float) -> float:
        """Parses models while the budget lasts, and returns what is left of it."""
        for model in list(unread):
            if budget <= 0:
                break
            try:
                size, is_link = _size_and_link(folder / model)
            except (OSError, Error):
                del unread[model]
                continue
            if self._indexes_links or not is_link:
                budget -= size
                keys = self._keys_by_model[model] = set(self._keys_of(folder / model))
                for key in keys:
                    self._models_by_key.setdefault(key, {})[model] = None
                del unread[model]
        return budget

    def of(
        self, folder: Path, stem: str, extensions: Iterable[str], also: Iterable[str] = ()
    ) -> Iterator[Path]:
        """Yields all models of those extensions that name the stem, and perhaps some others.

        Those that are indexed under one of the keys in `also` come too.
        """
        with self._lock:
            groups = [self._unread_by_extension.get(each, {}) for each in extensions]
            budget = self._budget
            for group in groups:
                budget = self._index(folder, group, budget)
            if budget <= 0:
                self._budget *= 2
            named = [model for key in (stem, *also) for model in self._models_by_key.get(key, ())]
            unread = [model for group in groups for model in group]
        yield from (folder / model for model in named)
        paths = (folder / model for model in unread)
        yield from (path for path in paths if _files.is_file(path) and _may_name(path, stem))
