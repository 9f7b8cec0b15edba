"""Jobs in the clip list and the events list, by clicks."""

import bpy
import every_game
import loop
import pytest
import scene
import user
from every_game import GAMES, active

from support import judges


async def choose(text):
    """Takes the first hit of the search that is open."""
    await user.type_text(text)
    await user.press("RET", over=None)


def shown_in_timeline():
    with bpy.context.temp_override(area=loop.area("DOPESHEET_EDITOR")):
        shown = scene.module("ui.timeline_events").shown(bpy.context)
    return {frame: ", ".join(names) for frame, names in shown.items()}


async def test_an_nwn_clip_is_added_with_an_event(tmp_path):
    every_game.load(GAMES["nwn"])
    await user.mark_undo()
    await user.click("Add", panel="Clips")
    await user.confirm(name="stomp", frames=12)
    for _ in range(3):
        await user.press("RIGHT_ARROW")
    await user.click("Add", panel="Events")
    await choose("parry")
    assert shown_in_timeline() == {3: "parry"}
    await user.undo()
    assert not shown_in_timeline() and active().action.name == "stomp"
    await user.redo()
    await user.fill("event", "snd_footstep", panel="Events")
    await user.undo()
    assert shown_in_timeline() == {3: "parry"}
    await user.redo()
    await user.click("Use As")
    await choose("cwalk")
    assert shown_in_timeline() == {3: "snd_footstep"}
    assert not bpy.context.scene.timeline_markers
    clip = judges.read("rollnw", scene.export(tmp_path / "knight.mdl", "nwn")).clips["cwalk"]
    assert clip.seconds == pytest.approx(0.4)
    assert clip.events == [(pytest.approx(0.1), "snd_footstep")]
