"""A .wad2 with every chunk, put together apart from the product, and a finder of chunks.

TombLib 1.11 loads `full()` without a complaint, and reads the values below from it.
"""

import re
import struct

import numpy as np
import pytest

RADII = [204.0, 95.5, 310.0]  # of the two limbs and the skin
CENTRE = (3, 40, -5)
EFFECTS = [(0, 3), (10, 3), (20, 3), (63, 0)]
SKIN_WEIGHTS = [[(0, 1)], [(0, 0.75), (1, 0.25)], [(1, 0.5), (0, 0.5)], [(1, 1)]]
AREA = (0, 0, 8, 8)
LIGHT = (100, 200, 300), 1.5, 0.25
SIDES = (-4, -8, 4, 0)
NOTES = "Für das Grab"
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def leb(*numbers):
    data = bytearray()
    for number in numbers:
        while not -64 <= number < 64:
            data.append(number & 127 | 128)
            number >>= 7
        data.append(number & 127)
    return bytes(data)


def take_leb(data, at=0):
    """Returns the number, and where it ends."""
    end = next(i for i in range(at, len(data)) if data[i] < 128) + 1
    number = sum((byte & 127) << 7 * i for i, byte in enumerate(data[at:end]))
    return number - (1 << 7 * (end - at) if data[end - 1] & 64 else 0), end


def floats(*numbers):
    return struct.pack(f"<{len(numbers)}f", *numbers)


def chunk(name, payload=b""):
    return leb(len(name) + 2) + b"W2" + name.encode() + leb(len(payload)) + payload


def holder(name, *parts):
    return chunk(name, b"".join(parts) + b"\0")


def real(name, number):
    return chunk(name, struct.pack("<d", number))


def payloads(data, name):
    """Returns what each chunk of that name holds, wherever it is."""
    data = data if isinstance(data, bytes) else data.read_bytes()
    found = []
    for match in re.finditer(re.escape(leb(len(name) + 2) + b"W2" + name.encode()), data):
        size, start = take_leb(data, match.end())
        found.append(data[start : start + size])
    return found


def integers(payload, count):
    numbers, at = [], 0
    for _ in range(count):
        number, at = take_leb(payload, at)
        numbers.append(number)
    return tuple(numbers)


def radii(data):
    return [struct.unpack("<d", each)[0] for each in payloads(data, "SphR")]


def vectors(data, name):
    return np.array([np.frombuffer(each, "<f4") for each in payloads(data, name)])


def effects(data):
    return [integers(each, 2) for each in payloads(data, "VxAttr")]


def weights(data):
    rows = (struct.iter_unpack("<if", each[:32]) for each in payloads(data, "VrtWght"))
    return [sorted(entry for entry in row if entry[1]) for row in rows]


def faces(data):
    """Returns the vertices, the texture and the UVs in pixels of each."""
    found = []
    for name, count, skipped in (("Tr", 3, 0), ("Uq", 4, 0), ("Tr2", 3, 16), ("Uq2", 4, 16)):
        for payload in payloads(data, name):
            numbers = integers(payload, count + 2)
            start = len(leb(*numbers)) + skipped
            uvs = np.frombuffer(payload[start : start + 8 * count], "<f4").reshape(-1, 2)
            found.append((numbers[:count], numbers[-1], uvs))
    return found


def textures(data):
    """Returns the RGBA pixels of each, the top row first."""
    found = []
    for payload in payloads(data, "Txt"):
        width, height = integers(payload, 2)
        pixels = np.frombuffer(payloads(payload, "TxtData")[0], np.uint8)
        found.append(pixels.reshape(height, width, 4)[..., [2, 1, 0, 3]])
    return found


def _pixels(colour, size):
    return chunk("TxtData", bytes([colour[2], colour[1], colour[0], colour[3]]) * size * size)


def _box(name, low, high):
    return holder(name, chunk("BBMin", floats(*low)), chunk("BBMax", floats(*high)))


def _mesh(name, radius, texture=0, hidden=False, entries=(), with_effects=False):
    points = [(-50, 0, 0), (50, 0, 0), (50, 400, 0), (-50, 400, 0)]
    rows = [b"".join(struct.pack("<if", *e) for e in [*row, *[(0, 0)] * 3][:4]) for row in entries]
    face = leb(0, 1, 2, 3, 7, texture) + floats(*AREA, 1, 7, 7, 7, 7, 1, 1, 1) + leb(0) + b"\0"
    return holder(
        "Mesh",
        chunk("MeshName", name.encode()),
        holder("MeshSphere", chunk("SphC", floats(*CENTRE)), real("SphR", radius)),
        _box("BBox", (-50, 0, 0), (50, 400, 0)),
        holder("VrtPos", *(chunk("Pos", floats(*point)) for point in points)),
        holder("VrtNorm", *[chunk("N", floats(0, 0, -16300))] * 4),
        holder("VrtWghts", *(holder("VrtWght", row) for row in rows)),
        holder("VrtAttr", *(holder("VxAttr", leb(*each)) for each in EFFECTS * with_effects)),
        chunk("MeshLightType", leb(0)),
        chunk("MeshVisible", bytes([hidden])),
        holder("Polys", holder("Uq2", face)),
    )


