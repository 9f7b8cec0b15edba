"""Mends the findings of the sidebar's list that have a repair."""

from contextlib import suppress
from typing import Any

from bpy.props import IntProperty
from bpy.types import Context

from oldbones import Error
from oldbones._formats import writable

from ...scene import models, registry, scope
from ...scene.culprits import Culprit
from ...scene.models import SceneModel
from ...scene.reports import Entry, Report
from . import checking, report_list
from .base import Showing

_Key = tuple[str, str, str, str]


def _key_of(entry: Entry) -> _Key:
    """Returns what tells a finding from the others, which are its `Culprit`'s last fields."""
    return entry.code, entry.facts.kind, entry.facts.name, entry.file


def _repairable(report: Report) -> list[_Key]:
    return list(dict.fromkeys(_key_of(each) for each in report.entries if each.repair))


def _model_of(context: Context, report: Report) -> SceneModel:
    """Returns the report's model, with the objects that a repair may have added to it."""
    model = report.model()
    if not model:
        raise Error("the model that was checked is gone; check again")
    if not model.record:
        with suppress(Error):
            found = scope.find(context, "AUTO")
            if not set(found.objects).isdisjoint(model.objects):
                return found
        raise Error("other objects are active than those that were checked; check again")
    return model


def _check_again(context: Context, report: Report) -> Report:
    """Makes the report's model the active one, and checks it."""
    model, active = _model_of(context, report), models.find_active(context)
    if model.record and not (active and active.collection == model.collection):
        models.make_active(context, model)
    return checking.check(context, model, writable(report.format))


class OLDBONES_OT_repair(Showing):
    """Mend each finding that needs no choice of yours, and check again"""

    bl_idname = "oldbones.repair"
    bl_label = "Repair"

    finding: IntProperty(
        name="Finding",
        description="Its place in the list of findings, or -1 for all",
        default=-1,
        min=-1,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        entry = report_list.listed_entry(context, properties.finding)
        return str(entry.repair if entry else cls.__doc__)

    def _wanted(self, report: Report) -> tuple[str, ...] | None:
        """Returns the finding's key without its file, which an export does not tell."""
        if self.finding < 0:
            return None
        entry = report_list.entry_at(report, self.finding)
        if not entry.repair:
            raise Error(f"this one needs your choice: {entry.message}")
        return _key_of(entry)[:-1]

    def run(self, context: Context) -> list[str]:
        report = report_list.require_report(context)
        model = _model_of(context, report)
        models.require_local(model.collection, *model.objects, *(o.data for o in model.objects))
        wanted, repairs = self._wanted(report), registry.game_of(report.format).repairs
        # The list may be older than the last edit, and one repair may bring another fault to light.
        report, reasons = _check_again(context, report), dict[_Key, str]()
        while fresh := [
            key for key in _repairable(report) if key not in reasons and wanted in (None, key[:-1])
        ]:
            for key in fresh:
                culprit = Culprit(_model_of(context, report), *key)
                try:
                    self.warn(repairs[culprit.code].run(context, culprit) or ())
                    reasons[key] = "mend it as its finding says"
                except Error as error:
                    reasons[key] = str(error)
            report = _check_again(context, report)
        left = _repairable(report)
        self.inform(f"Repaired: {len(reasons.keys() - left)}; findings left: {len(report.entries)}")
        return [
            f'the repair of "{key[2]}" left its finding {key[0]}; {reason}'
            for key, reason in reasons.items()
            if key in left
        ]
