"""Lets a clip's range follow the keys that an artist sets beyond it, and the scene's follow that.

A clip has a *home*: the range that an import, a tool or the artist last gave it. It covers that and
each key that has come to lie outside since, so deleting such a key takes the range back.
"""

import json
import math
from typing import Any, NamedTuple

import bpy
from bpy.types import ID, Action, Depsgraph, Scene

from ..blender import compat
from . import actions, models, playback, poses, stored
from .clips import SAME_FRAME, clip_fps, clip_range, frame_step
from .models import SceneModel

# An import puts the first key of a jump up to so many frames early.
_JUMP = 0.03
# This has the range of each active model's clip when last seen, by the Action's session id.
_last_seen: dict[int, tuple[float, float]] = {}


class Home(NamedTuple):
    """Is stored with an Action, so its fields can't change."""

    start: float
    end: float
    #: Keys stood on these frames outside it from the first.
    outside: list[float]
    #: The artist has left keys out on purpose: before its start, and after its end.
    cuts: list[bool]
    #: It holds while the Action has this range, and its record this last key.
    grown: list[float]
    last_key: float | None


class Extent:
    """Knows where a clip has keys, on all the data-blocks that play it."""

    def __init__(self, scene: Scene, model: SceneModel, action: Action) -> None:
        self.action, self.record = action, stored.clip_record(action)
        owners = actions.owners_of(model.objects)
        owners = list(filter(actions.assigned, owners)) if model.is_imported else owners
        self.along = actions.counterparts(action, model.animated, owners)
        self.parts: dict[ID, Action] = {model.animated: action} | self.along
        self.step = frame_step(action, clip_fps(action, scene))
        self.wraps = bool(model.record.get("wraps"))
        #: Where the game wraps by itself, a clip ends so far after its last frame.
        self.rest = self.step if self.wraps and not action.oldbones.loop else 0.0

    def outside(self, start: float, end: float) -> list[float]:
        """Returns the frames of the keys that this range does not play, in order."""
        low, high = start - _JUMP, max(start, end - self.rest) + SAME_FRAME
        spans = (each.curve_frame_range for each in self.parts.values())
        if all(low <= first and last <= high for first, last in spans):
            return []
        from . import fcurve_io

        curves = (c for owner, each in self.parts.items() for c in compat.fcurves(each, owner))
        frames = fcurve_io.keys_of(curves, with_kinds=False).points[:, 0]
        return sorted({round(at, 3) for at in frames[(frames < low) | (frames > high)].tolist()})

    def as_it_is(self, is_chosen: bool) -> Home:
        """Returns the present range as its home. `is_chosen` says that the artist has set it."""
        start, end = self.action.frame_range
        # A key that closes a loop must not count as new once the clip is no loop.
        outside = self.outside(start, end + self.rest - self.step * self.wraps)
        cuts = [any(at < start for at in outside), any(at > end + SAME_FRAME for at in outside)]
        cuts = [is_chosen and cut for cut in cuts]
        return Home(start, end, outside, cuts, [start, end], self.record.get("last_key"))

    def home(self) -> Home:
        now, text = list(self.action.frame_range), self.action.oldbones.home
        kept = Home(*json.loads(text)) if text else None
        if kept and (kept.grown, kept.last_key) == (now, self.record.get("last_key")):
            return kept
        if now != self.record.get("range"):
            return self.as_it_is(is_chosen=True)
        found = self.as_it_is(is_chosen=False)
        if found.outside and found.outside[0] < found.start and self._is_unedited():
            return found
        # Any other key before the start is the artist's, as is any after the recorded last.
        last = self.record["last_key"] + SAME_FRAME
        return found._replace(outside=[at for at in found.outside if found.start <= at <= last])

    def _is_unedited(self) -> bool:
        from . import fcurve_io

        curves = [c for owner, each in self.parts.items() for c in compat.fcurves(each, owner)]
        return fcurve_io.fingerprints_by_path(curves) <= set(self.record.get("tracks", {}).values())

    def _closes(self, start: float, frame: float) -> bool:
        """Tells whether the pose on that frame only leads a loop back to its first."""
        first, last = (
            [value for part in self.parts.items() for value in poses.keyed(*part, at).values()]
            for at in (start, frame)
        )
        return all(abs(a - b) < 1e-4 for a, b in zip(first, last, strict=True))

    def _steps(self, frames: float) -> float:
        return math.ceil((frames - SAME_FRAME) / self.step) * self.step

    def covering(self, start: float, end: float, keys: list[float]) -> tuple[float, float]:
        """Returns the range widened to play those keys. The file's frames stay where they are."""
        if before := [at for at in keys if at < start]:
            start -= (
                self._steps(start - before[0]) if self.action.oldbones.rate else start - before[0]
            )
        if after := [at for at in keys if at > max(start, end - self.rest)]:
            last = after[-1]
            if self.wraps:
                closes = self.action.oldbones.loop and self._closes(start, last)
                last = start + self._steps(last - start) + (0 if closes else self.step)
            elif self.action.oldbones.rate and end == self.record.get("range", (0, None))[1]:
                # A loop of even keys ends a tick after its last.
                tail = end - self.record["last_key"]
                last += tail if 0 < tail <= self.step + SAME_FRAME else 0
            end = max(end, last)
        return start, end

    def wanted(self, home: Home) -> tuple[float, float]:
        known = set(home.outside)
        new = (at for at in self.outside(home.start, home.end) if at not in known)
        uncut = [at for at in new if not home.cuts[at >= home.start]]
        return self.covering(home.start, home.end, uncut)

    def set_range(self, start: float, end: float) -> None:
        old = self.action.frame_range[:]
        for each in set(self.parts.values()):
            if each.use_frame_range and each.frame_range[:] == old and not each.library:
                each.frame_start, each.frame_end = start, end
        self.action.oldbones.inherited = ""

    def keep(self, home: Home) -> None:
        """Stores it, unless the Action's record says as much."""
        now = list(self.action.frame_range)
        is_plain = [home.start, home.end] == now == self.record.get("range") and not home.outside
        text = "" if is_plain else json.dumps(home._replace(grown=now))
        if text != self.action.oldbones.home:
            self.action.oldbones.home = text


