import json
import os
import shutil
import subprocess
import sys

import pytest

import oldbones
from oldbones._cli import main
from support import KNIGHT_MD2, SAMPLES, quake


def run(*arguments):
    return main([str(argument) for argument in arguments])


def test_info(capsys):
    assert run("info", KNIGHT_MD2) == 0
    assert "run                0.800 s  loop" in capsys.readouterr().out
    assert run("info", "--json", KNIGHT_MD2) == 0
    told, summary = json.loads(capsys.readouterr().out), oldbones.load(KNIGHT_MD2).summary()
    for clip, brief in zip(told["clips"], summary.pop("clips"), strict=True):
        assert brief.items() <= clip.items()
    assert {**summary, "warnings": []}.items() <= told.items()


def test_info_and_compiling_do_not_wait_for_numpy(tmp_path):
    commands = [
        ["info", str(KNIGHT_MD2)],
        ["info", "--json", str(SAMPLES)],
        ["convert", str(SAMPLES / "nwn"), str(tmp_path), "--format", "nwn-binary"],
    ]
    code = (
        f"import sys, oldbones._cli as c; assert not any(map(c.main, {commands!r}));"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_a_flag_cannot_be_shortened(capsys):
    with pytest.raises(SystemExit):
        run("info", KNIGHT_MD2, "--js")
    assert "unrecognized arguments: --js" in capsys.readouterr().err


def test_a_closed_pipe_is_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    answer = subprocess.run(
        [sys.executable, "-m", "oldbones", "info", KNIGHT_MD2],
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert (answer.returncode, answer.stderr) == (1, b"")


def test_names_cannot_break_a_line_of_output(tmp_path, capsys):
    (tmp_path / "a.md2").write_bytes(quake.md2([b"a\nb\x1b\xff1"]))
    run("info", tmp_path / "a.md2")
    assert "  a?b??  " in capsys.readouterr().out


def test_convert_goes_by_extension_or_format(tmp_path):
    assert run("convert", KNIGHT_MD2, tmp_path / "a.MDL") == 0
    assert run("convert", KNIGHT_MD2, tmp_path / "b.bin", "--format", "md2") == 0
    assert oldbones.load(tmp_path / "a.MDL").format == "quake-mdl"
    assert (tmp_path / "b.bin").read_bytes() == KNIGHT_MD2.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "frames"),
    [
        (["--fps", 20], [32, 16, 14, 26, 18]),
        (["--seconds", 0.5, "--clips", "run,death"], [16, 5, 7, 13, 5]),
        (["--frames", 3, "--clips", "stand", "wave", "--tolerance", 0.1], [3, 8, 7, 3, 9]),
    ],
)
def test_resample(arguments, frames, tmp_path):
    assert run("resample", KNIGHT_MD2, tmp_path / "a.md2", *arguments) == 0
    assert [clip.key_count for clip in oldbones.load(tmp_path / "a.md2").models[0].clips] == frames


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs --fps"),
        (["--fps", -1], "positive"),
        (["--fps", 5, "--clips", "walk"], "no clip 'walk'"),
    ],
)
def test_errors_are_one_line_and_write_nothing(arguments, message, tmp_path, capsys):
    assert run("resample", KNIGHT_MD2, tmp_path / "a.md2", *arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_the_input_is_only_replaced_when_asked(tmp_path):
    path = shutil.copy(KNIGHT_MD2, tmp_path)
    assert run("resample", path, path, "--frames", 2) == 1
    assert run("resample", path, path, "--frames", 2, "--overwrite") == 0
    assert oldbones.load(path).summary()["frames"] == 10
