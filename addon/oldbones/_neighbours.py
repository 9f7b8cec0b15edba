"""Finds out whether another model uses a file too."""

import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from weakref import WeakKeyDictionary

from . import _files, _game_folder, _observing, _usage
from ._formats import all_extensions, usual_extensions
from ._listing import WatchedListing
from ._mentions import Mentions
from ._resolver import Resolver, folded
from ._usage import Use

_MATERIALS = all_extensions(lambda each: each.material_extensions)
_TEXTURE_USERS = (*usual_extensions(lambda each: each.names_textures), *_MATERIALS)
_PART_USERS = usual_extensions(lambda each: each.part_extensions)
_PATH_USERS = usual_extensions(lambda each: each.uses_paths)

_Extensions = tuple[str, ...]
# An index comes with the folder that its models' paths start from.
_Indexes = list[tuple[Path, Mentions]]

# These outlast a save, for as long as their folders are watched.
_lasting: WeakKeyDictionary[WatchedListing, dict[_Extensions, Mentions]] = WeakKeyDictionary()


def _kinds_that_may_use(file: Path) -> _Extensions:
    # A companion that is neither a texture nor a part goes by one model's own name.
    kinds = usual_extensions(lambda each: file.suffix.lower() in each.part_extensions)
    return (*_TEXTURE_USERS, *kinds) if _usage.is_for_textures(file.name) else kinds


def _keys_of(file: Path) -> list[str]:
    """Returns keys of which a file shares one with any link to it, and with its folder's namesakes.

    Its stem alone would not do in a batch, where every model may have a skin.pcx of its own.
    """
    keys = [f"{file.parent}/{folded(file.stem)}", os.path.realpath(file)]
    return [*keys, f"/{identity}"] if (identity := _files.identity(file)) else keys


def _lasting_index(listing: WatchedListing, extensions: _Extensions) -> Mentions:
    indexes = _lasting.setdefault(listing, {})
    mentions = indexes.setdefault(extensions, Mentions.lasting(_usage.stems_named_by))
    mentions.add(listing.take_changes(extensions))
    return mentions


def _tree(resolver: Resolver, folder: Path) -> Iterator[Path]:
    yield folder
    for inner in resolver.subfolders(folder):
        yield from () if inner.is_symlink() else _tree(resolver, inner)


class Neighbours:
    """Knows the models around the targets of one or many saves.

    They are those in a target's folder, one folder up or down, anywhere among the models of a
    Quake II game that it is in, and the `inputs`.
    """

    def __init__(self, inputs: Iterable[Path] = (), is_batch: bool = False) -> None:
        self._is_batch = is_batch
        self._inputs_and_written = self._new_index()
        self._inputs_and_written.add(str(path.absolute()) for path in inputs)
        self._indexes: dict[tuple[str, Path], _Indexes] = {}
        self._uses: dict[Path, dict[str, list[Use]]] = {}
        self._resolvers: dict[Path, Resolver] = {}

    def _new_index(self) -> Mentions:
        def keys_of_uses(model: Path) -> Iterator[str]:
            uses = (use for each in self._uses_by_stem(model).values() for use in each)
            return (key for use in uses for key in _keys_of(use.path))

        return Mentions(keys_of_uses, math.inf if self._is_batch else 0)

    def _resolver(self, folder: Path) -> Resolver:
        return self._resolvers.setdefault(folder, Resolver(folder))

    def _index(self, home: Path, folders: Iterable[Path], extensions: _Extensions) -> _Indexes:
        resolver, own = self._resolver(home), self._new_index()
        indexes = [(home, own)]
        for folder in folders:
            listing = resolver.listing(folder)
            if isinstance(listing, WatchedListing) and not self._is_batch:
                indexes.append((folder, _lasting_index(listing, extensions)))
            else:
                own.add(map(str, resolver.entries(folder, extensions)))
        return indexes

    def _indexes_around(self, folder: Path) -> _Indexes:
        resolver, known = self._resolver(folder), self._indexes
        if ("above", folder.parent) not in known:
            known["above", folder.parent] = self._index(folder, [folder.parent], _PATH_USERS)
        if ("around", folder) not in known:
            indexes = self._index(folder, [folder], (*_TEXTURE_USERS, *_PART_USERS))
            indexes += known["above", folder.parent]
            indexes += self._index(folder, resolver.subfolders(folder), _PATH_USERS)
            game = _game_folder.around(resolver)
            if game and ("game", game) not in known:
                tops = (resolver.entry(game, name) for name in _game_folder.MODEL_FOLDERS)
                folders = (each for top in tops if top for each in _tree(resolver, top))
                known["game", game] = self._index(folder, folders, _usage.GAME_FOLDER_USERS)
            known["around", folder] = indexes + (known["game", game] if game else [])
        return known["around", folder]

    def _uses_by_stem(self, model: Path) -> dict[str, list[Use]]:
        if model not in self._uses:
            uses: dict[str, list[Use]] = {}
            resolver = self._resolver(model.parent)
            for use in _usage.files_of(model, resolver) if _files.is_file(model) else ():
                uses.setdefault(folded(use.path.stem), []).append(use)
            self._uses[model] = uses
        return self._uses[model]

    def _uses_of(self, file: Path, home: Path) -> Iterator[tuple[Path, Use]]:
        stem, kinds = folded(file.stem), _kinds_that_may_use(file)
        also = [
            *_keys_of(file),
            _usage.ANY_TEXTURE if _usage.is_for_textures(file.name) else _usage.ANY_PART,
        ]
        folders = [home] if file.parent == home else [home, file.parent, file.parent.parent]
        around = (index for folder in folders for index in self._indexes_around(folder))
        seen = set()
        for folder, index in [(home, self._inputs_and_written), *around] if kinds else ():
            for model in index.of(folder, stem, kinds, also):
                if model not in seen:
                    seen.add(model)
                    yield from ((model, use) for use in self._uses_by_stem(model).get(stem, ()))

    def uses_of(self, file: Path, home: Path) -> Iterator[tuple[Path, Use]]:
        """Yields each model that uses this file or one of its stem beside it, and how.

        Models that use a file of that stem elsewhere may come too.
        `home` is the target's folder. A file in another serves all the folders beside its own.
        """
        uses = self._uses_of(file, home)
        while True:
            # A save is no less up to date because its neighbours have changed.
            with _observing.into(None):
                found = next(uses, None)
            if not found:
                return
            yield found

    def note_written(self, model: Path) -> None:
        self._uses.pop(model, None)
        self._resolvers.pop(model.parent, None)
        self._inputs_and_written.add([str(model)])
