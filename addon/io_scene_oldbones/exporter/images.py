"""Blender images as the core's pictures."""

from pathlib import Path

import numpy as np
from bpy.types import Image

from oldbones import _parts, _pictures
from oldbones._resolver import folded

from ..blender import image_data
from ..scene import stored
from ..scene.names import without_number


def imported_file(image: Image) -> tuple[str, str]:
    """Returns the lower-case name and the fingerprint of the file that it was imported from."""
    record, data = stored.recall(image), image.get(stored.PICTURE_FILE)
    return folded(record["file"]), stored.fingerprint(data) if data else record["content"]


def is_unchanged(image: Image) -> bool:
    """Whether it is as it was imported. One whose file has gone holds no edits either."""
    record = stored.recall(image)
    if not record or image.is_dirty or image.source != "FILE":
        return False
    data = image_data.file_bytes(image)
    return data is None or stored.fingerprint(data) == record["content"]


def original_file(image: Image) -> bytes | None:
    """Of an unchanged image."""
    return image.get(stored.PICTURE_FILE) or image_data.file_bytes(image)


def _decoded_original(image: Image) -> _parts.Image | None:
    data = image.get(stored.PICTURE_FILE)
    return _pictures.decode(Path(stored.recall(image)["file"]), data) if data else None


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
        rgba[..., :3] = image_data.to_srgb(rgba[..., :3])
    return _parts.Image(
        name=without_number(image.name),
        origin=base.origin if base else _parts.NONE,
        width=width,
        height=height,
        pixels=(rgba.clip(0, 1) * 255 + 0.5).astype(np.uint8),
        palette=original.palette if original else np.empty(0),
    )
