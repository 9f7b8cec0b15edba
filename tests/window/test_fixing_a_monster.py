"""The job: fix a monster's pose over five frames, and repaint it."""

import struct

import bpy
import cursor
import every_game
import loop
import numpy as np
import pytest
import scene
import user
from every_game import GAMES, active

KNIGHT = GAMES["quake"]


def read_mdl(data):
    """Returns the first skin's indices, and each frame's vertices by its name."""
    scale, origin = np.array(struct.unpack_from("<6f", data, 8)).reshape(2, 3)
    skins, width, height, vertices, triangles, count = struct.unpack_from("<6i", data, 48)
    at, frames = 84 + skins * (4 + width * height) + 12 * vertices + 16 * triangles, {}
    for _ in range(count):
        packed = np.frombuffer(data, np.uint8, 4 * vertices, at + 28).reshape(-1, 4)[:, :3]
        frames[data[at + 12 : at + 28].partition(b"\0")[0].decode()] = packed * scale + origin
        at += 28 + 4 * vertices
    return np.frombuffer(data, np.uint8, width * height, 88).reshape(height, width), frames


async def on_the_third_running_frame():
    every_game.load(KNIGHT)
    await user.mark_undo()
    await user.click_row("clips", "run")
    bpy.ops.screen.animation_cancel()
    bpy.context.scene.frame_set(round(2 * active().action.oldbones.fps / 10))
    await user.press("NUMPAD_PERIOD")
    return scene.module("scene.shape_keys").showing(active().shaped).name


async def lower_a_vertex():
    """Selects one by script, as a click would, and moves it by keys."""
    await user.press("A", alt=True)
    mesh = scene.bmesh.from_edit_mesh(active().shaped.data)
    max(mesh.verts, key=lambda vertex: vertex.co.z).select = True
    await user.press("G")
    await user.press("Z", over=None)
    await user.type_text("-0.2")
    await user.press("RET", over=None)


def changed_frames():
    _, before = read_mdl(KNIGHT.path.read_bytes())
    _, after = read_mdl(every_game.export(KNIGHT)[0][KNIGHT.path.name])
    gaps = {name: np.linalg.norm(after[name] - before[name], axis=1).max() for name in before}
    return {name: gap for name, gap in gaps.items() if gap > 0}


def shapes():
    blocks = active().shaped.data.shape_keys.key_blocks
    return np.array(list(map(scene.module("scene.shape_keys").points, blocks)))


async def stroke():
    view = loop.region()
    x, y = view.x + view.width // 2, view.y + view.height // 2
    cursor.move(x, y - 40)
    cursor.send("LEFTMOUSE", "PRESS")
    for up in range(-40, 41, 20):
        cursor.move(x, y + up)
        await loop.settle(1)
    cursor.send("LEFTMOUSE", "RELEASE")
    await loop.settle()


async def test_a_pose_is_fixed_over_five_frames_and_repainted():
    name = await on_the_third_running_frame()
    number = list(read_mdl(KNIGHT.path.read_bytes())[1]).index(name)
    assert f"Showing: {name}, frame {number}" in await user.texts("Frames")
    await user.click("Edit This Frame")
    assert any(each.startswith(f"Editing {name}, frame ") for each in await user.texts("Frames"))
    await lower_a_vertex()
    await user.click("Carry Edit")
    gaps = changed_frames()
    assert list(gaps)[2] == name
    assert list(gaps.values()) == pytest.approx([1.7, 4.7, 6.4, 4.7, 1.7], abs=0.5)

    await user.click("Paint Skin")
    assert "Palette" in await user.texts("Painting")
    assert not await cursor.scroll(-1), "the palette's button is below the fold"
    paint = bpy.context.tool_settings.image_paint
    shared = getattr(paint, "unified_paint_settings", None)
    (shared or bpy.context.tool_settings.unified_paint_settings).color = (1, 0, 1)
    if not paint.brush:
        # Debian's Blender 4.3 comes without brushes.
        bpy.data.brushes.new("Plain", mode="TEXTURE_PAINT").asset_mark()
        await loop.settle(3)
        await user.run(
            "brush.asset_activate",
            asset_library_type="LOCAL",
            relative_asset_identifier="Brush/Plain",
        )
    paint.brush.color = (1, 0, 1)

    def shown():
        image = scene.shown_image(active().shaped)
        return scene.module("blender.image_data").pixels_of(image)[..., :3]

    def is_repainted():
        return (shown() != unpainted).any() and not (shown() == (255, 0, 255)).all(2).any()

    unpainted = shown()
    await stroke()
    await loop.until(is_repainted)
    await user.undo()
    scene.module("ui.painting").follow_brush()
    assert (shown() == unpainted).all()
    await user.redo()
    await loop.until(is_repainted)
    await user.click("Done", panel="Painting")
    old, _ = read_mdl(KNIGHT.path.read_bytes())
    new, _ = read_mdl(every_game.export(KNIGHT)[0][KNIGHT.path.name])
    assert (new != old).sum() > 20
    assert new[new != old].max() < 224, "nothing was meant to glow"
    # Each index of the file shows as one colour.
    assert len(np.unique(np.dstack([new, shown()]).reshape(-1, 4), axis=0)) == len(np.unique(new))


async def test_a_carry_is_one_step_and_is_redone_with_other_settings():
    name, before = await on_the_third_running_frame(), shapes()
    await user.click("Edit This Frame")
    await lower_a_vertex()
    await user.click("Carry Edit")
    last = bpy.context.window_manager.operators[-1]
    last.before, last.after = 0, 1
    bpy.ops.ed.undo_redo("EXEC_DEFAULT", True)
    await loop.settle()
    await user.undo()
    assert bpy.context.mode == "EDIT_MESH"
    await user.redo()
    assert (shapes() != before).any(axis=(1, 2)).sum() == 2
    await user.undo()
    assert list(changed_frames()) == [name]


async def test_tab_says_that_all_frames_change_and_offers_one():
    name = await on_the_third_running_frame()
    await user.press("TAB")
    await lower_a_vertex()
    assert "Editing the Basis: all frames" in await user.texts("Frames")
    await user.click(f"Edit Only {name}")
    await user.click("Done", panel="Frames")
    assert bpy.context.window_manager.operators[-1].name == "Finish Editing"
    assert list(changed_frames()) == [name]
