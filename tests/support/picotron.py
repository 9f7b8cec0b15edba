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


HERO = b"{run={duration={5,5},sprite={1,513}}}"


def bank(*colours):
    """A .gfx whose sprites are single pixels."""
    sprites = (b'{bmp=userdata("u8",1,1,"%02x"),flags=0}' % colour for colour in colours)
    return b"--[[pod]]{[0]=%s}" % b",".join(sprites)


def cartridge(folder, animation=HERO):
    """Makes one with the banks 0 and 2, and returns the path of its .anm."""
    files = {"main.lua": b"", "gfx/0.gfx": bank(1, 2), "gfx/2.gfx": bank(5, 6)}
    for name, data in (files | {"anm/hero.anm": animation}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder / "anm" / "hero.anm"
