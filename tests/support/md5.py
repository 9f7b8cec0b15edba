"""Reads and poses MD5 texts by the format's own rules, and writes a small one by hand."""

import re
from pathlib import Path

import numpy as np

from . import SAMPLES

KNIGHT = SAMPLES / "md5" / "knight.md5mesh"

# Its second mesh shares the first one's shader, and its vertices 1 and 3 share their weights.
ARM = """MD5Version 10
commandline "made by hand"

numJoints 3
numMeshes 2

joints {
\t"origin"\t-1 ( 0 0 0 ) ( 0 0 0 )\t\t//
\t"upper arm"\t0 ( 0.000 0.000 10.000 ) ( 0 0 -0.7071067812 )\t\t// origin
\t"hand"\t1 ( 0.000 8.000 10.000 ) ( 0 0 -0.7071067812 )\t\t// upper arm
}

mesh {
\t// meshes: sleeve
\tshader "models/arm/cloth"

\tnumverts 4
\tvert 0 ( 0.125000 0.250000 ) 0 1
\tvert 1 ( 0.500000 0.250000 ) 1 2
\tvert 2 ( 0.500000 0.750000 ) 3 1
\tvert 3 ( 0.900000 0.100000 ) 1 2

\tnumtris 2
\ttri 0 0 1 2
\ttri 1 2 3 0

\tnumweights 4
\tweight 0 1 1.000000 ( 1.000000 0.000000 2.000000 )
\tweight 1 1 0.250000 ( 8.000000 1.000000 0.000000 )
\tweight 2 2 0.750000 ( 0.000000 1.000000 0.000000 )
\tweight 3 2 1.000000 ( 3.000000 0.000000 -1.000000 )
}

mesh {
\tshader "models/arm/cloth"
\tnumverts 3
\tvert 0 ( 0 0 ) 0 1
\tvert 2 ( 0 1 ) 2 1
\tvert 1 ( 1 0 ) 1 1
\tnumtris 1
\ttri 0 0 1 2
\tnumweights 3
\tweight 0 0 1 ( 0 0 0 )
\tweight 1 0 1 ( 0 4 0 )
\tweight 2 0 1 ( 4 0 1e0 )
}
"""

# Only the upper arm's height and its rotation about Z, and the hand's about X, are in the frames.
WAVE = """MD5Version 10
commandline ""

numFrames 3
numJoints 3
frameRate 24
numAnimatedComponents 3

hierarchy {
\t"origin"\t-1 0 0\t//
\t"upper arm"\t0 36 0\t// origin ( Tz Qz )
\t"hand"\t1 8 2\t// upper arm ( Qx )
}

bounds {
\t( -20 -20 -20 ) ( 20 20 20 )
\t( -20 -20 -20 ) ( 20 20 20 )
\t( -20 -20 -20 ) ( 20 20 20 )
}

baseframe {
\t( 0 0 0 ) ( 0 0 0 )
\t( 0 0 10 ) ( 0 0 -0.7071067812 )
\t( 8 0 0 ) ( 0 0 0 )
}

frame 0 {
\t10.000 -0.7071067812
\t0.000
}

frame 1 {
\t11.000 -0.500
\t0.250
}

frame 2 {
\t12.500 0.000
\t-0.600
}
"""


def arm(folder, name="arm", mesh=ARM, **animations):
    """Writes the mesh with `wave`, or with those animations by their stems."""
    folder.mkdir(parents=True, exist_ok=True)
    for stem, text in (animations or {"wave": WAVE}).items():
        (folder / f"{stem}.md5anim").write_bytes(text.encode())
    path = folder / f"{name}.md5mesh"
    path.write_bytes(mesh.encode())
    return path


def _text(path):
    return re.sub(r'("[^"\n]*")|//.*', lambda found: found[1] or "", Path(path).read_text("utf-8"))


def _rows(text, width):
    return np.array(re.sub(r"[()]", " ", text).split(), float).reshape(-1, width)


