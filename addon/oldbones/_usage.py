"""Finds out which files a model uses, and whether another model uses one too."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from . import _core, _files, _game_folder, _mtr, _textures
from ._errors import Error
from ._formats import FORMATS, LIST_EXTENSIONS, all_extensions, usual_extensions
from ._loading import Source
from ._resolver import Resolver, folded

_TEXTURE_NOTES = all_extensions(lambda each: each.texture_note_extensions)
_MATERIALS = all_extensions(lambda each: each.material_extensions)
_TEXTURE_USERS = (*usual_extensions(lambda each: each.names_textures), *_MATERIALS)
_PART_USERS = usual_extensions(lambda each: each.part_extensions)
_PATH_USERS = usual_extensions(lambda each: each.uses_paths)
GAME_FOLDER_USERS = usual_extensions(lambda each: each.uses_game_folder)
_SPELLING_OUT_TEXTURES = usual_extensions(lambda each: each.spells_out_textures)


class Use(NamedTuple):
    #: The model looks the file up by this name.
    name: str
    path: Path


def _skin_of_unskinned(handle: _core.Handle, path: Path, resolver: Resolver) -> list[Use]:
    format, _, models = _core.outline(handle)
    if not FORMATS[format].guesses_skin or models[0][-1]["materials"]:
        return []
    # Of several files with one stem it takes the PCX first, as a path to one would.
    return [Use(f"{s.stem}.pcx", s) for s in _textures.in_folder(resolver, path.stem)[:1]]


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


def files_of(model: Path, resolver: Resolver, with_unnamed: bool = True) -> list[Use]:
    """Lists the files that a model uses. Of a damaged one they are those that can still be told.

    `with_unnamed` adds the texture that is shown on an MD2 that names no skin, and skins' twins.
    """
    uses: list[Use] = []
    with suppress(Error):
        data = _files.read(model)
        if model.suffix.lower() in _MATERIALS:
            return list(_textures_named(_core.texture_keywords(data).values(), resolver))
        names = [name for name in _core.needs(data, model.name, False) if "*." not in name]
        found = {name: path for name in names if (path := resolver.find(name))}
        uses += [Use(*each) for each in found.items()]
        format = _core.format_of(data)
        if not (format and FORMATS[format].names_textures):
            return uses
        # A Neverwinter Nights model reads well without its supermodels.
        source = (
            Source.at(model) if model.suffix.lower() in LIST_EXTENSIONS else Source(model, data, {})
        )
        handle = source.read()[0]
        uses += _textures_named(_core.texture_names(handle, format), resolver)
        uses += _materials_named(_core.needs_to_write(handle, format, model.name), resolver)
        uses += _skin_of_unskinned(handle, model, resolver) if with_unnamed else ()
        if with_unnamed and FORMATS[format].uses_game_folder:
            twins = [twin for use in uses for twin in _textures.twins_of(resolver, use.path)]
            uses += [Use(twin.name, twin) for twin in twins]
    return uses


def is_for_textures(name: str) -> bool:
    return _textures.is_image_file(name) or name.lower().endswith(_TEXTURE_NOTES)


def _kinds_that_may_use(file: Path) -> tuple[str, ...]:
    if is_for_textures(file.name):
        return _TEXTURE_USERS
    # A companion that is neither a texture nor a part goes by one model's own name.
    return usual_extensions(lambda each: file.suffix.lower() in each.part_extensions)


def _subfolders(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            return [Path(entry.path) for entry in entries if entry.is_dir()]
    except OSError:
        return []


def _may_name(model: Path, stem: str) -> bool:
    """Returns whether a model may name a file with this stem, without parsing the model.

    An .mdl spells out its textures, so the thousands in an override folder are quick to rule out.
    """
    if model.suffix.lower() not in _SPELLING_OUT_TEXTURES:
        return True
    part = max(re.findall(r"[ -~]+", stem), key=len, default="").encode()
    try:
        return part in _core.text_of(_files.read(model)).lower()
    except Error:
        return False


class Neighbours:
    """Knows the models around the targets of one or many saves.

    They are those in a target's folder, one folder up or down, anywhere among the models of a
    Quake II game that it is in, and the `inputs`.
    """

    def __init__(self, inputs: Iterable[Path] = (), is_batch: bool = False) -> None:
        self._inputs = [path.absolute() for path in inputs]
        self._is_batch = is_batch
        self._around: dict[Path, dict[Path, None]] = {}
        self._uses: dict[Path, dict[str, list[Use]]] = {}
        self._resolvers: dict[Path, Resolver] = {}

    def _resolver(self, folder: Path) -> Resolver:
        return self._resolvers.setdefault(folder, Resolver(folder))

    def _models_around(self, folder: Path) -> dict[Path, None]:
        if folder not in self._around:
            resolver = self._resolver(folder)
            found = resolver.entries(folder, (*_TEXTURE_USERS, *_PART_USERS))
            for other in (folder.parent, *_subfolders(folder)):
                found += resolver.entries(other, _PATH_USERS)
            if game := _game_folder.around(resolver):
                trees = (resolver.entry(game, name) for name in _game_folder.MODEL_FOLDERS)
                paths = (path for tree in trees if tree for path in tree.rglob("*"))
                found += [path for path in paths if path.suffix.lower() in GAME_FOLDER_USERS]
            self._around[folder] = dict.fromkeys([*self._inputs, *found])
        return self._around[folder]

    def _uses_by_stem(self, model: Path) -> dict[str, list[Use]]:
        if model not in self._uses:
            self._uses[model] = {}
            for use in files_of(model, self._resolver(model.parent)) if model.is_file() else ():
                self._uses[model].setdefault(folded(use.path.stem), []).append(use)
        return self._uses[model]

    def uses_of(self, file: Path, home: Path) -> Iterator[tuple[Path, Use]]:
        """Yields each model that uses a file with this one's stem, and how.

        `home` is the target's folder. A file in another serves all the folders beside its own.
        """
        stem, kinds = folded(file.stem), _kinds_that_may_use(file)
        folders = [home] if file.parent == home else [home, file.parent, file.parent.parent]
        around = (model for folder in folders if kinds for model in self._models_around(folder))
        for model in dict.fromkeys(around):
            if model not in self._uses and not (
                model.suffix.lower() in kinds
                and (self._is_batch or (model.is_file() and _may_name(model, stem)))
            ):
                continue
            yield from ((model, use) for use in self._uses_by_stem(model).get(stem, ()))

    def note_written(self, model: Path) -> None:
        self._uses.pop(model, None)
        self._resolvers.pop(model.parent, None)
        for models in self._around.values():
            models[model] = None
