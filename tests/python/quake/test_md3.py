"""MD3: surfaces, tags and skins, read by the format's own rules."""

import json
import shutil

import numpy as np
import pytest

import oldbones
from oldbones import _core, _textures
from oldbones._loading import Source
from support import CORPUS, KNIGHT_MD2, KNIGHT_MDL, md3, nwn, quake
from support.excesses import patched
from support.folders import tree

_CORPUS = CORPUS / "quake_modern"
_EXPECTED = json.loads((_CORPUS / "expected.json").read_text()) if _CORPUS.is_dir() else {}


def codes(messages):
    return [each.code for each in messages]


@pytest.fixture
def lamp(tmp_path):
    return md3.lamp(tmp_path / "game/progs")


@pytest.mark.parametrize("name", [n for n, facts in _EXPECTED.items() if facts["format"] == "md3"])
def test_the_corpus_gives_its_values_and_its_bytes(name, tmp_path):
    path, facts = _CORPUS / name, _EXPECTED[name]
    document = oldbones.load(path)
    summary, mesh = document.summary(), document.models[0].meshes[0]
    for key in ("format", "frames", "tags", "triangles", "vertices"):
        assert summary[key] == facts[key]
    names = [each.name for each in document.models[0].materials]
    assert names[: summary["surfaces"]] == facts["surfaces"]
    for key, number in (("box_first", 0), ("box_middle", facts["frames"] // 2)):
        points = mesh.frames[number]
        assert [*points.min(0), *points.max(0)] == pytest.approx(facts[key], abs=1e-3)
    document.save(tmp_path / path.name)
    for file in tmp_path.iterdir():
        assert file.read_bytes() == path.with_name(file.name).read_bytes()
    document.save(tmp_path / path.name, fresh=True)
    assert np.array_equal(md3.parse(tmp_path / path.name).positions, md3.parse(path).positions)


def test_surfaces_are_materials_and_tags_are_nodes(lamp):
    model = oldbones.load(lamp).models[0]
    assert [(each.name, each.texture) for each in model.materials] == [
        ("post", "progs/iron.tga"),
        ("glass", "progs/lit.tga"),
        ("post_1", "progs/iron.tga"),
        ("glass_1", "progs/dark.tga"),
    ]
    pose, stored = model.pose(model.clips[0], 0.2), md3.parse(lamp)
    assert np.array_equal(pose.vertices, stored.positions[2])
    matrix = np.array(pose.nodes["tag_light"])
    assert pytest.approx(stored.tags["tag_light"][2], abs=1e-6) == matrix[:3, [3, 0, 1, 2]].T


def test_it_goes_to_another_game_with_all_its_files(lamp, tmp_path):
    (tmp_path / "mod/progs").mkdir(parents=True)
    oldbones.load(lamp).save(tmp_path / "mod/progs/lamp.md3")
    assert tree(tmp_path / "mod/progs") == tree(lamp.parent)


def test_a_skin_that_moves_is_named_in_its_new_folder(lamp, tmp_path):
    target = tmp_path / "mod/progs/street/lantern.md3"
    target.parent.mkdir(parents=True)
    oldbones.load(lamp).save(target)
    lines = target.with_name("lantern.md3_1.skin").read_text().split()
    assert lines == ["post,progs/street/iron.tga", "glass,progs/street/dark.tga"]
    assert target.with_name("lit_glow.tga").is_file()


def test_a_moved_vertex_changes_only_its_surface_in_its_frame(lamp):
    before, document = md3.parse(lamp), oldbones.load(lamp)
    md3.move(document.models[0].meshes[0], (1, 7), (0, 0, 2))
    size = lamp.stat().st_size
    document.save(lamp)
    after = md3.parse(lamp)
    assert np.argwhere(after.positions != before.positions).tolist() == [[1, 7, 2]]
    assert np.array_equal(after.surfaces[0].normals, before.surfaces[0].normals)
    assert np.array_equal(after.surfaces[1].normals[::2], before.surfaces[1].normals[::2])
    assert after.surfaces[1].normals[1, 0] == pytest.approx([-(3**-0.5)] * 3, abs=0.02)
    assert np.array_equal(after.bounds[::2], before.bounds[::2])
    assert after.bounds[1, :6].tolist() == [0, 0, 1, 5, 4, 14]
    assert (lamp.stat().st_size, after.names) == (size, before.names)


def test_a_moved_tag_changes_only_its_own_numbers(lamp):
    before, document = md3.parse(lamp), oldbones.load(lamp)
    track = document.models[0].clips[0].tracks["tag_light", "translation"]
    track.values = np.add(track.values, [(0, 0, 0), (0, 0, 5), (0, 0, 0)])
    document.save(lamp)
    after = md3.parse(lamp)
    change = after.tags["tag_light"] - before.tags["tag_light"]
    assert change[1, 0].tolist() == [0, 0, 5] and not change[::2].any()
    assert np.array_equal(after.positions, before.positions)


def test_a_second_uv_costs_a_vertex(lamp):
    document = oldbones.load(lamp)
    mesh = document.models[0].meshes[0]
    uvs = np.array(mesh.uvs)
    uvs.reshape(-1, 2)[0] = 0.5
    mesh.uvs = uvs
    document.save(lamp)
    post, glass = md3.parse(lamp).surfaces
    assert (len(post.uvs), len(glass.uvs)) == (5, 4)
    assert post.uvs[post.triangles[0, 0]].tolist() == [0.5, 0.5]


def test_resampling_takes_the_tags_along(lamp):
    document = oldbones.load(lamp)
    document.models[0].clips[0].retime(0.6)
    document.models[0].clips[0].resample(10)
    document.save(lamp)
    after = md3.parse(lamp)
    heights = after.positions[:, 0, 2]
    assert len(heights) == 6 and len(set(heights)) > 3
    assert after.tags["tag_light"][:, 0, 2] == pytest.approx(12 + heights / 4, abs=0.01)


def test_odd_files_keep_their_bytes(tmp_path):
    scaled = md3.turning(2, (0, 0, 0)) * np.array([1, 2, 0.5, -1])[:, None]
    loose = md3.Surface("", md3.rising(2), ("a", "b"), [(0, 1, 2)], [(np.nan, 3e-9)] * 4)
    empty = md3.Surface("none", md3.rising(2), triangles=np.zeros((0, 3)))
    tags = {"hand": scaled, "flat": np.zeros((2, 4, 3)), "lost": np.full((2, 4, 3), np.nan)}
    for data in (md3.build([loose, empty, loose], tags) + b"end", md3.build([], tags, 2)):
        (tmp_path / "a.md3").write_bytes(data)
        oldbones.load(tmp_path / "a.md3").save(tmp_path / "b.md3")
        assert tree(tmp_path).keys() == {"a.md3", "b.md3"}
        assert (tmp_path / "b.md3").read_bytes() == data


def test_an_image_is_found_by_its_surfaces_name(tmp_path):
    (tmp_path / "a.md3").write_bytes(md3.build([md3.Surface("post", md3.rising(1))]))
    (tmp_path / "post_0.tga").write_bytes(md3.picture(1, 2, 3))
    source = Source.at(tmp_path / "a.md3")
    handle, _ = _textures.with_decoded(source.read()[0], source)
    assert _core.to_parts(handle).images[0].pixels.ravel()[:3].tolist() == [1, 2, 3]


def test_gltf_gets_the_tag_the_skins_and_the_glow(lamp):
    oldbones.load(lamp).save(lamp.with_suffix(".gltf"))
    scene = json.loads(lamp.with_suffix(".gltf").read_text())
    assert "tag_light" in [node["name"] for node in scene["nodes"]]
    assert len(scene["extensions"]["KHR_materials_variants"]["variants"]) == 2
    glowing = [each["name"] for each in scene["materials"] if "emissiveTexture" in each]
    assert glowing == ["glass"]
    oldbones.load(lamp.with_suffix(".gltf")).save(lamp.with_name("back.md3"))
    before, after = md3.parse(lamp), md3.parse(lamp.with_name("back.md3"))
    assert after.tags["tag_light"][:3] == pytest.approx(before.tags["tag_light"], abs=1e-3)
    assert len(list(lamp.parent.glob("back*_glow.tga"))) == 1


@pytest.mark.parametrize("name", ["a.mdl", "a.md2"])
def test_it_becomes_an_older_model_in_the_same_place(lamp, name):
    said = oldbones.load(lamp).save(lamp.with_name(name))
    stored, before = quake.parse(lamp.with_name(name)), md3.parse(lamp).positions
    assert len(stored.skins) == 2 and "tags-lost" in codes(said)
    for ends in (np.min, np.max):
        assert ends(stored.positions, 1) == pytest.approx(ends(before, 1), abs=0.06)


@pytest.mark.parametrize("source", [KNIGHT_MDL, KNIGHT_MD2, nwn.KNIGHT])
def test_other_models_keep_their_clips_and_face_outward(source, tmp_path):
    document = oldbones.load(source)
    document.save(tmp_path / "a.md3")
    clips = oldbones.load(tmp_path / "a.md3").models[0].clips
    assert [each.name for each in clips] == [each.name for each in document.models[0].clips]
    stored = md3.parse(tmp_path / "a.md3")
    for surface in stored.surfaces:
        a, b, c = surface.positions[5][surface.triangles.T]
        facing = np.einsum(
            "ij,ij->i", np.cross(c - a, b - a), surface.normals[5][surface.triangles[:, 0]]
        )
        assert (facing > 0).mean() > 0.95
    assert np.array_equal(stored.bounds[:, :3], stored.positions.min(1))
    assert stored.bounds[:, 9] == pytest.approx(np.linalg.norm(stored.positions, axis=2).max(1))


def test_a_large_mesh_is_cut_for_quake_3(tmp_path):
    points = np.random.default_rng(1).integers(-99, 99, (1, 1500, 3))
    document = oldbones.from_frames(points, np.arange(1500).reshape(-1, 3))
    document.save(tmp_path / "a.md3", engine="quake3")
    surfaces = md3.parse(tmp_path / "a.md3").surfaces
    assert [len(each.uvs) for each in surfaces] == [999, 501]
    assert len({each.name for each in surfaces}) == 2
    document.save(tmp_path / "b.md3")
    found = oldbones.load(tmp_path / "b.md3").check("quake3")
    assert [(each.code, each.severity) for each in found] == [("engine-limit", "error")]


def test_what_lies_too_far_out_is_refused(tmp_path):
    document = oldbones.from_frames([md3.TETRAHEDRON * 128], [(0, 1, 2)])
    with pytest.raises(oldbones.CantHoldError, match=r"512 units .* reaches only 512"):
        document.save(tmp_path / "a.md3")
    assert not tree(tmp_path)


@pytest.mark.parametrize(
    ("offset", "value", "said"),
    [
        (4, 16, "expected MD3 version 15, not 16"),
        (76, 0, "byte 76: expected at least one frame"),
        (100, 1 << 20, "surfaces"),
        (108 + 56 + 108, 4, "byte 272: triangle 0 names vertex 4 of 4"),
    ],
)
def test_damage_is_named(offset, value, said):
    with pytest.raises(oldbones.Error, match=said):
        oldbones.load(patched(md3.build([md3.Surface("a", md3.rising(1))]), offset, value))


def test_an_iqm_is_named():
    with pytest.raises(oldbones.UnknownFormatError, match=r"Inter-Quake Model \(IQM\)"):
        oldbones.load(b"INTERQUAKEMODEL\0" + bytes(108))


def test_a_skin_file_that_ironwail_ignores_is_found(lamp):
    shutil.copy(KNIGHT_MDL, lamp.with_suffix(".mdl"))
    lamp.with_name("lamp.md3_1.skin").write_text("post,a\nglass,b\ntag_light,\n")
    found = [
        each.message for each in oldbones.load(lamp).check() if each.code == "skin-file-ignored"
    ]
    assert len(found) == 1 and found[0].startswith("lamp.md3_1.skin")
    oldbones.load(lamp).save(lamp, fresh=True)
    assert "skin-file-ignored" not in codes(oldbones.load(lamp).check())
