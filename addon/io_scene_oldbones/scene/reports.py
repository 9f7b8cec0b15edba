"""Keeps what each model's last export or check has said, for the sidebar to list.

It is kept outside Blender's data, so undo leaves it alone and no .blend file has it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy
from bpy.types import ID, Action, Context, Depsgraph, Object, Scene

from oldbones._errors import printable
from oldbones._messages import SEVERITIES, Facts, facts_of

from ..blender.nodes import image_nodes
from . import models, registry, settings
from .models import SceneModel
from .names import displayable

# All objects that are in no model share one report, under this key.
_LOOSE = 0


class Entry(NamedTuple):
    """Holds one message of a report."""

    message: str
    facts: Facts
    #: This is the name of the companion file that has the culprit, if a check has told it.
    file: str = ""
    #: This says what its repair does, if it has one.
    repair: str = ""

    @classmethod
    def of(cls, warning: str, format: str, file: str = "") -> "Entry":
        facts = facts_of(warning)
        facts = facts._replace(name=displayable(facts.name), model=displayable(facts.model))
        repair = registry.game_of(format).repairs.get(facts.code) if facts.is_finding else None
        effect = repair.description if repair and repair.suits(facts.kind, facts.name) else ""
        return cls(printable(displayable(warning)), facts, displayable(file), effect)

    @property
    def code(self) -> str:
        return self.facts.code

    @property
    def is_error(self) -> bool:
        return self.facts.severity == "error"


@dataclass
class Report:
    #: This says what was done, such as "Exported tris.md2".
    title: str
    format: str
    #: Errors come first, and like messages follow each other.
    entries: list[Entry]
    #: Each row has the places of like entries.
    rows: list[list[int]]
    #: These are the session ids of the model's collection, if it is a model, and of its objects.
    collection: int
    objects: set[int]
    #: These are the places of the entries that start an open row, and of the one selected last.
    opened: set[int] = field(default_factory=set)
    selected: int = -1
    shows_notes: bool = False
    is_stale: bool = False
    _watched: set[int] = field(default_factory=set)
    _outline: object = None
    _view: tuple[object, ...] = ()
    _choices: tuple[object, object] = ((), ())
    #: This has the settings that each clip had when it was first seen, by its session id.
    _clips: dict[int, object] = field(default_factory=dict)

    def model(self) -> SceneModel | None:
        """Returns the model as it is now, unless it has been deleted."""
        if self.collection != _LOOSE:
            found = (c for c in bpy.data.collections if c.session_uid == self.collection)
            return next((SceneModel.of(c) for c in found if models.is_model(c)), None)
        objects = [item for item in bpy.data.objects if item.session_uid in self.objects]
        return SceneModel(None, objects) if objects else None

    def count(self, severity: str, places: Iterable[int] | None = None) -> int:
        """Counts the messages of that severity, also those that were only counted."""
        chosen = self.entries if places is None else [self.entries[each] for each in places]
        return sum(1 + each.facts.unlisted for each in chosen if each.facts.severity == severity)

    @property
    def tally(self) -> str:
        """Returns a text such as "1 error, 2 warnings", or nothing."""
        old = self.count("warning", (i for i, e in enumerate(self.entries) if e.facts.is_old))
        new = self.count("warning") - old
        counts = ((self.count("error"), "error"), (new, "warning"), (old, "old warning"))
        return ", ".join(counted(count, word) for count, word in counts if count)


def counted(count: int, word: str) -> str:
    return f"{count} {word}{'' if count == 1 else 's'}"


_reports: dict[int, Report] = {}
# This has the report that was made or used last, under the key of the model that was active then.
_pinned: dict[int, Report] = {}


def _key_of(model: SceneModel | None) -> int:
    return model.collection.session_uid if model and model.collection and model.record else _LOOSE


def pin(context: Context, report: Report) -> None:
    """Shows the report with the active model, which need not be the one that it is about."""
    _pinned.clear()
    _pinned[_key_of(models.find_active(context))] = report


def current(context: Context) -> Report | None:
    """Returns the report that the sidebar shows."""
    key = _key_of(models.find_active(context))
    report = _pinned.get(key) or _reports.get(key)
    if not (report and (model := report.model())):
        return None
    report.is_stale = report.is_stale or _outline_of(model) != report._outline
    report.is_stale = report.is_stale or _has_new_settings(report, model.action)
    return report


def dismiss(report: Report) -> None:
    for kept in (_reports, _pinned):
        for key in [key for key, each in kept.items() if each is report]:
            del kept[key]


def _in_rows(entries: Iterable[Entry]) -> list[list[Entry]]:
    rows: dict[tuple[int, bool, str], list[Entry]] = {}
    for each in dict.fromkeys(entries):
        key = (SEVERITIES.index(each.facts.severity), each.facts.is_old, each.code)
        rows.setdefault(key, []).append(each)
    return [rows[key] for key in sorted(rows, key=lambda key: key[:2])]


def _outline_of(model: SceneModel) -> object:
    """Returns what tools change while they also show another clip or frame."""
    clips = [(each.name, each.frame_start, each.frame_end) for each in model.actions]
    return [item.name for item in model.objects], clips


def _stored_in(group: Any) -> dict[str, object]:
    """Returns the values that were set in a group of settings, without the mere choices."""
    found = dict[str, object]()
    for name in set(group.keys()) - set(getattr(group, "SHOWING", ())):
        value = group[name]
        if isinstance(value, list):
            value = [each.to_dict() for each in value]
        elif not isinstance(value, ID | int | float | str | None):
            value = value.to_dict() if hasattr(value, "to_dict") else list(value)
        # Blender makes an empty list, group or pointer when one is first read.
        if value not in ([], {}, None):
            found[name] = value
    return found


def _has_new_settings(report: Report, action: Action | None) -> bool:
    """Blender tells of no edit when a field with a setter of ours changes, as Frame Rate does."""
    if not action:
        return False
    markers = [(each.name, each.frame) for each in action.pose_markers]
    now = action.oldbones.rate, markers, list(map(_stored_in, settings.groups(action)))
    return bool(report._clips.setdefault(action.session_uid, now) != now)


def _view_of(model: SceneModel, scene: Scene) -> tuple[object, ...]:
    """Returns the clip, frame and modes, which have a model evaluated again without an edit."""
    action = model.action
    return action and action.session_uid, scene.frame_current, [o.mode for o in model.objects]


def _choices_of(model: SceneModel) -> tuple[object, object]:
    """Returns the settings that only choose what is shown, and the lengths of the lists among them.

    Blender tells of a change to one as it does of an edit. A group names them in its `SHOWING`.
    """
    chosen, lengths, action = [], [], model.action
    for block in filter(None, (action, model.collection)):
        for group in (block.oldbones, *settings.groups(block)):
            for name in getattr(group, "SHOWING", ()):
                chosen.append(getattr(group, name))
                if name.endswith("_index"):
                    lengths.append(len(getattr(group, name.removesuffix("_index"))))
    if action:
        chosen.append(action.pose_markers.active_index)
        lengths.append(len(action.pose_markers))
    return chosen, lengths


def _blocks_of(model: SceneModel) -> list[ID]:
    materials = {slot.material for item in model.objects for slot in item.material_slots} - {None}
    images = [node.image for material in materials for node in image_nodes(material)]
    found = (model.collection, *model.objects, *materials, *images, *model.actions)
    return [block for block in found if block]


def keep(
    context: Context, model: SceneModel, title: str, format: str, entries: Iterable[Entry]
) -> Report:
    """Makes these the model's report, in place of its last."""
    ordered, rows = list[Entry](), list[list[int]]()
    for row in _in_rows(entries):
        rows.append(list(range(len(ordered), len(ordered) + len(row))))
        ordered += row
    objects = {item.session_uid for item in model.objects}
    report = Report(printable(title), format, ordered, rows, _key_of(model), objects)
    pressing = [each for each in ordered if each.facts.severity != "note" and not each.facts.is_old]
    if ordered and (ordered[0].is_error or len(rows) == 1 or len(pressing) == 1):
        report.opened.add(0)
    # An export plays the scene and puts it back, which must not count as a change.
    context.view_layer.update()
    report._watched = {block.session_uid for block in _blocks_of(model)}
    report._outline, report._view = _outline_of(model), _view_of(model, context.scene)
    report._choices = _choices_of(model)
    _has_new_settings(report, model.action)
    inner = model.collection.children if model.collection and model.record else ()
    for key in (report.collection, *(each.session_uid for each in inner)):
        _reports[key] = report
    pin(context, report)
    return report


