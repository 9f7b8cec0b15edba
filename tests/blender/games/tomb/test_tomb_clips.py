"""The sidebar's tools keep what a clip means to the game."""

import json
from functools import partial

import bpy
import numpy as np
import pytest
import scene
from every_game import active
from mathutils import Vector

import oldbones
from oldbones import _core
from support.rigs import cloud_gap
from support.tomb import CRYPT, CRYPT2, TUT1, Wad, needs_corpus, parts_of

ops = bpy.ops.oldbones
export = partial(scene.export, exporter="wad")
STAND, RUN, ATTACK, WAVE, DEATH = range(5)


def skeleton(clip, source=CRYPT, **options):
    scene.load(source, models="SKELETON", **options)
    ops.set_clip(index=clip)
    return active().action.oldbones_tomb


def tables(path):
    wad = Wad(path)
    return [
        (own.rate, own.speed, own.gain, own.end - own.start, wad.references(index))
        for index, own in enumerate(wad.animations)
    ]


def boxes_of(path, clip):
    return _core.key_boxes(oldbones.load(path)._base, 0, clip)


def require_as_shown(path, index):
    model = oldbones.load(path).models[0]
    clip = model.clips[index]
    for tick in range(round(30 * clip.seconds) + (not clip.loop)):
        shown = 512 * scene.vertices(tick / 30, active().meshes)
        assert cloud_gap(shown, model.pose(index, tick / 30).vertices) < 3, tick


@pytest.mark.parametrize("set_fps", [True, False])
@pytest.mark.parametrize("index", [RUN, ATTACK])
@pytest.mark.parametrize(
    ("options", "change"),
    [
        ({"operation": "FPS", "fps": 12}, lambda clip: clip.resample(fps=12)),
        ({"operation": "SECONDS", "seconds": 1.11}, lambda clip: clip.retime(1.11)),
        ({"operation": "REVERSE"}, lambda clip: clip.reverse()),
        ({"operation": "TRIM", "start": 0.1, "end": 0.6}, lambda clip: clip.trim(0.1, 0.6)),
        ({"operation": "CLOSE_LOOP"}, lambda clip: clip.close_loop()),
    ],
    ids=lambda value: value["operation"] if isinstance(value, dict) else "",
)
def test_timing_is_the_librarys_and_plays_as_shown(options, change, index, set_fps, tmp_path):
    document = oldbones.load(CRYPT)
    change(document.models[0].clips[index])
    document.save(tmp_path / "library.wad")
    skeleton(index, set_fps=set_fps)
    ops.resample_clip(**options)
    assert tables(export(tmp_path / "a.wad")) == tables(tmp_path / "library.wad")
    require_as_shown(export(tmp_path / "a.wad2"), index)


def test_the_frame_tools_keep_the_ground_and_the_links(tmp_path):
    skeleton(RUN)
    ops.insert_frame(count=3)
    rate, speed, _, last, _ = tables(export(tmp_path / "a.wad"))[RUN]
    assert (last, speed * (last + 1) / 65536) == pytest.approx((23 + 3 * rate, 24 * 24), abs=0.01)
    assert ("link", RUN, 6 + 3 * rate) in Wad(tmp_path / "a.wad").references(STAND)
    ops.delete_frame(count=3)
    assert tables(export(tmp_path / "a.wad")) == tables(CRYPT)


def test_several_frames_are_copied_and_pasted(tmp_path):
    rate = skeleton(RUN, CRYPT2).frame_rate
    ops.copy_frame(count=3)
    ops.set_clip(index=WAVE)
    ops.paste_frame(insert=True)
    model = oldbones.load(export(tmp_path / "a.wad2")).models[0]
    step = active().action.oldbones_tomb.frame_rate
    for key in range(3):
        pasted, copied = model.pose(WAVE, (key + 1) * step / 30), model.pose(RUN, key * rate / 30)
        np.testing.assert_allclose(pasted.vertices, copied.vertices, atol=0.5)
    with pytest.raises(RuntimeError, match="one frame must stay"):
        bpy.context.scene.frame_set(0)
        ops.delete_frame(count=1000)


def add_blending(clip):
    clip.blend_frames, clip.blend_shape = 5, "EASE_IN"
    clip.root_moves, clip.root_turns = (False, False, True), (False, True, False)
    row = clip.dispatches[0]
    row.next_high_frame, row.blend_frames, row.end_handle = 9, 4, (0.75, 1)


def blending_in(path):
    clip, names = (
        parts_of(path).models[0].clips[0],
        ("blend_frames", "blend_curve", "root_flags", "next_span"),
    )
    return [
        {n: each.attributes[n] for n in names if n in each.attributes}
        for each in (clip, clip.events[0])
    ]


