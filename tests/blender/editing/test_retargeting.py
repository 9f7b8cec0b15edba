"""Any armature's Actions become clips of a model, which its game's file then shows."""

import json

import bpy
import numpy as np
import pytest
import scene
from snapshot import snapshot

import oldbones
from support import KNIGHT_MD2, SAMPLES, judges, walkers
from support.walkers import JOINTS, LANKY, STOCKY, Walker

CRYPT, KNIGHT = SAMPLES / "tomb/crypt.wad2", SAMPLES / "nwn/knight.mdl"
TIMES = np.arange(0, 37, 3) / 30
#: These are the starts and ends of the samples' upper arms and thighs, and the capture's.
OWN = ["l_arm", "l_forearm", "l_thigh", "l_shin", "r_arm", "r_forearm", "r_thigh", "r_shin"]
CAPTURED = [JOINTS[i] for i in (0, 1, 3, 4, 6, 7, 9, 10)]


def capture(path=SAMPLES / "motion/walk.bvh", **options):
    scene.set_fps(30)
    bpy.ops.import_anim.bvh(filepath=str(path), use_fps_scale=True, **options)
    return bpy.context.object


def rig_of(build, folder, **options):
    """Returns an artist's armature without an Action."""
    (folder / "own.bvh").write_text(build.bvh(0))
    rig = capture(folder / "own.bvh", global_scale=0.01, **options)
    bpy.data.actions.remove(rig.animation_data.action)
    return rig


def active():
    return scene.module("scene.models").require_active(bpy.context)


def shown(rig, names, times=TIMES):
    first, poses = rig.animation_data.action.frame_range[0], []
    for time in times:
        bpy.context.scene.frame_set(round(first + 30 * time))
        poses.append([rig.matrix_world @ rig.pose.bones[name].head for name in names])
    return np.array(poses)


def degrees(got, want, facing=(1, 1, 1)):
    a, b = (walkers.rigs.unit(each[:, 1::2] - each[:, ::2]) for each in (got * facing, want))
    return np.degrees(np.arccos((a * b).sum(2).clip(-1, 1)))


def test_a_capture_reaches_a_wad_as_a_loop_with_a_speed(tmp_path):
    source = capture()
    want = shown(source, CAPTURED)
    scene.load(CRYPT, models="SKELETON")
    bpy.ops.oldbones.retarget()
    assert active().action.oldbones_tomb.speed == 10 and active().action.oldbones.loop
    model = oldbones.load(scene.export(tmp_path / "a.wad2", "wad")).models[0]
    clip = model.clips["walk"]
    assert (clip.seconds, clip.loop, clip.properties["speed"]) == (1.2, True, 10)
    assert degrees(walkers.places(model, clip, OWN, TIMES), want).max() < 8
    changes = oldbones.diff(oldbones.load(CRYPT), oldbones.load(tmp_path / "a.wad2"))
    assert [(each.name, each.what) for each in changes] == [("walk", "added")]


def test_one_games_clips_go_onto_anothers_as_in_the_library(tmp_path):
    scene.load(CRYPT, models="SKELETON")
    source = active().rig
    scene.load(KNIGHT)
    bpy.ops.oldbones.retarget(source=source.name, action="run,w*")
    path = scene.export(tmp_path / "knight.mdl", "nwn")
    assert {"run", "wave"} <= set(judges.read("rollnw", path).clips)
    got, want = oldbones.load(path).models[0], oldbones.load(KNIGHT).models[0]
    for name in ("run", "wave"):
        want.retarget(oldbones.load(CRYPT).models[0].clips[name])
        np.testing.assert_allclose(
            got.pose(name, 0.3).vertices, want.pose(name, 0.3).vertices, atol=0.01
        )


@pytest.mark.parametrize("mode", ["QUATERNION", "ZXY"])
def test_an_artists_turned_and_scaled_rig_shows_the_walk_with_planted_feet(mode, tmp_path):
    source = capture()
    want, target = shown(source, JOINTS), rig_of(STOCKY, tmp_path, rotate_mode=mode)
    target.scale, target.rotation_euler.z = (2, 2, 2), np.pi / 2
    bpy.context.view_layer.update()
    bpy.ops.oldbones.retarget(source=source.name, travel="KEYS")
    got = shown(target, JOINTS) @ walkers.turn(2, 90)
    assert walkers.limb_degrees(got, want).max() < 15
    assert walkers.slide(got[:8, JOINTS.index("LeftFoot")]) < 0.002
    assert {bone.rotation_mode for bone in target.pose.bones} == {mode}


