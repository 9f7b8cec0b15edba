"""Asks whose version to keep where both Blender and the file have changed a part."""

import json
from types import SimpleNamespace

from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Event

from ...blender.steps import Steps
from .base import Cancellable
from .exporting import IF_CHANGED, exporter_named

_LISTED = 12


class OLDBONES_OT_settle_conflict(Cancellable):
    """Export again, with one side's version of the parts that both have changed"""

    bl_idname = "oldbones.settle_conflict"
    bl_label = "Not Exported: Changed Both Here and in the File"
    bl_options = {"INTERNAL"}

    exporter: StringProperty(description="The idname of the exporter that was stopped")
    chosen: StringProperty(description="Its properties, as JSON")
    parts: StringProperty(description="The parts that both have changed, one a line")
    # This default loses nothing: your own version is still in the scene.
    if_changed: EnumProperty(
        name="Keep",
        description="Whose version of these parts the file gets",
        items=IF_CHANGED[1:3],
        default="FILE",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self, width=400, confirm_text="Export")

    def draw(self, _: Context) -> None:
        parts, column = self.parts.split("\n"), self.layout.column(align=True)
        for part in parts[:_LISTED]:
            column.label(text=part[:1].upper() + part[1:], icon="ERROR", translate=False)
        if len(parts) > _LISTED:
            column.label(text=f"And {len(parts) - _LISTED} more", icon="BLANK1")
        self.layout.prop(self, "if_changed", expand=True)

    def steps(self, context: Context) -> Steps[None]:
        chosen = json.loads(self.chosen) | {"if_changed": self.if_changed}
        return exporter_named(self.exporter).export(context, SimpleNamespace(**chosen), self)
