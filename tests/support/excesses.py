"""Files that pass a limit, made without the product's help."""

import struct
import zlib

from . import nwn, quake, tomb, tomb_levels
from .gltf_scenes import glb_of

NODES, LEVELS, KEYS = 65_535, 1_024, 16_000_000
HUGE = 2**31 - 1


def patched(data, offset, *values):
    return (
        data[:offset] + struct.pack(f"<{len(values)}i", *values) + data[offset + 4 * len(values) :]
    )


def star(count):
    """Each node's parent."""
    return [-1] + [0] * (count - 1)


def chain(count):
    return list(range(-1, count - 1))


def nwn_text(parents=(-1,), rest="", name="m", supermodel="NULL"):
    nodes = "".join(
        f"node dummy n{i}\nparent {f'n{parent}' if parent >= 0 else 'NULL'}\nendnode\n"
        for i, parent in enumerate(parents)
    )
    return f"newmodel {name}\nsetsupermodel {name} {supermodel}\n{nodes}{rest}".encode()


def nwn_keys(count):
    rows = "0 0\n" * count
    return nwn_text(
        rest=f"newanim a m\nnode dummy n0\nscalekey\n{rows}endlist\nendnode\ndoneanim\n"
    )


def nwn_supermodels(count, last="NULL"):
    above = [*(f"m{i + 1}" for i in range(count)), last]
    return {f"m{i}.mdl": nwn_text(name=f"m{i}", supermodel=name) for i, name in enumerate(above)}


def nwn_compiled(children, controllers=0):
    """Dummies with these children. Each of their controllers has the same 65,535 rows."""
    header, size = 0xE8, 0x70
    model = bytearray(header + size * len(children))
    struct.pack_into("<I", model, 0x48, header)
    shared = (len(model), controllers, controllers, len(model) + 12 * controllers, 65535, 65535)
    model += struct.pack("<I3H2B", 999, 65535, 0, 0, 1, 0) * controllers + bytes(4 * 65535)
    for i, own in enumerate(children):
        struct.pack_into("<9I", model, header + size * i + 0x48, len(model), len(own), 0, *shared)
        model += struct.pack(f"<{len(own)}I", *(header + size * child for child in own))
    return struct.pack("<3I", 0, len(model), 0) + model


def children_of(parents):
    children = [[] for _ in parents]
    for child, parent in enumerate(parents[1:], 1):
        children[parent].append(child)
    return children


def nwn_compiled_clips(count):
    return patched(nwn.SQUIRE.read_bytes(), 12 + 0x78, 4, count)


