"""Which exporter writes each format, for the command and the checks."""

from typing import Any, NamedTuple

import bpy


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