def test_constraints_and_the_objects_own_motion_count(tmp_path):
    source = capture(global_scale=0.01)
    goal = bpy.data.objects.new("goal", None)
    bpy.context.scene.collection.objects.link(goal)
    goal.location = 3, -1, 3
    source.pose.bones["LeftArm"].constraints.new("DAMPED_TRACK").target = goal
    for frame, height in ((1, 0), (37, 0.5)):
        source.location.z = height
        source.keyframe_insert("location", frame=frame)
    want, target = shown(source, JOINTS), rig_of(Walker(), tmp_path)
    bpy.ops.oldbones.retarget(source=source.name, travel="KEYS")
    got = shown(target, JOINTS)
    np.testing.assert_allclose(got - got[0, 3], want - want[0, 3], atol=5e-3)


def test_a_taken_name_takes_that_clips_place_and_keeps_its_own_speed(tmp_path):
    capture()
    scene.load(CRYPT, models="SKELETON")
    bpy.ops.oldbones.retarget(name="run")
    bpy.ops.oldbones.retarget()
    bpy.ops.oldbones.use_clip_as(name="attack")
    model, old = (
        oldbones.load(p).models[0] for p in (scene.export(tmp_path / "a.wad2", "wad"), CRYPT)
    )
    assert [clip.name for clip in model.clips] == [clip.name for clip in old.clips]
    for name in ("run", "attack"):
        assert model.clips[name].properties["speed"] == 10
        assert model.clips[name].properties["state"] == old.clips[name].properties["state"]


def test_an_inherited_clip_gives_way(tmp_path):
    capture()
    scene.load(SAMPLES / "nwn/squire.mdl")
    bpy.ops.oldbones.retarget(name="ctaunt")
    clip = oldbones.load(scene.export(tmp_path / "squire.mdl", "nwn")).models[0].clips["ctaunt"]
    assert clip.seconds == pytest.approx(1.2) and not clip.inherited_from


@pytest.mark.parametrize(
    ("path", "name", "exporter"), [(CRYPT, "run", "wad"), (KNIGHT, "crun", "nwn")]
)
def test_the_same_skeleton_gets_the_same_clip(path, name, exporter, tmp_path):
    scene.load(path, models="SKELETON" if path == CRYPT else "")
    bpy.ops.oldbones.retarget(source=active().rig.name, action=name, name="copy")
    model = oldbones.load(scene.export(tmp_path / path.name, exporter)).models[0]
    copy, clip = model.clips["copy"], model.clips[name]
    assert (copy.seconds, copy.events) == (clip.seconds, clip.events)
    assert copy.loop or path == KNIGHT
    assert copy.properties.get("speed") == clip.properties.get("speed")
    np.testing.assert_allclose(
        model.pose(copy, 0.25).vertices, model.pose(clip, 0.25).vertices, atol=2e-3
    )


def test_the_panels_match_is_used_kept_saved_and_loaded(tmp_path):
    source = capture()
    scene.load(KNIGHT)
    match = active().rig.data.oldbones_match
    match.source = source.name
    assert (match.pairs["l_shin"].source, match.pairs["head"].source) == ("LeftLeg", "Head")
    match.pairs["eyes"].source = "Head"
    assert not match.pairs["head"].source
    bpy.ops.oldbones.save_match(filepath=str(tmp_path / "a.json"))
    assert json.loads((tmp_path / "a.json").read_text())["Head"] == "eyes"
    bpy.ops.oldbones.match_bones()
    assert match.pairs["head"].source == "Head"
    bpy.ops.oldbones.load_match(filepath=str(tmp_path / "a.json"))
    scene.save_and_reopen(tmp_path / "a.blend")
    bpy.ops.oldbones.retarget()
    paths = {curve.data_path for curve in scene.fcurves(active().rig)}
    assert 'pose.bones["eyes"].rotation_quaternion' in paths


