"""Each tool is one step of undo, from and to the same clip, frame and data."""

import bpy
import every_game
import pytest
import scene
import studio
import user
from every_game import GAMES, active
from history import require_one_step, state

from support import SAMPLES


def select_mesh():
    every_game.select(active().meshes[0])


def remove_walkmesh():
    bpy.data.batch_remove([item for item in bpy.data.objects if "pwk" in item.name.lower()])


def select_last_bone():
    bones = active().rig.data.bones
    bones.active = bones[-1]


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
    "nwn": [
        *OF_CLIPS,
        ("add_standard_clip", {"name": "cdodgelr"}),
        ("overlay_clip", {"name": "bow"}),
        ("attach_model", {"filepath": str(SAMPLES / "nwn" / "squire.mdl")}),
        ("add_node", {}),
        select_mesh,
        ("make_danglymesh", {}),
        ("make_plt", {}),
        ("nwn_make_shadows", {}),
    ],
    "tomb": [
        ("split_clip", {}),
        ("add_row", {"table": "COMMANDS"}),
        ("remove_row", {"table": "COMMANDS"}),
        ("change_boxes", {"kind": "GROW", "margin": 8}),
        ("add_sound", {"sample": "creak.wav"}),
        ("fit_spheres", {}),
        ("reset_spheres", {}),
        ("set_all_frames", {"channel": "POSITION"}),
        ("step_machine", {"ticks": 5}),
        ("replace_commands", {"operation": "DELETE"}),
        ("insert_frame", {}),
        ("resample_clip", {"operation": "REVERSE"}),
        ("delete_clip", {}),
        select_last_bone,
        ("move_limb", {"by": (0, 0, 0.1)}),
        ("remove_limb", {}),
    ],
    "picotron": [
        ("set_ticks", {"ticks": 3}),
        ("add_sprite", {}),
        select_last_bone,
        ("move_sprite", {"x": 2}),
        ("remove_sprite", {}),
    ],
}


async def require_steps(tools):
    await user.mark_undo()
    for row in tools:
        if callable(row):
            row()
            await user.mark_undo()
            continue
        (name, values), before = row, state()
        await user.run(f"oldbones.{name}", **values)
        try:
            await require_one_step(before)
        except AssertionError as error:
            error.add_note(f"The tool was {name} with {values}.")
            raise


@pytest.mark.parametrize("game", TOOLS)
async def test_the_tools_of(game):
    every_game.load(GAMES[game])
    bpy.ops.oldbones.set_clip(index=1)
    bpy.context.scene.frame_set(4)
    bpy.ops.oldbones.copy_frame()
    await require_steps(TOOLS[game])


async def test_matching_the_scene_rate():
    every_game.load(GAMES["cal3d"])
    scene.set_fps(50)
    await require_steps([("match_scene_rate", {})])


async def test_making_a_game_model():
    studio.walker()
    every_game.select(*bpy.context.scene.objects)
    await require_steps([("make_model", {"game": "NWN"}), ("fit_model", {})])
    assert active().collection


async def test_making_a_placeable():
    bpy.ops.mesh.primitive_cube_add()
    await require_steps(
        [
            ("make_model", {"game": "NWN", "kind": "PLACEABLE"}),
            remove_walkmesh,
            ("nwn_make_walkmesh", {}),
        ]
    )


async def test_importing():
    await user.mark_undo()
    before = state()
    await user.run("import_scene.oldbones", filepath=str(GAMES["nwn"].path))
    await require_one_step(before)
