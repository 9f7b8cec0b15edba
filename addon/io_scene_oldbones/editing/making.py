"""Turns objects into a model of a game."""

import bpy
from bpy.types import Collection, Context, LayerCollection, Object

from oldbones import Error
from oldbones._formats import FORMATS

from ..blender import compat
from ..blender.hierarchy import parents_first
from ..exporter import clip_sources
from ..scene import actions, models, scope, settings, stored
from ..scene.models import SceneModel
from ..scene.names import without_number
from ..scene.registry import Kind


def _can_be_part(item: Object, game: str) -> bool:
    """Leaves out what only lights or films the model. A lamp that hangs on it may be a node."""
    if item.type == "LIGHT":
        return bool(
            item.parent and item.data.type == "POINT" and settings.node_settings(item, game)
        )
    return bool(item.type != "CAMERA")


def _members(selected: list[Object], game: str) -> list[Object]:
    """Returns the objects with their armatures and parents, and all that is below those."""
    rigs = [m.object for o in selected for m in o.modifiers if m.type == "ARMATURE" and m.object]
    below = (child for item in (*selected, *rigs) for child in item.children_recursive)
    skinned = (
        item
        for item in bpy.context.scene.objects
        if any(m.type == "ARMATURE" and m.object in (*selected, *rigs) for m in item.modifiers)
    )
    found = parents_first([*selected, *rigs, *below, *skinned])
    return sorted((o for o in found if _can_be_part(o, game)), key=lambda o: o.name)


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
        is_here = item.name in bpy.context.view_layer.objects
        is_hidden = is_here and not (item.visible_get() or item.hide_viewport)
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


def _list_clips(context: Context, model: SceneModel) -> None:
    """Gives each of its clips an NLA track on the one data-block whose tracks the sidebar lists.

    The other Actions of a clip get tracks of the same name, which binds them to it.
    """
    owner, owners = model.animated, actions.owners_of(model.objects)
    for span in (
        clip_sources.find(context.scene, owners, "ACTIONS", clip_sources.Leader(owner))
        if owner
        else ()
    ):
        if not (span.action and span.playing):
            continue
        playing = {other: each for other, each in span.playing.items() if each and each in span.own}
        if owner not in playing:
            playing[owner] = empty = compat.new_action(span.name, owner)
            empty.use_frame_range, empty.frame_start, empty.frame_end = True, span.start, span.end
        listed = playing[owner]
        if actions.clip_name(listed) != span.name and not listed.library:
            listed.name = span.name
        if listed.name != span.name or len(playing) > 1:
            record = stored.clip_record(listed).copy()
            record["name"], record["shown"] = span.name, listed.name
            stored.remember(listed, record)
        for other, action in playing.items():
            tracks = [track for track, strip in actions.strips_of(other) if strip.action == action]
            if not tracks:
                compat.add_muted_track(other.animation_data_create(), action, span.name)
            elif len(playing) > 1 and len(tracks[0].strips) == 1:
                tracks[0].name = span.name


def make(context: Context, kind: Kind) -> SceneModel:
    """Makes a model of the selection. One that was made before gets the new kind and objects."""
    selected = list(context.view_layer.objects.selected)
    members = _members(selected, FORMATS[kind.format].game)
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
    if not (made or members or kind.needs_faces):
        members = [bpy.data.objects.new(kind.label, None)]
        context.collection.objects.link(members[0])
    has_body = any(o.type in (*scope.GEOMETRY, "ARMATURE") or o.is_instancer for o in members)
    if kind.needs_faces and not (made or has_body):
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
        if without_number(named.name) == "Armature":
            # Nobody chose that name, so the model takes that of its largest mesh.
            meshes = (o for o in members if o.type == "MESH")
            named = max(meshes, key=lambda o: len(o.data.polygons), default=named)
        collection = _collection_for(context, members, without_number(named.name))
    stored.guard_pointers(collection)
    stored.remember(collection, stored.ModelRecord(format=kind.format, kind=kind.identifier))
    settings.write(collection, dict(kind.attributes))
    # Objects that are added next then go into the model.
    context.view_layer.active_layer_collection = _layer_of(
        collection, context.view_layer.layer_collection
    )
    model = SceneModel.of(collection)
    _list_clips(context, model)
    return model