def _bone(name, mesh, height):
    start = leb(0) + struct.pack("<i", len(name)) + name.encode()
    return holder(
        "Bone2", start, chunk("BoneTrans", floats(0, height, 0)), chunk("BoneMesh", leb(mesh))
    )


def _moveable():
    keys = [
        holder(
            "Kf",
            chunk("KfOffs", floats(0, 0, 0)),
            _box("KfBB", (-50, 600, 0), (50, 0, 400)),
            chunk("KfA", floats(0, 0, 0)),
            chunk("KfA", floats(degrees, 0, 0)),
        )
        for degrees in (0, 90)
    ]
    return holder(
        "Moveable",
        leb(1200),
        _mesh("lower", RADII[0], hidden=True, with_effects=True),
        _mesh("upper", RADII[1], hidden=True, entries=[[(1, 1)]] * 4),
        holder("MovSkin", _mesh("skin", RADII[2], texture=1, entries=SKIN_WEIGHTS)),
        _bone("hips", 0, 0),
        _bone("chest", 1, 200),
        holder(
            "Ani2",
            leb(0, 4, 4, 0, 4),
            chunk("AnmName", b"bow"),
            *keys,
            chunk("AniV", floats(0, 0, 0, 0)),
        ),
    )


def _static():
    position, radius, intensity = LIGHT
    return holder(
        "Static2",
        leb(3, 2),
        _mesh("slab", 0),
        chunk("StaticAmbientLight", leb(90)),
        chunk("StaticShatter", b"\1"),
        chunk("StaticShatterSound", leb(347)),
        holder(
            "StaticLight",
            chunk("StaticLightPos", floats(*position)),
            real("StaticLightR", radius),
            real("StaticLightI", intensity),
        ),
        _box("StaticVB", (-50, 400, 0), (50, 0, 0)),
        _box("StaticCB", (-10, 100, -10), (10, 0, 10)),
    )


def _animated_texture():
    frames = [
        chunk("Frame", leb(image) + floats(1, 7, 1, 1, 7, 1, 7, 7) + leb(image + 1))
        for image in (0, 2)
    ]
    name = "AnimatedTextureSet"
    return holder(
        name,
        chunk(f"{name}Name", b"flicker"),
        chunk(f"{name}Type", leb(2)),
        real(f"{name}Fps", 12.5),
        chunk(f"{name}UvRotate", leb(-3)),
        real(f"{name}TenUvRotateDirection", 45),
        real(f"{name}TenUvRotateSpeed", 0.5),
        holder("Frames", *frames),
    )


def full(link=""):
    """The skin's red texture has that link. Only the animated texture shows the blue one."""
    linked = [chunk("TxtName", link.encode()), chunk("TxtRelPath", link.encode())]
    sprite = holder(
        "Spr", leb(2, 2), _pixels(GREEN, 2), chunk("SprSides", struct.pack("<4i", *SIDES))
    )
    parts = [
        chunk("SuggestedGameVersion", leb(18)),
        chunk("SoundSystem", leb(1)),
        holder(
            "Textures",
            holder("Txt", leb(8, 8), _pixels(GREEN, 8)),
            holder("Txt", leb(8, 8), *linked, _pixels(RED, 8)),
            holder("Txt", leb(8, 8), _pixels(BLUE, 8)),
        ),
        holder("Sprites", sprite),
        holder("SpriteSequences", holder("SpriteSeq", leb(1353), chunk("SpritePtr", leb(0)))),
        holder("Moveables", _moveable()),
        holder("Statics", _static()),
        holder(
            "Metadata",
            holder("Timestamp", leb(2026, 3, 17, 9, 30, 5)),
            chunk("UserNotes", NOTES.encode()),
        ),
        holder("AnimatedTextureSets", _animated_texture()),
    ]
    return b"WAD2\0\0\0\0" + b"".join(parts) + b"\0"


def require_moveable(path):
    assert radii(path)[:3] == RADII
    assert vectors(path, "SphC")[0] == pytest.approx(CENTRE)
    assert effects(path) == EFFECTS
    assert weights(payloads(path, "MovSkin")[0]) == list(map(sorted, SKIN_WEIGHTS))
    assert weights(path)[:4] == [[(1, 1)]] * 4
    assert [payloads(each, "MeshVisible") for each in payloads(path, "Mesh")[:2]] == [[b"\1"]] * 2
    assert floats(*AREA) in payloads(path, "Uq2")[1]
    frames = [textures(path)[take_leb(each)[0]][0, 0].tolist() for each in payloads(path, "Frame")]
    assert frames == [list(GREEN), list(BLUE)]


def require_all(path):
    """Fails unless the file has all that `full()` has."""
    require_moveable(path)
    names = [
        "Static" + end
        for end in ("AmbientLight", "Shatter", "ShatterSound", "LightPos", "LightR", "LightI")
    ]
    names += [
        "AnimatedTextureSet" + end
        for end in ("Name", "Type", "Fps", "UvRotate", "TenUvRotateSpeed")
    ]
    for name in (*names, "SprSides", "SpriteSeq", "Timestamp", "UserNotes"):
        assert payloads(path, name) == payloads(full(), name), name
