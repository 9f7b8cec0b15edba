"""MD3 in Blender: tags are bones, surfaces are materials, and a player is one model."""

import shutil

import bpy
import every_game
import numpy as np
import pytest
import scene
import shown
import studio
from mathutils import Vector
from painting import shader_of

import oldbones
from support import KNIGHT_MDL, corpus_files, md3, quake
from support.folders import differences, tree


@pytest.fixture
def lamp(tmp_path):
    return md3.lamp(tmp_path / "game/progs")


@pytest.fixture
def lower(tmp_path):
    return md3.player(tmp_path / "game/models/players/pawn")


def export(path, **options):
    warnings = []
    path.parent.mkdir(parents=True, exist_ok=True)
    with scene.listening(warnings):
        scene.export(path, "md3", **options)
    return " ".join(warnings)


def choose(name):
    names = [action.name for action in every_game.active().actions]
    bpy.ops.oldbones.set_clip(index=names.index(name))


@pytest.mark.parametrize(
    "path",
    corpus_files(
        "quake_modern", "mission64/tris.md3", "q3_player/upper.MD3", "qbj/progs/b_key.md3"
    ),
)
def test_real_files_keep_their_bytes(path, tmp_path):
    scene.load(path, set_fps=False)
    export(tmp_path / path.name)
    for file in tmp_path.iterdir():
        own = next(each for each in path.parent.iterdir() if each.name.lower() == file.name.lower())
        assert file.read_bytes() == own.read_bytes()


@pytest.mark.parametrize("make", [md3.lamp, md3.player])
def test_all_files_go_along_unchanged_whichever_skin_shows(make, tmp_path):
    path = make(tmp_path / "here")
    scene.load(path, set_fps=False)
    item = every_game.active().meshes[0]
    bpy.ops.oldbones.set_skin(index=len(item.material_slots) - 1)
    last = every_game.active().meshes[-1]
    assert last.material_slots[last.data.polygons[-1].material_index].name.endswith(("_1", "_gold"))
    assert export(tmp_path / "there" / path.name) == ""
    assert tree(tmp_path / "there") == tree(path.parent)


def test_a_keyed_tag_changes_and_nothing_else(lamp):
    before = md3.parse(lamp)
    rig = scene.load(lamp, units="FILE")
    scene.go_to(0.1)
    bone = rig.pose.bones["tag_light"]
    assert bone.head[:] == pytest.approx(before.tags["tag_light"][1, 0])
    bone.location += Vector((0, 2, 0))
    bone.keyframe_insert("location")
    bpy.context.view_layer.update()
    wanted = bone.head[:]
    export(lamp)
    after = md3.parse(lamp)
    assert after.tags["tag_light"][1, 0] == pytest.approx(wanted, abs=1e-4)
    assert np.array_equal(after.tags["tag_light"][::2], before.tags["tag_light"][::2])
    assert np.array_equal(after.positions, before.positions)


@pytest.mark.parametrize("tags", [False, True])
def test_an_edited_shape_key_is_one_frame(tags, tmp_path):
    lamp = md3.lamp(tmp_path, tags)
    before = md3.parse(lamp)
    scene.load(lamp, units="FILE")
    scene.go_to(0.1)
    every_game.select(every_game.active().meshes[0])
    bpy.ops.oldbones.edit_frame()
    with scene.edit_mode(every_game.active().meshes[0]) as mesh:
        mesh.verts[7].co.z += 2
    export(lamp)
    assert np.argwhere(md3.parse(lamp).positions != before.positions).tolist() == [[1, 7, 2]]


