"""Draws the match between the active model's bones and another armature's."""

from operator import attrgetter

from bpy.types import Context, Panel, PropertyGroup, UILayout, UIList

from ..scene import bone_match, models
from .panels import OfModel, Rows, draw_text


class OLDBONES_UL_pairs(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: PropertyGroup) -> None:
        source = bone_match.armature_named(row.id_data.oldbones_match.source)
        split = layout.split(factor=0.4, align=True)
        name = split.row()
        name.active = bool(row.source)
        name.label(text=row.name, translate=False)
        if source:
            split.prop_search(row, "source", source.data, "bones", text="", icon="BONE_DATA")


class OLDBONES_PT_retarget(OfModel, Panel):
    bl_label = "Retarget"
    bl_options = {"DEFAULT_CLOSED"}
    suits = attrgetter("rig")

    def draw(self, context: Context) -> None:
        layout = self.layout
        match = models.require_rig(models.require_active(context)).data.oldbones_match
        layout.prop(match, "source", icon="ARMATURE_DATA")
        source = bone_match.armature_named(match.source)
        if not source:
            text = (
                "Import a clip, click the model that is to get it, and choose the clip's armature."
            )
            draw_text(layout, context, text)
            return
        layout.template_list("OLDBONES_UL_pairs", "", match, "pairs", match, "index", rows=8)
        if not match.bones(source):
            draw_text(layout, context, "No bone is matched. Choose what each is to follow.")
        row = layout.row(align=True)
        row.operator("oldbones.match_bones", text="Match Again")
        row.operator("oldbones.load_match", text="", icon="FILE_FOLDER")
        row.operator("oldbones.save_match", text="", icon="FILE_TICK")
        layout.operator("oldbones.retarget", text="Retarget Actions...", icon="ACTION")
