"""Writes the small files that sweeps and fuzzers start from: make_seeds.py [FOLDER].

Each case is a folder whose first file is the one to open. A line of list.txt names the folder,
then each file after its reader.
"""

import shutil
import struct
import sys
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import oldbones
from oldbones import _core, _parts
from oldbones._parts import Channel
from support import (
    ROOT,
    archives,
    cal3d,
    dds,
    md3,
    md5,
    nwn,
    picotron,
    quake,
    rigs,
    tomb_levels,
    wad2,
)

Files = dict[str, bytes]
Case = tuple[str, str, Files]  # the reader, the folder and its files


def written(document, format, name, **options) -> Files:
    handle = _core.to_handle(document) if isinstance(document, _parts.Document) else document
    files, _ = _core.write(handle, None, format, name, options, {})
    return {file.name: file.bytes for file in reversed(files)}


def loaded(path):
    return oldbones.load(path)._contents.handle


def quake_cases() -> Iterator[Case]:
    names = (b"active1", b"pow1", b"pow2", b"idle1", b"putway1")
    odd = {"extra": b"xx", "order": (4, 3, 2, 1, 0), "gap": b"gap", "trailer": b"end"}
    yield "md2", "md2", {"a.md2": quake.md2(skins=[b"a.pcx"])}
    yield "md2", "md2-odd", {"a.md2": quake.md2(names, **odd)}
    entries = (b"stand1", b"stand2", ((0.1, 0.3), [b"flame1", b"flame2"]))
    grouped = quake.mdl(entries, skins=(None, (0.1, 0.2)), flags=8, trailer=b"end")
    yield "quake-mdl", "mdl", {"a.mdl": grouped}
    yield "quake-mdl", "mdl-rapo", {"a.mdl": quake.rapo()}


def md3_cases() -> Iterator[Case]:
    def without_images(files):
        texts = {name: data for name, data in files.items() if not name.endswith(".tga")}
        return {n: data if isinstance(data, bytes) else data.encode() for n, data in texts.items()}

    yield "md3", "md3", without_images(md3.lamp_files())
    legs, tags = md3.Surface("l", md3.rising(2)), {"tag_torso": md3.turning(2, (0, 0, 1))}
    player = {
        "lower.md3": md3.build([legs], tags),
        "upper.md3": md3.build([], {"tag_head": tags["tag_torso"]}, 2),
        "head.md3": md3.build([], frames=1),
        "animation.cfg": "sex f /* a */ headoffset 1 0 0\n0 -2 1 20 // b\n" + "1 1 0 9\n" * 25,
        "lower_default.skin": "l,a.tga\ntag_torso,\n",
    }
    yield "md3", "md3-player", without_images(player)


def md5_cases() -> Iterator[Case]:
    mesh, wave = md5.ARM.encode(), md5.WAVE.encode()
    notes = b'// oldbones clip "up" 2 loop\n// oldbones clip "down" 1 once\nnumFrames'
    fewer = wave.replace(b"numJoints 3", b"numJoints 2").replace(b"\t( 8 0 0 ) ( 0 0 0 )\n", b"")
    replacement = {
        "a.md5mesh": mesh.replace(b"models/arm/cloth", b"a").replace(b"\n", b"\r\n"),
        "a.md5anim": wave.replace(b"numFrames", notes),
        "a.md5scale": b'{"upper arm": {"1": 0.5, "scale_positions": true}, "hand": {"2": 0}}',
        "a_00_00.lmp": struct.pack("<2i", 2, 2) + b"\x0f\xfb\x20\x00",
    }
    others = {"a@bow.md5anim": fewer.replace(b'\t"hand"\t1 8 2', b""), "wave.md5anim": wave}
    yield "md5", "md5", {"a.md5mesh": mesh} | others
    yield "md5", "md5-replacement", replacement
    yield "md5", "md5-lone", {"a.md5anim": wave}


