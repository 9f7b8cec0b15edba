"""Holds the present state of a document, which all views of it share.

Until a script asks for more than names and counts, that is only the core's handle, and numpy is
not imported. From then on it is a `Draft`, which becomes a handle again when one is needed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._messages import Message

if TYPE_CHECKING:
    from ._draft import Draft
    from ._loading import Source


class ClipOutline(NamedTuple):
    name: str
    seconds: float
    rate: float
    loop: bool
    keys: int
    events: list[tuple[float, str]]
    inherited: str


class ModelOutline(NamedTuple):
    name: str
    is_companion: bool
    wraps: bool
    nodes: list[str]
    clips: list[ClipOutline]
    counts: dict[str, int]


class Contents:
    def __init__(
        self, handle: _core.Handle, warnings: list[Message], source: Source | None = None
    ) -> None:
        self.warnings, self.source = list(warnings), source
        self.started: Draft | None = None
        self._take(handle)

    def _take(self, handle: _core.Handle) -> None:
        self._handle = handle
        self.format, self.metres_per_unit, models = _core.outline(handle)
        self._models = [
            ModelOutline(
                name, is_companion, wraps, nodes, [ClipOutline(*clip) for clip in clips], counts
            )
            for name, is_companion, wraps, nodes, clips, counts in models
        ]

    def _catch_up(self) -> None:
        if self.started and self.started.has_edits:
            self._take(self.started.finish())

    @property
    def handle(self) -> _core.Handle:
        self._catch_up()
        return self._handle

    @property
    def models(self) -> list[ModelOutline]:
        self._catch_up()
        return self._models

    @property
    def draft(self) -> Draft:
        if not self.started:
            from ._draft import Draft

            self.started = Draft(self._handle)
        return self.started
