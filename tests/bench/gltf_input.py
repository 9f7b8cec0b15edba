"""Times reading glTF, and converting it without Blender."""

import resource
import subprocess
import sys
from functools import partial
from pathlib import Path

from measuring import milliseconds

import oldbones

_SAMPLE = Path(__file__).parents[2] / "samples/nwn/knight.mdl"


def _of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _row(path, scratch):
    document = oldbones.load(path)
    clips = list(range(min(len(document.models[0].clips), 4))) or None
    row = {"Load": milliseconds(partial(oldbones.load, path))}
    for format, name in (("md2", "m.md2"), ("nwn-ascii", "m.mdl"), ("cal3d", "m.cfg")):
        save = partial(document.save, scratch / name, format, clips=clips)
        row[f"Four clips to {format}"] = milliseconds(save)
    command = [sys.executable, "-m", "oldbones", "info", path]
    run = partial(subprocess.run, command, check=True, capture_output=True)
    return row | {"oldbones info": milliseconds(run, clock=_of_children)}


def measure(art, scratch):
    """`art` has artists' files by their names. Without a glTF among them, a sample stands in."""
    paths = {name: path for name, path in art.items() if name.endswith((".glb", ".gltf"))}
    if not paths:
        paths["knight.glb"] = scratch / "knight.glb"
        oldbones.load(_SAMPLE).save(paths["knight.glb"])
    return {f"`{name}`": _row(path, scratch) for name, path in paths.items()}
