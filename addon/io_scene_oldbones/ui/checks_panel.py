"""Draws the list of findings."""

from typing import Any

from bpy.types import Context, Panel, UILayout, UIList

from ..scene import models
from .panels import Rows, Sidebar, draw_text


class OLDBONES_UL_findings(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, finding: Any) -> None:
        icon = "CANCEL" if finding.is_error else "ERROR"
        layout.label(text=f"{finding.name}: {finding.code}", icon=icon, translate=False)
        if finding.repair:
            layout.label(icon="TOOL_SETTINGS")


class OLDBONES_PT_checks(Sidebar, Panel):
    bl_label = "Checks"
    bl_order = 10

    def draw(self, context: Context) -> None:
        layout, state = self.layout, context.window_manager.oldbones
        model = models.find_active(context)
        row = layout.row(align=True)
        if model and model.record:
            row.operator("oldbones.check", icon="CHECKMARK")
        row.operator_menu_enum("oldbones.check", "format", text="Check For")
        if state.checked:
            layout.label(text=f"{state.checked}: {len(state.findings) or 'nothing'} found")
        if state.findings:
            layout.template_list(
                "OLDBONES_UL_findings", "", state, "findings", state, "finding_index", rows=3
            )
            chosen = min(max(state.finding_index, 0), len(state.findings) - 1)
            draw_text(layout, context, state.findings[chosen].message)
            row = layout.row(align=True)
            if state.findings[chosen].repair:
                row.operator("oldbones.repair", icon="TOOL_SETTINGS").finding = chosen
            if any(each.repair for each in state.findings):
                row.operator("oldbones.repair", text="Repair All")
