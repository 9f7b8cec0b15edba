"""Draws the list of the scene's models, of which a wad brings dozens."""

from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Collection, Context, Panel, PropertyGroup, UILayout, UIList

from ..scene import models, stored, whole_model
from ..scene.models import SceneModel
from .operators import viewing
from .panels import Rows, Sidebar


def _listed(context: Context) -> set[Collection]:
    """Returns the collections of the models that can be made active."""
    layers, found = [context.view_layer.layer_collection], set()
    for layer in layers:
        layers += layer.children
        each = layer.collection
        is_usable = models.is_model(each) and not (layer.exclude or stored.refusal(each))
        if is_usable and (each.objects or each.children):
            found.add(each)
    return found


def _active_index(_: PropertyGroup) -> int:
    model = models.find_active(bpy.context)
    collection = model and model.collection
    return bpy.data.collections[:].index(collection) if collection else -1


def _choose(_: PropertyGroup, index: int) -> None:
    collections = bpy.data.collections
    if 0 <= index < len(collections) and collections[index] in _listed(bpy.context):
        viewing.choose(bpy.context, SceneModel.of(collections[index]))


class OldbonesModelList(PropertyGroup):
    index: IntProperty(
        name="Model",
        description="Click a model to make it the active one, and select all of it",
        get=_active_index,
        set=_choose,
        options=set(),
    )


class OldbonesModelSearch(PropertyGroup):
    text: StringProperty(
        name="Search",
        description="List only the models whose names have all these words",
        options={"TEXTEDIT_UPDATE"},
    )


class OLDBONES_UL_models(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, collection: Collection) -> None:
        model = SceneModel.of(collection)
        is_shown = bool(whole_model.objects_of(model))
        icon = "ARMATURE_DATA" if model.rig else "MESH_DATA"
        layout.active = is_shown
        layout.label(text=model.name, icon=icon if is_shown else "HIDE_ON", translate=False)

    def draw_filter(self, _: Context, layout: UILayout) -> None:
        layout.prop(self, "use_filter_sort_reverse", text="Reverse")

    def filter_items(self, context: Context, data: Any, name: str) -> tuple[list[int], list[int]]:
        listed, words = (
            _listed(context),
            context.window_manager.oldbones_search.text.upper().split(),
        )
        found = (
            each in listed and all(word in each.name.upper() for word in words)
            for each in getattr(data, name)
        )
        return [self.bitflag_filter_item * is_found for is_found in found], []


class OLDBONES_PT_models(Sidebar, Panel):
    bl_label = "Models"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return sum(not stored.peek(each).get("aside") for each in _listed(context)) > 1

    def draw(self, context: Context) -> None:
        row = self.layout.row()
        row.prop(context.window_manager.oldbones_search, "text", text="", icon="VIEWZOOM")
        button, is_solo = row.row(), viewing.is_solo(context)
        button.ui_units_x = 3
        icon = "SOLO_ON" if is_solo else "SOLO_OFF"
        button.operator("oldbones.solo_model", text="Solo", icon=icon, depress=is_solo)
        chosen = context.scene.oldbones_models
        self.layout.template_list(
            "OLDBONES_UL_models", "", bpy.data, "collections", chosen, "index", rows=6, maxrows=6
        )


# The index is on the scene, since Blender makes an undo step only of a change to such data.
POINTERS = (
    (bpy.types.Scene, "oldbones_models", OldbonesModelList),
    (bpy.types.WindowManager, "oldbones_search", OldbonesModelSearch),
)