_HEIR = b"""newmodel heir\r
setsupermodel heir forebear\r
setanimationscale 0.5\r
beginmodelgeom heir\r
node dummy heir\r
 parent NULL\r
endnode\r
node trimesh arm\r
 parent heir\r
 bitmap skin\r
 verts 3\r
  0 0 0\r
  1,5 0 0\r
  0 1e0 0\r
 faces 1\r
  0 1 2 1 0 1 2 0\r
 tverts 3\r
  0 0 0\r
  1 0 0\r
  0 1 0\r
endnode\r
endmodelgeom heir\r
donemodel heir\r
"""
_FOREBEAR = b"""newmodel forebear
beginmodelgeom forebear
node dummy forebear
endnode
node dummy arm
 parent forebear
endnode
endmodelgeom forebear
newanim nod forebear
 length 1
 event 0.5 hit
 node dummy arm
  parent forebear
  positionkey 2
   0 0 0 0
   1 0 0 1
 endnode
doneanim nod forebear
"""


def nwn_cases(scratch: Path) -> Iterator[Case]:
    yield "nwn-ascii", "nwn", {"shrine.mdl": nwn.SHRINE.read_bytes()}
    family = {
        "heir.mdl": _HEIR,
        "forebear.mdl": _FOREBEAR,
        "heir.pwk": nwn.SHRINE.with_suffix(".pwk").read_bytes(),
        "skin.mtr": b"// bumpy\ntexture1 skin_n\nrenderhint NormalAndSpecMapped\n",
    }
    yield "nwn-ascii", "nwn-heir", family
    compiled = written(loaded(nwn.SHRINE), "nwn-binary", "shrine.mdl")["shrine.mdl"]
    yield "nwn-binary", "nwn-compiled", {"shrine.mdl": compiled}
    for name in ("heir.mdl", "forebear.mdl"):
        (scratch / name).write_bytes(family[name])
    files = {}
    for name in ("heir.mdl", "forebear.mdl"):
        oldbones.load(scratch / name).save(scratch / name, "nwn-binary")
        files[name] = (scratch / name).read_bytes()
    yield "nwn-binary", "nwn-compiled-heir", files


def _crawler() -> _parts.Document:
    """Three joints, two linked clips with each kind of event, and a static."""

    def part(node):
        return _parts.Mesh(
            name="part",
            node=node,
            positions=np.array([[0, 0, 0], [40, 0, 0], [40, 40, 0], [0, 40, 9]]),
            face_starts=np.array([0, 3 + node % 2]),
            corners=np.arange(3 + node % 2),
            uv_sets=[
                _parts.UvSet(
                    name="UVMap", uvs=np.array([0, 0, 1, 0, 1, 1, 0, 1][: 6 + node % 2 * 2])
                )
            ],
        )

    def clip(state, events):
        turn = rigs.track(Channel.ROTATION, [0, 0.2], rigs.about_z(np.array([0, 50])), target=1)
        turn.values[1] += (0.1 * state, 0, 0, 0)
        attributes = {"number": (state,), "state": (state,), "speed": (4.0,)}
        return _parts.Clip(
            name=f"c{state}",
            seconds=0.2,
            rate=10,
            tracks=[turn],
            events=events,
            attributes=attributes,
        )

    link = {"goal": (1,), "next_animation": (1,), "next_frame": (1,)}
    events = [
        _parts.Event(name="goal", time=0, duration=0.1, attributes=link),
        _parts.Event(name="sound 3", time=0.1),
        _parts.Event(name="kill", time=0, attributes={"command": (4,)}),
    ]
    materials = [_parts.Material(name="skin", images=np.array([0]))]
    nodes = [
        _parts.Node(name=f"n{i}", parent=min(i - 1, 0), translation=(0, 9 * i, 0)) for i in range(3)
    ]
    shades = _parts.Layer(name="colour", domain=_parts.Domain.VERTEX, width=4, floats=np.ones(16))
    models = [
        _parts.Model(
            name="SKELETON",
            nodes=nodes,
            meshes=[part(i) for i in range(3)],
            materials=materials,
            clips=[clip(0, events), clip(1, [])],
        ),
        _parts.Model(
            name="FURNITURE0", meshes=[replace(part(-1), layers=[shades])], materials=materials
        ),
    ]
    image = _parts.Image(name="skin", width=2, height=2, pixels=np.arange(240, 256, dtype=np.uint8))
    return _parts.Document(
        format="trle-wad", metres_per_unit=1 / 512, models=models, images=[image]
    )


