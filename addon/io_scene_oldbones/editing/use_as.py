"""Puts a clip in the place of one that the game asks for, and keeps the one that was there."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from bpy.types import Action, Context

from oldbones import Error, _core

from ..scene import actions, clip_links, models, playback, registry, settings, stored
from ..scene.actions import clip_name
from ..scene.clip_rows import ClipRows
from ..scene.clips import clip_seconds
from ..scene.models import SceneModel
from ..scene.names import displayable
from . import clip_list

if TYPE_CHECKING:
    from oldbones._parts import Attributes

_SPEEDS = ("speed", "acceleration", "side_speed", "side_acceleration")


class Place(NamedTuple):
    name: str
    #: This clip has the place now, if any has.
    holder: Action | None
    #: The search shows this.
    text: str


def places(context: Context, model: SceneModel) -> list[Place]:
    """Returns the game's standard clips, and the others that came with an imported model."""
    game, rows = registry.GAMES.get(model.game), ClipRows(model, context.scene)
    # Where two share a name, the game gets the first that is ticked.
    ranked = sorted(model.actions, key=lambda action: not action.oldbones.export)
    present = {clip_name(action).lower(): action for action in reversed(ranked)}
    found = []
    for clip in game.standard_clips(model) if game else ():
        holder = next((present[n] for n in (clip.name, *clip.spellings) if n in present), None)
        name = clip_name(holder) if holder else clip.name
        notes = ", ".join(filter(None, (clip.note, "" if holder else "missing")))
        found.append(Place(name, holder, f"{name} ({notes})" if notes else name))
    taken = {place.holder for place in found}
    own = []
    for action in actions.ticked(model.actions) if model.is_imported else ():
        if action not in taken:
            name, label = clip_name(action), rows.label(action)
            own.append(Place(name, action, displayable(f"{label} ({name})" if label else name)))
    is_numbered = game and game.renumbering
    return own + found if is_numbered else found + own


def find_place(context: Context, model: SceneModel, name: str) -> Place:
    """Returns the place of that name. Any other name is one that the model lacks so far."""
    if not name.strip():
        raise Error("name the clip whose place it is to take, such as walk")
    offered = places(context, model)
    own = [Place(clip_name(action), action, "") for action in model.actions]
    exact = (p for p in offered + own if name in (p.name, p.holder.name if p.holder else None))
    alike = (p for p in offered + own if p.name.lower() == name.lower())
    return next(exact, None) or next(alike, Place(name, None, name))


def _rename(model: SceneModel, action: Action, name: str) -> None:
    """Renames the clip, with the tracks and Actions that are bound to it by its name."""
    before, shown = clip_name(action), displayable(name)
    for owner, each in ({model.animated: action} | model.counterparts(action)).items():
        for track, strip in actions.strips_of(owner):
            if strip.action == each and len(track.strips) == 1:
                track.name = strip.name = shown
        if clip_name(each) == before and not each.library:
            each.name = shown
            stored.remember(each, stored.clip_record(each) | {"name": name, "shown": each.name})


def _spare_name(name: str, others: Iterable[Action]) -> str:
    taken = {clip_name(action).lower() for action in others}
    names = (f"{name}_old{number if number > 1 else ''}" for number in count(1))
    return next(each for each in names if each.lower() not in taken)


def _own_speeds(own: "Attributes", old: "Attributes") -> "Attributes":
    """Returns the speeds of a clip that has any, since they go with its stride.

    A state may turn a speed round, as Lara's walk backwards does, so it takes the old one's sign.
    """
    speeds = {name: float(own.get(name, (0,))[0]) for name in _SPEEDS}
    sign = -1 if speeds["speed"] * float(old.get("speed", (0,))[0]) < 0 else 1
    speeds |= {name: sign * speeds[name] for name in _SPEEDS[:2]}
    return {name: (value,) for name, value in speeds.items()} if any(speeds.values()) else {}


def _take_links(context: Context, model: SceneModel, action: Action, old: Action) -> None:
    """Gives the clip the other's settings and links, at frames that fit its own length."""
    from .tables import Tables

    tables = Tables(context.scene, model, old)
    clips, seconds = [tables.own, *tables.others], clip_seconds(action, context.scene)
    kept = tables.own.attributes
    has_frames = tables.own.events or tables.others or "next_animation" in kept
    if has_frames and min(seconds, clips[0].seconds) > 0 and abs(seconds - clips[0].seconds) > 1e-6:
        edited, _ = _core.retime(tables.as_document(), 0, 0, seconds=seconds)
        clips = _core.to_parts(edited).models[0].clips
    # Sounds and effects are timed to the motion, so a clip that has any keeps its own.
    own = [e for e in clip_links.read(action, tables.numbering)[1] if "goal" not in e.attributes]
    events = [e for e in clips[0].events if "goal" in e.attributes or not own] + own
    timed = {k: v for k, v in clips[0].attributes.items() if k in ("next_frame", "followed_to")}
    kept = kept | _own_speeds(settings.read(action, {}), kept)
    action.oldbones.loop = old.oldbones.loop
    settings.clear(action)
    tables.action = action
    tables.write([replace(clips[0], events=events, attributes=kept | timed), *clips[1:]])
    for each in (action, *clip_links.leading_to(old, tables.numbering)):
        clip_links.redirect(each, old, action)


def _holds_numbers(model: SceneModel, action: Action) -> bool:
    """Tells whether the file's clips would get other numbers if this one left its place."""
    later = actions.ticked(model.actions[model.actions.index(action) :])
    return action in later and any("origin" in stored.clip_record(a, model.id) for a in later)


def put(context: Context, model: SceneModel, action: Action, place: Place) -> list[str]:
    """Puts the clip there, or a copy where it is needed in its own place. Returns what it did."""
    old, said, game = place.holder, [], registry.GAMES.get(model.game)
    if old == action:
        raise Error(f'"{action.name}" is in that place already')
    models.require_local(old)
    is_numbered = bool(game and game.renumbering)
    playback.keep_active(clip_list.owner_of(model).animation_data)
    if action.oldbones.inherited or (is_numbered and _holds_numbers(model, action)):
        said.append(f'"{action.name}" keeps its own place, and a copy takes this one')
        action = clip_list.duplicate(context, model, action, "")
    if old:
        if is_numbered:
            _take_links(context, model, action, old)
        else:
            settings.write(action, settings.read(action, settings.read(old, {})))
        clip_list.move(model, action, model.actions.index(old))
        clip_list.move(model, old, len(model.actions) - 1)
        _rename(model, old, _spare_name(place.name, model.actions))
        old.oldbones.export, old.oldbones.inherited = False, ""
        said.append(
            f'the clip that was there is now "{old.name}", unticked, at the end of the list'
        )
    _rename(model, action, place.name)
    action.oldbones.export = True
    clip_list.order_frames(context, model)
    frame = context.scene.frame_current
    playback.choose_clip(context, model.animated, action)
    context.scene.frame_current = min(frame, context.scene.frame_end)
    return said
