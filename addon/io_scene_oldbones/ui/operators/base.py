"""Gives our operators their base classes, which report errors and warnings."""

from collections.abc import Iterable
from pathlib import Path

from bpy.types import ID, Context, Event, Operator

from oldbones import Error
from oldbones._errors import printable

from ...blender.overrides import without_cycle_search
from ...scene import models


class Reporting(Operator):
    """Turns our errors into reports, which in a script Blender raises."""

    def run(self, context: Context) -> Iterable[str] | None:
        """Does the work, and returns its warnings."""
        raise NotImplementedError

    def changed(self, model: models.SceneModel) -> Iterable[ID | None]:
        """Returns the data-blocks that the operator changes for good, which must not be linked."""
        return ()

    def execute(self, context: Context) -> set[str]:
        try:
            if model := models.find_active(context):
                models.require_local(*self.changed(model))
            with without_cycle_search():
                self.warn(self.run(context) or ())
        except Error as error:
            self.report({"ERROR"}, printable(str(error)))
            return {"CANCELLED"}
        return {"FINISHED"}

    def inform(self, text: str) -> None:
        self.report({"INFO"}, printable(text))

    def report_written(self, paths: list[Path], details: str = "") -> None:
        self.inform(f"Exported {', '.join(path.name for path in paths)}{details}")

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.report({"WARNING"}, printable(warning))


class Editing(Reporting):
    """Changes a model's clips or bones, which edit mode has its own copy of."""

    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("leave edit mode first")
        return not context.mode.startswith("EDIT")

    def changed(self, model: models.SceneModel) -> Iterable[ID | None]:
        return model.animated, model.action


class Showing(Editing):
    """Needs object or pose mode, like an edit, but changes no clip."""

    def changed(self, _: models.SceneModel) -> Iterable[ID | None]:
        return ()


class Dialog:
    """Asks for an operator's properties before it runs."""

    def invoke(self, context: Context, _: Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)