def _with_pixels(wad: bytes, size: int) -> bytes:
    """A whole page would be nearly all of the file."""
    at = 8 + 8 * struct.unpack_from("<I", wad, 4)[0]
    whole = struct.unpack_from("<I", wad, at)[0]
    return wad[:at] + struct.pack("<I", size) + wad[at + 4 :][:size] + wad[at + 4 + whole :]


def _stick_lara(crawler: _parts.Document) -> _parts.Document:
    """Her slots borrow each other's meshes, though here few bones have one."""
    nodes = [_parts.Node(name=f"n{i}", parent=i - 1) for i in range(15)]
    model = replace(crawler.models[0], nodes=nodes, clips=[], attributes={"animations": (0,)})
    model.meshes = model.meshes[:2]
    slots = ("LARA", "LARA_SKIN", "LARA_SKIN_JOINTS")
    return replace(crawler, models=[replace(model, name=slot) for slot in slots])


def _chunk(name: str, *body: bytes) -> bytes:
    size = sum(map(len, body))
    return bytes([len(name), *name.encode(), size & 127 | 128, size >> 7]) + b"".join(body)


def _list(name: str, *body: bytes) -> bytes:
    return _chunk(name, *body, b"\0")


def _other_wad2() -> bytes:
    """The older and newer kinds of chunk, which our writer keeps but never starts."""
    points = [struct.pack("<3f", *point) for point in 9 * np.identity(3)]
    mesh = _list(
        "W2Mesh",
        _list("W2VrtPos", *(_chunk("W2Pos", point) for point in points)),
        _list("W2VrtShd", *3 * [_chunk("W2Shd", b"\x20")]),
        _list("W2VrtAttr", *3 * [_list("W2VxAttr", b"\1\1")]),
        _list("W2Polys", _list("W2Tr2", b"\0\1\2\0\0", bytes(16 + 24 + 2))),
    )
    child = _list("W2Bone", _chunk("W2BoneTrans", points[0]), _chunk("W2BoneMesh", b"\0"))
    root = _list("W2Bone", _chunk("W2BoneName", b"hip"), _chunk("W2BoneMesh", b"\0"), child)
    key = _list("W2Kf", _chunk("W2KfA", points[1]))
    change = _list("W2StCh", b"\1", _chunk("W2Disp2", b"\0\1\1\0\1\2"))
    commands = [_list("W2Cmd2", bytes([kind, 1, 2, 1])) for kind in (1, 2, 6)]
    clips = [
        _list("W2Anm", b"\0\2\1", bytes(8), key, key, change),
        _list("W2Ani3", b"\1\1\1\0\0\2", key, *commands),
    ]
    texture = _list("W2Txt", b"\1\1", _chunk("W2TxtData", b"BGRA"))
    return b"WAD2\0\0\0\0%b%b%b%b\0" % (
        _list("W2Textures", texture),
        _list("W2Sprites", _chunk("W2Sprite", b"x")),
        _list("W2Moveables", _list("W2Moveable", b"\x23", mesh, root, *clips)),
        _list("W2Statics", _list("W2Static", b"\0\2\1")),
    )


def tomb_cases() -> Iterator[Case]:
    crawler = _crawler()
    wad = written(crawler, "trle-wad", "a.wad")
    yield "trle-wad", "wad", {"a.wad": _with_pixels(wad["a.wad"], 12)}
    wad["a.wad"] = _with_pixels(wad["a.wad"], 0)
    document, _ = _core.read(wad["a.wad"], "a.wad", wad)
    sounded = _core.make(document, "sound", {"sample": "step.wav"})
    yield "trle-wad", "wad-bare", wad | {file.name: file.bytes for file in sounded}
    lara = written(_stick_lara(crawler), "trle-wad", "a.wad")["a.wad"]
    yield "trle-wad", "wad-lara", {"a.wad": _with_pixels(lara, 0)}
    yield "wad2", "wad2-other", {"a.wad2": _other_wad2()}
    yield "wad2", "wad2-full", {"a.wad2": wad2.full("a.png")}
    plain = written(crawler, "wad2", "a.wad2")["a.wad2"]
    yield "wad2", "wad2", {"a.wad2": plain}
    packed = zlib.compress(plain[8:])
    yield (
        "wad2",
        "wad2-packed",
        {"a.wad2": b"WAD2" + struct.pack("<2I", 1 << 31, len(packed)) + packed},
    )
    for format, name in (("tr-anim", "a.anim"), ("trw", "a.trw")):
        yield format, format, written(crawler, format, name, models=(0,), clips=(0,))


