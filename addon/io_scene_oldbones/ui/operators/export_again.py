"""Repeats the active model's last export."""

from bpy.types import Context, OperatorProperties

from oldbones import Error

from ...blender.steps import Steps
from ...scene import destinations, models
from ...scene.names import displayable
from .base import Cancellable
from .exporting import exporter_named, with_defaults


class OLDBONES_OT_export_again(Cancellable):
    """Export the model into the same file as the last time, with the same options"""

    bl_idname = "oldbones.export_again"
    bl_label = "Export Again"

    @classmethod
    def description(cls, context: Context, _: OperatorProperties) -> str:
        model = models.find_active(context)
        last = destinations.recall(model.collection) if model else None
        return f"Export to {displayable(str(last.path))}, as the last time" if last else ""

    def steps(self, context: Context) -> Steps[None]:
        model = models.require_active(context)
        last = destinations.recall(model.collection)
        if not last:
            raise Error(f'"{model.name}" was not exported yet; use File > Export first')
        exporter = exporter_named(last.exporter)
        chosen = with_defaults(exporter, **last.chosen(), filepath=str(last.path))
        yield from exporter.export(context, chosen, self)
