"""The user's games: their list, the browser's thumbnails, and imports that outlive the game."""

import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import scene
from every_game import GAMES, active, export, files_in, is_original, move

import oldbones
from oldbones import _parts, _png
from support import SAMPLES, games
from support.archives import put

preferences = scene.module("scene.preferences")
shelf = scene.module("ui.browser.shelf")
into_archive = scene.module("ui.operators.into_archive")
KNIGHT_MD2 = "models/monsters/knight/knight.md2"


@pytest.fixture(autouse=True)
def no_games():
    yield
    shelf.close(10)
    preferences.own(bpy.context).games.clear()
    bpy.context.window_manager.oldbones_browser.search = ""


def add(path):
    bpy.ops.oldbones.add_game(filepath=str(path))
    return preferences.active_game(bpy.context)


def shown():
    """Does what the panel and the timer do, until the thread rests. Returns the tiles by label."""
    current = shelf.current(bpy.context)
    while current.show(bpy.context, 4, 4) or current.work.is_busy:
        time.sleep(0.002)
        shelf.hand_over()
    return {entry.label: current.tiles[entry] for entry in current.shown}


def test_a_game_is_listed_with_thumbnails_and_a_reason_for_what_is_damaged(tmp_path):
    add(games.quake(tmp_path))
    tiles = shown()
    assert list(tiles) == ["broken", "knight", "v_shot"]
    assert "damaged" in tiles["broken"].problem and not tiles["broken"].facts
    assert "triangles" in tiles["knight"].facts and not tiles["knight"].problem
    assert len(list((preferences.user_folder() / "thumbnails").iterdir())) >= 2
    with pytest.raises(RuntimeError, match=r"broken\.mdl: .*damaged"):
        bpy.ops.oldbones.import_from_game(name="progs/broken.mdl")
    assert not bpy.data.objects
    browser = bpy.context.window_manager.oldbones_browser
    browser.kind = "Weapons"
    assert list(shown()) == ["v_shot"]
    browser.kind, browser.search = "ALL", "KNI progs"
    assert list(shown()) == ["knight"]


def test_blender_decodes_a_png_skin_for_the_thread_and_keeps_nothing(tmp_path):
    green = np.full((8, 8, 4), (0, 255, 0, 255), np.uint8)
    png = _png.encode(_parts.Image(name="", width=8, height=8, pixels=green), 1)
    base = games.quake2(tmp_path)
    put(base / "pak1.pak", {KNIGHT_MD2.replace(".md2", ".png"): png})
    add(base)
    shown()
    (preview,) = shelf.current(bpy.context)._previews.values()
    pixels = np.array(preview.image_pixels[:], np.int32).view(np.uint8).reshape(-1, 4)
    assert pixels[:, 1].max() > 128 and not pixels[:, [0, 2]].any()
    assert not bpy.data.images


def test_only_what_opens_is_added_and_a_game_that_has_gone_says_so(tmp_path):
    with pytest.raises(RuntimeError, match=r"bad\.pak"):
        (tmp_path / "bad.pak").write_bytes(b"PACK" + b"\xff" * 60)
        add(tmp_path / "bad.pak")
    base = games.quake(tmp_path)
    add(base), add(base)
    assert len(preferences.own(bpy.context).games) == 1
    shutil.rmtree(base)
    assert not shown()
    assert "id1" in shelf.current(bpy.context).work.problem
    bpy.ops.oldbones.remove_game()
    assert shelf.current(bpy.context) is None


def test_a_further_archive_wins_over_the_game(tmp_path):
    add(games.quake(tmp_path))
    gun = (SAMPLES / "quake/blunderbuss.mdl").read_bytes()
    bpy.ops.oldbones.add_game_place(
        filepath=str(put(tmp_path / "a.pak", {"progs/knight.mdl": gun}))
    )
    bpy.ops.oldbones.import_from_game(name="progs/knight.mdl")
    assert scene.export(tmp_path / "out.mdl").read_bytes() == gun


@pytest.mark.parametrize(
    ("kind", "name", "model"),
    [
        ("quake", "progs/knight.mdl", ""),
        ("quake2", KNIGHT_MD2, ""),
        ("nwn", "squire.mdl", ""),
        ("tomb", "wads/crypt.wad", "SKELETON"),
    ],
)
def test_a_model_shows_and_exports_when_its_game_is_gone(kind, name, model, tmp_path):
    game = GAMES[kind]._replace(path=GAMES[kind].path.with_name(Path(name).name))
    other = GAMES["quake2" if kind == "nwn" else "nwn"]
    add(getattr(games, kind)(tmp_path / "games"))
    warnings = []
    with scene.listening(warnings):
        bpy.ops.oldbones.import_from_game(name=name, model=model)
    assert not warnings
    assert active().actions
    converted = export(other)[0]
    assert any(each.endswith((".tga", ".pcx")) for each in converted)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    shutil.rmtree(tmp_path / "games")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert bpy.data.images and all(image.size[0] > 1 for image in bpy.data.images)
    written, said = export(game)
    assert is_original(game, written) and "not found" not in said
    assert kind != "quake2" or "knight.pcx" in written
    assert export(other)[0] == converted
    bpy.ops.oldbones.check()


def test_only_a_ticked_game_is_searched_by_other_imports(tmp_path):
    squire = put(tmp_path / "mine", {"squire.mdl": (SAMPLES / "nwn/squire.mdl").read_bytes()})
    game, counts = add(games.nwn(tmp_path)), []
    for game.is_searched in (False, True):
        scene.clear()
        scene.load(squire / "squire.mdl")
        counts.append((len(active().actions), len(bpy.data.images)))
    assert counts[1][0] > counts[0][0] and (counts[0][1], counts[1][1]) == (0, 1)
    shutil.rmtree(tmp_path / "Neverwinter Nights")
    scene.load(squire / "squire.mdl")


def test_a_model_goes_back_into_a_mods_archive_but_is_never_aimed_at_the_games(tmp_path):
    base = games.quake(tmp_path)
    knight = (SAMPLES / "quake/knight.mdl").read_bytes()
    pak = put(base.parent / "mod/pak0.pak", {"progs/knight.mdl": knight, "note.txt": b"stays"})
    add(pak.parent)
    bpy.ops.oldbones.import_from_game(name="progs/knight.mdl")
    dialog = into_archive.parted(pak / "progs/knight.mdl")
    assert dialog == {"filepath": str(pak.with_name("knight.mdl")), "archive": "pak0.pak/progs"}
    versions = {knight}
    for run in (lambda: GAMES["quake"].operator(**dialog), bpy.ops.oldbones.export_again):
        move(active())
        run()
        versions.add(oldbones.open_game(pak).read("progs/knight.mdl"))
    assert len(versions) == 3
    assert list(files_in(pak.parent)) == ["pak0.pak"]
    assert oldbones.open_game(pak).read("note.txt") == b"stays"
    stock = into_archive.parted(base / "pak0.pak/progs/knight.mdl")
    assert stock == {"filepath": str(Path(bpy.path.abspath("//"), "knight.mdl")), "archive": ""}
    aimed = SimpleNamespace(filepath=dialog["filepath"])
    assert into_archive.suggestions(aimed, bpy.context, "") == ["pak0.pak", "pak0.pak/progs"]
