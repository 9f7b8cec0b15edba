"""Selects a model with all that it shows, such as the joints that Lara borrows."""

import bpy
from bpy.types import Context, Depsgraph, Object, Scene

from . import models, stored
from .models import SceneModel
from .visibility import is_shown

# This marks a generated mesh that can be selected for now, as a part of its whole model.
_UNLOCKED = "oldbones_unlocked"


def objects_of(model: SceneModel) -> list[Object]:
    """Returns its visible objects, with those of its companions, such as a walkmesh."""
    inner = model.collection.children_recursive if model.collection else ()
    companions = (each for each in inner if stored.peek(each).get("aside"))
    found = (*model.objects, *(item for each in companions for item in each.all_objects))
    return list(filter(is_shown, dict.fromkeys(found)))


def select(context: Context, model: SceneModel) -> None:
    """Makes it the active model, with all its objects selected and no others."""
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    models.make_active(context, model)
    for item in objects_of(model):
        if item.hide_select and stored.BORROWED in item and not item.library:
            item.hide_select, item[_UNLOCKED] = False, True
        item.select_set(True)


def select_imported(context: Context, model: SceneModel) -> None:
    """Selects all of it for an artist. A script without a window gets only its main object."""
    (models.make_active if bpy.app.background else select)(context, model)


@bpy.app.handlers.persistent
def lock_generated(_: Scene, graph: Depsgraph) -> None:
    """Locks a generated mesh again before it can be edited, since its edits would be lost."""
    layer = graph.view_layer
    can_edit = layer.objects.active and layer.objects.active.type == "MESH"
    for item in [each for each in layer.objects if each and _UNLOCKED in each]:
        if can_edit or not item.select_get(view_layer=layer):
            del item[_UNLOCKED]
            item.hide_select = True
