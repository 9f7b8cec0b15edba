"""Labels the numbers of animations, states and flip effects, and lets them be chosen by name."""

import re
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Action, Context, Palette

from oldbones import Error, _formats, _slots

from ...blender import undo
from ...scene import models, settings
from ...scene.models import SceneModel
from ...scene.names import without_number
from . import imported_file

Names = dict[int, str]

# The import and WadTool give such names to the animations that nobody has named.
_UNNAMED = re.compile(r"(.+_\d{3,}|(New )?Animation ?\d*)(\.\d+)?")
# The key is the source's session id.
_games: dict[int, str] = {}


def _game_of_file(source: Palette) -> str:
    if source.session_uid not in _games:
        try:
            first = imported_file.document_of(source).models[:1]
        except Error:
            first = []  # The export says what is wrong.
        numbers = [model.attributes.get("game") for model in first]
        games = (name for name, number in _slots.GAMES.items() if (number,) in numbers)
        _games[source.session_uid] = next(games, "TR4")
    return _games[source.session_uid]


def _game_of(model: SceneModel | None) -> str:
    if model and model.source and _formats.writable(model.format) == "wad2":
        return _game_of_file(model.source)
    return "TR4"


def _catalogued(model: SceneModel, kind: str) -> Names:
    """Returns the names of the slot that it moves to, or else of its own."""
    from oldbones import _tomb_names  # Only those who work on a wad load the tables.

    if not (model.collection and model.game == "tomb"):
        return {}
    own = model.record.get("name") or without_number(model.name)
    slots = filter(None, (model.collection.oldbones_tomb.slot_name, own))
    # A model that was made in Blender may be meant for either of two games.
    games = [_game_of(model)] if model.source else ["TR4", "TEN"]
    tables = (getattr(_tomb_names, kind)(game, slot.upper()) for slot in slots for game in games)
    return next(filter(None, tables), {})


def clip_label(model: SceneModel, _: Action, number: int) -> str:
    """Returns what the game plays the clip at that place as."""
    return _catalogued(model, "animations").get(number, "")


def _title(action: Action, known: str | None) -> str:
    return known if known and _UNNAMED.fullmatch(action.name) else str(action.name)


def clip_title(model: SceneModel, action: Action) -> str:
    """Returns a clip's number, with the name that the artist gave it or else the game's."""
    actions = model.actions
    if action not in actions:
        return str(action.name)
    number = actions.index(action)
    return f"{number} {_title(action, clip_label(model, action, number))}"


def clips(model: SceneModel) -> Names:
    known = _catalogued(model, "animations")
    return {number: _title(each, known.get(number)) for number, each in enumerate(model.actions)}


def states(wanted: int | None = None) -> Names:
    """Names the active model's states by the game, or else by a clip that has each.

    The clips are not searched if the game names the one that is wanted.
    """
    model = models.find_active(bpy.context)
    known = _catalogued(model, "states") if model else {}
    if not model or wanted in known:
        return known
    # A state's loop says most about it.
    titled = zip(model.actions, clips(model).values(), strict=True)
    found = sorted(titled, key=lambda pair: not pair[0].oldbones.loop)
    return {action.oldbones_tomb.state: title for action, title in reversed(found)} | known


def effects(_: int | None = None) -> Names:
    from oldbones import _tomb_names

    return _tomb_names.effects(_game_of(models.find_active(bpy.context)))


def label(number: int, names: Names) -> str:
    return f"{number} {names.get(number, '')}".strip()


def offered(names: Names, typed: str, present: str) -> list[str]:
    """A number that was typed gets only its own row, since Blender would rank 82 before 8."""
    number = number_in(typed, names) if typed.isdecimal() and typed != present else None
    if number in names:
        return [label(number, names)]
    return [label(number, names) for number in sorted(names)]


def number_in(text: str, names: Names) -> int | None:
    """Returns the number that was typed, or that of the shortest name with all the typed words."""
    words = text.lower().replace("_", " ").split()
    if not words:
        return None
    if words[0].isdecimal() and len(words[0]) < 6:
        return int(words[0])
    spelt = {number: name.lower().replace("_", " ") for number, name in sorted(names.items())}
    alike = (number for number, name in spelt.items() if all(word in name for word in words))
    return min(alike, key=lambda n: (spelt[n] != " ".join(words), len(spelt[n])), default=None)


def undo_step(name: str) -> Callable[[Any, Context], None]:
    """Returns an `update` for a field with a search, which makes its edits steps of undo."""
    return lambda _, __: None if settings.is_importing() else undo.after_search(name)


def named(name: str, description: str, field: str, names: Callable[[int | None], Names]) -> Any:
    """Makes a property that shows the number in `field` with its name, and can search for both."""

    def get(group: Any) -> str:
        number = getattr(group, field)
        return label(number, names(number))

    def put(group: Any, text: str) -> None:
        if (number := number_in(text, names(None))) is not None:
            setattr(group, field, number)

    return StringProperty(
        name=name,
        description=f"{description}. Type a number or part of a name",
        get=get,
        set=put,
        update=undo_step(name),
        search=lambda group, _, text: offered(names(None), text, get(group)),
        options=set(),
    )
