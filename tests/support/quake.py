"""Builds and picks apart Quake files without the product's help."""

import struct
from types import SimpleNamespace

import numpy as np

# A tetrahedron, clockwise from outside.
CORNERS = np.array([[0, 0, 0], [200, 0, 0], [0, 200, 0], [0, 0, 200]])
TRIANGLES = [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)]
TEXELS = [(0, 0), (7, 0), (0, 7), (7, 7)]


# From id's m_player.h.
PLAYER = {
    "stand": 40, "run": 6, "attack": 8, "pain1": 4, "pain2": 4, "pain3": 4, "jump": 6, "flip": 12,
    "salute": 11, "taunt": 17, "wave": 11, "point": 12, "crstnd": 19, "crwalk": 6, "crattak": 9,
    "crpain": 4, "crdeath": 5, "death1": 6, "death2": 6, "death3": 8,
}  # fmt: skip
# From id's player.qc.
QUAKE_PLAYER = {
    "axrun": 6, "rockrun": 6, "stand": 5, "axstnd": 12, "axpain": 6, "pain": 6, "axdeth": 9,
    "deatha": 11, "deathb": 9, "deathc": 15, "deathd": 9, "deathe": 9, "nailatt": 2, "light": 2,
    "rockatt": 6, "shotatt": 6, "axatt": 6, "axattb": 6, "axattc": 6, "axattd": 6,
}  # fmt: skip


def frame_names(lengths):
    return [f"{name}{i + 1:02}".encode() for name, count in lengths.items() for i in range(count)]


def packed_vertices(frame):
    return np.column_stack([CORNERS + frame % 50, [5, 52, 32, 84]]).astype(np.uint8).tobytes()


