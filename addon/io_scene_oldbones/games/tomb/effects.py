"""Sets the glow and the move of vertices and the shine of faces, which are integer attributes."""

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context

from oldbones import Error

from ...blender.edit_mode import outside_edit_mode
from ...scene import models, stored
from ...ui.operators.base import Dialog, Reporting


class OLDBONES_OT_set_effect(Dialog, Reporting):
    """Give the selected vertices or faces an effect. Outside Edit Mode the whole mesh gets it"""

    bl_idname = "oldbones.set_effect"
    bl_label = "Set Glow, Move or Shine"
    bl_options = {"UNDO"}

    effect: EnumProperty(
        name="Effect",
        description="What the game does with the selection",
        items=[
            ("GLOW", "Glow", "In TombEngine the vertices pulse with light"),
            ("MOVE", "Move", "In TombEngine the vertices sway"),
            ("SHINE", "Shine", "The faces reflect"),
        ],
    )
    strength: IntProperty(
        name="Strength",
        description="How strongly the game shows it; 0 is not at all",
        default=32,
        min=0,
        max=63,
    )

    def run(self, context: Context) -> None:
        import numpy as np

        from ...blender import bulk

        item = context.view_layer.objects.active
        if not (item and item.type == "MESH"):
            raise Error("click a mesh first")
        models.require_local(item.data)
        is_whole, name = item.mode != "EDIT", stored.LAYER_PREFIX + self.effect.lower()
        with outside_edit_mode(context):
            data, domain = item.data, "FACE" if self.effect == "SHINE" else "POINT"
            elements = data.polygons if domain == "FACE" else data.vertices
            chosen = bulk.get(elements, "select", np.bool_) | is_whole
            attribute = data.attributes.get(name) or data.attributes.new(name, "INT", domain)
            if (attribute.data_type, attribute.domain) != ("INT", domain):
                raise Error(
                    f'the attribute "{name}" of "{item.name}" is of another type; delete it'
                )
            values = np.where(chosen, self.strength, bulk.get(attribute.data, "value", np.int32))
            bulk.put(attribute.data, "value", values, np.int32)