def level_cases() -> Iterator[Case]:
    """Only the last two games pack their pages. In the others one would be nearly all the file."""
    for game in tomb_levels.GAMES:
        level = tomb_levels.sample(game)
        level.pages = [np.identity(256)] * (game > 3)
        level.textures = [replace(each, page=0) for each in level.textures]
        # Lara is large, and the fifth game has her in plain bytes and with a page.
        level.moveables = level.moveables if game == 5 else [tomb_levels.enemy(game)]
        yield (
            "tr-level",
            f"level-{game}",
            {"a" + tomb_levels.EXTENSIONS[game]: tomb_levels.build(level)},
        )


def _pennant() -> _parts.Document:
    """The banner's last two faces, with fewer keys."""
    document = _core.to_parts(loaded(cal3d.BANNER))
    model = document.models[0]
    mesh = model.meshes[0]
    count, corners = 4, np.array([0, 2, 3, 0, 3, 1])
    ends = mesh.skin.starts[: count + 1]
    springs = np.array([(0, 2, 1000, 0.2)], "<i4,<i4,<f4,<f4").tobytes()
    model.meshes = [
        _parts.Mesh(
            name="cloth",
            positions=mesh.positions.reshape(-1, 3)[:count],
            face_starts=np.array([0, 3, 6]),
            corners=corners,
            uv_sets=[_parts.UvSet(name="UVMap", uvs=mesh.uv_sets[0].uvs.reshape(-1, 2)[:6])],
            skin=replace(
                mesh.skin,
                starts=ends,
                slots=mesh.skin.slots[: ends[-1]],
                weights=mesh.skin.weights[: ends[-1]],
            ),
            frames=[
                _parts.Frame(
                    name="billow", positions=mesh.frames[0].positions.reshape(-1, 3)[:count]
                )
            ],
            attributes={"springs": springs, "masses": np.array([0, 0, 1, 1], "<f4").tobytes()},
        )
    ]
    wave = model.clips[0]
    tracks = [wave.tracks[0], wave.tracks[-1]]
    model.clips = [
        replace(
            wave,
            tracks=[
                replace(t, times=t.times[:2], values=t.values.ravel()[: 2 * t.width])
                for t in tracks
            ],
        )
    ]
    model.attributes = {}
    return document


def cal3d_cases() -> Iterator[Case]:
    pennant = _pennant()
    for version in (700, 917, 1200, 1300, 1301):
        files = written(pennant, "cal3d-binary", "a.cfg", version=(version,))
        # A .cfg gets its morph animations as XML, which would leave their binary reader out.
        del files["wave.xpf"]
        files["a.cfg"] = files["a.cfg"].replace(b".xpf", b".cpf")
        files |= written(pennant, "cal3d-binary", "wave.cpf", version=(version,))
        yield "cal3d-binary", f"cal3d-{version}", files
    for version, folder in ((919, "cal3d-919"), (1300, "cal3d-1300-xml")):
        yield "cal3d-xml", folder, written(pennant, "cal3d-xml", "a.cfg", version=(version,))
    for reader, letter in (("cal3d-binary", "c"), ("cal3d-xml", "x")):
        files = written(pennant, reader, "a.cfg")
        skeleton = {name: data for name, data in files.items() if name.endswith("sf")}
        for name in (f"cloth.{letter}mf", f"wave.{letter}af"):
            yield reader, f"cal3d-standalone-{name[-3:]}", {name: files[name]} | skeleton
    packed = struct.pack("<ifiHH", 913, 0.5, 1, 0xA000, 2) + bytes(10) + b"moveturn\0\1"
    quantised = (
        struct.pack("<ifiiii6f", 1200, 2, 1, 1, 0, 2, *6 * [1]) + bytes(12) + b"twelve bytes"
    )
    yield "cal3d-binary", "cal3d-packed", {"a.caf": b"CAF\0" + packed}
    yield "cal3d-binary", "cal3d-quantised", {"a.caf": b"CAF\0" + quantised}


