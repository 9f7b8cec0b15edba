"""Applies a mesh's modifiers to each of the vertex frames that it has or follows."""

from contextlib import ExitStack

import bpy
import numpy as np
from bpy.types import Mesh, Object

from oldbones import _parts

from ..blender import bulk
from . import contents, vertex_frames

# These modifiers make a mesh follow another, which that property names.
_FOLLOWING = {"SURFACE_DEFORM": "target", "MESH_DEFORM": "object"}


def has_modifiers(item: Object) -> bool:
    return any(modifier.type != "ARMATURE" for modifier in contents.modifiers_of(item))


def source_of(item: Object) -> Object | None:
    """Returns the mesh whose shape keys move this one: itself, or else one that it follows."""
    following = (each for each in contents.modifiers_of(item) if each.type in _FOLLOWING)
    followed = (getattr(each, _FOLLOWING[each.type]) for each in following)
    return next((each for each in (item, *followed) if each and each.data.shape_keys), None)


def _stand_in(item: Object, stack: ExitStack) -> Object:
    """Returns a copy in the current scene, without shape keys and without its armature's pose."""
    copy = item.copy()
    copy.data = item.data.copy()
    stack.callback(bpy.data.batch_remove, [copy, copy.data])
    copy.animation_data_clear()
    if copy.data.shape_keys:
        name = copy.data.shape_keys.name
        copy.shape_key_clear()
        # Blender may leave the Key behind, although no mesh owns it.
        if orphan := bpy.data.shape_keys.get((name, None)):
            bpy.data.batch_remove([orphan])
        points = bulk.get(item.data.vertices, "co", np.float32, 3)
        bulk.put(copy.data.vertices, "co", points, np.float32)
    own = contents.modifiers_of(copy)
    for modifier in [m for m in copy.modifiers if m not in own or m.type == "ARMATURE"]:
        copy.modifiers.remove(modifier)
    copy.parent, copy.matrix_world = None, item.matrix_world
    copy.hide_viewport = False
    bpy.context.scene.collection.objects.link(copy)
    return copy


def applied(item: Object, source: Object | None) -> tuple[Mesh, list[_parts.Array]]:
    """Returns a new mesh as the modifiers leave it, and its vertices in each of source's shapes."""
    with ExitStack() as stack:
        shown = moved = _stand_in(item, stack)
        if source and source != item:
            moved = _stand_in(source, stack)
            for modifier in shown.modifiers:
                if getattr(modifier, _FOLLOWING.get(modifier.type, ""), None) == source:
                    setattr(modifier, _FOLLOWING[modifier.type], moved)

        def evaluated(points: _parts.Array | None) -> Object:
            if points is not None:
                bulk.put(moved.data.vertices, "co", points, np.float32)
                moved.data.update()
            return shown.evaluated_get(bpy.context.evaluated_depsgraph_get())

        basis, *others = vertex_frames.shapes_of(source) if source else [None]
        shapes = [bulk.get(evaluated(each).data.vertices, "co", np.float32, 3) for each in others]
        graph = bpy.context.evaluated_depsgraph_get()
        data = bpy.data.meshes.new_from_object(
            evaluated(basis), preserve_all_data_layers=True, depsgraph=graph
        )
        return data, shapes
