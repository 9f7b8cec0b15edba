"""Textures as RGB bytes with the top row first. Pillow decodes those that are files."""

from pathlib import PureWindowsPath

import numpy as np
from PIL import Image


def beside(model, name):
    """The bitmap that a model's file names. Without an extension it is a TGA."""
    name = PureWindowsPath(name)
    with Image.open(model.with_name(name.name if name.suffix else f"{name.name}.tga")) as bitmap:
        return np.array(bitmap.convert("RGB"))


def of_source(path, parts):
    """That of the first material: within the model's file, or else beside it."""
    material = parts.models[0].materials[0]
    if not len(material.images):
        return beside(path, material.texture)
    image = parts.images[material.images[0]]
    pixels = image.palette[image.pixels] if len(image.palette) else image.pixels
    return pixels.reshape(image.height, image.width, 4)[..., :3]