@pytest.mark.parametrize("tags", [False, True])
def test_a_new_empty_and_a_new_mesh_join_an_import(tags, tmp_path):
    lamp = md3.lamp(tmp_path, tags)
    before = md3.parse(lamp)
    scene.load(lamp, units="FILE")
    model = every_game.active()
    mark, box = bpy.data.objects.new("tag_hook", None), studio.prisms("Box", (9, 0, 0))
    mark.location = (1, 2, 3)
    box.data.materials.append(studio.material("Brass", (1, 0.5, 0, 1)))
    for item in (mark, box):
        model.collection.objects.link(item)
    every_game.select_model(model)
    export(lamp)
    after = md3.parse(lamp)
    assert after.tags["tag_hook"][:, 0].tolist() == [[1, 2, 3]] * 3
    assert [each.name for each in after.surfaces] == ["post", "glass", "brass"]
    assert np.array_equal(after.positions[:, :8], before.positions)
    assert np.array_equal(after.surfaces[0].normals, before.surfaces[0].normals)
    assert "brass,lamp_Brass_0.tga" in lamp.with_name("lamp.md3_1.skin").read_text()


def test_a_new_skin_gets_a_file(tmp_path):
    path = shutil.copytree(md3.KNIGHT.parent, tmp_path / "a") / "knight.md3"
    before = tree(path.parent)
    scene.load(path)
    bpy.ops.oldbones.add_skin()
    export(path)
    after = tree(path.parent)
    assert after["knight.md3_0.skin"] == before["knight.md3_0.skin"]
    assert after["knight.md3_1.skin"].endswith(b",knight_1.tga\n") and "knight_1.tga" in after


def test_a_player_shows_as_the_game_joins_him_and_saves_his_settings(lower):
    before = tree(lower.parent)
    scene.load(lower, units="FILE")
    model = every_game.active()
    choose("LEGS_BACK")
    items = [bpy.data.objects[name] for name in ("lower", "upper", "head")]
    items[0] = next(item for item in model.meshes if item not in items[1:])
    wanted = md3.assembled(lower.parent, 11, 12)
    assert scene.vertices(1 / 25, items) == pytest.approx(wanted, abs=1e-3)
    model.collection.oldbones_quake.sex = "NEUTER"
    export(lower)
    assert list(differences(before, tree(lower.parent))) == ["animation.cfg"]
    assert lower.with_name("animation.cfg").read_text().startswith("sex n\nfootsteps boot\n")


def add_tag(rig, name, bone, place):
    tag = studio.link(name)
    tag.parent, tag.parent_type, tag.parent_bone = rig, "BONE", bone
    bpy.context.view_layer.update()
    tag.matrix_world.translation = place
    return tag


@pytest.mark.parametrize("ik", [False, True])
def test_an_artists_rig_is_baked_and_its_tag_follows_a_bone(ik, tmp_path):
    rig = studio.walker(ik)
    tag = add_tag(rig, "tag_spur", "shin.L", (0.2, 0.1, 0))
    studio.link("Marker")
    document, warnings = shown.export("md3", tmp_path)
    stored = md3.parse(tmp_path / "a.md3")
    assert not warnings and list(stored.tags) == ["tag_spur"]
    assert [each.name for each in stored.surfaces] == ["red", "blue"]
    rig.animation_data.action = bpy.data.actions["kick"]
    if hasattr(rig.animation_data, "action_slot"):
        rig.animation_data.action_slot = bpy.data.actions["kick"].slots[0]
    assert shown.error(document, "md3", 1, 25, "kick") < 0.003
    bpy.context.scene.frame_set(13)
    x, y, z = tag.matrix_world.translation * 32
    assert stored.tags["tag_spur"][stored.names.index("kick06"), 0] == pytest.approx(
        (-y, x, z), abs=0.05
    )


def test_an_artists_rig_becomes_a_player(tmp_path):
    rig = studio.walker()
    for name, bone in (("tag_torso", "hips"), ("tag_weapon", "hips"), ("tag_head", "hips")):
        tag = add_tag(rig, name, bone, (0, 0, 1.2 + 0.3 * (name == "tag_head")))
    for name, height in (("u_chest", 1.3), ("h_skull", 1.7)):
        studio.prisms(name, (0, 0, height)).parent = tag
    bpy.data.actions["kick"].name, bpy.data.actions["twist"].name = "run", "BOTH_DEATH1"
    every_game.select(rig, *bpy.data.objects)
    bpy.ops.oldbones.make_model(game="MD3", kind="QUAKE3_PLAYER")
    folder = tmp_path / "models/players/walker"
    assert "LEGS_JUMP" in export(folder / "lower.md3")
    document = oldbones.load(folder / "lower.md3")
    assert not document.check() and len(document.models[0].clips) == 25
    assert all(len(mesh.triangles) for mesh in document.models[0].meshes)
    assert list(md3.parse(folder / "upper.md3").tags) == ["tag_torso", "tag_head", "tag_weapon"]
    choose("BOTH_DEATH1")
    found = np.add(shown.in_file(document, "md3", "BOTH_DEATH1", 0.5), (0, 0, 24 / 32))
    assert shown.gap(found, shown.points(13)) < 0.005


