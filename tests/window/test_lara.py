"""An animator changes a move of Lara's and its state change, and solos her in a wad."""

import bpy
import drawn
import loop
import numpy as np
import scene
import user
from every_game import active
from file_browser import dialog, leave_dialog

import oldbones
from support import tomb, tomb_levels
from support.tomb import CRYPT, Wad


def view():
    return loop.area().spaces.active


def in_view():
    return {item for item in bpy.data.objects if item.visible_get(viewport=view())}


def place():
    return active().action.name, bpy.context.scene.frame_current


async def test_a_move_and_its_state_change_reach_the_wad(tmp_path):
    scene.load(CRYPT, models="SKELETON")
    source = scene.export(tmp_path / "lara.wad", "wad", target="NEW", slots="LARA")
    scene.clear()
    scene.load(source)
    out = scene.export(tmp_path / "out.wad", "wad")
    await user.mark_undo()

    await user.click_row("clips", 1)
    await user.press("SPACE")
    assert "1 walk forward" in await user.texts("Links")
    await user.fill("goal_name", "jump forward", panel="Links")
    await user.click("oldbones.follow_link(change=0)", panel="Links")
    assert place() == ("LARA_000", 0)
    await user.undo()
    assert active().action.oldbones_tomb.dispatches[0].goal_name == "3 jump forward"
    await user.redo()
    await user.click("Back", panel="Links")
    await user.undo()
    assert active().action.name == "LARA_000"
    await user.click("Back", panel="Links")
    assert active().action.name == "LARA_001"

    bpy.context.scene.frame_set(4)
    await user.press("TAB", ctrl=True)
    await user.press("A")
    await user.press("R")
    await user.type_text("x20")
    await user.press("RET")
    await user.press("I")
    await user.press("TAB", ctrl=True)
    await user.click("oldbones.export_again")

    before, after = Wad(source), Wad(out)
    first = after.animations[1].first_change
    assert after.rows("changes", "<3H")[first][0] == 3
    assert after.references(1) == before.references(1)
    assert not np.array_equal(after.keys(1), before.keys(1))
    assert all(np.array_equal(after.keys(n), before.keys(n)) for n in (0, 2, 3, 4))


async def test_solo_follows_the_list_and_changes_no_export(tmp_path):
    scene.load(tomb.lara(tmp_path / "a.wad"))
    lara, everything = active(), in_view()
    whole = everything & set(lara.objects)
    assert bpy.data.objects["LARA LARA_SKIN_JOINTS"] in whole
    await user.press("NUMPAD_SLASH")
    assert in_view() == whole
    await user.press("NUMPAD_SLASH")

    bpy.ops.mesh.primitive_cube_add(size=0.1)
    cube, skin = bpy.context.object, bpy.data.collections["LARA_SKIN"]
    cube.users_collection[0].objects.unlink(cube)
    skin.objects.link(cube)
    cube.parent = next(item for item in skin.objects if item.type == "ARMATURE")
    cube.parent_type, cube.parent_bone = "BONE", cube.parent.data.bones[0].name
    out = scene.export(tmp_path / "b.wad", "wad")
    expected, seen_from = out.read_bytes(), view().region_3d.view_location.copy()
    assert expected != (tmp_path / "a.wad").read_bytes()

    await user.open_panel("Models")
    search = bpy.context.window_manager.oldbones_search
    search.text = "anim"
    assert [row.texts for row in await user.rows("models")] == [["PISTOLS_ANIM"]]
    await user.click("Solo", panel="Models")
    search.text = ""
    await user.click_row("models", "LARA")
    assert active().name == "LARA"
    assert in_view() == whole == set(bpy.context.selected_objects)
    bpy.ops.oldbones.select_model(model="LARA_SKIN")
    cube.local_view_set(view(), False)
    assert scene.export(tmp_path / "c.wad", "wad").read_bytes() == expected
    await user.click("Solo", panel="Models")
    assert len(in_view()) == len(everything) + 1
    assert view().region_3d.view_location == seen_from
    await user.open_panel("Models", is_open=False)


async def test_the_view_follows_the_state_machine():
    rig = scene.load(CRYPT, models="SKELETON")
    bpy.ops.oldbones.frame_model()
    start = view().region_3d.view_location.copy()
    active().collection.oldbones_tomb.goal = 1
    bpy.ops.oldbones.step_machine(ticks=60)
    assert rig.delta_location.length > 0.5
    assert (view().region_3d.view_location - start - rig.delta_location).length < 1e-4
    bpy.ops.oldbones.reset_machine()
    assert (view().region_3d.view_location - start).length < 1e-4


async def test_a_dropped_level_offers_its_models_and_is_exported_as_a_wad(tmp_path):
    path = tomb_levels.write(tmp_path, tomb_levels.sample(1), "GYM")
    bpy.ops.import_scene.oldbones("INVOKE_DEFAULT", filepath=str(path))
    await loop.settle(3)
    for choice in drawn.invoked[0].choices:
        choice.chosen = choice.name == "LARA"
    await user.confirm()
    assert [each.name for each in bpy.data.collections] == ["LARA"]
    bpy.ops.screen.animation_cancel()
    assert "0 run" in await user.texts("Links")
    await user.click("Export...")
    space = await dialog()
    assert space.params.filename == "GYM.wad2"
    space.params.directory = bytes(tmp_path)
    await leave_dialog("RET")
    await loop.until((tmp_path / "GYM.wad2").exists, "the export")
    assert oldbones.load(tmp_path / "GYM.wad2").models["WOLF"].properties["game"] == 1
