"""Draws the sidebar's first panel, which makes a model, says what it is and exports it."""

from bpy.types import Context, Panel, UILayout

from ..scene import destinations, models, registry, sizes
from .checks_panel import draw_summary
from .operators import viewing
from .operators.making import game_label
from .panels import Sidebar, draw_text


def _draw_offer(layout: UILayout, context: Context) -> None:
    text = "Select your objects, and choose their game and kind."
    draw_text(layout, context, models.refusal(context) or text)
    layout.menu("OLDBONES_MT_make_model", icon="ADD")
    layout.operator("import_scene.oldbones", text="Import a Model", icon="IMPORT")
    layout.operator("oldbones.browse", text="Browse a Game", icon="ASSET_MANAGER")


def _draw_kind(layout: UILayout, context: Context, model: models.SceneModel) -> None:
    kind = registry.kind_of(model.record)
    if not kind:
        return
    layout.menu("OLDBONES_MT_make_model", text=f"{game_label(kind)}: {kind.label}")
    layout.prop(model.home.oldbones, "scale")


def _draw_misfit(layout: UILayout, context: Context, model: models.SceneModel) -> None:
    if misfit := sizes.misfit(model):
        box = layout.box()
        draw_text(box, context, f"{misfit}.")
        box.operator("oldbones.fit_model", icon="FULLSCREEN_ENTER")


def _draw_export(row: UILayout, model: models.SceneModel) -> None:
    if exporter := registry.exporter_of(model.format):
        row.operator(exporter.bl_idname, text="Export...")
    again = row.row(align=True)
    again.enabled = bool(destinations.recall(model.collection))
    again.operator("oldbones.export_again", text="Again", icon="FILE_REFRESH")
    row.operator("oldbones.check")


class OLDBONES_PT_model(Sidebar, Panel):
    bl_label = "Model"

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.find_active(context)
        if not (model and model.record):
            _draw_offer(layout, context)
            if model:
                draw_summary(layout, context)
            return
        layout.label(text=model.name, icon="OUTLINER_COLLECTION", translate=False)
        row = layout.row(align=True)
        row.operator("oldbones.select_model", text="Select")
        row.operator("oldbones.frame_model", text="Frame")
        row.operator("oldbones.solo_model", depress=viewing.is_solo(context))
        _draw_kind(layout, context, model)
        _draw_export(layout.row(align=True), model)
        draw_summary(layout, context)
        _draw_misfit(layout, context, model)
