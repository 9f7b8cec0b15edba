"""The clip list and the frame tools, on every kind of model."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import scene
import studio

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, nwn
from support.rigs import cloud_gap
from support.tomb import CRYPT, CRYPT2, parts_of

ops = bpy.ops.oldbones
RUN, ATTACK = 1, 2
EXPORTERS = {
    KNIGHT_MD2: "md2",
    KNIGHT_MDL: "quake_mdl",
    nwn.KNIGHT: "nwn",
    CRYPT: "wad",
    CRYPT2: "wad",
}
every = pytest.mark.parametrize("source", EXPORTERS, ids=lambda p: f"{p.parent.name}{p.suffix}")


def model():
    return scene.module("scene.models").require_active(bpy.context)


def load(source, clip):
    scene.load(source, **({"models": "SKELETON"} if EXPORTERS[source] == "wad" else {}))
    ops.set_clip(index=clip)


def exported(source, folder):
    return scene.export(folder / source.name, EXPORTERS[source])


def frames():
    return scene.module("editing.frames").Frames(bpy.context)


def shown():
    """The vertices at each of the clip's frames."""
    clip, fps = frames(), bpy.context.scene.render.fps
    return [scene.vertices(clip.position(i) / fps) for i in range(clip.count)]


def assert_plays(source, folder, clip, wanted):
    """In Blender, and in the file that it writes."""
    np.testing.assert_allclose(shown(), wanted, atol=2e-3)
    loaded = oldbones.load(exported(source, folder)).models[0]
    for index, vertices in enumerate(wanted):
        seconds = frames().position(index) / bpy.context.scene.render.fps
        posed = loaded.pose(clip, seconds).vertices * model().record["unit"]
        assert cloud_gap(posed, vertices) < 0.02 * np.ptp(vertices)
    assert loaded.clips[clip].seconds == pytest.approx(
        scene.module("scene.clips").clip_seconds(model().action, bpy.context.scene)
    )


@every
@pytest.mark.parametrize("clip", [RUN, ATTACK])
@pytest.mark.parametrize("index", [0, 3, -1])
def test_a_frame_is_inserted_and_deleted(source, clip, index, tmp_path):
    load(source, clip)
    before = shown()
    index %= len(before)
    frames().show(index)
    ops.insert_frame()
    assert frames().current == index + 1
    assert_plays(source, tmp_path, clip, before[: index + 1] + before[index:])
    for _ in range(2):
        frames().show(index)
        ops.delete_frame()
    assert_plays(source, tmp_path, clip, before[:index] + before[index + 1 :])


@every
@pytest.mark.parametrize("insert", [False, True])
def test_a_frame_is_pasted_from_another_clip(source, insert, tmp_path):
    load(source, ATTACK)
    copied = shown()[4]
    frames().show(4)
    ops.copy_frame()
    ops.set_clip(index=RUN)
    before = shown()
    frames().show(2)
    ops.paste_frame(insert=insert)
    assert_plays(source, tmp_path, RUN, [*before[: 2 + insert], copied, *before[3:]])


def test_a_deleted_vertex_frame_leaves_the_file(tmp_path):
    load(KNIGHT_MD2, ATTACK)
    ops.delete_frame()
    assert oldbones.load(exported(KNIGHT_MD2, tmp_path)).summary()["frames"] == 52


def test_in_betweens_turn_evenly():
    load(CRYPT, ATTACK)
    before, bone = shown(), model().rig.pose.bones[2]
    frames().show(0)
    bone.rotation_quaternion = (1, 0, 0, 0)
    ops.copy_frame()
    bone.rotation_quaternion = (-np.cos(1), -np.sin(1), 0, 0)
    ops.make_in_betweens(count=3, at=2)
    angles = []
    for index in range(2, 7):
        frames().show(index)
        angles.append(2 * np.arccos(min(1, abs(bone.rotation_quaternion.w))))
    assert angles == pytest.approx([0, 0.5, 1, 1.5, 2], abs=1e-3)
    after = shown()
    np.testing.assert_allclose(after[:2] + after[7:], before, atol=1e-4)


