"""An export's dialog starts at the archive that the model came from."""

import os

import bpy
import scene
from file_browser import dialog, leave_dialog

import oldbones
from support import KNIGHT_MDL
from support.archives import put


async def test_the_dialog_leads_back_into_the_archive(tmp_path):
    path = put(tmp_path / "pak0.pak", {"progs/a.mdl": KNIGHT_MDL.read_bytes()})
    scene.load(path / "progs/a.mdl")
    bpy.ops.export_scene.oldbones_quake_mdl("INVOKE_DEFAULT")
    space = await dialog()
    assert tmp_path.samefile(os.fsdecode(space.params.directory))
    assert (space.params.filename, space.active_operator.archive) == ("a.mdl", "pak0.pak/progs")
    space.params.filename = "b.mdl"
    await leave_dialog("RET")
    assert oldbones.open_game(path).names() == ["progs/a.mdl", "progs/b.mdl"]
