"""A game's files are found in its engine's order, and so are a model's companions."""

import os

import numpy as np
import pytest

import oldbones
from oldbones import _archives, _core
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, archives, quake
from support.archives import put
from support.folders import tree

SKIN, MONSTER = "models/monsters/knight/knight.pcx", "models/monsters/knight/tris.md2"
NWN = tree(SAMPLES / "nwn")
KINDS = [
    *((name, {}) for name in ("a.pak", "a.pk3", "a.kpf", "a.hak", "a.mod", "data/a.key", "a")),
    *(("a.hak", {"algorithm": number}) for number in range(3)),
    ("a.key", {"algorithm": 2}),
    ("a.pkz", {"method": 0}),
]


def skin(index):
    return quake.pcx(np.full((4, 4), index, np.uint8), np.arange(256, dtype=np.uint8).repeat(3))


def shade_of(document):
    return int(document.models[0].materials[0].image[0, 0, 0])


@pytest.mark.parametrize(("name", "options"), KINDS)
def test_members_and_companions(name, options, tmp_path):
    path = put(tmp_path / name, NWN | {"empty.txt": b""}, **options)
    game = oldbones.open_game(path)
    assert {each: game.read(each.upper()) for each in game.names()} == NWN | {"empty.txt": b""}
    loose = oldbones.load(SAMPLES / "nwn/squire.mdl")
    for document in (game.load("Squire.MDL"), oldbones.load(path / "squire.mdl")):
        assert document.warnings == [] and not oldbones.diff(document, loose)
        assert len(document.models[0].clips) == len(loose.models[0].clips) > 0
    assert game.load("knight.mdl").models[0].materials[0].image is not None
    with pytest.raises(oldbones.MissingFileError, match=r"absent\.mdl: there is no such file in"):
        game.read("absent.mdl")
    with pytest.raises(oldbones.MissingFileError, match=r"absent\.mdl"):
        oldbones.load(path / "absent.mdl")


@pytest.mark.parametrize("name", ["cal3d/banner.cfg", "tomb/crypt.wad", "picotron/robot.anim"])
def test_every_game_finds_its_companions_in_a_zip(name, tmp_path):
    path = put(tmp_path / "a.zip", {n: d for n, d in tree(SAMPLES).items() if name[:4] in n})
    inside, loose = oldbones.load(path / name), oldbones.load(SAMPLES / name)
    assert inside._source.companions == loose._source.companions != {}


def strongest_first(root, places, *opened, name="a.txt"):
    """Gives each place the files of all before it. The file of its own number must be its own."""
    for number, place in enumerate(places):
        put(root / place, {f"{n}{name}": place.encode() for n in range(number + 1)})
    game = oldbones.open_game(*(root / each for each in opened))
    assert [game.read(f"{number}{name}").decode() for number in range(len(places))] == places
    return game


def test_quakes_order(tmp_path):
    mod = ["pakz.pak", "extra.pkz", "pak10.pak", "pak2.pk3", "PAK2.PAK", "pak0.pak", ""]
    places = [*(f"mod/{name}" for name in mod), "ID1/pak1.pak", "ID1/pak0.pak", "ID1"]
    game = strongest_first(tmp_path, places, "mod")
    assert game.sources == tuple(tmp_path / place for place in places)
    assert len(game.names()) == len(places)
    assert oldbones.open_game(tmp_path).read("0a.txt") == b"ID1/pak1.pak"
    assert oldbones.open_game(tmp_path / "ID1", tmp_path / "mod").read("0a.txt") == b"ID1/pak1.pak"


def test_the_base_comes_after_all_mods(tmp_path):
    places = ["one/pak0.pak", "two", "baseq2/pak0.pak"]
    strongest_first(tmp_path, places, "one", "two")


def test_a_rerelease_has_its_kpf_last(tmp_path):
    strongest_first(tmp_path, ["rerelease/id1/pak0.pak", "rerelease/QuakeEX.kpf"], "")


