"""Gives a rig the clips of its supermodel, as the game will play them on the exported model.

The bones alone are exported in memory and read back. That gives their nodes as the game gets them,
and the clips that those inherit.
"""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Action, Context, Object
from mathutils import Matrix, Quaternion

from oldbones import _core, _curves, _parts, _sampling
from oldbones._loading import Source
from oldbones._saving import Save

from ....blender import compat, data_paths
from ....blender.edit_mode import outside_edit_mode
from ....exporter.context import ExportContext, Options
from ....importer import clips
from ....scene import (
    destinations,
    fcurve_io,
    inherited_clips,
    models,
    playback,
    poses,
    preferences,
    settings,
    skeleton,
    sources,
    stored,
)
from ....scene.actions import clip_name
from ....scene.clips import scene_fps
from ....scene.models import SceneModel
from ....scene.names import displayable
from .. import facing, joints

_FPS = 30
_CREATURES = ("FULL", "SIMPLE")


def _drop_inherited(model: SceneModel, rig: Object) -> None:
    """Deletes the inherited clips. One that was edited becomes the model's own."""
    inherited = [action for action in model.actions if action.oldbones.inherited]
    gone = {action for action in inherited if inherited_clips.is_unedited(action, rig)}
    for action in set(inherited) - gone:
        action.oldbones.inherited = ""
    data = rig.animation_data
    if data and data.action in gone:
        data.use_tweak_mode, data.action = False, None
        playback.reset_unkeyed(rig, None)
    for track in list(data.nla_tracks) if gone else ():
        if track.strips and all(strip.action in gone for strip in track.strips):
            data.nla_tracks.remove(track)
    bpy.data.batch_remove([action for action in gone if not action.users])


def _as_exported(context: Context, model: SceneModel, rig: Object) -> tuple[_core.Handle, float]:
    """Returns the model's nodes as read from its file, and how many of Blender's units one is."""
    last = destinations.recall(model.collection)
    folder = last.path.parent if last else Path(bpy.path.abspath("//"))
    path = folder / models.file_name(model, ".mdl")
    exporting = ExportContext(context.scene, model, Options(format="nwn-ascii"), path)
    base, before, bones = exporting.base, exporting.base_model, skeleton.Skeleton(exporting.unit)
    placed = None if base else rig.matrix_world
    skeleton.add_bones(bones, rig, exporting.model_id, before.nodes, rest=placed)
    part = replace(before, nodes=bones.nodes, meshes=[], materials=[], clips=[])
    part.attributes = settings.read(model.collection, before.attributes) | {"shadow_meshes": (0,)}
    joints.mark_bones(bones, part)
    document = _parts.Document(format=model.format if base else "", models=[part])
    source = base.source if base else Source(Path(bpy.path.abspath("//")) / path.name, b"", {})
    if model.source:
        source = source._replace(path=sources.source_path(model.source))
    search = preferences.search_folders(context, source=source.path if model.source else None)
    save = Save(
        _core.to_handle(document),
        base.handle if base else None,
        "nwn-ascii",
        path,
        {"facing": (facing.quarters_of(model),), "checks": (0,)},
        source._replace(search=(*source.search, *search)),
        writes_textures=False,
    )
    return save.read_back(), exporting.unit


class _Binding:
    """Matches the file's nodes with the rig's bones."""

    def __init__(self, model: SceneModel, rig: Object, handle: _core.Handle, unit: float) -> None:
        self.handle, self.document = handle, _core.to_parts(handle)
        self.part = self.document.models[0]
        by_name = {bone.name.lower(): bone for bone in rig.data.bones}
        self.file = skeleton.Skeleton(unit)
        for node in self.part.nodes:
            self.file.add(node)
            self.file.bones.append(by_name.pop(displayable(node.name).lower(), None))
        if model.is_imported and rig.data.bones:
            self.file.bones[0] = rig.data.bones[0]  # The root is named for the file.
        #: This leads from the armature's space to the file's.
        self.placed = Matrix() if model.is_imported else facing.turn_of(model) @ rig.matrix_world
        self.spaces = [self._space_of(index) for index in range(len(self.part.nodes))]
        self._keep_bones_tracks()

    def _parent_of(self, index: int) -> int:
        """Returns the node that its bone moves with in Blender."""
        bones = self.file.bones
        above = (bones.index(each) for each in bones[index].parent_recursive if each in bones)
        return next(above, 0 if index else _parts.NONE)

    def _space_of(self, index: int) -> _parts.Bone:
        file, bone = self.file, self.file.bones[index]
        if not bone:
            return _parts.Bone(unit=file.unit)
        axes = skeleton.rigid(self.placed @ bone.matrix_local).to_quaternion()
        twist = file.matrices[index].to_quaternion().inverted() @ axes
        space = file.bone_space(index, twist, self.placed.median_scale)
        if self._parent_of(index) != file.nodes[index].parent:
            moved = skeleton.node_at(file, "", self._parent_of(index), file.matrices[index])
            space.translation, space.rotation = moved.translation, moved.rotation
        return space

    def _keep_bones_tracks(self) -> None:
        """Keeps the tracks that move a bone. One that has another parent there gets new ones."""
        nodes, bones = self.part.nodes, self.file.bones
        found = ((at, self._parent_of(at)) for at, bone in enumerate(bones) if bone)
        moved = {at: parent for at, parent in found if parent != nodes[at].parent}
        for number, clip in enumerate(self.part.clips):
            clip.tracks = [t for t in clip.tracks if self._is_shown(t) and t.target not in moved]
            times = _sampling.times_at_rate(max(clip.seconds, 0), _FPS) if moved else ()
            matrices = [_core.pose(self.handle, 0, number, time).matrices for time in times]
            for at, parent in moved.items():
                space = self.spaces[at]
                rest = replace(nodes[at], translation=space.translation, rotation=space.rotation)
                pairs = np.array(matrices).reshape(len(times), -1, 16)[:, [at, parent]]
                clip.tracks += _core.tracks_of_poses(rest, at, np.array(times), pairs)[0]
        self.handle = _core.to_handle(self.document)

    def _is_shown(self, track: _parts.Track) -> bool:
        is_pose = track.channel <= _parts.Channel.SCALE
        bone = self.file.bones[track.target] if track.channel <= _parts.Channel.PROPERTY else None
        return bool(bone and (is_pose or settings.rest_value(bone, track.property)))


