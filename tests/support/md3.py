"""Reads MD3 files by the format's own rules, and writes small ones by hand."""

import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

from . import SAMPLES, tga

KNIGHT = SAMPLES / "quake3" / "knight.md3"
TETRAHEDRON = np.array([(0, 0, 0), (4, 0, 0), (0, 4, 0), (0, 0, 4)], float)
_TRIANGLES = np.array([(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)])
_UVS = np.array([(0.1, 0.1), (0.9, 0.1), (0.1, 0.9), (0.7, 0.7)])
_VERTEX = np.dtype([("position", "<i2", 3), ("normal", "u1", 2)])


class Surface(NamedTuple):
    name: str
    #: It has each vertex in each frame.
    positions: np.ndarray
    shaders: tuple = ()
    #: These are clockwise, and v runs downward.
    triangles: np.ndarray = _TRIANGLES
    uvs: np.ndarray = _UVS
    normals: np.ndarray | None = None


class File(NamedTuple):
    surfaces: list
    #: Each has four rows in each frame: its place, and its three axes.
    tags: dict
    names: list
    #: Each frame has its lowest corner, its highest, its origin and its radius.
    bounds: np.ndarray

    @property
    def positions(self):
        return np.concatenate([each.positions for each in self.surfaces], 1)


def _text(field):
    return field.split(b"\0")[0].decode("latin-1")


def _surface(data, at, frames):
    name, _, _, shaders, count, faces, *starts, size = struct.unpack_from("<4x64s10i", data, at)
    starts = [at + each for each in starts]
    vertices = np.frombuffer(data, _VERTEX, count * frames, starts[3]).reshape(frames, count)
    polar, azimuth = np.moveaxis(vertices["normal"] * (np.pi / 128), 2, 0)
    around = np.sin(polar)
    surface = Surface(
        _text(name),
        vertices["position"] / 64,
        tuple(_text(data[starts[1] + 68 * i :][:64]) for i in range(shaders)),
        np.frombuffer(data, "<i4", 3 * faces, starts[0]).reshape(-1, 3),
        np.frombuffer(data, "<f4", 2 * count, starts[2]).reshape(-1, 2),
        np.stack([np.cos(azimuth) * around, np.sin(azimuth) * around, np.cos(polar)], 2),
    )
    return surface, at + size


def parse(source):
    data = source if isinstance(source, bytes) else Path(source).read_bytes()
    frames, tags, count, _, frames_at, tags_at, at, _ = struct.unpack_from("<8i", data, 76)
    records = np.frombuffer(data, [("bounds", "<f4", 10), ("name", "S16")], frames, frames_at)
    marks = np.frombuffer(data, [("name", "S64"), ("rows", "<f4", (4, 3))], frames * tags, tags_at)
    surfaces = []
    for _ in range(count):
        surface, at = _surface(data, at, frames)
        surfaces.append(surface)
    by_name = {_text(marks["name"][i]): marks["rows"][i::tags] for i in range(tags)}
    return File(surfaces, by_name, list(map(_text, records["name"])), records["bounds"])


def _surface_bytes(surface):
    """Its triangles come before its shaders, and there is junk after its name."""
    frames, count = surface.positions.shape[:2]
    vertices = np.zeros((frames, count), _VERTEX)
    vertices["position"] = np.round(surface.positions * 64)
    vertices["normal"] = np.arange(2 * count).reshape(count, 2) * 37 % 256
    sections = [
        np.array(surface.triangles, "<i4").tobytes(),
        b"".join(struct.pack("<64si", each.encode(), 7) for each in surface.shaders),
        np.array(surface.uvs, "<f4").tobytes(),
        vertices.tobytes(),
    ]
    starts = 108 + np.cumsum([0, *map(len, sections)])
    counts = (frames, len(surface.shaders), count, len(surface.triangles))
    name = surface.name.encode() + b"\0junk"
    return struct.pack("<4s64s10i", b"IDP3", name, 0x01010101, *counts, *starts) + b"".join(
        sections
    )


def build(surfaces, tags=None, frames=None):
    tags, frames = tags or {}, frames or len(surfaces[0].positions)
    sections = [
        struct.pack("<10f16s", *[-9] * 3, *[9] * 3, 0, 0, 0, 99, b"AnimFrames") * frames,
        b"".join(
            struct.pack("<64s12f", name.encode(), *np.ravel(rows[frame]))
            for frame in range(frames)
            for name, rows in tags.items()
        ),
        b"".join(map(_surface_bytes, surfaces)),
    ]
    starts = 108 + np.cumsum([0, *map(len, sections)])
    counts = (frames, len(tags), len(surfaces), 0)
    return struct.pack("<4si64s9i", b"IDP3", 15, b"by hand", 0, *counts, *starts) + b"".join(
        sections
    )


def rising(frames, step=(0, 0, 1), start=(0, 0, 0)):
    """A tetrahedron that moves by `step` in each frame."""
    return TETRAHEDRON + start + np.arange(frames)[:, None, None] * np.array(step, float)


