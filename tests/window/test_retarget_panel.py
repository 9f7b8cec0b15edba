"""A downloaded walk goes onto a model by clicks."""

import bpy
import every_game
import scene
import user
from every_game import GAMES, active

from support import SAMPLES, judges


async def test_a_capture_is_matched_retargeted_mirrored_and_undone(tmp_path):
    every_game.load(GAMES["nwn"])
    model = active()
    bpy.ops.import_anim.bvh(
        filepath=str(SAMPLES / "motion/walk.bvh"), use_fps_scale=True, global_scale=0.01
    )
    scene.module("scene.models").make_active(bpy.context, model)
    await user.mark_undo()
    await user.open_panel("Retarget")
    await user.fill("source", "walk", panel="Retarget")
    assert active().rig.data.oldbones_match.pairs["l_shin"].source == "LeftLeg"
    await user.click("Retarget Actions...", panel="Retarget")
    await user.confirm(name="cwalk")
    assert active().action.name == "cwalk"
    await user.click("Mirror Clip")
    await user.undo()
    await user.undo()
    assert "cwalk" not in bpy.data.actions
    await user.redo()
    assert "cwalk" in judges.read("rollnw", scene.export(tmp_path / "knight.mdl", "nwn")).clips


async def test_loading_a_match_is_one_step(tmp_path):
    bpy.ops.import_anim.bvh(filepath=str(SAMPLES / "motion/walk.bvh"))
    every_game.load(GAMES["nwn"])
    (tmp_path / "a.json").write_text('{"Head": "eyes"}')
    await user.mark_undo()
    bpy.ops.oldbones.load_match("EXEC_DEFAULT", True, filepath=str(tmp_path / "a.json"))
    assert active().rig.data.oldbones_match.pairs["eyes"].source == "Head"
    await user.undo()
    assert not active().rig.data.oldbones_match.pairs
