"""A compiled level's models are imported as a wad's are, and exported into a wad."""

import bpy
import numpy as np
import pytest
import scene
from every_game import active

import oldbones
from support import tomb_levels as levels
from support.tomb_levels import ENEMIES, GAMES


def load(folder, game, models):
    scene.load(path := levels.write(folder, levels.sample(game)), models=models)
    return path


def shown():
    return [each for each in active().objects if each.type == "MESH" and not each.hide_viewport]


@pytest.mark.parametrize("game", GAMES)
def test_an_unedited_level_exports_as_it_converts(game, tmp_path):
    path = load(tmp_path, game, f"{ENEMIES[game][1]},PISTOLS_ANIM,FURNITURE0")
    out = scene.export(tmp_path / "out.wad2", "wad")
    assert out.read_bytes() == oldbones.load(path).to_bytes("wad2")


@pytest.mark.parametrize(("game", "slot"), [(1, "LARA"), (3, "LARA_SKIN"), (5, "LARA_SKIN")])
def test_an_edit_of_lara_reaches_the_slot_of_her_body(game, slot, tmp_path):
    path = load(tmp_path, game, "LARA")
    before = path.read_bytes()
    assert len(shown()) == 15
    for number in (1, 2):
        head = next(each for each in shown() if each.parent_bone == "head")
        head.data.vertices[2].co.z += 10 * active().unit
        out = oldbones.load(scene.export(tmp_path / "out.wad2", "wad"))
        assert out.models[slot].meshes[14].positions.max() == pytest.approx(34 + 10 * number)
    assert path.read_bytes() == before


@pytest.mark.parametrize(("chosen", "game", "slot"), [("MODEL", 1, 7), ("TEN", 18, 100)])
def test_a_model_goes_into_a_new_wad_of_its_own_game_or_another(chosen, game, slot, tmp_path):
    load(tmp_path, 1, "WOLF")
    out = scene.export(tmp_path / "out.wad2", "wad", target="NEW", game=chosen)
    (wolf,) = oldbones.load(out).models
    assert (wolf.name, wolf.properties["game"], wolf.properties["slot"]) == ("WOLF", game, slot)


def test_a_level_is_not_exported_to(tmp_path):
    path = load(tmp_path, 1, "WOLF")
    with pytest.raises(RuntimeError, match=r"extension must be one of \.wad, \.wad2"):
        scene.export(path, "wad")


def test_it_is_checked_and_played_as_a_wad(tmp_path):
    load(tmp_path, 2, "TIGER")
    bpy.ops.oldbones.check()
    report = scene.module("scene.reports").current(bpy.context)
    assert report.format == "wad2"
    active().collection.oldbones_tomb.goal = 2
    bpy.ops.oldbones.step_machine()
    assert active().action.name == "TIGER_001"


def test_the_command_converts_a_folder_of_levels(tmp_path, capfd):
    (folder := tmp_path / "in").mkdir()
    path = levels.write(folder, levels.sample(4))
    command = scene.module("cli.command").main
    assert command(["convert", str(folder), str(tmp_path / "out"), "--format", "wad2"]) == 0
    ours, theirs = (
        oldbones.load(p).models["SKELETON"] for p in (tmp_path / "out/level.wad2", path)
    )
    np.testing.assert_allclose(ours.pose(0, 0.1).vertices, theirs.pose(0, 0.1).vertices, atol=1e-3)
    with pytest.raises(SystemExit):
        command(["convert", str(path), str(tmp_path / "a.tr4")])
    assert "read only" in capfd.readouterr().err