def test_the_enhanced_editions_order(tmp_path):
    user = ["development", "patch/new.hak", "patch/old.hak", "elsewhere"]
    keys = ["data/nwn_retail.key", "lang/en/data/nwn_base_loc.key", "data/nwn_base.key"]
    settings = {"userpatch.ini": b"[Patch]\r\nPatchFile000=old\r\nPatchFile001=NEW\r\n"}
    put(tmp_path / "user", settings | {"nwn.ini": b"[Alias]\nOVERRIDE=.\\elsewhere\n"})
    places = [f"user/{each}" for each in user] + [f"game/{e}" for e in ("lang/en/data/ovr", *keys)]
    strongest_first(tmp_path, places, "user", "game")


def test_the_old_editions_order(tmp_path):
    packs = ["texturepacks/xp1_tex_tpa.erf", "texturepacks/Textures_Tpa.erf"]
    strongest_first(tmp_path, ["override", *packs, "xp3.key", "xp2patch.key", "chitin.key"], "")


def test_a_module_brings_its_haks(tmp_path):
    for name in ("second", "first", "unused"):
        put(tmp_path / f"hak/{name}.hak", {"a.txt": name.encode(), f"{name}.txt": b""})
    info = archives.module_info(["First", "absent", "second"])
    game = oldbones.open_game(put(tmp_path / "modules/a.mod", {"module.ifo": info, "a.txt": b""}))
    assert game.names() == ["a.txt", "first.txt", "second.txt", "module.ifo"]
    assert game.read("a.txt") == b"first"


def test_the_first_of_two_namesakes_wins(tmp_path):
    game = oldbones.open_game(put(tmp_path / "a.pak", {"./A\\b": b"1", "a/B": b"2"}))
    assert (game.names(), game.read("a/b")) == (["./A\\b"], b"1")


def test_a_skin_is_found_by_the_whole_order(tmp_path):
    base = put(tmp_path / "baseq2/pak0.pak", {MONSTER: KNIGHT_MD2.read_bytes(), SKIN: skin(1)})
    put(tmp_path / "baseq2", {SKIN: skin(2)})
    assert shade_of(oldbones.load(base / MONSTER)) == 1
    put(tmp_path / "baseq2/pak1.pak", {SKIN: skin(3)})
    assert shade_of(oldbones.load(base / MONSTER)) == 3
    put(tmp_path / "mod", {SKIN: skin(4)})
    assert shade_of(oldbones.open_game(tmp_path / "mod").load(MONSTER)) == 4
    assert shade_of(oldbones.load(base / MONSTER, [tmp_path / "mod"])) == 4


@pytest.mark.parametrize("place", ["mod/pak0.pak", "mod/a.pkz", "mod"])
def test_a_mods_model_finds_its_skin_in_the_game(place, tmp_path):
    put(tmp_path / "baseq2/pak0.pak", {SKIN: skin(7)})
    path = put(tmp_path / place, {MONSTER: KNIGHT_MD2.read_bytes()})
    assert shade_of(oldbones.load(path / MONSTER)) == 7
    assert shade_of(oldbones.open_game(path).load(MONSTER)) == 7


def test_the_archives_in_any_folder_are_strangers(tmp_path):
    put(tmp_path / "zother.pk3", {SKIN: skin(1)})
    path = put(tmp_path / "mine.pk3", {MONSTER: KNIGHT_MD2.read_bytes(), SKIN: skin(2)})
    assert shade_of(oldbones.load(path / MONSTER)) == 2


def test_a_mods_palette_colours_the_games_model(tmp_path):
    model = {"progs/a.mdl": KNIGHT_MDL.read_bytes()}
    base = put(tmp_path / "id1/pak0.pak", model | {"gfx/palette.lmp": bytes([5]) * 768})
    put(tmp_path / "mod/z.pk3", {"gfx/palette.lmp": bytes([9]) * 768})
    assert shade_of(oldbones.load(base / "progs/a.mdl")) == 5
    assert shade_of(oldbones.open_game(tmp_path / "mod").load("progs/a.mdl")) == 9


def test_a_search_folder_that_holds_a_game_is_still_searched_itself(tmp_path):
    put(put(tmp_path, NWN) / "id1/pak0.pak", {})
    assert oldbones.load(NWN["squire.mdl"], tmp_path).warnings == []


@pytest.mark.parametrize("place", ["hak/a.hak", "override"])
def test_a_supermodel_is_found_in_the_install_around(place, tmp_path):
    put(tmp_path / "chitin.key", {"knight.mdl": NWN["knight.mdl"]})
    path = put(tmp_path / place, {"squire.mdl": NWN["squire.mdl"]})
    assert oldbones.load(path / "squire.mdl").warnings == []


