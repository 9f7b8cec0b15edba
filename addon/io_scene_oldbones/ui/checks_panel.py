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
# This is the note of an export that only counts what a check lists.
_COUNT_OF_OLD = "the checks have"
# The list's popover is so many of Blender's units wide, and a sidebar's tabs and margins take more.
_POPOVER_UNITS, _POPOVER_WIDTH = 16, 18 * 20


def _wrapped(width: float, text: str, lines: int | None = None) -> list[str]:
    """Breaks a text for a panel that is so many pixels wide at a scale of 1."""
    return textwrap.wrap(text, max(int(width / 6.2) - 9, 12), max_lines=lines, placeholder="…")


def _sidebar_width(context: Context) -> float:
    return float(context.region.width / context.preferences.system.ui_scale)


def _draw_lines(layout: UILayout, lines: list[str]) -> None:
    column = layout.column(align=True)
    column.scale_y = 0.75
    for line in lines:
        column.label(text=line, translate=False)


def _heading(report: Report, row: list[int]) -> str:
    facts = report.entries[row[0]].facts
    count = report.count(facts.severity, row)
    word = f"old {facts.severity}" if facts.is_old and facts.severity != "note" else facts.severity
    if count > 1:
        return counted(count, word)
    return word.capitalize() + (f": {facts.name}" if facts.kind != "model" else "")


def _draw_buttons(layout: UILayout, entry: Entry, place: int) -> None:
    if entry.repair:
        layout.operator("oldbones.repair", text="", icon="TOOL_SETTINGS").finding = place
    if entry.code.startswith(_COUNT_OF_OLD):
        layout.operator("oldbones.check", text="", icon="CHECKMARK")
    else:
        layout.operator("oldbones.select_culprit", text="", icon=_SELECT).finding = place


def _draw_row(layout: UILayout, width: float, report: Report, row: list[int]) -> None:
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
        _draw_lines(box, _wrapped(width, shown.message, None if is_open else _LINES))
        if len(row) > 1:
            more = {"text": f"Show {len(row) - 1} more", "icon": "RIGHTARROW", "emboss": False}
            box.operator("oldbones.open_message", **more).finding = row[0]
        return
    start = max(row.index(report.selected) - _MOST_SHOWN + 1, 0) if report.selected in row else 0
    for place in row[start : start + _MOST_SHOWN]:
        entry = report.entries[place]
        box.separator(factor=0.5)
        if entry.facts.kind != "model" or entry.repair:
            line = box.row(align=True)
            line.label(text=entry.facts.name, translate=False)
            _draw_buttons(line, entry, place)
        _draw_lines(box, _wrapped(width, entry.message))
    if len(row) > _MOST_SHOWN:
        box.label(text=f"And {len(row) - _MOST_SHOWN} more")


def _draw_report(layout: UILayout, width: float, report: Report) -> None:
    top = layout.row()
    _draw_lines(top, _wrapped(width, f"{report.title}: {report.tally or 'no problems'}"))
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
        _draw_row(layout, width, report, row)
    if any(each.repair for each in report.entries):
        layout.operator("oldbones.repair", text="Repair All", icon="TOOL_SETTINGS")
    if notes:
        icon = "DOWNARROW_HLT" if report.shows_notes else "RIGHTARROW"
        text = counted(report.count("note"), "note")
        layout.operator("oldbones.show_notes", text=text, icon=icon, emboss=False)
    for row in notes if report.shows_notes else ():
        _draw_row(layout, width, report, row)


def draw_summary(layout: UILayout, context: Context) -> None:
    """Draws a button that opens the list, and its gravest message. Its height never changes."""
    report, column = reports.current(context), layout.column(align=True)
    text, icon, said = "Not checked yet", "NONE", "An export or a check says here what is wrong."
    gravest = report.entries[0] if report and report.tally else None
    if report:
        text, icon, said = report.tally or "No problems", "CHECKMARK", report.title
    if gravest and (gravest.is_error or not gravest.facts.is_old):
        icon, said = _ICONS[gravest.facts.severity], gravest.message
    elif gravest:
        icon = _ICONS["note"]
    if report and report.is_stale:
        # The button has room for one count.
        text, icon = f"{text.partition(',')[0]}, before edits", "TIME"
    button = column.row()
    button.alert = bool(gravest and gravest.is_error)
    button.popover("OLDBONES_PT_messages", text=text, icon=icon, translate=False)
    lines = column.column()
    lines.active = bool(report and not report.is_stale)
    _draw_lines(lines, [*_wrapped(_sidebar_width(context), said, 2), ""][:2])


def _draw_checks(layout: UILayout, context: Context, width: float) -> None:
    model, row = models.find_active(context), layout.row(align=True)
    if model and model.record:
        row.operator("oldbones.check", icon="CHECKMARK")
    row.operator_menu_enum("oldbones.check", "format", text="Check For")
    if report := reports.current(context):
        _draw_report(layout, width, report)


class OLDBONES_PT_messages(Panel):
    """List what the last export or check has said, as the Checks panel at the sidebar's end does"""

    bl_label = "Messages"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = _POPOVER_UNITS

    def draw(self, context: Context) -> None:
        _draw_checks(self.layout, context, _POPOVER_WIDTH)


class OLDBONES_PT_checks(Sidebar, Panel):
    """Comes last, where its list can grow without moving a button."""

    bl_label = "Checks"
    bl_order = 1

    def draw_header_preset(self, context: Context) -> None:
        """Shows the gravest count also while the panel is closed."""
        report = reports.current(context)
        if report and report.tally:
            severity = report.entries[0].facts.severity
            self.layout.alert = severity == "error"
            self.layout.label(text=f"{report.count(severity)}  ", icon=_ICONS[severity])

    def draw(self, context: Context) -> None:
        _draw_checks(self.layout, context, _sidebar_width(context))
