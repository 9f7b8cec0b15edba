"""Finds the objects that an export takes from the scene."""

from collections.abc import Iterable

import bpy
from bpy.types import Collection, Context, Object

from oldbones import Error

from . import models
from .models import SceneModel


def _visible(objects: Iterable[Object]) -> list[Object]:
    """Returns the visible objects, without the shapes that bones are drawn as."""
    widgets = {bone.custom_shape for rig in bpy.data.objects if rig.pose for bone in rig.pose.bones}
    return [o for o in objects if o.visible_get() and not o.hide_render and o not in widgets]


def _as_model(objects: list[Object], collection: Collection | None = None) -> SceneModel:
    """Returns the imported model that has them all, or else the objects as Blender shows them."""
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
        return _as_model(_visible(collection.all_objects), collection)
    if scope == "SELECTION":
        return _as_model(list(context.view_layer.objects.selected))
    everything = _visible(context.scene.objects)
    if scope == "SCENE":
        return _as_model(everything)
    if reason := models.refusal(context):
        raise Error(reason)
    active = models.instanced_by(context.view_layer.objects.active) or models.find_active(context)
    if active and active.record:
        return active
    own = [item for item in everything if not models.is_imported(item)]
    if everything and not own:
        raise Error("there is no active model; click one of its objects first")
    return _as_model(own)
