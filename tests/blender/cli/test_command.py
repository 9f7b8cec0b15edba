"""`blender -c oldbones` and the sample scripts work on whole folders."""

import re
import runpy
import shutil
import sys

import bpy
import pytest
import scene
import studio

import oldbones
from support import KNIGHT_MD2, SAMPLES
from support.tomb import CRYPT


def command(*arguments):
    return scene.module("cli.command").main([str(argument) for argument in arguments])


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(SAMPLES / "quake2", tmp_path / "in")
    shutil.copy(CRYPT, tmp_path / "in")
    (tmp_path / "in" / "bad.mdl").write_bytes(b"IDPO")
    return tmp_path / "in"


def listing(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*.*"))


@pytest.mark.parametrize("format", ["blend", "glb", "fbx"])
def test_the_command_converts_folders_there_and_back(format, folder, tmp_path, capfd):
    assert command("convert", folder, tmp_path / "out", "--format", format) == 1
    assert "bad.mdl" in capfd.readouterr().err
    wad = ["crypt"] if format == "blend" else ["crypt/FURNITURE0", "crypt/SKELETON"]
    assert listing(tmp_path / "out") == [
        f"{name}.{format}" for name in ("blunderbuss", *wad, "knight")
    ]
    assert command("convert", tmp_path / "out", tmp_path / "back", "--format", "md2") == 0
    for name, source in (("knight", KNIGHT_MD2), ("crypt/SKELETON", CRYPT)):
        back, want = (
            oldbones.load(p).models[0] for p in (tmp_path / "back" / f"{name}.md2", source)
        )
        # The skeleton's death gains a frame for its last pose.
        assert sorted(c.seconds for c in back.clips) == pytest.approx(
            sorted(c.seconds for c in want.clips), abs=0.101 if source == CRYPT else 1e-6
        )


def test_each_model_gets_the_formats_extension(tmp_path):
    assert command("convert", CRYPT, tmp_path / "out", "--format", "nwn-ascii") == 0
    assert {"FURNITURE0.mdl", "SKELETON.mdl"} <= set(listing(tmp_path / "out"))


@pytest.mark.parametrize(("name", "format"), [("a.wad", "wad2"), ("a.glb", "fbx")])
def test_the_command_writes_no_other_format_than_the_one_named(name, format, tmp_path, capsys):
    with pytest.raises(SystemExit):
        command("convert", CRYPT, tmp_path / name, "--format", format)
    assert f"must end in .{format}" in capsys.readouterr().err
    assert not listing(tmp_path)


def test_the_command_renders_sheets(tmp_path):
    assert (
        command("sheet", KNIGHT_MD2, tmp_path / "a.png", "--clips", "run, wave", "--columns", 3)
        == 0
    )
    image = bpy.data.images.load(str(tmp_path / "a.png"))
    assert image.size[:] == (600, 400)
    assert len(set(image.pixels[:][::4])) > 50


def run_script(name, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["blender", "--", *map(str, arguments)])
    runpy.run_path(SAMPLES / "scripts" / name)


def test_the_sample_scripts(folder, tmp_path, monkeypatch):
    studio.walker()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    run_script("folder_to_gltf.py", monkeypatch, folder, tmp_path / "out")
    assert listing(tmp_path / "out") == ["blunderbuss.glb", "knight.glb"]
    run_script("blend_to_md2.py", monkeypatch, tmp_path / "a.blend", tmp_path / "a.md2")
    assert len(oldbones.load(tmp_path / "a.md2").models[0].clips) == 3


@pytest.mark.parametrize("format", ["glb", "blend", "md2"])
def test_a_dry_run_names_the_files_and_writes_none(format, tmp_path, capfd):
    words = ("convert", CRYPT, "--format", format, tmp_path / f"out/a.{format}")
    assert command(*words, "--dry-run") == 0
    planned = re.findall(r"^would write (.*)", capfd.readouterr().out, re.MULTILINE)
    assert not list(tmp_path.iterdir())
    assert command(*words) == 0
    assert re.findall(r"^wrote (.*)", capfd.readouterr().out, re.MULTILINE) == planned != []


def test_patterns_choose_models_and_clips(tmp_path):
    assert (
        command("convert", "--model", "skel*", "--clips", "*[12]", CRYPT, tmp_path / "a.md2") == 0
    )
    assert len(oldbones.load(tmp_path / "a.md2").models[0].clips) == 2


@pytest.mark.parametrize("name", ["knight.md2", "linked.blend"])
def test_an_update_follows_the_inputs_texture(name, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("OLDBONES_CACHE", str(tmp_path / "cache"))
    shutil.copy(KNIGHT_MD2, tmp_path)
    texture = tmp_path / ("knight.pcx" if name == "knight.md2" else "wood.tga")
    shutil.copy(
        SAMPLES / ("quake2/knight.pcx" if name == "knight.md2" else "nwn/knight.tga"), texture
    )
    if name == "linked.blend":
        bpy.ops.mesh.primitive_cube_add()
        bpy.data.images.load(str(texture)).use_fake_user = True
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / name), copy=True)

    def is_skipped():
        assert command("convert", tmp_path / name, tmp_path / "out/a.mdl", "--update") == 0
        return "up to date" in capfd.readouterr().out

    assert [is_skipped(), is_skipped()] == [False, True]
    data = bytearray(texture.read_bytes())
    data[-100] ^= 1
    texture.write_bytes(data)
    assert not is_skipped()
