"""Draws the sidebar's panel for Picotron, and its entry in the Render menu."""

from bpy.types import Context, Menu, Panel

from ...scene import models
from ...scene.clips import clip_fps
from ...ui.panels import OfModel


def draw_menu(menu: Menu, _: Context) -> None:
    menu.layout.separator()
    text = "Render to Picotron Sprites..."
    menu.layout.operator("oldbones.render_sprites", text=text, icon="RENDER_ANIMATION")


class OLDBONES_PT_picotron(OfModel, Panel):
    bl_label = "Picotron"
    suits = staticmethod(lambda model: model.game == "picotron")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if not (model.rig and model.action):
            layout.label(text="Add a clip to place sprites in")
            return
        rate = model.action.oldbones.rate or clip_fps(model.action, context.scene)
        ticks = max(round(60 / rate), 1)
        text = f"Ticks a Frame: {ticks}"
        layout.operator("oldbones.set_ticks", text=text, icon="TIME").ticks = ticks
        layout.operator("oldbones.add_sprite", icon="ADD")
        # An empty layer keeps its row, so that the buttons stay where they are as the clip plays.
        for bone in (each for each in reversed(model.rig.pose.bones) if "sprite" in each):
            row, sprite = layout.row(align=True), round(bone["sprite"])
            row.enabled = sprite >= 0
            text = f"{bone.name}: sprite {sprite}" if sprite >= 0 else f"{bone.name}: empty"
            row.label(text=text, translate=False)
            for tool, icon in (("move", "VIEW_PAN"), ("swap", "IMAGE_DATA"), ("remove", "X")):
                row.operator(f"oldbones.{tool}_sprite", text="", icon=icon).layer = bone.name
