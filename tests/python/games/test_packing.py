"""Saves and commands write into a mod's own archive, and other programs read the result."""

import errno
import io
import json
import os
import sys
import tempfile
import zipfile
from pathlib import Path

import nwn.erf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from vgio.quake.pak import PakFile

import oldbones
from oldbones import _archive_writers, _cli
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, archives
from support.archives import put
from support.folders import tree
from support.judges import drawing

SKIN, MONSTER = "models/monsters/knight/knight.pcx", "models/monsters/knight/tris.md2"
KNIGHT = {MONSTER: KNIGHT_MD2.read_bytes(), SKIN: KNIGHT_MD2.with_suffix(".pcx").read_bytes()}
NWN, NWN_KNIGHT = tree(SAMPLES / "nwn"), SAMPLES / "nwn/knight.mdl"
OTHERS = {"readme.txt": b"mine" * 50, "empty.txt": b""}
EXAMPLES = int(os.environ.get("OLDBONES_EXAMPLES", 0))


def judged(path):
    """Returns an archive's members as vgio, nwn or zipfile reads them."""
    with path.open("rb") as file:
        if path.suffix == ".hak":
            reader = nwn.erf.Reader(file)
            return {name: reader.read_file(name) for name in reader.filenames}
        reader = PakFile(file) if path.suffix == ".pak" else zipfile.ZipFile(file)
        return {name: reader.read(name) for name in reader.namelist()}


def model_for(archive):
    is_nwn = ".hak" in archive or ".erf" in archive
    return oldbones.load(NWN_KNIGHT if is_nwn else KNIGHT_MDL)


def members(*paths):
    game = oldbones.open_game(*paths)
    return {name: game.read(name) for name in game.names()}


@pytest.fixture
def command(capsys):
    def run(*words, status=0):
        assert _cli.main(list(map(str, words))) == status, capsys.readouterr()
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in words else printed.out + printed.err

    return run


@pytest.fixture
def rewrites(monkeypatch):
    calls, write = [], _archive_writers.write
    monkeypatch.setattr(_archive_writers, "write", lambda *given: calls.append(write(*given)))
    return calls


_STEMS = st.text("abcxyz_0189", min_size=1, max_size=16)
_FLAT = st.builds("{}.{}".format, _STEMS, st.sampled_from(["mdl", "tga", "2da", "txt"]))
_NESTED = st.builds("{}{}".format, st.sampled_from(["", "progs/", "a/b/"]), _FLAT)


@pytest.mark.parametrize("end", ["pak", "pk3", "hak"])
@settings(max_examples=EXAMPLES or 12, derandomize=not EXAMPLES, database=None, deadline=None)
@given(st.data())
def test_others_read_what_is_packed_in_turns(end, data):
    files = st.dictionaries(_FLAT if end == "hak" else _NESTED, st.binary(), min_size=1, max_size=5)
    with tempfile.TemporaryDirectory() as scratch:
        path, wanted = Path(scratch, f"a.{end}"), {}
        for turn in range(3):
            new = data.draw(files) | dict.fromkeys(list(wanted)[:1], b"again" * turn)
            assert _cli.main(["pack", str(put(Path(scratch, str(turn)), new)), str(path)]) == 0
            wanted |= new
            assert judged(path) == members(path) == wanted
        assert _cli.main(["extract", str(path), f"{scratch}/out"]) == 0
        assert tree(Path(scratch, "out")) == wanted


@pytest.mark.parametrize(("engine", "end"), [("quakespasm", "pak"), ("darkplaces", "pk3")])
def test_an_engine_draws_a_model_from_our_archive(engine, end, tmp_path):
    path, view = tmp_path / f"pak0.{end}", drawing.View((75, 0, 6))
    oldbones.load(KNIGHT_MDL).save(path / "progs/ours.mdl")
    oldbones.load(KNIGHT_MDL.with_stem("blunderbuss")).save(path / "progs/other.mdl")
    drawn = drawing.draw(engine, Path("progs/ours.mdl"), view, path)
    assert (drawn.max(2) > 12).sum() > 1500


@pytest.mark.parametrize("end", ["pak", "pk3"])
def test_a_save_keeps_other_members_and_takes_the_skin_along(end, tmp_path):
    path, document = put(tmp_path / f"mod.{end}", OTHERS), oldbones.load(KNIGHT_MD2)
    document.save(path / MONSTER)
    assert document.written == [path / MONSTER, path / SKIN]
    assert judged(path) == OTHERS | KNIGHT
    document = oldbones.load(path / MONSTER)
    document.models[0].clips[0].reverse()
    document.save(path / MONSTER.upper())
    assert judged(path) == OTHERS | KNIGHT | {MONSTER: document.to_bytes()}
    assert list(tree(tmp_path)) == [path.name]


