"""The manual's examples, and how to run them."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from . import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
# These only build or install. CI itself runs them.
EXEMPT = ("make", "pip")
ONLY_PRINTING = ("info", "check", "list", "samples/scripts/compare_in_memory.py")


def blocks(language):
    return [
        (page.name, text)
        for page in PAGES
        for found, text in BLOCK.findall(page.read_text("utf-8"))
        if found == language
    ]


def python_examples(needing_blender):
    return [
        pytest.param(code, id=name)
        for name, code in blocks("python")
        if ("bpy" in code) == needing_blender
    ]


def shell_examples(needing_blender):
    """Each is a list of commands, and each of those a list of words."""
    examples = []
    for name, text in blocks("sh"):
        lines = (shlex.split(line, comments=True) for line in text.splitlines())
        commands = [words for words in lines if words and words[0] not in EXEMPT]
        if commands and any(words[0] == "blender" for words in commands) == needing_blender:
            examples.append(pytest.param(commands, id=name))
    return examples


def enter_clone(folder, monkeypatch):
    shutil.copytree(ROOT / "samples", folder / "samples")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PWD", str(folder))  # as a shell does; Blender 4.2 goes by it


def status_of(run, target, argv):
    """Runs a module or a script as the program."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", argv)
        try:
            run(target, run_name="__main__")
        except SystemExit as stop:
            return stop.code or 0
    return 0


def _status(words, blender):
    match words:
        case ["oldbones", *_]:
            return status_of(runpy.run_module, "oldbones", words)
        case ["python", script, *_] if script.startswith("samples/scripts/"):
            return status_of(runpy.run_path, script, words[1:])
        case ["blender", *arguments] if blender:
            return blender(arguments)
    raise NotImplementedError(f"no test can run `{shlex.join(words)}`")


def _files():
    return {(path, path.stat().st_mtime_ns) for path in Path().rglob("*") if path.is_file()}


def run_commands(commands, capfd, blender=None):
    """Each must succeed and have a result. `blender` takes arguments, and returns the status."""
    for words in commands:
        before = _files()
        status = _status(words, blender)
        printed = capfd.readouterr()
        assert status == 0, (words, printed)
        assert printed.out if words[1] in ONLY_PRINTING else _files() - before, (words, printed)
