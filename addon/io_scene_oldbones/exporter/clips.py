"""Reads clips from F-curves. A track whose curves were not edited is its file's own."""

from bpy.types import ID, Action, FCurve

from oldbones import Culprit, _base_clips, _parts
from oldbones._errors import about
from oldbones._parts import Channel

from ..scene import clip_links, settings, stored
from ..scene.actions import clip_name
from ..scene.clips import clip_range, clip_seconds
from . import between_frames, tracks
from .animation import Animation, curves_of
from .clip_sources import ClipSpan
from .context import ExportContext, base_part


def events_of(
    action: Action, record: stored.ClipRecord, start: float, fps: float
) -> list[_parts.Event]:
    """Returns an event for each marker. One that has not moved keeps its exact time."""
    events_before = record.get("events", []) if start == 0 else []
    taken = clip_links.marker_names(action)
    markers = [(m.name, m.frame) for m in action.pose_markers if m.name not in taken]
    events = []
    for label, frame, name, time in events_before:
        if (label, frame) in markers:
            markers.remove((label, frame))
            events.append(_parts.Event(name=name, time=time))
    return events + [_parts.Event(name=name, time=(frame - start) / fps) for name, frame in markers]


class ClipReader:
    """Reads what F-curves tell of each clip. `main` is the data-block with the imported ones."""

    def __init__(
        self,
        exporting: ExportContext,
        animation: Animation,
        main: ID | None,
        bindings: dict[ID, dict[str, tracks.Binding]],
        spaces: list[_parts.Bone],
        meshes: list[_parts.Mesh],
    ) -> None:
        self.exporting, self.animation, self.main = exporting, animation, main
        self.bindings, self.spaces = bindings, spaces
        self._frame_origins = [[frame.origin for frame in mesh.frames] for mesh in meshes]
        self._mesh_indices = {m.origin: index for index, m in enumerate(meshes) if m.frames}
        self._identities = {binding.identity for binding in bindings.get(main, {}).values()}
        self._posed = {
            owner: {path: binding for path, binding in own.items() if binding.is_posed}
            for owner, own in bindings.items()
        }
        #: This has the first span of each Action, which alone can be its file's clip.
        self._firsts: dict[Action, ClipSpan] = {}
        for span in (each for each in animation.spans if each.action):
            self._firsts.setdefault(span.action, span)
        self.numbering = clip_links.Numbering.of(exporting.scene_model, self._firsts)
        #: These tracks were made from curves that no file had.
        self.new_tracks: list[_parts.Track] = []

    def base_of(self, span: ClipSpan) -> _parts.Clip | None:
        if self._firsts.get(span.action) is not span:
            return None
        clips = self.exporting.base_model.clips
        return base_part(clips, {"origin": self.numbering.numbers[span.action]})

    def _keep_frame_tracks(
        self, clip: _parts.Clip, base: _parts.Clip, changed: set[str]
    ) -> set[int]:
        """Reuses the base's track of frames for each mesh whose curves are all unchanged.

        Returns the indices of those meshes. Their frames are one track in the file, but many
        curves.
        """
        wraps = self.exporting.base_model.wraps
        # Editing a rig's frames would need new shape keys and drivers, so there they stay weights.
        if (self.exporting.scene_model.rig and not self.exporting.target) or (
            wraps and clip.seconds != base.seconds
        ):
            return set()
        kept = set()
        for before in (track for track in base.tracks if track.channel == Channel.FRAME):
            prefix, index = (
                f"{Channel.WEIGHT:d}/{before.target}/",
                self._mesh_indices.get(before.target),
            )
            if index is not None and not any(identity.startswith(prefix) for identity in changed):
                _base_clips.follow_frames(clip, before, index, self._frame_origins[index], wraps)
                kept.add(index)
        return kept

    def _keyed(self, span: ClipSpan, owner: ID | None) -> tuple[list[tracks.Keyed], list[FCurve]]:
        curves = self.animation.curves(span.action_of(owner), owner) if owner else {}
        return tracks.keyed_in(curves, self.bindings.get(owner, {}))

    def _own_keyed(self, span: ClipSpan) -> list[tracks.Keyed]:
        """Returns what no file had: the curves of other data-blocks, and poses that are held."""
        found = []
        for owner, posed in self._posed.items():
            found += self._keyed(span, owner)[0] if owner != self.main else []
            curves = self.animation.curves(span.action_of(owner), owner) if posed else {}
            found += [tracks.Keyed(b, list(b.rest)) for p, b in posed.items() if p not in curves]
        return found

    def fingerprints(self, span: ClipSpan) -> dict[str, str]:
        """Reads the curves anew, since they may have been changed."""
        keyed, _ = tracks.keyed_in(curves_of(span.action, self.main), self.bindings[self.main])
        return tracks.fingerprints(keyed, *clip_range(span.action))

    def _described(self, span: ClipSpan, base: _parts.Clip | None) -> _parts.Clip:
        """Returns the clip without its tracks."""
        exporting, action = self.exporting, span.action
        clip = _parts.Clip(name=span.name, seconds=span.seconds, loop=span.loop)
        clip.events, clip.attributes = list(span.events), dict(span.attributes)
        if action:
            record, model = stored.clip_record(action), exporting.scene_model
            linked, described = clip_links.read(action, self.numbering)
            if base and not record.get("has_blending"):
                _base_clips.give_blending(described, base)
            is_copy = model.is_imported and not base and "origin" in record
            clip.name = action.name if is_copy and span.name == clip_name(action) else span.name
            clip.origin = base.origin if base else _parts.NONE
            clip.attributes = settings.read(action, base.attributes if base else {}) | linked
            if not base and self._firsts[action] is span:
                clip.attributes["number"] = (self.numbering.numbers[action],)
            if span.is_whole_action:
                clip.seconds = clip_seconds(action, exporting.scene)
                clip.events = events_of(action, record, span.start, span.speed)
            else:
                events = events_of(action, {}, span.start, span.speed)
                clip.events = [event for event in events if 0 <= event.time <= span.seconds + 1e-6]
            clip.events += described
            # The rate of another game's file says nothing about this one's frames.
            is_at_home = (
                not (model.game and exporting.target) or model.game == exporting.target.game
            )
            clip.rate = action.oldbones.rate if is_at_home or model.is_imported else 0
        if span.frame_count:
            clip.rate, clip.seconds = span.fps, span.frame_count / span.fps
        return clip

    def _fit(self, keyed: list[tracks.Keyed], span: ClipSpan, end: float) -> list[_parts.Track]:
        spaces = _parts.BoneSpaces(fps=span.speed, bones=self.spaces)
        name = span.action.name if span.action else span.name
        with about(f'the Action "{name}"', Culprit("clip", name)):
            return tracks.fit(keyed, spaces, span.start, end)

    def _on_frames(
        self, keyed: list[tracks.Keyed], span: ClipSpan, clip: _parts.Clip, base: _parts.Clip | None
    ) -> list[_parts.Track] | None:
        """Returns the tracks of a Quake clip that has keys between its frames, and else None."""
        exporting = self.exporting
        is_at_home = exporting.bakes_frames and exporting.scene_model.has_only_vertex_frames
        # A clip that was squeezed is meant to lose frames.
        is_squeezed = base and clip.seconds < base.seconds
        if not (is_at_home and span.is_whole_action and clip.rate) or is_squeezed:
            return None
        found = between_frames.on_frames(keyed, span.start, span.end, span.speed, clip.rate)
        if found:
            exporting.warnings.append(
                f'the clip "{clip.name}" has keys between the game\'s frames, so the nearest '
                "frames take their poses; to keep both poses, insert a frame"
            )
        return found

    def read(self, span: ClipSpan) -> tuple[_parts.Clip, list[FCurve]]:
        """Returns the clip, and those curves of `main` that are no part of it."""
        base, action, end = self.base_of(span), span.action, span.end
        clip, is_whole = self._described(span, base), span.is_whole_action
        if action and is_whole and clip.rate and not self.exporting.base_model.wraps and self.main:
            # The game blends towards a key that lies past the end.
            end = max(end, min(action.curve_frame_range[1], end + span.speed / clip.rate))
        keyed, others = self._keyed(span, self.main)
        is_comparable = base and is_whole and span.start == 0
        imported = stored.clip_record(action).get("tracks", {}) if is_comparable else {}
        now = (
            tracks.fingerprints(keyed, span.start, end)
            if imported
            else {each.binding.identity: "new" for each in keyed}
        )
        keys = (imported.keys() & self._identities) | now.keys()
        changed = {key for key in keys if imported.get(key) != now.get(key)}
        if (
            base
            and action
            and action.oldbones.inherited
            and not changed
            and _base_clips.same_but_for_tracks(clip, base)
        ):
            clip.inherited = base.inherited
            if self.exporting.target and not self.exporting.is_foreign:
                return clip, others
        kept = self._keep_frame_tracks(clip, base, changed) if base and imported else set()
        if kept:
            keyed = [
                each
                for each in keyed
                if each.binding.target.channel != Channel.WEIGHT
                or each.binding.target.target not in kept
            ]
        before = {
            _base_clips.identity(t, t.target, t.frame): t for t in (base.tracks if base else ())
        }
        unedited = [
            None
            if not binding.trusted or binding.identity in changed
            else before.get(binding.identity)
            for binding, _ in keyed
        ]
        edited = [each for each, track in zip(keyed, unedited, strict=True) if not track]
        made = self._on_frames(edited, span, clip, base) or self._fit(edited, span, end)
        if action and is_whole and action.oldbones.rate == clip.rate != 0:
            made = [
                tracks.blended_by_game(track, each, span.start, span.speed, clip.rate)
                for track, each in zip(made, edited, strict=True)
            ]
        fitted = iter(made)
        clip.tracks += [
            _base_clips.retargeted(track, each.binding.target) if track else next(fitted)
            for each, track in zip(keyed, unedited, strict=True)
        ]
        own = self._fit(self._own_keyed(span), span, end)
        self.new_tracks += own
        clip.tracks += own
        return clip, others