def test_a_save_replaces_no_member_that_is_anothers(tmp_path):
    path = put(tmp_path / "a.hak", NWN)
    oldbones.load(KNIGHT_MDL).save(path / "knight2.mdl", "nwn-ascii")
    assert judged(path).items() > NWN.items()
    made = oldbones.load(path / "knight2.mdl").models[0].materials[0]
    assert made.texture != "knight" and made.image is not None


def test_a_skin_that_the_game_has_is_not_copied_into_its_mod(tmp_path):
    base = put(tmp_path / "baseq2/pak0.pak", KNIGHT)
    (tmp_path / "mod").mkdir()
    oldbones.load(base / MONSTER).save(tmp_path / "mod/pak0.pak" / MONSTER)
    assert list(judged(tmp_path / "mod/pak0.pak")) == [MONSTER]


def test_packed_members_keep_their_stored_bytes(tmp_path):
    (hak := tmp_path / "a.mod").write_bytes(archives.erf(OTHERS, b"MOD ", 2, b"my title"))
    # A zip that is written to a pipe has its sizes after each member.
    pipe = io.BytesIO()
    with zipfile.ZipFile(type("Pipe", (), {"write": pipe.write, "flush": pipe.flush}), "w") as new:
        new.comment = b"my title"
        new.writestr("folder/", b"")
        new.writestr("xx.txt", OTHERS["readme.txt"], zipfile.ZIP_BZIP2)
    zipped = pipe.getvalue().replace(b"xx.txt", "é.txt".encode())
    (pk3 := tmp_path / "a.pk3").write_bytes(zipped)
    for path in (hak, pk3):
        oldbones.load(NWN_KNIGHT).save(path / "knight.mdl")
        assert oldbones.open_game(path).read("knight.mdl") == NWN["knight.mdl"]
        assert b"my title" in path.read_bytes()
    assert hak.read_bytes().startswith(b"MOD E1.0") and members(hak).items() > OTHERS.items()
    assert archives.xres(OTHERS["readme.txt"], 2) in hak.read_bytes()
    assert pk3.read_bytes().startswith(zipped[: zipped.index(b"PK\1\2")])
    assert oldbones.open_game(pk3).names() == ["é.txt", "knight.mdl"] and len(judged(pk3)) == 3


@pytest.mark.parametrize(
    "name",
    [
        *("id1/pak0.pak", "ID1/PAK1.PAK", "baseq2/pak2.pak", "rogue/pak0.pak", "QuakeEX.kpf"),
        *("data/nwn_base.key", "data/hk/a.hak", "nwm/a.nwm", "texturepacks/a.erf"),
    ],
)
def test_a_stock_archive_is_refused(name, command, tmp_path):
    put(tmp_path, {"data/nwn_base.key": b"", "chitin.key": b""})
    path = put(tmp_path / name, OTHERS)
    before = tree(tmp_path)
    with pytest.raises(oldbones.OverwriteError, match="the game's own"):
        model_for(name).save(path / "a.mdl")
    for words in (["pack"], ["pack", "--fresh"], ["convert", "--overwrite"]):
        assert "the game's own" in command(*words, KNIGHT_MDL.parent, path, status=1)
    assert tree(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (f"a.pak/{'a' * 52}.mdl", "55 characters"),
        (f"a.hak/{'a' * 17}.mdl", "16 ASCII"),
        ("a.hak/folder/a.mdl", "no folders"),
        ("a.hak/a.odd", "kinds of file"),
        ("a.pak/readme.txt/a.mdl", "a file and a folder"),
        ("a.pak/../a.mdl", "lead out"),
    ],
)
def test_a_name_that_the_archive_cannot_hold_is_refused(name, text, tmp_path):
    put(tmp_path / name[:5], OTHERS)
    before = tree(tmp_path)
    with pytest.raises(oldbones.CantHoldError, match=text):
        (model := model_for(name)).save(tmp_path / name, model.format)
    assert tree(tmp_path) == before


