"""Draws the panels of the active node."""

from bpy.types import Bone, Context, Panel

from ....scene import models
from ....ui.panels import Sidebar
from .. import keywords
from ..panels import Part, draw_settings
from . import display


def _active_node(context: Context) -> Bone | None:
    model, item = models.find_active(context), context.view_layer.objects.active
    if not (model and model.rig and item) or model.rig.mode == "EDIT":
        return None
    return model.rig.data.bones.active if item == model.rig else display.bone_of(model.rig, item)


class OLDBONES_PT_nwn_node(Part, Sidebar, Panel):
    bl_label = "Node"

    def draw(self, context: Context) -> None:
        bone = _active_node(context)
        if not bone:
            self.layout.label(text="Select a mesh, lamp or bone")
            return
        self.layout.label(text=bone.name, icon="BONE_DATA")
        self.layout.prop(bone.oldbones_nwn, "node_type")
        draw_settings(self.layout, bone, bone.oldbones_nwn.node_type)


class OLDBONES_PT_nwn_keyed(Part, Sidebar, Panel):
    bl_label = "Keyed Values"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        bone = _active_node(context)
        return bool(bone and any(s.keyable for s in keywords.of(bone.oldbones_nwn.node_type)))

    def draw(self, context: Context) -> None:
        bone, rig = _active_node(context), models.require_active(context).rig
        self.layout.use_property_split = True
        posed = rig.pose.bones[bone.name] if rig and bone else {}
        for setting in keywords.of(bone.oldbones_nwn.node_type if bone else ""):
            if setting.keyable and setting.name in posed:
                self.layout.prop(posed, f'["{setting.name}"]', text=setting.name)
