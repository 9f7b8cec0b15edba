"""Runs the checks on what an export would write, and lists what they find."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bpy.props import EnumProperty
from bpy.types import Context

from oldbones import Error, _core
from oldbones._formats import writable
from oldbones._messages import Facts, Message, Severity, facts_of

from ...scene import registry, reports, scope
from ...scene.models import SceneModel
from ...scene.reports import Entry, Report
from . import exporting, report_list
from .base import Reporting

if TYPE_CHECKING:
    from oldbones._saving import Save


def _entries_of(model: SceneModel, save: "Save") -> Iterator[Entry]:
    """Yields all of the model's findings, old ones too, and what else an export would warn of."""
    written = save.read_back()
    found = _core.check(written, save.options)
    parts = _core.to_parts(written).models if found else []
    own = model.record.get("name")
    is_one_of_many = any(each.name == own and not each.is_companion for each in parts)
    before = _core.check(save.base, save.options) if found and save.base else []
    old, elsewhere = {each.message for each in before}, list[str]()
    for each in found:
        part = parts[each.model]
        if is_one_of_many and not (part.is_companion or part.name == own):
            elsewhere.append(part.name)
            continue
        facts = Facts(each.code, each.kind, each.name, position=each.index, is_finding=True)
        severity: Severity = "error" if each.is_error else "warning"
        facts = facts._replace(severity=severity, is_old=each.message in old)
        file = part.name if part.is_companion else ""
        yield Entry.of(Message(each.message, facts), save.format, file)
    for name, count in Counter(elsewhere).items():
        text = f"{name}, of the same file, has {reports.counted(count, 'finding')} of its own"
        yield Entry.of(Message(text, Facts("elsewhere", severity="note", model=name)), save.format)
    for warning in save.encode().warnings:
        facts = facts_of(warning)
        if not (facts.is_finding or facts.severity == "note"):
            yield Entry.of(warning, save.format)


def check(context: Context, model: SceneModel, format: str) -> Report:
    """Checks the model, which is the active one, and makes that its report."""
    try:
        entries = list(_entries_of(model, exporting.dry_run(context, model, format)))
    except Error as error:
        entries = [report_list.refusal(error)]
    # A format that is only another encoding of its game's first has no label.
    targets = registry.game_of(format).targets
    label = targets[format].label or next(iter(targets.values())).label
    return reports.keep(context, model, f"Checked for {label}", format, entries)


def check_operator() -> type:
    """Makes the operator, whose choices are known only once the games are in the registry."""
    targets = registry.targets()
    games = [
        (name, each.label, f"Check it as if it were exported for {each.label}")
        for name, each in targets.items()
        if each.label
    ]

    class OLDBONES_OT_check(Reporting):
        """List what the game would not play as it is meant. Nothing is written"""

        bl_idname = "oldbones.check"
        bl_label = "Check"

        format: EnumProperty(
            name="For",
            description="The game whose rules and limits count",
            items=[("MODEL", "Its Own Game", "The one it was imported from or made for"), *games],
            options={"SKIP_SAVE"},
        )

        def run(self, context: Context) -> None:
            model = scope.find(context, "AUTO")
            own = model.format and writable(model.format)
            format = own if self.format == "MODEL" else self.format
            if format not in targets:
                raise Error(f'choose the game to check "{model.name}" for')
            report = check(context, model, format)
            self.inform(f'Checked "{model.name}": {report.tally or "nothing found"}')
            report_list.redraw(context)

    return OLDBONES_OT_check
