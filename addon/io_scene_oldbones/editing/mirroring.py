"""Makes an Action its own mirror image."""

from dataclasses import replace

import bpy
from bpy.types import Action, Context, FCurve, Object

from oldbones import _base_clips, _core, _parts

from ..blender import compat, data_paths, fcurves
from ..scene import clip_links, models, playback, settings, stored
from ..scene.clips import clip_fps, clip_range
from ..scene.models import SceneModel
from . import clip_keys
from .editable import Editable


def _exchange_sides(rig: Object, curves: list[FCurve]) -> None:
    """Gives the curves of a rig's own properties, such as IK switches, to the other side."""
    names = {name: bpy.utils.flip_name(name) for name in rig.pose.bones.keys()}  # noqa: SIM118
    starts = {
        data_paths.bone_path(a): data_paths.bone_path(b) for a, b in names.items() if b in names
    }
    for fcurve in curves:
        start = "".join(fcurve.data_path.partition('"]')[:2])
        path = starts.get(start, start) + fcurve.data_path[len(start) :]
        fcurve.data_path = path if data_paths.resolves(rig, path) else fcurve.data_path


def _put_to_rest(rig: Object, fcurve: FCurve) -> None:
    """Blender would leave a bone as it was posed, if the mirror image does not key it."""
    path, index = fcurve.data_path, fcurve.array_index
    if playback.is_pose_channel(path):
        rig.path_resolve(path)[index] = playback.rest_of(rig, path, index)


class Mirror:
    """Holds an Action's mirror image. Nothing can fail once it is made."""

    def __init__(self, context: Context, model: SceneModel, action: Action) -> None:
        self.model, self.rig, self.original = model, models.require_rig(model), action
        editable = Editable(context, model)
        self.clip, others = editable.clip_of(action)
        self.bones, self.numbering = editable.skeleton, editable.reader.numbering
        self.others = {fcurve.data_path for fcurve in others}
        bare = _parts.Model(
            name=model.name, nodes=self.bones.nodes, meshes=editable.meshes_in_place()
        )
        part = replace(bare, clips=[self.clip], attributes=editable.exporting.base_model.attributes)
        self.image = _core.mirror(
            _core.to_handle(_parts.Document(format=model.format, models=[part])), 0, 0
        )
        if base := editable.reader.base_of(editable.span_of(action)):
            self.image.tracks = _base_clips.without_rounding(self.image.tracks, base.tracks)
        spaces = self.bones.bone_spaces(clip_fps(action, context.scene))
        self.batch = clip_keys.curves_of(bare, self.image, spaces, clip_range(action)[0])

    def _write_keys(self, action: Action) -> None:
        holder = compat.curve_holder(action, self.rig)
        for fcurve in list(filter(fcurves.is_live, holder.fcurves)):
            if fcurve.data_path not in self.others:
                _put_to_rest(self.rig, fcurve)
                holder.fcurves.remove(fcurve)
        _exchange_sides(self.rig, [c for c in holder.fcurves if c.data_path in self.others])
        clip_keys.write(action, self.rig, self.batch, self.bones, self.model.meshes)

    def write(self, action: Action) -> None:
        """Puts it into the Action, or into a duplicate of that."""
        if self.batch.sets:
            self._write_keys(action)
        names = {a.name: b.name for a, b in zip(self.clip.events, self.image.events, strict=True)}
        taken, record = clip_links.marker_names(action), stored.clip_record(action)
        for marker in (each for each in action.pose_markers if each.name not in taken):
            marker.name = names.get(marker.name, marker.name)
        rows = record.get("events", [])
        events = [[names.get(a, a), frame, names.get(b, b), time] for a, frame, b, time in rows]
        if record:
            stored.remember(action, record | {"events": events})
        action.oldbones.inherited = ""
        settings.write(action, self.image.attributes)
        clip_links.write(action, self.image, self.numbering)
        clip_links.relink(action, self.original)
        playback.reset_unkeyed(self.rig, action)
