"""Tells which of a game's files are models, and guesses their kinds by their names alone."""

import re
from collections.abc import Container
from pathlib import Path

from . import _core, _files
from ._errors import Error
from ._formats import LIST_EXTENSIONS

# Quake keeps its menus' pictures in a file of this extension, which is Tomb Raider's too.
_SHARED_EXTENSION = ".wad"

_BY_WALKMESH = {".wok": "tile", ".dwk": "door", ".pwk": "placeable"}
_QUAKE_MONSTERS = (
    "army|boss|demon|dog|dragon|eel2?|enforcer|fish|grem|hknight|knight|morph_..|mummy|ogre"
    "|oldone|scor|shalrath|shambler|soldier|s?wrath|tarbaby|wizard|zombie|armabody|armalegs"
)
# The first pattern that fits a name gives its kind.
_PATTERNS = {
    "weapon": r"progs/[gv]_.*|models/weapons2?/.*|players/.*/(weapon|w_\w+|a_grenades)\.md2"
    r"|w[a-z]{4}_[bmt]_\d+\.mdl|ash[a-z]{2}_\d+\.mdl",
    "player": r"progs/player\.md(l|3|5mesh)|(models/)?players/.*",
    "monster": rf"progs/({_QUAKE_MONSTERS})\.md(l|3|5mesh)|models/monsters/.*",
    "item": r"progs/(armor|backpack|end\d|invisibl|invulner|quaddama|suit|[bmw]_[gs]_key)"
    r"\.md(l|3|5mesh)|models/(items|powerups)/.*|(it|helm)_[^/]*\.mdl",
    "creature": r"(c|a)_[^/]*\.mdl|p[fm][a-z]\d+\.mdl",
    "body part": r"p[fm][a-z]\d+_[^/]*\.mdl",
    "effect": r"(fx|v[a-z]{2})_[^/]*\.mdl",
    "placeable": r"(plc|pla|px2|ptm)_[^/]*\.mdl",
    "door": r"t[a-z0-9]*_u?door[^/]*\.mdl",
    "tile": r"t[a-z]{2}\d\d_[^/]*\.mdl",
    "wad": r".*\.wad2?",
    "level": r".*\.(phd|tub|tr[24c])",
    "animation": r".*\.(anim|anm|trw)",
    "sprites": r".*\.gfx",
}
_KINDS = (*_PATTERNS, "other")
_PATTERN = re.compile("|".join(f"(?P<_{i}>{each})" for i, each in enumerate(_PATTERNS.values())))


def needs_a_look(name: str) -> bool:
    """Tells whether files of other kinds have this name's extension too, such as settings."""
    return name.lower().endswith((*LIST_EXTENSIONS, _SHARED_EXTENSION))


def is_model(path: Path) -> bool:
    """Reads a file that `needs_a_look`. One that can't be read counts, to have its fault told."""
    try:
        data = _files.read(path)
        if path.suffix.lower() == _SHARED_EXTENSION:
            return not data.startswith((b"WAD2", b"WAD3", b"IWAD", b"PWAD"))
        return bool(_core.needs(data, path.name, False))
    except Error:
        return True


def kind_of(key: str, keys: Container[str]) -> str:
    """Returns the kind of the model of that folded name, in a game that has those files."""
    for extension, kind in _BY_WALKMESH.items() if key.endswith(".mdl") else ():
        if key[:-4] + extension in keys:
            return kind
    match = _PATTERN.fullmatch(key)
    return _KINDS[int(match.lastgroup[1:]) if match and match.lastgroup else -1]
