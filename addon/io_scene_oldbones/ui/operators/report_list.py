"""Works the sidebar's list of messages: opens its rows, selects culprits, and brings it up."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import bpy
from bpy.props import IntProperty
from bpy.types import Context

from oldbones import Error
from oldbones._errors import printable
from oldbones._formats import FORMATS
from oldbones._messages import Facts

from ...blender.hierarchy import select_bone
from ...scene import models, playback, registry, reports, stored, whole_model
from ...scene.culprits import Culprit
from ...scene.models import SceneModel
from ...scene.names import displayable
from ...scene.reports import Entry, Report
from ..panels import Sidebar
from .base import Reporting, Showing


def refusal(error: Error) -> Entry:
    """Returns the reason why a model can't be written, as an entry."""
    kind, name = error.culprit or ("model", "")
    facts = Facts(code="refused", kind=kind, name=displayable(name), severity="error")
    return Entry(printable(displayable(error.reason)), facts)


def require_report(context: Context) -> Report:
    report = reports.current(context)
    if not report:
        raise Error("nothing has been checked that is still there; check a model first")
    return report


def entry_at(report: Report, place: int) -> Entry:
    if place >= len(report.entries):
        raise Error(f"there is no finding {place}; the list has {len(report.entries)}")
    return report.entries[place]


def listed_entry(context: Context, place: int) -> Entry | None:
    """Returns the entry that a tooltip is for."""
    report = reports.current(context)
    return report.entries[place] if report and 0 <= place < len(report.entries) else None


def _turn_to(tab: str) -> None:
    """A sidebar knows its tabs only once it has been drawn."""
    for window in bpy.context.window_manager.windows:
        for area in (each for each in window.screen.areas if each.type == "VIEW_3D"):
            for region in (each for each in area.regions if each.type == "UI" and each.width > 1):
                if not region.is_property_readonly("active_panel_category"):
                    region.active_panel_category = tab
                    region.tag_redraw()


def redraw(context: Context) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def reveal(context: Context, tab: str = Sidebar.bl_category) -> bool:
    """Opens the sidebar of the largest 3D view at a tab of ours. Returns whether there is one."""
    areas = (area for window in context.window_manager.windows for area in window.screen.areas)
    views = [area for area in areas if area.type == "VIEW_3D"]
    if views:
        max(views, key=lambda area: area.width * area.height).spaces.active.show_region_ui = True
        bpy.app.timers.register(partial(_turn_to, tab), first_interval=0.3)
    return bool(views)


def _first(named: list[Any], candidates: Sequence[Any], index: int) -> Any:
    """Returns the culprit by its name if the format keeps names, or else by its index."""
    return next(iter(named), candidates[index] if 0 <= index < len(candidates) else None)


def _owner_of(model: SceneModel, name: str) -> SceneModel:
    """Returns the model of that name in the same wad, or else the given one."""
    holds_many = model.source and FORMATS[model.format].holds_many
    for collection in bpy.data.collections if holds_many and name else ():
        is_of_file = models.is_model(collection) and collection.oldbones.source == model.source
        if is_of_file and name == stored.peek(collection).get("name") != model.record.get("name"):
            return SceneModel.of(collection)
    return model


def _select(context: Context, model: SceneModel, entry: Entry) -> None:
    facts = entry.facts
    culprit = Culprit(model, facts.code, facts.kind, facts.name, entry.file or facts.model)
    chosen = holder = culprit.holder
    action = None
    if facts.kind == "clip":
        actions, named = model.actions, culprit.actions()
        # A wad knows its clips by number alone.
        if model.format and FORMATS[model.format].holds_many and facts.position >= 0:
            actions, named = actions[facts.position : facts.position + 1], []
        action = _first(named, actions, 0 if len(actions) == 1 else facts.position)
    elif facts.kind == "object" and (item := context.view_layer.objects.get(facts.name)):
        chosen = SceneModel(None, [item])
    elif facts.kind == "node" and not culprit.bones() and culprit.objects():
        chosen = SceneModel(None, culprit.objects()[:1])
    elif facts.kind == "node" and holder.rig:
        if bone := _first(culprit.bones(), holder.rig.data.bones, facts.position):
            select_bone(holder.rig, bone)
    elif facts.kind in ("node", "mesh"):
        item = _first(culprit.meshes(), holder.meshes, facts.position)
        chosen = SceneModel(None, [item]) if item else holder
    elif facts.kind == "material":
        slots = {s.material: (o, s) for o in holder.meshes for s in o.material_slots if s.material}
        if material := _first(culprit.materials(), list(slots), facts.position):
            item, slot = slots[material]
            chosen, item.active_material_index = SceneModel(None, [item]), slot.slot_index
    if not all(item.name in context.view_layer.objects for item in chosen.objects):
        raise Error(f'"{chosen.name}" is not in this view layer; tick its collection first')
    is_whole = facts.kind == "model" and context.mode == "OBJECT"
    (whole_model.select if is_whole else models.make_active)(context, chosen)
    if action:
        playback.choose_clip(context, model.animated, action)
    if action and model.game and not action.library:
        registry.GAMES[model.game].choose_row(action, entry.message)


def _place_property() -> Any:
    return IntProperty(
        name="Finding", description="Its place in the list", min=0, options={"SKIP_SAVE"}
    )


class OLDBONES_OT_select_culprit(Showing):
    """Select the clip, bone, mesh or material that a message is about"""

    bl_idname = "oldbones.select_culprit"
    bl_label = "Select Culprit"

    finding: _place_property()

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        entry = listed_entry(context, properties.finding)
        if not entry or entry.facts.kind == "model":
            return "Select the model, since this is about all of it"
        return f'Select the {entry.facts.kind} "{printable(entry.facts.name)}"'

    def run(self, context: Context) -> None:
        report = require_report(context)
        entry = entry_at(report, self.finding)
        was_stale = report.is_stale
        if model := report.model():
            _select(context, _owner_of(model, entry.facts.model), entry)
        # Choosing a bone or a material has the model evaluated again, but is no edit.
        context.view_layer.update()
        report.selected, report.is_stale = self.finding, was_stale
        reports.pin(context, report)


class OLDBONES_OT_open_message(Reporting):
    """Show or hide all that a row of the list says"""

    bl_idname = "oldbones.open_message"
    bl_label = "Show All"
    bl_options = {"INTERNAL"}

    finding: _place_property()

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        entry = listed_entry(context, properties.finding)
        return entry.message if entry else ""

    def run(self, context: Context) -> None:
        require_report(context).opened ^= {self.finding}
        redraw(context)


class OLDBONES_OT_show_notes(Reporting):
    """Show or hide what is only information, or was in the file before"""

    bl_idname = "oldbones.show_notes"
    bl_label = "Notes"
    bl_options = {"INTERNAL"}

    def run(self, context: Context) -> None:
        report = require_report(context)
        report.shows_notes = not report.shows_notes
        redraw(context)


class OLDBONES_OT_clear_report(Reporting):
    """Empty this list. The next export or check fills it again"""

    bl_idname = "oldbones.clear_report"
    bl_label = "Clear List"
    bl_options = {"INTERNAL"}

    def run(self, context: Context) -> None:
        reports.dismiss(require_report(context))
        redraw(context)
