"""Finds each data-block's Actions, and those of several blocks that play together as one clip."""

from collections.abc import Iterable, Iterator

import bpy
from bpy.types import ID, Action, NlaStrip, NlaTrack, Object

from ..blender import compat, data_paths
from . import stored
from .names import name_of


def owners_of(blocks: Iterable[ID]) -> list[ID]:
    """Returns the data-blocks whose Actions can be clips: objects, shape keys and others."""
    blocks = list(blocks)
    objects = [block for block in blocks if isinstance(block, Object)]
    keys = (getattr(item.data, "shape_keys", None) for item in objects)
    others = (block for block in blocks if getattr(block, "animation_data", None))
    return list(dict.fromkeys([*objects, *filter(None, keys), *others]))


def strips_of(owner: ID) -> Iterator[tuple[NlaTrack, NlaStrip]]:
    """Yields the NLA strips that have an Action, each with its track."""
    for track in owner.animation_data.nla_tracks if owner.animation_data else ():
        yield from ((track, strip) for strip in track.strips if strip.action)


def live_strips(owner: ID) -> list[tuple[NlaTrack, NlaStrip]]:
    """Returns the strips that the timeline plays."""
    data = owner.animation_data
    tracks = data.nla_tracks if data and data.use_nla else ()
    tracks = [t for t in tracks if t.is_solo] or [t for t in tracks if not t.mute]
    return [(t, strip) for t in tracks for strip in t.strips if strip.action and not strip.mute]


def active(owner: ID) -> Action | None:
    return owner.animation_data.action if owner.animation_data else None


def assigned(owner: ID) -> list[Action]:
    """Returns the Actions on its NLA tracks, then the active one if it is on none."""
    found = [*(strip.action for _, strip in strips_of(owner)), active(owner)]
    return [a for a in dict.fromkeys(found) if a and not a.oldbones.preview]


def clip_name(action: Action) -> str:
    """Returns the clip's name, without the object's that Blender's FBX importer puts first."""
    record = stored.clip_record(action)
    words = [] if record else action.name.split("|")
    while words[1:] and (words[0] in bpy.data.objects or words[0] in bpy.data.shape_keys):
        del words[0]
    is_of_fbx = words and "|".join(words) != action.name
    return str(words[0]) if is_of_fbx else name_of(action, record)


def _suits(action: Action, owner: ID, is_only_one: bool) -> bool:
    """Tells whether an Action that nothing plays is meant for this data-block.

    One that moves a whole object would suit any, so it must be named for it or have no rival.
    """
    paths = [curve.data_path for curve in compat.fcurves(action, owner)]
    inner = [path for path in paths if path.startswith(("pose.bones[", "key_blocks["))]
    if inner:
        return 2 * sum(data_paths.resolves(owner, path) for path in inner) > len(inner)
    moves = any(path.startswith(("location", "rotation_", "scale")) for path in paths)
    return moves and isinstance(owner, Object) and (is_only_one or compat.has_slot(action, owner))


def by_owner(owners: list[ID], listed: ID | None = None) -> dict[ID, list[Action]]:
    """Returns each owner's Actions, with those that nothing plays and that suit it.

    The owner `listed` has only those that the sidebar lists.
    """
    found = {owner: assigned(owner) for owner in owners}
    takers = [
        o for o in owners if o != listed and (found[o] or not listed or getattr(o, "pose", False))
    ]
    spare = [a for a in bpy.data.actions if not a.oldbones.record] if takers else []
    if spare:
        in_use = {a for block in (*bpy.data.objects, *bpy.data.shape_keys) for a in assigned(block)}
        spare = [action for action in spare if action not in in_use]
    animated = [owner for owner in owners if isinstance(owner, Object) and owner.animation_data]
    for owner in takers:
        # Without NLA tracks there is no order but that of the names.
        on_tracks = {strip.action for _, strip in strips_of(owner)}
        off_tracks = [action for action in found[owner] if action not in on_tracks]
        suiting = [action for action in spare if _suits(action, owner, animated == [owner])]
        unordered = dict.fromkeys(off_tracks + suiting)
        ordered = [action for action in found[owner] if action not in unordered]
        found[owner] = ordered + sorted(unordered, key=clip_name)
    return found


def track_names(owner: ID, action: Action) -> set[str]:
    names = {track.name for track, strip in strips_of(owner) if strip.action == action}
    return {name for name in names if not name.startswith(("NlaTrack", "[Action Stash]"))}


def counterpart(action: Action, leader: ID, owner: ID, own: list[Action]) -> Action | None:
    """Returns what another data-block plays in the same clip, by its slot, track or name."""
    if owner == leader or action in own:
        return action
    if compat.has_slot(action, owner) and compat.has_slot(action, leader):
        return action
    if not own or action.oldbones.inherited:
        return None
    names, name = track_names(leader, action), clip_name(action)
    alike = (each for each in own if names & track_names(owner, each) or clip_name(each) == name)
    return next(alike, None)


def counterparts(action: Action, leader: ID, owners: Iterable[ID]) -> dict[ID, Action]:
    """Returns what the other data-blocks play in the leader's clip, if anything."""
    others = (owner for owner in owners if owner != leader and owner.animation_data)
    found = {owner: counterpart(action, leader, owner, assigned(owner)) for owner in others}
    return {owner: each for owner, each in found.items() if each}


def ticked(clips: Iterable[Action]) -> list[Action]:
    """Returns those that are to be exported."""
    return [action for action in clips if action.oldbones.export]