def test_blending_is_edited_and_goes_everywhere(tmp_path):
    add_blending(skeleton(STAND, CRYPT2))
    wanted = [
        {"blend_frames": (5,), "blend_curve": (0, 0, 1, 1, 0.5, 0, 1, 1), "root_flags": (20,)},
        {"blend_frames": (4,), "blend_curve": (0, 0, 1, 1, 0, 0, 0.75, 1), "next_span": (3,)},
    ]
    source = export(tmp_path / "a.wad2")
    scene.clear()
    clip, said = skeleton(STAND, source), []
    assert (clip.blend_shape, clip.root_turns[:]) == ("EASE_IN", (False, True, False))
    assert export(tmp_path / "same.wad2").read_bytes() == source.read_bytes()
    with scene.listening(said):
        assert blending_in(export(tmp_path / "a.anim")) == wanted
    assert said == []
    assert blending_in(export(tmp_path / "new.wad2", target="NEW")) == wanted


def test_an_older_blend_file_keeps_its_files_blending(tmp_path):
    add_blending(skeleton(STAND, CRYPT2))
    source = export(tmp_path / "a.wad2")
    scene.clear()
    clip = skeleton(STAND, source)
    for name in ("blend_frames", "blend_curve", "root_flags", "followed_to"):
        clip.property_unset(name)
    for name in ("blend_frames", "blend_curve", "next_span"):
        clip.dispatches[0].property_unset(name)
    record = json.loads(clip.id_data.oldbones.record)
    del record["has_blending"]
    clip.id_data.oldbones.record = json.dumps(record)
    assert export(tmp_path / "b.wad2").read_bytes() == source.read_bytes()
    assert blending_in(export(tmp_path / "c.wad2", fresh=True)) == blending_in(source)


def test_a_clip_that_replaces_another_brings_its_own_blending(tmp_path):
    clip = skeleton(STAND, CRYPT2)
    export(tmp_path / "plain.anim")
    add_blending(clip)
    source = export(tmp_path / "a.wad2")
    scene.clear()
    skeleton(STAND, source)
    scene.load(tmp_path / "plain.anim", clip="REPLACE")
    assert blending_in(export(tmp_path / "b.wad2")) == [{}, {"next_span": (0,)}]


@pytest.mark.parametrize(("index", "frame"), [(RUN, 5), (RUN, 12), (ATTACK, 16), (DEATH, 9)])
def test_a_split_clip_plays_as_the_whole_did(index, frame, tmp_path):
    skeleton(index, CRYPT2).acceleration = 1
    whole = oldbones.load(export(tmp_path / "whole.wad2")).models[0]
    bpy.context.scene.frame_set(frame)
    said = []
    with scene.listening(said):
        ops.split_clip(name="second")
        halves = oldbones.load(export(tmp_path / "halves.wad2")).models[0]
    assert (said, round(30 * halves.clips[index].seconds)) == ([], frame - 1)
    goals = np.repeat(np.random.default_rng(1).integers(0, 4, 40), 13).tolist()
    machines = whole.state_machine(index), halves.state_machine(index)
    for goal in [index] * 60 + goals:
        a, b = (machine.step(goal)[0] for machine in machines)
        assert (a.state, a.position) == (b.state, b.position)
        assert a.frame == b.frame + frame * (b.clip.name == "second")
        poses = whole.pose(a.clip, a.frame / 30), halves.pose(b.clip, b.frame / 30)
        np.testing.assert_allclose(poses[0].vertices, poses[1].vertices, atol=2)
    sounds = [
        sum("sound" in name for c in m.clips for _, name in c.events) for m in (whole, halves)
    ]
    assert sounds[0] == sounds[1]


def test_a_split_needs_two_halves():
    skeleton(RUN)
    with pytest.raises(RuntimeError, match="each half needs two frames"):
        ops.split_clip()
    assert len(active().actions) == 5


def test_boxes_are_grown_set_and_follow_the_timing(tmp_path):
    clip, before = skeleton(RUN), boxes_of(CRYPT, RUN)
    ops.change_boxes(kind="GROW", margin=10, all_clips=False)
    ops.add_row(table="BOXES")
    row, corners = clip.boxes[1], (-1, -2, 0, 3, 4, 500)
    np.testing.assert_allclose(row.corners, before[0] + np.repeat([-10, 10], 3))
    row.kind, row.whole, row.low, row.high, row.corners = "SET", False, 0, 5, corners
    after, keys = boxes_of(export(tmp_path / "a.wad"), RUN), 5 // clip.frame_rate + 1
    assert Wad(CRYPT).differing(Wad(tmp_path / "a.wad")) == {"keys"}
    np.testing.assert_array_equal(after[:keys], [corners] * keys)
    np.testing.assert_array_equal(after[keys:], before[keys:] + np.repeat([-10, 10], 3))
    assert scene.module("games.tomb.boxes").key_box(bpy.context, active()) == corners
    ops.resample_clip(operation="SECONDS", seconds=1.6)
    assert [(row.whole, row.low, row.high) for row in clip.boxes] == [(True, 0, 47), (False, 0, 10)]


def test_boxes_reach_a_file_that_has_changed_and_grow_only_once(tmp_path):
    skeleton(RUN)
    ops.change_boxes(kind="GROW", margin=10, all_clips=False)
    export(tmp_path / "a.wad")
    theirs = Wad(tmp_path / "a.wad")
    theirs.change(WAVE, state=9)
    theirs.write(tmp_path / "a.wad")
    ops.change_boxes(kind="GROW", margin=5, all_clips=False)
    assert Wad(export(tmp_path / "a.wad")).animations[WAVE].state == 9
    grown = boxes_of(CRYPT, RUN) + np.repeat([-15, 15], 3)
    np.testing.assert_array_equal(boxes_of(tmp_path / "a.wad", RUN), grown)


