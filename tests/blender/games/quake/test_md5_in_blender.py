"""An MD5 is an armature with Actions, and any model can be exported as one."""

import shutil

import bpy
import numpy as np
import pytest
import scene
import studio
from every_game import active, files_in, select
from mathutils import Vector

import oldbones
from support import KNIGHT_MDL, corpus_files, md5

CORPUS = corpus_files(
    "quake_modern",
    *("boarman/BoarMan.md5mesh", "cube/SimpleCube.md5mesh", "bob/Bob.md5mesh"),
    "hellknight/hellknight.md5mesh",
)


def export(path, **options):
    path.parent.mkdir(exist_ok=True, parents=True)
    warnings = []
    with scene.listening(warnings):
        scene.export(path, "md5", **options)
    return [getattr(each, "code", each) for each in warnings]


def box(points):
    return np.array([points.min(0), points.max(0)])


@pytest.fixture
def arm(tmp_path):
    return md5.arm(tmp_path / "old")


@pytest.mark.parametrize("path", CORPUS)
def test_the_corpus_shows_its_poses_and_keeps_its_bytes(path, tmp_path):
    scene.load(path)
    wanted, seconds = md5.Mesh(path).posed(), 0
    if action := active().action:
        frames = md5.frames_of(path, path.with_name(f"{action.name}.md5anim"))
        wanted, seconds = frames[len(frames) // 2], len(frames) // 2 / 24
    np.testing.assert_allclose(box(scene.vertices(seconds)) * 32, box(wanted), atol=0.02)
    export(tmp_path / path.name)
    assert files_in(tmp_path).items() <= files_in(path.parent).items()


def test_a_nudged_key_uv_and_vertex_change_their_own_lines(arm, tmp_path):
    scene.load(arm)
    model, out = active(), tmp_path / "new" / arm.name
    curves = [c for c in scene.fcurves(model.rig) if c.data_path.endswith('arm"].location')]
    curve = max(curves, key=lambda each: abs(each.keyframe_points[-1].co.y))
    curve.keyframe_points[1].co_ui.y *= 1.5
    curve.update()
    data = bpy.data.objects["sleeve"].data
    data.uv_layers[0].data[1].uv.x = 0.625
    data.vertices[0].co.z -= 1 / 32
    export(out)
    assert md5.changed_lines(arm, out) == [
        "vert 1 ( 0.625 0.250000 ) 1 2",
        "weight 0 1 1.000000 ( 1.000000 0.000000 1 )",
    ]
    lines = md5.changed_lines(*(each.with_name("wave.md5anim") for each in (arm, out)))
    assert [line for line in lines if not line.startswith("(")] == ["11.5 -0.500"]


def test_an_animation_goes_onto_the_selected_rig(arm, tmp_path):
    wave = arm.with_name("wave.md5anim").rename(tmp_path / "wave.md5anim")
    scene.load(arm)
    scene.load(wave)
    assert ([a.name for a in active().actions], len(bpy.data.armatures)) == (["wave"], 1)
    wanted = md5.frames_of(arm, wave)
    shown = scene.vertices(2 / 24, [bpy.data.objects[name] for name in ("sleeve", "mesh1")])
    np.testing.assert_allclose(shown * 32, wanted[2], atol=1e-3)
    export(arm)
    (written,) = arm.parent.glob("*.md5anim")
    np.testing.assert_allclose(md5.frames_of(arm, written), wanted, atol=1e-3)


def test_an_animation_of_another_rig_is_refused(arm):
    scene.load(md5.KNIGHT)
    with pytest.raises(RuntimeError, match="lacks most of its joints"):
        scene.load(arm.with_name("wave.md5anim"))


def test_scales_show_and_keep_their_file(tmp_path):
    arm = md5.arm(tmp_path / "old", arm=md5.WAVE)
    arm.with_suffix(".md5scale").write_text('{"upper arm": {"1": 0.5}}')
    scene.load(arm)
    joints = md5.Animation(arm.with_suffix(".md5anim")).joints(1)
    shown = scene.vertices(1.01 / 24, [bpy.data.objects["sleeve"]])
    np.testing.assert_allclose(shown * 32, md5.Mesh(arm).posed(joints, [1, 0.5, 1])[:4], atol=0.2)
    export(tmp_path / "new" / arm.name)
    assert files_in(tmp_path / "new") == files_in(arm.parent)


@pytest.mark.parametrize("is_made", [False, True], ids=["plain", "made"])
def test_a_rig_of_ones_own_keeps_its_bones_and_motion(is_made, tmp_path):
    rig, path = studio.walker(), tmp_path / "walker.md5mesh"
    rig.animation_data.action = bpy.data.actions["crouch"]
    heights = box(studio.shown(13))[:, 2] * 32
    select(rig, *rig.children)
    if is_made:
        bpy.ops.oldbones.make_model(game="MD5", kind="MONSTER")
    assert export(path, clips="crouch, kick") == []
    assert {"hips", "thigh.L", "shin.R"} <= set(md5.Mesh(path).names)
    # A monster has the one file that Quake plays, and stands on the game's floor.
    frames = md5.frames_of(path)
    assert (len(frames), len(list(tmp_path.glob("*.md5anim")))) == ((22, 1) if is_made else (25, 2))
    found = box(frames[5 if is_made else 12])[:, 2]
    np.testing.assert_allclose(found, heights - 24 * is_made, atol=0.05)
    assert {"walker_00_00.png", "walker_part2_00_00.png"} <= files_in(tmp_path).keys()


def test_an_imported_mdl_gets_a_skeleton_and_comes_back(tmp_path):
    (tmp_path / "progs").mkdir()
    original = shutil.copy(KNIGHT_MDL, tmp_path / "progs" / "knight.mdl")
    path = original.with_suffix(".md5mesh")
    scene.load(original)
    assert export(path, bones=14) == ["skeleton-fitted"]
    assert len(md5.Mesh(path).names) <= 14
    assert len(md5.frames_of(path)) == oldbones.load(original).summary()["frames"]
    assert path.with_name("knight_00_00.lmp").read_bytes()[8:] in original.read_bytes()
    before = files_in(path.parent)
    scene.clear()
    scene.load(path)
    assert len(active().actions) == 5 and export(path) == []
    assert files_in(path.parent) == before
    bpy.ops.oldbones.add_skin()
    export(path)
    assert [each.name for each in oldbones.load(path).models[0].materials][1] == "knight_01_00"


def test_shape_keys_become_bones(tmp_path):
    item, path = studio.prisms("Blob", (1, 0, 0), (0, 0, 2)), tmp_path / "blob.md5mesh"
    item.shape_key_add(name="Basis")
    block = item.shape_key_add(name="up")
    for point in block.data[10:]:
        point.co.z += 1
    studio.key(block, "value", (1, 0), (25, 1))
    select(item)
    assert export(path) == ["skeleton-fitted"]
    np.testing.assert_allclose(
        box(md5.frames_of(path)[-1])[:, 2], box(studio.shown(25))[:, 2] * 32, atol=0.05
    )


def test_an_export_keeps_what_another_program_changed(tmp_path):
    arm = md5.arm(tmp_path, Wave=md5.WAVE)
    scene.load(arm)
    theirs = md5.WAVE.replace("12.500", "14.000")
    md5.arm(tmp_path, Wave=theirs, nod=md5.WAVE)
    bpy.data.objects["sleeve"].data.uv_layers[0].data[1].uv.x = 0.625
    export(arm)
    assert files_in(tmp_path) == {
        "arm.md5mesh": md5.ARM.replace("vert 1 ( 0.500000", "vert 1 ( 0.625").encode(),
        "Wave.md5anim": theirs.encode(),
        "nod.md5anim": md5.WAVE.encode(),
    }


def test_a_bone_that_moves_at_rest_leaves_the_mesh(arm):
    before = md5.Mesh(arm).posed()
    scene.load(arm)
    select(active().rig)
    bpy.ops.object.mode_set(mode="EDIT")
    active().rig.data.edit_bones["hand"].translate(Vector((0, 0, 0.25)))
    bpy.ops.object.mode_set(mode="OBJECT")
    export(arm)
    np.testing.assert_allclose(md5.Mesh(arm).posed(), before, atol=1e-4)
    shown = scene.vertices(2 / 24, [bpy.data.objects[name] for name in ("sleeve", "mesh1")])
    frames = md5.frames_of(arm, arm.with_name("wave.md5anim"))
    np.testing.assert_allclose(frames[2], shown * 32, atol=1e-3)
