"""Writes a PNG. Blender's Python has no Pillow, and Blender encodes one only into a file."""

import struct
import zlib

import numpy as np

from . import _parts
from ._files import fingerprint as fingerprint

# These stand for an index, RGB and RGBA, by the bytes of a pixel.
_COLOUR_TYPES = {1: 3, 3: 2, 4: 6}
# This is the quickest of the levels that search on after a first match.
_LEVEL = 4


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def of_pixels(width: int, height: int, pixels: bytes, palette: bytes) -> bytes:
    """Encodes an image of the core's, without its alpha if that is solid."""
    rows = np.frombuffer(pixels, np.uint8).reshape(height, width, -1)
    if not palette and rows[..., 3].min() == 255:
        rows = np.dstack([rows[..., channel] for channel in range(3)])
    colours = np.frombuffer(palette, np.uint8).reshape(-1, 4)
    image = _parts.Image(name="", width=width, height=height, pixels=rows, palette=colours)
    return encode(image, _LEVEL)


def encode(image: _parts.Image, compression: int) -> bytes:
    rows = image.pixels.reshape(image.height, -1)
    indexed = rows.shape[1] == image.width
    kind = _COLOUR_TYPES[rows.shape[1] // image.width]
    header = struct.pack(">IIBBBBB", image.width, image.height, 8, kind, 0, 0, 0)
    chunks = [b"\x89PNG\r\n\x1a\n", _chunk(b"IHDR", header)]
    if indexed:
        chunks.append(_chunk(b"PLTE", image.palette[:, :3].tobytes()))
        if image.palette[:, 3].min() < 255:
            chunks.append(_chunk(b"tRNS", image.palette[:, 3].tobytes()))
    unfiltered = np.hstack([np.zeros((image.height, 1), np.uint8), rows])
    chunks += [
        _chunk(b"IDAT", zlib.compress(unfiltered.tobytes(), compression)),
        _chunk(b"IEND", b""),
    ]
    return b"".join(chunks)
