"""Selects, frames and solos a whole model of any game."""

import bpy
from bpy.props import StringProperty
from bpy.types import Area, Context, Object
from mathutils import Vector

from oldbones import Error

from ...blender import viewports
from ...scene import models, scope, whole_model
from ...scene.models import SceneModel
from .base import Reporting


def _require_shown(model: SceneModel) -> list[Object]:
    """Returns its visible objects, and those of the model that it plays with."""
    if not (objects := whole_model.objects_of(model)):
        raise Error(f'"{model.name}" is hidden; show its objects in the Outliner')
    partner = model.collection and model.collection.oldbones.partner
    return objects + (whole_model.objects_of(SceneModel.of(partner)) if partner else [])


def _require_viewport(context: Context) -> Area:
    if not (area := viewports.nearest(context)):
        raise Error("it needs a 3D viewport")
    return area


def _frame(context: Context, area: Area, objects: list[Object]) -> None:
    graph = context.evaluated_depsgraph_get()
    drawn = [item for item in objects if item.type in scope.GEOMETRY and not scope.is_preview(item)]
    posed = (item.evaluated_get(graph) for item in drawn or objects)
    viewports.frame(area, [o.matrix_world @ Vector(point) for o in posed for point in o.bound_box])


def is_solo(context: Context) -> bool:
    area = viewports.nearest(context)
    return bool(area and area.spaces.active.local_view)


def _solo(context: Context, area: Area, model: SceneModel) -> None:
    objects = _require_shown(model)
    if not area.spaces.active.local_view:
        # Blender enters Local View only with something selected.
        lent = [item for item in objects if not item.select_get()]
        for item in lent:
            item.select_set(True)
        viewports.toggle_local_view(context, area)
        for item in lent:
            item.select_set(False)
    if not area.spaces.active.local_view:
        raise Error(f'Local View can\'t show "{model.name}", since none of it can be selected')
    viewports.show_only(context, area, objects)
    _frame(context, area, objects)


def choose(context: Context, model: SceneModel) -> None:
    """Selects the whole model. A viewport that shows only one now shows this."""
    if is_solo(context) and whole_model.objects_of(model):
        _solo(context, _require_viewport(context), model)
    whole_model.select(context, model)


class OLDBONES_OT_select_model(Reporting):
    """Select all of the model, with the meshes that it borrows, as Lara does her skin and joints"""

    bl_idname = "oldbones.select_model"
    bl_label = "Select Model"
    bl_options = {"UNDO"}

    model: StringProperty(
        name="Model",
        description="The name of its collection; empty is the active model",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        collection = bpy.data.collections.get(self.model)
        if self.model and not (collection and models.is_model(collection)):
            raise Error(f'there is no model "{self.model}"')
        model = SceneModel.of(collection) if collection else models.require_active(context)
        _require_shown(model)
        choose(context, model)


class OLDBONES_OT_frame_model(Reporting):
    """Move the view so that it shows the whole model in this pose. The selection stays"""

    bl_idname = "oldbones.frame_model"
    bl_label = "Frame Model"

    def run(self, context: Context) -> None:
        _frame(context, _require_viewport(context), _require_shown(models.require_active(context)))


class OLDBONES_OT_solo_model(Reporting):
    """Show only the whole active model in Local View, or all again. Exports stay the same"""

    bl_idname = "oldbones.solo_model"
    bl_label = "Local View"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        area = _require_viewport(context)
        if area.spaces.active.local_view:
            viewports.toggle_local_view(context, area)
        else:
            _solo(context, area, models.require_active(context))
