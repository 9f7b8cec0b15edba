"""Finds the spans of animation that become clips: Actions, strips, markers or the timeline."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from bpy.types import ID, Action, NlaStrip, NlaTrack, Scene

from oldbones import Error, _parts

from ..scene import actions, stored
from ..scene.actions import clip_name
from ..scene.clips import clip_fps, clip_range, scene_fps
from ..scene.names import displayable

_USUAL_RANGE = (1, 250)


class Leader(NamedTuple):
    """Names the data-block whose Actions are a model's list of clips, if it has one."""

    owner: ID | None = None
    is_imported: bool = False


_NO_LEADER = Leader()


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
    #: The clip takes so many times as long.
    scale: float = 1
    repeats: float = 1
    reverse: bool = False
    #: On the timeline, all that lies above this NLA track is switched off.
    top_track: NlaTrack | None = None
    #: If this is set, so many of the scene's frames are taken as they are.
    frame_count: int = 0
    #: No Action or marker asks for it, so it is a clip only if something turns out to move.
    is_guess: bool = False
    #: These Actions are its own, and don't just play along in every clip.
    own: set[Action] = field(default_factory=set)
    #: A span that has no Action may have these of its own.
    events: list[_parts.Event] = field(default_factory=list)
    attributes: _parts.Attributes = field(default_factory=dict)

    @classmethod
    def of_action(
        cls, action: Action, scene: Scene, playing: dict[ID, Action | None]
    ) -> "ClipSpan":
        return cls(clip_name(action), *clip_range(action), clip_fps(action, scene), playing, action)

    @property
    def loop(self) -> bool:
        return bool(self.action and (self.action.oldbones.loop or self.action.use_cyclic))

    @property
    def speed(self) -> float:
        """Returns how many of Blender's frames a second of the clip shows."""
        return self.fps / self.scale

    @property
    def seconds(self) -> float:
        return (self.end - self.start) * self.repeats / self.speed

    @property
    def is_straight(self) -> bool:
        return self.repeats == 1 and not self.reverse

    @cached_property
    def is_whole_action(self) -> bool:
        """Tells whether it is its Action from start to end, played as it is."""
        is_plain = self.is_straight and self.scale == 1 and not self.frame_count
        return bool(self.playing and self.action and is_plain) and (
            (self.start, self.end) == clip_range(self.action)
        )

    def frames(self, times: _parts.Array) -> _parts.Array:
        length, along = self.end - self.start, times * self.speed
        if self.repeats != 1 and length:
            along = np.where(along > 0, length - -along % length, 0)
        return self.end - along if self.reverse else self.start + along

    def action_of(self, owner: ID) -> Action | None:
        return actions.active(owner) if self.playing is None else self.playing.get(owner)

    def is_layered(self, owners: list[ID]) -> bool:
        """Tells whether it takes more than the F-curves of one Action for each data-block."""
        on_timeline = owners if self.playing is None else ()
        return not self.is_straight or any(
            actions.live_strips(owner) or _is_mixed_in(owner) for owner in on_timeline
        )


def _is_mixed_in(owner: ID) -> bool:
    """Tells whether the active Action is blended with what lies below it."""
    data = owner.animation_data
    return bool(data and data.action) and (
        data.action_influence < 1 or data.action_blend_type != "REPLACE"
    )


def _blends(strip: NlaStrip) -> bool:
    is_timed = strip.use_animated_influence or strip.use_animated_time or len(strip.modifiers)
    return bool(strip.blend_type != "REPLACE" or strip.blend_in or strip.blend_out or is_timed)


def _blended(span: ClipSpan, track: NlaTrack, strip: NlaStrip, scene: Scene) -> ClipSpan:
    """Returns the span of a strip that makes sense only over the tracks below it."""
    start, end, fps = strip.frame_start, strip.frame_end, scene_fps(scene)
    return ClipSpan(span.name, start, end, fps, None, strip.action, top_track=track)


def _as_shown(
    span: ClipSpan, owner: ID, strips: list[tuple[NlaTrack, NlaStrip]], scene: Scene
) -> ClipSpan:
    """Gives an Action the scale, direction and blending that the timeline plays it with."""
    if actions.active(owner) == span.action:
        return replace(span, playing=None) if _is_mixed_in(owner) else span
    live = [(t, strip) for t, strip in strips if strip.action == span.action]
    if len(live) != 1:
        return span
    track, strip = live[0]
    if _blends(strip):
        return _blended(span, track, strip, scene)
    return replace(span, scale=strip.scale, reverse=strip.use_reverse)


def _is_bound(owner: ID, found: dict[ID, list[Action]]) -> bool:
    """Tells whether its Action is part of one certain clip, which another data-block has too."""
    names = actions.track_names(owner, found[owner][0])
    others = (other for other in found if other != owner and (names or len(found[other]) > 1))
    return any(actions.counterpart(found[owner][0], owner, other, found[other]) for other in others)


def _shared_name(action: Action, leader: ID, own: dict[ID, Action | None]) -> str:
    """Returns the name of the tracks that bind several Actions into a clip, or the Action's."""
    others = {owner: each for owner, each in own.items() if each and each != action}
    shared = {name for owner, each in others.items() for name in actions.track_names(owner, each)}
    names = (
        shared & actions.track_names(leader, action)
        if shared and not action.oldbones.record
        else ()
    )
    return str(min(names, default=clip_name(action)))


