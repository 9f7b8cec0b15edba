"""Each tool is one step of undo, from and to the same clip, frame and data."""

from pathlib import Path

import bpy
import every_game
import loop
import pytest
import scene
import studio
import user
from every_game import GAMES, active
from history import require_one_step, state

from support import SAMPLES
from support.tomb import CRYPT


def imported(game):
    def load():
        every_game.load(GAMES[game])
        bpy.ops.oldbones.set_clip(index=1)
        bpy.context.scene.frame_set(4)
        bpy.ops.oldbones.copy_frame()

    return load


def import_static():
    scene.load(CRYPT)
    every_game.select(next(o for o in bpy.data.objects if o.type == "MESH" and not o.parent))


def build_walker():
    studio.walker()
    every_game.select(*bpy.context.scene.objects)


def build_cube():
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.data.materials.append(studio.material("wood", (1, 0, 1, 1), pictured=True))


def build_loose_mesh():
    studio.prisms("horn", (0, 0, 1))


def import_capture():
    model = active()
    bpy.ops.import_anim.bvh(filepath=str(SAMPLES / "motion/walk.bvh"))
    every_game.select(model.rig)


def select_mesh():
    every_game.select(active().meshes[0])


def select_last_bone():
    bones = active().rig.data.bones
    bones.active = bones[-1]


def select_faces():
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")


def remove_walkmesh():
    bpy.data.batch_remove([item for item in bpy.data.objects if "pwk" in item.name.lower()])


def cut_clip_short():
    active().action.frame_end -= 6


def change_scene_rate():
    scene.set_fps(50)


def spoil_link():
    active().action.oldbones_tomb.next_frame = 99


def thin_keys():
    active().action.oldbones_tomb.frame_rate = 8


def spoil_transition():
    active().action.oldbones_nwn.transtime = 9
    bpy.ops.oldbones.check()


def give_scale():
    active().home.oldbones_nwn.animationscale = 2


def remove_inherited_clip():
    bpy.data.actions.remove(
        next(each for each in active().actions[::-1] if each.oldbones.inherited)
    )


def put_palette_beside():
    """Saves a picture under a palette's name in Blender's temporary folder, which is searched."""
    image = bpy.data.images.new("palette", 256, 176)
    image.filepath_raw, image.file_format = bpy.app.tempdir + "pal_cloth01.tga", "TARGA"
    image.save()
    bpy.data.images.remove(image)
    bpy.context.preferences.addons[scene.EXTENSION].preferences.search_folders = bpy.app.tempdir


def forget_search_folders():
    bpy.context.preferences.addons[scene.EXTENSION].preferences.search_folders = ""


def leave_local_view():
    """Undo can't take that back, since a viewport's own state is in no step."""
    bpy.ops.oldbones.solo_model()


