"""Gives views of a document's models and poses, which follow its edits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar, overload

from . import _core, _slots
from ._clip import Clip, Contents
from ._errors import ArgumentError, MissingError, printable, validating_arguments
from ._machine import StateMachine

if TYPE_CHECKING:
    from ._parts import Array


class _HasName(Protocol):
    @property
    def name(self) -> str: ...


_Item = TypeVar("_Item", bound=_HasName)


class Named(Sequence[_Item]):
    """Gives items by position or by name. Of several with one name the first is found."""

    def __init__(self, kind: str, items: list[_Item], contents: Contents) -> None:
        self._kind = kind
        self._items = items
        self._contents = contents

    def _find(self, name: str) -> Iterator[_Item]:
        """Yields the items of that name, and then those that a slot's number in it stands for."""
        yield from (item for item in self._items if item.name == name)
        spelt_out = _slots.spelt_out(self._contents.handle, name)
        yield from (item for item in self._items if item.name == spelt_out)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[_Item]:
        return iter(self._items)

    def __contains__(self, item: object) -> bool:
        return any(self._find(item)) if isinstance(item, str) else item in self._items

    def __repr__(self) -> str:
        return repr(self._items)

    @overload
    def __getitem__(self, key: int | str) -> _Item: ...
    @overload
    def __getitem__(self, key: slice) -> list[_Item]: ...
    def __getitem__(self, key: int | str | slice) -> _Item | list[_Item]:
        try:
            if isinstance(key, str):
                return next(self._find(key))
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


class Model:
    def __init__(self, contents: Contents, index: int) -> None:
        self._contents = contents
        self._index = index
        count = len(contents.models[index].clips)
        self._clips = Named(
            "clip", [Clip(contents, index, clip) for clip in range(count)], contents
        )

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
        return StateMachine(self.clips, self._own(clip), frame)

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
