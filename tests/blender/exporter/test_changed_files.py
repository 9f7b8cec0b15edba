"""An export into a file that has changed since the import keeps those changes."""

import json
import re
import shutil

import bpy
import numpy as np
import pytest
import scene
from every_game import GAMES, Game, active, for_games, move, paint, select_model

import oldbones
from oldbones import _textures
from support import KNIGHT_MD2, folders, nwn, tomb
from support.folders import copy_sample, edited, keeping, tree


@pytest.fixture(scope="module", autouse=True)
def new_file_afterwards():
    yield
    bpy.ops.wm.read_homefile(use_empty=True)


def imported(game, folder, **options):
    game = Game(copy_sample(game.path, folder), game.exporter)
    scene.load(game.path, **options)
    return game


def export(game, **options):
    """Returns the warnings."""
    warnings = []
    with scene.listening(warnings):
        game.operator(filepath=str(game.path), **options)
    return warnings


def retime_elsewhere(path, clip, seconds=2):
    document = oldbones.load(path)
    document.models[0].clips[clip].retime(seconds)
    document.save(path)


def clips_of(path):
    return oldbones.load(path).models[0].clips


def first_clip(path):
    """Returns where it has the vertices and nodes at its start and a little later."""
    poses = [oldbones.load(path).models[0].pose(0, seconds) for seconds in (0, 0.1)]
    return np.concatenate([a.ravel() for p in poses for a in (p.vertices, *p.nodes.values())])


def as_exported_elsewhere(game, folder):
    folder.mkdir(exist_ok=True)
    game.operator(filepath=str(folder / game.path.name), if_changed="REPLACE")
    return first_clip(folder / game.path.name)


@for_games()
def test_edits_here_and_elsewhere_are_both_kept_however_often(game, tmp_path):
    game = imported(game, tmp_path / "work")
    last = len(clips_of(game.path)) - 1
    for seconds in (2, 4):
        move(active())
        retime_elsewhere(game.path, last, seconds)
        before = first_clip(game.path)
        export(game)
        assert clips_of(game.path)[last].seconds == pytest.approx(seconds)
        assert not np.array_equal(first_clip(game.path), before)
        wanted = as_exported_elsewhere(game, tmp_path / "plain")
        np.testing.assert_allclose(first_clip(game.path), wanted, atol=0.2)
        scene.save_and_reopen(tmp_path / "work.blend")


@for_games()
def test_an_unedited_model_leaves_a_changed_file_as_it_is(game, tmp_path):
    original, game = tree(game.path.parent), imported(game, tmp_path)
    retime_elsewhere(game.path, 0)
    before = tree(tmp_path)
    export(game)
    assert tree(tmp_path) == before
    export(game, if_changed="REPLACE")
    assert tree(tmp_path) == original


@for_games()
@pytest.mark.parametrize(("choice", "is_retimed"), [("BLENDER", False), ("FILE", True)])
def test_a_part_that_both_changed_stops_the_export_until_one_is_chosen(
    game, choice, is_retimed, tmp_path
):
    game = imported(game, tmp_path)
    name = clips_of(game.path)[0].name
    move(active())
    retime_elsewhere(game.path, 0)
    with keeping(tmp_path), pytest.raises(RuntimeError, match=f'the clip "{name}" of .*If Changed'):
        export(game)
    assert f'both had changed the clip "{name}"' in " ".join(export(game, if_changed=choice))
    assert (clips_of(game.path)[0].seconds == pytest.approx(2)) == is_retimed


@for_games()
def test_an_edit_that_is_undone_after_its_export_leaves_the_file_again(game, tmp_path):
    game = imported(game, tmp_path)
    before = tree(tmp_path)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    move(active())
    bpy.ops.ed.undo_push()
    export(game)
    assert tree(tmp_path) != before
    bpy.ops.ed.undo()
    export(game)
    assert tree(tmp_path) == before


def grow(name):
    model = scene.module("scene.models").SceneModel.of(bpy.data.collections[name])
    select_model(model)
    for vertex in model.meshes[0].data.vertices:
        vertex.co *= 2