def test_a_full_disk_leaves_the_archive_as_it_was(command, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left")

    path = put(tmp_path / "a.pak", OTHERS)
    before = tree(tmp_path)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(oldbones.FileError, match="No space"):
        oldbones.load(KNIGHT_MDL).save(path / "a.mdl")
    assert "wrote" not in command("convert", KNIGHT_MDL.parent, path, status=1)
    assert tree(tmp_path) == before and members(path) == OTHERS


def test_a_batch_writes_the_archive_once_and_updates_it(command, rewrites, tmp_path):
    source, path = put(tmp_path / "in/a.hak", NWN), tmp_path / "out/b.pak"
    words = ("convert", source, path, "--format", "md2", "--update", "--json")
    planned = command(*words, "--dry-run")
    assert not path.parent.exists()
    done = command(*words)
    assert [f["written"] for f in done["files"]] == [f["would_write"] for f in planned["files"]]
    command("convert", SAMPLES / "nwn", tmp_path / "loose", "--format", "md2")
    assert judged(path) == tree(tmp_path / "loose") and len(rewrites) == 1
    assert [each["up_to_date"] for each in command(*words)["files"]] == [True, True]
    put(source, NWN | {"squire.mdl": NWN["squire.mdl"] + b"\n"})
    assert [each["up_to_date"] for each in command(*words)["files"]] == [True, False]
    assert len(rewrites) == 2


def test_a_batch_changes_an_archive_in_place_only_if_told_to(command, tmp_path):
    path = put(tmp_path / "a.hak", NWN)
    words = ("convert", path, path, "--format", "nwn-binary")
    assert "is an input" in command(*words, status=1) and judged(path) == NWN
    command(*words, "--overwrite")
    assert [data[:4] == bytes(4) for name, data in judged(path).items() if "mdl" in name] == [1, 1]


def test_commands_take_a_game(command, tmp_path):
    others = {"default.cfg": b"bind w +forward", "gfx.wad": b"WAD2"}
    put(tmp_path / "game/baseq2/pak0.pak", {MONSTER: b"hidden", SKIN: KNIGHT[SKIN], **others})
    path = put(tmp_path / "game/baseq2/pak1.pak", {MONSTER: KNIGHT[MONSTER]})
    game = tmp_path / "game"
    command("convert", game, tmp_path / "out")
    assert tree(tmp_path / "out") == KNIGHT
    command("convert", path / "models/monsters", tmp_path / "part", "--format", "quake-mdl")
    assert list(tree(tmp_path / "part")) == ["knight/tris.mdl"]
    assert command("check", game, "--json")["done"] == 1
    assert command("info", path / MONSTER, "--json")["missing"] == []
    assert command("diff", path / MONSTER, KNIGHT_MD2, "--search", game) == ""
    assert command("list", game).split() == [MONSTER, SKIN, *others]
    listed = {"name": MONSTER, "size": len(KNIGHT[MONSTER]), "source": str(path), "kind": "monster"}
    assert command("list", game, "--models", "--json")["files"] == [listed]
    command("extract", game, tmp_path / "some", "--only", "*.MD2,knight.pcx")
    assert tree(tmp_path / "some") == KNIGHT
    put(tmp_path / "game/baseq2", {"pak2.pak": b"PACK cut"})
    assert "pak2.pak: byte 0" in command("info", game, status=1)


def test_no_member_is_written_outside_the_folder(command, tmp_path):
    names = ["../up.mdl", "a/../../up.mdl", "..\\down.mdl", "C:up.mdl", f"{tmp_path}/up.mdl"]
    files = dict.fromkeys([*names, "link/up.mdl", "good.mdl"], KNIGHT_MDL.read_bytes())
    path, out = put(tmp_path / "a.pk3", files), tmp_path / "out"
    out.mkdir()
    if sys.platform != "win32":
        (out / "link").symlink_to(tmp_path)
    said = command("extract", path, out, "--overwrite", status=1)
    assert said.count("would lead out") == len(names) and (out / "good.mdl").exists()
    command("convert", path, tmp_path / "converted")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.pk3", "converted", "out"]
    assert members(path) == files


def test_extract_keeps_a_file_that_differs(command, tmp_path):
    path, out = put(tmp_path / "a.pak", OTHERS), put(tmp_path / "out", {"readme.txt": b"edited"})
    assert "would write" in command("extract", path, out, "--dry-run", status=1)
    assert tree(out) == {"readme.txt": b"edited"}
    assert "--overwrite" in command("extract", path, out, status=1)
    assert tree(out) == OTHERS | {"readme.txt": b"edited"}
    command("extract", path, out, "--overwrite")
    assert tree(out) == OTHERS


def test_pack_takes_a_mods_loose_files_into_its_archive(command, tmp_path):
    put(tmp_path / "pak0.pak", {"other.txt": b""})
    put(tmp_path, OTHERS | {".git/config": b""})
    path = put(tmp_path / "pak1.pak", {"readme.txt": b"old", "stale.txt": b""})
    command("pack", tmp_path, path)
    assert judged(path) == OTHERS | {"stale.txt": b""}
    command("pack", tmp_path, path, "--fresh")
    assert judged(path) == OTHERS


def test_a_hak_is_flat_and_refuses_namesakes(command, tmp_path):
    folder = put(tmp_path / "in", {"a/One.MDL": b"1", "b/two.tga": b"2"})
    command("pack", folder, tmp_path / "a.hak")
    put(folder, {"b/one.mdl": b"3"})
    assert "would have one name" in command("pack", folder, tmp_path / "a.hak", status=1)
    assert judged(tmp_path / "a.hak") == {"one.mdl": b"1", "two.tga": b"2"}


def test_pack_warns_of_more_files_than_quake_opens(command, tmp_path):
    path = put(tmp_path / "a.pak", dict.fromkeys(map(str, range(2048)), b""))
    said = command("pack", KNIGHT_MDL, path / "progs", "--json")
    assert said["packed"] == ["progs/knight.mdl"]
    assert said["warning_details"][0]["code"] == "pak-too-full"


@pytest.fixture
def mod(tmp_path, command):
    """Returns a mod's folder. It and its game have a knight in their PAKs."""
    for name in ("id1/PAK0.PAK", "mod/pak1.pak"):
        command("pack", KNIGHT_MDL, tmp_path / name / "progs/knight.mdl")
    return tmp_path / "mod"


def test_a_loose_edit_is_packed_in_place_of_its_namesake(mod, command, tmp_path):
    edit = mod / "progs/knight.mdl"
    said = command("resample", mod / "pak1.pak/progs/knight.mdl", edit, "--speed", 0.5)
    assert f"the game takes {mod / 'pak1.pak/progs/knight.mdl'} instead" in said
    command("pack", mod, tmp_path / "release.pk3")
    assert judged(tmp_path / "release.pk3") == {"progs/knight.mdl": edit.read_bytes()}


@pytest.mark.parametrize(("name", "is_hidden"), [("pak0", True), ("pak1", False), ("pak2", False)])
def test_a_save_that_a_stronger_archive_hides_warns(name, is_hidden, mod):
    warnings = oldbones.load(KNIGHT_MDL).save(mod / f"{name}.pak/progs/knight.mdl")
    assert ("hidden-by-archive" in [each.code for each in warnings]) == is_hidden


def test_a_member_keeps_its_folder_in_another_archive(mod, command):
    command("convert", mod / "pak1.pak/progs/knight.mdl", mod / "pak2.pak")
    assert list(judged(mod / "pak2.pak")) == ["progs/knight.mdl"]


def test_another_letter_case_makes_no_second_archive(mod, command, tmp_path):
    command("convert", KNIGHT_MDL, tmp_path / "id1/pak0.pak/progs/ogre.mdl", status=1)
    assert [each.name for each in (tmp_path / "id1").iterdir()] == ["PAK0.PAK"]


@pytest.mark.parametrize(("source", "target"), [(KNIGHT_MDL, "a.hak"), (NWN_KNIGHT, "a.pak")])
def test_a_model_does_not_go_into_another_games_archive(source, target, command, tmp_path):
    assert "choose the format" in command("convert", source, tmp_path / target, status=1)
    assert not list(tmp_path.iterdir())


def test_each_name_that_is_asked_for_must_fit(mod, command, tmp_path):
    said = command("extract", mod, tmp_path / "out", "--only", "knight.mdl,ogr.mdl", status=1)
    assert "no file's name fits ogr.mdl" in said


@pytest.mark.skipif(sys.platform != "linux", reason="other disks take no two such names")
def test_names_that_differ_only_in_case_are_not_packed(command, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("Demon.MDL", "demon.mdl"):
        (tmp_path / "in" / name).write_text(name)
    assert "rename either" in command("pack", tmp_path / "in", tmp_path / "a.pak", status=1)


def test_a_mod_and_its_game_convert_as_one(mod, command, tmp_path):
    command("pack", KNIGHT_MD2, tmp_path / "id1/pak5.pak/models")
    said = command("convert", mod, tmp_path / "id1", tmp_path / "out", "--format", "glb", "--json")
    assert [Path(each["input"]).parents[1].name for each in said["files"]] == [
        "pak1.pak",
        "pak5.pak",
    ]