_DATA = (
    b'--[[pod,created="2024"]]\n{1,-2.5e3,inf,true,nil,a="\\65\\x42\\n",[3]={{}},--[[note]]'
    b'b=userdata("i16",2,"0001ffff"),c=str\0\2\0\0\0hi,d=unpod("b64:ezF9")}'
)


def picotron_cases() -> Iterator[Case]:
    anim, bank = picotron.ROBOT, picotron.BANK
    palette = b'--[[pod]]userdata("i32",4,"' + b"00ff8040" * 4 + b'")'
    yield "picotron", "robot", {anim.name: anim.read_bytes(), bank.name: bank.read_bytes()}
    plain = (
        b'{[0]={bmp=userdata("u8",2,2,"00010203"),flags=1,pan_x=0},{bmp=userdata("u8",1,1,"07")}}'
    )
    yield "picotron", "gfx", {bank.name: plain, "pal/0.pal": palette}
    yield "picotron", "anim", {anim.name: picotron.body_of(anim), bank.name: plain}
    blink = (ROOT / "tests" / "data" / "blink.anm").read_bytes()
    yield "picotron", "anm", {"blink.anm": blink, "blink.gfx": plain}
    hero = b"{run={duration={5,5,5},sprite={[-1]=512,1,513}}}"
    banks = {"gfx/0.gfx": picotron.bank(1, 2), "gfx/2.gfx": picotron.bank(5, 6)}
    yield "picotron", "anm-banks", {"hero.anm": hero} | banks
    yield "picotron", "pod", {"a.pod": _DATA}


def texture_cases() -> Iterator[Case]:
    shades = np.arange(0, 240, 20, dtype=np.uint8).reshape(3, 4)
    indexed = quake.pcx(shades, np.arange(768).astype(np.uint8))
    yield "pcx", "pcx", {"a.pcx": indexed}
    yield "pcx", "pcx-24", {"a.pcx": indexed[:65] + b"\3" + indexed[66:128] + b"\xcc\7" * 3}
    yield "plt", "plt", {"a.plt": nwn.plt(shades, 3)}
    block = nwn.RED_BELOW_BLUE
    yield "dds", "dds-bioware", {"a.dds": nwn.dds(2 * block, channels=4)}
    for code in ("DXT1", "DXT3", "ATI1", "ATI2"):
        yield "dds", f"dds-{code.lower()}", {"a.dds": nwn.dds(2 * block, code.encode())}
    for kind in ("565", "a8l8", "rgb", "DXT2", "dx87", "dx95", "dx96", "dx98"):
        yield "dds", f"dds-{kind.lower()}", {"a.dds": dds.make(kind, 6, 5)}
    for name, kind, entries, depth, body in (
        ("mapped", 1, 2, 8, bytes(range(6)) + b"\0\1\1\0"),
        ("runs", 10, 0, 32, b"\x82abcd\0efgh"),
        ("16", 2, 0, 16, bytes(range(8))),
        ("grey", 3, 0, 8, b"1234"),
    ):
        header = struct.pack(
            "<3B2HB4H2B", 1, entries > 0, kind, 0, entries, 24, 0, 0, 2, 2, depth, 0
        )
        yield "tga", f"tga-{name}", {"a.tga": header + b"!" + body}


def archive_cases() -> Iterator[Case]:
    for folder, data in archives.seeds().items():
        reader = folder.partition("-")[0]
        yield reader, folder, {f"a.{reader}": data}


def main(root: Path) -> None:
    with TemporaryDirectory() as scratch:
        cases = [
            *quake_cases(),
            *md3_cases(),
            *md5_cases(),
            *nwn_cases(Path(scratch)),
            *tomb_cases(),
            *level_cases(),
            *cal3d_cases(),
            *picotron_cases(),
            *texture_cases(),
            *archive_cases(),
        ]
    shutil.rmtree(root, ignore_errors=True)
    lines = []
    for reader, folder, files in cases:
        words = [folder]
        for name, data in files.items():
            if reader.startswith("cal3d") and name.endswith(".tga"):
                continue
            (root / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (root / folder / name).write_bytes(data)
            words += ["cal3d-cfg" if name.endswith(".cfg") and reader != "md3" else reader, name]
        lines.append(" ".join(words) + "\n")
    (root / "list.txt").write_text("".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "seeds")
