import shutil

import numpy as np
import pytest

import oldbones
from oldbones import _core, _textures
from oldbones._resolver import Resolver
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, quake, rigs
from support.excesses import patched


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "an empty file"),
        (b"INTERQUAKEMODEL" + bytes(99), "Inter-Quake Model"),
        (b"IDST" + bytes(99), "Half-Life"),
        (b"PWAD" + bytes(99), "Doom WAD"),
        (b"\xff\xd8\xff hello", "no model that oldbones knows"),
        (patched(quake.md2(), 4, 15), "byte 4: expected MD2 version 8, not 15"),
        (patched(quake.md2(), 40, 2**23), "expected frames"),
        (patched(quake.md2(), 52, -5), "byte -5: expected triangles"),
        (quake.md2(scale=float("nan")), "finite scale"),
        (patched(quake.mdl(), 60, 2**31 - 1), "byte 88: expected texture coordinates"),
        (quake.mdl()[:-1], "a frame's vertices"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_name_the_file_the_place_and_the_cause(data, message, load_bytes):
    with pytest.raises(oldbones.Error, match=r"bad\.mdl: .*" + message):
        load_bytes(data, "bad.mdl")


def test_the_format_is_told_by_content(load_bytes):
    assert load_bytes(quake.md2(), "a.mdl").format == "md2"
    assert load_bytes(quake.mdl(), "ä b.MD2").format == "quake-mdl"


def test_missing_things_are_also_pythons_own_errors(tmp_path):
    with pytest.raises(OSError, match=r"gone\.md2"):
        oldbones.load(tmp_path / "gone.md2")
    document = oldbones.load(KNIGHT_MD2)
    with pytest.raises(KeyError, match="there are: stand, run"):
        document.models["knight"].clips["walk"]
    with pytest.raises(oldbones.Error, match="tells no format"):
        document.save(tmp_path / "a.obj")


def test_skins_are_found_up_the_game_folder_in_any_case(tmp_path):
    for name in ("Models/Gun/SKIN.TGA", "players/male/skin.pcx", "players/male/Grunt.PNG"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    resolver = Resolver(tmp_path / "players/male")
    assert _textures.find(resolver, "models\\gun\\skin.pcx") == tmp_path / "Models/Gun/SKIN.TGA"
    assert _textures.find(resolver, "C:/art/../grunt.bmp") == tmp_path / "players/male/Grunt.PNG"
    assert _textures.find(resolver, "models/gun/other.pcx") is None


def test_a_game_folder_gives_the_palette_and_the_skins_path(tmp_path):
    greys = np.arange(256, dtype=np.uint8).repeat(3)
    target = tmp_path / "baseq2/models/monsters/k/tris.md2"
    target.parent.mkdir(parents=True)
    (tmp_path / "baseq2/pics").mkdir()
    (tmp_path / "baseq2/pics/colormap.pcx").write_bytes(
        quake.pcx(np.zeros((1, 1), np.uint8), greys)
    )
    oldbones.load(KNIGHT_MDL).save(target)
    assert quake.parse(target).skins == [b"models/monsters/k/knight_0.pcx"]
    assert (target.parent / "knight_0.pcx").read_bytes()[-768:] == greys.tobytes()


def test_a_damaged_palette_stops_only_an_md2(tmp_path):
    (tmp_path / "pics").mkdir()
    (tmp_path / "pics/colormap.pcx").write_bytes(b"junk")
    oldbones.load(KNIGHT_MDL).save(tmp_path / "a.mdl")
    assert (tmp_path / "a.mdl").read_bytes() == KNIGHT_MDL.read_bytes()
    with pytest.raises(oldbones.Error, match=r"colormap\.pcx: byte 0"):
        oldbones.load(KNIGHT_MDL).save(tmp_path / "a.md2")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: setattr(m.nodes[1], "parent", 1), "does not follow its parent"),
        (lambda m: m.meshes[0].corners.fill(3), "out of range"),
        (lambda m: m.meshes[0].positions.fill(np.inf), "not finite"),
        (lambda m: np.put(m.clips[0].tracks[0].times, 0, 9), "out of order"),
        (lambda m: setattr(m.clips[0].tracks[0], "target", 99), "does not exist"),
        (lambda m: m.clips[0].tracks[1].values.fill(0), "unit quaternion"),
    ],
)
def test_the_invariant_check_guards_the_core(damage, message):
    parts = rigs.random_tree(0)
    damage(parts.models[0])
    with pytest.raises(oldbones.Error, match=message):
        _core.to_handle(parts)


@pytest.mark.parametrize("extension", [".map", ""])
@pytest.mark.parametrize(
    "sample",
    [
        "quake/knight.mdl",
        "quake2/knight.md2",
        "tomb/crypt.wad2",
        "picotron/robot.gfx",
        "cal3d/banner.csf",
        "cal3d/dip.caf",
        "cal3d/banner.cfg",
    ],
)
def test_what_loads_is_saved_under_a_name_like_its_own(sample, extension, tmp_path):
    original = SAMPLES / sample
    folder = shutil.copytree(original.parent, tmp_path / "in")
    source = (folder / original.name).rename(folder / f"old{extension}")
    document = oldbones.load(source)
    document.save(folder / f"new{extension}")
    assert oldbones.load(folder / f"new{extension}").format == document.format
    if original.suffix != ".cfg":  # A second character gets parts of its own.
        assert (folder / f"new{extension}").read_bytes() == original.read_bytes()
    with pytest.raises(oldbones.ArgumentError, match="tells no format"):
        document.save(folder / "new.other")
