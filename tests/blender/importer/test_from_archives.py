"""A model comes out of an archive with all that it needs, and goes back into one."""

import shutil
from types import SimpleNamespace

import bpy
import pytest
import scene

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES
from support.archives import put
from support.folders import tree

NWN = tree(SAMPLES / "nwn")


def members(path):
    game = oldbones.open_game(path)
    return {name: game.read(name) for name in game.names()}


def test_a_scene_from_a_game_exports_when_that_is_gone(tmp_path):
    put(tmp_path / "game/data/nwn_base.key", {"knight.tga": NWN["knight.tga"]})
    path = put(tmp_path / "a.hak", {"knight.mdl": NWN["knight.mdl"]})
    scene.load(path / "knight.mdl", search_folders=str(tmp_path / "game"))
    scene.save_and_reopen(tmp_path / "a.blend")
    shutil.rmtree(tmp_path / "game")
    path.unlink()
    (image,) = (each for each in bpy.data.images if each.packed_file)
    assert image.size[0] > 1 and image.packed_file.data == NWN["knight.tga"]
    scene.export(tmp_path / "b.hak/knight.mdl", "nwn")
    assert members(tmp_path / "b.hak")["knight.mdl"] == NWN["knight.mdl"]


def test_an_export_goes_back_into_its_archive(tmp_path):
    name, skin = "models/monsters/knight/tris.md2", "models/monsters/knight/knight.pcx"
    files = {name: KNIGHT_MD2.read_bytes(), skin: KNIGHT_MD2.with_suffix(".pcx").read_bytes()}
    path = put(tmp_path / "pak0.pak", files | {"a.txt": b"mine"})
    before, item = path.read_bytes(), scene.load(path / name)
    scene.export(path / name)
    assert path.read_bytes() == before
    item.data.shape_keys.key_blocks[2].data[0].co.z += 0.1
    chosen = SimpleNamespace(filepath=str(tmp_path / "tris.md2"), archive="pak0.pak")
    replaced = scene.module("ui.operators.file_dialog").replaced_member
    assert replaced(chosen) == ""
    chosen.archive += "/models/monsters/knight"
    assert replaced(chosen) == name
    scene.export(tmp_path / "tris.md2", archive="pak0.pak/models/monsters/knight")
    after = members(path)
    assert after.pop(name) != files[name] and after == {skin: files[skin], "a.txt": b"mine"}
    assert list(tree(tmp_path)) == ["pak0.pak"]


def test_a_stock_archive_is_refused(tmp_path):
    path = put(tmp_path / "id1/pak0.pak", {"progs/a.mdl": KNIGHT_MDL.read_bytes()})
    scene.load(path / "progs/a.mdl")
    with pytest.raises(RuntimeError, match="the game's own archives"):
        scene.export(path / "progs/a.mdl")
    with pytest.raises(RuntimeError, match="names no archive"):
        scene.export(tmp_path / "a.mdl", archive="progs")


def test_blenders_command_takes_archives(tmp_path):
    def command(*words):
        assert scene.module("cli.command").main(list(map(str, words))) == 0

    command("pack", KNIGHT_MDL, tmp_path / "game/id1/pak0.pak/progs")
    command("convert", tmp_path / "game", tmp_path / "out.pk3", "--format", "md2")
    assert "progs/knight.md2" in members(tmp_path / "out.pk3")
