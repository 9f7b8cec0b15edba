"""Finds the spans of an artist's animation that become clips: Actions, strips or markers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import ID, Action, NlaStrip, Object, Scene

from oldbones import Error, _parts

from ..blender import compat, data_paths
from ..scene import stored
from ..scene.clips import clip_fps, clip_name, clip_range, scene_fps
from ..scene.names import displayable


@dataclass
class ClipSpan:
    name: str
    start: float
    end: float
    fps: float
    #: This gives the Action that each data-block plays. None leaves the timeline as it is.
    playing: dict[ID, Action | None] | None
    #: This Action has the clip's markers and settings.
    action: Action | None = None
    repeats: float = 1
    reverse: bool = False

    @property
    def loop(self) -> bool:
        return bool(self.action and (self.action.oldbones.loop or self.action.use_cyclic))

    @property
    def seconds(self) -> float:
        return (self.end - self.start) * self.repeats / self.fps

    @property
    def is_straight(self) -> bool:
        return self.repeats == 1 and not self.reverse

    def frames(self, times: _parts.Array) -> _parts.Array:
        length, along = self.end - self.start, times * self.fps
        if self.repeats != 1 and length:
            along = np.where(along > 0, length - -along % length, 0)
        return self.end - along if self.reverse else self.start + along

    def action_of(self, owner: ID) -> Action | None:
        if self.playing is not None:
            return self.playing.get(owner)
        return owner.animation_data.action if owner.animation_data else None


def owners_of(objects: list[Object]) -> list[ID]:
    """Returns the data-blocks whose Actions can be clips."""
    keys = (getattr(item.data, "shape_keys", None) for item in objects)
    return list(dict.fromkeys([*objects, *filter(None, keys)]))


def strips_of(owner: ID) -> Iterator[tuple[str, NlaStrip]]:
    """Yields the NLA strips that have an Action, each with its track's name."""
    for track in owner.animation_data.nla_tracks if owner.animation_data else ():
        yield from ((track.name, strip) for strip in track.strips if strip.action)


def assigned(owner: ID) -> list[Action]:
    active = owner.animation_data and owner.animation_data.action
    actions = [*(strip.action for _, strip in strips_of(owner)), active]
    return [a for a in dict.fromkeys(actions) if a and not a.oldbones.preview]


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


def _actions_by_owner(owners: list[ID]) -> dict[ID, list[Action]]:
    everything = (*bpy.data.objects, *bpy.data.shape_keys)
    in_use = {action for block in everything for action in assigned(block)}
    spare = [a for a in bpy.data.actions if a not in in_use and not stored.recall(a)]
    found = {owner: assigned(owner) for owner in owners}
    animated = [owner for owner in owners if isinstance(owner, Object) and owner.animation_data]
    for owner, actions in found.items():
        # Without NLA tracks there is no order but that of the names.
        unordered = [] if any(strips_of(owner)) else actions[:]
        unordered += [action for action in spare if _suits(action, owner, animated == [owner])]
        actions[:] = [a for a in actions if a not in unordered] + sorted(unordered, key=_name)
    return found


def _name(action: Action) -> str:
    """Returns the clip's name, without the object's that Blender's FBX importer puts first."""
    before, _, rest = clip_name(action).partition("|")
    of_fbx = rest and (before in bpy.data.objects or before in bpy.data.shape_keys)
    return rest.partition("|")[0] if of_fbx else clip_name(action)


def _track_names(owner: ID, action: Action) -> set[str]:
    names = {name for name, strip in strips_of(owner) if strip.action == action}
    return {name for name in names if not name.startswith(("NlaTrack", "[Action Stash]"))}


def _partner(action: Action, leader: ID, owner: ID, own: list[Action]) -> Action | None:
    """Returns what another data-block plays in the same clip, by its slot, track or name."""
    if action in own or (compat.has_slot(action, owner) and compat.has_slot(action, leader)):
        return action
    names = _track_names(leader, action)
    alike = (
        each for each in own if names & _track_names(owner, each) or _name(each) == _name(action)
    )
    return next(alike, None)


def _from_actions(scene: Scene, owners: list[ID]) -> list[ClipSpan]:
    """Makes a clip of each Action, starting with the data-block that has the most.

    A data-block without a partner Action goes on with its active one.
    """
    found = _actions_by_owner(owners)
    active = {owner: owner.animation_data and owner.animation_data.action for owner in owners}
    spans: list[ClipSpan] = []
    played: set[Action | None] = set()
    for leader in sorted(owners, key=lambda o: (-len(found[o]), not getattr(o, "pose", None))):
        for action in (each for each in found[leader] if each not in played):
            playing = {
                owner: _partner(action, leader, owner, found[owner])
                or (active[owner] if len(found[owner]) == 1 else None)
                for owner in owners
            }
            played.update(playing.values())
            start, end = clip_range(action)
            if all(len(each) <= 1 for each in found.values()) and not action.use_frame_range:
                # The scene is one clip, which lasts as long as any of its parts.
                ranges = [clip_range(each) for each in playing.values() if each]
                start, end = min(r[0] for r in ranges), max(r[1] for r in ranges)
            fps = clip_fps(action, scene)
            spans.append(ClipSpan(_name(action), start, end, fps, playing, action))
    return spans


def _from_strips(scene: Scene, owners: list[ID]) -> list[ClipSpan]:
    """Makes a clip of each strip. Strips of one name on several data-blocks are one clip."""
    spans: list[ClipSpan] = []
    for owner in owners:
        for _, strip in strips_of(owner):
            shared = (t.playing for t in spans if t.name == strip.name and t.playing)
            playing = next((each for each in shared if not each[owner]), None)
            if not playing and not strip.mute:
                playing = dict.fromkeys(owners)
                start, end = strip.action_frame_start, strip.action_frame_end
                fps = clip_fps(strip.action, scene) / strip.scale
                span = ClipSpan(strip.name, start, end, fps, playing, strip.action)
                spans.append(replace(span, repeats=strip.repeat, reverse=strip.use_reverse))
            if playing and not strip.mute:
                playing[owner] = strip.action
    return spans


def _from_markers(scene: Scene, _: list[ID]) -> list[ClipSpan]:
    """Makes a clip from each marker to the next. One whose name starts with - is a gap."""
    markers = sorted(scene.timeline_markers, key=lambda marker: marker.frame)
    ends = [*(marker.frame - 1 for marker in markers[1:]), scene.frame_end]
    return [
        ClipSpan(marker.name, marker.frame, max(end, marker.frame), scene_fps(scene), None)
        for marker, end in zip(markers, ends, strict=False)
        if not marker.name.startswith("-")
    ]


def positions_of(names: list[str], wanted: tuple[str, ...]) -> list[int]:
    names = [name if name in wanted else displayable(name) for name in names]
    for name in wanted:
        if name not in names:
            raise Error(f'there is no clip "{name}"; there are: {", ".join(names) or "none"}')
    return [names.index(name) for name in wanted]


def find(scene: Scene, owners: list[ID], source: str, wanted: tuple[str, ...]) -> list[ClipSpan]:
    finders = {"ACTIONS": _from_actions, "NLA": _from_strips, "MARKERS": _from_markers}
    spans = finders[source](scene, owners)
    if not spans and source != "ACTIONS":
        raise Error(
            f"there are no {'NLA strips' if source == 'NLA' else 'markers'} to make clips of"
        )
    return [spans[i] for i in positions_of([t.name for t in spans], wanted)] if wanted else spans
