"""Has the Walkmesh panel and its operators."""

from itertools import cycle

import bpy
from bpy.props import BoolProperty, EnumProperty
from bpy.types import Context, Object, Panel, UILayout

from oldbones import Error

from ....scene import models
from ....ui.operators.base import Editing, Reporting
from ....ui.panels import OfModel, draw_text
from .. import finding
from ..panels import Part
from . import surfaces

_SURFACES = [
    (
        name.upper(),
        name,
        f"Surface {number}. Creatures {'walk on it' if is_walkable else 'do not walk here'}",
        number,
    )
    for number, (name, is_walkable) in surfaces.table().items()
]
_NUMBERS = {row[0]: row[3] for row in _SURFACES}


def _is_being_edited(context: Context) -> bool:
    return context.mode == "EDIT_MESH" and finding.is_walkmesh(context.edit_object)


def _require_meshes(context: Context) -> list[Object]:
    model = finding.require_model(context)
    if not (found := finding.walkmeshes_of(model)):
        raise Error(f'"{model.name}" has no walkmesh; generate one first')
    return found


class OLDBONES_OT_nwn_make_walkmesh(Editing):
    """Replace the mesh that tells where creatures can walk with one made from the model"""

    bl_idname = "oldbones.nwn_make_walkmesh"
    bl_label = "Generate Walkmesh"

    def run(self, context: Context) -> None:
        from . import generating

        model = finding.require_model(context)
        if finding.kind_of(model) not in finding.WALKMESH_KINDS:
            raise Error(f'"{model.name}" is no placeable, door or tile, and has no walkmesh')
        generating.generate(context, model, finding.kind_of(model))


class OLDBONES_OT_nwn_show_walkmesh(Reporting):
    """Show the walkmesh in the colours of its surfaces, or as a wire frame"""

    bl_idname = "oldbones.nwn_show_walkmesh"
    bl_label = "Show Surfaces"
    bl_options = {"UNDO"}

    show: BoolProperty(
        name="Show",
        description="Colour each face by its surface",
        default=True,
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        found = _require_meshes(context)
        # A tile's .wok follows its aabb mesh, and would only hide that.
        for item in found[:1] if finding.is_aabb(found[0]) else found:
            models.require_local(item)
            surfaces.show(item, self.show)


class OLDBONES_OT_nwn_edit_walkmesh(Editing):
    """Enter Edit Mode on the walkmesh, to shape it and to choose its faces' surfaces"""

    bl_idname = "oldbones.nwn_edit_walkmesh"
    bl_label = "Edit Walkmesh"

    def run(self, context: Context) -> None:
        found, active = _require_meshes(context), context.view_layer.objects.active
        item = active if active in found and not finding.is_aabb(found[0]) else found[0]
        models.require_local(item, item.data)
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        item.hide_set(False)
        if not item.visible_get():
            raise Error(f'"{item.name}" is in a hidden collection; show that first')
        surfaces.show(item)
        models.make_active(context, models.SceneModel(None, [item]))
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_mode(type="FACE")


class OLDBONES_OT_nwn_surface(Reporting):
    """Give the selected faces this surface. It says if creatures walk there, and with what sound"""

    bl_idname = "oldbones.nwn_surface"
    bl_label = "Assign Surface"
    bl_options = {"UNDO"}

    surface: EnumProperty(
        name="Surface",
        description="Decides whether creatures can walk there, and how their steps sound",
        items=_SURFACES,
        default="DIRT",
    )
    select: BoolProperty(
        name="Select", description="Select the faces that have it instead", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("enter Edit Mode on a walkmesh first")
        return _is_being_edited(context)

    def run(self, context: Context) -> None:
        item, number = context.edit_object, _NUMBERS[self.surface]
        usual = surfaces.number_of("Dirt" if finding.is_aabb(item) else "Nonwalk")
        surfaces.show(item)
        if self.select:
            surfaces.select(item, number, usual)
        elif not surfaces.assign(item, number, usual):
            raise Error("select some faces first")


def _draw_surfaces(layout: UILayout) -> None:
    for title, wanted in (("Walkable", True), ("Not Walkable", False)):
        layout.label(text=title)
        row = layout.split(factor=0.5)
        columns = row.column(align=True), row.column(align=True)
        listed = (each for each in surfaces.table().items() if each[1][1] == wanted)
        for column, (number, (name, _)) in zip(cycle(columns), listed):
            cell = column.split(factor=0.15, align=True)
            if material := bpy.data.materials.get(surfaces.material_name(number)):
                cell.prop(material, "diffuse_color", text="")
            else:
                cell.label()
            cell.operator("oldbones.nwn_surface", text=name).surface = name.upper()
    layout.operator_menu_enum(
        "oldbones.nwn_surface", "surface", text="Select By Surface"
    ).select = True


class OLDBONES_PT_nwn_walkmesh(Part, OfModel, Panel):
    bl_label = "Walkmesh"
    suits = staticmethod(
        lambda model: model.is_companion or finding.kind_of(model) in finding.WALKMESH_KINDS
    )

    def draw(self, context: Context) -> None:
        layout = self.layout
        if _is_being_edited(context):
            _draw_surfaces(layout)
            return
        model = models.require_active(context)
        found = model.meshes if model.is_companion else finding.walkmeshes_of(model)
        if not found:
            draw_text(layout, context, "It has no walkmesh, so it blocks nobody's way.")
        column = layout.column(align=True)
        text = "Generate Again" if found else "Generate Walkmesh"
        column.operator("oldbones.nwn_make_walkmesh", text=text, icon="MOD_TRIANGULATE")
        if found:
            is_shown = surfaces.is_shown(found[0])
            column.operator("oldbones.nwn_edit_walkmesh", icon="EDITMODE_HLT")
            toggle = column.operator("oldbones.nwn_show_walkmesh", icon="COLOR", depress=is_shown)
            toggle.show = not is_shown
