"""Finds the files that an MD5 does not name: its animations, and the skins that Quake numbers."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from . import _core, _files
from ._errors import Error
from ._resolver import Resolver, folded

_MESH, _ANIMATION, _SCALES = ".md5mesh", ".md5anim", ".md5scale"
# The core asks for a shader's skins by a name with this ending.
_NUMBERED = "_##_##"
_SKIN_KINDS = (".png", ".tga", ".jpg", ".pcx", ".lmp")
_MOST_SKINS, _MOST_PICTURES = 32, 4
#: Companions go by their names in lower case, so this one lists how they are spelt.
SPELLINGS = "spellings:"


def is_asked_by(name: str) -> bool:
    return name.endswith(_NUMBERED)


def is_only_named(path: Path) -> bool:
    """Tells whether the core needs to know only that the file is there, as of most images."""
    return path.suffix.lower() in _SKIN_KINDS[:-1]


def _skins(resolver: Resolver, start: str) -> Iterator[Path]:
    for skin in range(_MOST_SKINS):
        for picture in range(_MOST_PICTURES):
            name = f"{start}_{skin:02}_{picture:02}"
            # The engines take the first kind, but the others are the model's files too.
            paths = list(filter(None, (resolver.find(name + kind) for kind in _SKIN_KINDS)))
            if not (paths or picture):
                return
            if not paths:
                break
            yield from paths


def _owner(stem: str, meshes: set[str]) -> str:
    """Returns the longest of the meshes' stems that an animation's is, or starts with as a word."""
    ends = (end for end in range(len(stem), 0, -1) if not stem[end : end + 1].isalnum())
    return next((stem[:end] for end in ends if stem[:end] in meshes), "")


def _beside(resolver: Resolver, name: str) -> Path | None:
    """Returns a file of the model's folder. In a game, any of its archives may hold that."""
    is_in_game = resolver.place_in_game() is not None
    return (resolver if is_in_game else resolver.only_from(resolver.folder)).find(name)


def _animations(resolver: Resolver, data: bytes, name: str) -> list[Path]:
    stem = Path(name).stem
    meshes = {folded(each.stem) for each in resolver.entries(resolver.folder, [_MESH])}
    meshes.add(folded(stem))
    nearby = {
        folded(path.name): path
        for path in resolver.entries(resolver.folder, [_ANIMATION])
        if _owner(folded(path.stem), meshes) in ("", folded(stem)) and _files.is_file(path)
    }
    if own := _beside(resolver, stem + _ANIMATION):
        nearby[folded(own.name)] = own
    texts = {}
    for path in nearby.values():
        # Such a file may be anyone's, so one that can't be read is no fault of the model's.
        with suppress(*(() if path == own else (Error, OSError))):
            texts[path.name] = _files.read(path)
    return [nearby[folded(each)] for each in _core.adopted(data, name, texts)]


def files_of(data: bytes, name: str, asked: tuple[str, ...], resolver: Resolver) -> list[Path]:
    """Returns those files of a model. `asked` are the names that the core has said it needs."""
    is_lone = name.lower().endswith(_ANIMATION)
    found = [] if is_lone else _animations(resolver, data, name)
    stems = [Path(name).stem] if is_lone else [each.stem for each in found]
    found += filter(None, (_beside(resolver, stem + _SCALES) for stem in stems))
    for each in filter(is_asked_by, asked):
        found += _skins(resolver, each.removesuffix(_NUMBERED))
    return found
