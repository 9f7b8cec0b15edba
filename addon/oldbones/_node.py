"""Gives a view of one node."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _parts, _values
from ._errors import ArgumentError, CantHoldError, printable
from ._messages import about_part
from ._part import Part
from ._parts import Array, Channel
from ._properties import Properties, settings_of_node

if TYPE_CHECKING:
    from ._model import Model


def require_even_scale(game: str, scales: Array) -> None:
    if game != "gltf" and (np.ptp(scales, axis=-1) > 1e-4 * abs(scales[..., 0])).any():
        raise CantHoldError("the game scales a node alike on all axes")


def _with_nodes_in_order(model: _parts.Model, order: list[int]) -> None:
    """Sorts the nodes. What refers to them by position follows."""
    numbers = np.append(np.argsort(order), _parts.NONE)
    model.nodes[:] = [model.nodes[each] for each in order]
    for node in model.nodes:
        node.parent = int(numbers[node.parent])
    for mesh in model.meshes:
        mesh.node = int(numbers[mesh.node])
        mesh.skin = replace(mesh.skin, nodes=numbers[mesh.skin.nodes.astype(int)])
    for track in (t for clip in model.clips for t in clip.tracks if t.channel < Channel.FRAME):
        track.target = int(numbers[track.target])


class Node(Part):
    """Is a bone, or a place that a mesh or an effect hangs on. Its values are those at rest."""

    __slots__ = ("_record",)
    _KIND = "node"

    def __init__(self, model: Model, record: _parts.Node) -> None:
        super().__init__(model)
        self._record = record

    def __repr__(self) -> str:
        parent = f" on {self.parent.name!r}" if self.parent else ""
        return f"<oldbones.Node {self.name!r}{parent}>"

    @property
    def _index(self) -> int:
        return self._model.nodes._position(self)

    @property
    def name(self) -> str:
        """Its name. Tracks, skins and all else that refers to the node follow a new one."""
        return self._record.name

    @name.setter
    def name(self, name: str) -> None:
        if name == self.name:
            return
        if (
            self._game == "nwn"
            and self._index == 0
            and self.name.lower() == self._model.name.lower()
        ):
            self._model.name = name  # The game wants the root to go by the model's name.
            return
        with self._editing("names of nodes"):
            self._rename(self._free_name(name, self._model.nodes))

    def _rename(self, name: str) -> None:
        model, old, index = self._model, self.name, self._index
        model.nodes._renaming(self, name)
        self._record.name = name
        if self._game != "nwn":
            return
        for mesh in (each for each in model.meshes if each._record.node == index):
            model.meshes._renaming(mesh, name)
            mesh._record.name = name
        lost = 0
        for clip in self._draft.record.clips:
            if str(clip.attributes.get("animroot", "")).lower() == old.lower():
                clip.attributes["animroot"] = name
            if clip.inherited and index > 0 and name.lower() != old.lower():
                kept = [t for t in clip.tracks if t.channel >= Channel.FRAME or t.target != index]
                lost, clip.tracks = lost + (len(kept) < len(clip.tracks)), kept
        if lost:
            text = (
                f'{lost} inherited clips know "{name}" as "{printable(old)}", and no longer move it'
            )
            model._contents.warnings.append(about_part("unbound-node", "node", name, text))

    @property
    def parent(self) -> Node | None:
        """The node that it hangs on. On another it keeps its own values, and so moves with that."""
        index = self._record.parent
        return self._model.nodes[index] if index != _parts.NONE else None

    @parent.setter
    def parent(self, parent: Node | str | int | None) -> None:
        nodes, model = self._model.nodes, self._draft.record
        parent = parent if parent is None or isinstance(parent, Node) else nodes[parent]
        if parent is self.parent:
            return
        with self._editing("parents of nodes"):
            if parent and parent._model is not self._model:
                raise ArgumentError(f"{parent!r} belongs to another model")
            if not parent and self._game not in ("cal3d", "gltf"):
                raise CantHoldError("the game's models have only one root")
            below = {self._index}
            for index, node in enumerate(model.nodes):
                below |= {index} if node.parent in below else set()
            if parent and parent._index in below:
                raise ArgumentError(f'"{printable(parent.name)}" is that node, or hangs on it')
            self._draft.before_moving_nodes()
            self._record.parent = last = parent._index if parent else _parts.NONE
            if last > self._index:
                # Parents come first, so its branch moves to just after the new one.
                order = sorted(
                    range(len(nodes)), key=lambda i: max(i, last + 0.5) if i in below else i
                )
                _with_nodes_in_order(model, order)
                nodes._reorder(order)

    def _move(self, field: str, value: ArrayLike) -> None:
        old = getattr(self, field)
        with self._editing():
            new = _values.floats(value, old.shape, f"its {field}")
        if np.array_equal(new, old):
            return
        with self._editing(f"{field}s of nodes"):
            if self._game == "tomb" and not self.parent:
                raise CantHoldError("the format holds no place for the root; move its keys instead")
            if field == "scale":
                require_even_scale(self._game, new)
            new = _values.unit_length(new, "a rotation") if field == "rotation" else new
            self._draft.before_moving_nodes()
            setattr(self._record, field, tuple(new.tolist()))

    @property
    def translation(self) -> Array:
        """Its place on its parent, (3,). A clip's track for a value takes that value's place."""
        return _values.shown(self._record.translation)

    @translation.setter
    def translation(self, value: ArrayLike) -> None:
        self._move("translation", value)

    @property
    def rotation(self) -> Array:
        """Its rotation on its parent, as a quaternion x, y, z, w."""
        return _values.shown(self._record.rotation)

    @rotation.setter
    def rotation(self, value: ArrayLike) -> None:
        self._move("rotation", value)

    @property
    def scale(self) -> Array:
        """Its scale along each axis, (3,). One number may be assigned for all three."""
        return _values.shown(self._record.scale)

    @scale.setter
    def scale(self, value: ArrayLike) -> None:
        self._move("scale", np.full(3, value) if np.isscalar(value) else value)

    @property
    def properties(self) -> Properties:
        """The game's own settings for a node of its type."""
        settings = settings_of_node(self._format, self._record)
        return Properties(self._format, self._record, settings, self._editing)
