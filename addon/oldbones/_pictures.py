"""Finding and decoding the pictures that a model's materials name."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from . import _core, _files, _parts
from ._errors import about, printable
from ._loading import Source
from ._resolver import Resolver

# A TGA beside a DDS is often only a small stand-in.
EXTENSIONS = (
    ".pcx",
    ".dds",
    ".plt",
    ".png",
    ".tga",
    ".bmp",
    ".jpg",
    ".jpeg",
    ".tif",
    ".tiff",
    ".webp",
)
_DECODERS = {".pcx": _core.read_pcx, ".dds": _core.read_dds, ".plt": _core.read_plt}
# Blender reads these itself.
_SPARE_DECODERS = {".tga": _core.read_tga}


def can_decode(path: Path) -> bool:
    """Whether the core reads this kind. Blender reads the others."""
    return path.suffix.lower() in _DECODERS


def decode(path: Path, data: bytes | None = None) -> _parts.Image:
    data = _files.read(path) if data is None else data
    with about(path):
        return (_DECODERS | _SPARE_DECODERS)[path.suffix.lower()](data, path.stem)


def find(resolver: Resolver, texture: str) -> Path | None:
    return resolver.find(texture, EXTENSIONS)


def in_folder(resolver: Resolver, model_name: str) -> list[Path]:
    """The pictures beside a model, the likeliest skin first."""

    def rank(path: Path) -> tuple[bool, bool, int]:
        stem = path.stem.lower()
        # A player's folder also holds scoreboard icons and the skins of weapons.
        aside = stem.endswith("_i") or stem.startswith(("w_", "weapon"))
        return stem != model_name.lower(), aside, EXTENSIONS.index(path.suffix.lower())

    entries = resolver.entries(resolver.folder, EXTENSIONS)
    return sorted((path for path in entries if path.suffix), key=rank)


def are_needed(source: str, target: str) -> bool:
    """Two encodings of one format, whose names start alike, name the same picture files."""
    return source.partition("-")[0] != target.partition("-")[0]


def with_decoded(handle: _core.Handle, source: Source) -> tuple[_core.Handle, list[str]]:
    """The document with its materials' pictures in it, as far as the core can decode them."""
    document = _core.unpack(handle)
    resolver = Resolver(source.path.parent, source.search)
    warnings = []
    places: dict[Path, int] = {}
    for model in document.models:
        if model.wraps and not model.materials and (pictures := in_folder(resolver, model.name)):
            warnings.append(f"it names no skin, so {printable(pictures[0].name)} is taken")
            model.materials.append(_parts.Material(name=pictures[0].stem, texture=pictures[0].name))
        for material in model.materials:
            if len(material.images) or not material.texture:
                continue
            path = find(resolver, material.texture)
            if not path:
                warnings.append(f'the picture "{printable(material.texture)}" was not found')
            elif path.suffix.lower() not in _DECODERS | _SPARE_DECODERS:
                warnings.append(f"{path} needs Blender to read it; convert the model there")
            else:
                try:
                    if path not in places:
                        document.images.append(replace(decode(path), origin=_parts.NONE))
                        places[path] = len(document.images) - 1
                    material.images = np.array([places[path]])
                except _core.Error as error:
                    warnings.append(str(error))
    return _core.pack(document), list(dict.fromkeys(warnings))


def left_behind(
    handle: _core.Handle, source: Source, folder: Path
) -> tuple[dict[str, bytes], list[str]]:
    """The pictures that its materials only name, and that a model in that folder would not find.

    One that it would find is never replaced, since other models may show it too.
    """
    here, there = Resolver(source.path.parent, source.search), Resolver(folder)
    if here.folder == there.folder:
        return {}, []
    copies, warnings = dict[str, bytes](), []
    for material in (each for model in _core.unpack(handle).models for each in model.materials):
        own = None if len(material.images) else find(here, material.texture)
        if not own or own.suffix.lower() not in EXTENSIONS:
            continue
        try:
            data = _files.read(own)
        except _core.Error as error:
            warnings.append(f"a picture is not copied: {printable(str(error))}")
            continue
        other = find(there, material.texture)
        if other and not _files.holds(other, data):
            warnings.append(printable(f"{own} is not copied, so the model will show {other}"))
        elif not other and copies.setdefault(own.name, data) != data:
            warnings.append(printable(f"{own} is not copied, since another picture has its name"))
    return copies, warnings
