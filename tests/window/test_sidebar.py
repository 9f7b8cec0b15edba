"""The sidebar answers to the mouse and the keyboard."""

import bpy
import every_game
import scene
import user
from every_game import GAMES, active

from support import quake


async def test_a_clip_is_added_by_a_dialog():
    every_game.load(GAMES["nwn"])
    await user.click("Add", panel="Clips")
    await user.confirm(name="bow")
    assert active().action.name == "bow"
    assert user.effort == {"clicks": 1, "keys": 1}


async def test_a_click_plays_any_row_of_the_list():
    every_game.load(GAMES["quake2"])
    for _ in range(6):
        bpy.ops.oldbones.duplicate_clip()
    names = [action.name for action in active().actions]
    for name in (names[-1], names[0], names[1]):
        await user.click_row("clips", name)
        assert active().action.name == name


async def test_a_closed_panel_opens_and_takes_text():
    every_game.load(GAMES["quake2"])
    await user.open_panel("Clips", is_open=False)
    await user.open_panel("Clips")
    await user.fill("texture", "skins/Red-2.pcx")
    assert active().meshes[0].active_material.oldbones.texture == "skins/Red-2.pcx"


async def test_a_clip_is_as_long_as_the_game_plays_it(tmp_path):
    scene.set_fps(24)
    scene.load_bytes(quake.md2(quake.frame_names({"death": 20})), tmp_path, set_fps=False)
    assert "Frames 0-19 of the file, 2 s" in await user.texts("Clips")
