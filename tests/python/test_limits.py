"""Every limit is refused by name within a second, in a process that may have only 1 GiB."""

import json
import os
import re
import struct
import subprocess
import sys

import pytest

import oldbones
from support import excesses as x
from support import md3, nwn, quake
from support.excesses import HUGE, KEYS, LEVELS, NODES, chain, patched, star
from support.specimens import python_environment

# It loads each path that it is sent, and answers with the seconds of work and what was said.
LOADER = """
import json, pathlib, sys, time, oldbones
from oldbones import _textures
if sys.platform == "linux":  # Windows has no such cap, and macOS does not apply it
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
for line in sys.stdin:
    path, start = pathlib.Path(json.loads(line)), time.process_time()
    try:
        load = _textures.decode if path.suffix in _textures.EXTENSIONS else oldbones.load
        said = "loaded: " + " ".join(load(path).warnings)
    except oldbones.Error as error:
        said = str(error)
    print(json.dumps([time.process_time() - start, said]), flush=True)
"""

TOO_MANY_NODES = "limit of 65,535 nodes"
TOO_DEEP = "limit of .*1,024 levels of nesting"
TOO_MANY_KEYS = "limit of 16 million keys a track"
TOO_MUCH_FOR_ITS_SIZE = "limit of memory for a file of its size"
BOMB = "inflates past the limit of 64 MiB or 50 times its size"
CUT_SHORT = r"byte \d+: expected .* bytes remain"