def test_an_edited_mdl_is_a_replacement_that_the_checks_compare(tmp_path):
    (tmp_path / "progs").mkdir()
    original = shutil.copy(KNIGHT_MDL, tmp_path / "progs/knight.mdl")
    item = scene.load(original)
    item.modifiers.new("Finer", "SUBSURF").subdivision_type = "SIMPLE"
    path = original.with_suffix(".md3")
    assert export(path) == ""
    found, wanted = md3.parse(path).positions, quake.parse(original).positions
    assert found.shape[1] > 2 * wanted.shape[1]
    assert found.max(1) == pytest.approx(wanted.max(1), abs=0.02)
    scene.clear()
    scene.load(path).scale *= 4
    bpy.ops.oldbones.check()
    report = scene.module("ui.operators.report_list").require_report(bpy.context)
    assert "original-size" in [entry.code for entry in report.entries]


def test_every_frame_and_an_emission(tmp_path):
    item = studio.prisms("Flame", (0, 0, 0))
    item.data.materials.append(studio.material("Fire", (1, 0.5, 0, 1)))
    inputs = shader_of(item.data.materials[0]).inputs
    inputs["Emission Color"].default_value, inputs["Emission Strength"].default_value = (
        (1, 0.5, 0, 1),
        1,
    )
    studio.key(item, "location", (1, (0, 0, 0)), (7, (0, 0, 1)))
    export(tmp_path / "a.md3", every_frame=True)
    assert len(md3.parse(tmp_path / "a.md3").names) == 7
    assert tree(tmp_path).keys() == {"a.md3", "a.md3_0.skin", "a_0.tga", "a_0_glow.tga"}


def test_a_reversed_clip_takes_its_tag_along(lamp):
    before = md3.parse(lamp)
    scene.load(lamp)
    bpy.ops.oldbones.resample_clip(operation="REVERSE")
    export(lamp)
    after = md3.parse(lamp)
    assert np.array_equal(after.positions, before.positions[::-1])
    assert after.tags["tag_light"] == pytest.approx(before.tags["tag_light"][::-1], abs=1e-4)


def test_a_players_clip_is_stretched_and_he_goes_to_gltf(lower):
    scene.load(lower)
    bpy.ops.oldbones.resample_clip(operation="SECONDS", seconds=0.4)
    export(lower)
    bpy.ops.export_scene.oldbones_modern(filepath=str(lower.with_suffix(".glb")))
    first, count, _, rate = md3.rows_of(lower.parent)[0]
    assert count / rate == pytest.approx(0.4)
    assert md3.parse(lower).positions[[int(first), int(first + count - 1)], 0, 0].tolist() == [
        0,
        0.5,
    ]
    assert b"LEGS_TURN" in lower.with_suffix(".glb").read_bytes()


@pytest.mark.parametrize("frames", [2, 6])
def test_a_resampled_clip_has_just_its_new_frames(lamp, frames):
    scene.load(lamp)
    for count in (4, 3, frames):
        bpy.ops.oldbones.resample_clip(operation="FRAMES", frames=count)
    shown_first = scene.vertices(0.15)[0, 2] * 32
    export(lamp)
    after = md3.parse(lamp)
    heights = after.positions[:, 0, 2]
    assert len(heights) == frames and heights[frames // 2] == pytest.approx(shown_first, abs=0.02)
    assert after.tags["tag_light"][:, 0, 2] == pytest.approx(12 + heights / 4, abs=0.01)