def size_of(path, name):
    return np.ptp(oldbones.load(path).models[name].pose().vertices, axis=0).max()


@pytest.mark.parametrize("sample", [tomb.CRYPT, tomb.CRYPT2])
def test_two_imports_of_one_wad_do_not_undo_each_other(sample, tmp_path):
    game = imported(Game(sample, "wad"), tmp_path, models="SKELETON")
    skeleton, size = active(), size_of(game.path, "FURNITURE0")
    scene.load(game.path, models="FURNITURE0")
    grow("FURNITURE0")
    export(game)
    select_model(skeleton)
    move(skeleton)
    export(game)
    assert size_of(game.path, "FURNITURE0") == pytest.approx(2 * size)
    assert not np.array_equal(first_clip(game.path), first_clip(sample))


def test_a_model_that_was_exported_and_then_deleted_from_the_scene_keeps_its_edit(tmp_path):
    game = imported(GAMES["tomb"], tmp_path)
    skeleton, size = active(), size_of(game.path, "FURNITURE0")
    grow("FURNITURE0")
    export(game)
    bpy.data.collections.remove(bpy.data.collections["FURNITURE0"])
    select_model(skeleton)
    export(game)
    assert size_of(game.path, "FURNITURE0") == pytest.approx(2 * size)


def test_another_wad_that_it_was_exported_to_keeps_its_changes_too(tmp_path):
    scene.load(tomb.CRYPT)
    game = Game(tmp_path / "level.wad", "wad")
    export(game)
    scene.save_and_reopen(tmp_path / "work.blend")
    retime_elsewhere(game.path, 4)
    grow("FURNITURE0")
    export(game)
    assert clips_of(game.path)[4].seconds == pytest.approx(2)
    assert size_of(game.path, "FURNITURE0") == pytest.approx(2 * size_of(tomb.CRYPT, "FURNITURE0"))
    # An unrelated wad of that name is replaced, as the user has asked.
    tomb.lara(game.path)
    export(game)
    assert [model.name for model in oldbones.load(game.path).models] == ["SKELETON", "FURNITURE0"]


def test_a_sound_that_version_1_added_is_still_exported(tmp_path):
    game = imported(GAMES["tomb"], tmp_path)
    bpy.ops.oldbones.add_sound(sample="mine.wav")
    block = active().source
    del block["oldbones_originals"]
    block["oldbones_version"], block["oldbones_path"] = 1, json.dumps(str(game.path))
    scene.save_and_reopen(tmp_path / "work.blend")
    export(game)
    assert "mine.wav" in game.path.with_suffix(".sam").read_text()


def test_a_sound_that_was_added_here_joins_a_changed_wad(tmp_path):
    game = imported(GAMES["tomb"], tmp_path)
    bpy.ops.oldbones.add_sound(sample="mine.wav")
    retime_elsewhere(game.path, 4)
    export(game)
    assert "mine.wav" in game.path.with_suffix(".sam").read_text()
    assert clips_of(game.path)[4].seconds == pytest.approx(2)
    bpy.ops.oldbones.add_sound(sample="second.wav")
    game.path.with_suffix(".sam").write_text("theirs.wav\n")
    with keeping(tmp_path), pytest.raises(RuntimeError, match=r"the sounds in crypt\.sam"):
        export(game)


@for_games("quake2", "nwn", "cal3d")
def test_an_image_that_was_retouched_elsewhere_stays(game, tmp_path):
    game = imported(game, tmp_path)
    for other in ("blunderbuss.md2", "squire.mdl"):
        (tmp_path / other).unlink(missing_ok=True)
    image = next(image for image in bpy.data.images if image.size[0])  # This loads its pixels.
    edited(game.path, folders.paint((255, 0, 0))).write()
    (texture,), names = folders.texture_files(game.path), set(tree(tmp_path))
    red = texture.read_bytes()
    move(active())
    export(game)
    assert (texture.read_bytes(), set(tree(tmp_path))) == (red, names)
    image.pixels[:400] = [0, 1, 0, 1] * 100
    with keeping(tmp_path), pytest.raises(RuntimeError, match=f"the texture {texture.name}"):
        export(game)
    export(game, if_changed="BLENDER")
    assert texture.read_bytes() != red and set(tree(tmp_path)) == names


