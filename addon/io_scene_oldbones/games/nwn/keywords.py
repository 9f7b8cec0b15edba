"""Reads the core's table of the keywords that users may edit."""

from functools import cache
from typing import NamedTuple

from oldbones import _core


class Setting(NamedTuple):
    name: str
    owners: list[str]
    kind: str
    fallback: float
    keyable: bool


_ALL = [Setting(row[0], row[1].split(), *row[2:]) for row in _core.settings("nwn-ascii")]


NODE_TYPES = next(setting.owners for setting in _ALL if "dummy" in setting.owners)
MESH_TYPES = next(setting.owners for setting in _ALL if setting.name == "alpha")


@cache
def of(*owners: str) -> list[Setting]:
    return [setting for setting in _ALL if set(owners) & set(setting.owners)]


@cache
def keyable(node_type: str) -> list[Setting]:
    return [setting for setting in of(node_type) if setting.keyable]
