"""The core's table of formats."""

from pathlib import Path
from typing import NamedTuple

from . import _core
from ._errors import ArgumentError


class Format(NamedTuple):
    name: str
    title: str
    #: The usual one comes first.
    extensions: list[str]
    game: str
    #: Where its models look, in quarter turns from +X.
    facing: int
    metres_per_unit: float
    holds_many: bool
    #: Whether the game has one pool of textures, so that a model's own don't travel with it.
    pools_textures: bool


FORMATS = {row[0]: Format(row[0], row[1], row[2].split(), *row[3:]) for row in _core.formats()}
USUAL_EXTENSIONS = list(dict.fromkeys(format.extensions[0] for format in FORMATS.values()))


def choose(path: Path, own: str, asked: str | None) -> str:
    if asked is not None:
        if asked not in FORMATS:
            raise ArgumentError(f"{path}: no format is named {asked!r}; use {', '.join(FORMATS)}")
        return asked
    fitting = [name for name, each in FORMATS.items() if path.suffix.lower() in each.extensions]
    if not fitting:
        extensions = ", ".join(USUAL_EXTENSIONS)
        raise ArgumentError(f"{path}: its extension tells no format; use {extensions}, or name one")
    kin = [name for name in fitting if own in FORMATS and FORMATS[name].game == FORMATS[own].game]
    return own if own in fitting else (kin or fitting)[0]
