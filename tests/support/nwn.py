"""Picks apart Neverwinter Nights files without the product's help."""

import difflib
import struct
from types import SimpleNamespace

import numpy as np

from . import ROOT, SAMPLES

SHRINE = ROOT / "tests" / "data" / "shrine.mdl"
KNIGHT = SAMPLES / "nwn" / "knight.mdl"
SQUIRE = SAMPLES / "nwn" / "squire.mdl"

_FACE = np.dtype(
    [("plane", "<f4", 4), ("surface", "<u4"), ("neighbours", "<i2", 3), ("vertices", "<u2", 3)]
)


def changed_lines(before, after):
    """Those removed and those added, without their indentation."""
    old, new = (path.read_text().splitlines() for path in (before, after))
    edits = [
        e
        for e in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if e[0] != "equal"
    ]
    return [line.strip() for _, a, b, _, _ in edits for line in old[a:b]], [
        line.strip() for _, _, _, a, b in edits for line in new[a:b]
    ]


class Compiled:
    def __init__(self, data):
        size = struct.unpack_from("<I", data, 4)[0]
        self.model, self.raw = data[12 : 12 + size], data[12 + size :]
        self.part_count = self.word(0x4C)
        self.nodes = self.tree(0, True)
        self.clips = {
            self.text(at + 8, 64): self.tree(at, False) for at in self.array(0x78, "<u4").tolist()
        }

    def word(self, at):
        return struct.unpack_from("<i", self.model, at)[0]

    def text(self, at, size):
        return self.model[at : at + size].split(b"\0")[0].decode().lower()

    def array(self, at, dtype):
        return np.frombuffer(self.model, dtype, self.word(at + 4), self.word(at))

    def tree(self, header, with_meshes):
        """By name, in preorder."""
        nodes, waiting = {}, [self.word(header + 0x48)]
        while waiting:
            at = waiting.pop()
            waiting += self.array(at + 0x48, "<u4")[::-1].tolist()
            node = nodes[self.text(at + 0x20, 32)] = SimpleNamespace(
                at=at, part=self.word(at + 0x1C), flags=self.word(at + 0x6C), keys={}
            )
            data = self.array(at + 0x60, "<f4")
            for kind, rows, times, values, columns, _ in self.array(
                at + 0x54, "<u4,<u2,<u2,<u2,u1,u1"
            ).tolist():
                node.keys[kind] = np.column_stack(
                    [data[times:][:rows], data[values:][: rows * (columns & 7)].reshape(rows, -1)]
                )
            if with_meshes and node.flags & 0x20:
                self.add_mesh(node)
        return nodes

    def add_mesh(self, node):
        count = struct.unpack_from("<H", self.model, node.at + 0x230)[0]

        def stream(at, dtype, width):
            offset = self.word(node.at + at)
            return (
                None
                if offset == -1
                else np.frombuffer(self.raw, dtype, count * width, offset).reshape(-1, width)
            )

        node.faces = self.array(node.at + 0x78, _FACE)
        node.positions, node.uvs, node.normals = (
            stream(0x22C, "<f4", 3),
            stream(0x234, "<f4", 2),
            stream(0x244, "<f4", 3),
        )
        node.tangents, node.signs = stream(0x258, "<f4", 3), stream(0x260, "<f4", 1)
        node.indices = [
            np.frombuffer(self.raw, "<u2", n, at)
            for n, at in zip(
                self.array(node.at + 0x204, "<u4"), self.array(node.at + 0x210, "<u4"), strict=True
            )
        ]
        if node.flags & 0x40:
            node.weights, node.slots = stream(0x27C, "<f4", 4), stream(0x280, "<i2", 4)
            node.bones = np.frombuffer(self.model, "<i2", 18, node.at + 0x2B0)
            node.bind_rotations, node.bind_offsets = (
                self.array(node.at + 0x28C, "<4f4"),
                self.array(node.at + 0x298, "<3f4"),
            )


def plt(shades, layer):
    height, width = shades.shape
    return (
        struct.pack("<8s4I", b"PLT V1  ", 10, 0, width, height)
        + np.dstack([shades, np.full_like(shades, layer)]).tobytes()
    )


def dds(block, fourcc=None, channels=3):
    """Four by four pixels."""
    if fourcc:
        return struct.pack("<4s4I56x2I4s40x", b"DDS ", 124, 0, 4, 4, 32, 4, fourcc) + block
    return struct.pack("<4If", 4, 4, channels, len(block), 1) + block


# The first stored row is red, and the others are blue.
RED_BELOW_BLUE = struct.pack("<2H4B", 0xF800, 0x001F, 0, 0x55, 0x55, 0x55)
