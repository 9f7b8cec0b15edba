import json
import os
import runpy
import shutil
import subprocess
import sys

import pytest

import oldbones
from oldbones._cli import main
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(SAMPLES / "quake", tmp_path / "in" / "deep")
    shutil.copy(SAMPLES / "nwn" / "knight.mdl", tmp_path / "in" / "z.MDL")
    (tmp_path / "in" / "bad.md2").write_bytes(b"IDP2")
    return tmp_path / "in"


def test_a_folder_is_converted_past_a_bad_file(folder, tmp_path, capsys):
    assert run("convert", folder, tmp_path / "out", "--format", "md2") == 1
    written = sorted(
        p.relative_to(tmp_path / "out").as_posix() for p in tmp_path.rglob("out/**/*.md2")
    )
    assert written == ["deep/blunderbuss.md2", "deep/knight.md2", "z.md2"]
    *lines, summary = capsys.readouterr().err.splitlines()
    assert summary.startswith("3 done, ")
    assert summary.endswith(", 1 failed")
    assert next(line for line in lines if line.startswith("error")).count("bad.md2") == 1


def test_json_lists_every_file(folder, tmp_path, capsys):
    assert run("info", "--json", folder, tmp_path / "missing.md2") == 1
    report = json.loads(capsys.readouterr().out)
    assert (report["done"], report["failed"]) == (3, 2)
    assert [each.get("format") for each in report["files"]] == [
        None,
        "quake-mdl",
        "quake-mdl",
        "nwn-ascii",
        None,
    ]
    assert run("resample", folder / "deep", tmp_path / "out", "--frames", 2, "--json") == 0
    for each in json.loads(capsys.readouterr().out)["files"]:
        assert {clip.key_count for clip in oldbones.load(each["output"]).models[0].clips} == {2}


def test_no_input_or_other_output_is_overwritten(folder, tmp_path, capsys):
    before = (folder / "deep" / "knight.mdl").read_bytes()
    assert run("resample", folder / "deep", folder / "deep", "--frames", 2) == 1
    assert (folder / "deep" / "knight.mdl").read_bytes() == before
    assert run("convert", KNIGHT_MD2, KNIGHT_MDL, tmp_path / "out", "--format", "md2") == 1
    assert "is already the output of" in capsys.readouterr().err
    assert (tmp_path / "out" / "knight.md2").read_bytes() == KNIGHT_MD2.read_bytes()


def test_a_model_and_clips_can_be_chosen(tmp_path):
    source, chosen = SAMPLES / "tomb" / "crypt.wad2", ("--model", "SKELETON", "--clips", "wave,run")
    assert run("convert", source, tmp_path / "a.md2", *chosen) == 0
    assert [c.name for c in oldbones.load(tmp_path / "a.md2").models[0].clips] == ["wave", "run"]


def test_progress_shows_only_on_a_terminal(folder):
    command = [sys.executable, "-m", "oldbones", "info", folder]
    assert b"file/s" not in subprocess.run(command, capture_output=True).stderr
    termios = pytest.importorskip("termios")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal)
    assert b"/4 [" in os.read(screen, 1 << 16)


def test_the_sample_script_retimes_a_folder(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", str(folder), str(tmp_path / "out"), "2"])
    runpy.run_path(SAMPLES / "scripts" / "retime_folder.py")
    assert oldbones.load(tmp_path / "out" / "z.MDL").models[0].clips[
        "crun"
    ].seconds == pytest.approx(1.6)
