"""Reads an image's file and pixels."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image

from oldbones import DamagedError, _colours, _core, _files, _parts

# A glimpse has at most so many pixels a side.
_GLIMPSE = 256


def path_of(image: Image) -> Path | None:
    path = image.filepath_raw
    return Path(bpy.path.abspath(path, library=image.library)) if path else None


def file_bytes(image: Image) -> bytes | None:
    if image.packed_file:
        return bytes(image.packed_file.data)
    path = path_of(image)
    try:
        return path.read_bytes() if path else None
    except OSError:
        return None


def shows_file(image: Image, path: Path | None) -> bool:
    """Tells whether it holds nothing but what that file has, whoever has changed the file."""
    own = None if image.is_dirty or image.packed_file else path_of(image)
    return bool(own and path and _files.is_same(own, path))


def grey_of(rgba: _parts.Array) -> _parts.Array:
    """Returns the one number that a shader makes of each colour."""
    return rgba[..., :3] @ np.array((0.2126, 0.7152, 0.0722), np.float32)


def as_bytes(rgba: _parts.Array, is_linear: bool) -> _parts.Array:
    """Returns Blender's rows of floats as bytes of sRGB and alpha, the top row first."""
    if is_linear:
        rgba = np.concatenate([_colours.to_srgb(rgba[..., :3]), rgba[..., 3:]], -1)
    # The core borrows what is read-only, and would copy anything else.
    floats = np.ascontiguousarray(rgba, np.float32).view()
    floats.flags.writeable = False
    return _core.image_of_floats(floats, rgba.shape[1], len(rgba)).pixels.reshape(rgba.shape)


def floats_of(image: Image) -> _parts.Array:
    width, height = image.size
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    if image.channels == 4:
        return pixels
    rgba = np.ones((height, width, 4), np.float32)
    rgba[..., : max(image.channels, 3)] = pixels
    return rgba


def values_of(image: Image) -> _parts.Array:
    """Returns the numbers that its file would hold, from 0 to 1, in Blender's order of rows."""
    rgba = floats_of(image)
    if image.is_float and image.colorspace_settings.name == "sRGB":
        rgba[..., :3] = _colours.to_srgb(rgba[..., :3])
    return rgba


def is_linear(image: Image) -> bool:
    space = image.colorspace_settings
    return bool(image.is_float or space.is_data or space.name.startswith("Linear"))


def pixels_of(image: Image) -> _parts.Array:
    """Returns the colours that it shows as bytes of sRGB and alpha, the top row first."""
    rgba, space = floats_of(image), image.colorspace_settings
    # Blender keeps floats multiplied by their alpha, and bytes as their file has them.
    if image.is_float and not space.is_data and image.alpha_mode in ("STRAIGHT", "PREMUL"):
        np.divide(rgba[..., :3], rgba[..., 3:], out=rgba[..., :3], where=rgba[..., 3:] > 0)
    return as_bytes(rgba, is_linear(image))


def glimpse(path: Path, data: bytes) -> _parts.Image:
    """Decodes an image file to a small size. The .blend and its undo see nothing of it."""
    with bpy.data.temp_data() as apart:
        image = apart.images.new("glimpse", 1, 1)
        if data:
            image.pack(data=data, data_len=len(data))
        image.source = "FILE"
        if not image.size[0]:
            raise DamagedError("it is no image that Blender can read", subject=path)
        width, height = (min(side, _GLIMPSE) for side in image.size)
        image.scale(width, height)
        return _parts.Image(name=path.stem, width=width, height=height, pixels=pixels_of(image))
