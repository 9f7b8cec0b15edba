"""Runs the checks on what an export would write, and selects each culprit."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, PropertyGroup

from oldbones import Error, _core
from oldbones._errors import printable
from oldbones._formats import FORMATS

from ...blender.hierarchy import select_bone
from ...scene import models, playback, registry, scope
from ...scene.models import SceneModel
from ...scene.names import displayable, without_number
from . import exporting
from .base import Reporting

if TYPE_CHECKING:
    from oldbones._saving import Save


class OldbonesFinding(PropertyGroup):
    """Holds one row of the Checks panel. Its `name` is the culprit's."""

    is_error: BoolProperty()
    code: StringProperty()
    message: StringProperty()
    kind: StringProperty()
    index: IntProperty()


def _keep_findings(context: Context, model: SceneModel, save: "Save") -> None:
    written = save.read_back()
    found = _core.check(written, save.options)
    names = [each.name for each in _core.to_parts(written).models] if found else []
    own, rows = model.record.get("name"), context.window_manager.oldbones.findings
    for finding in sorted(found, key=lambda each: not each.is_error):
        if own not in names or names[finding.model] == own:
            row = rows.add()
            row.is_error, row.index = finding.is_error, finding.index
            for field in ("name", "code", "message", "kind"):
                setattr(row, field, displayable(getattr(finding, field)))


def _keep_refusal(context: Context, model: SceneModel, error: Error) -> None:
    """Lists the reason why the model can't be written as its only finding."""
    row = context.window_manager.oldbones.findings.add()
    row.is_error, row.code, row.message, row.index = True, "refused", printable(str(error)), -1
    row.kind, row.name = map(displayable, error.culprit or ("model", model.name))


def _culprit(candidates: list[Any], finding: OldbonesFinding) -> Any:
    """Finds the culprit by its name if the format keeps names, or else by its index."""
    for block in candidates:
        if without_number(block.name).lower() == finding.name.lower():
            return block
    return candidates[finding.index] if 0 <= finding.index < len(candidates) else None


def select_culprit(state: PropertyGroup, context: Context) -> None:
    if not 0 <= state.finding_index < len(state.findings) or context.mode.startswith("EDIT"):
        return
    finding = state.findings[state.finding_index]
    collection = bpy.data.collections.get(state.checked)
    if collection and models.is_model(collection):
        model = SceneModel.of(collection)
    else:
        try:
            model = scope.find(context, "AUTO")
        except Error:
            return  # It has been deleted since.
    if model.name != state.checked:
        return
    chosen, rig = model, model.rig
    if finding.kind == "clip":
        actions = model.actions
        # A wad knows its clips by number alone.
        if model.format and FORMATS[model.format].holds_many and finding.index >= 0:
            actions = actions[finding.index : finding.index + 1]
        if action := _culprit(actions, finding) or (actions[0] if len(actions) == 1 else None):
            playback.choose_clip(context, model.animated, action)
    elif finding.kind == "node" and rig and (bone := _culprit(rig.data.bones[:], finding)):
        select_bone(rig, bone)
    elif finding.kind in ("node", "mesh") and (item := _culprit(model.meshes, finding)):
        chosen = SceneModel(None, [item])
    elif finding.kind == "material":
        slots = {s.material: (o, s) for o in model.meshes for s in o.material_slots if s.material}
        if material := _culprit(list(slots), finding):
            item, slot = slots[material]
            chosen, item.active_material_index = SceneModel(None, [item]), slot.slot_index
    if all(item.visible_get() for item in chosen.objects) or chosen is model:
        models.make_active(context, chosen)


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
            model, state = scope.find(context, "AUTO"), context.window_manager.oldbones
            format = model.format if self.format == "MODEL" else self.format
            if format not in targets:
                raise Error(f'choose the game to check "{model.name}" for')
            state.findings.clear()
            state.checked = model.name
            try:
                _keep_findings(context, model, exporting.dry_run(context, model, format))
            except Error as error:
                _keep_refusal(context, model, error)

    return OLDBONES_OT_check