def wad(**sections):
    sized = ((sections.get(name, b""), size) for name, size in tomb.SECTIONS.items())
    return b"\x81\0\0\0" + b"".join(struct.pack("<I", len(d) // size) + d for d, size in sized)


def wad_moveable(meshes, vertices=0, **sections):
    """A chain of bones that all have one mesh."""
    return wad(
        pointers=bytes(4 * meshes),
        meshes=bytes(10) + struct.pack("<H", vertices) + bytes(6 * vertices + 6),
        links=bytes(16 * meshes),
        moveables=struct.pack("<IHHIIh", 0, meshes, 0, 0, 0, 0),
        **sections,
    )


def wad_animation(changes=0):
    return struct.pack(tomb.ANIMATION, 0, 1, 9, *[0] * 9, changes, 0, 0, 0)


def wad_dispatches(count):
    """So many state changes, which share as many dispatches."""
    changes = struct.pack("<3H", 0, count, 0) * count
    return wad_moveable(
        1, animations=wad_animation(count), changes=changes, dispatches=bytes(8 * count)
    )


def wad_keys(count):
    """In pieces, where a number stands for so many zeros."""
    head, _, tail = wad_moveable(1, animations=wad_animation(), keys=b"KEYS").partition(b"KEYS")
    return [head[:-4], struct.pack("<I", 9 * count), 18 * count, tail]


def _number(value):
    return bytes([value]) if value < 64 else bytes([value & 127 | 128]) + _number(value >> 7)


def chunk(name, body=b""):
    return _number(len(name)) + name + _number(len(body)) + body


def wad2(moveable):
    moveables = chunk(b"W2Moveable", b"\0" + moveable + b"\0")
    return b"WAD2\0\0\0\0" + chunk(b"W2Moveables", moveables + b"\0") + b"\0"


def wad2_bones(count, operation):
    return wad2(chunk(b"W2Bone2", bytes([operation]) + bytes(5)) * count)


def wad2_nested(count):
    bone = b""
    for _ in range(count):
        bone = chunk(b"W2Bone", bone + b"\0")
    return wad2(bone)


def wad2_keys(count):
    """In pieces."""
    keys, head = chunk(b"W2Kf", b"\0") * count, bytes(5)
    for ends, name in enumerate([b"W2Ani2", b"W2Moveable", b"W2Moveables"], 1):
        slot = bytes(name == b"W2Ani2")
        head = slot + _number(len(name)) + name + _number(len(head) + len(keys) + ends) + head
    return [b"WAD2\0\0\0\0" + head, keys, bytes(4)]


def _bomb(mebibytes):
    stream = zlib.compressobj()
    first, further = (
        stream.compress(bytes(1 << 20)) + stream.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    packed = first + further * (mebibytes - 1)
    return struct.pack("<I", len(packed)) + packed


def wad2_bomb(mebibytes):
    return b"WAD2" + struct.pack("<I", 1 << 31) + _bomb(mebibytes)


def level_bomb(mebibytes):
    return b"TR4\0" + bytes(10) + _bomb(mebibytes) + bytes(16)


def level_moveable(meshes, vertices=0):
    """A chain of bones that all have one mesh."""
    mesh = tomb_levels.Mesh([(0, 0, 0)] * vertices)
    moveable = tomb_levels.Moveable(0, [mesh] * meshes, [(0, 0, 0, 0)] * meshes)
    return tomb_levels.build(tomb_levels.Level(2, [moveable]))


def level_patches(count):
    """So many faces, each with a pixel of its own."""
    textures = [tomb_levels.tile(0, i % 256, i // 256, 1) for i in range(count)]
    mesh = tomb_levels.plate(9, *(tomb_levels.Face((0, 1, 2), i) for i in range(count)))
    return tomb_levels.build(tomb_levels.Level(1, [], {0: mesh}, textures, [[[1] * 256] * 256]))


def trw(keys):
    return struct.pack("<2I44xH3I", 190, 5, 0, 0, 0, keys)


def anim(inner, head=""):
    return f"{head}<WadAnimation>{inner}</WadAnimation>".encode()


def nested(count):
    return "<a>" * count + "</a>" * count


def entities(root):
    """A billion laughs."""
    more = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    return f'<?xml version="1.0"?><!DOCTYPE {root} [<!ENTITY e0 "ha">{more}]>'


def cal3d(letter, layout, *values, version=700):
    return struct.pack(f"<4si{layout}", f"C{letter}F".encode(), version, *values)


def csf(parents):
    place = struct.pack("<7f", 0, 0, 0, 0, 0, 0, 1)
    bones = (b"\2\0\0\0b\0" + 2 * place + struct.pack("<2i", parent, 0) for parent in parents)
    return cal3d("S", "i", len(parents)) + b"".join(bones)


def xsf(parents):
    places = "".join(
        f"<{local}TRANSLATION>0 0 0</{local}TRANSLATION><{local}ROTATION>0 0 0 1</{local}ROTATION>"
        for local in ("", "LOCAL")
    )
    bones = "".join(f"<BONE>{places}<PARENTID>{parent}</PARENTID></BONE>" for parent in parents)
    return f"<SKELETON>{bones}</SKELETON>".encode()


def cmf_morphs(count):
    """So many vertices, and as many morphs that move none of them."""
    head = cal3d("M", "8i", 1, 0, count, 0, 0, 0, 0, count, version=919)
    return head + bytes(48 * count) + struct.pack("<2i", 0, HUGE) * count


def lz4(head, unit, count, tail=b""):
    """A POD that repeats the unit."""
    literals, more = head + unit, len(unit) * (count - 1) - 19
    assert 15 <= len(literals) < 270 and len(tail) < 15
    block = b"\xff" + bytes([len(literals) - 15]) + literals + struct.pack("<H", len(unit))
    block += b"\xff" * (more // 255) + bytes([more % 255, len(tail) << 4]) + tail
    size = len(head) + len(unit) * count + len(tail)
    return b"--[[pod]]lz4\0" + struct.pack("<2I", len(block), size) + block


def pxu(side, kind):
    """A square of one value, in one run."""
    more = side * side - 16
    head = struct.pack("<4s2B2iB", b"pxu", 0x40 | kind, 0x28, side, side, 4)
    return b"{" + head + b"\xf0" + b"\xff" * (more // 255) + bytes([more % 255]) + b"}"


def picotron_anim(sprites, frames):
    first = "{gfx_index=0,x=0,y=0}," * sprites
    return f"{{anims={{a={{frames={{{{{first}}}{',{}' * frames}}}}}}}}}".encode()


def tga(side, runs):
    return struct.pack("<2xB9x2H2B", 11, side, side, 8, 0) + b"\xff\0" * runs


def pcx(side):
    return (
        struct.pack("<4B4H53xBH60x", 10, 5, 1, 8, 0, 0, side - 1, side - 1, 1, side) + b"\xff" * 999
    )


def mdl_group(count):
    data = quake.mdl(entries=[([0.1], [b"a"])])
    return patched(data, data.index(b"junkjunk") - 4, count)


def glb_nodes(parents):
    nodes = [{"children": list(children)} for children in children_of(parents)]
    return glb_of({"asset": {"version": "2.0"}, "nodes": nodes}, b"")


def glb_zeros(vertices, nodes=1, targets=0):
    """An accessor without a buffer stands for any number of zeros."""
    primitive = {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}] * targets}
    tree = {
        "asset": {"version": "2.0"},
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": vertices}],
        "meshes": [{"primitives": [primitive]}],
        "nodes": [{"mesh": 0}] * nodes,
    }
    return glb_of(tree, b"")


def _md3_header(tags, surfaces):
    return struct.pack("<4si64x9i56x", b"IDP3", 15, 0, 1, tags, surfaces, 0, 108, 164, 164, 0)


def md3_tags(count):
    return _md3_header(count, 0) + bytes(112 * count)


def md3_sharing(surfaces, vertices):
    """All its surfaces point at the same vertices."""
    gaps = (108 * (surfaces - index) for index in range(surfaces))
    headers = (struct.pack("<72x9i", 1, 0, vertices, 0, 0, 0, gap, gap, 108) for gap in gaps)
    return _md3_header(0, surfaces) + b"".join(headers) + bytes(8 * vertices)


def md5mesh(parents, vertices=0):
    """Each vertex has all the weights."""
    joints = "".join(f'"j{i}" {parent} ( 0 0 0 ) ( 0 0 0 )\n' for i, parent in enumerate(parents))
    mesh = f'mesh {{ shader "" numverts {vertices}\n'
    mesh += "".join(f"vert {i} ( 0 0 ) 0 {vertices}\n" for i in range(vertices))
    mesh += f"numtris 0 numweights {vertices}\n"
    mesh += "".join(f"weight {i} 0 1 ( 0 0 0 )\n" for i in range(vertices))
    counts = f"numJoints {len(parents)} numMeshes 1"
    return f"MD5Version 10 {counts} joints {{ {joints} }} {mesh} }}".encode()


def md5anim(joints, frames):
    """All joints take the same six numbers of each frame."""
    pose = "( 0 0 0 ) ( 0 0 0 )\n"
    text = f"MD5Version 10 numFrames {frames} numJoints {joints} frameRate 24 "
    text += "numAnimatedComponents 6 hierarchy { " + '"j" -1 63 0\n' * joints
    text += f"}} bounds {{ {pose * frames} }} baseframe {{ {pose * joints} }}"
    return (text + "".join(f"frame {i} {{ 0 0 0 0 0 0 }}" for i in range(frames))).encode()
