"""Fits clips to the whole frames of FBX takes, and takes the user's folders out of such a file."""

import math
import re
import struct

from ._messages import about_part

_RATES = (30, 60, 120)
_HEADER = 27
_NODE = struct.Struct("<IIIB")  # Where it ends, its properties' count and size, its name's length.
_SCALAR_SIZES = {b"B": 1, b"C": 1, b"Z": 1, b"Y": 2, b"I": 4, b"F": 4, b"D": 8, b"L": 8}
# These hold paths themselves, and a "P" holds one if its first string is among the properties.
_PATH_NODES = (b"FileName", b"Filename", b"RelativeFilename")
_PATH_PROPERTIES = (b"Path", b"Original|ApplicationNativeFile", b"Original|FileName")
# The footer is an id and four zeros, zeros up to a multiple of 16, and then this many bytes.
_FOOTER_START, _FOOTER_END = 20, 140


def _properties(data: bytes) -> list[bytes]:
    """Splits those of a node that holds no arrays."""
    found, at = [], 0
    while at < len(data):
        size = _SCALAR_SIZES.get(data[at : at + 1])
        end = at + 1 + (size or 4 + int.from_bytes(data[at + 1 : at + 5], "little"))
        found.append(data[at:end])
        at = end
    return found


def _without_folders(name: bytes, data: bytes) -> bytes:
    if name != b"P" and name not in _PATH_NODES:
        return data
    *others, path = _properties(data)
    if name == b"P" and others[0][5:] not in _PATH_PROPERTIES:
        return data
    bare = re.split(rb"[/\\]", path[5:])[-1]
    return b"".join(others) + b"S" + struct.pack("<I", len(bare)) + bare


def _copy_node(data: bytes, at: int, out: bytearray) -> int:
    """Appends the node that starts there, with its children, and returns where it ended."""
    end, count, size, length = _NODE.unpack_from(data, at)
    start, at = len(out), at + _NODE.size
    out += bytes(_NODE.size)
    if not end:  # Such a node ends a list.
        return at
    name = data[at : at + length]
    properties = _without_folders(name, data[at + length : at + length + size])
    out += name + properties
    at += length + size
    while at < end:
        at = _copy_node(data, at, out)
    _NODE.pack_into(out, start, len(out), count, len(properties), length)
    return at


def without_folders(data: bytes) -> bytes:
    """For version 7400, which Blender writes. Its offsets count from the file's start."""
    out, at, is_last = bytearray(data[:_HEADER]), _HEADER, False
    while not is_last:
        is_last = not _NODE.unpack_from(data, at)[0]
        at = _copy_node(data, at, out)
    out += data[at : at + _FOOTER_START]
    return bytes(out + bytes(-len(out) % 16 or 16) + data[-_FOOTER_END:])


def rate_for(lengths: list[float]) -> int:
    """Returns the lowest frame rate at which every clip is whole frames, to a millisecond."""
    fitting = (r for r in _RATES if all(abs(round(s * r) / r - s) < 1e-3 for s in lengths))
    return next(fitting, _RATES[-1])


def warn_of_lengths(seconds: dict[str, float], rate: int) -> list[str]:
    whole = {name: max(1, round(s * rate)) / rate for name, s in seconds.items()}
    return [
        about_part(
            "length-rounded",
            "clip",
            name,
            f'an FBX take is whole frames, so "{name}" lasts {whole[name]:.4f} s, not {s:.4f} s',
        )
        for name, s in seconds.items()
        if not math.isclose(whole[name], s, abs_tol=1e-3)
    ]