def _to_own_rotations(action: Action, rig: Object) -> None:
    """Keys each bone that does not rotate by quaternions in its own mode, on every frame."""
    holder, frames = compat.curve_holder(action, rig), range(int(action.frame_end) + 2)
    for bone in (each for each in rig.pose.bones if each.rotation_mode != "QUATERNION"):
        start = data_paths.bone_path(bone.name)
        old = [holder.fcurves.find(f"{start}.rotation_quaternion", index=i) for i in range(4)]
        if not all(old):
            continue
        rows = []
        for frame in frames:
            rotation = Quaternion([curve.evaluate(frame) for curve in old]).normalized()
            if bone.rotation_mode == "AXIS_ANGLE":
                rows.append((rotation.angle, *rotation.axis))
            else:
                rows.append(rotation.to_euler(bone.rotation_mode, *rows[-1:]))
        for curve in old:
            holder.fcurves.remove(curve)
        path, new = f"{start}.{poses.rotation_name(bone.rotation_mode)}", compat.curve_maker(holder)
        for index, values in enumerate(zip(*rows, strict=True)):
            fcurve_io.write([new(path, index, bone.name)], _curves.linear(frames, values))


def _add_clips(context: Context, model: SceneModel, rig: Object, binding: _Binding) -> None:
    fps, own = scene_fps(context.scene), {clip_name(action).lower() for action in model.actions}
    spaces, data = _parts.BoneSpaces(fps=fps, bones=binding.spaces), rig.animation_data_create()
    address = clips.address_in(binding.file, [])
    playback.keep_active(data)
    for index, clip in enumerate(binding.part.clips):
        if (name := displayable(clip.name)).lower() in own:
            continue
        action = compat.new_action(name, rig)
        batch = _core.curves_of_clip(binding.handle, 0, index, spaces, False)
        clips.write_curves(action, rig, batch, address)
        record = clips.write_timing(action, clip, fps)
        _to_own_rotations(action, rig)
        record["last_key"] = action.curve_frame_range[1]
        stored.remember(action, record | {"name": clip.name, "shown": action.name})
        # The clip of an heir starts at that one's root, which is named for its file.
        settings.write(action, {k: v for k, v in clip.attributes.items() if v != binding.part.name})
        inherited_clips.note(action, rig)
        compat.add_muted_track(data, action, name)


def reload(context: Context, model: SceneModel) -> list[str]:
    """Replaces the inherited clips with those of its present supermodel, and returns warnings."""
    rig, name = model.rig, model.home.oldbones_nwn.supermodel
    if not rig:
        return []
    models.require_local(rig)
    with outside_edit_mode(context):
        showing, binding = model.action and clip_name(model.action), None
        if name.upper() not in ("", "NULL"):
            context.view_layer.update()
            binding = _Binding(model, rig, *_as_exported(context, model, rig))
        _drop_inherited(model, rig)
        if binding:
            _add_clips(context, model, rig, binding)
            # A creature's standard clips are of the same set as those that it inherits.
            if model.record.get("kind") != "ROBE" and binding.part.attributes["kind"] in _CREATURES:
                settings.write(model.home, {"kind": binding.part.attributes["kind"]})
        again = next((each for each in model.actions if clip_name(each) == showing), None)
        if again and again != model.action:
            playback.show_clip(rig, again)
    if binding and not binding.part.clips:
        return [
            f"no clips of the supermodel {name}.mdl were found, so Blender can't show them; "
            "add its folder to the Search Folders, and press Reload Clips"
        ]
    return []
