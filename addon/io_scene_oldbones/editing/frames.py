"""Inserts, deletes and replaces frames in an Action's own curves, so the others keep their keys."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import Context, FCurve

from oldbones import Error, _core

from ..blender import compat, data_paths, fcurves
from ..scene import clip_links, growth, models, playback, poses, shape_keys
from ..scene.actions import clip_name
from ..scene.clips import SAME_FRAME, clip_fps, clip_range, frame_step
from ..scene.poses import Pose
from . import clip_list, frame_names
from .tables import Tables

_SAME_VALUE = 1e-6


class Frames:
    """Edits the active clip's frames. They count from 0, and are as far apart as its file's."""

    def __init__(self, context: Context) -> None:
        self.context, self.model = context, models.require_active(context)
        self.action, self.owner = models.require_action(self.model), self.model.animated
        if not compat.curve_holder(self.action, self.owner):
            raise Error(f'the Action "{self.action.name}" has no keys')
        self.start, self.end = clip_range(self.action)
        self.step = frame_step(self.action, clip_fps(self.action, context.scene))
        # Then the end is no frame of its own: it repeats a loop's first, or else the last.
        self.closes = bool(self.model.record.get("wraps") or self.action.oldbones.loop)
        steps = math.ceil((self.end - self.start) / self.step - SAME_FRAME)
        self.count = max(1, steps + (not self.closes))
        self.warnings: list[str] = []

    @property
    def current(self) -> int:
        index = round((self.context.scene.frame_current_final - self.start) / self.step)
        return int(min(max(index, 0), self.count - 1))

    def position(self, index: int) -> float:
        return self.start + index * self.step

    def pose(self, index: int) -> Pose:
        return poses.keyed(self.owner, self.action, self.position(index))

    def show(self, index: int) -> None:
        playback.go_to(self.context.scene, self.position(index))

    def _wanted(self, pose: Pose, fcurve: FCurve) -> float:
        key = (fcurve.data_path, fcurve.array_index)
        if key in pose:
            return pose[key]
        if data_paths.resolves(self.owner, key[0]):
            return playback.rest_of(self.owner, *key)
        return float(fcurve.evaluate(self.start))

    def _curves_for(self, wanted: list[Pose]) -> list[FCurve]:
        """Adds those of channels that leave their rest for the first time."""
        holder = compat.curve_holder(self.action, self.owner)
        kind = "CONSTANT" if clip_list.is_stepped(self.model) else "LINEAR"
        present = {(c.data_path, c.array_index) for c in holder.fcurves}
        for path, index in sorted({key for pose in wanted for key in pose} - present):
            if data_paths.resolves(self.owner, path):
                rest = playback.rest_of(self.owner, path, index)
                if any(abs(p.get((path, index), rest) - rest) > _SAME_VALUE for p in wanted):
                    fcurve = holder.fcurves.new(path, index=index)
                    fcurve.keyframe_points.insert(self.start, rest).interpolation = kind
        return [fcurve for fcurve in holder.fcurves if len(fcurve.keyframe_points)]

    def _keep_poses(self, fcurve: FCurve, *indices: int) -> None:
        """Keys these frames as they are, so that a change between them reaches no further."""
        positions = [self.position(i) for i in indices if 0 <= i < self.count + self.closes]
        for position, value in [(position, fcurve.evaluate(position)) for position in positions]:
            if not (abs(fcurves.frames(fcurve) - position) < SAME_FRAME).any():
                fcurves.set_key(fcurve, position, value)

    def _closing_pose(self) -> Pose:
        return self.pose(0 if self.action.oldbones.loop else self.count - 1)

    def _names_after(self, index: int, added: int, shapes: set[str]) -> list[str]:
        """Returns the names that its vertex frames are to have. `shapes` has their data paths."""
        if not (added and self.model.has_only_vertex_frames and self.model.shaped):
            return []
        taken, clip = self.model.shaped.data.shape_keys.key_blocks.keys(), clip_name(self.action)
        own = [name for name in taken if data_paths.shape_path(name) in shapes]
        if len(own) != self.count:
            self.warnings.append(f'"{clip}" had no shape key a frame, so its frames are named anew')
            return []
        names, has_shifted = frame_names.spliced(own, index, added, clip, taken)
        if has_shifted:
            self.warnings.append(
                f'the name "{own[0]}" marks the start of "{clip}" in the file, so the names of its '
                "frames keep their places, and now stand for other poses"
            )
        return names

    @contextmanager
    def _editing(self, added: int, index: int = 0) -> Iterator[None]:
        """Surrounds an edit of the keys that adds frames from that one on, or takes them away."""
        after = index - 1 if added > 0 else max(index - 1, 0)
        action, owner = self.action, self.owner
        tables = Tables(self.context.scene, self.model, action) if added else None
        shapes = shape_keys.used_by(owner, action)
        names = self._names_after(index, added, shapes)
        first, last = self._closing_pose(), poses.keyed(owner, action, self.end)
        last = poses.nearest(last, first)
        closed = self.closes and all(abs(last[k] - v) < 1e-4 for k, v in first.items())
        yield
        self.count, self.end = self.count + added, max(self.start, self.end + added * self.step)
        if closed:
            ending = poses.keyed(owner, action, self.end)
            opening = poses.nearest(self._closing_pose(), ending)
            for fcurve in compat.fcurves(action, owner):
                key = (fcurve.data_path, fcurve.array_index)
                if abs(opening[key] - ending[key]) > 1e-4:
                    self._keep_poses(fcurve, self.count - 1)
                    fcurves.set_key(fcurve, self.end, opening[key])
        if action.use_frame_range or clip_range(action) != (self.start, self.end):
            action.use_frame_range = True
            action.frame_start, action.frame_end = self.start, self.end
        if tables:
            self._move_events(tables, after * self.step, added * self.step)
        action.oldbones.inherited = ""
        growth.settle(self.context.scene, self.model, action)
        action.update_tag()
        shape_keys.drop_unused(self.model, shapes)
        clip_list.give_own_frames(self.context, self.model, action, names)
        playback.fit_frame_range(self.context, action)

    def _move_events(self, tables: Tables, edge: float, gap: float) -> None:
        """Moves all that comes after `edge`, in the timeline's frames from the clip's start."""
        tabled = clip_links.marker_names(self.action)
        for marker in self.action.pose_markers:
            if marker.name not in tabled and marker.frame > self.start + edge + SAME_FRAME:
                marker.frame = round(max(self.start + edge, marker.frame + gap))
        fps = clip_fps(self.action, self.context.scene)
        handle, _ = _core.splice(tables.as_document(), 0, 0, start=edge / fps, seconds=gap / fps)
        tables.write(_core.to_parts(handle).models[0].clips)

    def _continuous(self, index: int, wanted: list[Pose]) -> list[Pose]:
        chain = [self.pose(max(index, 0))]
        for pose in wanted:
            chain.append(poses.nearest(pose, chain[-1]))
        return chain[1:]

    def insert(self, index: int, wanted: list[Pose]) -> None:
        """Inserts a frame for each pose. The first of them becomes frame `index`."""
        if not 0 <= index <= self.count:
            raise Error(f"frames can be put in from 0 to {self.count}, not at {index}")
        wanted, gap = self._continuous(index - 1, wanted), len(wanted) * self.step
        before = self.position(index - 1)
        with self._editing(len(wanted), index):
            for fcurve in self._curves_for(wanted):
                values = [self._wanted(pose, fcurve) for pose in wanted]
                moves = not fcurves.holds(fcurve, values, _SAME_VALUE)
                if moves:
                    self._keep_poses(fcurve, index - 1, index)
                fcurves.shift_after(fcurve, before + SAME_FRAME, gap)
                for position, value in enumerate(values if moves else (), index):
                    fcurves.set_key(fcurve, self.position(position), value)

    def delete(self, index: int, count: int = 1) -> None:
        """Deletes so many frames from `index` on, or as many as there are."""
        count = min(count, self.count - index)
        if count == self.count:
            raise Error(
                "a clip's only frame can't be deleted" if count == 1 else "one frame must stay"
            )
        first, last = self.position(index), self.position(index + count - 1)
        reach = self.step - SAME_FRAME
        with self._editing(-count, index):
            for fcurve in self._curves_for([]):
                if len(fcurve.keyframe_points) > 1:
                    self._keep_poses(fcurve, index - 1, index + count)
                    fcurves.remove_between(fcurve, first - reach, last + reach)
                    fcurves.shift_after(fcurve, first, -count * self.step)

    def replace(self, index: int, pose: Pose) -> None:
        position, reach = self.position(index), self.step - SAME_FRAME
        wanted = self._continuous(index, [pose])
        with self._editing(0):
            for fcurve in self._curves_for(wanted):
                value = self._wanted(wanted[0], fcurve)
                if abs(fcurve.evaluate(position) - value) > _SAME_VALUE:
                    self._keep_poses(fcurve, index - 1, index + 1)
                    fcurves.remove_between(fcurve, position - reach, position + reach)
                    fcurves.set_key(fcurve, position, value)

    def hold(self, pose: Pose) -> None:
        """Gives these channels, and no others, one value in all frames."""
        with self._editing(0):
            for fcurve in self._curves_for([pose]):
                if (key := (fcurve.data_path, fcurve.array_index)) in pose:
                    fcurves.flatten(fcurve, pose[key])