def md2(
    names=(b"run1", b"run2", b"run3"),
    triangles=TRIANGLES,
    skins=(),
    extra=b"",
    order=range(5),
    gap=b"",
    commands=None,
    texel_of=None,
    scale=0.5,
    trailer=b"",
):
    """`extra` follows each frame's vertices; `gap` goes before each section."""
    if commands is None:
        corner = lambda v: struct.pack("<2fi", *((t + 0.5) / 8 for t in TEXELS[v % 4]), v)  # noqa: E731
        commands = b"".join(
            struct.pack("<i", 3) + b"".join(map(corner, t)) for t in triangles
        ) + bytes(4)
    sections = [
        b"".join(skin.ljust(64, b"\0") for skin in skins),
        np.array(TEXELS, "<i2").tobytes(),
        b"".join(struct.pack("<6H", *t, *(texel_of or t)) for t in triangles),
        b"".join(
            struct.pack("<6f16s", *[scale] * 3, -1, -2, -3, name) + packed_vertices(i) + extra
            for i, name in enumerate(names)
        ),
        commands,
    ]
    body, offsets = b"", [0] * 5
    for index in order:
        offsets[index] = 68 + len(body + gap)
        body += gap + sections[index]
    counts = (len(skins), 4, 4, len(triangles), len(commands) // 4, len(names))
    header = struct.pack(
        "<4s16i", b"IDP2", 8, 8, 8, 56 + len(extra), *counts, *offsets, 68 + len(body)
    )
    return header + body + trailer


def mdl(entries=(b"stand1", b"stand2"), skins=(None,), flags=0, fronts=(1, 1, 0, 0), trailer=b""):
    """An entry is a name or (times, names). A skin is None or a group's times."""
    parts = [
        struct.pack(
            "<4si10f8if",
            b"IDPO",
            6,
            0.5,
            0.5,
            0.5,
            -1,
            -2,
            -3,
            500,
            1,
            2,
            3,
            len(skins),
            16,
            16,
            4,
            4,
            len(entries),
            1,
            flags,
            9,
        )
    ]
    for times in skins:
        parts.append(struct.pack(f"<ii{len(times)}f", 1, len(times), *times) if times else bytes(4))
        parts += [
            bytes(np.roll(np.arange(256, dtype=np.uint8), i)) for i in range(len(times or [0]))
        ]
    parts += [
        struct.pack("<3i", seam, *texel)
        for seam, texel in zip((0, 0x20, 0, 1), TEXELS, strict=True)
    ]
    parts += [struct.pack("<4i", front, *t) for front, t in zip(fronts, TRIANGLES, strict=True)]
    frame = 0
    for entry in entries:
        times, names = entry if isinstance(entry, tuple) else (None, [entry])
        parts.append(
            struct.pack(f"<ii8s{len(times)}f", 1, len(times), b"junkjunk", *times)
            if times
            else bytes(4)
        )
        for name in names:
            parts.append(struct.pack("<8s16s", b"minxmaxx", name) + packed_vertices(frame))
            frame += 1
    return b"".join(parts) + trailer


def pcx(indices, palette):
    height, width = indices.shape
    header = struct.pack("<4B4H53xBH60x", 10, 5, 1, 8, 0, 0, width - 1, height - 1, 1, width)
    return (
        header + b"".join(bytes([0xC1, i]) for i in indices.ravel()) + b"\x0c" + palette.tobytes()
    )


def _name(field):
    return field.split(b"\0")[0]


def _drawn(commands):
    """The triangles of GL commands, each corner as (u, v, vertex)."""
    triangles, at = [], 0
    while count := struct.unpack_from("<i", commands, at)[0]:
        points = list(struct.iter_unpack("<2fi", commands[at + 4 : at + 4 + 12 * abs(count)]))
        for i in range(abs(count) - 2):
            order = (0, i + 1, i + 2) if count < 0 else (i + i % 2, i + 1 - i % 2, i + 2)
            triangles.append([points[k] for k in order])
        at += 4 + 12 * abs(count)
    return triangles


def parse_md2(data):
    _, width, height, size, skins, vertices, texels, triangles, words, frames, *offsets, _ = (
        struct.unpack_from("<16i", data, 4)
    )
    records = [data[offsets[3] + i * size :][:size] for i in range(frames)]
    indices = np.frombuffer(data, "<u2", 6 * triangles, offsets[2]).reshape(-1, 6)
    packed = np.array([np.frombuffer(r, np.uint8, 4 * vertices, 40) for r in records]).reshape(
        frames, -1, 4
    )
    boxes = np.array([np.frombuffer(r, "<f4", 6) for r in records])
    commands = data[offsets[4] :][: 4 * words]
    return SimpleNamespace(
        skin_size=(width, height),
        skins=[_name(data[offsets[0] + 64 * i :][:64]) for i in range(skins)],
        triangles=indices[:, :3],
        texels=np.frombuffer(data, "<i2", 2 * texels, offsets[1]).reshape(-1, 2)[indices[:, 3:]],
        records=records,
        names=[_name(record[24:40]) for record in records],
        packed=packed,
        boxes=boxes,
        positions=packed[..., :3] * boxes[:, None, :3] + boxes[:, None, 3:],
        commands=commands,
        drawn=_drawn(commands) if words else [],
    )


def parse_mdl(data):
    box = np.frombuffer(data, "<f4", 6, 8)
    skin_count, width, height, vertices, triangles, entries, _, flags = struct.unpack_from(
        "<8i", data, 48
    )
    is_rapo = data.startswith(b"RAPO")
    texel_count = struct.unpack_from("<i", data, 84)[0] if is_rapo else vertices
    at, skins, records, groups, skin_times = 84 + 4 * is_rapo, [], [], [], []

    def take(dtype, count=1):
        nonlocal at
        values = np.frombuffer(data, dtype, count, at)
        at += values.nbytes
        return values

    for _ in range(skin_count):
        skin_times.append(take("<f4", take("<i4")[0]) if take("<i4")[0] else [])
        count = len(skin_times[-1]) or 1
        skins += list(take(np.uint8, count * width * height).reshape(count, height, width))
    st, faces = (
        take("<i4", 3 * texel_count).reshape(-1, 3),
        take("<i4", 4 * triangles).reshape(-1, 4),
    )
    corners, numbers = (
        np.hsplit(faces[:, 1:].copy().view("<u2"), 2) if is_rapo else [faces[:, 1:]] * 2
    )
    for _ in range(entries):
        count = 1
        if take("<i4")[0]:
            count = take("<i4", 3)[0]
            groups.append(take("<f4", count))
        records += [take(np.uint8, 24 + 4 * vertices).tobytes() for _ in range(count)]
    texels = st[numbers, 1:]
    texels[..., 0] += (st[numbers, 0] != 0) * (faces[:, :1] == 0) * (width // 2)
    packed = np.array([np.frombuffer(r[24:], np.uint8).reshape(-1, 4) for r in records])
    return SimpleNamespace(
        skin_size=(width, height),
        skins=skins,
        flags=flags,
        triangles=corners,
        skin_times=skin_times,
        texels=texels,
        records=records,
        names=[_name(record[8:24]) for record in records],
        groups=groups,
        packed=packed,
        box=box,
        positions=packed[..., :3] * box[:3] + box[3:],
        trailer=data[at:],
    )


def parse(path):
    data = path.read_bytes()
    return parse_md2(data) if data.startswith(b"IDP2") else parse_mdl(data)


def rotated_alike(triangles):
    """Triangles in a form that is equal if only their order and their first corners differ."""
    rows = [[tuple(np.round(corner, 4).tolist()) for corner in triangle] for triangle in triangles]
    return sorted(min(row[i:] + row[:i] for i in range(3)) for row in rows)


def at_faces(model, skin):
    """Returns the skin's value in the middle of each triangle."""
    columns, rows = (model.texels.mean(1) + 0.5).astype(int).T
    return skin[rows, columns]


def flooded(skin):
    """Marks the texels that GL engines paint over."""
    region = np.zeros(skin.shape, bool)
    region[0, 0] = skin[0, 0] not in (0, 255)
    while True:
        padded = np.pad(region, 1)
        beside = padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
        grown = region | beside & (skin == skin[0, 0])
        if (grown == region).all():
            return region
        region = grown


def rapo(texel_numbers=((0, 1, 2), (4, 3, 1), (0, 2, 3), (1, 3, 2))):
    """Returns `mdl()` in Hexen II's newer layout, with a fifth texel for the first vertex."""
    old = mdl()
    texels_at = 84 + 4 + 256
    faces = (
        struct.pack("<i6H", front, *vertices, *numbers)
        for front, vertices, numbers in zip((1, 1, 0, 0), TRIANGLES, texel_numbers, strict=True)
    )
    texels = old[texels_at : texels_at + 48] + struct.pack("<3i", 0, 3, 4)
    header = b"RAPO" + struct.pack("<i", 50) + old[8:84] + struct.pack("<i", 5)
    return header + old[84:texels_at] + texels + b"".join(faces) + old[texels_at + 48 + 64 :]


def pak(members):
    offsets = np.cumsum([12, *map(len, members.values())])
    index = b"".join(
        struct.pack("<56s2i", name.encode(), offset, len(data))
        for (name, data), offset in zip(members.items(), offsets, strict=False)
    )
    return (
        struct.pack("<4s2i", b"PACK", offsets[-1], len(index)) + b"".join(members.values()) + index
    )
