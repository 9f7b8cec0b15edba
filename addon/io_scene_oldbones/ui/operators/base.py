"""Gives our operators their base classes, which report errors and warnings."""

from collections.abc import Callable, Iterable
from pathlib import Path

import bpy
from bpy.types import ID, Context, Event, Operator

from oldbones import Error, _archives
from oldbones._errors import printable

from ...blender import undo
from ...blender.overrides import without_cycle_search
from ...blender.steps import Steps, Work, finish
from ...scene import models

# Work that takes longer than so many seconds lets Blender draw in between.
_PATIENCE = 0.4


class Reporting(Operator):
    """Turns our errors into reports, which in a script Blender raises."""

    def run(self, context: Context) -> Iterable[str] | None:
        """Does the work, and returns its warnings."""
        raise NotImplementedError

    def changed(self, model: models.SceneModel) -> Iterable[ID | None]:
        """Returns the data-blocks that the operator changes for good, which must not be linked."""
        return ()

    def execute(self, context: Context) -> set[str]:
        def work() -> set[str]:
            if model := models.find_active(context):
                models.require_local(*self.changed(model))
            if is_step := "UNDO" in self.bl_options:
                undo.keep_frame(context)
            self.warn(self.run(context) or ())
            if is_step:
                undo.complete_step(context)
            return {"FINISHED"}

        return self.attempt(work)

    def attempt(self, work: Callable[[], set[str]]) -> set[str]:
        try:
            with without_cycle_search():
                return work()
        except Error as error:
            self.report({"ERROR"}, printable(str(error)))
            return {"CANCELLED"}

    def inform(self, text: str) -> None:
        self.report({"INFO"}, printable(text))

    def report_written(self, paths: list[Path], details: str = "") -> None:
        inside = _archives.split(paths[0]) if paths else None
        place = f" into {inside.archive}" if inside else ""
        self.inform(f"Exported {', '.join(path.name for path in paths)}{place}{details}")

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.report({"WARNING"}, printable(warning))


class Cancellable(Reporting):
    """Does long work. Started by hand, it shows progress in the status bar, and Esc stops it."""

    def steps(self, context: Context) -> Steps[None]:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        finish(self.steps(context))

    def _advance(self, seconds: float) -> set[str]:
        return self.attempt(
            lambda: {"FINISHED" if self._work.advance(seconds) else "RUNNING_MODAL"}
        )

    def execute(self, context: Context) -> set[str]:
        if bpy.app.background or not self.options.is_invoke:
            return super().execute(context)
        self._work = Work(self.steps(bpy.context))
        status = self._advance(_PATIENCE)
        if "RUNNING_MODAL" in status:
            self._timer = context.window_manager.event_timer_add(0.001, window=context.window)
            context.window_manager.modal_handler_add(self)
        return status

    def modal(self, context: Context, event: Event) -> set[str]:
        """Takes all events, since the scene must not be edited while it is played."""
        status = {"CANCELLED" if event.type == "ESC" else "RUNNING_MODAL"}
        try:
            if event.type == "ESC":
                self.inform("Cancelled; nothing was written")
            elif event.type == "TIMER":
                status = {"CANCELLED"}
                status = self._advance(_PATIENCE / 2)
                context.workspace.status_text_set(
                    f"{self.bl_label}: {self._work.share:.0%}. Esc cancels"
                )
        finally:
            if "RUNNING_MODAL" not in status:
                self.cancel(context)
        return status

    def cancel(self, context: Context) -> None:
        """Also runs if the file dialog is closed, before there is any work."""
        if hasattr(self, "_timer"):
            self._work.steps.close()
            context.window_manager.event_timer_remove(self._timer)
            context.workspace.status_text_set(None)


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
