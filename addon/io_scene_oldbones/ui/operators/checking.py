"""Runs the checks on what an export would write, selects each culprit, and repairs it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, PropertyGroup

from oldbones import Error, _core
from oldbones._errors import printable
from oldbones._formats import FORMATS

from ...blender.hierarchy import select_bone
from ...scene import models, playback, registry, scope
from ...scene.culprits import Culprit
from ...scene.models import SceneModel
from ...scene.names import displayable
from . import exporting
from .base import Reporting, Showing

if TYPE_CHECKING:
    from oldbones._saving import Save


class OldbonesFinding(PropertyGroup):
    """Holds one row of the Checks panel. Its `name` is the culprit's."""

    is_error: BoolProperty()
    code: StringProperty()
    message: StringProperty()
    kind: StringProperty()
    index: IntProperty()
    #: This is the name of the companion file that has the culprit, if it is not in the model's own.
    file: StringProperty()
    #: This says what its repair does, if it has one.
    repair: StringProperty()


def _keep_findings(context: Context, model: SceneModel, save: "Save") -> None:
    written = save.read_back()
    found = _core.check(written, save.options)
    parts = _core.to_parts(written).models if found else []
    own, rows = model.record.get("name"), context.window_manager.oldbones.findings
    is_one_of_many = any(each.name == own and not each.is_companion for each in parts)
    for finding in sorted(found, key=lambda each: not each.is_error):
        part = parts[finding.model]
        if not is_one_of_many or part.is_companion or part.name == own:
            row = rows.add()
            row.is_error, row.index = finding.is_error, finding.index
            row.file = displayable(part.name) if part.is_companion else ""
            for field in ("name", "code", "message", "kind"):
                setattr(row, field, displayable(getattr(finding, field)))
            repair = registry.game_of(save.format).repairs.get(finding.code)
            row.repair = repair.description if repair and repair.suits(row.kind, row.name) else ""


def _keep_refusal(context: Context, model: SceneModel, error: Error) -> None:
    """Lists the reason why the model can't be written as its only finding."""
    row = context.window_manager.oldbones.findings.add()
    row.is_error, row.code, row.message, row.index = True, "refused", printable(str(error)), -1
    row.kind, row.name = map(displayable, error.culprit or ("model", model.name))


def _check(context: Context, model: SceneModel, format: str) -> None:
    state = context.window_manager.oldbones
    state.findings.clear()
    state.checked, state.checked_for = model.name, format
    try:
        _keep_findings(context, model, exporting.dry_run(context, model, format))
    except Error as error:
        _keep_refusal(context, model, error)


def _checked_model(context: Context) -> SceneModel | None:
    """Returns the model that the findings are about, unless it has been deleted since."""
    name = context.window_manager.oldbones.checked
    collection = bpy.data.collections.get(name)
    if collection and models.is_model(collection):
        return SceneModel.of(collection)
    try:
        model = scope.find(context, "AUTO")
    except Error:
        return None
    return model if model.name == name else None


def _culprit_of(model: SceneModel, finding: OldbonesFinding) -> Culprit:
    return Culprit(model, finding.code, finding.kind, finding.name, finding.file)


def _first(named: list[Any], candidates: Sequence[Any], index: int) -> Any:
    """Returns the culprit by its name if the format keeps names, or else by its index."""
    return next(iter(named), candidates[index] if 0 <= index < len(candidates) else None)


def select_culprit(state: PropertyGroup, context: Context) -> None:
    if not 0 <= state.finding_index < len(state.findings) or context.mode.startswith("EDIT"):
        return
    finding, model = state.findings[state.finding_index], _checked_model(context)
    if not model:
        return
    culprit = _culprit_of(model, finding)
    chosen = holder = culprit.holder
    if finding.kind == "clip":
        actions, named = model.actions, culprit.actions()
        # A wad knows its clips by number alone.
        if model.format and FORMATS[model.format].holds_many and finding.index >= 0:
            actions, named = actions[finding.index : finding.index + 1], []
        if action := _first(named, actions, 0 if len(actions) == 1 else finding.index):
            playback.choose_clip(context, model.animated, action)
    elif finding.kind == "node" and not culprit.bones() and culprit.objects():
        chosen = SceneModel(None, culprit.objects()[:1])
    elif finding.kind == "node" and holder.rig:
        if bone := _first(culprit.bones(), holder.rig.data.bones, finding.index):
            select_bone(holder.rig, bone)
    elif finding.kind in ("node", "mesh"):
        item = _first(culprit.meshes(), holder.meshes, finding.index)
        chosen = SceneModel(None, [item]) if item else holder
    elif finding.kind == "material":
        slots = {s.material: (o, s) for o in holder.meshes for s in o.material_slots if s.material}
        if material := _first(culprit.materials(), list(slots), finding.index):
            item, slot = slots[material]
            chosen, item.active_material_index = SceneModel(None, [item]), slot.slot_index
    if chosen is holder or all(item.visible_get() for item in chosen.objects):
        models.make_active(context, chosen)