def _lines(keyword, text, width):
    rows = _rows(" ".join(re.findall(rf"\b{keyword}\s+(\d.*)", text)), width)
    return rows[np.argsort(rows[:, 0]), 1:]


def _block(keyword, text):
    return re.search(rf"\b{keyword}\s*{{((?:\"[^\"]*\"|[^}}])*)}}", text)[1]


def _matrix(numbers):
    x, y, z = numbers[3:]
    w = -np.sqrt(max(0, 1 - x * x - y * y - z * z))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.identity(4)
    matrix[:3, :3] += 2 * (w * cross + cross @ cross)
    matrix[:3, 3] = numbers[:3]
    return matrix


class Mesh:
    def __init__(self, path):
        text = _text(path)
        joints = re.findall(r'"([^"]*)"\s+(-?\d+)(.*)', _block("joints", text))
        self.names = [name for name, _, _ in joints]
        self.parents = [int(parent) for _, parent, _ in joints]
        self.rest = np.array([_matrix(_rows(pose, 6)[0]) for _, _, pose in joints])
        blocks = re.split(r"\bmesh\s*{", text)[1:]
        self.shaders = [re.search(r'shader\s+"([^"]*)"', each)[1] for each in blocks]
        self.vertices = [_lines("vert", each, 5) for each in blocks]
        self.triangles = [_lines("tri", each, 4).astype(int) for each in blocks]
        self.weights = [_lines("weight", each, 6) for each in blocks]

    def posed(self, joints=None, scales=1):
        """The vertices of all meshes. A scale is only that joint's own."""
        joints = self.rest if joints is None else joints
        found = []
        for vertices, weights in zip(self.vertices, self.weights, strict=True):
            used = weights[:, 0].astype(int)
            offsets = weights[:, 2:] * np.broadcast_to(scales, len(joints))[used, None]
            points = np.einsum("wij,wj->wi", joints[used, :3, :3], offsets) + joints[used, :3, 3]
            sums = np.vstack([[0, 0, 0], np.cumsum(points * weights[:, 1:2], 0)])
            first, count = vertices[:, 2:].astype(int).T
            found.append(sums[first + count] - sums[first])
        return np.vstack(found)


class Animation:
    def __init__(self, path):
        text = _text(path)
        joints = re.findall(r'"([^"]*)"\s+(-?\d+)\s+(\d+)\s+(\d+)', _block("hierarchy", text))
        self.names = [each[0] for each in joints]
        self.parents, self.flags, self.firsts = np.array([each[1:] for each in joints], int).T
        self.rate = float(re.search(r"frameRate\s+(\S+)", text)[1])
        self.bounds = _rows(_block("bounds", text), 6)
        self.base = _rows(_block("baseframe", text), 6)
        self.frames = [_rows(each, 1)[:, 0] for each in re.findall(r"frame \d+ {([^}]*)}", text)]

    def joints(self, frame):
        found = []
        for parent, flags, first, base in zip(
            self.parents, self.flags, self.firsts, self.base, strict=True
        ):
            keyed, numbers = [bit for bit in range(6) if flags >> bit & 1], base.copy()
            numbers[keyed] = self.frames[frame][first : first + len(keyed)]
            found.append((found[parent] if parent >= 0 else np.identity(4)) @ _matrix(numbers))
        return np.array(found)


def frames_of(path, animation=None):
    """The vertices in each frame of the mesh's namesake, or of that animation."""
    mesh, played = Mesh(path), Animation(animation or Path(path).with_suffix(".md5anim"))
    return np.array([mesh.posed(played.joints(each)) for each in range(len(played.frames))])


def changed_lines(old, new):
    """The new text's lines that differ, of two texts with as many."""
    pairs = zip(
        Path(old).read_bytes().split(b"\n"), Path(new).read_bytes().split(b"\n"), strict=True
    )
    return [after.decode().strip() for before, after in pairs if before != after]