# The main file's name, what makes its bytes or all the files, and the message.
CASES = [
    ("nodes.mdl", lambda: x.nwn_text(star(NODES + 1)), TOO_MANY_NODES),
    ("compiled nodes.mdl", lambda: x.nwn_compiled(x.children_of(star(NODES + 1))), TOO_MANY_NODES),
    ("nodes.wad2", lambda: x.wad2_bones(NODES + 1, 3), TOO_MANY_NODES),
    (
        "nodes.anim",
        lambda: x.anim(f"<KeyFrames><k><Angles>{'<a/>' * (NODES + 1)}</Angles></k></KeyFrames>"),
        TOO_MANY_NODES,
    ),
    ("nodes.csf", lambda: x.csf(star(NODES + 1)), TOO_MANY_NODES),
    ("nodes.xsf", lambda: x.xsf(star(NODES + 1)), TOO_MANY_NODES),
    ("layers.anim", lambda: x.picotron_anim(1025, 0), "limit of 1,024 sprites"),
    ("levels.mdl", lambda: x.nwn_text(chain(LEVELS + 1)), TOO_DEEP),
    ("all levels.mdl", lambda: x.nwn_text(chain(NODES)), TOO_DEEP),
    ("compiled levels.mdl", lambda: x.nwn_compiled(x.children_of(chain(LEVELS + 1))), TOO_DEEP),
    ("levels.wad", lambda: x.wad_moveable(LEVELS + 1), TOO_DEEP),
    ("levels.tr2", lambda: x.level_moveable(LEVELS + 1), TOO_DEEP),
    ("levels.wad2", lambda: x.wad2_bones(LEVELS + 1, 0), TOO_DEEP),
    ("nested levels.wad2", lambda: x.wad2_nested(5 * LEVELS), TOO_DEEP),
    ("levels.anim", lambda: x.anim(x.nested(100_000)), TOO_DEEP),
    ("levels.csf", lambda: x.csf(chain(LEVELS + 1)), TOO_DEEP),
    ("backward levels.csf", lambda: x.csf([*range(1, NODES), -1]), TOO_DEEP),
    ("levels.xsf", lambda: x.xsf(chain(LEVELS + 1)), TOO_DEEP),
    ("levels.xmf", lambda: f"<MESH>{x.nested(100_000)}</MESH>".encode(), TOO_DEEP),
    ("levels.pod", lambda: b"{" * 100_000, TOO_DEEP),
    ("keys.md2", lambda: patched(quake.md2(), 40, KEYS + 1), TOO_MANY_KEYS),
    ("keys.mdl", lambda: patched(quake.mdl(), 68, KEYS + 1), TOO_MANY_KEYS),
    ("group keys.mdl", lambda: x.mdl_group(KEYS + 1), TOO_MANY_KEYS),
    ("text keys.mdl", lambda: x.nwn_keys(KEYS + 1), TOO_MANY_KEYS),
    ("keys.wad", lambda: x.wad_keys(KEYS + 1), TOO_MANY_KEYS),
    ("keys.wad2", lambda: x.wad2_keys(KEYS + 1), TOO_MANY_KEYS),
    ("keys.trw", lambda: x.trw(KEYS + 1), TOO_MANY_KEYS),
    ("keys.caf", lambda: x.cal3d("A", "f3i", 1, 1, 0, KEYS + 1), TOO_MANY_KEYS),
    ("keys.cpf", lambda: x.cal3d("P", "f3i", 1, 1, 0, KEYS + 1, version=919), TOO_MANY_KEYS),
    ("m0.mdl", lambda: x.nwn_supermodels(65), "limit of 64 supermodels"),
    ("m0.mdl", lambda: x.nwn_supermodels(3, "M1"), "^loaded: .*cycle: m3 leads back to M1"),
    ("m0.mdl", lambda: x.nwn_supermodels(0, "m0"), "^loaded: .*cycle: m0 leads back to m0"),
    ("memory.pod", lambda: x.pxu(46_000, 12), "limit of 2 GiB of memory a document"),
    # Small files that claim much.
    ("keys.md3", lambda: patched(md3.lamp_files()["lamp.md3"], 76, KEYS + 1), TOO_MANY_KEYS),
    ("tags.md3", lambda: patched(md3.lamp_files()["lamp.md3"], 80, HUGE), CUT_SHORT),
    ("surfaces.md3", lambda: patched(md3.lamp_files()["lamp.md3"], 84, HUGE), CUT_SHORT),
    ("nodes.md3", lambda: x.md3_tags(NODES + 1), TOO_MANY_NODES),
    ("shared.md3", lambda: x.md3_sharing(2000, 100_000), TOO_MUCH_FOR_ITS_SIZE),
    ("count.md2", lambda: patched(quake.md2(), 32, HUGE), CUT_SHORT),
    ("count.mdl", lambda: patched(quake.mdl(), 52, HUGE, HUGE), CUT_SHORT),
    (
        "text count.mdl",
        lambda: x.nwn_text(rest=f"node trimesh a\nverts {HUGE}\n0 0 0\nendnode"),
        f"^loaded: .*promises {HUGE} rows, but has 1",
    ),
    ("compiled count.mdl", lambda: x.nwn_compiled_clips(HUGE), r"byte \d+: expected clips"),
    ("count.wad", lambda: patched(x.wad(), 4, HUGE), CUT_SHORT),
    ("count.wad2", lambda: b"WAD2" + bytes(4) + b"\1a\xff\xff\xff\xff\x07", CUT_SHORT),
    ("count.phd", lambda: struct.pack("<2I", 32, HUGE), CUT_SHORT),
    ("rooms.phd", lambda: struct.pack("<3IH", 32, 0, 0, 65535), CUT_SHORT),
    ("count.trw", lambda: x.trw(KEYS), CUT_SHORT),
    ("count.csf", lambda: x.cal3d("S", "i", HUGE), CUT_SHORT),
    ("count.cmf", lambda: x.cal3d("M", "3i", 1, 0, HUGE), CUT_SHORT),
    ("count.caf", lambda: x.cal3d("A", "f3i", 1, 1, 0, KEYS), CUT_SHORT),
    ("count.xmf", lambda: b'<MESH><SUBMESH NUMTEXCOORDS="2000000000"/></MESH>', "from 0 to 8"),
    ("count.pod", lambda: b'{userdata("f64",99999,99999,"0")}', "as many elements as"),
    ("count.gfx", lambda: x.pxu(46_000, 3)[:99], "can't hold a userdata of 46000 x 46000"),
    ("lz4 count.pod", lambda: b"lz4\0" + struct.pack("<2I", 1, HUGE) + b"\0", "can't hold"),
    ("count.pcx", lambda: x.pcx(65535), "the image is cut short"),
    ("count.tga", lambda: x.tga(65535, 9), "it is damaged"),
    ("count.dds", lambda: patched(nwn.dds(bytes(8)), 0, 16384, 16384), CUT_SHORT),
    ("count.plt", lambda: struct.pack("<8s4I", b"PLT V1  ", 10, 0, 30000, 30000), CUT_SHORT),
    # Offsets and parents that loop, or that lead to the same bytes again and again.
    ("loop.mdl", lambda: x.nwn_compiled([[1], [0]]), "go round in a circle"),
    (
        "doubling.mdl",
        lambda: x.nwn_compiled([[i + 1] * 2 for i in range(60)] + [[]]),
        "go round in a circle",
    ),
    ("text loop.mdl", lambda: x.nwn_text([-1, 2, 1]), "^loaded: .*is missing or is its descendant"),
    ("loop.csf", lambda: x.csf([1, 0]), "is its own ancestor"),
    ("loop.cfg", lambda: b"skeleton=loop.cfg", "expected a Cal3D skeleton"),
    ("shared keys.mdl", lambda: x.nwn_compiled([[]], 9999), TOO_MUCH_FOR_ITS_SIZE),
    ("shared meshes.wad", lambda: x.wad_moveable(1000, 65535), TOO_MUCH_FOR_ITS_SIZE),
    ("shared meshes.tr2", lambda: x.level_moveable(1000, 32767), TOO_MUCH_FOR_ITS_SIZE),
    ("patches.phd", lambda: x.level_patches(32768), "^loaded"),
    ("shared dispatches.wad", lambda: x.wad_dispatches(9999), TOO_MUCH_FOR_ITS_SIZE),
    ("morphs.cmf", lambda: x.cmf_morphs(5000), TOO_MUCH_FOR_ITS_SIZE),
    ("empty frames.anim", lambda: x.picotron_anim(1024, 60_000), TOO_MUCH_FOR_ITS_SIZE),
    ("nodes.glb", lambda: x.glb_nodes(star(NODES + 1)), TOO_MANY_NODES),
    ("deep.glb", lambda: x.glb_nodes(chain(LEVELS + 1)), TOO_DEEP),
    ("deep.gltf", lambda: b'{"asset":' + b"[" * 99_999, "limit of nesting"),
    ("loop.glb", lambda: x.glb_nodes([-1, 2, 1]), "go round in a cycle"),
    ("zeros.glb", lambda: x.glb_zeros(HUGE), TOO_MUCH_FOR_ITS_SIZE),
    ("instances.glb", lambda: x.glb_zeros(99_999, nodes=9999), TOO_MUCH_FOR_ITS_SIZE),
    ("morphs.glb", lambda: x.glb_zeros(9999, targets=9999), TOO_MUCH_FOR_ITS_SIZE),
    ("nodes.md5mesh", lambda: x.md5mesh(star(NODES + 1)), TOO_MANY_NODES),
    ("levels.md5mesh", lambda: x.md5mesh(chain(LEVELS + 1)), TOO_DEEP),
    ("shared.md5mesh", lambda: x.md5mesh([-1], 20_000), TOO_MUCH_FOR_ITS_SIZE),
    (
        "count.md5mesh",
        lambda: x.md5mesh([-1]).replace(b"numtris 0", b"numtris %d" % HUGE),
        "numtris is .* but the file ends too soon",
    ),
    ("poses.md5anim", lambda: x.md5anim(5000, 5000), "limit of 16 million poses"),
    ("shared.md5anim", lambda: x.md5anim(3000, 5000), TOO_MUCH_FOR_ITS_SIZE),
    # Bombs.
    ("bomb.wad2", lambda: x.wad2_bomb(1200), BOMB),
    ("bomb.tr4", lambda: x.level_bomb(1200), BOMB),
    ("bomb.pod", lambda: x.lz4(b"{" + b" " * 20, b" ", 900 << 20, b"}"), BOMB),
    ("values.pod", lambda: x.lz4(b"{" + b" " * 20, b"0,", 30 << 20, b"}"), TOO_MUCH_FOR_ITS_SIZE),
    ("bomb.gfx", lambda: x.pxu(16_000, 12), TOO_MUCH_FOR_ITS_SIZE),
    ("bomb.tga", lambda: x.tga(16384, 1 << 21), BOMB),
    (
        "entities.anim",
        lambda: x.anim("<Name>&e9;</Name>", x.entities("WadAnimation")),
        "XML entities",
    ),
    ("entities.xsf", lambda: x.entities("SKELETON").encode() + x.xsf([-1]), "XML entities"),
]


