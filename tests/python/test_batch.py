import json
import os
import runpy
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest

import oldbones
from oldbones import _core
from oldbones._cli import main
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, nwn, picotron, quake, tomb
from support.cal3d import BANNER
from support.folders import copy_sample, edited, keeping, paint, shown, tree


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


@pytest.fixture
def namesakes(tmp_path):
    """Six models in folders of their own, each with another skin.pcx."""
    for number in range(6):
        (tmp_path / f"in{number}").mkdir()
        (tmp_path / f"in{number}/m{number}.md2").write_bytes(quake.md2(skins=[b"skin.pcx"]))
        skin = quake.pcx(np.zeros((8, 8), np.uint8), np.full(768, 40 * number, np.uint8))
        (tmp_path / f"in{number}/skin.pcx").write_bytes(skin)
    return sorted(tmp_path.glob("in*/*.md2"))


def test_a_batch_names_its_files_alike_for_any_number_of_jobs(namesakes, tmp_path):
    for jobs in (1, 2, 6):
        for _ in range(2):
            assert run("convert", *namesakes, tmp_path / f"out{jobs}", "--jobs", jobs) == 0
            assert tree(tmp_path / f"out{jobs}") == tree(tmp_path / "out1")
    assert len(tree(tmp_path / "out1")) == 12
    for path in namesakes:
        assert shown(tmp_path / "out1" / path.name)[2] == shown(path)[2]


def test_a_batch_encodes_its_files_at_the_same_time(namesakes, tmp_path, monkeypatch):
    both, write = threading.Barrier(2), _core.write

    def meet_and_write(*arguments):
        if threading.current_thread() is not threading.main_thread():
            both.wait(timeout=60)
        return write(*arguments)

    monkeypatch.setattr(_core, "write", meet_and_write)
    assert run("convert", *namesakes[:2], f"{tmp_path}/out/", "--jobs", 2) == 0


def test_a_batch_that_is_run_again_updates_each_models_own_texture(namesakes, tmp_path):
    run("convert", *namesakes, tmp_path / "out")
    names = set(tree(tmp_path / "out"))
    for path in namesakes:
        edited(path, paint((255, 0, 0))).write()
    assert run("convert", *namesakes, tmp_path / "out") == 0
    assert set(tree(tmp_path / "out")) == names
    assert all(shown(tmp_path / "out" / path.name)[2] == shown(path)[2] for path in namesakes)


def test_the_report_lists_every_file_that_was_written(namesakes, tmp_path, capsys):
    run("convert", *namesakes[:2], tmp_path / "out")
    wanted = [tmp_path / "out" / name for name in ("m0.md2", "skin.pcx", "m1.md2", "m1_skin.pcx")]
    assert capsys.readouterr().out.splitlines() == [f"wrote {path}" for path in wanted]
    run("convert", namesakes[2], tmp_path / "out/a.md2", "--json")
    (report,) = json.loads(capsys.readouterr().out)["files"]
    assert report["written"] == [str(tmp_path / "out" / name) for name in ("a.md2", "a_skin.pcx")]


@pytest.mark.parametrize("command", [["convert"], ["resample", "--frames", 2]])
@pytest.mark.parametrize("second", ["other.md2", "sibling/other.md2", "variant.md2", "cut.md2"])
def test_the_second_of_two_inputs_is_not_taken_for_the_output(command, second, tmp_path, capsys):
    first = copy_sample(KNIGHT_MD2, tmp_path)
    (tmp_path / "sibling").mkdir()
    for name in ("other.md2", "sibling/other.md2"):
        shutil.copy(first.with_stem("blunderbuss"), tmp_path / name)
    edited(first, paint((255, 0, 0)), tmp_path / "variant.md2").write()
    (tmp_path / "cut.md2").write_bytes(first.read_bytes()[:999])
    with keeping(tmp_path):
        assert run(*command, first, tmp_path / second) == 1
        assert "may be meant as an input" in capsys.readouterr().err
        assert run(*command, first, tmp_path / "cut.md2", tmp_path / second) == 1
        assert "several inputs need a folder" in capsys.readouterr().err
    assert run(*command, first, tmp_path / second, "--overwrite") == 0


