"""Makes clips of the ranges of the timeline that a Neverblender model's root lists."""

import numpy as np
from bpy.types import Action, Object, Scene

from oldbones import Error, _parts, _sampling
from oldbones._parts import Channel

from ....exporter.clip_sources import ClipSpan
from ....scene import poses
from ....scene.clips import scene_fps
from ....scene.skeleton import rigid, to_xyzw
from . import keys, values
from .keys import Keys, Place
from .nodes import Stand, TreeContents, TreeHierarchy, is_for_nwn
from .values import Values


def _span(row: Values, contents: TreeContents, fps: float) -> ClipSpan:
    name, start, end = (
        row.text("name", "unnamed"),
        row.number("frameStart", 0),
        row.number("frameEnd", 0),
    )
    if end < start:
        raise Error(f'the clip "{name}" ends on frame {end:g}, before it starts on frame {start:g}')
    span = ClipSpan(name, start, end, fps, None)
    span.events = [
        _parts.Event(
            name=event.text("name", "unnamed"), time=(event.number("frame", 1) - start) / fps
        )
        for event in row.rows("eventList")
    ]
    span.attributes["transtime"] = (row.number("transtime", 7.5) / fps,)
    # Older versions name the object, and newer ones point at it.
    animroot = contents.named(row.text("root_obj") or row.text("root"))
    if animroot and animroot != contents.root:
        span.attributes["animroot"] = contents.names[animroot]
    return span


def listed_spans(contents: TreeContents, scene: Scene) -> list[ClipSpan]:
    rows = (row for row in values.of(contents.root).rows("animList") if not row.number("mute", 0))
    return [_span(row, contents, scene_fps(scene)) for row in rows]


class TrackReader:
    """Gives a clip a track for each channel that has keys within its frames."""

    def __init__(self, hierarchy: TreeHierarchy) -> None:
        self.hierarchy, self.animation = hierarchy, hierarchy.animation
        #: All clips share one timeline, which is read and converted once.
        self._keys: dict[tuple[Action | None, Place], Keys] = {}
        self._moves: dict[tuple[Action | None, Object], dict[Channel, Keys]] = {}

    def _keys_at(self, place: Place, span: ClipSpan) -> Keys:
        action = span.action_of(place.owner)
        if (action, place) not in self._keys:
            curves = self.animation.curves(action, place.owner).get(place.path, [])
            self._keys[action, place] = Keys.of(curves, place.rest)
        return self._keys[action, place]

    def _even(self, item: Object, scales: _parts.Array) -> _parts.Array:
        exporting = self.hierarchy.exporting
        if not is_for_nwn(exporting):
            return scales
        if np.ptp(scales, axis=1).max() > 1e-3:
            exporting.warnings.append(
                f'the game scales a node alike on all axes, so "{item.name}" is keyed with '
                "its X scale"
            )
        return scales[:, [0, 0, 0]]

    def _converted(self, item: Object, stand: Stand, span: ClipSpan) -> dict[Channel, Keys]:
        found, frame, mode = {}, np.array(stand.frame), item.rotation_mode
        for channel, path in (
            (Channel.TRANSLATION, "location"),
            (Channel.ROTATION, poses.rotation_name(mode)),
            (Channel.SCALE, "scale"),
        ):
            frames, own = self._keys_at(Place(item, path, stand.rests[path]), span)
            if not len(frames):
                continue
            if channel == Channel.TRANSLATION:
                own = (own @ frame[:3, :3].T + frame[:3, 3]) / self.hierarchy.skeleton.unit
            elif channel == Channel.ROTATION:
                own = keys.quaternions(own, mode, to_xyzw(rigid(stand.frame).to_quaternion()))
            else:
                own = self._even(item, own * stand.growth)
            found[channel] = Keys(frames, own)
        return found

    def tracks_in(self, span: ClipSpan) -> list[_parts.Track]:
        found: list[tuple[_parts.Target, Keys]] = []
        for item, stand in self.hierarchy.stands.items():
            key = (span.action_of(item), item)
            if key not in self._moves:
                self._moves[key] = self._converted(item, stand, span) if key[0] else {}
            found += [
                (
                    _parts.Target(channel=channel, target=stand.node),
                    own.between(span.start, span.end),
                )
                for channel, own in self._moves[key].items()
            ]
        for node, settings in self.hierarchy.settings.items():
            for name, places in settings.places.items():
                target = _parts.Target(channel=Channel.PROPERTY, target=node, property=name)
                keyed = (p for p in places if span.action_of(p.owner))
                inside = (self._keys_at(p, span).between(span.start, span.end) for p in keyed)
                found += [(target, own) for own in inside if len(own.frames)][:1]
        return [_track(target, own, span) for target, own in found if len(own.frames)]


def _track(target: _parts.Target, own: Keys, span: ClipSpan) -> _parts.Track:
    track = _sampling.track_of_values(target, (own.frames - span.start) / span.speed, own.values)
    if target.channel == Channel.ROTATION:
        track.interpolation = _parts.Interpolation.SLERP
    return track