@pytest.mark.parametrize(
    ("path", "options", "text"),
    [
        (SAMPLES / "cal3d/banner.cfg", {}, "there is no place for Hips"),
        (KNIGHT_MD2, {}, "has no armature"),
        (KNIGHT, {"source": "nobody"}, 'no armature "nobody"; the others are: walk'),
        (KNIGHT, {"action": "trot"}, "there is no Action 'trot'"),
        (KNIGHT, {"action": "crun"}, "is not for the bones"),
        (KNIGHT, {"name": "two words"}, "one word"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(path, options, text):
    capture()
    scene.load(path)
    before = snapshot()
    with pytest.raises(RuntimeError, match=text):
        bpy.ops.oldbones.retarget(**options)
    assert snapshot() == before


@pytest.mark.parametrize(
    ("path", "name", "exporter"), [(CRYPT, "wave", "wad"), (KNIGHT, "ca1slashr", "nwn")]
)
def test_mirroring_is_the_librarys_and_twice_gives_the_same_bytes(path, name, exporter, tmp_path):
    document = oldbones.load(path)
    document.models[0].clips[name].mirror()
    scene.load(path, models="SKELETON" if path == CRYPT else "")
    bpy.ops.oldbones.set_clip(name=name)
    bpy.ops.oldbones.mirror_clip()
    (tmp_path / "once").mkdir()
    got = oldbones.load(scene.export(tmp_path / "once" / path.name, exporter)).models[0]
    np.testing.assert_allclose(
        got.pose(name, 0.3).vertices, document.models[0].pose(name, 0.3).vertices, atol=2e-3
    )
    bpy.ops.oldbones.mirror_clip()
    assert scene.export(tmp_path / path.name, exporter).read_bytes() == path.read_bytes()


def test_an_artists_action_of_angles_is_mirrored_into_a_copy_with_its_markers(tmp_path):
    (tmp_path / "a.bvh").write_text(LANKY.bvh())
    rig = capture(tmp_path / "a.bvh", global_scale=0.01)
    original, want = rig.animation_data.action, shown(rig, [*JOINTS[6:], *JOINTS[:6]])
    original.pose_markers.new("step_left")
    bpy.ops.oldbones.mirror_clip(name="other")
    np.testing.assert_allclose(shown(rig, JOINTS), want * [-1, 1, 1], atol=2e-3)
    assert [marker.name for marker in rig.animation_data.action.pose_markers] == ["step_right"]
    assert [marker.name for marker in original.pose_markers] == ["step_left"]


@pytest.mark.parametrize("extension", ["bvh", "fbx", "blend"])
def test_blenders_command_takes_what_only_blender_reads(extension, tmp_path):
    source, path = capture(), tmp_path / f"Long Walk.{extension}"
    want = shown(source, CAPTURED)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 1, 37
    {
        "bvh": lambda: path.write_text(Walker().bvh()),
        "fbx": lambda: bpy.ops.export_scene.fbx(
            filepath=str(path), bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False
        ),
        "blend": lambda: bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True),
    }[extension]()
    words = ["retarget", KNIGHT, tmp_path / "knight.mdl", "--from", path]
    assert scene.module("cli.command").main(list(map(str, words))) == 0
    model = oldbones.load(tmp_path / "knight.mdl").models[0]
    assert (model.clips[-1].name, len(model.clips)) == ("Long_Walk", 6)
    assert model.clips[-1].seconds == pytest.approx(1.2)
    assert degrees(walkers.places(model, -1, OWN, TIMES), want, (-1, -1, 1)).max() < 8


def test_a_bone_whose_keys_have_gone_over_to_the_other_side_rests_again(tmp_path):
    rig = rig_of(Walker(), tmp_path, rotate_mode="QUATERNION")
    for bone in rig.pose.bones:
        bone.matrix_basis.identity()
    rig.pose.bones["LeftArm"].rotation_quaternion = 0.8, 0.6, 0, 0
    rig.pose.bones["LeftArm"].keyframe_insert("rotation_quaternion", frame=1)
    want = shown(rig, [*JOINTS[6:], *JOINTS[:6]], [0])
    bpy.ops.oldbones.mirror_clip()
    np.testing.assert_allclose(shown(rig, JOINTS, [0]), want * [-1, 1, 1], atol=1e-4)
