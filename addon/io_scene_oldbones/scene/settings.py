"""A game's settings: property groups whose properties are named like the core's attributes.

A keyable setting is on the bone, as its rest value. Clips key a like-named property of the
pose bone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from bpy.types import Bone, PoseBone

from . import stored
from .names import displayable

if TYPE_CHECKING:
    from oldbones._parts import Attributes

#: Each game adds (type of block, name of its pointer, property group). The group has `ATTRIBUTES`.
GROUPS: list[tuple[type, str, Any]] = []
_importing: list[bool] = []


def is_importing() -> bool:
    """Update callbacks are for the user's edits."""
    return bool(_importing)


@contextmanager
def _quietly() -> Iterator[None]:
    _importing.append(True)
    try:
        yield
    finally:
        _importing.pop()


@cache
def _pointers(kind: type) -> list[str]:
    return [pointer for owner, pointer, _ in GROUPS if issubclass(kind, owner)]


def groups(block: Any) -> Iterator[Any]:
    kind: type = type(block)
    return (getattr(block, pointer) for pointer in _pointers(kind))


def _value_of(group: Any, name: str) -> Any:
    value = getattr(group, name)
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return (+value,)  # a bool becomes an int
    return tuple(+number for number in value)


def show(block: Any, attributes: "Attributes") -> None:
    with _quietly():
        for group in groups(block):
            for name in attributes.keys() & group.ATTRIBUTES:
                value = attributes[name]
                setattr(
                    group,
                    name,
                    displayable(value)
                    if isinstance(value, str)
                    else value
                    if len(value) > 1
                    else value[0],
                )


def read(block: Any, base: "Attributes") -> "Attributes":
    """The base's attributes, with the settings that the block has."""
    attributes = dict(base)
    for group in groups(block):
        for name in filter(group.is_property_set, group.ATTRIBUTES):
            value, before = _value_of(group, name), base.get(name)
            if not (isinstance(before, str) and displayable(before) == value):
                attributes[name] = value
    return attributes


def rest_value(bone: Bone, name: str) -> tuple[float, ...] | None:
    """What a pose bone's property is while no clip keys it. None if it is not ours."""
    for group in groups(bone):
        if name in group.ATTRIBUTES:
            return _value_of(group, name)
    return (0.0,) if name.startswith(stored.SHAPE_PREFIX) else None


def set_posed(bone: PoseBone, name: str, value: tuple[float, ...]) -> None:
    if len(value) == 1:
        bone[name] = float(value[0])
    elif name in bone:
        bone[name][:] = value  # a new array would leave the curves that point into it dangling
    else:
        bone[name] = value
