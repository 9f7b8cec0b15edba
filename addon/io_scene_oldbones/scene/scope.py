"""Finds the objects that an export takes from the scene."""

from collections.abc import Iterable

import bpy
from bpy.types import Collection, Context, Object

from oldbones import Error

from ..blender import compat, steadiness
from . import actions, models, registry, settings, stored, trees
from .models import SceneModel
from .visibility import is_shown

GEOMETRY = ("MESH", "CURVE", "SURFACE", "FONT", "META")
VISIBILITY = ("hide_viewport", "hide_render")


def _blinks(item: Object) -> bool:
    """Tells whether keys or drivers hide it at times, and nothing hides it for good."""
    data = item.animation_data
    if not data or item.name not in bpy.context.view_layer.objects or item.hide_get():
        return False
    keyed = (curve for action in actions.assigned(item) for curve in compat.fcurves(action, item))
    paths = {curve.data_path for curve in keyed}
    paths |= {name for name in VISIBILITY if steadiness.is_driven_in_time(item, name)}
    hiding = [name for name in VISIBILITY if getattr(item, name)]
    return bool(hiding) and paths.issuperset(hiding)


def _is_rendered(item: Object) -> bool:
    """Tells whether renders show it, or only its node's settings keep it out of them."""
    return not item.hide_render or settings.is_undrawn(item)


def _visible(objects: Iterable[Object]) -> list[Object]:
    """Returns the visible objects, without the shapes that bones are drawn as."""
    objects = [o for o in objects if (is_shown(o) and _is_rendered(o)) or _blinks(o)]
    rigs = (rig for rig in bpy.data.objects if rig.pose)
    widgets = {bone.custom_shape for rig in rigs for bone in rig.pose.bones}
    return [item for item in objects if item not in widgets]


def is_preview(item: Object) -> bool:
    """Tells whether it only shows what the game adds by itself, such as particles."""
    return item.type != "MESH" and stored.BORROWED in item


def is_imported_mesh(model: SceneModel, item: Object) -> bool:
    return model.is_imported and item.type == "MESH" and bool(item.data.oldbones.record)


def taken(model: SceneModel) -> list[Object]:
    """Returns those of its objects that an export takes.

    An imported mesh that is hidden stays in its file, unless the model has gained a visible one,
    which then replaces it.
    """
    if not model.record:
        own = (item for item in model.objects if not is_preview(item))
        return sorted(own, key=lambda item: item.name)
    objects = [item for item in model.objects if stored.BORROWED not in item]
    rig, is_undrawn = model.rig, registry.game_of(model.format).is_undrawn
    # A duplicate has its original's record, and comes later.
    firsts = {o.data.oldbones.record: o for o in reversed(objects) if is_imported_mesh(model, o)}
    new = set(objects) - {rig, *firsts.values()}
    if not new:
        return objects
    is_hidden = not any(is_shown(item) for item in model.objects)
    shown = {o for o in objects if not o.hide_render} if is_hidden else set(_visible(objects))
    borrows = any(item.type == "MESH" and stored.BORROWED in item for item in model.objects)
    drawn = (item for item in new if item.type in GEOMETRY and not settings.is_undrawn(item))
    replaces = not borrows and any(item in shown for item in drawn)
    return [
        item
        for item in objects
        if item in shown or item == rig or is_undrawn(item) or not (replaces or item in new)
    ]


def _as_model(objects: list[Object], collection: Collection | None = None) -> SceneModel:
    """Returns the model that has them all, or else the objects as a temporary one."""
    if not objects:
        raise Error("there is no active model, and no visible object to export")
    if len(objects) == 1 and (instanced := models.instanced_by(objects[0])):
        return instanced
    first = models.model_of(objects[0])
    if (
        first
        and first.record
        and first.collection
        and set(objects) <= set(first.collection.all_objects)
    ):
        return first
    return SceneModel(collection, objects)


def find(context: Context, scope: str, collection_name: str = "") -> SceneModel:
    if collection_name and collection_name not in bpy.data.collections:
        raise Error(f'there is no collection "{collection_name}"')
    if collection_name or scope == "COLLECTION":
        collection = bpy.data.collections.get(collection_name) or context.collection
        if models.is_model(collection):
            return SceneModel.of(collection)
        tree = trees.among(context, collection.all_objects)
        return tree or _as_model(_visible(collection.all_objects), collection)
    if scope == "SELECTION":
        selected = list(context.view_layer.objects.selected)
        return trees.holding(context, selected) or _as_model(selected)
    everything = _visible(context.scene.objects)
    if scope == "SCENE":
        return trees.holding(context, everything) or _as_model(everything)
    if tree := trees.active(context):
        return tree
    if reason := models.refusal(context):
        raise Error(reason)
    active = models.instanced_by(context.view_layer.objects.active) or models.find_active(context)
    if active and active.record:
        return active
    if tree := trees.among(context, context.scene.objects):
        return tree
    inside = models.objects_in_models()
    own = [item for item in everything if item not in inside]
    if inside and not any(item.type not in ("CAMERA", "LIGHT") for item in own):
        raise Error("there is no active model; click one of its objects first")
    return _as_model(own)