@pytest.mark.parametrize(("choice", "seconds"), [({}, 4), ({"if_changed": "BLENDER"}, 2)])
def test_the_conflict_dialog_runs_the_export_again(choice, seconds, tmp_path):
    game = imported(GAMES["quake2"], tmp_path)
    bpy.ops.oldbones.resample_clip(operation="SECONDS", seconds=2)
    retime_elsewhere(game.path, 0, 4)
    fields = game.operator.get_rna_type().properties[1:]
    chosen = {each.identifier: getattr(each, "default", None) for each in fields}
    chosen |= {"filepath": str(game.path), "largest_skin": (512, 480)}
    bpy.ops.oldbones.settle_conflict(
        exporter="export_scene.oldbones_md2", chosen=json.dumps(chosen), **choice
    )
    assert clips_of(game.path)[0].seconds == pytest.approx(seconds)


@for_games()
def test_a_part_that_was_left_to_the_file_can_be_taken_back(game, tmp_path):
    game = imported(game, tmp_path)
    bpy.ops.oldbones.resample_clip(operation="SECONDS", seconds=2)
    retime_elsewhere(game.path, 0, 4)
    for choice, seconds in (("FILE", 4), ("MERGE", 4), ("BLENDER", 2)):
        assert any("version is kept" in each for each in export(game, if_changed=choice))
        assert clips_of(game.path)[0].seconds == pytest.approx(seconds)
    assert not any("version is kept" in each for each in export(game))


def test_a_merge_warns_only_of_the_file_that_is_written(tmp_path):
    game = imported(GAMES["quake2"], tmp_path)
    bpy.ops.oldbones.resample_clip(operation="SECONDS", seconds=60)
    retime_elsewhere(game.path, 1, 50)
    counts = re.findall(r"(\d+) frames are too many", " ".join(export(game)))
    assert set(counts) == {str(oldbones.load(game.path).summary()["frames"])}


def test_a_painted_variant_does_not_become_the_skin_of_a_model_that_names_none(tmp_path):
    path = tmp_path / "sydney.md2"
    edited(KNIGHT_MD2, lambda parts: parts.models[0].materials.clear(), path).write()
    shutil.copy(nwn.KNIGHT.with_suffix(".tga"), tmp_path / "sydney.tga")
    scene.load(path)
    paint(active())
    export(Game(tmp_path / "variant.md2", "md2"))
    assert [each.name for each in tmp_path.glob("*.pcx")] == ["variant_sydney.pcx"]
    scene.clear()
    assert scene.shown_image(scene.load(path)).name == "sydney.tga"


def colours(pcx):
    image = _textures.decode(pcx)
    return image.palette[image.pixels.reshape(image.height, -1)]


def test_a_players_skin_is_painted_in_place(tmp_path):
    path = tmp_path / "tris.md2"
    shutil.copy(KNIGHT_MD2.with_suffix(".pcx"), tmp_path / "grunt.pcx")
    edited(KNIGHT_MD2, lambda parts: parts.models[0].materials.clear(), path).write()
    scene.load(path)
    for _ in range(2):
        before, old = tree(tmp_path), colours(tmp_path / "grunt.pcx")
        paint(active())
        export(Game(path, "md2"))
        # The PCX holds all of the flipped image but its first texel, so it needs no twin.
        assert folders.differences(before, tree(tmp_path)) == {"grunt.pcx"}
        assert (colours(tmp_path / "grunt.pcx") == old[::-1])[:, 1:].all()


def test_a_file_is_still_known_after_its_folder_has_moved(tmp_path):
    imported(GAMES["tomb"], tmp_path / "old")
    (tmp_path / "old").rename(tmp_path / "new")
    game = Game(tmp_path / "new/crypt.wad", "wad")
    retime_elsewhere(game.path, 4)
    with keeping(tmp_path):
        export(game)
