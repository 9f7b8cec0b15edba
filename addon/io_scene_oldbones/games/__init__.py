"""Each game's exporters, settings and panels.

A game's settings are property groups whose properties are named like the core's attributes.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import quake

if TYPE_CHECKING:
    from oldbones._parts import Attributes

_GAMES = (quake,)

CLASSES = tuple(cls for game in _GAMES for cls in game.CLASSES)
POINTERS = tuple(pointer for game in _GAMES for pointer in game.POINTERS)


def _settings(block: Any) -> Iterator[tuple[Any, str]]:
    for owner, pointer, group in POINTERS:
        if isinstance(block, owner):
            yield from ((getattr(block, pointer), name) for name in group.ATTRIBUTES)


def _value_of(group: Any, name: str) -> Any:
    value = getattr(group, name)
    numbers = [value] if isinstance(value, int | float) else value
    return tuple(int(number) if isinstance(number, bool) else number for number in numbers)


def show_attributes(block: Any, attributes: "Attributes") -> None:
    for group, name in _settings(block):
        if name in attributes:
            value = attributes[name]
            setattr(group, name, value if len(value) > 1 else value[0])


def read_attributes(block: Any, base: "Attributes") -> "Attributes":
    """The base's attributes, with the settings that the block has."""
    attributes = dict(base)
    for group, name in _settings(block):
        if group.is_property_set(name):
            attributes[name] = _value_of(group, name)
    return attributes
