"""Maps a game's property groups to the core's attributes, which they are named after.

A keyable setting is on the bone or object, as its rest value. Clips key a like-named property of
the pose bone or object.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from bpy.types import ID, Bone, Object, PoseBone

from . import registry, stored
from .names import displayable

if TYPE_CHECKING:
    from oldbones._parts import Attributes

_importing: list[bool] = []


class Keyable(NamedTuple):
    """Says where clips key one setting of an object's node."""

    owner: ID
    path: str
    name: str
    #: The setting is so many times the value there.
    factor: float = 1


class NodeSettings:
    """Is a base of a game's group on objects, if its settings make a node of the object."""

    def is_node(self, is_in_model: bool) -> bool:
        raise NotImplementedError

    def is_undrawn(self) -> bool:
        """Tells whether it is a mesh that the game has, but does not draw."""
        raise NotImplementedError

    def node_attributes(self) -> "Attributes":
        raise NotImplementedError

    def keyables(self) -> list[Keyable]:
        raise NotImplementedError


def is_importing() -> bool:
    """Tells an update callback that the import set the property, and not the user."""
    return bool(_importing)


@contextmanager
def quietly() -> Iterator[None]:
    """Keeps update callbacks from following the settings that are made meanwhile."""
    _importing.append(True)
    try:
        yield
    finally:
        _importing.pop()


@cache
def _pointers(kind: type, member: str) -> list[tuple[str, Any]]:
    """Returns the name and class of each group on such blocks, if the class has that member."""
    rows = (row for game in registry.GAMES.values() for row in game.pointers)
    own = ((pointer, group) for owner, pointer, group in rows if issubclass(kind, owner))
    return [(pointer, group) for pointer, group in own if getattr(group, member, None)]


def groups(block: Any, having: str = "ATTRIBUTES") -> list[Any]:
    kind: type = type(block)
    return [getattr(block, pointer) for pointer, _ in _pointers(kind, having)]


def _names_set(group: Any) -> list[str]:
    """Asks Blender once for all that the group stores, as it may have a hundred settings."""
    names = set(group.keys())
    return [name for name in type(group).ATTRIBUTES if name in names] if names else []


def node_settings(item: Object, game: str = "") -> NodeSettings | None:
    """Returns what can make a node of the object, in that game or else in any."""
    own = [getattr(item, f"oldbones_{game}", None)] if game else groups(item, "is_node")
    return next((group for group in own if isinstance(group, NodeSettings)), None)


def is_undrawn(item: Object) -> bool:
    group = node_settings(item)
    return bool(group and group.is_undrawn())


def are_set(block: Any) -> bool:
    """Tells whether the block has any setting of its own."""
    return any(map(_names_set, groups(block)))


def _value_of(group: Any, name: str) -> Any:
    value = getattr(group, name)
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return (+value,)  # A bool becomes an int.
    return tuple(+number for number in value)


def write(block: Any, attributes: "Attributes") -> None:
    """Sets those of the block's settings that are among the attributes."""
    kind: type = type(block)
    with quietly():
        for pointer, group_type in _pointers(kind, "ATTRIBUTES"):
            names = attributes.keys() & group_type.ATTRIBUTES
            group = getattr(block, pointer) if names else None
            for name in names:
                value = attributes[name]
                if isinstance(value, str):
                    setattr(group, name, displayable(value))
                else:
                    setattr(group, name, value if len(value) > 1 else value[0])


def clear(block: Any) -> None:
    """Takes back all of the block's settings."""
    for group in groups(block):
        for name in group.ATTRIBUTES:
            group.property_unset(name)


def read(block: Any, base: "Attributes") -> "Attributes":
    """Returns the base's attributes, with the settings that the block has."""
    attributes = dict(base)
    for group in groups(block):
        for name in _names_set(group):
            value, before = _value_of(group, name), base.get(name)
            if not (isinstance(before, str) and displayable(before) == value):
                attributes[name] = value
    return attributes


def rest_value(block: Bone | Object, name: str) -> tuple[float, ...] | None:
    """Returns a keyable property while no clip keys it, or None if it is not ours."""
    kind: type = type(block)
    for pointer, group_type in _pointers(kind, "ATTRIBUTES"):
        if name in group_type.ATTRIBUTES:
            return _value_of(getattr(block, pointer), name)
    return (0.0,) if name.startswith(stored.SHAPE_PREFIX) else None


def set_posed(bone: PoseBone | Object, name: str, value: tuple[float, ...]) -> None:
    if len(value) == 1:
        bone[name] = float(value[0])
    elif name in bone:
        bone[name][:] = value  # A new array would leave the curves that point into it dangling.
    else:
        bone[name] = value
