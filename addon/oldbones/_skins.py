"""Finds the images that Quake II's engines take by the name of a skin, or of a player's folder."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from . import _core, _files, _textures
from ._errors import Error
from ._parts import Copy
from ._resolver import Resolver, folded, parts_of

_ICON = "_i.pcx"
_HELD = ("weapon", "w_", "a_")


def _relatives(resolver: Resolver, skin: Path) -> Iterator[Path]:
    """Yields a PCX's twins in full colour, and its icon."""
    for end in (*_textures.TWINS, _ICON) if skin.suffix.lower() == ".pcx" else ():
        if (path := resolver.entry(skin.parent, skin.stem + end)) and path.is_file():
            yield path


def _unnamed(document: _core.Handle, model: Path, resolver: Resolver) -> list[Path]:
    """Returns the skins of a model that names none: a player's, or else one of its own name."""
    if any(_core.texture_names(document, "md2")):
        return []
    if "weapon.md2" not in _core.needs_to_write(document, "md2", model.name):
        images = _textures.in_folder(resolver, model.stem)[:1]
        return [path for path in images if folded(path.stem) == folded(model.stem)]
    images = resolver.entries(model.parent, [".pcx"])
    return [
        p
        for p in images
        if not (folded(p.name).endswith(_ICON) or folded(p.name).startswith(_HELD))
    ]


def _is_at_its_path(texture: str, resolver: Resolver) -> bool:
    """Tells whether the texture's path leads the game to a file, from a model in that folder."""
    steps = [folded(step) for step in parts_of(texture)[:-1]]
    own = [folded(step) for step in resolver.folder.parts]
    found = _textures.find(resolver, texture)
    return bool(steps) and (
        own[-len(steps) :] == steps or bool(found and found.parent != resolver.folder)
    )


def with_relatives(
    copies: list[Copy], document: _core.Handle, source: Path, name: str, target: Resolver
) -> list[Copy]:
    """Returns an MD2's copies of skins with all that must go along to its new `name`."""
    here, there = (
        target.only_from(source.parent, target.search[1:]),
        target.only_from(target.folder),
    )
    moves = not _files.is_same(source.parent, target.folder)
    found = [replace(c, is_moved=moves and not _is_at_its_path(c.texture, there)) for c in copies]
    with suppress(Error):  # The model is saved without an image that can't be read.
        for path in (
            _unnamed(document, source, here)
            if moves and folded(name) == folded(source.name)
            else ()
        ):
            if not any(each.name == path.name for each in copies):
                found.append(Copy(texture=path.name, name=path.name, bytes=_files.read(path)))
        for copy in list(found):
            own = _textures.find(here, copy.texture or copy.name)
            for path in _relatives(here, own) if own and own.name == copy.name else ():
                found.append(replace(copy, name=path.name, bytes=_files.read(path)))
    return found
