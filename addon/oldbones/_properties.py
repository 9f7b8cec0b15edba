"""Gives the settings that only one game has, as plain values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from . import _core, _holding, _parts, _values
from ._errors import ArgumentError, MissingError
from ._formats import FORMATS, writable
from ._named import listing

_INT_END, _SHORT_END = 1 << 31, 1 << 15


class Setting(NamedTuple):
    #: This is bool, int, float or str.
    kind: type
    #: It has so many numbers. One is given as it is, and more as a tuple.
    width: int = 1
    fallback: float = 0
    #: A number is at least the first of these, and below the second.
    limits: tuple[float, float] = (-_INT_END, _INT_END)
    is_keyable: bool = False
    #: This says what to do instead, if it can't be assigned.
    advice: str = ""


_BOOL, _FLOAT, _COLOUR = Setting(bool), Setting(float), Setting(float, 3, 1, (0, 1 + 1e-6))
_COUNT, _BOX = Setting(int, limits=(0, _SHORT_END)), Setting(float, 6)
_SPEED = Setting(float, limits=(-_SHORT_END, _SHORT_END))
_SLOT = Setting(int, advice="give the model the name of another slot")
_TOMB_CLIP = {
    **dict.fromkeys(("state", "next_animation", "next_frame"), _COUNT),
    **dict.fromkeys(("speed", "acceleration", "side_speed", "side_acceleration"), _SPEED),
}
_TOMB_MODEL = {"slot": _SLOT, "game": Setting(int, advice="save it with another `game`")}
# These have the settings by the kind of their owner, for a game or for one of its formats.
_TABLES: dict[str, dict[str, dict[str, Setting]]] = {
    "md2": {"model": {"hd": _BOOL, "skin_size": Setting(int, 2, advice="assign a larger image")}},
    "quake-mdl": {
        "model": {"flags": Setting(int), "sync": _BOOL, "eye": Setting(float, 3)},
        "clip": {"group": _BOOL},
    },
    "md3": {
        "model": {
            **dict.fromkeys(("sex", "footsteps"), Setting(str)),
            **dict.fromkeys(("fixed_legs", "fixed_torso"), _BOOL),
            "head_offset": Setting(float, 3),
        },
        "clip": {"loop_frames": _COUNT},
    },
    "tomb": {
        "moveable": _TOMB_MODEL,
        "static": _TOMB_MODEL | {"static_flags": _COUNT, "visibility": _BOX, "collision": _BOX},
        "clip": _TOMB_CLIP,
    },
    "trle-wad": {"material": {"blend_mode": Setting(int, limits=(0, 3))}},
    "wad2": {
        "static": {"shatter": _BOOL, "shatter_sound": Setting(int, 1, -1, (-1, _SHORT_END))},
        "material": {"blend_mode": _COUNT, "two_sided": _BOOL},
        "clip": {"blend_frames": _COUNT},
    },
    "cal3d": {
        "material": {
            **dict.fromkeys(("ambient_colour", "diffuse_colour", "specular_colour"), _COLOUR),
            "specular_power": _FLOAT,
        }
    },
    "picotron": {"node": {"sprite": Setting(float, 1, -1, is_keyable=True, advice="key it")}},
    "picotron-anim": {"model": {"gfx": Setting(str, advice="a save writes the path of its bank")}},
}
_KINDS = {"bool": bool, "int": int, "float": float, "colour": float, "text": str}


@cache
def settings_of(format: str, owner: str) -> dict[str, Setting]:
    """`owner` is a kind of part, or of Tomb Raider's models, or a type of Aurora's nodes."""
    keys = (FORMATS[format].game, writable(format))
    tables = (_TABLES.get(key, {}).get(owner, {}) for key in keys)
    return {name: setting for table in tables for name, setting in table.items()} | {
        name: Setting(_KINDS[kind], 3 if kind == "colour" else 1, fallback, is_keyable=is_keyable)
        for name, owners, kind, fallback, is_keyable in _core.settings(format)
        if owner in owners.split()
    }


def settings_of_node(format: str, node: _parts.Node) -> dict[str, Setting]:
    if "node_type" not in node.attributes:
        return settings_of(format, "node")
    kind = Setting(str, advice="a node's type follows from its mesh")
    return {"node_type": kind} | settings_of(format, str(node.attributes["node_type"]))


def _plain(setting: Setting, stored: Any) -> Any:
    if setting.kind is str:
        return stored or ""
    numbers = tuple(map(setting.kind, stored or (setting.fallback,) * setting.width))
    return numbers if setting.width > 1 else numbers[0]


def _stored(format: str, name: str, setting: Setting, value: Any) -> Any:
    if setting.kind is str:
        is_empty = isinstance(value, str) and value.lower() in ("", "null")
        return "" if is_empty else _holding.require_name(format, "setting", value)
    shape = (setting.width,) if setting.width > 1 else ()
    numbers = _values.floats(value, shape, name, np.float64).reshape(-1)
    low, end = (0, 2) if setting.kind is bool else setting.limits
    if setting.kind is not float and (numbers % 1).any():
        raise ArgumentError(f"{name} must be a whole number, not {value!r}")
    if (numbers < low).any() or (numbers >= end).any():
        most = end - 1 if setting.kind is not float else round(end)
        raise ArgumentError(f"{name} must be from {low} to {most}, not {value!r}")
    return tuple(map(float if setting.kind is float else int, numbers))


class Special(NamedTuple):
    """Translates a property's one value, from the record's to a script's and back."""

    get: Callable[[Any], Any] = lambda value: value
    put: Callable[[Any], Any] = lambda value: value


class Properties(MutableMapping[str, Any]):
    """Has all the settings that the game knows for a model or a part, also those at their default.

    An assignment is an edit, and `del` gives a setting its default again.
    """

    __slots__ = ("_editing", "_format", "_record", "_settings", "_specials")

    def __init__(
        self,
        format: str,
        record: _parts.Model | _parts.Node | _parts.Material | _parts.Clip,
        settings: Mapping[str, Setting],
        editing: Callable[[], AbstractContextManager[None]],
        specials: Mapping[str, Special] | None = None,
    ) -> None:
        self._format, self._record, self._settings = format, record, settings
        self._editing, self._specials = editing, specials or {}

    def __repr__(self) -> str:
        return repr(dict(self))

    def __len__(self) -> int:
        return len(self._settings)

    def __iter__(self) -> Iterator[str]:
        return iter(self._settings)

    def _setting(self, name: str) -> Setting:
        if name not in self._settings:
            raise MissingError(f"there is no property {name!r}; there are: {listing([*self])}")
        return self._settings[name]

    def __getitem__(self, name: str) -> Any:
        value = _plain(self._setting(name), self._record.attributes.get(name))
        return self._specials.get(name, Special()).get(value)

    def __setitem__(self, name: str, value: Any) -> None:
        setting = self._setting(name)
        if isinstance(value, str | int | float | tuple) and value == self[name]:
            return
        with self._editing():
            if setting.advice:
                raise ArgumentError(f"{name} can't be assigned; {setting.advice}")
            stored = _stored(self._format, name, setting, value)
            if name in self._specials:
                plain = self._specials[name].put(_plain(setting, stored))
                stored = plain if setting.kind is str else (plain,)
            self._record.attributes[name] = stored

    def __delitem__(self, name: str) -> None:
        self[name] = _plain(self._setting(name), None)
