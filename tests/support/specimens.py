"""One of our own files in every format, each with its companions."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import oldbones
from oldbones import _core

from . import KNIGHT_MD2, KNIGHT_MDL, ROOT, cal3d, md3, md5, nwn, picotron, tomb

posix_only = pytest.mark.skipif(
    os.name != "posix", reason="it needs POSIX signals, limits or users"
)

_CLIP = {"model": 0, "clips": 1}
# The file's name, and the sample that it is saved from.
_RECIPES = {
    "md2": ("knight.md2", KNIGHT_MD2, {}),
    "quake-mdl": ("knight.mdl", KNIGHT_MDL, {}),
    "md3": ("knight.md3", md3.KNIGHT, {}),
    "md5": ("knight.md5mesh", md5.KNIGHT, {}),
    "nwn-ascii": ("shrine.mdl", nwn.SHRINE, {}),
    "nwn-binary": ("shrine.mdl", nwn.SHRINE, {}),
    "trle-wad": ("crypt.wad", tomb.CRYPT, {}),
    "wad2": ("crypt.wad2", tomb.CRYPT2, {}),
    "tr-anim": ("run.anim", tomb.CRYPT2, _CLIP),
    "trw": ("run.trw", tomb.CRYPT, _CLIP),
    "cal3d": ("banner.cfg", cal3d.BANNER, {}),
    "cal3d-binary": ("banner.cfg", cal3d.BANNER, {"version": 1300}),
    "cal3d-xml": ("banner.cfg", cal3d.BANNER, {}),
    "glb": ("knight.glb", nwn.KNIGHT, {}),
    "gltf": ("knight.gltf", nwn.KNIGHT, {}),
    "picotron-gfx": ("robot.gfx", picotron.BANK, {}),
    "picotron-anim": ("robot.anim", picotron.ROBOT, {}),
    "picotron-scrub-anm": ("blink.anm", ROOT / "tests" / "data" / "blink.anm", {}),
    "picotron-pod": ("notes.pod", None, {}),
}
POD = b'--[[pod,revision=2]]\n-- by hand\n{\n name="notes",\n sizes={1.5,2},\n}\n'


def specimen(format, folder, stem=None):
    """Also for a format that is added later, which then fails here until it has a recipe."""
    name, sample, options = _RECIPES[format]
    folder.mkdir(parents=True, exist_ok=True)
    path = (folder / name).with_stem(stem) if stem else folder / name
    if format in ("picotron-anim", "picotron-scrub-anm"):
        shutil.copy(picotron.BANK, folder / "robot.gfx")
        shutil.copy(picotron.BANK, path.with_suffix(".gfx"))
    if sample:
        oldbones.load(sample).save(path, format, **options)
    else:
        path.write_bytes(POD)
    return path


def fields_of(part):
    """By name; none if it is no record."""
    return {name: getattr(part, name) for name in getattr(part, "__dataclass_fields__", ())}


def values_of(part, ignored=()):
    """A document or any part of it as plain values, which `==` compares."""
    if isinstance(part, oldbones.Document):
        return values_of(_core.to_parts(part._contents.handle), ignored)
    if isinstance(part, np.ndarray):
        return part.tolist() if part.size < 4096 else part.tobytes()
    if isinstance(part, list):
        return [values_of(each, ignored) for each in part]
    fields = part if isinstance(part, dict) else fields_of(part) or None
    if fields is None:
        return part
    return {name: values_of(each, ignored) for name, each in fields.items() if name not in ignored}


def python_environment():
    """For a child. numpy's threads would each take address space, and make forking unsafe."""
    return os.environ | {"OPENBLAS_NUM_THREADS": "1"}


def run_python(code, *arguments, **environment):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        errors="backslashreplace",
        env=python_environment() | environment,
        timeout=120,
    )
