"""Tells how an import or an export went: in the sidebar, in the status bar, and to a script."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context

from oldbones import Error
from oldbones._errors import printable
from oldbones._messages import Message, errors_first, facts_of

from ...scene import reports, scope
from ...scene.models import SceneModel
from ...scene.reports import Entry, counted
from . import report_list
from .base import Reporting

_WHERE = "see the sidebar"


def _is_by_hand(reporter: Reporting) -> bool:
    return reporter.options.is_invoke and not bpy.app.background


def tell_imported(
    context: Context, reporter: Reporting, name: str, model: SceneModel, warnings: list[str]
) -> None:
    """Lists a file's warnings. Those of its reader are the file's own faults, and don't pop up."""
    listed = _is_by_hand(reporter) and model.record
    own = [each for each in warnings if listed and isinstance(each, Message)]
    reporter.warn(f"{name}: {each}" for each in warnings if each not in own)
    if not (listed and warnings):
        return
    aged = (Message(w, facts_of(w)._replace(is_old=w in own)) for w in warnings)
    entries = [Entry.of(each, model.format) for each in aged]
    report = reports.keep(context, model, f"Imported {name}", model.format, entries)
    for each in own:
        reporter.inform(f"{name}: {each}")
    if own and report.tally:
        reporter.inform(f"{report.title}: {report.tally}; {_WHERE}")


def tell_refusal(context: Context, reporter: Reporting, chosen: Any, error: Error) -> None:
    """Lists the reason why nothing was written. The caller still raises it."""
    try:
        model = scope.find(context, chosen.scope, chosen.collection)
    except Error:
        return
    reports.keep(context, model, "Not exported", model.format, [report_list.refusal(error)])
    if _is_by_hand(reporter):
        report_list.reveal(context)
    report_list.redraw(context)


def tell_written(
    context: Context,
    reporter: Reporting,
    model: SceneModel,
    format: str,
    written: list[Path],
    warnings: list[str],
    details: str,
) -> None:
    """Lists the warnings. A script gets each of them, and an artist one line about them all.

    Nothing is reported as an error, which Blender would raise although the file is there.
    """
    warnings, name = errors_first(warnings), written[0].name
    entries = [Entry.of(each, format) for each in warnings]
    fails = any(each.is_error for each in entries)
    title = f"{name} fails in the game" if fails else f"Exported {name}"
    report = reports.keep(context, model, title, format, entries)
    by_hand = _is_by_hand(reporter)
    for each in warnings:
        facts = facts_of(each)
        if by_hand or (facts.is_old and facts.severity == "note"):
            reporter.inform(each)
        else:
            reporter.warn([each])
    count = report.count("warning")
    details += f"; warnings: {count}" if count else ""
    errors = f", but it fails in the game, with {counted(report.count('error'), 'error')}"
    reporter.report_written(written, (errors if fails else "") + details)
    if by_hand and report.tally:
        # The status bar shows the last report, and after a file dialog a warning also pops up.
        reporter.report({"WARNING"}, printable(f"{title}: {report.tally}; {_WHERE}"))
        report_list.reveal(context)
    report_list.redraw(context)
