"""Adds the curves of shape keys to the takes of an FBX file.

Every take keys every shape key, or an importer would go on showing the last clip's frame. Blender's
exporter spends as long on each of those still curves as on one that moves. Here they are copies.
"""

import re
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from . import _fbx
from ._fbx import Encoded, Node, encoded, text, whole
from ._parts import Array

_TICKS_PER_SECOND = 46186158000
# Blender's own ids are below a billion.
_FIRST_ID = 2_000_000_000
# These stand for a curve node, its curve and its shape key in the nodes that are copied.
_STAND_INS = (-1001, -1002, -1003)
_WEIGHT = b"DeformPercent"
# The keys are linear, with the flags and the unused tangents that Blender gives them.
_KEY_FLAGS, _TANGENTS = 0x6104, (0, 0, 9.419963346924634e-30, 0)


class Curve(NamedTuple):
    seconds: Array
    weights: Array


class Take(NamedTuple):
    seconds: float
    #: These are the curves that leave zero, by the names of the mesh and of its shape key.
    curves: dict[tuple[str, str], Curve]


def _array(name: bytes, kind: bytes, values: Sequence[float] | Array) -> Node:
    data = np.asarray(values, {b"l": "<i8", b"i": "<i4", b"f": "<f4"}[kind])
    return Node(name, [kind + struct.pack("<III", len(data), 0, data.nbytes) + data.tobytes()])


def _objects(node: int, keys: int, name: bytes, curve: Curve) -> list[Node]:
    """Returns a curve node that animates the property of that name, and its curve."""
    zero = b"D" + bytes(8)
    default = Node(b"P", [*map(text, (b"d|" + name, b"Number", b"", b"A")), zero])
    fields = [
        Node(b"Default", [zero]),
        Node(b"KeyVer", [b"I" + struct.pack("<i", 4008)]),
        _array(b"KeyTime", b"l", curve.seconds * _TICKS_PER_SECOND),
        _array(b"KeyValueFloat", b"f", curve.weights * 100),
        _array(b"KeyAttrFlags", b"i", [_KEY_FLAGS]),
        _array(b"KeyAttrDataFloat", b"f", _TANGENTS),
        _array(b"KeyAttrRefCount", b"i", [len(curve.seconds)]),
    ]
    return [
        Node(
            b"AnimationCurveNode",
            [whole(node), text(name + b"\0\1AnimCurveNode"), text(b"")],
            [Node(b"Properties70", [], [default])],
        ),
        Node(b"AnimationCurve", [whole(keys), text(b"\0\1AnimCurve"), text(b"")], fields),
    ]


def _connections(node: int, keys: int, owner: int, name: bytes, layer: int) -> list[Node]:
    return [
        Node(b"C", [text(b"OO"), whole(node), whole(layer)]),
        Node(b"C", [text(b"OP"), whole(node), whole(owner), text(name)]),
        Node(b"C", [text(b"OP"), whole(keys), whole(node), text(b"d|" + name)]),
    ]


def _copies(nodes: list[Node], ids: Array) -> Encoded:
    """Returns the nodes once for each row of ids, which take the places of the stand-ins."""
    data, ends = encoded(nodes)
    rows = np.tile(data, (len(ids), 1))
    for stand_in, column in zip(_STAND_INS, ids.T, strict=True):
        for found in re.finditer(re.escape(whole(stand_in)), data.tobytes()):
            rows[:, found.start() + 1 : found.end()].view("<i8")[:, 0] = column
    starts = np.arange(len(ids))[:, None] * len(data)
    for at in ends.tolist():
        rows[:, at : at + 4].view("<u4")[:] += starts.astype("<u4")
    return Encoded(rows.ravel(), (starts + ends).ravel())


def _targets(data: bytes) -> tuple[list[int], dict[tuple[str, str], tuple[int, int]]]:
    """Returns the id of each take's layer, and the ids of each shape key and of its mesh."""
    layers, shapes, mesh, geometry = [], {}, "", 0
    for kind, properties in _fbx.objects(data, (b"AnimationLayer", b"Deformer")):
        own, label, role = properties
        number, name = int.from_bytes(own[1:], "little"), label[5:].partition(b"\0")[0].decode()
        if kind == b"AnimationLayer":
            layers.append(number)
        elif role == text(b"BlendShape"):
            connection = text(b"OO") + own
            at = data.rindex(connection) + len(connection)
            mesh, geometry = name, struct.unpack_from("<xq", data, at)[0]
        elif role == text(b"BlendShapeChannel"):
            shapes[mesh, name] = number, geometry
    return layers, shapes


def _moving(
    take: Take, shapes: dict[tuple[str, str], tuple[int, int]]
) -> Iterator[tuple[int, bytes, Curve]]:
    """Yields each curve twice, as Blender does: for the shape key, and for a mesh's property."""
    for key, curve in take.curves.items():
        channel, geometry = shapes[key]
        yield channel, _WEIGHT, curve
        yield geometry, key[1].encode(), curve


def additions(data: bytes, takes: list[Take], meshes: set[str]) -> _fbx.Additions:
    """Returns what gives the shape keys of those meshes their curves. The takes are in order."""
    layers, shapes = _targets(data)
    channels = np.array([ids[0] for key, ids in shapes.items() if key[0] in meshes], np.int64)
    objects: list[Encoded] = []
    connections: list[Encoded] = []
    first = _FIRST_ID
    for layer, take in zip(layers, takes, strict=True):
        moving, numbers = list(_moving(take, shapes)), count(first, 2)
        for (owner, name, curve), node in zip(moving, numbers, strict=False):
            objects.append(encoded(_objects(node, node + 1, name, curve)))
            connections.append(encoded(_connections(node, node + 1, owner, name, layer)))
        still = channels[~np.isin(channels, [owner for owner, _, _ in moving])]
        nodes = first + 2 * (len(moving) + np.arange(len(still)))
        copies = partial(_copies, ids=np.column_stack([nodes, nodes + 1, still]))
        flat = Curve(np.array([0, take.seconds]), np.zeros(2))
        objects.append(copies(_objects(*_STAND_INS[:2], _WEIGHT, flat)))
        connections.append(copies(_connections(*_STAND_INS, _WEIGHT, layer)))
        first += 2 * (len(moving) + len(still))
    added = (first - _FIRST_ID) // 2
    counts = Counter({b"AnimationCurveNode": added, b"AnimationCurve": added})
    return _fbx.Additions({b"Objects": objects, b"Connections": connections}, counts)
