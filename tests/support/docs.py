import re
import shutil

import pytest

from . import ROOT


def examples(needing_blender):
    """The Python examples of the docs, as parameters."""
    found = [
        (page.name, code)
        for page in sorted((ROOT / "docs").glob("*.md"))
        for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]
    return [
        pytest.param(code, id=name) for name, code in found if ("bpy" in code) == needing_blender
    ]


def run(code, folder, monkeypatch):
    shutil.copytree(ROOT / "samples", folder / "samples")
    monkeypatch.chdir(folder)
    exec(code, {})
