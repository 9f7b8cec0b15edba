"""Defines models, clips and poses, which are views of a document that follow its edits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar, overload

from . import _core
from ._errors import ArgumentError, Culprit, MissingError, about, printable, validating_arguments
from ._machine import StateMachine
from ._time import DEFAULT_FPS, frames_to_seconds

if TYPE_CHECKING:
    from ._parts import Array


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


class _HasName(Protocol):
    @property
    def name(self) -> str: ...


_Item = TypeVar("_Item", bound=_HasName)


class Named(Sequence[_Item]):
    """Gives items by position or by name. Of several with one name the first is found."""

    def __init__(self, kind: str, items: list[_Item]) -> None:
        self._kind = kind
        self._items = items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[_Item]:
        return iter(self._items)

    def __contains__(self, item: object) -> bool:
        return any(item in (own, own.name) for own in self._items)

    def __repr__(self) -> str:
        return repr(self._items)

    @overload
    def __getitem__(self, key: int | str) -> _Item: ...
    @overload
    def __getitem__(self, key: slice) -> list[_Item]: ...
    def __getitem__(self, key: int | str | slice) -> _Item | list[_Item]:
        try:
            if isinstance(key, str):
                return next(item for item in self._items if item.name == key)
            return self._items[key]
        except (IndexError, StopIteration):
            names = ", ".join(printable(item.name) for item in self._items) or "none"
            raise MissingError(f"there is no {self._kind} {key!r}; there are: {names}") from None


class Pose:
    """Holds a model as it is at one moment, in the file's units."""

    def __init__(
        self, nodes: dict[str, Array], vertices: Array, bounds: tuple[Array, Array]
    ) -> None:
        #: Each node has a 4x4 matrix in the model's space, with its translation in [:3, 3].
        self.nodes = nodes
        #: Each row is a vertex, and the meshes follow each other.
        self.vertices = vertices
        #: These are the lowest and highest corner of the vertices that faces use.
        self.bounds = bounds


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

    def resample(self, *, fps: float | None = None, frames: int | None = None) -> None:
        """Gives the clip evenly spaced keys: `fps` a second, or `frames` frames over its length."""
        if fps is not None and frames is None:
            self._edit(_core.resample_to_rate, fps=fps)
        elif frames is not None and fps is None:
            self._edit(_core.resample_to_frames, frames=frames)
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
        """Drops keys while no point strays further than `tolerance`, in the file's units."""
        self._edit(_core.reduce, tolerance=tolerance)


class Model:
    def __init__(self, contents: Contents, index: int) -> None:
        self._contents = contents
        self._index = index
        count = len(contents.models[index].clips)
        self._clips = Named("clip", [Clip(contents, index, clip) for clip in range(count)])

    def __repr__(self) -> str:
        return f"<oldbones.Model {self.name!r}>"

    @property
    def name(self) -> str:
        return self._contents.models[self._index].name

    @property
    def clips(self) -> Named[Clip]:
        return self._clips

    def _own(self, clip: Clip | int | str) -> Clip:
        if not isinstance(clip, Clip):
            return self.clips[clip]
        if (clip._contents, clip._model) != (self._contents, self._index):
            raise ArgumentError(f"{clip!r} belongs to another model")
        return clip

    def state_machine(self, clip: Clip | int | str = 0, frame: int = 0) -> StateMachine:
        """Returns a Tomb Raider moveable's state machine, starting at that frame of that clip."""
        return StateMachine(self, self._own(clip), frame)

    def pose(self, clip: Clip | int | str | None = None, seconds: float = 0) -> Pose:
        """Returns the model as a clip shows it at that time, or at rest without a clip.

        A loop repeats, and any other clip holds its ends.
        """
        import numpy as np

        clip = None if clip is None else self._own(clip)
        with validating_arguments():
            pose = _core.pose(
                self._contents.handle, self._index, clip._index if clip else -1, seconds
            )
        matrices = pose.matrices.reshape(-1, 4, 4).transpose(0, 2, 1)
        nodes: dict[str, Array] = {}
        for name, matrix in zip(self._contents.models[self._index].nodes, matrices, strict=True):
            nodes.setdefault(name, matrix)
        return Pose(nodes, pose.positions, (np.array(pose.low), np.array(pose.high)))