def test_search_folders_may_be_archives_and_games(tmp_path):
    key = put(tmp_path / "game/data/nwn_base.key", {"knight.mdl": NWN["knight.mdl"]})
    for search in (key, tmp_path / "game"):
        assert oldbones.load(NWN["squire.mdl"], search, name="squire.mdl").warnings == []
    assert oldbones.load(NWN["squire.mdl"]).warnings[0].code == "supermodel-missing"


def test_of_plain_folders_the_earlier_wins_also_for_companions(tmp_path):
    put(tmp_path / "old", {"a/tris.md2": KNIGHT_MD2.read_bytes(), "a/knight.pcx": skin(1)})
    put(tmp_path / "new", {"a/knight.pcx": skin(2)})
    assert shade_of(oldbones.open_game(tmp_path / "new", tmp_path / "old").load("a/tris.md2")) == 2


def test_models_have_kinds_and_sources(tmp_path):
    names = {"progs/ogre.mdl": "monster", "progs/v_axe.mdl": "weapon", "progs/flame.mdl": "other"}
    others = {"default.cfg": b"bind w +forward", "gfx.wad": b"WAD2", "progs/._a.mdl": b""}
    pak = put(tmp_path / "pak0.pak", dict.fromkeys(names, b"") | others)
    hak = put(tmp_path / "a.hak", dict.fromkeys(["c_rat.mdl", "box.mdl", "box.pwk"], b""))
    put(tmp_path, {"data/a.wad2": b""})
    assert oldbones.open_game(tmp_path).models() == [
        *((name, kind, pak) for name, kind in names.items()),
        ("data/a.wad2", "wad", tmp_path),
        ("c_rat.mdl", "creature", hak),
        ("box.mdl", "placeable", hak),
    ]


def test_an_index_is_read_once_and_again_after_a_change(tmp_path, monkeypatch):
    path, calls, read_index = put(tmp_path / "a.hak", NWN), [], _core.read_index
    monkeypatch.setattr(_archives, "_SETTLING_NANOSECONDS", -1)
    monkeypatch.setattr(_core, "read_index", lambda *given: calls.append(0) or read_index(*given))
    game = oldbones.open_game(path)
    game.load("squire.mdl").to_bytes("md2")
    assert len(calls) == 1
    put(path, {"a.txt": b"new"})
    assert (game.names(), game.read("a.txt"), len(calls)) == (["a.txt"], b"new", 2)


def test_a_change_within_one_tick_of_the_clock_is_seen(tmp_path):
    for number in range(50):
        path = put(tmp_path / "a.pak", {f"{number:02}": b"a"})
        os.utime(path, (0, 0))
        assert oldbones.open_game(path).names() == [f"{number:02}"]


def test_a_missing_bif_costs_only_its_members(tmp_path):
    names = {"data\\A.bif": ["a.txt", "empty.mdl"], "data\\gone.bif": ["b.txt"]}
    files = {"data/nwn_base.key": archives.key(names), "data/a.BIF": archives.bif([b"a", b""])}
    game = oldbones.open_game(put(tmp_path, files))
    assert game.read("a.txt") == b"a"
    with pytest.raises(oldbones.MissingFileError, match=r"b\.txt: its data is in data/gone\.bif"):
        game.read("b.txt")
    with pytest.raises(oldbones.Error, match="dedicated server"):
        game.load("empty.mdl")


def test_a_damaged_archive_of_a_game_is_left_out(tmp_path):
    put(tmp_path / "pak0.pak", {"a": b"a"})
    game = oldbones.open_game(put(tmp_path, {"pak1.pak": b"PACK cut"}))
    assert (game.names(), [each.code for each in game.warnings]) == (["a"], ["archive-skipped"])


@pytest.mark.parametrize("name", ["../secret", "a/../../secret", "..\\secret", "/secret", "", "."])
def test_no_name_reads_outside_the_game(name, tmp_path):
    put(tmp_path, {"secret": b"!", "game/a/b": b""})
    with pytest.raises(oldbones.MissingFileError):
        oldbones.open_game(tmp_path / "game").read(name)
