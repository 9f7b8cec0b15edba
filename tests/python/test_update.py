"""`--update` skips an output only while nothing that it was made from has changed."""

import json
import os
import shutil

import pytest

from oldbones._cli import main
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES
from support.folders import copy_sample, tree


@pytest.fixture
def remade(tmp_path, monkeypatch, capsys):
    """Runs `convert --update`, and returns the names of the outputs that were not skipped."""
    monkeypatch.setenv("OLDBONES_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def run(*words, command="convert"):
        assert main([command, *map(str, words), "--update", "--json"]) == 0
        run.files = json.loads(capsys.readouterr().out)["files"]
        return [os.path.split(each["output"])[1] for each in run.files if not each["up_to_date"]]

    return run


def change_unseen(path, at=-20):
    """Changes a byte, and leaves the file its size and date."""
    data, status = bytearray(path.read_bytes()), path.stat()
    data[at] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_every_format_is_skipped_the_second_time(remade, tmp_path):
    assert len(remade(SAMPLES, "out")) > 10
    before = tree(tmp_path / "out")
    assert remade(SAMPLES, "out") == []
    assert tree(tmp_path / "out") == before


def test_a_skipped_file_repeats_its_warnings(remade, tmp_path):
    shutil.copy(KNIGHT_MD2, tmp_path)
    told = []
    for outputs in (["a.mdl"], []):
        assert remade("knight.md2", "a.mdl") == outputs
        told += [(each["warnings"], each["warning_details"]) for each in remade.files]
    assert told[0] == told[1]
    assert "texture-missing" in [each["code"] for each in told[1][1]]


def test_a_cache_that_cannot_be_written_only_warns(remade, tmp_path):
    (tmp_path / "cache").touch()
    assert remade(KNIGHT_MD2, "a.md2") == remade(KNIGHT_MD2, "a.md2") == ["a.md2"]
    assert remade.files[0]["warning_details"][-1]["code"] == "no-record"


CHANGES = {
    "the input": lambda here: change_unseen(here / "in/squire.mdl"),
    "its supermodel": lambda here: (here / "far/knight.mdl").write_text(
        (here / "far/knight.mdl").read_text() + "\n"
    ),
    "its texture": lambda here: change_unseen(here / "far/knight.tga", 100),
    "a texture that is gone": lambda here: (here / "far/knight.tga").unlink(),
    "a nearer texture": lambda here: shutil.copy(here / "far/knight.tga", here / "in/KNIGHT.TGA"),
    "a new material file": lambda here: (here / "in/knight.mtr").write_text("texture0 other"),
    "the output": lambda here: change_unseen(here / "out/a.md2"),
    "the output's skin": lambda here: next(here.glob("out/*.pcx")).unlink(),
    "a damaged record": lambda here: next(here.glob("cache/*/*")).write_text('{"recipe": '),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_makes_it_again(change, remade, tmp_path):
    squire = copy_sample(SAMPLES / "nwn/squire.mdl", tmp_path / "far")
    (tmp_path / "in").mkdir()
    squire.rename("in/squire.mdl")
    words = ("in/squire.mdl", "out/a.md2", "--search", "far", "--clips", "crun")
    assert remade(*words) == ["a.md2"]
    (tmp_path / "in/unrelated.mdl").touch()
    os.utime("in/squire.mdl")
    assert remade(*words, "--jobs", 1) == []
    CHANGES[change](tmp_path)
    assert remade(*words, "--dry-run") == ["a.md2"]
    assert remade(*words) == ["a.md2"]


def test_other_options_or_another_input_make_it_again(remade):
    for words in (["--fps", 5], ["--fps", 6], ["--fps", 6, "--clips", "run"], ["--fps", 5]):
        assert remade(KNIGHT_MD2, "a.md2", *words, command="resample") == ["a.md2"]
    assert remade(KNIGHT_MD2, "a.md2") == remade(KNIGHT_MDL, "a.md2") == ["a.md2"]


def test_a_new_palette_makes_it_again(remade, tmp_path):
    copy_sample(KNIGHT_MD2, tmp_path / "in")
    words = ("in/knight.md2", "id1/progs/a.mdl")
    assert remade(*words) == ["a.mdl"]
    assert remade(*words) == []
    (tmp_path / "id1/gfx").mkdir()
    (tmp_path / "id1/gfx/palette.lmp").write_bytes(bytes(range(256)) * 3)
    assert remade(*words) == ["a.mdl"]


def test_an_output_follows_an_input_that_became_another_model(remade):
    for name in ("knight", "blunderbuss"):
        shutil.copy(KNIGHT_MD2.with_stem(name), "a.md2")
        assert remade("a.md2", "b.md2") == ["b.md2"]


def test_a_file_that_is_changed_in_place_is_a_changed_input(remade, tmp_path):
    path = copy_sample(KNIGHT_MD2, tmp_path)
    for _ in range(2):
        assert remade(path, path, "--speed", 2, "--overwrite", command="resample") == [path.name]


def test_an_earlier_job_can_outdate_a_later_one(remade, tmp_path):
    copy_sample(SAMPLES / "nwn/squire.mdl", tmp_path / "in")
    words = ("in", "in", "--overwrite", "--format", "nwn-binary", "--jobs", 2)
    for _ in range(3):
        remade(*words)
    assert remade(*words) == []
    text = (SAMPLES / "nwn/knight.mdl").read_text()
    (tmp_path / "in/knight.mdl").write_text(text.replace("crun", "cwalk"))
    assert remade(*words) == ["knight.mdl", "squire.mdl"]
