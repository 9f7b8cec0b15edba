"""Picotron's files, read and written apart from the product."""

import ctypes
import ctypes.util
import re
import struct

import numpy as np
import pytest

import oldbones
from oldbones import _core

from . import SAMPLES

ROBOT = SAMPLES / "picotron" / "robot.anim"
BANK = ROBOT.with_suffix(".gfx")


def body_of(path):
    """Unpacked by the reference library."""
    body = path.read_bytes().partition(b"]]")[2]
    if not body.startswith(b"lz4\0"):
        return body
    library = ctypes.util.find_library("lz4") or pytest.skip("there is no liblz4")
    packed, size = struct.unpack_from("<II", body, 4)
    out = ctypes.create_string_buffer(size)
    assert ctypes.CDLL(library).LZ4_decompress_safe(body[12:], out, packed, size) == size
    return out.raw


def animations(path):
    """Of an .anim, as dicts with `ticks`, `loop` and `frames` of (sprite, x, y)."""
    text = body_of(path).decode()
    text = re.sub(r"\{gfx_index=(\d+),x=([-.\d]+),y=([-.\d]+)\}", r"(\1,\2,\3)", text)
    text = re.sub(r"frames=(\{[-{}(),.\d]*\})", lambda m: "frames=" + _listed(m[1]), text)
    text = re.sub(r'\[("[^"]*")\]=', r"\1:", re.sub(r"(\w+)=", r'"\1":', text))
    return eval(text, {"true": True, "false": False})["anims"]


def _listed(text):
    return text.replace("{", "[").replace("}", "]")


def sprites(path):
    """Each one's colour numbers."""
    document = _core.to_parts(oldbones.load(path)._base)
    sheet = document.images[0]
    pixels = sheet.pixels.reshape(sheet.height, sheet.width)
    cells = np.reshape(document.models[0].attributes["cells"], (-1, 4))
    return [pixels[y : y + height, x : x + width] for x, y, width, height in cells]
