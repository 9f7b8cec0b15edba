"""Lists the folders and archives of a game, in the order in which its engine looks for a file."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from . import _archives, _files, _gff
from ._errors import Error
from ._formats import FORMATS
from ._resolver import Layer, Resolver, folded

#: A mod of Quake or Quake II lies beside one of these.
BASE_FOLDERS = tuple(
    dict.fromkeys(each.base_folder for each in FORMATS.values() if each.base_folder)
)
# Of two with one name, the kind that comes last here wins.
_QUAKE_ARCHIVES = (".pak", ".pk3", ".pkz")
_NUMBERED = re.compile(r"pak(\d+)\.p..")
_QUAKE_MODEL_FOLDERS = ("progs", "models", "players")
_NWN_LOOSE_FOLDERS = ("development", "override")
# The strongest of each of these comes first.
_KEYS = ("nwn_retail_loc", "nwn_retail", "nwn_base_loc", "nwn_base")
_OLD_KEYS = ("xp3patch", "xp3", "xp2patch", "xp2", "xp1patch", "xp1", "patch", "chitin")
_TEXTURE_PACKS = ("xp2_tex_tpa", "xp1_tex_tpa", "tiles_tpa", "textures_tpa")
_MOST_HAKS = 1024
_PATCH_LINE = re.compile(r"^\s*PatchFile(\d+)\s*=[ \t]*(\S.*?)\s*$", re.I | re.M)
_ALIAS_LINE = re.compile(r"^\s*(HAK|OVERRIDE|DEVELOPMENT|PATCH)\s*=[ \t]*(\S.*?)\s*$", re.I | re.M)


def _below(resolver: Resolver, folder: Path | None, *steps: str) -> Path | None:
    return folder and resolver.below(folder, steps)


def _folders(paths: Iterable[Path | None]) -> list[Path]:
    return [path for path in paths if path and os.path.isdir(path)]


def _archives_among(paths: Iterable[Path | None]) -> list[Path]:
    return [path for path in paths if path and os.path.isfile(path)]


def _quake_rank(path: Path) -> tuple[bool, int, str, int]:
    numbered = _NUMBERED.fullmatch(folded(path.name))
    kind = _QUAKE_ARCHIVES.index(path.suffix.lower())
    return not numbered, int(numbered[1]) if numbered else 0, folded(path.stem), kind


def _quake_archives(resolver: Resolver, folder: Path) -> list[Path]:
    """Returns those of other names from z to a, and then the numbered ones from the highest."""
    found = (each for each in resolver.entries(folder, _QUAKE_ARCHIVES) if each.suffix)
    return sorted(_archives_among(found), key=_quake_rank, reverse=True)


def _bases_in(resolver: Resolver, folder: Path | None) -> list[Path]:
    return _folders(_below(resolver, folder, name) for name in BASE_FOLDERS)


def of_quake_folder(resolver: Resolver, folder: Path) -> list[Path]:
    """Returns the layers of a base or mod folder. Any other folder's archives are strangers."""
    archives = _quake_archives(resolver, folder)
    is_game = archives and (
        _NUMBERED.fullmatch(folded(archives[-1].name)) or _bases_in(resolver, folder.parent)
    )
    return [*archives, folder] if is_game else [folder]


def stronger_than(resolver: Resolver, folder: Path, layer: Path) -> list[Path]:
    """Returns the archives of a base or mod folder that win over it, or over one of its own."""
    archives = of_quake_folder(resolver, folder)[:-1]
    if layer == folder or layer.suffix.lower() not in _QUAKE_ARCHIVES:
        return archives
    return [each for each in archives if _quake_rank(each) > _quake_rank(layer)]


def above_models(folder: Path) -> Iterator[Path]:
    """Yields each folder that has this one in its `progs` or the like, the nearest first."""
    return (e.parent for e in (folder, *folder.parents) if folded(e.name) in _QUAKE_MODEL_FOLDERS)


def behind_mod(resolver: Resolver, folder: Path) -> list[Path]:
    bases = [] if folded(folder.name) in BASE_FOLDERS else _bases_in(resolver, folder.parent)
    return [layer for base in bases for layer in of_quake_folder(resolver, base)]


def _of_quake_install(resolver: Resolver, root: Path) -> list[Path]:
    bases = _bases_in(resolver, root) or _bases_in(resolver, _below(resolver, root, "rerelease"))
    layers = [layer for base in bases for layer in of_quake_folder(resolver, base)]
    return layers and layers + _archives_among(resolver.entries(bases[0].parent, [".kpf"]))


def _settings(resolver: Resolver, root: Path, name: str, line: re.Pattern[str]) -> dict[str, str]:
    with suppress(Error):
        if path := resolver.entry(root, name):
            text = _files.read(path).decode("utf-8", "surrogateescape")
            return {key.lower(): value for key, value in line.findall(text)}
    return {}


def _user_folder(resolver: Resolver, root: Path, name: str) -> Path | None:
    """Returns one of the folders that nwn.ini can move elsewhere."""
    alias = _settings(resolver, root, "nwn.ini", _ALIAS_LINE).get(name)
    moved = root / alias.replace("\\", "/") if alias else None
    return next(iter(_folders([moved, resolver.entry(root, name)])), None)


def _keys_in(resolver: Resolver, folders: Iterable[Path]) -> list[Path]:
    order = (*_KEYS, *_OLD_KEYS)
    keys = _archives_among(key for each in folders for key in resolver.entries(each, [".key"]))
    stems = {key: folded(key.stem) for key in keys}
    return sorted(keys, key=lambda key: order.index(stems[key]) if stems[key] in order else -1)


