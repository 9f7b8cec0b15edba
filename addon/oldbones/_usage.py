"""Finds out which files a model uses."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from . import _core, _files, _mtr, _originals, _textures
from ._errors import Error
from ._formats import FORMATS, LIST_EXTENSIONS, all_extensions, usual_extensions
from ._loading import Source, adopted_paths, needs
from ._resolver import Resolver, folded, parts_of

_TEXTURE_NOTES = all_extensions(lambda each: each.texture_note_extensions)
_MATERIALS = all_extensions(lambda each: each.material_extensions)
GAME_FOLDER_USERS = usual_extensions(lambda each: each.uses_game_folder)
#: This stands for the stem of a texture that other files decide on. No real stem has a slash.
ANY_TEXTURE = "/"
#: This does the same for a part that is no texture.
ANY_PART = "/part"


class Use(NamedTuple):
    #: The model looks the file up by this name.
    name: str
    path: Path


def _is_unskinned(handle: _core.Handle) -> bool:
    format, _, models = _core.outline(handle)
    return FORMATS[format].guesses_skin and not models[0][-1]["materials"]


def _skin_of_unskinned(handle: _core.Handle, path: Path, resolver: Resolver) -> list[Use]:
    skin = _textures.likeliest_skin(resolver, path.stem) if _is_unskinned(handle) else None
    # Of several files with one stem it takes the PCX first, as a path to one would.
    return [Use(f"{skin.stem}.pcx", skin)] if skin else []


def _textures_named(names: Iterable[str], resolver: Resolver) -> Iterator[Use]:
    for name in dict.fromkeys(filter(None, names)):
        if texture := _textures.find(resolver, name):
            yield Use(name, texture)
        for note in (name + extension for extension in _TEXTURE_NOTES):
            if found := resolver.find(note):
                yield Use(note, found)


def _materials_named(names: Iterable[str], resolver: Resolver) -> Iterator[Use]:
    """Yields the MTR files among the names, and the textures that those name in turn."""
    for name in dict.fromkeys(filter(_mtr.is_mtr, names)):
        if found := resolver.find(name):
            yield Use(name, found)
            yield from files_of(found, resolver)


def textures_of(
    handle: _core.Handle, model: Path, resolver: Resolver, with_unnamed: bool = True
) -> list[Use]:
    """Lists the images that a loaded model shows, and the files that describe them."""
    format = _core.format_name(handle)
    uses = list(_textures_named(_core.texture_names(handle, format), resolver))
    uses += _materials_named(_core.needs_to_write(handle, format, model.name), resolver)
    uses += _skin_of_unskinned(handle, model, resolver) if with_unnamed else ()
    if with_unnamed and FORMATS[format].uses_game_folder:
        twins = [twin for use in uses for twin in _textures.twins_of(resolver, use.path)]
        uses += [Use(twin.name, twin) for twin in twins]
    return uses


def files_of(model: Path, resolver: Resolver, with_unnamed: bool = True) -> list[Use]:
    """Lists the files that a model uses. Of a damaged one they are those that can still be told.

    `with_unnamed` adds the texture that is shown on an MD2 that names no skin, and skins' twins.
    """
    uses: list[Use] = []
    with suppress(Error):
        data = _files.read(model)
        if model.suffix.lower() in _MATERIALS:
            return list(_textures_named(_core.texture_keywords(data).values(), resolver))
        asked = needs(data, model.name)
        names = [name for name in asked if "*." not in name and not _originals.is_asked_by(name)]
        found = {name: path for name in names if (path := resolver.find(name))}
        uses += [Use(*each) for each in found.items()]
        uses += [Use(each.name, each) for each in adopted_paths(data, model.name, asked, resolver)]
        format = _core.format_of(data)
        if not (format and FORMATS[format].names_textures):
            return uses
        # A Neverwinter Nights model reads well without its supermodels.
        is_whole = model.suffix.lower() in LIST_EXTENSIONS or FORMATS[format].replaces
        source = Source.at(model) if is_whole else Source(model, data, {})
        uses += textures_of(source.read()[0], model, resolver, with_unnamed)
    return uses


def stems_named_by(model: Path) -> set[str]:
    """Returns the folded stems of the files that a model could use, by its own bytes alone."""
    names, stems = list[str](), set[str]()
    with suppress(Error):
        data = _files.read(model) if _files.is_file(model) else b""
        format = _core.format_of(data)
        if model.suffix.lower() in _MATERIALS:
            names += _core.texture_keywords(data).values()
        else:
            names += needs(data, model.name)
        if model.suffix.lower() in LIST_EXTENSIONS:
            stems |= {ANY_TEXTURE} if names else set()
        elif format and FORMATS[format].adopts_files:
            stems |= {ANY_TEXTURE, ANY_PART}
        elif format and FORMATS[format].names_textures:
            handle = Source(model, data, {}).read()[0]
            names += _core.texture_names(handle, format)
            names += _core.needs_to_write(handle, format, model.name)
            stems |= {ANY_TEXTURE} if _is_unskinned(handle) or FORMATS[format].replaces else set()
    lasts = {folded(last) for name in names for last in parts_of(name)[-1:]}
    return stems | lasts | {PurePosixPath(last).stem for last in lasts}


def is_for_textures(name: str) -> bool:
    return _textures.is_image_file(name) or name.lower().endswith(_TEXTURE_NOTES)