@pytest.fixture(scope="module")
def capped():
    children = []

    def load(path):
        if not children or children[-1].poll() is not None:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            children.append(
                subprocess.Popen([sys.executable, "-c", LOADER], env=python_environment(), **pipes)
            )
        print(json.dumps(str(path)), file=children[-1].stdin, flush=True)
        answer = children[-1].stdout.readline()
        assert answer, f"it ended with status {children[-1].wait()}"
        return json.loads(answer)

    yield load
    for child in children:
        child.kill()
        child.communicate()


@pytest.mark.parametrize(("name", "make", "message"), CASES, ids=[case[0] for case in CASES])
def test_it_is_refused_by_name_within_a_second(name, make, message, capped, tmp_path):
    files = make()
    for each, data in (files if isinstance(files, dict) else {name: files}).items():
        with (tmp_path / each).open("wb") as file:
            for piece in data if isinstance(data, list) else [data]:
                file.seek(piece, os.SEEK_CUR) if isinstance(piece, int) else file.write(piece)
    seconds, said = capped(tmp_path / name)
    reading_seconds = (tmp_path / name).stat().st_size / 50e6
    (tmp_path / name).unlink()  # some are large, and pytest keeps its folders
    assert re.search(message, said)
    assert said.startswith("loaded" if message.startswith("^loaded") else str(tmp_path / name))
    assert seconds < 1 + reading_seconds


