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


def _players_skins(resolver: Resolver) -> list[Path]:
    images = {folded(path.name): path for path in resolver.entries(resolver.folder, [".pcx"])}
    return [
        path
        for name, path in images.items()
        if not (name.endswith(_ICON) or name.startswith(_HELD))
    ]


def _namesake(resolver: Resolver, model: Path) -> list[Path]:
    images = _textures.in_folder(resolver, model.stem)[:1]
    return [path for path in images if folded(path.stem) == folded(model.stem)]


def _is_at_its_path(texture: str, resolver: Resolver, must_be_beside: bool) -> bool:
    """Tells whether the texture's path leads the game to a file, from a model in that folder."""
    steps = [folded(step) for step in parts_of(texture)[:-1]]
    own = [folded(step) for step in resolver.folder.parts]
    found = None if must_be_beside else _textures.find(resolver, texture)
    is_elsewhere = bool(found and found.parent != resolver.folder)
    return bool(steps) and (own[-len(steps) :] == steps or is_elsewhere)


def with_relatives(
    copies: list[Copy], document: _core.Handle, source: Path, name: str, target: Resolver
) -> list[Copy]:
    """Returns an MD2's copies of skins with all that must go along to its new `name`."""
    here, there = (
        target.only_from(source.parent, target.search[1:]),
        target.only_from(target.folder),
    )
    moves = not _files.is_same(source.parent, target.folder)
    # Only a player needs a further file to be written, which is his weapon.
    is_player = bool(_core.needs_to_write(document, "md2", name))
    found = [
        replace(each, is_moved=moves and not _is_at_its_path(each.texture, there, is_player))
        for each in copies
    ]
    unnamed = []
    if moves and is_player:
        unnamed = _players_skins(here)
    elif (
        moves
        and folded(name) == folded(source.name)
        and not any(_core.texture_names(document, "md2"))
    ):
        unnamed = _namesake(here, source)
    with suppress(Error):  # The model is saved without an image that can't be read.
        for path in (p for p in unnamed if not any(each.name == p.name for each in copies)):
            found.append(Copy(texture=path.name, name=path.name, bytes=_files.read(path)))
        for copy in list(found):
            own = _textures.find(here, copy.texture or copy.name)
            for path in _relatives(here, own) if own and own.name == copy.name else ():
                found.append(replace(copy, name=path.name, bytes=_files.read(path)))
    return found
