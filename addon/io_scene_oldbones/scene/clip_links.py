"""Reads and writes the tables in which a game keeps links between clips, and its own events.

A game's property group on Actions has them if it has the methods of `Table`. Such events have
attributes, and a link names a clip by a number that no renaming or moving changes.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from bpy.types import Action, Scene

from . import settings, stored
from .clips import clip_seconds
from .models import SceneModel

if TYPE_CHECKING:
    from oldbones._parts import Attributes, Clip, Event


class Numbering:
    def __init__(self, numbers: dict[Action, int], model_id: str = "none") -> None:
        self.numbers, self.model_id = numbers, model_id

    @classmethod
    def of(cls, model: SceneModel, actions: Iterable[Action] | None = None) -> "Numbering":
        """Numbers its clips, or those given, by their origins. A duplicate gets a new number."""
        from oldbones._links import FIRST_NEW_NUMBER  # Blender's start is not to wait for it.

        model_id, actions = model.id, model.actions if actions is None else actions
        records = {action: stored.clip_record(action, model_id) for action in actions}
        owners: dict[int, Action] = {}
        for action in sorted(records, key=lambda each: each.name != records[each].get("shown")):
            owners.setdefault(records[action].get("origin", -1), action)
        known = {action: origin for origin, action in owners.items() if origin >= 0}
        numbers = {a: known.get(a, FIRST_NEW_NUMBER + i) for i, a in enumerate(records)}
        return cls(numbers, model_id)

    @cached_property
    def actions(self) -> dict[int, Action]:
        return {number: action for action, number in self.numbers.items()}

    def own(self, action: Action) -> Action:
        """Returns this model's version of an Action.

        Links in a duplicated rig lead to originals.
        """
        if action in self.numbers:
            return action
        return self.actions.get(stored.clip_record(action, self.model_id).get("origin", -1), action)


class LinkTable(Protocol):
    def write_clip(self, clip: "Clip", numbering: Numbering) -> None: ...

    def read_clip(self, numbering: Numbering) -> tuple["Attributes", list["Event"]]: ...

    def marker_names(self) -> set[str]: ...

    def targets(self) -> set[Action]: ...

    def clear_settings(self) -> None: ...

    def relink(self, instead: Callable[[Action], Action]) -> None: ...

    def follow_loop(self) -> None: ...


def _tables(action: Action) -> list[LinkTable]:
    return settings.groups(action, "write_clip")


def write(action: Action, clip: "Clip", numbering: Numbering) -> None:
    """Fills the Action's tables from the clip. The Action must have its range and its rate."""
    for table in _tables(action):
        table.write_clip(clip, numbering)


def read(action: Action, numbering: Numbering) -> tuple["Attributes", list["Event"]]:
    attributes: Attributes = {}
    events: list[Event] = []
    for table in _tables(action):
        found = table.read_clip(numbering)
        attributes |= found[0]
        events += found[1]
    return attributes, events


def marker_names(action: Action) -> set[str]:
    """Returns the names of the markers that show a table's rows, and are no events themselves."""
    return {name for table in _tables(action) for name in table.marker_names()}


def clear_settings(action: Action) -> None:
    """Takes back the settings that a file names only where it has them."""
    for table in _tables(action):
        table.clear_settings()


def without_keys(action: Action, numbering: Numbering, scene: Scene) -> "Clip":
    """Returns the Action's clip as far as its settings and tables tell it."""
    from oldbones._parts import Clip

    linked, events = read(action, numbering)
    return Clip(
        name=action.name,
        seconds=clip_seconds(action, scene),
        rate=action.oldbones.rate,
        loop=action.oldbones.loop or action.use_cyclic,
        events=events,
        attributes=settings.read(action, {"number": (numbering.numbers[action],)}) | linked,
    )


def leading_to(target: Action, numbering: Numbering) -> list[Action]:
    """Returns the model's other clips that have a link to this one."""
    return [
        action
        for action in numbering.numbers
        if action != target
        and any(target in map(numbering.own, table.targets()) for table in _tables(action))
    ]


def redirect(action: Action, old: Action, new: Action) -> None:
    """Has those of the Action's links that lead to one clip lead to another."""
    for table in _tables(action):
        table.relink(lambda target: new if target == old else target)


def relink(copy: Action, original: Action) -> None:
    """Points the copy's links at itself where the original's lead to the original."""
    redirect(copy, original, copy)


def follow_loop(action: Action) -> None:
    for table in _tables(action):
        table.follow_loop()
