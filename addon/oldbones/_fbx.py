"""Fits clips to the whole frames of FBX takes, and rewrites the file that Blender has made."""

import math
import re
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ._messages import about_part
from ._parts import Array

_RATES = (30, 60, 120)
_HEADER = 27
_NODE = struct.Struct("<IIIB")  # Where it ends, its properties' count and size, its name's length.
_SCALAR_SIZES = {b"B": 1, b"C": 1, b"Z": 1, b"Y": 2, b"I": 4, b"F": 4, b"D": 8, b"L": 8}
# These hold paths themselves, and a "P" holds one if its first string is among the properties.
_PATH_NODES = (b"FileName", b"Filename", b"RelativeFilename")
_PATH_PROPERTIES = (b"Path", b"Original|ApplicationNativeFile", b"Original|FileName")
# The footer is an id and four zeros, zeros up to a multiple of 16, and then this many bytes.
_FOOTER_START, _FOOTER_END = 20, 140


class Node(NamedTuple):
    name: bytes
    #: Each of these starts with the letter of its type.
    properties: Sequence[bytes]
    children: Sequence["Node"] = ()


class Encoded(NamedTuple):
    """Holds the bytes of nodes that are not yet in a file."""

    data: Array
    #: At these places a node says where it ends, so far from the start of `data`.
    ends: Array


class Additions(NamedTuple):
    #: These go at the end of the file's section of that name.
    nodes: dict[bytes, list[Encoded]]
    #: They hold so many objects of each type.
    counts: Counter[bytes]


def text(value: bytes) -> bytes:
    return b"S" + struct.pack("<I", len(value)) + value


def whole(value: int) -> bytes:
    return b"L" + struct.pack("<q", value)


def encoded(nodes: Sequence[Node]) -> Encoded:
    out, ends = bytearray(), []

    def add(node: Node) -> None:
        start, properties = len(out), b"".join(node.properties)
        ends.append(start)
        out.extend(bytes(_NODE.size) + node.name + properties)
        for child in node.children:
            add(child)
        out.extend(bytes(_NODE.size if node.children else 0))
        sizes = len(node.properties), len(properties), len(node.name)
        _NODE.pack_into(out, start, len(out), *sizes)

    for node in nodes:
        add(node)
    return Encoded(np.frombuffer(out, np.uint8), np.array(ends))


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
    return b"".join(others) + text(bare)


def _siblings(data: bytes | bytearray, at: int) -> Iterator[tuple[bytes, int, int]]:
    """Yields the name of each node of a list, and where its properties and its children start."""
    while (header := _NODE.unpack_from(data, at))[0]:
        end, _, size, length = header
        start = at + _NODE.size + length
        yield bytes(data[start - length : start]), start, start + size
        at = end


def _section(data: bytes | bytearray, name: bytes) -> Iterator[tuple[bytes, int, int]]:
    return _siblings(data, next(at for each, _, at in _siblings(data, _HEADER) if each == name))


def objects(data: bytes, kinds: Sequence[bytes]) -> Iterator[tuple[bytes, list[bytes]]]:
    """Yields the type and the properties of each object of those types."""
    for kind, start, end in _section(data, b"Objects"):
        if kind in kinds:
            yield kind, _properties(data[start:end])


def _append(out: bytearray, nodes: Encoded) -> None:
    start = len(out)
    out += nodes.data.data
    if len(nodes.ends):
        from_each_byte: Array = np.ndarray(len(nodes.data) - 3, "<u4", out, start, (1,))
        from_each_byte[nodes.ends] += start


def _copy_node(data: bytes, at: int, out: bytearray, more: Sequence[Encoded] = ()) -> int:
    """Appends the node that starts there, with its children and more. Returns where it ended."""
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
        for nodes in more if end - at == _NODE.size else ():
            _append(out, nodes)
        at = _copy_node(data, at, out)
    _NODE.pack_into(out, start, len(out), count, len(properties), length)
    return at


def _add_to_counts(out: bytearray, counts: Counter[bytes]) -> None:
    """Has the file's tally of its objects, in all and by type, include those that were added."""
    for name, start, end in _section(out, b"Definitions"):
        if name == b"Count":
            at, more = start + 1, counts.total()
        elif name == b"ObjectType":
            at, more = next(_siblings(out, end))[1] + 1, counts[bytes(out[start + 5 : end])]
        else:
            continue
        struct.pack_into("<i", out, at, struct.unpack_from("<i", out, at)[0] + more)


def rewritten(data: bytes, additions: Additions | None) -> bytes:
    """Returns the file with those additions, and without the user's folders.

    It must be of version 7400, which Blender writes. Its offsets count from the file's start.
    """
    out, at = bytearray(data[:_HEADER]), _HEADER
    for name, _, _ in _siblings(data, _HEADER):
        at = _copy_node(data, at, out, additions.nodes.get(name, ()) if additions else ())
    out += data[at : at + _NODE.size + _FOOTER_START]
    out += bytes(-len(out) % 16 or 16) + data[-_FOOTER_END:]
    if additions:
        _add_to_counts(out, additions.counts)
    return bytes(out)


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


def warn_of_modifiers(names: list[str]) -> list[str]:
    return [
        about_part(
            "modifiers-dropped",
            "object",
            name,
            f'"{name}" is sent without its modifiers, to keep its shape keys',
        )
        for name in names
    ]
