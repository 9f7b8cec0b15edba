"""A downloaded character goes to Quake by clicks, and the export ends in the sidebar's list."""

import blf
import bpy
import cursor
import drawn
import loop
import scene
import user
from every_game import GAMES, active
from file_browser import browser, dialog, leave_dialog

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
    await user.click("Show 1 more")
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


async def test_the_wads_dialog_says_what_it_takes_and_picks_another_wad():
    scene.load(CRYPT, models="SKELETON")
    bpy.ops.export_scene.oldbones_wad("INVOKE_DEFAULT")
    space = await dialog()
    chosen = space.active_operator

    def taken():
        return drawn.invoked[0].taken(bpy.context, active())

    assert taken()[0].startswith("Takes all of crypt.wad")
    space.params.filename = "crypt.wad2"
    with bpy.context.temp_override(window=browser(), area=browser().screen.areas[0]):
        bpy.ops.oldbones.pick_other_wad()
        assert (chosen.target, chosen.other) == ("OTHER", str(CRYPT.with_suffix(".wad2")))
        assert taken() == ('Takes the model "SKELETON"', [])
        chosen.file_type = "ANIM"
    assert taken() == (f'Takes only the clip "{active().action.name}"', [])
    await leave_dialog("ESC")


async def test_no_label_of_a_file_dialog_is_cut_off():
    """The widths are the pixels that a tick box's label, and a field's, have in a new browser."""
    blf.size(0, 11)
    exporters = [bpy.ops.export_scene.oldbones_modern, *(each.operator for each in GAMES.values())]
    cut = {
        field.name
        for operator in (bpy.ops.import_scene.oldbones, *exporters)
        for field in operator.get_rna_type().properties
        if not field.is_hidden
        and blf.dimensions(0, field.name)[0] > (116 if field.type == "BOOLEAN" else 88)
    }
    assert cut == set()


async def test_a_setting_that_is_typed_dates_the_list():
    scene.load(KNIGHT_MD2)
    bpy.ops.oldbones.check()
    await user.fill("texture", "a.pcx")
    assert last_report().is_stale
