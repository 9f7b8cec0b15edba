"""A replacement's fullbright layer is its material's emission, and goes out as what glows."""

import bpy
import numpy as np
import pytest
import scene
from painting import shader_of

import oldbones
from oldbones import _textures
from support import KNIGHT_MDL, md3
from support.folders import tree

FULLBRIGHTS = list(range(228, 240))


def pixels(path):
    return _textures.rgba_of(_textures.decode(path))[..., :3].astype(int)


@pytest.fixture
def lit(tmp_path):
    data = bytearray(KNIGHT_MDL.read_bytes())
    data[88 : 88 + len(FULLBRIGHTS)] = FULLBRIGHTS
    (tmp_path / "lit.mdl").write_bytes(data)
    for name in ("in", "out"):
        (tmp_path / name).mkdir()
    oldbones.load(tmp_path / "lit.mdl").save(tmp_path / "in/a.md3")
    scene.load(tmp_path / "in/a.md3")
    return oldbones.load(tmp_path / "lit.mdl").models[0].materials[0].image[..., :3]


def shown(name):
    (material,) = (each for each in bpy.data.materials if each.oldbones.record)
    return shader_of(material).inputs[name].links[0].from_node.image


def test_it_is_shown_and_goes_out_as_it_came(lit, tmp_path):
    assert shown("Emission Color").name == "a_0_glow.tga"
    bpy.ops.export_scene.oldbones_md3(filepath=str(tmp_path / "out/a.md3"))
    assert tree(tmp_path / "out") == tree(tmp_path / "in")


def test_a_painted_skin_keeps_it(lit, tmp_path):
    shown("Base Color").pixels[:3] = 1, 1, 1
    bpy.ops.export_scene.oldbones_md3(filepath=str(tmp_path / "out/a.md3"))
    skin, glow = (pixels(tmp_path / "out" / name) for name in ("a_0.tga", "a_0_glow.tga"))
    assert np.argwhere((skin + glow != lit).any(2)).tolist() == [[len(lit) - 1, 0]]
    assert glow.any(2).sum() == len(FULLBRIGHTS)


def test_an_mdl_an_md5_and_gltf_get_it(lit, tmp_path):
    bpy.ops.export_scene.oldbones_quake_mdl(filepath=str(tmp_path / "out/b.mdl"))
    assert list((tmp_path / "out/b.mdl").read_bytes()[88:100]) == FULLBRIGHTS
    bpy.ops.export_scene.oldbones_md5(filepath=str(tmp_path / "out/c.md5mesh"), bones=1)
    assert list((tmp_path / "out/c_00_00.lmp").read_bytes()[8:20]) == FULLBRIGHTS
    pytest.importorskip("msgspec", reason="this Blender's Python can't read glTF")
    bpy.ops.export_scene.oldbones_modern(filepath=str(tmp_path / "out/d.glb"))
    oldbones.load(tmp_path / "out/d.glb").save(tmp_path / "out/d.md3")
    skin, glow = (pixels(tmp_path / "out" / name) for name in ("d_0.tga", "d_0_glow.tga"))
    assert np.array_equal(skin + glow, lit) and glow.any()


def test_a_players_report_counts_his_clips(tmp_path, capfd):
    lower = md3.player(tmp_path / "pawn")
    scene.load(lower)
    bpy.ops.export_scene.oldbones_md3(filepath=str(lower))
    assert "clips: 25" in capfd.readouterr().out
