"""The extension is enabled beside copies of the wheel's files that are really damaged."""

import importlib
import shutil
import sys
import tomllib
from pathlib import Path

import addon_utils
import bpy
import pytest
import scene

import oldbones

CORE = Path(oldbones._core.__file__).name


def forget_modules():
    names = [name for name in sys.modules if name.startswith(("oldbones", scene.EXTENSION))]
    importlib.invalidate_caches()
    return {name: sys.modules.pop(name) for name in names}


@pytest.fixture
def enable_with(tmp_path, monkeypatch):
    def enable(damage):
        damage(shutil.copytree(Path(oldbones.__file__).parent, tmp_path / "oldbones"))
        monkeypatch.syspath_prepend(tmp_path)
        assert addon_utils.enable(scene.EXTENSION, default_set=True)

    addon_utils.disable(scene.EXTENSION)
    working = forget_modules()
    yield enable
    addon_utils.disable(scene.EXTENSION)
    forget_modules()
    sys.modules.update(working)
    addon_utils.enable(scene.EXTENSION, default_set=True)


def zip_name():
    """As the manifest of the installed zip has it."""
    folder = Path(sys.modules[scene.EXTENSION].__file__).parent
    manifest = tomllib.loads((folder / "blender_manifest.toml").read_text())
    return f"oldbones-{manifest['version']}-{manifest['platforms'][0].replace('-', '_')}.zip"


def make_older(package):
    start = package / "__init__.py"
    start.write_text(start.read_text().replace(f'"{oldbones.__version__}"', '"0.0.1"'))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda package: (package / CORE).unlink(), "ModuleNotFoundError"),
        (lambda package: (package / CORE).write_bytes(b"MZ" + bytes(999)), "ImportError"),
        (lambda package: (package / "__init__.py").write_text("from ."), "SyntaxError"),
        (make_older, "has the core of version 0.0.1"),
    ],
    ids=["missing", "foreign", "cut", "stale"],
)
def test_the_report_names_the_zip_to_get(damage, cause, enable_with):
    enable_with(damage)
    with pytest.raises(RuntimeError, match=cause) as raised:
        bpy.ops.import_scene.oldbones(filepath="knight.md2")
    assert zip_name() in str(raised.value)
    assert hasattr(bpy.types, "OLDBONES_PT_missing")
    assert not hasattr(bpy.types, "OLDBONES_PT_clips")


def test_a_sound_core_is_enabled_without_waiting_for_numpy(enable_with, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "numpy", None)
        enable_with(lambda _: None)
    assert hasattr(bpy.types, "OLDBONES_PT_clips")
