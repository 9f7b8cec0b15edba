"""Draws the sidebar's panel for Picotron."""

from bpy.types import Context, Panel

from ...scene import models
from ...scene.clips import clip_fps
from ...ui.panels import OfModel


class OLDBONES_PT_picotron(OfModel, Panel):
    bl_label = "Picotron"

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if model.game != "picotron":
            layout.operator("oldbones.render_sprites", icon="RENDER_ANIMATION")
            return
        if not (model.rig and model.action):
            layout.label(text="Add a clip to place sprites in")
            return
        rate = model.action.oldbones.rate or clip_fps(model.action, context.scene)
        text = f"Ticks a Frame: {60 / rate:.3g}"
        layout.operator("oldbones.set_ticks", text=text, icon="TIME").ticks = round(60 / rate)
        layout.operator("oldbones.add_sprite", icon="ADD")
        for bone in reversed(model.rig.pose.bones):
            if bone.get("sprite", -1) >= 0:
                row = layout.row(align=True)
                row.label(text=f"{bone.name}: sprite {bone['sprite']:.0f}")
                for tool, icon in (("move", "VIEW_PAN"), ("swap", "IMAGE_DATA"), ("remove", "X")):
                    row.operator(f"oldbones.{tool}_sprite", text="", icon=icon).layer = bone.name
