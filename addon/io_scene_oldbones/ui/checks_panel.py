"""Draws what the active model's last export or check has said."""

import textwrap

from bpy.types import Context, Panel, UILayout

from ..scene import models, reports
from ..scene.reports import Entry, Report, counted
from .panels import Sidebar

_ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "INFO"}
_SELECT = "RESTRICT_SELECT_OFF"
# A closed row shows so many lines, and an open one so many of its messages.
_LINES, _MOST_SHOWN = 3, 8


def _draw_text(layout: UILayout, context: Context, text: str, lines: int | None = None) -> None:
    letters = max(int(context.region.width / (6.2 * context.preferences.system.ui_scale)) - 9, 12)
    column = layout.column(align=True)
    column.scale_y = 0.75
    for line in textwrap.wrap(text, letters, max_lines=lines, placeholder="…"):
        column.label(text=line, translate=False)


def _heading(report: Report, row: list[int]) -> str:
    facts = report.entries[row[0]].facts
    count = report.count(facts.severity, row)
    word = f"old {facts.severity}" if facts.is_old and facts.is_finding else facts.severity
    if count > 1:
        return counted(count, word)
    return word.capitalize() + (f": {facts.name}" if facts.kind != "model" else "")


def _draw_buttons(layout: UILayout, entry: Entry, place: int) -> None:
    if entry.repair:
        layout.operator("oldbones.repair", text="", icon="TOOL_SETTINGS").finding = place
    layout.operator("oldbones.select_culprit", text="", icon=_SELECT).finding = place


def _draw_row(layout: UILayout, context: Context, report: Report, row: list[int]) -> None:
    first, is_open = report.entries[row[0]], row[0] in report.opened
    box = layout.box().column(align=True)
    top = box.row(align=True)
    title = top.row(align=True)
    title.alert = first.is_error
    title.operator(
        "oldbones.open_message",
        text=_heading(report, row),
        icon=_ICONS[first.facts.severity],
        depress=is_open,
        translate=False,
    ).finding = row[0]
    # Each click on a row of several goes on to its next culprit.
    place = report.selected + 1 if report.selected in row[:-1] else row[0]
    _draw_buttons(top, report.entries[place], place)
    if not is_open or len(row) == 1:
        shown = report.entries[report.selected] if report.selected in row else first
        _draw_text(box, context, shown.message, None if is_open else _LINES)
        return
    start = max(row.index(report.selected) - _MOST_SHOWN + 1, 0) if report.selected in row else 0
    for place in row[start : start + _MOST_SHOWN]:
        entry = report.entries[place]
        box.separator(factor=0.5)
        if entry.facts.kind != "model" or entry.repair:
            line = box.row(align=True)
            line.label(text=entry.facts.name, translate=False)
            _draw_buttons(line, entry, place)
        _draw_text(box, context, entry.message)
    if len(row) > _MOST_SHOWN:
        box.label(text=f"And {len(row) - _MOST_SHOWN} more")


def _draw_report(layout: UILayout, context: Context, report: Report) -> None:
    top = layout.row()
    _draw_text(top, context, f"{report.title}: {report.tally or 'no problems'}")
    top.operator("oldbones.clear_report", text="", icon="X", emboss=False)
    # This line always has its place, so that an edit moves no button.
    state = layout.row()
    state.scale_y, state.active = 0.75, report.is_stale
    if report.is_stale:
        state.label(text="The scene has changed since", icon="TIME")
    else:
        state.label(text="No edit since", icon="BLANK1")
    notes = [row for row in report.rows if report.entries[row[0]].facts.severity == "note"]
    for row in report.rows[: len(report.rows) - len(notes)]:
        _draw_row(layout, context, report, row)
    if any(each.repair for each in report.entries):
        layout.operator("oldbones.repair", text="Repair All", icon="TOOL_SETTINGS")
    if notes:
        icon = "DOWNARROW_HLT" if report.shows_notes else "RIGHTARROW"
        text = counted(report.count("note"), "note")
        layout.operator("oldbones.show_notes", text=text, icon=icon, emboss=False)
    for row in notes if report.shows_notes else ():
        _draw_row(layout, context, report, row)


class OLDBONES_PT_checks(Sidebar, Panel):
    """Follows the Model panel, so that an export's messages show without scrolling."""

    bl_label = "Checks"

    def draw_header_preset(self, context: Context) -> None:
        """Shows the gravest count also while the panel is closed."""
        report = reports.current(context)
        if report and report.tally:
            severity = report.entries[0].facts.severity
            self.layout.alert = severity == "error"
            self.layout.label(text=f"{report.count(severity)}  ", icon=_ICONS[severity])

    def draw(self, context: Context) -> None:
        model, row = models.find_active(context), self.layout.row(align=True)
        if model and model.record:
            row.operator("oldbones.check", icon="CHECKMARK")
        row.operator_menu_enum("oldbones.check", "format", text="Check For")
        if report := reports.current(context):
            _draw_report(self.layout, context, report)