def test_in_betweens_of_vertex_frames_are_frames_of_their_own(tmp_path):
    load(KNIGHT_MD2, ATTACK)
    before = shown()
    frames().show(0)
    ops.copy_frame()
    frames().show(4)
    ops.make_in_betweens(count=1, at=0, ends=False)
    assert len(model().shaped.data.shape_keys.key_blocks) == 1 + 54
    assert_plays(KNIGHT_MD2, tmp_path, ATTACK, [(before[0] + before[4]) / 2, *before])


@pytest.mark.parametrize(
    ("channel", "name"), [("ROTATION", "rotation_quaternion"), ("POSITION", "location")]
)
def test_one_value_for_all_frames(channel, name):
    load(CRYPT, RUN)
    rig = model().rig
    bone = rig.pose.bones[0 if channel == "POSITION" else 2]
    frames().show(1)
    wanted, poses = getattr(bone, name)[:], [frames().pose(i) for i in range(8)]
    ops.set_all_frames(channel=channel, bone="" if channel == "POSITION" else bone.name)
    held = {(bone.path_from_id(name), i): value for i, value in enumerate(wanted)}
    assert any(pose | held != pose for pose in poses)
    for index, pose in enumerate(poses):
        now = frames().pose(index)
        assert now == pytest.approx({key: (pose | held)[key] for key in now})


def references(path):
    clips = parts_of(path).models[0].clips
    run = [(e.name, round(e.time * 30), round(e.duration * 30)) for e in clips[RUN].events]
    return run, clips[0].events[0].attributes["next_frame"][0]


@pytest.mark.parametrize("source", [CRYPT, CRYPT2], ids=["wad", "wad2"])
def test_commands_windows_and_links_move_with_the_frames(source, tmp_path):
    load(source, RUN)
    before = references(source)
    frames().show(1)
    ops.insert_frame()
    run = [("goal 0", 0, 6), ("goal 0", 15, 3), ("sound 0", 9, 0), ("sound 0", 21, 0)]
    assert references(exported(source, tmp_path)) == (run, 9)
    ops.delete_frame()
    assert references(exported(source, tmp_path)) == before


def frame_names(path):
    return [frame.name for frame in parts_of(path).models[0].meshes[0].frames]


@pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT_MDL], ids=["md2", "mdl"])
def test_other_frames_keep_their_names_and_the_model_stays_selected(source, tmp_path):
    load(source, RUN)
    before = frame_names(source)
    frames().show(1)
    place = before.index(scene.module("scene.shape_keys").showing(model().shaped).name) + 1
    ops.insert_frame(count=2)
    assert model().shaped.select_get()
    after = frame_names(exported(source, tmp_path))
    assert after[:place] + after[place + 2 :] == before
    assert len(set(after)) == len(after)
    assert len(parts_of(tmp_path / source.name).models[0].clips) == len(model().actions)
    ops.delete_frame(count=2)
    assert model().shaped.select_get()
    assert frame_names(exported(source, tmp_path)) == before


def test_a_name_that_starts_a_clip_keeps_its_place(tmp_path):
    load(KNIGHT_MD2, 0)
    blocks = model().animated.key_blocks[1:7]
    for place, block in enumerate(blocks):
        block.name = f"pain{place // 3 + 1}0{place % 3 + 1}"
    scene.export(tmp_path / "pains.md2", "md2")
    scene.clear()
    scene.load(tmp_path / "pains.md2")
    ops.set_clip(name="pain2")
    frames().show(0)
    with scene.listening(said := []):
        ops.delete_frame()
    assert "keep their places" in " ".join(said)
    clips = parts_of(exported(KNIGHT_MD2, tmp_path)).models[0].clips
    assert [clip.name for clip in clips] == [action.name for action in model().actions]


def test_events_move_with_the_frames(tmp_path):
    load(nwn.KNIGHT, RUN)
    before = [event.time for event in parts_of(nwn.KNIGHT).models[0].clips[RUN].events]
    ops.insert_frame()
    after = parts_of(exported(nwn.KNIGHT, tmp_path)).models[0].clips[RUN].events
    assert before
    assert [e.time for e in after] == pytest.approx([t + (t > 0) / 30 for t in before])


