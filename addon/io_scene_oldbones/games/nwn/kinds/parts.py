"""Adds what a model of each kind lacks."""

import bpy
from bpy.types import Context

from ....editing import clip_list
from ....scene import actions
from ....scene.models import SceneModel
from ....scene.names import without_number
from .. import finding
from ..space import ADDED_FOR, Space
from ..walkmeshes import generating
from . import creatures, doors

# Each ending has its dummy's place in the model's box, from 0 to 1 on each axis.
_HOOKS = {
    "PLACEABLE": {
        "ground": (0.5, 0.5, 0),
        "impact": (0.5, 0.5, 0.5),
        "hand": (0.5, 1, 0.5),
        "head": (0.5, 0.5, 1),
        "head_hit": (0.5, 0.5, 0.85),
    },
    "DOOR": {
        "grnd": (0.5, 0.5, 0),
        "impc": (0.5, 0.5, 0.55),
        "head": (0.5, 0.5, 0.85),
        "hhit": (0.5, 0.5, 0.72),
    },
}
# Each of a tile's main lights has a height and a radius, in metres.
_MAIN_LIGHTS = {"ml1": (5, 14), "ml2": (4, 5)}
_CLIPS = {"EFFECT": ("impact", "duration", "cessation"), "SIMPLE": ("cpause1", "cwalk", "crun")}


def _lacks(model: SceneModel, ending: str) -> bool:
    nodes = [
        *(o for o in model.objects if o.type == "EMPTY"),
        *(model.rig.data.bones if model.rig else ()),
    ]
    start = without_number(model.name).lower()
    names = (without_number(node.name).lower() for node in nodes)
    imported = (model.record.get("name", start).lower() + ending, start + ending)
    return not any(name.endswith(f"_{ending}") or name in imported for name in names)


def _add_hooks(space: Space, kind: str) -> None:
    low, high = space.bounds()
    for ending, place in _HOOKS.get(kind, {}).items():
        if _lacks(space.model, ending):
            space.add(space.named(ending), None, low + (high - low) * place)
    for ending, (height, radius) in _MAIN_LIGHTS.items() if kind == "TILE" else ():
        if _lacks(space.model, ending):
            light = space.add(space.named(ending), None, (0, 0, height)).oldbones_nwn
            # The area gives them their colours.
            light.node_type, light.color, light.radius = "light", (0, 0, 0), radius
            light.ndynamictype, light.shadow = 0, False


def _add_clips(context: Context, model: SceneModel) -> None:
    """Adds the clips to start from. A creature that has any is taken to have its own plan."""
    kind = model.home.oldbones_nwn_clips.kind
    names, present = (
        _CLIPS.get(kind, ()),
        {actions.clip_name(each).lower() for each in model.actions},
    )
    if not (present & set(names) if kind == "EFFECT" else present):
        for name in names:
            action = clip_list.add(context, model, name, 30)
            action.oldbones.loop = kind == "SIMPLE" or name == "duration"
        clip_list.show_first(context, model)


def _remove_former(context: Context, model: SceneModel, kind: str) -> None:
    """Removes the objects that were added for another kind, and its clips that are as they came.

    An object stays if it carries one of the artist's or has keys, unless it is a door's mark.
    """
    added = {item for item in model.objects if item.get(ADDED_FOR, kind) != kind}
    if not added or model.is_imported:
        return
    for action in (each for each in model.actions if doors.is_as_made(each, model.animated)):
        clip_list.delete(context, model, action)
    is_kept = (
        o for o in added if o.type == "EMPTY" and (actions.assigned(o) or set(o.children) - added)
    )
    gone = added - set(is_kept)
    bpy.data.batch_remove([*gone, *(item.data for item in gone if item.data)])


def add_missing(context: Context, model: SceneModel, kind: str) -> list[str]:
    """Returns warnings."""
    _remove_former(context, model, kind)
    space, warnings = Space(SceneModel.of(model.collection)), []
    _add_hooks(space, kind)
    if kind in ("CREATURE", "ROBE"):
        warnings = creatures.set_up(context, space, kind == "ROBE")
    elif kind == "DOOR":
        doors.set_up(context, space)
    model = SceneModel.of(model.collection)
    _add_clips(context, model)
    if kind in finding.WALKMESH_KINDS and not finding.walkmeshes_of(model):
        generating.generate(context, model, kind)
    return warnings
