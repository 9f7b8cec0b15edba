"""What is keyed reaches the file: clips grow with their keys, and I keys only the transform."""

import bpy
import numpy as np
import pytest
import scene
from every_game import GAMES, active, load
from mathutils import Quaternion
from scene import export, fcurves, module

import oldbones
from oldbones import _core
from support.tomb import Wad

TURNED = (0.8, 0, 0, 0.6)


def update():
    bpy.context.view_layer.update()


def turn(frame):
    bone = active().rig.pose.bones[-1]
    bone.rotation_quaternion = TURNED
    bone.keyframe_insert("rotation_quaternion", frame=frame)
    update()
    return bone


def raise_shape(index, frame, value=1):
    block = active().shaped.data.shape_keys.key_blocks[index]
    block.value = value
    block.keyframe_insert("value", frame=frame)
    update()


def written(game, folder):
    path = folder / GAMES[game].path.name
    export(path, GAMES[game].exporter)
    return path


@pytest.mark.parametrize("game", ["nwn", "tomb", "cal3d"])
@pytest.mark.parametrize("origin", ["add_clip", "duplicate_clip", None])
def test_a_clip_grows_with_a_key_and_shrinks_without_it(game, origin):
    load(GAMES[game])
    bpy.ops.oldbones.set_clip(index=0)
    if origin:
        getattr(bpy.ops.oldbones, origin)(name="wave")
    action, stage = active().action, bpy.context.scene
    before = (action.frame_range[:], stage.frame_end)
    bone = turn(200)
    assert 200 <= action.frame_end <= 204
    assert stage.frame_end == round(action.frame_end) - action.oldbones.loop
    bone.keyframe_delete("rotation_quaternion", frame=200)
    update()
    assert (action.frame_range[:], stage.frame_end) == before


def test_keys_on_both_sides_reach_the_file(tmp_path):
    load(GAMES["nwn"])
    bpy.ops.oldbones.add_clip(name="wave")
    turn(-6), turn(24)
    clip = oldbones.load(written("nwn", tmp_path)).models[0].clips["wave"]
    assert clip.seconds == pytest.approx(30 / bpy.context.scene.render.fps)


@pytest.mark.parametrize("game", ["tomb", "cal3d", "picotron"])
def test_each_games_file_has_the_grown_clip(tmp_path, game):
    model = load(GAMES[game])
    bpy.ops.oldbones.set_clip(index=0)
    bone, action = model.rig.pose.bones[-1], model.action
    bone.keyframe_insert("location", frame=0)
    bone.location.x += 0.25
    bone.keyframe_insert("location", frame=120)
    path = written(game, tmp_path)
    lengths = [each.clips[0].seconds for each in oldbones.load(path).models if len(each.clips)]
    assert max(lengths) == pytest.approx(action.frame_end / action.oldbones.fps, abs=1e-3)
    assert action.frame_end >= 120


def test_a_shortened_range_stays_until_it_is_fitted():
    load(GAMES["nwn"])
    bpy.ops.oldbones.add_clip(name="wave")
    action = active().action
    turn(0), turn(20)
    action.frame_end = 12
    update()
    turn(15), turn(30)
    assert action.frame_end == 12
    bpy.ops.oldbones.fit_clip()
    assert action.frame_end == 30
    turn(35)
    assert action.frame_end == 35


def test_a_clip_that_is_not_showing_grows_on_export(tmp_path):
    load(GAMES["nwn"])
    model = active()
    hidden = next(a for a in model.actions if a != model.action and fcurves(model.rig, a))
    fcurves(model.rig, hidden)[0].keyframe_points.insert(-30, 0.5)
    seconds = (hidden.frame_end + 30) / hidden.oldbones.fps
    clip = oldbones.load(written("nwn", tmp_path)).models[0].clips[hidden.name]
    assert clip.seconds == pytest.approx(seconds, abs=1e-4)


@pytest.mark.parametrize("time", [-0.5, 9])
def test_a_files_own_keys_outside_a_clip_stay_there(tmp_path, time):
    rows = "".join(f"{at} 0 0 {at}\n" for at in sorted((0.5, time)))
    root = "node dummy m\nparent NULL\nendnode\nnode dummy arm\nparent m\n"
    text = (
        f"newmodel m\nbeginmodelgeom m\n{root}endnode\nendmodelgeom m\nnewanim wave m\nlength 1\n"
        f"{root}positionkey 2\n{rows}endnode\ndoneanim wave m\ndonemodel m\n"
    )
    (tmp_path / "m.mdl").write_text(text)
    scene.load(tmp_path / "m.mdl")
    (tmp_path / "out").mkdir()
    assert export(tmp_path / "out" / "m.mdl", "nwn").read_text() == text
    turn(10)
    assert active().action.frame_range[:] == (0, 30)
    turn(45)
    assert active().action.frame_range[:] == (0, 45)


