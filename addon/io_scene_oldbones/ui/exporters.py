"""Runs the exporter of a format, for the command, the checks and the game code."""

from pathlib import Path
from typing import Any, NamedTuple

import bpy

from oldbones._formats import FORMATS

from ..scene import models, sources
from .operators.base import as_error

#: While there is one, an exporter leaves its files in the last, and writes none.
dry_runs: list[dict[str, bytes]] = []


class Target(NamedTuple):
    #: Empty where the checks offer no choice of their own.
    label: str
    operator: str
    encoding: str = ""
    #: Whether a file holds all the models, and knows their clips by number alone.
    is_library: bool = False


TARGETS = {
    "md2": Target("Quake II", "oldbones_md2"),
    "quake-mdl": Target("Quake", "oldbones_quake_mdl"),
    "nwn-ascii": Target("Neverwinter Nights", "oldbones_nwn", "ASCII"),
    "nwn-binary": Target("", "oldbones_nwn", "BINARY"),
    "trle-wad": Target("Tomb Raider (.wad)", "oldbones_wad", is_library=True),
    "wad2": Target("Tomb Raider (.wad2)", "oldbones_wad", is_library=True),
    "cal3d": Target("Cal3D", "oldbones_cal3d"),
    "cal3d-xml": Target("", "oldbones_cal3d", "XML"),
}


def run(format: str, **options: Any) -> None:
    target = TARGETS[format]
    encoding = {"encoding": target.encoding} if target.encoding else {}
    getattr(bpy.ops.export_scene, target.operator)(**encoding, **options)


def dry_run(model: models.SceneModel, format: str, **options: Any) -> tuple[Path, dict[str, bytes]]:
    """Does all but write, and returns the path and the files. The model must be the active one."""
    extension = FORMATS[format].extensions[0]
    path = Path(bpy.path.abspath("//")) / models.file_name(model, extension)
    if model.source and model.record["format"] == format:
        path = sources.source_path(model.source)
    dry_runs.append({})
    try:
        run(format, filepath=str(path), **options)
        return path, dry_runs[-1]
    except RuntimeError as error:
        raise as_error(error) from error
    finally:
        dry_runs.pop()