@pytest.mark.parametrize("source", [nwn.KNIGHT, CRYPT])
def test_a_bone_at_rest_starts_a_new_clip_there(source, tmp_path):
    load(source, ATTACK)
    bones = model().rig.pose.bones
    for bone in bones:
        bone.matrix_basis.identity()
    ops.add_clip(name="bow", frames=4)
    first = shown()[0]
    bones[1].rotation_quaternion = (0.8, 0.6, 0, 0)
    bones[1].keyframe_insert("rotation_quaternion", frame=model().action.frame_end)
    moved = shown()
    assert cloud_gap(moved[0], first) < 1e-5 < 0.01 < cloud_gap(moved[-1], first)
    assert_plays(source, tmp_path, len(model().actions) - 1, moved)


@every
def test_clips_are_duplicated_added_moved_and_deleted(source, tmp_path):
    load(source, ATTACK)
    attack = shown()
    seconds = [clip.seconds for clip in oldbones.load(source).models[0].clips]
    ops.duplicate_clip(name="again")
    ops.move_clip(by=-9)
    frames().show(3)
    ops.add_clip(name="held", frames=4)
    assert_plays(source, tmp_path, 6, [attack[3]] * frames().count)
    held = 4 * frames().step / bpy.context.scene.render.fps
    ops.move_clip(by=-2)
    ops.set_clip(index=1 + ATTACK)
    ops.delete_clip()
    ops.set_clip(name="again")
    assert_plays(source, tmp_path, 0, attack)
    written = oldbones.load(tmp_path / source.name)
    wanted = [seconds[2], *seconds[:2], held, *seconds[3:]]
    assert [clip.seconds for clip in written.models[0].clips] == pytest.approx(wanted)
    if source in (KNIGHT_MD2, nwn.KNIGHT):
        assert [clip.name for clip in written.models[0].clips][::3] == ["again", "held"]
    if source == KNIGHT_MD2:
        assert written.summary()["frames"] == 53 + 4


def test_the_tools_serve_an_artists_own_rig(tmp_path):
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    body = studio.link("body", bpy.data.meshes.new("body"))
    body.data.from_pydata([(0, 0, 0), (1, 0, 0), (0, 0, 1)], [], [(0, 1, 2)])
    body.parent, body.parent_type, body.parent_bone = rig, "BONE", "Bone"
    for frame, x in ((1, 0), (5, 1)):
        rig.pose.bones[0].location.x = x
        rig.pose.bones[0].keyframe_insert("location", frame=frame)
    rig.animation_data.action.name = "slide"
    before = shown()
    frames().show(4)
    ops.insert_frame()
    np.testing.assert_allclose(shown(), [*before, before[-1]], atol=1e-5)
    ops.add_clip(name="wait", frames=12)
    ops.move_clip(by=-1)
    clips = oldbones.load(scene.export(tmp_path / "a.mdl", "nwn")).models[0].clips
    assert [(c.name, round(c.seconds * 24)) for c in clips] == [("wait", 12), ("slide", 5)]


def test_refusals_leave_the_clip_alone():
    load(KNIGHT_MD2, RUN)
    ops.copy_frame()
    ops.add_clip(frames=1)
    with pytest.raises(RuntimeError, match="only frame"):
        ops.delete_frame()
    with pytest.raises(RuntimeError, match="from 0 to 1, not at 5"):
        ops.make_in_betweens(at=5)
    load(CRYPT, RUN)
    with pytest.raises(RuntimeError, match="moves no part"):
        ops.paste_frame()


def test_every_edit_is_a_step_of_undo():
    tools = (
        *scene.module("registration")._classes_of(scene.module("ui.operators.frames")),
        *scene.module("registration")._classes_of(scene.module("ui.operators.clips")),
    )
    assert [t.bl_idname for t in tools if "UNDO" not in t.bl_options] == ["oldbones.copy_frame"]


def test_the_search_finds_a_renamed_clip():
    load(KNIGHT_MD2, RUN)
    model().action.name = "sprint"
    typed = SimpleNamespace(filter_name="PRIN", use_filter_sort_alpha=False, bitflag_filter_item=1)
    search = scene.module("ui.clips_panel").OLDBONES_UL_clips.filter_items
    shown, _ = search(typed, bpy.context, model().animated.animation_data, "nla_tracks")
    assert shown == [0, 1, 0, 0, 0]
