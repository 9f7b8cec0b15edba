"""Tells what a model is to its game, and which of its objects go into files of their own."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Vector

from oldbones import _players
from oldbones._resolver import Resolver

from ...blender.hierarchy import parents_first
from ...scene import actions, scope
from ...scene.models import SceneModel
from ...scene.names import without_number

QUAKE3_PLAYER = "QUAKE3_PLAYER"
# Feet that are further below the origin than this many metres were put there for the game.
_SUNKEN = 20 / 32


def kind_of(model: SceneModel) -> str:
    """Returns the kind that it was made as for either Quake, or nothing."""
    return model.record.get("kind", "") if model.game == "quake" else ""


def is_quake3_player(model: SceneModel) -> bool:
    """Tells whether it was made as one, or was imported with an animation.cfg."""
    has_list = model.format == "md3" and model.home.oldbones_quake.is_property_set("sex")
    return has_list or kind_of(model) == QUAKE3_PLAYER


def is_in_players_folder(filepath: str) -> bool:
    """Tells whether Quake II would load this file as a player."""
    path = Path(bpy.path.abspath(filepath))
    return path.name.lower() == _players.PLAYER and _players.is_in_players(Resolver(path.parent))


def file_of(item: Object, is_player: bool) -> str:
    """Returns the stem of the file that an object goes into, or nothing for the model's own."""
    name = without_number(item.name).lower()
    own = item.oldbones_quake.file.strip() or (
        name if is_player and _players.HELD.fullmatch(name) else ""
    )
    return own or (file_of(item.parent, is_player) if item.parent else "")


def _with_movers(items: list[Object]) -> list[Object]:
    rigs = (m.object for item in items for m in item.modifiers if m.type == "ARMATURE" and m.object)
    return parents_first([*items, *rigs])


def _rigs_and_roots(items: list[Object]) -> set[Object]:
    return {item for item in _with_movers(items) if not item.parent}


def _lowest_at_rest(figure: list[Object]) -> float:
    from ...exporter import clip_sources
    from ...exporter.animation import Animation
    from ...exporter.evaluation import Evaluator

    owners = actions.owners_of(_with_movers(figure))
    spans = clip_sources.find(bpy.context.scene, owners, "ACTIONS")
    evaluator = Evaluator(Animation(owners, spans, is_firm=True, is_plain=False), owners)
    with evaluator.running(), evaluator.at_rest("REST" if spans else "POSE", None) as graph:
        shown = [item.evaluated_get(graph) for item in figure]
        corners = (
            each.matrix_world @ Vector(corner) for each in shown for corner in each.bound_box
        )
        return float(min((corner.z for corner in corners), default=0))


def keeps_origin(chosen: Any, model: SceneModel) -> bool:
    """Tells whether it stays where it is, as a weapon does whose player stands right already."""
    if model.record and model.home.oldbones_quake.keeps_origin:
        return True
    if not _players.HELD.fullmatch(Path(chosen.filepath).stem.lower()):
        return False
    roots = _rigs_and_roots(model.objects)
    shown = (item for item in bpy.context.scene.objects if item.type in scope.GEOMETRY)
    figure = [item for item in shown if _rigs_and_roots([item]) & roots]
    metre = 32 if chosen.units == "FILE" else model.unit_for(1)
    return _lowest_at_rest(figure) < -_SUNKEN * metre