def test_a_key_between_the_files_gets_a_finer_rate_unless_one_was_chosen(tmp_path):
    clip = skeleton(RUN, CRYPT2)
    bpy.context.scene.frame_set(1)
    hips = active().rig.pose.bones[0]
    hips.location.y += 0.1
    hips.keyframe_insert("location")
    require_as_shown(export(tmp_path / "a.wad2"), RUN)
    clip.frame_rate = 4
    assert Wad(export(tmp_path / "a.wad")).animations[RUN].rate == 4


def test_removed_boxes_stay_removed_until_they_are_fitted(tmp_path):
    skeleton(RUN)
    ops.change_boxes(kind="REMOVE")
    source = export(tmp_path / "a.wad")
    assert not any(boxes_of(source, index).any() for index in range(5))
    scene.clear()
    skeleton(RUN, source)
    ops.resample_clip(operation="REVERSE")
    assert not boxes_of(export(tmp_path / "b.wad", fresh=True), RUN).any()
    ops.change_boxes(kind="FIT")
    fitted = boxes_of(export(tmp_path / "b.wad"), WAVE)
    np.testing.assert_allclose(fitted, boxes_of(CRYPT, WAVE), atol=5)


def test_commands_are_replaced_and_deleted_in_all_clips(tmp_path):
    def names():
        clips = parts_of(export(tmp_path / "a.wad")).models[0].clips
        return [e.name for clip in clips for e in clip.events if e.name.startswith("sound")]

    skeleton(STAND)
    before = names()
    ops.replace_commands(number=0, operation="FIND")
    ops.replace_commands(number=0, operation="REPLACE", new_number=77)
    assert names() == [name.replace("sound 0", "sound 77") for name in before] != before
    ops.replace_commands(number=77, operation="DELETE")
    assert names() == [name for name in before if name != "sound 0"]
    assert not active().actions[RUN].pose_markers
    with pytest.raises(RuntimeError, match="only sounds and effects"):
        ops.replace_commands(kind="KILL", operation="REPLACE")


def test_links_are_repaired(tmp_path):
    skeleton(STAND)
    ops.repair_links()
    assert export(tmp_path / "a.wad").read_bytes() == CRYPT.read_bytes()
    stand, run, attack, wave, _ = (each.oldbones_tomb for each in active().actions)
    stand.dispatches[0].next_frame, run.commands[0].frame = 99, 99
    attack.dispatches[0].low, stand.dispatches[1].next_clip = 40, None
    wave.next_clip, wave.had_clip, wave.next_number = None, False, 999
    found = oldbones.load(export(tmp_path / "a.wad")).check()
    assert {each.code for each in found} == {"link", "link-frame", "command-frame", "window"}
    ops.repair_links()
    assert oldbones.load(export(tmp_path / "a.wad")).check() == []


def test_states_and_effects_go_by_name():
    clip = skeleton(RUN)
    assert (clip.state_name, clip.dispatches[0].goal_name) == ("1 SKELETON_001", "0 SKELETON_000")
    clip.dispatches[0].goal_name, row = "skeleton_003", clip.commands[0]
    row.kind, row.effect = "EFFECT", "footprint"
    assert (clip.dispatches[0].goal, row.number, row.effect) == (3, 32, "32 footprint")


@pytest.mark.parametrize(("travel", "speed"), [("AUTOMATIC", 16), ("KEYS", 0)])
def test_a_new_clips_travel_becomes_its_speed(travel, speed, tmp_path):
    skeleton(STAND, CRYPT2)
    ops.add_clip(name="glide")
    action, hips = active().action, active().rig.pose.bones[0]
    action.frame_end, action.oldbones.loop, action.oldbones_tomb.travel = 32, True, travel
    for frame, metres in ((0, 0), (32, -1)):
        hips.location = Vector((0, metres, 0)) @ hips.bone.matrix_local.to_3x3()
        hips.keyframe_insert("location", frame=frame)
    clip = parts_of(export(tmp_path / "a.wad2")).models[0].clips[-1]
    way = clip.tracks[0].values.reshape(-1, 3)
    assert clip.attributes["speed"] == (speed,)
    assert way[0, 1] - way[-1, 1] == pytest.approx(512 - 31 * speed, abs=2)


@needs_corpus
def test_lara_jumps_in_the_viewport():
    rig, heights = scene.load(TUT1, models="LARA"), []
    for goal, ticks in ((3, 8), (1, 45)):
        rig.users_collection[0].oldbones_tomb.goal = goal
        for _ in range(ticks // 4):
            ops.step_machine(ticks=4)
            heights.append(rig.delta_location.z)
    assert (max(heights), heights[-1]) == pytest.approx((784 / 512, 0), abs=0.03)
    assert active().action.oldbones_tomb.state_name == "1 run forward"
