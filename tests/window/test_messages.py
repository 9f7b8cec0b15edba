"""The list of messages moves no button, leads to its rows, and is dated only by edits."""

import bpy
import cursor
import loop
import scene
import user
from every_game import active
from file_browser import dialog, leave_dialog
from history import state, stop

from support import KNIGHT_MD2
from support.tomb import CRYPT, Wad


def report():
    return scene.module("scene.reports").current(bpy.context)


async def test_a_first_export_moves_no_button_and_is_no_step_of_undo(tmp_path):
    scene.load(KNIGHT_MD2)
    await user.mark_undo()
    before = state()
    await user.run("oldbones.insert_frame")
    await user.hover("Use As")
    button = tuple(cursor.place)
    under_cursor = await cursor.look([button])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    await loop.until(lambda: not bpy.data.is_dirty)
    await user.run("export_scene.oldbones_md2", filepath=str(tmp_path / "a.md2"))
    assert bpy.data.is_dirty, "the .blend has yet to keep where the model went"
    assert "1 warning" in await user.texts("Model")
    assert await cursor.first_of([button], under_cursor[0])
    await user.undo()
    assert state() == before


async def test_a_links_warning_selects_its_row():
    scene.load(CRYPT, models="SKELETON")
    active().actions[1].oldbones_tomb.dispatches[1].next_frame = 99
    bpy.ops.oldbones.set_clip(index=0)
    await user.mark_undo()
    await user.click("Check", panel="Model")
    await user.run("oldbones.select_culprit", finding=0)
    assert "set its At Frame" in report().entries[0].message
    assert (active().action.name, active().action.oldbones_tomb.dispatches_index) == (
        "SKELETON_001",
        1,
    )
    await user.click_row("dispatches", 0)
    assert active().action.oldbones_tomb.dispatches_index == 0
    assert not report().is_stale
    await user.undo()
    await user.undo()
    assert active().action.name == "SKELETON_000"


async def test_a_wads_own_faults_are_listed_by_model_and_do_not_pop_up(tmp_path):
    wad = Wad(CRYPT)
    wad.change(2, next=999)
    path = wad.write(tmp_path / "a.wad")
    bpy.ops.import_scene.oldbones("INVOKE_DEFAULT")
    space = await dialog()
    space.params.directory, space.params.filename = bytes(tmp_path), path.name
    with scene.listening(warned := []):
        await leave_dialog("RET")
        await loop.until(report, "the import")
    assert warned == []
    assert "1 old warning" in await user.texts("Model")
    assert "animation 2 of SKELETON leads to" in report().entries[0].message
    await user.run("oldbones.select_culprit", finding=0)
    assert active().action.name == "SKELETON_002"


async def test_playing_does_not_date_the_list_but_the_next_edit_does():
    scene.load(CRYPT, models="SKELETON")
    await user.run("oldbones.check")
    await user.press("SPACE")
    await stop()
    assert not report().is_stale
    active().meshes[0].location.x += 1
    await loop.settle()
    assert report().is_stale