def _from_actions(scene: Scene, owners: list[ID], lead: Leader) -> list[ClipSpan]:
    """Makes a clip of each Action, starting with the leader, and then whoever has the most.

    A data-block with one Action that is part of no other's clip plays it in all. An imported
    model's new rig does not, so that the old clips stay as they were.
    """
    main = lead.owner if lead.is_imported else None
    found = actions.by_owner(owners, main)
    # One with only drivers may still have a slot in an artist's Actions.
    owners = [owner for owner in owners if found[owner] or (owner.animation_data and not main)]
    apart = [owner for owner in owners if main and owner != main and getattr(owner, "pose", None)]
    singles = (o for o in owners if len(found[o]) == 1 and o not in apart)
    along = {o: actions.active(o) for o in singles if not _is_bound(o, found)}
    is_one_clip = not main and all(len(each) <= 1 for each in found.values())
    spans: list[ClipSpan] = []
    played: set[Action | None] = set()
    for leader in sorted(
        owners, key=lambda o: (o != lead.owner, -len(found[o]), not getattr(o, "pose", 0))
    ):
        strips = actions.live_strips(leader)
        for action in (each for each in found[leader] if each not in played):
            own = {o: actions.counterpart(action, leader, o, found[o]) for o in owners}
            playing = {owner: own[owner] or along.get(owner) for owner in owners}
            played.update(playing.values())
            span = ClipSpan.of_action(action, scene, playing)
            span.name, span.own = _shared_name(action, leader, own), set(filter(None, own.values()))
            if not action.use_frame_range:
                # The clip lasts as long as any of its parts.
                parts = filter(None, playing.values()) if is_one_clip else span.own
                ranges = list(map(clip_range, parts))
                span.start, span.end = min(r[0] for r in ranges), max(r[1] for r in ranges)
            spans.append(_as_shown(span, leader, strips, scene))
    return spans


def _of_strip(strip: NlaStrip, scene: Scene, playing: dict[ID, Action | None]) -> ClipSpan:
    span = ClipSpan.of_action(strip.action, scene, playing)
    start, end = strip.action_frame_start, strip.action_frame_end
    # Blender gives the strip of a single pose one frame.
    if (start, end) != (span.start, span.start + 1) or span.end > span.start:
        span.start, span.end = start, end
    if strip.name != displayable(span.name):
        span.name = strip.name
    return replace(span, scale=strip.scale, repeats=strip.repeat, reverse=strip.use_reverse)


def _from_strips(scene: Scene, owners: list[ID], _: Leader) -> list[ClipSpan]:
    """Makes a clip of each strip. Strips of one name on several data-blocks are one clip."""
    spans: list[ClipSpan] = []
    by_name: dict[str, list[dict[ID, Action | None]]] = {}
    for owner in owners:
        live = actions.live_strips(owner)
        for track, strip in (row for row in actions.strips_of(owner) if not row[1].mute):
            namesakes = by_name.setdefault(strip.name, [])
            playing = next((each for each in namesakes if not each[owner]), None)
            if not playing:
                namesakes.append(playing := dict.fromkeys(owners))
                span = _of_strip(strip, scene, playing)
                is_blended = (track, strip) in live and _blends(strip)
                spans.append(_blended(span, track, strip, scene) if is_blended else span)
            playing[owner] = strip.action
    return spans


def _from_markers(scene: Scene, _: list[ID], __: Leader) -> list[ClipSpan]:
    """Makes a clip from each marker to the next. One whose name starts with - is a gap."""
    markers = sorted(scene.timeline_markers, key=lambda marker: marker.frame)
    ends = [*(marker.frame - 1 for marker in markers[1:]), scene.frame_end]
    return [
        ClipSpan(marker.name, marker.frame, max(end, marker.frame), scene_fps(scene), None)
        for marker, end in zip(markers, ends, strict=False)
        if not marker.name.startswith("-")
    ]


def whole_timeline(scene: Scene) -> ClipSpan:
    return ClipSpan(
        "clip", scene.frame_start, scene.frame_end, scene_fps(scene), None, is_guess=True
    )


def frame_by_frame(spans: list[ClipSpan], scene: Scene, rate: float) -> list[ClipSpan]:
    """Returns spans that play `rate` of the scene's frames a second, each as one of the file's.

    The only Action of a scene is taken over the scene's frame range, once that was set.
    """
    found = []
    for span in spans:
        is_imported = span.action and "origin" in stored.clip_record(span.action)
        is_only = len(spans) == 1 and span.playing and span.scale == 1 and span.is_straight
        if is_only and not is_imported and (scene.frame_start, scene.frame_end) != _USUAL_RANGE:
            span = replace(span, start=scene.frame_start, end=scene.frame_end)
        # An imported clip of frames ends where its next would be.
        closes = bool(is_imported and span.action and span.action.oldbones.rate)
        count = max(1, round(span.seconds * span.fps) + (not closes))
        found.append(replace(span, fps=rate, frame_count=count))
    return found


def positions_of(names: list[str], wanted: tuple[str, ...]) -> list[int]:
    exact = set(wanted)
    names = [name if name in exact else displayable(name) for name in names]
    firsts = {name: index for index, name in reversed(list(enumerate(names)))}
    for name in wanted:
        if name not in firsts:
            raise Error(f'there is no clip "{name}"; there are: {", ".join(names) or "none"}')
    return [firsts[name] for name in wanted]


def chosen(spans: list[ClipSpan], wanted: tuple[str, ...]) -> list[ClipSpan]:
    return [spans[i] for i in positions_of([t.name for t in spans], wanted)] if wanted else spans


def find(scene: Scene, owners: list[ID], source: str, lead: Leader = _NO_LEADER) -> list[ClipSpan]:
    finders = {"ACTIONS": _from_actions, "NLA": _from_strips, "MARKERS": _from_markers}
    spans = finders[source](scene, owners, lead)
    if not spans and source != "ACTIONS":
        raise Error(
            f"there are no {'NLA strips' if source == 'NLA' else 'markers'} to make clips of"
        )
    return spans
