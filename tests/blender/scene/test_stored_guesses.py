"""Models that version 0.1.0 read otherwise stay as it read them.

That release made the .blend in Blender 4.2, by importing three files. `imp` is an MD2 with
Egoboo's frame names. `man` is a Cal3D character with Y up and `scale=0.1`, who lay on his back
and was 0.18 m long. `blink` is an .anm with a bank of its own name.
"""

import bpy
import numpy as np
import pytest
import scene
from every_game import Game, active, export, files, select_model
from old_blend import DATA

import oldbones
from oldbones import _core
from support import cal3d, judges, picotron, quake
from support.rigs import cloud_gap

EXPORTERS = {"imp": "md2", "man": "cal3d", "blink": "picotron"}
CLIPS = {"imp": ["DA", "WB01F", "WB", "WB03F", "WB.001"], "man": ["bow"], "blink": ["blink"]}
each_model = pytest.mark.parametrize("name", EXPORTERS)


@pytest.fixture(scope="module", autouse=True)
def new_file_afterwards():
    yield
    bpy.ops.wm.read_homefile(use_empty=True)


def opened(name, folder):
    """Returns the model, how to export it into that folder, and the files that it came from."""
    bpy.ops.wm.open_mainfile(filepath=str(DATA / "stored_1_guesses.blend"), load_ui=False)
    model = scene.module("scene.models").SceneModel.of(bpy.data.collections[name])
    select_model(model)
    source = scene.module("scene.sources").source_of(model.source)
    parts = {name: data for name, data in source.companions.items() if data}
    game = Game(folder / source.path.name, EXPORTERS[name])
    return model, game, {**parts, source.path.name: source.data}


def changed_by_export(game, originals):
    scene.export(game.path, game.exporter)
    written = cal3d.files_in(game.path.parent)
    return {name for name, _ in written.items() ^ originals.items()}


@each_model
def test_it_opens_whole(name, tmp_path):
    model, _, _ = opened(name, tmp_path)
    assert [action.name for action in model.actions] == CLIPS[name]
    size = {"imp": (3.125, 3.125, 3.125), "man": (0.16, 0.18, 0.03), "blink": (1 / 16, 0, 1 / 16)}
    assert np.ptp(scene.vertices(0, model.meshes), axis=0) == pytest.approx(size[name], abs=1e-5)
    for clip in CLIPS[name]:
        bpy.ops.oldbones.set_clip(name=clip)
        assert model.action.name == clip


@each_model
def test_unedited_it_exports_the_same_bytes(name, tmp_path):
    _, game, originals = opened(name, tmp_path)
    assert export(game) == (originals, "")


@each_model
def test_a_new_clip_follows_the_old_ones(name, tmp_path):
    model, game, originals = opened(name, tmp_path)
    bpy.ops.oldbones.duplicate_clip(name="later")
    written = files(game)
    assert sorted(action.name for action in model.actions) == sorted([*CLIPS[name], "later"])
    scene.export(game.path, game.exporter)
    if name == "imp":
        names = [each for each in quake.parse(game.path).names if not each.startswith(b"later")]
        assert names == [b"DA01", b"DA02", b"WB01F", b"WB02", b"WB03F", b"WB04"]
        assert len(quake.parse(game.path).names) == 8
    else:
        clips = oldbones.load(game.path).models[0].clips
        assert [clip.name for clip in clips] == [*CLIPS[name], "later"]
        assert clips[0].seconds == clips[1].seconds
        assert all(written[each] == originals[each] for each in originals if each != game.path.name)


def test_an_edit_reaches_one_of_egoboos_frames(tmp_path):
    model, game, _ = opened("imp", tmp_path)
    before = quake.parse(scene.export(game.path))
    model.shaped.data.shape_keys.key_blocks["WB02"].data[0].co.z += 0.25
    after = quake.parse(scene.export(game.path))
    wanted = before.positions.copy()
    wanted[3, 0, 2] += 8
    assert after.names == before.names and after.positions == pytest.approx(wanted, abs=0.25)


def test_edits_reach_the_character_in_his_files_axes_and_units(tmp_path):
    model, game, originals = opened("man", tmp_path)
    model.meshes[0].data.vertices[0].co.y += 0.01
    assert changed_by_export(game, originals) == {"body.cmf"}
    curves = scene.fcurves(model.rig, model.actions[0])
    curve = next(each for each in curves if each.data_path.endswith("quaternion"))
    curve.keyframe_points[-1].co_ui.y -= 0.25
    curve.update()
    assert changed_by_export(game, originals) == {"body.cmf", "bow.caf"}
    for pose in judges.read("libcal3d", game.path).clips["bow"].poses:
        shown = scene.vertices(pose.seconds, model.meshes)
        assert cloud_gap(pose.positions[0], 10 * shown) < 2e-3


def test_edits_reach_the_animation_and_its_namesake_bank(tmp_path):
    _, game, originals = opened("blink", tmp_path)
    scene.go_to(0)
    bpy.ops.oldbones.swap_sprite(layer="layer 1", sprite=1)
    assert changed_by_export(game, originals) == {"blink.anm"}
    assert b"sprite={1,1}" in picotron.body_of(game.path)
    image = bpy.data.images["blink"]
    pixels = np.array(image.pixels, "f4").reshape(-1, 4)
    pixels[pixels[:, 3] > 0, :3] = (0, 228 / 255, 54 / 255)
    image.pixels.foreach_set(pixels.ravel())
    assert changed_by_export(game, originals) == {"blink.anm", "blink.gfx"}
    assert [each.item() for each in picotron.sprites(tmp_path / "blink.gfx")[:2]] == [11, 11]


def test_a_player_with_numbered_frames_stays_one_clip(tmp_path):
    scene.load_bytes(quake.mdl([b"frame%d" % number for number in range(143)]), tmp_path)
    block = active().source

    def clips():
        source = scene.module("scene.sources").source_of(block)
        return len(_core.to_parts(source.read()[0]).models[0].clips)

    assert clips() == 20
    block["oldbones_first_version"] = 1
    assert clips() == 1
