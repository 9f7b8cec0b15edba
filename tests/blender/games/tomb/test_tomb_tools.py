"""The sidebar edits a moveable's tables and tree, and plays its state machine."""

import bpy
import numpy as np
import pytest
import scene
from every_game import active

import oldbones
from support.rigs import cloud_gap
from support.tomb import CRYPT, CRYPT2, TUT1, parts_of

ops = bpy.ops.oldbones
STAND, RUN, ATTACK, WAVE, DEATH = range(5)
both = pytest.mark.parametrize("source", [CRYPT, CRYPT2], ids=["wad", "wad2"])


def skeleton(source=CRYPT, clip=STAND):
    rig = scene.load(source, models="SKELETON")
    ops.set_clip(index=clip)
    return rig


def written(folder, source=CRYPT):
    return parts_of(scene.export(folder / source.name, "wad")).models[0]


@both
def test_rows_are_added_edited_and_removed(source, tmp_path):
    skeleton(source, WAVE)
    clip = active().action.oldbones_tomb
    bpy.context.scene.frame_set(7)
    for _ in range(3):
        ops.add_row(table="COMMANDS")
    ops.remove_row(table="COMMANDS")
    effect, move = clip.commands
    effect.kind, effect.number, effect.condition = "EFFECT", 32, "SECOND"
    move.kind, move.down, move.forward = "SET_POSITION", -256, 1024
    ops.add_row(table="DISPATCHES")
    clip.dispatches[0].goal, clip.dispatches[0].next_clip = 4, active().actions[DEATH]
    active().actions[DEATH].name = "renamed"
    assert [(m.name, m.frame) for m in active().action.pose_markers] == [("effect 32", 7)]
    goal, effect, move = written(tmp_path, source).clips[WAVE].events
    assert (goal.name, round(goal.duration * 30), goal.attributes["next_animation"]) == (
        "goal 4",
        40,
        (4,),
    )
    assert (round(effect.time * 30), effect.attributes["operands"]) == (7, (32, 2))
    assert move.attributes["operands"] == (0, -256, 1024)


def test_the_loop_flag_is_a_link(tmp_path):
    skeleton()
    active().actions[WAVE].oldbones.loop, active().actions[RUN].oldbones.loop = True, False
    clips = written(tmp_path).clips
    assert [clip.loop for clip in clips] == [True, False, False, True, False]
    assert [clip.seconds for clip in clips] == pytest.approx([1.6, 0.8, 0.7, 1.3, 0.9])


def test_moving_a_clip_warns_and_links_follow(tmp_path):
    skeleton(clip=RUN)
    warnings = []
    with scene.listening(warnings):
        ops.move_clip(by=3)
        ops.duplicate_clip()
    assert len(warnings) == 1
    assert "by number, such as deaths" in warnings[0]
    clips = written(tmp_path).clips
    assert [e.attributes["next_animation"][0] for e in clips[STAND].events] == [4, 1, 2]
    assert [clip.attributes["next_animation"][0] for clip in clips[3:]] == [3, 4, 5]


def test_links_to_a_deleted_action_are_cleared(tmp_path):
    skeleton()
    scene.save_and_reopen(tmp_path / "a.blend")
    link = active().actions[STAND].oldbones_tomb.dispatches[1]
    bpy.data.actions.remove(active().actions[ATTACK])
    assert link.next_clip is None
    assert len(written(tmp_path).clips) == 4


def test_a_new_sound_is_named_and_exported(tmp_path):
    skeleton(clip=RUN)
    command = active().action.oldbones_tomb.commands[0]
    assert command.sound == "0"
    ops.add_sound(sample="C:\\sounds\\rattle.wav", number=200)
    command.sound = "rattle"
    scene.load(scene.export(tmp_path / "new.wad", "wad"), models="SKELETON")
    assert active().actions[RUN].oldbones_tomb.commands[0].sound == "200 rattle"


@both
@pytest.mark.parametrize("edit", ["add", "remove", "move"])
def test_the_tree_changes_and_clips_stay_valid(source, edit, tmp_path):
    rig = skeleton(source, ATTACK)
    names, before = rig.data.bones.keys(), scene.vertices(0.3)
    if edit == "add":
        bpy.ops.mesh.primitive_cone_add(vertices=5, radius1=0.1, depth=0.3, location=(0, 0.2, 1))
        before = scene.vertices(0.3)
        bpy.context.view_layer.objects.active = rig
        ops.add_limb(mesh="Cone", parent=names[2])
        np.testing.assert_allclose(scene.vertices(0.3), before, atol=1e-4)
    elif edit == "remove":
        ops.remove_limb(bone=names[1])
    else:
        ops.move_limb(bone=names[-1], parent=names[1], by=(0, 0, 1))
        assert cloud_gap(scene.vertices(0.3), before) > 0.2
    loaded = oldbones.load(scene.export(tmp_path / source.name, "wad")).models[0]
    assert (
        len(parts_of(tmp_path / source.name).models[0].nodes)
        == len(names) + {"add": 1, "remove": -1, "move": 0}[edit]
    )
    for clip in range(5):
        ops.set_clip(index=clip)
        assert cloud_gap(loaded.pose(clip, 0.3).vertices / 512, scene.vertices(0.3)) < 0.01


def test_a_partner_plays_alongside():
    other, rig = skeleton(), skeleton()
    rig.location.x = 3
    rig.users_collection[0].oldbones.partner = other.users_collection[0]
    ops.set_clip(index=WAVE)
    np.testing.assert_allclose(
        scene.vertices(0.5, other.children), scene.vertices(0.5, rig.children), atol=1e-4
    )
    rig.users_collection[0].oldbones.partner = None
    assert not other.constraints


def test_boxes_are_the_files_until_the_clip_changes():
    skeleton(clip=ATTACK)
    boxes = scene.module("games.tomb.boxes")
    for edited in (False, True):
        vertices = scene.vertices(0.3)
        assert (boxes._stored_box(bpy.context, active()) is None) == edited
        corners = np.array(boxes.corners_of(bpy.context, active())[0])
        np.testing.assert_allclose(corners[[0, 7]], [vertices.min(0), vertices.max(0)], atol=0.01)
        active().rig.pose.bones[0].location.x += 1
        ops.set_all_frames(channel="POSITION")


def follow(source, name, start, goals):
    """The viewport against the library, tick by tick. Returns the clips that played."""
    rig = scene.load(source, models=name)
    ops.set_clip(index=start)
    loaded = oldbones.load(source).models[name]
    machine, played = loaded.state_machine(start), []
    for goal, ticks in goals:
        rig.users_collection[0].oldbones_tomb.goal = goal
        for _ in range(ticks // 5):
            ops.step_machine(ticks=5)
            tick = machine.step(goal, 5)[-1]
            assert (active().action.name, bpy.context.scene.frame_current) == (
                tick.clip.name,
                tick.frame,
            )
            assert rig.delta_location[:] == pytest.approx(np.array(tick.position) / 512)
            played.append(tick.state)
    assert rig.delta_location.y < -0.5
    ops.reset_machine()
    assert not any(rig.delta_location)
    return played


def test_the_state_machine_runs_and_stops():
    states = follow(CRYPT, "SKELETON", STAND, [(1, 30), (0, 20)])
    assert (states[0], states[-1]) == (1, 0)


@pytest.mark.skipif(not TUT1.exists(), reason="needs the corpus")
def test_lara_runs_and_stops():
    states = follow(TUT1, "LARA", 103, [(1, 40), (2, 40)])
    assert (states[7], states[-1]) == (1, 2)
