"""Blender images as the core's pictures."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image

from oldbones import _files, _parts, _pictures
from oldbones._resolver import folded

from .. import stored


def path_of(image: Image) -> Path | None:
    path = image.filepath_raw
    return Path(bpy.path.abspath(path, library=image.library)) if path else None


def _file_bytes(image: Image) -> bytes | None:
    if image.packed_file:
        return bytes(image.packed_file.data)
    path = path_of(image)
    try:
        return path.read_bytes() if path else None
    except OSError:
        return None


def shows_file(image: Image, path: Path | None) -> bool:
    """Whether it holds nothing but what that file has, whoever has changed the file."""
    own = None if image.is_dirty or image.packed_file else path_of(image)
    return bool(own and path and _files.is_same(own, path))


def imported_file(image: Image) -> tuple[str, str]:
    """Returns the lower-case name and the fingerprint of the file that it was imported from."""
    record, data = stored.recall(image), image.get(stored.PICTURE_FILE)
    return folded(record["file"]), stored.fingerprint(data) if data else record["content"]


def is_unchanged(image: Image) -> bool:
    """Whether it is as it was imported. One whose file has gone holds no edits either."""
    record = stored.recall(image)
    if not record or image.is_dirty or image.source != "FILE":
        return False
    data = _file_bytes(image)
    return data is None or stored.fingerprint(data) == record["content"]


def original_file(image: Image) -> bytes | None:
    """Of an unchanged image."""
    return image.get(stored.PICTURE_FILE) or _file_bytes(image)


def _decoded_original(image: Image) -> _parts.Image | None:
    data = image.get(stored.PICTURE_FILE)
    return _pictures.decode(Path(stored.recall(image)["file"]), data) if data else None


def to_srgb(linear: _parts.Array) -> _parts.Array:
    linear = linear.clip(0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def gather(image: Image, base: _parts.Image | None) -> _parts.Image | None:
    """None if Blender has no pixels for it."""
    original = base or _decoded_original(image)
    if original and is_unchanged(image):
        return original
    width, height = image.size
    if not width:
        return None
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    rgba = np.ones((height, width, 4), np.float32)
    rgba[..., : max(image.channels, 3)] = pixels[::-1]
    if image.is_float and not image.colorspace_settings.is_data:
        rgba[..., :3] = to_srgb(rgba[..., :3])
    return _parts.Image(
        name=stored.without_number(image.name),
        origin=base.origin if base else _parts.NONE,
        width=width,
        height=height,
        pixels=(rgba.clip(0, 1) * 255 + 0.5).astype(np.uint8),
        palette=original.palette if original else np.empty(0),
    )