@pytest.mark.parametrize("sample", [KNIGHT_MD2, BANNER, tomb.CRYPT, nwn.KNIGHT])
@pytest.mark.parametrize("timing", [["--fps", 20], ["--seconds", 1]])
def test_a_variant_with_one_edited_clip_is_not_taken_for_an_output(sample, timing, tmp_path):
    first = copy_sample(sample, tmp_path)
    document = oldbones.load(first)
    document.models[0].clips[1].retime(3)
    document.save(variant := first.with_stem("variant"))
    with keeping(tmp_path):
        assert run("resample", first, variant, *timing) == 1
    for _ in range(2):
        assert run("resample", first, first.with_stem("output"), *timing) == 0


@pytest.mark.parametrize("sample", [KNIGHT_MD2, BANNER, tomb.CRYPT, nwn.KNIGHT, picotron.ROBOT])
@pytest.mark.parametrize("folder", [".", "out"])
def test_a_command_may_replace_its_own_earlier_output(sample, folder, tmp_path):
    source, listings = copy_sample(sample, tmp_path), []
    (tmp_path / "out").mkdir()
    output = tmp_path / folder / f"slow{sample.suffix}"
    for seconds in (2, 4):
        assert run("resample", source, output, "--seconds", seconds) == 0
        assert oldbones.load(output).models[0].clips[0].seconds == pytest.approx(seconds)
        listings.append(set(tree(tmp_path)))
    assert listings[0] == listings[1]
    assert tree(sample.parent).items() <= tree(tmp_path).items()


@pytest.mark.parametrize(
    ("sample", "part", "options"),
    [(BANNER, "dip.caf", ["--clips", "wave"]), (picotron.ROBOT, "robot.gfx", ["--fresh"])],
)
def test_a_file_that_an_input_uses_is_an_input_too(sample, part, options, tmp_path, capsys):
    source = copy_sample(sample, tmp_path)
    with keeping(tmp_path):
        assert run("convert", source, tmp_path / part, *options) == 1
    assert f"{part} is an input" in capsys.readouterr().err


def test_an_output_does_not_replace_what_the_batch_wrote_for_another_model(tmp_path, capsys):
    bank = copy_sample(picotron.BANK, tmp_path / "in")
    edited(bank, lambda parts: parts.images[0].pixels.fill(8)).write()
    assert run("convert", picotron.ROBOT, bank, tmp_path / "out") == 1
    assert "robot.gfx was already written for another model" in capsys.readouterr().err
    assert tree(tmp_path / "out") == tree(picotron.ROBOT.parent)


def test_models_that_share_parts_are_changed_in_place_alike_for_any_number_of_jobs(tmp_path):
    for jobs in (1, 3):
        first = copy_sample(BANNER, tmp_path / str(jobs))
        for name in ("b", "c"):
            shutil.copy(first, first.with_stem(name))
        folder = first.parent
        assert run("resample", folder, folder, "--seconds", 3, "--overwrite", "--jobs", jobs) == 0
        for path in folder.glob("*.cfg"):
            assert [clip.seconds for clip in oldbones.load(path).models[0].clips] == [3, 3]
    assert tree(tmp_path / "1") == tree(tmp_path / "3")


def test_a_batch_replaces_no_unrelated_model(tmp_path, capsys):
    other = KNIGHT_MD2.with_stem("blunderbuss")
    output = shutil.copy(other, tmp_path / "knight.md2")
    assert run("convert", KNIGHT_MD2.parent, tmp_path) == 1
    assert "knight.md2 is another model" in capsys.readouterr().err
    assert output.read_bytes() == other.read_bytes()
    assert run("convert", KNIGHT_MD2.parent, tmp_path, "--overwrite") == 0


