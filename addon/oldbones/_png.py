"""Writes a PNG. Blender's Python has no Pillow, and Blender encodes one only into a file."""

import struct
import zlib

import numpy as np

from . import _parts
from ._files import fingerprint as fingerprint


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def encode(image: _parts.Image, compression: int) -> bytes:
    rows = image.pixels.reshape(image.height, -1)
    indexed = rows.shape[1] == image.width
    header = struct.pack(">IIBBBBB", image.width, image.height, 8, 3 if indexed else 6, 0, 0, 0)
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
