"""Turns objects into a model of a game, and measures one against its kind."""

import bpy
from bpy.types import Collection, Context, LayerCollection, Object
from mathutils import Vector

from oldbones import Error

from ..blender import compat
from ..blender.hierarchy import parents_first
from ..scene import actions, models, registry, scope, settings, stored
from ..scene.models import SceneModel
from ..scene.names import without_number
from ..scene.registry import Kind

# A model that is so many times too large or too small was probably built in other units.
_FAR = 4


def _members(selected: list[Object]) -> list[Object]:
    """Returns the objects with their armatures and parents, and all that is below those."""
    rigs = [m.object for o in selected for m in o.modifiers if m.type == "ARMATURE" and m.object]
    below = (child for item in (*selected, *rigs) for child in item.children_recursive)
    skinned = (
        item
        for item in bpy.context.scene.objects
        if any(m.type == "ARMATURE" and m.object in (*selected, *rigs) for m in item.modifiers)
    )
    found = parents_first([*selected, *rigs, *below, *skinned])
    return sorted((o for o in found if o.type not in ("CAMERA", "LIGHT")), key=lambda o: o.name)


def _collection_for(context: Context, members: list[Object], name: str) -> Collection:
    """Returns a collection of just these objects, which is a new one unless there is such."""
    own = [context.scene.collection, *context.scene.collection.children_recursive]
    found = next((each for each in own[1:] if set(each.all_objects) == set(members)), None)
    if not found or found.library:
        found = bpy.data.collections.new(name)
        context.scene.collection.children.link(found)
    _move_into(found, members, own)
    return found


def _move_into(collection: Collection, members: list[Object], own: list[Collection]) -> None:
    inside = set(collection.all_objects)
    for item in (each for each in members if each not in inside):
        is_hidden = item.name in bpy.context.view_layer.objects and not item.visible_get()
        collection.objects.link(item)
        for other in (c for c in item.users_collection if c != collection and c in own):
            other.objects.unlink(item)
        # Its old collection may have hidden it.
        if is_hidden:
            item.hide_set(True)


def _layer_of(collection: Collection, layer: LayerCollection) -> LayerCollection:
    """Returns its place below that layer, or the layer itself if there is none."""
    holding = (
        each
        for each in layer.children
        if collection in (each.collection, *each.collection.children_recursive)
    )
    inner = next(holding, None)
    return _layer_of(collection, inner) if inner else layer


def _list_clips(model: SceneModel) -> None:
    """Stashes the Actions that are its clips, since the sidebar lists NLA tracks."""
    if not (owner := model.animated):
        return
    found = actions.by_owner(actions.owners_of(model.objects))[owner]
    stashed = {strip.action for _, strip in actions.strips_of(owner)}
    for action in (each for each in found if each not in stashed):
        compat.add_muted_track(owner.animation_data_create(), action, actions.clip_name(action))


def make(context: Context, kind: Kind) -> SceneModel:
    """Makes a model of the selection. One that was made before gets the new kind and objects."""
    selected = list(context.view_layer.objects.selected)
    members = _members(selected)
    homes = dict.fromkeys(models.around(item).collection for item in selected)
    made = [SceneModel.of(each) for each in homes if each]
    if imported := [model for model in made if model.is_imported]:
        raise Error(
            f'"{imported[0].name}" was imported, and is a model already; '
            "File > Export sends it to any game"
        )
    if len(made) > 1:
        raise Error(f'"{made[0].name}" and "{made[1].name}" are two models; select only one')
    members = [item for item in members if not models.is_in_model(item)]
    if not (
        made or any(o.type in (*scope.GEOMETRY, "ARMATURE") or o.is_instancer for o in members)
    ):
        raise Error("select the objects of the model first: meshes, curves, text or an armature")
    models.require_local(*members, *(model.collection for model in made))
    if made:
        collection = made[0].home
        _move_into(
            collection,
            members,
            [context.scene.collection, *context.scene.collection.children_recursive],
        )
    else:
        active = context.view_layer.objects.active
        named = next((o for o in members if o.pose), active if active in members else members[0])
        collection = _collection_for(context, members, without_number(named.name))
    stored.guard_pointers(collection)
    stored.remember(collection, stored.ModelRecord(format=kind.format, kind=kind.identifier))
    settings.write(collection, dict(kind.attributes))
    # Objects that are added next then go into the model.
    context.view_layer.active_layer_collection = _layer_of(
        collection, context.view_layer.layer_collection
    )
    model = SceneModel.of(collection)
    _list_clips(model)
    return model


def metres_in_game(model: SceneModel) -> float:
    """Returns the longest side of the box around its visible objects, as the game would have it."""
    shown = (o for o in model.objects if o.type in scope.GEOMETRY and o.visible_get())
    corners = [item.matrix_world @ Vector(corner) for item in shown for corner in item.bound_box]
    sides = (max(axis) - min(axis) for axis in zip(*corners, strict=True))
    return float(max(sides, default=0) / model.unit_for(1))


def misfit(model: SceneModel) -> str:
    """Says that it is far from the size of its kind, or returns nothing."""
    kind = registry.kind_of(model.record)
    metres = metres_in_game(model) if kind else 0
    if not (kind and metres) or 1 / _FAR <= metres / kind.metres <= _FAR:
        return ""
    return f"It measures {metres:.3g} m, but most of its kind about {kind.metres:g} m"


def fit(model: SceneModel) -> None:
    kind, metres = registry.kind_of(model.record), metres_in_game(model)
    if not (kind and metres):
        raise Error(f'"{model.name}" must be made with Make Game Model, and have visible faces')
    model.home.oldbones.scale *= kind.metres / metres