@pytest.mark.parametrize("name", ["m.mdl", "m.pwk", "above.mdl", "skin.pcx"])
def test_a_huge_file_is_refused_unread(name, capped, tmp_path):
    (tmp_path / "m.mdl").write_bytes(x.nwn_text(supermodel="above"))
    with (tmp_path / name).open("wb") as file:
        file.truncate(2**30 + 1)
    seconds, said = capped(tmp_path / (name if name == "skin.pcx" else "m.mdl"))
    (tmp_path / name).unlink()
    assert (said, seconds < 1) == (f"{tmp_path / name}: it passes the limit of 1 GiB a file", True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
def test_a_machine_with_less_memory_gets_an_error(capped, tmp_path):
    image = tmp_path / "m.tga"
    for size in (2**30, 2**29 + 18):  # Python runs out, and then the core
        with image.open("wb") as file:
            file.write(struct.pack("<2xB9x2H2B", 2, 2**14, 2**13, 32, 8))
            file.truncate(size)
        assert capped(image)[1] == f"{image}: out of memory"
    image.unlink()


@pytest.mark.parametrize(
    ("make", "nodes"),
    [
        (lambda: x.nwn_text(star(NODES)), NODES),
        (lambda: x.nwn_compiled(x.children_of(star(NODES))), NODES),
        (lambda: x.wad2_bones(NODES, 3), NODES),
        (lambda: x.csf(star(NODES)), NODES),
        (lambda: x.nwn_text(chain(LEVELS)), LEVELS),
        (lambda: x.nwn_compiled(x.children_of(chain(LEVELS))), LEVELS),
        (lambda: x.wad_moveable(LEVELS), LEVELS),
        (lambda: x.wad2_nested(LEVELS), LEVELS),
        (lambda: x.csf([*range(1, LEVELS), -1]), LEVELS),
    ],
)
def test_a_model_at_the_limit_loads(make, nodes, load_bytes):
    assert load_bytes(make()).summary()["nodes"] == nodes


def test_64_supermodels_load(tmp_path):
    for name, data in x.nwn_supermodels(64).items():
        (tmp_path / name).write_bytes(data)
    assert oldbones.load(tmp_path / "m0.mdl").warnings == []


def test_an_edit_cannot_pass_the_limit_of_keys():
    clip = oldbones.load(nwn.KNIGHT).models[0].clips[0]
    with pytest.raises(oldbones.Error, match="16 million keys"):
        clip.resample(frames=KEYS + 1)