# A row is an operator with its values, or a function that prepares for the next.
OF_CLIPS = [
    ("set_clip", {"index": 0}),
    ("duplicate_clip", {}),
    ("move_clip", {"by": -1}),
    ("insert_frame", {}),
    ("paste_frame", {"insert": True}),
    ("make_in_betweens", {"at": 1}),
    ("delete_frame", {}),
    ("resample_clip", {"operation": "REVERSE"}),
    ("resample_clip", {"operation": "SECONDS", "seconds": 2}),
    ("delete_clip", {}),
    ("add_clip", {"name": "bow"}),
]
TOOLS = {
    "quake2": [
        imported("quake2"),
        *OF_CLIPS,
        ("resample_clip", {"operation": "FRAMES", "frames": 6}),
        ("resample_clip", {"operation": "TRIM", "start": 0.1, "end": 0.5}),
        ("mark_weapon_frame", {}),
        ("add_skin", {}),
        ("set_skin", {"index": 0}),
        ("write_game_code", {}),
        ("attach_weapon", {"filepath": str(SAMPLES / "quake2" / "blunderbuss.md2")}),
        ("set_up_player", {}),
    ],
    "remastering": [
        imported("quake2"),
        ("fit_skeleton", {"bones": 12}),
        build_cube,
        ("replace_mesh", {}),
    ],
    "quake": [
        imported("quake"),
        ("use_clip_as", {"name": "stand"}),
        ("edit_frame", {}),
        ("finish_editing", {}),
        ("paint_skin", {}),
        ("finish_editing", {}),
    ],
    "nwn": [
        imported("nwn"),
        ("add_event", {"name": "hit"}),
        ("go_to_event", {"index": 0}),
        ("remove_event", {}),
        cut_clip_short,
        ("fit_clip", {}),
        spoil_transition,
        ("repair", {}),
        *OF_CLIPS,
        ("add_standard_clip", {"name": "cdodgelr"}),
        ("overlay_clip", {"name": "bow"}),
        ("attach_model", {"filepath": str(SAMPLES / "nwn" / "squire.mdl")}),
    ],
    "nwn nodes": [
        imported("nwn"),
        ("add_node", {"kind": "FIRE"}),
        ("key_node_value", {"setting": "birthrate"}),
        select_mesh,
        ("make_danglymesh", {}),
        ("nwn_make_shadows", {}),
    ],
    "nwn supermodel": [
        lambda: scene.load(SAMPLES / "nwn" / "squire.mdl"),
        remove_inherited_clip,
        ("nwn_reload_supermodel", {}),
        give_scale,
        ("nwn_work_out_scale", {}),
    ],
    "nwn placeable": [
        build_cube,
        ("make_model", {"game": "NWN", "kind": "PLACEABLE"}),
        remove_walkmesh,
        ("nwn_set_up", {}),
        ("nwn_make_walkmesh", {}),
        ("nwn_show_walkmesh", {"show": False}),
        ("nwn_edit_walkmesh", {}),
        select_faces,
        ("nwn_surface", {"surface": "GRASS"}),
    ],
    "nwn body": [
        build_cube,
        ("make_model", {"game": "NWN"}),
        ("nwn_add_skeleton", {}),
    ],
    "nwn textures": [
        build_cube,
        ("make_model", {"game": "NWN", "kind": "PLACEABLE"}),
        select_mesh,
        ("make_animmesh", {}),
        ("make_plt", {}),
        put_palette_beside,
        ("find_palettes", {}),
        forget_search_folders,
        ("paint_plt_shades", {}),
        ("finish_editing", {}),
        ("paint_plt_layer", {}),
    ],
    "tomb": [
        imported("tomb"),
        ("follow_link", {"change": 0}),
        ("go_back", {}),
        spoil_link,
        ("repair_links", {}),
        thin_keys,
        ("fit_frame_rate", {}),
        ("split_clip", {}),
        ("add_row", {"table": "COMMANDS"}),
        ("remove_row", {"table": "COMMANDS"}),
        ("change_boxes", {"kind": "GROW", "margin": 8}),
        ("add_sound", {"sample": "creak.wav"}),
        ("fit_spheres", {}),
        ("reset_spheres", {}),
        ("set_all_frames", {"channel": "POSITION"}),
        ("step_machine", {"ticks": 5}),
        ("reset_machine", {}),
        ("replace_commands", {"operation": "DELETE"}),
        ("insert_frame", {}),
        ("resample_clip", {"operation": "REVERSE"}),
        ("delete_clip", {}),
        select_last_bone,
        ("move_limb", {"by": (0, 0, 0.1)}),
        ("remove_limb", {}),
        build_loose_mesh,
        select_last_bone,
        ("add_limb", {"mesh": "horn"}),
    ],
    "tomb static": [
        import_static,
        ("add_light", {}),
        ("bake_lights", {}),
        ("remove_light", {}),
        ("set_effect", {}),
        select_faces,
        ("set_effect", {"effect": "SHINE"}),
        ("finish_editing", {}),
        ("solo_model", {}),
        ("select_model", {"model": "SKELETON"}),
        leave_local_view,
    ],
    "cal3d": [imported("cal3d"), change_scene_rate, ("match_scene_rate", {})],
    "retargeting": [
        imported("nwn"),
        import_capture,
        ("match_bones", {}),
        ("retarget", {"name": "crun"}),
        ("mirror_clip", {}),
    ],
    "own rig": [build_walker, ("make_model", {"game": "NWN"}), ("fit_model", {})],
    "own skin": [build_cube, ("make_model", {"game": "QUAKE"}), ("convert_skin", {})],
    "picotron": [
        imported("picotron"),
        ("set_ticks", {"ticks": 3}),
        ("add_sprite", {}),
        select_last_bone,
        ("move_sprite", {"x": 2}),
        ("swap_sprite", {"sprite": 2}),
        ("remove_sprite", {}),
    ],
}
# These need more than a row. Each has the test of this folder that undoes it.
ELSEWHERE = {
    "oldbones.import_from_game": "test_a_model_is_found_and_imported_as_one_step",
    "import_scene.oldbones": "test_importing",
    "oldbones.carry_edit": "test_a_carry_is_one_step_and_is_redone_with_other_settings",
    "oldbones.load_match": "test_loading_a_match_is_one_step",
    "oldbones.select_culprit": "test_a_links_warning_selects_its_row",
    "oldbones.assign_plt_layer": "test_assigning_a_layer_to_faces_is_undone",
    "oldbones.play_machine": "test_a_run_of_the_state_machine_is_one_step",
}
# These change only files, the view, a dialog, the preferences, the clipboard or the messages.
NO_STEP = {
    *(f"export_scene.oldbones_{each.exporter}" for each in GAMES.values()),
    "export_scene.oldbones_modern",
    *(f"oldbones.{verb}_game{end}" for verb in ("add", "remove") for end in ("", "_place")),
    *("oldbones.browse", "oldbones.refresh_game", "oldbones.scroll_game"),
    "oldbones.add_search_folder",
    "oldbones.check",
    "oldbones.clear_report",
    "oldbones.copy_frame",
    "oldbones.export_again",
    "oldbones.frame_model",
    "oldbones.open_message",
    "oldbones.pick_other_wad",
    "oldbones.render_sprites",
    "oldbones.save_match",
    "oldbones.search_this_folder",
    "oldbones.settle_conflict",
    "oldbones.show_notes",
}


