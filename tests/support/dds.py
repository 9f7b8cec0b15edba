"""Makes DDS files of every kind that Blender or Pillow reads, with random pixels."""

import struct

import numpy as np

_RGB, _ALPHA, _ONLY_ALPHA, _FOURCC, _GREY = 0x40, 1, 2, 4, 0x20000
_MASKED = {
    "rgb": (_RGB, 24, 0xFF0000, 0xFF00, 0xFF, 0),
    "bgr": (_RGB, 24, 0xFF, 0xFF00, 0xFF0000, 0),
    "argb": (_RGB | _ALPHA, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000),
    "abgr": (_RGB | _ALPHA, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000),
    "xrgb": (_RGB, 32, 0xFF0000, 0xFF00, 0xFF, 0),
    "a2rgb10": (_RGB | _ALPHA, 32, 0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000),
    "g16r16": (_RGB, 32, 0xFFFF, 0xFFFF0000, 0, 0),
    "565": (_RGB, 16, 0xF800, 0x7E0, 0x1F, 0),
    "1555": (_RGB | _ALPHA, 16, 0x7C00, 0x3E0, 0x1F, 0x8000),
    "4444": (_RGB | _ALPHA, 16, 0xF00, 0xF0, 0xF, 0xF000),
    "332": (_RGB, 8, 0xE0, 0x1C, 3, 0),
    "l8": (_GREY, 8, 0xFF, 0, 0, 0),
    "l16": (_GREY, 16, 0xFFFF, 0, 0, 0),
    "a8l8": (_GREY | _ALPHA, 16, 0xFF, 0, 0, 0xFF00),
    "a8": (_ONLY_ALPHA, 8, 0, 0, 0, 0xFF),
}
_NAMED = ("DXT1", "DXT2", "DXT3", "DXT4", "DXT5", "RXGB", "ATI1", "ATI2", "BC4U", "BC5U")
_NUMBERED = (24, 28, 29, 56, 71, 72, 74, 75, 77, 78, 80, 83, 87, 88, 91, 93, 95, 96, 98, 99)
#: Blender 5.0 reads all of these.
KINDS = [*_MASKED, *_NAMED, *(f"dx{number}" for number in _NUMBERED)]


def make(kind, width, height):
    flags, bits, *masks = _MASKED.get(kind, (_FOURCC, 0, 0, 0, 0, 0))
    is_numbered = kind.startswith("dx")
    fourcc = b"DX10" if is_numbered else b"" if bits else kind.encode()
    header = struct.pack("<4s7I44x", b"DDS ", 124, 0x1007, height, width, 0, 0, 1)
    header += struct.pack("<2I4s6I16x", 32, flags, fourcc, bits, *masks, 0x1000)
    header += struct.pack("<5I", int(kind[2:]), 3, 0, 1, 0) if is_numbered else b""
    return header + np.random.default_rng(0).bytes(4 * width * height)
