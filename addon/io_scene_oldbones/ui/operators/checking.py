"""The checks, run on what an export would write, and the way to each culprit."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, PropertyGroup

from oldbones import Error, _core
from oldbones._errors import printable

from ...blender.hierarchy import select_bone
from ...scene import models, playback, preferences, scope, sources
from ...scene.models import SceneModel
from ...scene.names import displayable, without_number
from .. import exporters
from ..exporters import TARGETS
from .base import Reporting


class OldbonesFinding(PropertyGroup):
    """`name` is the culprit's."""

    is_error: BoolProperty()
    code: StringProperty()
    message: StringProperty()
    kind: StringProperty()
    index: IntProperty()


def _keep_findings(
    context: Context, model: SceneModel, path: Path, files: dict[str, bytes]
) -> None:
    """Reads the files back, because only they show what the game gets."""
    from oldbones._loading import Source, find_companions
    from oldbones._resolver import Resolver

    known = sources.companions_of(model.source) if model.source else {}
    known |= {name.lower(): data for name, data in files.items()}
    resolver = Resolver(path.parent, preferences.search_folders(context))
    needs = _core.needs(files[path.name], path.name, False)
    handle, _ = Source(path, files[path.name], find_companions(needs, resolver, known)).read()
    found = _core.check(handle)
    names = [each.name for each in _core.unpack(handle).models] if found else []
    own = model.record.get("name")
    state = context.window_manager.oldbones
    state.findings.clear()
    for finding in sorted(found, key=lambda each: not each.is_error):
        if own not in names or names[finding.model] == own:
            row = state.findings.add()
            row.is_error, row.index = finding.is_error, finding.index
            for field in ("name", "code", "message", "kind"):
                setattr(row, field, displayable(getattr(finding, field)))
    state.checked = model.name


def _keep_refusal(context: Context, model: SceneModel, message: str) -> None:
    """What can't be written is the only finding. Its culprit is the first part that it quotes."""
    state = context.window_manager.oldbones
    state.findings.clear()
    row, state.checked = state.findings.add(), model.name
    row.is_error, row.code, row.message, row.name = True, "refused", message, model.name
    bones = model.rig.data.bones if model.rig else ()
    parts = (("mesh", model.meshes), ("node", bones), ("clip", model.actions))
    kinds = {block.name: kind for kind, blocks in parts for block in blocks}
    quoted = [name for name in message.split('"')[1::2] if name in kinds and name != model.name]
    if quoted:
        row.name, row.kind = quoted[0], kinds[quoted[0]]


def _culprit(candidates: list[Any], finding: OldbonesFinding) -> Any:
    """By its name if the format keeps names, else by its place."""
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
            return  # it has been deleted since
    if model.name != state.checked:
        return
    chosen, rig = model, model.rig
    if finding.kind == "clip":
        target, actions = TARGETS.get(model.record.get("format", "")), model.actions
        if target and target.is_library:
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


class OLDBONES_OT_check(Reporting):
    """List what the game would not play as it is meant. Nothing is written"""

    bl_idname = "oldbones.check"
    bl_label = "Check"

    format: EnumProperty(
        name="For",
        items=[
            ("MODEL", "Its Own Game", ""),
            *((name, each.label, "") for name, each in TARGETS.items() if each.label),
        ],
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        model = scope.find(context, "AUTO")
        format = model.record.get("format", "") if self.format == "MODEL" else self.format
        if format not in TARGETS:
            raise Error(f'choose the game to check "{model.name}" for')
        try:
            _keep_findings(context, model, *exporters.dry_run(model, format))
        except Error as error:
            _keep_refusal(context, model, printable(str(error)))


CLASSES = (OLDBONES_OT_check,)