def _is_edit(update: Any, watched: set[int]) -> bool:
    block = update.id.original
    # Selecting updates an object too, and playing an Action, but in neither way.
    is_changed = update.is_updated_geometry or update.is_updated_transform
    return block.session_uid in watched and (is_changed or not isinstance(block, Object | Action))


def _notice(scene: Scene, graph: Depsgraph, is_new_frame: bool) -> None:
    for report in _reports.values():
        if report.is_stale or not (model := report.model()):
            continue
        before, report._view = report._view, _view_of(model, scene)
        (chosen, lengths), report._choices = report._choices, _choices_of(model)
        is_choice = chosen != report._choices[0] and lengths == report._choices[1]
        if is_choice or before[0] != report._view[0]:
            continue
        # Another frame or mode has the objects evaluated again, so only keys count then.
        only_keys = is_new_frame or before != report._view
        updates = (each for each in graph.updates if isinstance(each.id, Action) or not only_keys)
        report.is_stale = any(_is_edit(each, report._watched) for each in updates)


@bpy.app.handlers.persistent
def notice_edits(scene: Scene, graph: Depsgraph) -> None:
    _notice(scene, graph, is_new_frame=False)


@bpy.app.handlers.persistent
def notice_frame(scene: Scene, graph: Depsgraph) -> None:
    """A tool that ends by going to a frame has its edits evaluated with that."""
    _notice(scene, graph, is_new_frame=True)


@bpy.app.handlers.persistent
def notice_playback(*_: object) -> None:
    """Starting to play has the same frame evaluated again, which counts as going to another."""
    for report in _reports.values():
        report._view = report._view[:1]


@bpy.app.handlers.persistent
def notice_undo(*_: object) -> None:
    for report in _reports.values():
        report.is_stale = True


@bpy.app.handlers.persistent
def forget_all(*_: object) -> None:
    _reports.clear()
    _pinned.clear()
