import os
import runpy
import subprocess

import bpy
import pytest
import scene
import studio

from support import docs


@pytest.mark.parametrize("code", docs.python_examples(needing_blender=True))
def test_the_python_example_runs(code, tmp_path, monkeypatch):
    docs.enter_clone(tmp_path, monkeypatch)
    exec(code, {})


def through_application(arguments):
    if "BLENDER_USER_RESOURCES" not in os.environ:
        pytest.skip("it would change your own preferences")
    bpy.ops.wm.save_userpref()  # so that the next Blender has the extension enabled
    command = [bpy.app.binary_path, "--python-exit-code", "1", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, timeout=300).returncode


def through_module(arguments):
    """It has no command line, so this calls what the application would."""
    match arguments:
        case ["-c", "oldbones", *rest]:
            return scene.module("cli.command").main(rest)
        case ["--background", "--python", script, "--", *_]:
            return docs.status_of(runpy.run_path, script, ["blender", *arguments])
    raise NotImplementedError(f"no test can give Blender {arguments}")


@pytest.mark.parametrize("commands", docs.shell_examples(needing_blender=True))
def test_the_shell_example_runs(commands, tmp_path, monkeypatch, capfd):
    docs.enter_clone(tmp_path, monkeypatch)
    if any("hero.blend" in words for words in commands):
        studio.walker()
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hero.blend"), copy=True)
    blender = through_application if bpy.app.binary_path else through_module
    docs.run_commands(commands, capfd, blender)