def test_a_batch_replaces_its_output_after_the_mesh_has_changed(tmp_path):
    source = copy_sample(KNIGHT_MD2, tmp_path / "in")
    edited(source, lambda parts: parts.models[0].materials.clear()).write()
    assert run("convert", source.parent, tmp_path / "out") == 0
    data = bytearray(source.read_bytes())
    data[32] -= 1  # The header now counts one triangle less.
    source.write_bytes(data)
    assert run("convert", source.parent, tmp_path / "out") == 0
    assert (tmp_path / "out/knight.md2").read_bytes() == data


def test_links_are_followed_but_not_in_circles(tmp_path, capsys):
    copy_sample(KNIGHT_MD2, tmp_path / "far")
    (tmp_path / "in").mkdir()
    for link, target in (("in/linked", "far"), ("far/back", "in"), ("in/broken.md2", "gone")):
        (tmp_path / link).symlink_to(tmp_path / target)
    assert run("convert", tmp_path / "in", tmp_path / "out") == 1
    assert "broken.md2" in capsys.readouterr().err
    assert tree(tmp_path / "out/linked") == tree(KNIGHT_MD2.parent)
    assert not (tmp_path / "out/linked/back").exists()


def test_neither_its_own_output_nor_macos_attributes_are_inputs(tmp_path, capsys):
    shutil.copy(KNIGHT_MD2, tmp_path)
    (tmp_path / "._knight.md2").write_bytes(b"\0\5\26\7")
    for _ in range(2):
        assert run("convert", tmp_path, tmp_path / "deep/out") == 0
    assert list(tree(tmp_path / "deep/out")) == ["knight.md2"]


def test_macos_attributes_are_no_skin(tmp_path):
    (tmp_path / "a.md2").write_bytes(quake.md2(skins=[]))
    (tmp_path / "._skin.pcx").write_bytes(b"\0\5\26\7")
    assert not [w for w in oldbones.load(tmp_path / "a.md2").save(tmp_path / "a.mdl") if "._" in w]


def test_a_folder_that_cannot_be_read_fails_alone(folder, tmp_path, monkeypatch, capsys):
    def refuse(path, scandir=os.scandir):
        if str(path).endswith("deep"):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    (folder / "bad.md2").unlink()
    monkeypatch.setattr(os, "scandir", refuse)
    assert run("convert", folder, tmp_path / "out") == 1
    assert f"error: {folder / 'deep'}: Permission denied" in capsys.readouterr().err
    assert (tmp_path / "out/z.MDL").is_file()


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_is_one_line_and_leaves_no_drafts(jobs, namesakes, tmp_path, monkeypatch, capsys):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    assert run("convert", *namesakes, tmp_path / "out", "--jobs", jobs) == 130
    assert (capsys.readouterr().err, tree(tmp_path / "out")) == ("interrupted\n", {})


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_output_that_cannot_be_written_is_one_line():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "oldbones", "info", KNIGHT_MD2]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "error: standard output: No space left on device\n"


def test_a_batch_waits_for_the_disk_on_several_threads(tmp_path, monkeypatch):
    both = threading.Barrier(2)
    monkeypatch.setattr(os, "fsync", lambda _: both.wait(timeout=60))
    assert run("convert", nwn.KNIGHT.parent, tmp_path / "out", "--jobs", 2) == 0


def test_a_job_sees_what_an_earlier_one_wrote_while_it_was_encoded(tmp_path):
    """The first brings a knight.pcx, so the second must take its own texture along."""
    for jobs in (1, 2):
        assert run("convert", KNIGHT_MD2, nwn.KNIGHT, tmp_path / str(jobs), "--jobs", jobs) == 0
    assert tree(tmp_path / "1") == tree(tmp_path / "2")
    assert list(tmp_path.glob("2/*.tga"))