def test_a_made_clip_grows_with_its_shape_keys():
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.shape_key_add(), cube.shape_key_add()
    bpy.ops.object.armature_add()
    rig = cube.parent = bpy.context.object
    cube.select_set(True)
    bpy.ops.oldbones.make_model(game="QUAKE", kind="MONSTER")
    bpy.context.view_layer.objects.active = rig
    bpy.ops.oldbones.add_clip(name="puff")
    keys = cube.data.shape_keys
    keys.key_blocks[1].keyframe_insert("value", frame=0)
    module("scene.playback").bind(keys, keys.animation_data.action, "puff")
    keys.key_blocks[1].keyframe_insert("value", frame=40)
    update()
    assert active().action.frame_end == bpy.context.scene.frame_end == 40


def frames_of(path, name):
    model = oldbones.load(path).models[0]
    index = [clip.name for clip in model.clips].index(name)
    count = round(model.clips[index].seconds * 10)
    return np.array([model.pose(index, at / 10).vertices for at in range(count)])


@pytest.mark.parametrize("loops", [False, True])
def test_a_quake_key_past_the_end_is_a_frame(tmp_path, loops):
    load(GAMES["quake2"])
    bpy.ops.oldbones.add_clip(name="bow", frames=4)
    action = active().action
    action.oldbones.loop, step = loops, action.oldbones.fps / 10
    raise_shape(12, 5 * step, 0), raise_shape(12, 6 * step)
    frames = frames_of(written("quake2", tmp_path), "bow")
    assert len(frames) == 7
    assert abs(frames[6] - frames[5]).max() > 1


def test_a_key_between_quake_frames_goes_to_the_nearest(tmp_path):
    load(GAMES["quake2"])
    action, said = active().action, []
    step = action.oldbones.fps / 10
    raise_shape(2, 1.67 * step, 1)
    with scene.listening(said):
        path = written("quake2", tmp_path)
    gaps = abs(frames_of(path, action.name) - frames_of(GAMES["quake2"].path, action.name))
    assert np.flatnonzero(gaps.max(axis=(1, 2)) > 1e-3).tolist() == [2]
    assert "between the game's frames" in " ".join(said)


def test_the_frame_rate_shown_is_the_one_written(tmp_path):
    load(GAMES["tomb"])
    model = active()
    index = next(i for i, a in enumerate(model.actions) if a.oldbones_tomb.frame_rate > 1)
    bpy.ops.oldbones.set_clip(index=index)
    assert active().action.oldbones_tomb.frame_rate > 1
    turn(1)
    assert active().action.oldbones_tomb.frame_rate == 1
    name, path = model.name, written("tomb", tmp_path)
    scene.clear()
    scene.load(path, models=name)
    assert active().actions[index].oldbones.rate == 30


def ticks_a_key(path, index):
    return Wad(path).animations[index].rate


def swing(frame, degrees):
    """Keys the last bone, turned that much further than it is on that frame."""
    bpy.context.scene.frame_set(frame)
    bone = active().rig.pose.bones[-1]
    bone.rotation_quaternion @= Quaternion((1, 0, 0), np.radians(degrees))
    bone.keyframe_insert("rotation_quaternion")
    update()


def pose_at(frame):
    bpy.context.scene.frame_set(frame)
    return active().rig.pose.bones[-1].rotation_quaternion.normalized()


def load_wide_turn(folder):
    """Imports a run at Frame Rate 3 whose last bone swings out on frame 6, and returns its file."""
    load(GAMES["tomb"])
    bpy.ops.oldbones.set_clip(index=1)
    bone = active().rig.pose.bones[-1]
    for frame in range(0, round(active().action.curve_frame_range[1]) + 1, 3):
        bone.rotation_quaternion = Quaternion((1, 0, 0), np.radians(90 * (frame == 6)))
        bone.keyframe_insert("rotation_quaternion", frame=frame)
    update()
    bpy.ops.oldbones.change_boxes(kind="GROW", margin=20)
    path = export(folder / "wide.wad", "wad")
    scene.clear()
    scene.load(path, models="SKELETON")
    bpy.ops.oldbones.set_clip(index=1)
    return path


def boxes(path):
    return _core.key_boxes(oldbones.load(path)._base, 0, 1)


