"""Pictures as Blender images."""

import struct
import zlib
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image

from oldbones import _files, _parts, _pictures
from oldbones._files import fingerprint as fingerprint

from . import stored
from .names import displayable
from .stored import peek


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def as_png(picture: _parts.Image, compression: int) -> bytes:
    rows = picture.pixels.reshape(picture.height, -1)
    indexed = rows.shape[1] == picture.width
    header = struct.pack(">IIBBBBB", picture.width, picture.height, 8, 3 if indexed else 6, 0, 0, 0)
    chunks = [b"\x89PNG\r\n\x1a\n", _chunk(b"IHDR", header)]
    if indexed:
        chunks.append(_chunk(b"PLTE", picture.palette[:, :3].tobytes()))
        if picture.palette[:, 3].min() < 255:
            chunks.append(_chunk(b"tRNS", picture.palette[:, 3].tobytes()))
    unfiltered = np.hstack([np.zeros((picture.height, 1), np.uint8), rows])
    chunks += [
        _chunk(b"IDAT", zlib.compress(unfiltered.tobytes(), compression)),
        _chunk(b"IEND", b""),
    ]
    return b"".join(chunks)


def from_picture(picture: _parts.Image, file_id: str = "", file_name: str = "") -> Image:
    """Blender keeps a packed file in the .blend, and decodes it only when it is shown."""
    png = as_png(picture, 0)
    image = bpy.data.images.new(displayable(picture.name), 1, 1)
    image.pack(data=png, data_len=len(png))
    image.source = "FILE"
    image.filepath_raw = f"//{bpy.path.clean_name(image.name)}.png"
    stored.remember(
        image,
        model=file_id,
        shown=image.name,
        origin=picture.origin,
        file=file_name,
        content=stored.fingerprint(png),
    )
    return image


def from_file(path: Path) -> Image:
    data = _files.read(path)
    if _pictures.can_decode(path):
        image = from_picture(_pictures.decode(path, data), file_name=path.name)
        image[stored.PICTURE_FILE] = data
    else:
        image = bpy.data.images.load(str(path))
        stored.remember(
            image, model="", origin=_parts.NONE, file=path.name, content=stored.fingerprint(data)
        )
    return image


# The longest path of an image.
PATH_BYTES = 1023


@bpy.app.handlers.persistent
def clear_old_paths(*_: object) -> None:
    """Blender saves what is left of an image's absolute path behind its shorter, relative one."""
    for image in bpy.data.images:
        if peek(image) and not (image.library or image.packed_file):
            path = image.filepath_raw
            image.filepath_raw = "_" * PATH_BYTES
            image.filepath_raw = path