def turning(frames, place, degrees=10):
    """A tag that rises by a quarter and turns about Z in each frame."""
    angles = np.radians(degrees) * np.arange(frames)
    return np.array(
        [
            [np.add(place, (0, 0, i / 4)), (c, s, 0), (-s, c, 0), (0, 0, 1)]
            for i, (c, s) in enumerate(zip(np.cos(angles), np.sin(angles), strict=True))
        ]
    )


def _write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder / next(iter(files))


def picture(*colour):
    return tga.stored(np.full((4, 4, 4), (*colour, 255)), 8)


def lamp_files(tags=True):
    """Two surfaces in three frames with two skins, of which the first has a fullbright layer."""
    surfaces = [
        Surface("post", rising(3), ("C:\\art\\post.tga",)),
        Surface("glass", rising(3, (1, 0, 0), (0, 0, 8))),
    ]
    return {
        "lamp.md3": build(surfaces, {"tag_light": turning(3, (1, 2, 12))} if tags else {}),
        "lamp.md3_0.skin": "post,progs/iron.tga\r\nglass,progs/lit.tga",
        "lamp.md3_1.skin": "post,progs/iron.tga\nglass,progs/dark.tga\n",
        "iron.tga": picture(90, 90, 90),
        "lit.tga": picture(250, 220, 40),
        "lit_glow.tga": picture(250, 220, 40),
        "dark.tga": picture(0, 0, 60),
    }


def lamp(folder, tags=True):
    return _write(folder, lamp_files(tags))


# The legs have 6 + 15 frames and the torso 6 + 9, of which the last is in no clip. The legs' rows
# count on after the torso's, LEGS_BACK is LEGS_RUN backwards, and LEGS_JUMP's end repeats.
ANIMATIONS = """// made by hand\r
sex f\r
footsteps boot /* heavy */\r
headoffset -3 0 1.5\r
fixedtorso\r
\r
0 2 0 20 // BOTH_DEATH1\r
1 1 0 20\r
2 2 0 20\r
3 1 0 20\r
4 2 0 20\r
5 1 0 20\r
6 2 0 15 // TORSO_GESTURE\r
8 1 0 15  9 1 0 15  10 1 0 20  11 1 0 20\r
12 1 0 15\r
13 1 0 15\r
15 2 2 20 // LEGS_WALKCR\r
17 2 2 20\r
19 3 3 25\r
19 -3 3 25\r
22 1 1 15\r
23 3 1 18 // LEGS_JUMP\r
26 1 0 20\r
23 3 0 15\r
26 1 0 15\r
27 1 1 15 // LEGS_IDLE\r
28 1 1 15\r
29 1 1 0\r
"""
_STILL = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]


def player_files():
    upper_tags = {
        "tag_head": turning(15, (0, 0, 14), 5),
        "tag_torso": [_STILL] * 15,
        "tag_weapon": turning(15, (6, -4, 5), -8),
    }
    files = {
        "lower.md3": build(
            [Surface("l_legs", rising(21, (0.5, 0, 0), (0, 0, -24)))],
            {"tag_torso": turning(21, (0, 0, 2))},
        ),
        "upper.md3": build([Surface("u_torso_1", rising(15, (0, 0.25, 0)))], upper_tags),
        "head.md3": build([Surface("h_head", rising(1))], {"tag_head": [_STILL]}),
        "animation.cfg": ANIMATIONS,
    }
    for skin in ("default", "gold"):
        for part, surface in (("lower", "l_legs"), ("upper", "u_torso"), ("head", "h_head")):
            files[f"{part}_{skin}.skin"] = f"{surface},models/players/pawn/{skin}.tga\ntag_head,\n"
        files[f"icon_{skin}.tga"] = picture(len(skin), 0, 0)
    return files | {"default.tga": picture(200, 0, 0), "gold.tga": picture(220, 180, 0)}


def player(folder):
    return _write(folder, player_files())


def move(mesh, place, way):
    """Moves a frame of the library's mesh, or a vertex in a frame."""
    frames = np.array(mesh.frames)
    frames[place] += way
    mesh.frames = frames


def rows_of(folder):
    """Each row of animation.cfg as the game has it: first frame, count, loop frames and rate."""
    lines = Path(folder, "animation.cfg").read_text().splitlines()
    words = [w for line in lines if line[:1].isdigit() for w in line.split("//")[0].split()]
    rows = np.array(words, float).reshape(-1, 4)
    rows[13:25, 0] -= rows[13, 0] - rows[6, 0]
    rows[rows[:, 3] == 0, 3] = 1
    return rows


def assembled(folder, legs, torso):
    """The vertices of a player's parts as the game joins them, in those frames."""
    lower, upper, head = (parse(Path(folder, f"{n}.md3")) for n in ("lower", "upper", "head"))

    def onto(tag, points):
        return tag[0] + points @ tag[1:]

    above = np.vstack(
        [upper.positions[torso], onto(upper.tags["tag_head"][torso], head.positions[0])]
    )
    return np.vstack([lower.positions[legs], onto(lower.tags["tag_torso"][legs], above)])
