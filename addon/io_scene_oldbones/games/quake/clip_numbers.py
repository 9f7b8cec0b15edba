"""Tells which frames of the file each clip will be, and which clips the game's code plays."""

from collections.abc import Sequence
from functools import lru_cache

import bpy
from bpy.types import Action

from oldbones import _core

from ...blender import compat, data_paths
from ...editing.clip_list import owner_of
from ...scene import shape_keys
from ...scene.actions import clip_name, ticked
from ...scene.clips import clip_range, clip_seconds
from ...scene.models import SceneModel
from ...scene.registry import StandardClip
from . import figures
from .game_code import FPS

_MONSTER = ("stand", "walk", "run", "attack", "pain", "death")
# Each role has id's name for its clip, and others that are usual.
_ROLES = {
    "ACTIVATE": StandardClip("active", ("activate", "draw", "raise"), "raises the weapon"),
    "FIRE": StandardClip("pow", ("fire", "shot", "shoot", "attack"), "fires"),
    "IDLE": StandardClip("idle", ("idle1",), "waits"),
    "DEACTIVATE": StandardClip("putway", ("putaway", "deactivate", "lower"), "puts it away"),
}


def _is_cycle(model: SceneModel, action: Action) -> bool:
    """Tells whether it ends as it starts, so that the file does not repeat that pose."""
    start, end = clip_range(action)
    playing = {model.animated: action} | model.counterparts(action)
    curves = (curve for owner, each in playing.items() for curve in compat.fcurves(each, owner))
    return all(abs(curve.evaluate(start) - curve.evaluate(end)) < 1e-3 for curve in curves)


def _baked_count(model: SceneModel, action: Action) -> int:
    seconds, own = clip_seconds(action, bpy.context.scene), action.oldbones
    steps = max(1, int(seconds * (own.rate or FPS) + 0.5001))
    is_open = own.rate or own.loop or action.use_cyclic or seconds <= 0
    return steps if is_open or _is_cycle(model, action) else steps + 1


def _is_group(model: SceneModel, action: Action) -> bool:
    return bool(model.format == "quake-mdl" and action.oldbones_quake.group)


def _of_shape_keys(model: SceneModel, clips: Sequence[Action]) -> dict[Action, tuple[int, int]]:
    """An imported model's frames are its shape keys in their order, also those of no clip."""
    keys = owner_of(model)
    places = {data_paths.shape_path(name): i for i, name in enumerate(keys.key_blocks.keys()[1:])}
    runs = []
    for action in model.actions:
        count, paths = (
            _baked_count(model, action),
            {c.data_path for c in compat.fcurves(action, keys)},
        )
        if len(paths) != count:
            paths = shape_keys.used_by(keys, action)
        own = [places[path] for path in paths if path in places]
        first, end = (min(own), max(own) + 1) if own else (len(places), len(places))
        # Shape keys that were added to its run or deleted from it change its length.
        runs.append((first, end, end - first if len(paths) == count else count, action))
    found, number, reached = {}, 0, 0
    for first, end, count, action in sorted(runs, key=lambda run: run[0]):
        number, reached = number + max(first - reached, 0), max(reached, end)
        if count and action in clips:
            length = 1 if _is_group(model, action) else count
            found[action], number = (number, number + length - 1), number + length
    return found


@lru_cache(8)
def _arranged(
    format: str, kind: str, clips: tuple[tuple[str, str, int, bool, bool], ...]
) -> list[tuple[int | None, int]]:
    """Has the writer order clips, given as name, role, frames and whether they loop or are groups.

    Returns the index and the length of each that the file gets. A stand-in has no index.
    """
    from oldbones import _parts

    model = _parts.Model(name="")
    for index, (name, role, count, loop, is_group) in enumerate(clips):
        own: _parts.Attributes = {"number": (index,), "role": role}
        own |= {"group": (1,)} if is_group else {}
        clip = _parts.Clip(name=name, seconds=count / FPS, rate=FPS, loop=loop, attributes=own)
        model.clips.append(clip)
    handle = _core.to_handle(_parts.Document(format=format, models=[model]))
    found: list[tuple[int | None, int]] = []
    for clip in _core.to_parts(_core.arrange(handle, {"kind": kind})[0]).models[0].clips:
        number = clip.attributes.get("number")
        is_group = format == "quake-mdl" and "group" in clip.attributes
        found.append(
            (int(number[0]) if number else None, 1 if is_group else round(clip.seconds * FPS))
        )
    return found


def _players_format(model: SceneModel) -> str:
    """An MD3 that is no Quake III player replaces one of Quake's."""
    return "quake-mdl" if model.format == "md3" else model.format


def frame_numbers(model: SceneModel, clips: Sequence[Action]) -> dict[Action, tuple[int, int]]:
    if figures.is_quake3_player(model):
        return {}  # Its game goes by animation.cfg.
    if model.has_only_vertex_frames and model.shaped:
        return _of_shape_keys(model, clips)
    described = tuple(
        (
            clip_name(a),
            a.oldbones_quake.role,
            _baked_count(model, a),
            a.oldbones.loop,
            _is_group(model, a),
        )
        for a in clips
    )
    names = [clip.name for clip in _core.player_clips(_players_format(model))]
    found: dict[Action, tuple[int, int]] = {}
    number, kind = 0, figures.kind_of(model)
    for place, (index, count) in enumerate(_arranged(model.format, kind, described)):
        # A player's clip may also stand in for others, but its own place is the one to show.
        is_own = index is not None and names[place : place + 1] == [described[index][0].lower()]
        if index is not None and (is_own or clips[index] not in found):
            found[clips[index]] = (number, number + count - 1)
        number += count
    return found


def _weapon_clips(model: SceneModel) -> list[StandardClip]:
    """A clip whose role was chosen holds that place, whatever its name."""
    chosen = {a.oldbones_quake.role: clip_name(a).lower() for a in ticked(model.actions)[::-1]}
    roles = _ROLES if model.format == "md2" else ("IDLE", "FIRE")
    return [_ROLES[r]._replace(name=chosen.get(r, _ROLES[r].name)) for r in roles]


def standard_clips(model: SceneModel) -> Sequence[StandardClip]:
    """Goes by the kind that it was made as. An imported model's kind shows in its clips' names."""
    kind, names = figures.kind_of(model), {clip_name(action).lower() for action in model.actions}
    player = [
        StandardClip(clip.name, clip.spellings, f"{clip.frames} frames")
        for clip in _core.player_clips(_players_format(model))
    ]
    if figures.is_quake3_player(model):
        return [StandardClip(clip.name, clip.spellings) for clip in _core.player_clips("md3")]
    if kind == "PLAYER" or (not kind and 2 * sum(c.name in names for c in player) > len(player)):
        return player
    is_put_away = not names.isdisjoint(("putway", *_ROLES["DEACTIVATE"].spellings))
    if kind == "VIEW_WEAPON" or (not kind and is_put_away):
        return _weapon_clips(model)
    if kind == "ITEM" or not (kind or any(name.startswith(_MONSTER) for name in names)):
        return ()
    return [StandardClip(name, (f"{name}1", f"{name}a")) for name in _MONSTER]