@pytest.mark.parametrize("rows", TOOLS.values(), ids=TOOLS)
async def test_the_tools_of(rows):
    # This is the quickest to draw, and no tool changes it to the slow Material Preview.
    loop.area().spaces[0].shading.type = "WIREFRAME"
    for row in rows:
        if callable(row):
            row()
            await user.mark_undo()
            continue
        (name, values), before = row, state()
        try:
            await user.run(f"oldbones.{name}", **values)
            await require_one_step(before)
        except (AssertionError, RuntimeError) as error:
            error.add_note(f"The tool was {name} with {values}.")
            raise


async def test_every_operator_is_undone_by_a_test_or_is_no_step():
    classes = scene.module("registration")._CLASSES
    operators = {cls.bl_idname: cls for cls in classes if issubclass(cls, bpy.types.Operator)}
    assert [name for name in NO_STEP if "UNDO" in getattr(operators[name], "bl_options", ())] == []
    undone = operators.keys() - NO_STEP
    rows = [row for each in TOOLS.values() for row in each if not callable(row)]
    assert undone == {f"oldbones.{name}" for name, _ in rows} | ELSEWHERE.keys()
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    assert [name for name in ELSEWHERE.values() if f"async def {name}(" not in tests] == []


async def test_importing():
    await user.mark_undo()
    before = state()
    await user.run("import_scene.oldbones", filepath=str(GAMES["nwn"].path))
    await require_one_step(before)
