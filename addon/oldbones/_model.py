"""Gives views of a document's models and poses, which follow its edits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from . import _core, _holding, _slots
from ._clip import Clip, Clips
from ._errors import ArgumentError, MissingError, about, printable, validating_arguments
from ._fit import Fit
from ._formats import FORMATS
from ._machine import StateMachine
from ._named import Named

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._contents import Contents
    from ._draft import ModelDraft
    from ._material import Material
    from ._mesh import Mesh
    from ._node import Node
    from ._parts import Array
    from ._properties import Properties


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

    def __repr__(self) -> str:
        return f"<oldbones.Pose, {len(self.nodes)} nodes, {len(self.vertices)} vertices>"


class Model:
    """Is one of a document's models. Assignments to it and to its parts change the document."""

    __slots__ = ("_clips", "_contents", "_index", "_parts", "_siblings")

    def __init__(self, contents: Contents, index: int, siblings: Named[Model]) -> None:
        self._contents, self._index, self._siblings = contents, index, siblings
        self._clips = Clips(self, len(contents.models[index].clips), siblings._spelt_out)
        self._parts: tuple[Named[Node], Named[Mesh], Named[Material]] | None = None

    def __repr__(self) -> str:
        return f"<oldbones.Model {self.name!r}>"

    @property
    def _draft(self) -> ModelDraft:
        return self._contents.draft.models[self._index]

    @contextmanager
    def _editing(self) -> Iterator[None]:
        with about(f'model "{printable(self.name)}"'):
            yield
        self._contents.draft.has_edits = True

    @property
    def name(self) -> str:
        """Its name. In Tomb Raider that is its slot, and Aurora's root follows a new one."""
        contents = self._contents
        return (self._draft.record if contents.started else contents.models[self._index]).name

    @name.setter
    def name(self, name: str) -> None:
        if name == self.name:
            return
        format, record = self._contents.format, self._draft.record
        with self._editing():
            _holding.require(
                format, "names of walkmeshes" if record.is_companion else "names of models"
            )
            name = _holding.require_name(format, "model", name)
            is_in_wad = FORMATS[format].holds_many
            if is_in_wad:
                is_static = record.attributes.get("static") == (1,)
                name, slot = _slots.named(self._contents.handle, name, is_static)
            self._siblings._require_free(name, but=lambda other: other is self)
            if is_in_wad:
                record.attributes |= {"slot": (slot,), "slot_name": name}
            elif record.nodes and record.nodes[0].name.lower() == self.name.lower():
                root = self.nodes[0]
                root._rename(root._free_name(name, self.nodes))
            self._siblings._renaming(self, name)
            record.name = name

    def _views(self) -> tuple[Named[Node], Named[Mesh], Named[Material]]:
        if not self._parts:
            # These need numpy, which is slow to import.
            from ._material import Material
            from ._mesh import Mesh
            from ._node import Node

            record = self._draft.record
            self._parts = (
                Named("node", [Node(self, each) for each in record.nodes]),
                Named("mesh", [Mesh(self, each) for each in record.meshes]),
                Named("material", [Material(self, each) for each in record.materials]),
            )
        return self._parts

    @property
    def nodes(self) -> Named[Node]:
        """Its nodes by position or by name, each after its parent."""
        return self._views()[0]

    @property
    def meshes(self) -> Named[Mesh]:
        """Its meshes by position or by name."""
        return self._views()[1]

    @property
    def materials(self) -> Named[Material]:
        """Its materials by position or by name."""
        return self._views()[2]

    @property
    def clips(self) -> Clips:
        """Its clips by position or by name, in the file's order, inherited ones last."""
        return self._clips

    @property
    def properties(self) -> Properties:
        """The game's own settings for a model, such as "supermodel"."""
        from ._properties import Properties, Special, settings_of

        format, record = self._contents.format, self._draft.record
        owner = {(0,): "moveable", (1,): "static"}.get(record.attributes.get("static"), "model")  # type: ignore[arg-type]
        has_none = record.is_companion or FORMATS[format].is_only_clip
        settings = {} if has_none else settings_of(format, owner)
        specials = {"supermodel": Special(put=self._require_other)}
        return Properties(format, record, settings, self._editing, specials)

    def _require_other(self, name: str) -> str:
        if name.lower() == self.name.lower():
            raise ArgumentError("a model can't be its own supermodel")
        return name

    def transform(self, matrix: ArrayLike) -> None:
        """Takes the model through a 4x4 matrix, in all its poses and with its walkmeshes.

        The translation is in [:3, 3]. A model with nodes can only be scaled alike on all axes.
        """
        from . import _transforming, _values

        others = self._contents.draft.models[1:] if self._index == 0 else []
        with self._editing():
            _transforming.transform(
                [self._draft, *(each for each in others if each.record.is_companion)],
                _values.floats(matrix, (4, 4), "the matrix", float),
            )

    def fit_skeleton(self, bones: int = 32) -> Fit:
        """Turns its vertex frames into at most so many bones, a skin and keys.

        Vertices keep their order, and clips their frames' names and numbers.
        """
        from . import _rigging

        return _rigging.fit_skeleton(self, bones)

    def replace_mesh(self, new: Model) -> None:
        """Takes the meshes and materials of another model, which then move as its own did.

        The new model must lie on this one at rest. It may be of any game, or a glTF.
        """
        from . import _rigging

        _rigging.replace_mesh(self, new)

    def _own(self, clip: Clip | int | str) -> Clip:
        if not isinstance(clip, Clip):
            return self.clips[clip]
        if clip._model is not self:
            raise ArgumentError(f"{clip!r} belongs to another model")
        if clip._is_removed:
            raise MissingError(f"{clip!r} has been removed")
        return clip

    def match_bones(self, source: Model) -> dict[str, str | None]:
        """Returns the node of ours that each of another model's would move in `retarget`."""
        from . import _retargeted_clips

        return _retargeted_clips.match_of(self, source)

    def retarget(
        self,
        clip: Clip,
        name: str | None = None,
        bones: Mapping[str, str | None] | None = None,
        *,
        travel: str = "game",
        replace: bool = False,
    ) -> Clip:
        """Adds another model's clip, of any game or skeleton, and returns it.

        `bones` changes the match: each of the source's nodes in it moves that one of ours, or none.
        With `replace` the clip called `name` takes the motion, and keeps its place and its links.
        """
        from . import _retargeted_clips

        return _retargeted_clips.add(self, clip, name, bones, travel, replace)

    def state_machine(self, clip: Clip | int | str = 0, frame: int = 0) -> StateMachine:
        """Returns a Tomb Raider moveable's state machine, starting at that frame of that clip."""
        return StateMachine(self, self._own(clip), frame)

    def pose(self, clip: Clip | int | str | None = None, seconds: float = 0) -> Pose:
        """Returns the model as a clip shows it at that time, or at rest without a clip.

        A loop repeats, and any other clip holds its ends.
        """
        import numpy as np

        contents, own = self._contents, None if clip is None else self._own(clip)
        with validating_arguments():
            if contents.started and contents.started.has_edits:
                pose = self._draft.pose(own._record if own else None, seconds)
                names = [node.name for node in self._draft.record.nodes]
            else:
                pose = _core.pose(contents.handle, self._index, own._index if own else -1, seconds)
                names = contents.models[self._index].nodes
        nodes: dict[str, Array] = {}
        for name, matrix in zip(names, pose.matrices.reshape(-1, 4, 4), strict=True):
            nodes.setdefault(name, matrix.T)
        return Pose(nodes, pose.positions, (np.array(pose.low), np.array(pose.high)))
