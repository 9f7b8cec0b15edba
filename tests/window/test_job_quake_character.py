"""A downloaded character goes to Quake by clicks, and the export ends in the sidebar's list."""

import bpy
import cursor
import loop
import scene
import user

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES
from support.checks import aurora
from support.tomb import CRYPT


def download(path):
    """Makes a glTF of a hopping ball that is too fine for GLQuake, and imports it."""
    bpy.ops.mesh.primitive_uv_sphere_add(segments=16, ring_count=80, radius=0.9)
    ball = bpy.context.object
    ball.name = "Hero"
    for frame, height in ((1, 0.9), (13, 1.5), (25, 0.9)):
        ball.location.z = height
        ball.keyframe_insert("location", frame=frame)
    ball.animation_data.action.name = "Armature|Hop Around Happily"
    bpy.ops.export_scene.gltf(filepath=str(path))
    scene.clear()
    bpy.ops.import_scene.gltf(filepath=str(path))


def browser():
    """Returns the file browser's window, which is one of its own."""
    windows = bpy.context.window_manager.windows
    return next((w for w in windows if w.screen.areas[0].type == "FILE_BROWSER"), None)


async def dialog():
    """Waits for the file browser, and returns its space."""
    space = (await loop.until(browser, "the file browser")).screen.areas[0].spaces[0]
    await loop.until(lambda: space.params, "its settings")
    await loop.settle(3)
    return space


async def leave_dialog(key):
    window = browser()
    middle = {"x": window.width // 2, "y": window.height // 2}
    window.event_simulate("MOUSEMOVE", "NOTHING", **middle)
    await loop.settle()
    window.event_simulate(key, "PRESS", **middle)
    await loop.until(lambda: not browser(), "the dialog to close")
    await loop.settle()


async def said(panel="Checks"):
    return " ".join(await user.texts(panel))


def last_report():
    return scene.module("scene.reports").current(bpy.context)


async def test_a_downloaded_character_goes_to_quake(tmp_path):
    download(tmp_path / "hero.glb")
    await user.mark_undo()
    # The cursor finds no menu by itself, but this one is a row above a button.
    await user.hover("Import a Model")
    cursor.move(cursor.place[0], cursor.place[1] + 22)
    await user.click_here()
    await user.press("M", over=None)
    assert "Quake: Monster" in await said("Model")
    await user.click("Export...")
    space = await dialog()
    assert space.params.filename == "Hero.mdl"
    space.params.directory = bytes(tmp_path)
    space.active_operator.header = True
    await leave_dialog("RET")
    await loop.until(last_report, "the export")
    assert len(oldbones.load(tmp_path / "Hero.mdl").models[0].clips) == 1
    assert "Exported Hero.mdl: 3 warnings" in await said()
    await user.press("ESC", over=None)  # The status line has popped up too.
    await user.click("2 warnings")
    assert "triangles are too many" in await said()
    await user.click("oldbones.select_culprit")
    assert "No edit since" in await said()

    await user.press("S")
    await user.type_text("2")
    await user.press("RET")
    assert "The scene has changed since" in await said()
    await user.undo()
    assert "2 warnings" in await said()

    await user.click("Export...")
    space = await dialog()
    assert (space.active_operator.filepath, space.active_operator.header) == (
        str(tmp_path / "Hero.mdl"),
        True,
    )
    await leave_dialog("ESC")

    # Another model's dialog takes over neither the path nor the options.
    scene.load(KNIGHT_MDL)
    await user.click("Export...")
    space = await dialog()
    assert (space.active_operator.filepath, space.active_operator.header) == (
        str(KNIGHT_MDL),
        False,
    )
    await leave_dialog("ESC")


async def test_sprites_are_exported_from_the_sidebar_to_their_own_file():
    scene.load(robot := SAMPLES / "picotron" / "robot.anim")
    await user.click("Export...")
    assert (await dialog()).active_operator.filepath == str(robot)
    await leave_dialog("ESC")


async def test_an_error_opens_the_closed_sidebar(tmp_path):
    rig = scene.load_bytes(aurora(name="source", node="n" * 32), tmp_path)
    bpy.data.actions["wave"].oldbones_nwn.transtime = 9
    loop.region("UI").active_panel_category = "View"
    loop.area().spaces[0].show_region_ui = False
    await loop.settle()
    bpy.ops.export_scene.oldbones_nwn("INVOKE_DEFAULT")
    await dialog()
    await leave_dialog("RET")
    await loop.until(lambda: loop.region("UI").active_panel_category == "oldbones", "our tab")
    await user.press("ESC", over=None)
    assert "source.mdl fails in the game: 1 error" in await said()
    await user.click("oldbones.select_culprit")
    assert rig.data.bones.active.name == "n" * 32
    assert "No edit since" in await said()


async def test_the_dialogs_format_menu_and_folder_button(tmp_path):
    scene.load(CRYPT, models="SKELETON")
    bpy.ops.export_scene.oldbones_wad("INVOKE_DEFAULT")
    space = await dialog()
    with bpy.context.temp_override(window=browser(), area=browser().screen.areas[0]):
        space.active_operator.file_type = "WAD2"
    assert space.params.filename == "crypt.wad2"
    await leave_dialog("ESC")
    bpy.ops.import_scene.oldbones("INVOKE_DEFAULT")
    space = await dialog()
    space.params.directory = bytes(tmp_path)
    with bpy.context.temp_override(window=browser(), area=browser().screen.areas[0]):
        bpy.ops.oldbones.search_this_folder()
    assert space.active_operator.search_folders == str(tmp_path)
    await leave_dialog("ESC")


async def test_a_setting_that_is_typed_dates_the_list():
    scene.load(KNIGHT_MD2)
    bpy.ops.oldbones.check()
    await user.fill("texture", "a.pcx")
    assert last_report().is_stale