def _repairable(context: Context, model: SceneModel) -> dict[tuple[str, ...], Culprit]:
    """Returns the culprit of each finding that has a repair, by what tells it from the others."""
    findings = context.window_manager.oldbones.findings
    culprits = (_culprit_of(model, each) for each in findings if each.repair)
    return {culprit[1:]: culprit for culprit in culprits}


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
        findings = context.window_manager.oldbones.findings
        is_listed = 0 <= properties.finding < len(findings)
        return str(findings[properties.finding].repair if is_listed else cls.__doc__)

    def _wanted(self, context: Context, model: SceneModel) -> tuple[str, ...] | None:
        findings = context.window_manager.oldbones.findings
        if self.finding < 0:
            return None
        if self.finding >= len(findings):
            raise Error(f"there is no finding {self.finding}; the list has {len(findings)}")
        finding = findings[self.finding]
        if not finding.repair:
            raise Error(f"this one needs your choice: {finding.message}")
        return _culprit_of(model, finding)[1:]

    def _check_again(self, context: Context) -> dict[tuple[str, ...], Culprit]:
        """Makes the checked model the active one, checks it, and returns what can be repaired."""
        model = _checked_model(context)
        if not model:
            raise Error("the model that was checked is gone; check again")
        active = models.find_active(context)
        if model.record and not (active and active.collection == model.collection):
            models.make_active(context, model)
        _check(context, model, context.window_manager.oldbones.checked_for)
        return _repairable(context, model)

    def run(self, context: Context) -> list[str]:
        state = context.window_manager.oldbones
        model = _checked_model(context) if state.checked else None
        if not model:
            raise Error("nothing has been checked that is still there; check a model first")
        models.require_local(model.collection, *model.objects, *(o.data for o in model.objects))
        wanted, repairs = self._wanted(context, model), registry.game_of(state.checked_for).repairs
        # The list may be older than the last edit, and one repair may bring another fault to light.
        left, reasons = self._check_again(context), dict[tuple[str, ...], str]()
        while fresh := [key for key in left if key not in reasons and wanted in (None, key)]:
            for key in fresh:
                # An earlier repair may have added objects to the model, or removed some.
                culprit = left[key]._replace(model=_checked_model(context) or model)
                try:
                    self.warn(repairs[culprit.code].run(context, culprit) or ())
                    reasons[key] = "mend it as its finding says"
                except Error as error:
                    reasons[key] = str(error)
            left = self._check_again(context)
        self.inform(f"Repaired: {len(reasons.keys() - left)}; findings left: {len(state.findings)}")
        return [
            f'the repair of "{left[key].name}" left its finding {left[key].code}; {reason}'
            for key, reason in reasons.items()
            if key in left
        ]


def check_operator() -> type:
    """Makes the operator, whose choices are known only once the games are in the registry."""
    targets = registry.targets()
    games = [(name, each.label, "") for name, each in targets.items() if each.label]

    class OLDBONES_OT_check(Reporting):
        """List what the game would not play as it is meant. Nothing is written"""

        bl_idname = "oldbones.check"
        bl_label = "Check"

        format: EnumProperty(
            name="For", items=[("MODEL", "Its Own Game", ""), *games], options={"SKIP_SAVE"}
        )

        def run(self, context: Context) -> None:
            model = scope.find(context, "AUTO")
            format = model.format if self.format == "MODEL" else self.format
            if format not in targets:
                raise Error(f'choose the game to check "{model.name}" for')
            _check(context, model, format)

    return OLDBONES_OT_check