def follow(scene: Scene, model: SceneModel, action: Action, is_watched: bool = True) -> None:
    """Brings the clip's range up to its keys. One that `is_watched` notes its home for later."""
    if action.library or not (action.use_frame_range and model.record) or stored.refusal(action):
        return
    record = stored.clip_record(action)
    is_as_imported = not action.oldbones.home and action.curve_frame_range[:] == (
        0,
        record.get("last_key"),
    )
    if is_as_imported and not is_watched:
        return
    extent = Extent(scene, model, action)
    home = extent.home()
    wanted = extent.wanted(home)
    moves = math.dist(wanted, action.frame_range) > SAME_FRAME / 10
    if moves:
        extent.set_range(*wanted)
    if moves or is_watched:
        extent.keep(home)


def follow_all(scene: Scene, model: SceneModel) -> None:
    """Catches up with the clips that a script has keyed while they were not showing."""
    for action in model.actions:
        follow(scene, model, action, is_watched=False)


def settle(scene: Scene, model: SceneModel, action: Action) -> None:
    """Makes the range that a tool has given the clip its home."""
    if action.use_frame_range and model.record:
        extent = Extent(scene, model, action)
        extent.keep(extent.as_it_is(is_chosen=False))


def unplayed(scene: Scene, model: SceneModel, action: Action) -> list[float]:
    """Returns the frames of the keys outside the clip, but for one that the game blends towards."""
    if not action.use_frame_range:
        return []
    extent, (start, end) = Extent(scene, model, action), action.frame_range
    reach = extent.step if action.oldbones.rate and not extent.wraps else 0
    return extent.outside(start, end + reach + extent.rest)


def fit(scene: Scene, model: SceneModel, action: Action) -> None:
    """Widens the clip to all its keys, also those that its file or the artist left out."""
    extent, (start, end) = Extent(scene, model, action), action.frame_range
    extent.set_range(*extent.covering(start, end, unplayed(scene, model, action)))
    settle(scene, model, action)


def shown_range(scene: Scene, model: SceneModel, action: Action) -> tuple[float, float]:
    """Returns its range. Without a manual one it lasts as long as any of its parts."""
    parts = [action] if action.use_frame_range else Extent(scene, model, action).parts.values()
    starts, ends = zip(*map(clip_range, parts), strict=True)
    return min(starts), max(ends)


def _lead_scene(
    scene: Scene, action: Action, old: tuple[float, ...], new: tuple[float, ...]
) -> None:
    """Moves each end of the scene's range that was the clip's, or that would hide the new keys."""
    (first, last), (new_first, new_last) = (
        (math.floor(start + SAME_FRAME), math.ceil(end - SAME_FRAME) - action.oldbones.loop)
        for start, end in (old, new)
    )
    if new_first != first and (scene.frame_start == max(first, 0) or new_first < scene.frame_start):
        scene.frame_start = max(new_first, 0)
    if new_last != last and (scene.frame_end == last or new_last > max(last, scene.frame_end)):
        scene.frame_end = max(new_last, scene.frame_start)


def _follow_turns(model: SceneModel, action: Action) -> None:
    if action.oldbones.rate and model.rig and not action.library:
        from . import turns

        if turns.follow(compat.fcurves(action, model.animated)):
            # This has Blender copy the keys anew, but unlike a tag leaves an unkeyed pose alone.
            action.use_cyclic = action.use_cyclic


@bpy.app.handlers.persistent
def follow_keys(scene: Scene, graph: Depsgraph) -> None:
    """Watches the active model's clip."""
    model = None if playback.is_paused() else models.find_active(bpy.context)
    action = model.action if model and model.record else None
    if not (model and action) or stored.refusal(action):
        return
    old = _last_seen.get(action.session_uid)
    if old and not graph.id_type_updated("ACTION"):
        return
    old = old or shown_range(scene, model, action)
    follow(scene, model, action)
    _follow_turns(model, action)
    _last_seen[action.session_uid] = new = shown_range(scene, model, action)
    if scene == bpy.context.scene and not scene.library:
        _lead_scene(scene, action, old, new)


@bpy.app.handlers.persistent
def forget_all(*_: Any) -> None:
    """Undo needs this too: a step is made before the clip and the scene follow its keys."""
    _last_seen.clear()