@pytest.mark.parametrize("degrees", [-30, 60])
def test_a_key_on_the_files_own_frame_changes_it_alone(degrees, tmp_path):
    before = load_wide_turn(tmp_path)
    swing(6, degrees)
    assert active().action.oldbones_tomb.frame_rate == 3
    for frame, first, share in ((4, 3, 1 / 3), (8, 6, 2 / 3)):
        wanted = pose_at(first).slerp(pose_at(first + 3), share)
        assert np.degrees(wanted.rotation_difference(pose_at(frame)).angle) < 0.5
    after = written("tomb", tmp_path)
    assert ticks_a_key(before, 1) == ticks_a_key(after, 1) == 3
    assert np.flatnonzero((boxes(before) != boxes(after)).any(axis=1)).tolist() == [2]


def test_keying_one_bone_leaves_anothers_unkeyed_pose(tmp_path):
    load_wide_turn(tmp_path)
    other = active().rig.pose.bones[1]
    other.rotation_quaternion = TURNED
    turn(6)
    update()
    assert other.rotation_quaternion[:] == pytest.approx(TURNED)


def test_a_key_over_a_generated_one_is_a_pose_and_others_keep_their_boxes(tmp_path):
    before = load_wide_turn(tmp_path)
    path = active().rig.pose.bones[-1].path_from_id("rotation_quaternion")
    keys = next(c for c in fcurves(active().rig) if c.data_path == path).keyframe_points
    assert [key.type for key in keys if key.co.x == 5] == ["GENERATED"]
    swing(5, 20)
    keyed = pose_at(5)
    swing(6, 20)
    assert pose_at(5) == keyed
    after = written("tomb", tmp_path)
    assert active().action.oldbones_tomb.frame_rate == ticks_a_key(after, 1) == 1
    old, new = boxes(before), boxes(after)[::3]
    assert np.flatnonzero((old[: len(new)] != new).any(axis=1)).tolist() == [2]


def test_poses_keep_their_boxes_when_a_frame_is_inserted(tmp_path):
    before = boxes(load_wide_turn(tmp_path))
    bpy.context.scene.frame_set(3)
    bpy.ops.oldbones.insert_frame()
    assert boxes(written("tomb", tmp_path)).tolist() == [*before[:2].tolist(), *before[1:].tolist()]


def test_a_frame_rate_that_was_set_still_follows_later_keys(tmp_path):
    load(GAMES["tomb"])
    bpy.ops.oldbones.set_clip(index=1)
    clip = active().action.oldbones_tomb
    clip.frame_rate = 1
    clip.frame_rate = 3
    turn(1)
    assert clip.frame_rate == ticks_a_key(written("tomb", tmp_path), 1) == 1


def test_a_frame_rate_that_thins_out_keys_is_kept_with_a_warning(tmp_path):
    load(GAMES["tomb"])
    bpy.ops.oldbones.set_clip(index=1)
    turn(1)
    active().action.oldbones_tomb.frame_rate, said = 3, []
    with scene.listening(said):
        assert ticks_a_key(written("tomb", tmp_path), 1) == 3
    assert "which are lost; Frame Rate 1 keeps them" in " ".join(said)
    bpy.ops.oldbones.fit_frame_rate()
    with scene.listening(said := []):
        assert ticks_a_key(written("tomb", tmp_path), 1) == 1
    assert "lost" not in " ".join(said)


def test_a_plain_i_leaves_the_games_values_alone():
    load(GAMES["nwn"])
    rig = active().rig
    bone = rig.pose.bones[-1]
    bone["alpha"], bone["shape 1.0 wave"] = 1.0, 0.0
    bpy.ops.oldbones.add_clip(name="wave")
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="POSE")
    module("blender.compat").select_only(bone)
    before = {curve.data_path for curve in fcurves(rig)}
    window = bpy.context.window_manager.windows[0]
    area = next(each for each in window.screen.areas if each.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
        bpy.ops.anim.keyframe_insert()
    with module("blender.overrides").temporarily(
        bpy.context.tool_settings, use_keyframe_insert_auto=True
    ):
        bpy.context.scene.frame_set(5)
        bpy.ops.transform.translate(value=(0, 0, 1))
    assert active().action.curve_frame_range[1] == 5
    paths = {curve.data_path for curve in fcurves(rig)}
    assert {bone.path_from_id(name) for name in ("location", "rotation_quaternion")} <= paths
    assert not any(path.endswith('"]') for path in paths - before)
    assert bone.keyframe_insert('["alpha"]')
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection
    bpy.ops.mesh.primitive_cube_add()
    assert bpy.context.scene.keying_sets_all.active is None
