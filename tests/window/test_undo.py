"""Ctrl+Z gives the clip, the frame and the data of before, and Ctrl+Shift+Z those of after."""

import bpy
import every_game
import numpy as np
import pytest
import scene
import studio
import user
from every_game import GAMES, active
from history import is_playing, require_one_step, shown, state, stop

from support import SAMPLES


def load(name):
    return lambda: every_game.load(GAMES[name])


def posing():
    every_game.load(GAMES["nwn"])
    bpy.ops.object.mode_set(mode="POSE")


def own_object():
    item = studio.prisms("crate", (0, 0, 0))
    bpy.context.view_layer.update()
    every_game.select(item)
    for name, channel, last in (("slide", "location", 9), ("grow", "scale", 30)):
        studio.key(item, channel, (1, (1, 1, 1)), (last, (2, 3, 4)))
        scene.module("scene.playback").bind(item, studio.keep(item, name), name)
    bpy.ops.oldbones.make_model(game="QUAKE2")
    bpy.ops.oldbones.set_clip(index=0)


def partners():
    other = every_game.load(GAMES["nwn"]).collection
    every_game.load(GAMES["nwn"]).collection.oldbones.partner = other


SCENES = {
    "shape keys": load("quake2"),
    "rig": load("tomb"),
    "pose mode": posing,
    "own object": own_object,
    "partners": partners,
}


@pytest.mark.parametrize("set_up", SCENES.values(), ids=SCENES)
async def test_choosing_a_clip_is_one_step(set_up):
    set_up()
    bpy.context.scene.frame_set(3)
    await user.mark_undo()
    before = state()
    await user.click_row("clips", 1)
    assert is_playing()
    await stop(go_back=True)
    assert active().action == active().actions[1]
    await require_one_step(before)


async def test_clips_chosen_while_playing_are_undone_in_turn():
    names = [action.name for action in every_game.load(GAMES["quake2"]).actions]
    await user.mark_undo()
    ranges = [shown()[2:]]
    for row in (2, 1, 1):
        await user.click_row("clips", row)
        ranges.append(shown()[2:])
    assert is_playing()
    for step, row, at in ((user.undo, 2, 1), (user.undo, 0, 0), (user.redo, 2, 1)):
        await step()
        assert (shown()[0], shown()[2:]) == (names[row], ranges[at])


async def test_undoing_a_key_stays_in_the_clip_that_was_clicked():
    posing()
    bpy.ops.pose.select_all(action="SELECT")
    await user.mark_undo()
    await user.click_row("clips", 1)
    await stop(go_back=True)
    before = state()
    await user.press("I")
    await require_one_step(before)


async def test_the_scene_ends_with_a_grown_clip_after_undo():
    posing()
    await user.run("oldbones.add_clip", frames=10)
    await user.press("A")
    bpy.context.scene.frame_set(15)
    await user.press("I")
    await user.press("A", alt=True)
    await user.undo()
    assert active().action.frame_end == bpy.context.scene.frame_end == 15


async def test_undo_brings_back_a_pose_that_was_not_keyed():
    posing()
    name = active().rig.pose.bones[-1].name
    active().rig.pose.bones[name].scale = (2, 2, 2)
    await user.mark_undo()
    await user.click_row("clips", 1)
    await stop(go_back=True)
    assert active().rig.pose.bones[name].scale.x == 1
    await user.undo()
    assert active().rig.pose.bones[name].scale.x == 2


async def test_a_tool_is_undone_to_the_frame_that_playback_stopped_on():
    every_game.load(GAMES["quake2"])
    await user.mark_undo()
    await user.press("SPACE")
    await user.until(lambda: shown()[1] > 2, "playback")
    await stop()
    before = state()
    await user.click("oldbones.insert_frame")
    await require_one_step(before)
    await user.undo()
    await user.undo()
    assert shown()[1] == 0


async def test_a_frame_is_edited_again_after_redo():
    every_game.load(GAMES["quake2"])
    bpy.context.scene.frame_set(6)
    await user.mark_undo()
    await user.click("oldbones.edit_frame")
    edited = bpy.context.object.active_shape_key.name
    await user.undo()
    assert (bpy.context.mode, bpy.context.object.active_shape_key_index) == ("OBJECT", 0)
    await user.redo()
    assert (bpy.context.mode, bpy.context.object.active_shape_key.name) == ("EDIT_MESH", edited)
    await user.press("TAB")
    assert (bpy.context.mode, bpy.context.object.active_shape_key_index) == ("OBJECT", 0)


def walking():
    """Loads a moveable, and shows its fastest clip."""
    model = every_game.load(GAMES["tomb"])
    fastest = max(model.actions, key=lambda action: action.oldbones_tomb.speed)
    bpy.ops.oldbones.set_clip(name=fastest.name)
    model.home.oldbones_tomb.goal = fastest.oldbones_tomb.state


@pytest.mark.parametrize("is_stopped", [True, False])
async def test_a_run_of_the_state_machine_is_one_step(is_stopped):
    walking()
    await user.mark_undo()
    before = state()
    await user.run("oldbones.play_machine")
    await user.until(lambda: active().rig.delta_location.length, "the model to move")
    if is_stopped:
        await user.press("ESC")
        await require_one_step(before)
    else:
        await user.undo()
        assert state() == before
        await user.redo()
        assert active().rig.delta_location.length
    assert not scene.module("games.tomb.state_machine").playing


async def test_the_state_machine_goes_on_from_where_undo_has_put_it():
    walking()
    await user.run("oldbones.step_machine", ticks=3)
    await user.run("oldbones.step_machine", ticks=3)
    after = state()
    await user.undo()
    await user.run("oldbones.step_machine", ticks=3)
    assert state() == after


@pytest.mark.parametrize("mode", ["EDIT", "OBJECT"])
async def test_assigning_a_layer_to_faces_is_undone(mode):
    def layers():
        image = next(each for each in bpy.data.images if each.name.endswith(" layers"))
        return np.array(image.pixels[:]).tobytes()

    scene.load(SAMPLES / "nwn" / "knight.mdl")
    every_game.select(active().meshes[0])
    bpy.ops.oldbones.make_plt()
    await user.mark_undo()
    await user.press("TAB")
    await user.press("A")
    if mode == "OBJECT":
        await user.press("TAB")
    before = layers()
    await user.run("oldbones.assign_plt_layer", layer="METAL_2")
    after = layers()
    assert after != before
    await user.undo()
    assert (layers() == before, bpy.context.object.mode) == (True, mode)
    await user.redo()
    assert (layers() == after, bpy.context.object.mode) == (True, mode)
