"""What all our operators share."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bpy.types import ID, Context, Operator

from oldbones import Error
from oldbones._errors import printable

from ...scene import models

_listeners: list[tuple[list[str], list[Path]]] = []


@contextmanager
def listening(warnings: list[str], written: list[Path] | None = None) -> Iterator[None]:
    """Collects our operators' warnings and the files that they write, which Blender only prints."""
    _listeners.append((warnings, [] if written is None else written))
    try:
        yield
    finally:
        _listeners.pop()


@contextmanager
def _without_cycle_search() -> Iterator[None]:
    """Python would search all of Blender's objects for cycles as our records pile up."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def as_error(raised: Exception) -> Error:
    """Blender raises an operator's report with a prefix."""
    return Error(str(raised).strip().removeprefix("Error: "))


class Reporting(Operator):
    """Turns our errors into reports, which in a script Blender raises."""

    def run(self, context: Context) -> Iterable[str] | None:
        """Does the work, and returns its warnings."""
        raise NotImplementedError

    def changed(self, model: models.SceneModel) -> Iterable[ID | None]:
        """What it changes of the active model for good, which must not be linked."""
        return ()

    def execute(self, context: Context) -> set[str]:
        try:
            if model := models.find_active(context):
                models.require_local(*self.changed(model))
            with _without_cycle_search():
                self.warn(self.run(context) or ())
        except Error as error:
            self.report({"ERROR"}, printable(str(error)))
            return {"CANCELLED"}
        return {"FINISHED"}

    def inform(self, text: str) -> None:
        self.report({"INFO"}, printable(text))

    def report_written(self, paths: list[Path], details: str = "") -> None:
        if _listeners:
            _listeners[-1][1].extend(paths)
        self.inform(f"Exported {', '.join(path.name for path in paths)}{details}")

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            if _listeners:
                _listeners[-1][0].append(warning)
            else:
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
    """Needs the same as an edit, but changes no clip."""

    def changed(self, _: models.SceneModel) -> Iterable[ID | None]:
        return ()
