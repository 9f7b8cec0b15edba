"""Gives a view of one clip, and of the document's present state, which its edits replace."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from . import _core
from ._errors import ArgumentError, Culprit, about, printable, validating_arguments
from ._time import DEFAULT_FPS, frames_to_seconds


class _ClipOutline(NamedTuple):
    name: str
    seconds: float
    rate: float
    loop: bool
    keys: int
    events: list[tuple[float, str]]
    inherited: str


class _ModelOutline(NamedTuple):
    name: str
    is_companion: bool
    wraps: bool
    nodes: list[str]
    clips: list[_ClipOutline]
    counts: dict[str, int]


class Contents:
    """Holds the present state of a document, which each edit replaces."""

    def __init__(self, handle: _core.Handle, warnings: list[str]) -> None:
        self.handle = handle
        self.warnings = list(warnings)
        self.format, self.metres_per_unit, models = _core.outline(handle)
        self.models = [
            _ModelOutline(
                name, is_companion, wraps, nodes, [_ClipOutline(*clip) for clip in clips], counts
            )
            for name, is_companion, wraps, nodes, clips, counts in models
        ]

    def take_edit(self, model: int, clip: int, handle: _core.Handle, warnings: list[str]) -> None:
        outline, counts = _core.outline_clip(handle, model, clip)
        self.handle = handle
        self.warnings += warnings
        self.models[model].clips[clip] = _ClipOutline(*outline)
        self.models[model].counts.update(counts)


class Clip:
    """Stands for one animation. Its methods change the document that it belongs to."""

    def __init__(self, contents: Contents, model: int, index: int) -> None:
        self._contents = contents
        self._model = model
        self._index = index

    def __repr__(self) -> str:
        return f"<oldbones.Clip {self.name!r}, {self.seconds:g} s>"

    @property
    def _outline(self) -> _ClipOutline:
        return self._contents.models[self._model].clips[self._index]

    @property
    def name(self) -> str:
        return self._outline.name

    @property
    def seconds(self) -> float:
        return self._outline.seconds

    @property
    def loop(self) -> bool:
        return self._outline.loop

    @property
    def inherited_from(self) -> str | None:
        """Names the supermodel whose file has the clip, or is None.

        An edit makes it the model's own.
        """
        return self._outline.inherited or None

    @property
    def key_count(self) -> int:
        """Counts the keys of all the clip's tracks together. A vertex frame is one key."""
        return self._outline.keys

    @property
    def events(self) -> list[tuple[float, str]]:
        """Lists the time in seconds and the name of each event."""
        return list(self._outline.events)

    def _edit(self, edit: Callable[..., tuple[_core.Handle, list[str]]], **numbers: float) -> None:
        with (
            about(f'clip "{printable(self.name)}"', Culprit("clip", self.name)),
            validating_arguments(),
        ):
            edited = edit(self._contents.handle, self._model, self._index, **numbers)
        self._contents.take_edit(self._model, self._index, *edited)

    def resample(
        self, fps: float | None = None, *, frames: int | None = None, smooth: bool = False
    ) -> None:
        """Gives the clip evenly spaced keys: `fps` a second, or `frames` frames over its length.

        With `smooth` they lie on curves through the old keys, which keep out of the floor.
        """
        if fps is not None and frames is None:
            self._edit(_core.resample_to_rate, fps=fps, smooth=smooth)
        elif frames is not None and fps is None:
            self._edit(_core.resample_to_frames, frames=frames, smooth=smooth)
        else:
            raise ArgumentError("resample takes either fps or frames")

    def retime(
        self, seconds: float | None = None, *, frames: float | None = None, fps: float | None = None
    ) -> None:
        """Stretches the clip to a length in seconds or in frames.

        Frames count at `fps`. Its default is the clip's own rate in Quake and Picotron, and else
        30.
        """
        if seconds is None and frames is not None:
            own = self._contents.models[self._model].wraps and self._outline.rate
            seconds = frames_to_seconds(frames, own or DEFAULT_FPS if fps is None else fps)
        elif seconds is None or frames is not None:
            raise ArgumentError("retime takes either seconds or frames")
        self._edit(_core.retime, seconds=seconds)

    def reverse(self) -> None:
        self._edit(_core.reverse)

    def trim(self, start: float = 0, end: float | None = None) -> None:
        """Keeps the part between two times in seconds."""
        self._edit(_core.trim, start=start, end=self.seconds if end is None else end)

    def close_loop(self) -> None:
        """Makes the clip a loop that ends as it starts."""
        self._edit(_core.close_loop)

    def reduce(self, tolerance: float) -> None:
        """Drops keys while no point strays further than `tolerance`, in the file's units.

        The keys that are left may change, to stand for those that went.
        """
        self._edit(_core.reduce, tolerance=tolerance)