def _of_nwn(resolver: Resolver, root: Path) -> list[Path]:
    """Returns the layers of an install or a user's folder. Only a module brings its HAKs in."""
    data = resolver.entry(root, "data")
    is_install = _below(resolver, data, "nwn_base.key") or resolver.entry(root, "chitin.key")
    is_users = resolver.entry(root, "nwn.ini") or resolver.entry(root, "userpatch.ini")
    if not (is_install or is_users):
        return []
    languages = resolver.entry(root, "lang")
    others = resolver.subfolders(languages) if languages else []
    language = _below(resolver, languages, "en") or next(iter(others), None)
    translated = _below(resolver, language, "data")
    development, override = (_user_folder(resolver, root, name) for name in _NWN_LOOSE_FOLDERS)
    patches = _settings(resolver, root, "userpatch.ini", _PATCH_LINE)
    names = (f"{patches[number]}.hak" for number in sorted(patches, key=int, reverse=True))
    patch = _user_folder(resolver, root, "patch")
    packs = (_below(resolver, root, "texturepacks", f"{name}.erf") for name in _TEXTURE_PACKS)
    return [
        *_folders([development]),
        *_archives_among(_below(resolver, patch, name) for name in names),
        *_folders([override, _below(resolver, translated, "ovr"), resolver.entry(root, "ovr")]),
        *_archives_among(packs),
        *_keys_in(resolver, _folders([translated, data, root])),
    ]


def _haks_of(resolver: Resolver, module: Path) -> Iterator[Path]:
    """Yields those of a module's HAKs that are there. The first that it lists wins."""
    info = resolver.entry(module, "module.ifo")
    names: list[str] = []
    with suppress(Error):
        names = _gff.texts(_files.read(info), "Mod_Hak")[:_MOST_HAKS] if info else []
    root = module.parent.parent
    folders = [_user_folder(resolver, root, "hak"), resolver.entry(root, "hk"), module.parent]
    for name in names:
        yield from _archives_among(_below(resolver, each, f"{name}.hak") for each in folders)[:1]


def own(resolver: Resolver, path: Path) -> list[Path]:
    """Returns the layers of an install, a mod, a plain folder or an archive, strongest first."""
    if not os.path.isdir(path):
        is_module = path.suffix.lower() in (".mod", ".nwm")
        return [*(_haks_of(resolver, path) if is_module else ()), path]
    return (
        _of_nwn(resolver, path)
        or _of_quake_install(resolver, path)
        or [
            *_quake_archives(resolver, path),
            path,
            *_archives_among(resolver.entries(path, [".hak", ".erf"])),
            *_keys_in(resolver, [path]),
        ]
    )


def whole(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100


def of_game(resolver: Resolver, paths: Sequence[Path]) -> list[Layer]:
    """Returns the layers of all the paths, and then those of the game that a mod lies beside."""
    paths = list(map(whole, paths))
    layers = [layer for path in paths for layer in own(resolver, path)]
    layers += (layer for path in _folders(paths) for layer in behind_mod(resolver, path))
    return list(map(Layer, dict.fromkeys(layers)))


def _around_archive(resolver: Resolver, archive: Path) -> list[Path]:
    folder = archive.parent
    if archive.suffix.lower() in _QUAKE_ARCHIVES:
        layers = of_quake_folder(resolver, folder)
        return layers + behind_mod(resolver, folder) if archive in layers else [archive]
    game = next(filter(None, (_of_nwn(resolver, root) for root in archive.parents[:4])), [])
    return game if archive in game else [*own(resolver, archive), *game]


def _around_loose(resolver: Resolver, folder: Path) -> list[Path]:
    """Returns the rest of the game that a folder of loose files belongs to."""
    if folded(folder.name) in _NWN_LOOSE_FOLDERS:
        return [layer for layer in _of_nwn(resolver, folder.parent) if layer != folder]
    for game in above_models(folder):
        if layers := stronger_than(resolver, game, game) + behind_mod(resolver, game):
            return layers
    return []


def _as_searched(resolver: Resolver, path: Path) -> list[Path]:
    """Returns a game's layers. Any other folder stays what it is, and so does an install's."""
    if isinstance(path, Layer):
        return [path]
    layers = of_game(resolver, [path])
    if layers == [whole(path)] and not os.path.isfile(path):
        return [path.absolute()]
    return [*layers, whole(path)]


def search_for(folder: Path, search: Iterable[Path] = ()) -> tuple[Path, ...]:
    """Returns where a model in that folder looks for its companions.

    A game among the `search` folders becomes its layers, and the game around the folder is added.
    """
    resolver, folder = Resolver(folder), whole(folder)
    given = [place for each in search for place in _as_searched(resolver, each)]
    inside = _archives.split(folder, as_folder=True)
    around = (
        _around_archive(resolver, inside.archive) if inside else _around_loose(resolver, folder)
    )
    is_placed = not inside or inside.archive in given
    cut = 0 if is_placed or not inside else around.index(inside.archive) + 1
    return tuple(dict.fromkeys([*map(Layer, around[:cut]), *given, *map(Layer, around[cut:])]))


def behind(folder: Path) -> list[Layer]:
    """Returns the layers that whoever gets the folder, or the archive that it is in, has too."""
    resolver, folder = Resolver(folder), whole(folder)
    inside = _archives.split(folder, as_folder=True)
    layers = (
        behind_mod(resolver, inside.archive.parent) if inside else _around_loose(resolver, folder)
    )
    return list(map(Layer, layers))


def resolver_for(folder: Path, search: Iterable[Path] = ()) -> Resolver:
    return Resolver(folder, search_for(folder, search))
