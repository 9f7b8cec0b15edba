"""Defines what the views of a model's nodes, meshes, materials and clips share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from . import _holding
from ._errors import Culprit, about, printable
from ._formats import FORMATS

if TYPE_CHECKING:
    from ._draft import ModelDraft
    from ._model import Model
    from ._named import Named


class Part:
    """Has no other attributes than its class's, so that a mistyped assignment raises."""

    __slots__ = ("_model",)
    _KIND: ClassVar[Literal["node", "mesh", "material", "clip"]]

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def _draft(self) -> ModelDraft:
        return self._model._draft

    @property
    def _format(self) -> str:
        return self._model._contents.format

    @property
    def _game(self) -> str:
        return FORMATS[self._format].game

    def _require(self, what: str) -> None:
        record = self._draft.record
        is_fitted = record.nodes and "rebuilt" in record.attributes
        if not (is_fitted and what in _holding.OF_FITTED_SKELETONS):
            _holding.require(self._format, what)

    @contextmanager
    def _editing(self, what: str = "") -> Iterator[None]:
        """Goes round an edit of `what`, as `_holding` calls it. It must raise before any change."""
        with about(f'{self._KIND} "{printable(self.name)}"', Culprit(self._KIND, self.name)):
            if what:
                self._require(what)
            yield
        self._draft.draft.has_edits = True

    def _free_name(self, name: str, siblings: Named[Any]) -> str:
        name = _holding.require_name(self._format, self._KIND, name)
        siblings._require_free(name, but=lambda other: other is self)
        return name
