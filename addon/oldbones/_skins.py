"""Finds the images that Quake II's engines take by the name of a skin, or of a player's folder."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from . import _core, _files, _layers, _players, _textures
from ._errors import Error
from ._parts import Copy
from ._resolver import Resolver, folded, parts_of


def _relatives(resolver: Resolver, skin: Path) -> Iterator[Path]:
    """Yields a PCX's twins in full colour, and its icon."""
    for end in (*_textures.TWINS, _players.ICON) if skin.suffix.lower() == ".pcx" else ():
        if (path := resolver.entry(skin.parent, skin.stem + end)) and _files.is_file(path):
            yield path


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
    is_player = _players.is_player(document, name)
    is_held = _players.is_held(Path(name)) and bool(here.entry(here.folder, _players.PLAYER))

    def is_moved(texture: str) -> bool:
        # A weapon may show one of the game's skins, but one from its player's folder stays with it.
        own = _textures.find(here, texture) if is_held else None
        must_be_beside = is_player or bool(own and own.parent == here.folder)
        return moves and not _is_at_its_path(texture, there, must_be_beside)

    found = [replace(each, is_moved=is_moved(each.texture)) for each in copies]
    unnamed = _players.skins_in(here) if moves and is_player else []
    with suppress(Error):  # The model is saved without an image that can't be read.
        for path in (p for p in unnamed if not any(each.name == p.name for each in copies)):
            found.append(Copy(texture=path.name, name=path.name, bytes=_files.read(path)))
        for copy in list(found):
            own = _textures.find(here, copy.texture or copy.name)
            for path in _relatives(here, own) if own and own.name == copy.name else ():
                found.append(replace(copy, name=path.name, bytes=_files.read(path)))
    return found


def with_glows(copies: list[Copy], source: Path, target: Resolver) -> list[Copy]:
    """Returns a replacement's copies of skins with their fullbright layers."""
    here, there = (
        target.only_from(source.parent, target.search[1:]),
        target.only_from(target.folder, _layers.behind(target.folder)),
    )
    moves = not _files.is_same(source.parent, target.folder)
    found = [
        replace(each, is_moved=moves and not _is_at_its_path(each.texture, there, False))
        for each in copies
    ]
    with suppress(Error):  # The model is saved without an image that can't be read.
        for copy in list(found):
            own = _textures.find(here, copy.texture)
            if own and (glow := _textures.glow_of(here, own)):
                found.append(replace(copy, name=glow.name, bytes=_files.read(glow)))
    return found
