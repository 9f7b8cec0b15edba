"""The browser is used with the mouse and the keyboard."""

import bpy
import cursor
import loop
import scene
import user

from support import SAMPLES, games
from support.archives import put

shelf = scene.module("ui.browser.shelf")


async def shown():
    """Returns the names under the thumbnails, once all of those are there."""
    await user.texts()
    current = shelf.current(bpy.context)
    await loop.until(lambda: current.shown and set(current.shown) <= set(current.tiles))
    texts = await user.texts("Game Browser")
    return [entry.label for entry in current.shown if entry.label in texts]


async def test_a_model_is_found_and_imported_as_one_step(tmp_path):
    base = games.quake(tmp_path)
    gun = (SAMPLES / "quake/blunderbuss.mdl").read_bytes()
    put(base / "pak1.pak", {f"progs/z{number:02}.mdl": gun for number in range(40)})
    await user.run("oldbones.browse")
    await loop.until(lambda: loop.region("UI").active_panel_category == "Games")
    assert "Choose Folder or Archive..." in await user.texts("Game Browser")
    bpy.ops.oldbones.add_game(filepath=str(base))
    try:
        first = await shown()
        assert first[:3] == ["broken", "knight", "v_shot"]
        assert "Can't read" in await user.texts("Game Browser")
        await user.hover("search")
        cursor.send("WHEELDOWNMOUSE", "PRESS")
        assert (await shown())[0] == first[shelf.current(bpy.context).columns]
        await user.fill("search", "kni")
        assert await shown() == ["knight"]
        await user.click("oldbones.import_from_game")
        assert [item.name for item in bpy.data.objects] == ["knight"]
        await user.undo()
        assert not bpy.data.objects and not bpy.data.images
        await user.redo()
        assert bpy.data.objects and await shown() == ["knight"]
    finally:
        bpy.ops.oldbones.remove_game()
