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
                at=at,
                part=self.word(at + 0x1C),
                flags=self.word(at + 0x6C),
                keys={},
                controllers=[],
            )
            data = self.array(at + 0x60, "<f4")
            for kind, rows, times, values, columns, _ in self.array(
                at + 0x54, "<u4,<u2,<u2,<u2,u1,u1"
            ).tolist():
                width = 0 if columns == 0xFF else columns & 7
                node.controllers.append((kind, columns))
                node.keys[kind] = np.column_stack(
                    [data[times:][:rows], data[values:][: rows * width].reshape(rows, width)]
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


def node(kind, name, parent="m", *lines):
    return "\n".join([f"node {kind} {name}", f"parent {parent}", *lines, "endnode\n"])


def dummies(*pairs):
    """Each is a name and then its parent's."""
    return "".join(node("dummy", *pair.split()) for pair in pairs)


def rows(keyword, *lines):
    return "\n".join([f"{keyword} {len(lines)}", *lines])


def faces(*corners, groups=1):
    """Their UVs have the numbers of their vertices."""
    return rows("faces", *(f"{each} {groups} {each} 1" for each in corners))


def clip(name, nodes, root="m", model="m"):
    head = f"newanim {name} {model}\nlength 1\nanimroot {root}\n"
    return f"{head}{node('dummy', model, 'NULL')}{nodes}doneanim {name} {model}\n"


def write_model(path, nodes, clips="", supermodel="NULL", header=""):
    name = path.stem
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f"newmodel {name}\nsetsupermodel {name} {supermodel}\n{header}\nbeginmodelgeom {name}\n"
        f"{node('dummy', name, 'NULL')}{nodes}endmodelgeom {name}\n{clips}donemodel {name}\n"
    )
    return path


CORNERS = ("0 0 0", "1 0 0", "0 1 0")
TRIANGLE = "\n".join([rows("verts", *CORNERS), rows("tverts", *CORNERS), faces("0 1 2")])


def write_creature(folder):
    """Its meshes sort after its dummies, so the compiled order is pmh0, torso_g, neck_g, head_g."""
    nodes = node("trimesh", "cape", "pmh0", "transparencyhint 1", TRIANGLE)
    nodes += node("dummy", "torso_g", "pmh0", "position 0 0 1")
    nodes += node("dummy", "neck_g", "torso_g", "position 0 0 0.5")
    nodes += node("dummy", "head_g", "neck_g", "position 0 0 0.25")
    return write_model(folder / "pmh0.mdl", nodes)


def write_collar(folder, weights=("neck_g 1", "neck_g 0.25 head_g 0.75", "torso_g 1")):
    lines = ["position 0 2 0", TRIANGLE, rows("weights", *weights)]
    return write_model(folder / "pmh0_neck099.mdl", node("skin", "collar", "pmh0_neck099", *lines))


def weights_in(path):
    """The rows of a text's first list of weights."""
    lines = [line.strip() for line in path.read_text().splitlines()]
    start = next(i for i, line in enumerate(lines) if line.startswith("weights"))
    return lines[start + 1 :][: int(lines[start].split()[1])]


def patch(path, at, *numbers):
    data = bytearray(path.read_bytes())
    struct.pack_into(f"<{len(numbers)}I", data, 12 + at, *numbers)
    path.write_bytes(data)


MERGEABLE = node(
    "trimesh",
    "wall",
    "m",
    rows("verts", *CORNERS, "5 0 0", "6 0 0", "5 1 0"),
    faces("0 1 2", "3 4 5"),
) + node("trimesh", "beam", "m", "position 5 0 0", "render 0", TRIANGLE)


def merge_meshes(path):
    """Makes the compiled "wall" list one face, but also draw the triangle of "beam"."""
    model = Compiled(path.read_bytes())
    patch(path, model.nodes["wall"].at + 0x7C, 1, 1)
    patch(path, model.word(model.nodes["beam"].at + 0x204), 0)
    return path
