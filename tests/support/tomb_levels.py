"""Builds small compiled levels of the five Tomb Raider games, without the product's help."""

import struct
import zlib
from dataclasses import dataclass, field

import numpy as np

GAMES = (1, 2, 3, 4, 5)
EXTENSIONS = {1: ".phd", 2: ".tr2", 3: ".tr2", 4: ".tr4", 5: ".trc"}
MAGICS = {1: b"\x20\0\0\0", 2: b"\x2d\0\0\0", 3: b"\x38\0\x18\xff", 4: b"TR4\0", 5: b"TR4\0"}
OPAQUE, CUT_OUT, ADDITIVE = range(3)
#: Every game can store these colours exactly. The first is see-through.
PALETTE = np.array([(i % 32 * 8, i // 32 * 32, 248 - i % 16 * 16) for i in range(256)], np.uint8)
PALETTE[0] = 0
LARAS_OPERATIONS = (2, 0, 0, 3, 0, 0, 1, 2, 0, 0, 3, 0, 0, 1)
#: Each game has an enemy in this slot, by this name.
ENEMIES = {
    1: (7, "WOLF"),
    2: (39, "TIGER"),
    3: (71, "MONKEY"),
    4: (35, "SKELETON"),
    5: (57, "LION"),
}


@dataclass
class Texture:
    """Its corners are in pixels, which are stored to 1/256."""

    page: int
    corners: list
    blend: int = OPAQUE


@dataclass
class Face:
    """It has the number of a texture, or before the fourth game that of a colour."""

    vertices: tuple
    texture: int = 0
    colour: int | None = None
    two_sided: bool = False
    effects: int = 0


@dataclass(eq=False)
class Mesh:
    """Objects that have the same one share its bytes."""

    vertices: list
    faces: list = field(default_factory=list)
    shades: list | None = None


@dataclass
class Animation:
    """A key is the root's offset and each mesh's angles, of which a turn has 1024.

    Frames and links count as an editor shows them. A dispatch is a goal, the low and the high
    frame, the next animation and the next frame. A command is its words.
    """

    keys: list
    rate: int = 1
    state: int = 0
    speed: int = 0
    next: tuple = (0, 0)
    dispatches: list = field(default_factory=list)
    commands: list = field(default_factory=list)


@dataclass
class Moveable:
    """A mesh of None has the pointer 0. A link is an operation and an offset."""

    slot: int
    meshes: list
    links: list = field(default_factory=list)
    animations: list = field(default_factory=list)


@dataclass
class Level:
    """Its pages hold indices of `PALETTE`, and its statics are meshes by their slots."""

    game: int
    moveables: list = field(default_factory=list)
    statics: dict = field(default_factory=dict)
    textures: list = field(default_factory=list)
    pages: list = field(default_factory=list)
    is_demo: bool = False
    has_palette16: bool = True


def _words(*numbers):
    return np.array(numbers, np.int64).astype("<u2").tobytes()


def _list(data, size, count="I"):
    return struct.pack(f"<{count}", len(data) // size) + data


def _junk(size, count="I"):
    """A list of one item that is no concern of a model."""
    return _list(b"\xee" * size, size, count)


def _stream(data):
    packed = zlib.compress(data)
    return struct.pack("<2I", len(data), len(packed)) + packed


def _room(game):
    if game == 5:
        return b"XELA" + _list(b"room", 1)
    ambient, light, static, flags = {
        1: (2, 18, 18, 4), 2: (6, 24, 20, 4), 3: (4, 24, 20, 7), 4: (4, 46, 20, 7)
    }[game]  # fmt: skip
    shape = bytes(16) + _junk(2) + _junk(32, "H") + _words(2, 3) + b"\xee" * (48 + ambient)
    return shape + _junk(light, "H") + _junk(static, "H") + b"\xee" * flags


def _face(game, face):
    word = face.texture | face.two_sided << 15
    if face.colour is not None:
        # The two palettes are in opposite orders.
        word = face.colour | (game > 1) * (255 - face.colour) << 8
    return _words(*face.vertices, word, *[face.effects] * (game > 3))


def _mesh(game, mesh):
    count = len(mesh.vertices)
    data = _words(0, 0, 0, 50, 0, count, *np.ravel(mesh.vertices))
    data += _words(-count, *mesh.shades) if mesh.shades else _words(count, *(0, 0, 16300) * count)
    for is_coloured in (False, True)[: 1 + (game < 4)]:
        for corners in (4, 3):
            kind = [f for f in mesh.faces if (f.colour is not None) == is_coloured]
            faces = [_face(game, f) for f in kind if len(f.vertices) == corners]
            data += _words(len(faces)) + b"".join(faces)
    return data + bytes(len(data) % 4)


def _angle(game, angle):
    both, turning = angle[0] << 20 | angle[1] << 10 | angle[2], np.flatnonzero(angle)
    if game == 1:
        return struct.pack("<I", both)
    if len(turning) == 1:
        return _words((turning[0] + 1) << 14 | max(angle) * (4 if game > 3 else 1))
    return _words(both >> 16, both & 0xFFFF)


def _key(game, offset, angles):
    head = _words(-1, 2, -3, 4, -5, 6, *offset, *[len(angles)] * (game == 1))
    return head + b"".join(_angle(game, each) for each in angles)


def _add_animations(game, animations, out):
    first = len(out["animations"]) // (40 if game > 3 else 32)
    lengths = [max(len(each.keys) - 1, 0) * each.rate for each in animations]
    starts = np.cumsum([0] + [length + 1 for length in lengths]).tolist()
    for each, start, length in zip(animations, starts, lengths, strict=False):
        keys = [_key(game, *key) for key in each.keys]
        size = max(map(len, keys), default=0)
        head = (len(out["keys"]), each.rate, size // 2 * (game > 1), each.state, each.speed << 16)
        out["animations"] += struct.pack("<IBBHi", *head) + bytes(12 if game > 3 else 4)
        out["animations"] += _words(
            *(start, start + length, first + each.next[0], starts[each.next[0]] + each.next[1]),
            *(len(each.dispatches), len(out["changes"]) // 6),
            *(len(each.commands), len(out["commands"]) // 2),
        )
        out["keys"] += b"".join(key.ljust(size, b"\xee") for key in keys)
        for goal, low, high, target, frame in each.dispatches:
            out["changes"] += _words(goal, 1, len(out["dispatches"]) // 8)
            link = (first + target, starts[target] + frame)
            out["dispatches"] += _words(start + low, start + high, *link)
        for kind, *operands in each.commands:
            operands[:1] = [operands[0] + start] if kind > 4 else operands[:1]
            out["commands"] += _words(kind, *operands)
    return first if animations else -1


def _models(level):
    game, offsets = level.game, {None: 0}
    sizes = {"meshes": 2, "pointers": 4, "animations": 40 if game > 3 else 32, "changes": 6}
    sizes |= {"dispatches": 8, "commands": 2, "links": 4, "keys": 2}
    sizes |= {"moveables": 20 if game == 5 else 18, "statics": 32}
    out = {name: bytearray() for name in sizes}

    def point_at(meshes):
        for mesh in meshes:
            if mesh not in offsets:
                offsets[mesh] = len(out["meshes"])
                out["meshes"] += _mesh(game, mesh)
            out["pointers"] += struct.pack("<I", offsets[mesh])
        return len(out["pointers"]) // 4 - len(meshes)

    for each in level.moveables:
        record = [each.slot, len(each.meshes), point_at(each.meshes), len(out["links"]) // 4]
        record += [len(out["keys"]), _add_animations(game, each.animations, out)]
        # The fifth game's compiler leaves a moveable without meshes all zero.
        record[1:] = record[1:] if each.meshes else [0] * 5
        out["moveables"] += struct.pack("<IHHIIh", *record) + b"\xff\xfe" * (game == 5)
        out["links"] += np.array(each.links, "<i4").tobytes()
    for slot, mesh in level.statics.items():
        out["statics"] += struct.pack("<IH12hH", slot, point_at([mesh]), *2 * [-7, 7] * 3, 2)
    return b"".join(_list(bytes(out[name]), size) for name, size in sizes.items())


def _textures(level):
    data, game = b"", level.game
    for each in level.textures:
        is_triangle = game > 3 and len(each.corners) == 3
        corners = np.ravel([*each.corners, (0, 0)][:4]) * 256
        data += _words(each.blend, each.page | is_triangle << 15, *[0] * (game > 3), *corners)
        data += bytes({4: 16, 5: 18}.get(game, 0))
    return struct.pack("<I", len(level.textures)) + data


def _after_models(level):
    game, palette = level.game, (PALETTE // 4).tobytes()
    sprites = _junk(16) + _junk(8)
    paths = _junk(16) + _junk(40) * (game > 3) + _junk(16) + _junk(20 if game == 1 else 8)
    paths += _junk(2) + b"\xee" * (12 if game == 1 else 20) + _junk(2)
    if game == 1:
        rest = paths + _junk(22) + bytes(8192)
        return _textures(level) + sprites + (palette + rest if level.is_demo else rest + palette)
    if game < 4:
        return _textures(level) if game == 2 else sprites + paths + _textures(level)
    end = b"\0" * (game == 5)
    return b"SPR" + end + sprites + paths + b"\0TEX" + end + _textures(level)


def build(level):
    """Returns the file, which ends with the last section that a model needs."""
    game, indices = level.game, np.array(level.pages, np.uint8)
    rooms = struct.pack("<4xI" if game == 5 else "<4xH", 2) + 2 * _room(game)
    body = rooms + _junk(2) + _models(level) + _after_models(level)
    count, colours = struct.pack("<I", len(indices)), PALETTE[indices].astype(np.uint16)
    if game == 1:
        return MAGICS[game] + count + indices.tobytes() + body
    if game < 4:
        palettes = (PALETTE // 4).tobytes()
        palettes += (np.pad(PALETTE[::-1], ((0, 0), (0, 1))) * level.has_palette16).tobytes()
        pixels = (colours >> 3 << (10, 5, 0)).sum(axis=-1) | (indices > 0) << 15
        pages = bytes(indices.size) + pixels.astype("<u2").tobytes()
        return MAGICS[game] + palettes + count + pages + body
    pixels = np.concatenate([colours[..., ::-1], 255 * (indices[..., None] > 0)], axis=-1)
    head = MAGICS[game] + _words(0, len(indices), 0) + _stream(pixels.astype(np.uint8).tobytes())
    head += 2 * _stream(b"")
    if game == 4:
        return head + _stream(body)
    return head + bytes(32) + struct.pack("<2I", len(body), len(body)) + body


def tile(page, x, y, size, blend=OPAQUE):
    """A square, with its corners just inside its pixels, as Core Design's levels have them."""
    low, high = 1 / 256, size - 1 / 256
    corners = [(low, low), (high, low), (high, high), (low, high)]
    return Texture(page, [(x + u, y + v) for u, v in corners], blend)


def plate(size, *faces, **more):
    corners = [(0, 0, 0), (size, 0, 0), (size, -size, 0), (0, -size, 0)]
    return Mesh(corners, list(faces) or [Face((0, 1, 2, 3))], **more)


def _figure(slot, meshes, has_animation=True):
    # Her left thigh and her right arm tell her tree from another creature's.
    links = [(op, -40 if i == 0 else 40, 20 * i, 0) for i, op in enumerate(LARAS_OPERATIONS)]
    keys = [((0, -400, 0), [(0, 0, 0)] * 15), ((0, -410, 0), [(30, 0, 0)] * 15)]
    return Moveable(slot, meshes, links, [Animation(keys)] * has_animation)


def lara(game):
    """Her limb i is 20 + i wide. The hand with the pistol is 50 wide, and any placeholder 5."""
    body, placeholder = [plate(20 + i) for i in range(15)], plate(5)
    pistols = _figure(1, [plate(50) if i == 10 else None for i in range(15)])
    if game < 3:
        return [_figure(0, body), pistols]
    return [_figure(0, [placeholder] * 15), pistols, _figure(315 if game == 3 else 8, body)]


def enemy(game):
    """Three meshes with each kind of face, and two linked animations."""
    quad, triangle = (0, 1, 2, 3), (0, 1, 2)
    faces = [Face(quad, 1, two_sided=True), Face(triangle, 2), Face(quad, 3)]
    if game < 4:
        faces += [Face(quad, colour=77), Face(triangle, colour=200)]
    else:
        faces += [Face(quad, 0, effects=1 | 9 << 2)]
    still = [(0, 0, 0)] * 3
    walk = Animation(
        [((0, -100, 0), still), ((0, -110, 5), [(0, 256, 0), (128, 0, 0), (10, 20, 30)])],
        rate=4,
        state=1,
        speed=12,
        dispatches=[(2, 1, 3, 1, 1)],
        commands=[(5, 2, 33)],
    )
    die = Animation([((0, -100 + 40 * i, 0), still) for i in range(3)], state=2, next=(1, 2))
    die.commands = [(5, 1, 34), (4,)]
    links = [(2, 100, 0, 0), (1, 0, 0, 100)]
    return Moveable(
        ENEMIES[game][0], [plate(100, *faces), plate(60), plate(30)], links, [walk, die]
    )


def sample(game):
    """Lara, an enemy and a static. Of its three pages they show small parts of two."""
    rows, columns = np.indices((256, 256))
    pages = [(rows // 4 * 7 + columns // 4 + 50 * page) % 255 + 1 for page in range(3)]
    pages[2][16:24, 32:40] = 0
    skewed = Texture(0, [(100.5, 100.5), (131.25, 104), (110, 140.75)])
    textures = [tile(0, 8, 8, 16), tile(2, 32, 16, 16, CUT_OUT), skewed, tile(2, 240, 240, 16)]
    textures[3].blend = ADDITIVE if game > 2 else OPAQUE
    moveables = sorted([*lara(game), enemy(game)], key=lambda each: each.slot)
    statics = {10: plate(200, shades=[0, 4096, 8191, 0])}
    return Level(game, moveables, statics, [*textures, tile(1, 0, 0, 256)], pages)


def write(folder, level, stem="level"):
    path = folder / f"{stem}{EXTENSIONS[level.game]}"
    path.write_bytes(build(level))
    return path
