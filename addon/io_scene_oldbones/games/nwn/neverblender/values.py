"""Reads Neverblender's settings as a .blend stores them: enums as numbers, and no defaults."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

from bpy.types import ID, Object

from oldbones import Error

from ....blender import compat
from ....scene.names import without_number

_GROUP = "nvb"


class Choice(NamedTuple):
    """Describes an enum by the word for each of its numbers."""

    words: Mapping[int, str]
    default: int = 0

    @classmethod
    def of(cls, words: str, first: int = 0, default: int | None = None) -> "Choice":
        return cls(dict(enumerate(words.split(), first)), first if default is None else default)


_EMPTY_TYPES = Choice.of("dummy reference patch dwk pwk")
_MESH_TYPES = Choice.of("trimesh danglymesh skin aabb emitter animmesh")


def _plain(word: str) -> str:
    return word.lower().replace("-", "_")


class Values:
    """Holds one group of settings. Each is asked for with its default, whose type it must have."""

    def __init__(self, stored: Any, owner: str, path: str = _GROUP) -> None:
        self.owner, self.path = owner, path
        if not hasattr(stored, "keys"):
            self._refuse("", "a group of settings")
        self.stored = stored

    def _refuse(self, name: str, wanted: str) -> NoReturn:
        path = f"{self.path}.{name}" if name else self.path
        raise Error(f'the setting {path} of "{self.owner}" must be {wanted}')

    def __contains__(self, name: str) -> bool:
        return name in self.stored

    def text(self, name: str, default: str = "") -> str:
        """Returns a name, or nothing for the game's NULL."""
        value = self.stored.get(name, default)
        value = value.name if isinstance(value, ID) else value or ""
        if not isinstance(value, str):
            self._refuse(name, "text")
        return "" if value.strip().lower() == "null" else str(value.strip())

    def number(self, name: str, default: float) -> float:
        value = self.stored.get(name, default)
        if not (isinstance(value, int | float) and math.isfinite(value)):
            self._refuse(name, "a number")
        return float(value)

    def numbers(self, name: str, default: float | tuple[float, ...]) -> tuple[float, ...]:
        """Returns the value as the core's attribute, of ints if the default is one."""
        if not isinstance(default, tuple):
            number = self.number(name, default)
            return (number if isinstance(default, float) else round(number),)
        value = self.stored.get(name, default)
        found = list(value)[: len(default)] if hasattr(value, "__len__") else []
        if len(found) < len(default) or not all(isinstance(v, int | float) for v in found):
            self._refuse(name, f"{len(default)} numbers")
        return tuple(map(float, found))

    def word(self, name: str, choice: Choice) -> str:
        """Returns an enum's word. A script may have stored that in place of its number."""
        value = self.stored.get(name, choice.default)
        for number, word in choice.words.items():
            if value == number or (isinstance(value, str) and _plain(value) == _plain(word)):
                return word
        self._refuse(name, "one of " + ", ".join(f"{n} ({w})" for n, w in choice.words.items()))

    def group(self, name: str) -> "Values":
        return Values(self.stored.get(name, {}), self.owner, f"{self.path}.{name}")

    def rows(self, name: str) -> list["Values"]:
        value = self.stored.get(name, [])
        if isinstance(value, str) or hasattr(value, "keys") or not hasattr(value, "__len__"):
            self._refuse(name, "a list")
        return [Values(row, self.owner, f"{self.path}.{name}[{i}]") for i, row in enumerate(value)]


def of(block: ID) -> Values:
    groups = (Values(each, block.name).stored for each in compat.stored_values(block, _GROUP))
    return Values({name: value for group in groups for name, value in group.items()}, block.name)


def has_group(block: ID) -> bool:
    return bool(compat.stored_values(block, _GROUP))


def has_some(block: ID) -> bool:
    """Tells whether any setting was made. Merely showing a group or a list stores an empty one."""
    groups = (each for each in compat.stored_values(block, _GROUP) if hasattr(each, "keys"))
    found = (value for group in groups for value in group.values())
    return any(not hasattr(value, "__len__") or len(value) for value in found)


def node_name(item: Object) -> str:
    return "_".join(without_number(item.name).split()) or "_"


def type_of(item: Object) -> str:
    """Returns the type of its node, or "pwk" or "dwk" for the Empty that holds a walkmesh."""
    if item.type == "LIGHT":
        return "light"
    if hasattr(item.data, "materials"):
        return of(item).word("meshtype", _MESH_TYPES)
    if item.type != "EMPTY":
        return "dummy"
    stated, ending = of(item).word("emptytype", _EMPTY_TYPES), node_name(item).lower()[-4:]
    if stated == "dummy" and item.parent and ending in ("_pwk", "_dwk"):
        return ending[1:]
    return "dummy" if stated == "patch" else stated


def is_in_walkmesh(item: Object) -> bool:
    """Tells whether it goes into a .pwk or .dwk."""
    parent = item.parent
    return bool(parent) and (type_of(parent) in ("pwk", "dwk") or is_in_walkmesh(parent))


def is_drawn(item: Object) -> bool:
    """Tells whether the game draws its faces."""
    is_surface = type_of(item) not in ("aabb", "emitter") and not is_in_walkmesh(item)
    return is_surface and bool(of(item).number("render", 1))
