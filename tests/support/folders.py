"""What a folder holds, and what the models in it show."""

import copy
import shutil
from contextlib import contextmanager

import numpy as np

import oldbones
from oldbones import _core, _saving, _textures
from oldbones._parts import Image
from oldbones._resolver import Resolver

from .specimens import values_of


def tree(folder):
    """Returns the bytes of every file in and below it, by its path from there."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def differences(before, after):
    return {name for name, _ in before.items() ^ after.items()}


@contextmanager
def keeping(folder):
    """Fails if a file that the folder holds now is changed or gone afterwards."""
    before = tree(folder)
    yield
    assert not differences(before, tree(folder)) & before.keys()


def copy_sample(sample, folder):
    """Copies all files of the sample's folder, and returns the sample's copy."""
    shutil.copytree(sample.parent, folder, dirs_exist_ok=True)
    return folder / sample.name


def texture_files(path):
    """Returns the file that is found for each bitmap that a model names."""
    document, resolver = oldbones.load(path), Resolver(path.parent)
    names = dict.fromkeys(filter(None, _core.texture_names(document._base, document.format)))
    return [_textures.find(resolver, name) for name in names]


def in_full_colour(bitmap):
    """Returns the TGA that today's Quake II engines show in a PCX's place, or the bitmap itself."""
    twin = bitmap.with_suffix(".tga")
    return twin if bitmap.suffix == ".pcx" and twin.exists() else bitmap


def pixels_of(bitmap):
    """Returns the RGB of a TGA or PCX. Blender's Python may have no Pillow."""
    image = _textures.decode(bitmap)
    pixels = image.palette[image.pixels] if len(image.palette) else image.pixels
    return pixels.reshape(image.height, image.width, 4)[..., :3]


def shown(path):
    """Returns all that a model's files hold, with the pixels of the textures that it finds."""
    document = oldbones.load(path)
    textures = [each and pixels_of(in_full_colour(each)).tobytes() for each in texture_files(path)]
    return values_of(document), document._source.companions, textures


def edited(path, edit, target=None, format=None):
    """Prepares a save of the file after `edit(parts)` has changed its document."""
    document = oldbones.load(path)
    parts = copy.deepcopy(_core.to_parts(document._base))
    edit(parts)
    handle, source = _core.to_handle(parts), document._source
    return _saving.Save(
        handle, document._base, format or document.format, target or path, {}, source
    )


def paint(colour):
    """Returns an edit that gives every textured material one new bitmap of that colour."""

    def edit(parts):
        pixels = np.full((8, 8, 4), (*colour, 255), np.uint8)
        parts.images.append(Image(name="paint", width=8, height=8, pixels=pixels))
        for material in (each for each in parts.models[0].materials if each.texture):
            material.images = np.array([len(parts.images) - 1])

    return edit
