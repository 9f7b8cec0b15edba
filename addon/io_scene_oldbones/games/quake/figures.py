"""Tells what a model is to its game, and which of its objects go into files of their own."""

import re
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Vector

from ...blender.hierarchy import parents_first
from ...scene import scope
from ...scene.models import SceneModel
from ...scene.names import without_number

# Quake II looks for files of these names in a player's folder.
_HELD = re.compile(r"weapon|w_\w+|a_grenades")
# Feet that are further below the origin than this many metres were put there for the game.
_SUNKEN = 20 / 32


def kind_of(model: SceneModel) -> str:
    """Returns the kind that it was made as for either Quake, or nothing."""
    return model.record.get("kind", "") if model.game == "quake" else ""


def is_in_players_folder(filepath: str) -> bool:
    """Tells whether Quake II would load this file as a player."""
    from oldbones import _game_folder
    from oldbones._resolver import Resolver

    path = Path(bpy.path.abspath(filepath))
    inside = _game_folder.path_inside(Resolver(path.parent)) or ""
    return path.name.lower() == "tris.md2" and inside.lower().startswith("players/")


def file_of(item: Object, is_player: bool) -> str:
    """Returns the stem of the file that an object goes into, or nothing for the model's own."""
    name = without_number(item.name).lower()
    own = item.oldbones_quake.file.strip() or (name if is_player and _HELD.fullmatch(name) else "")
    return own or (file_of(item.parent, is_player) if item.parent else "")


def _rigs_and_roots(items: list[Object]) -> set[Object]:
    rigs = (m.object for item in items for m in item.modifiers if m.type == "ARMATURE" and m.object)
    return {item for item in parents_first([*items, *rigs]) if not item.parent}


def keeps_origin(chosen: Any, model: SceneModel) -> bool:
    """Tells whether it stays where it is, as a weapon does whose player stands right already."""
    if model.record and model.home.oldbones_quake.keeps_origin:
        return True
    if not _HELD.fullmatch(Path(chosen.filepath).stem.lower()):
        return False
    roots = _rigs_and_roots(model.objects)
    shown = (item for item in bpy.context.scene.objects if item.type in scope.GEOMETRY)
    figure = (item for item in shown if _rigs_and_roots([item]) & roots)
    corners = (item.matrix_world @ Vector(corner) for item in figure for corner in item.bound_box)
    metre = 32 if chosen.units == "FILE" else model.unit_for(1)
    return bool(min((corner.z for corner in corners), default=0) < -_SUNKEN * metre)
