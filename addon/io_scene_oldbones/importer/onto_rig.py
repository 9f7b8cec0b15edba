"""Puts a file that is only a part of a character, a skin or a clip, onto the selected armature."""

from dataclasses import replace

import numpy as np
from bpy.types import Bone, Context, Material, Object

from oldbones import Error, _core, _parts

from .. import games
from ..blender import compat
from ..scene import models, playback, skeleton, stored
from ..scene.clips import scene_fps
from ..scene.models import SceneModel
from ..scene.names import displayable, name_of
from . import clips, meshes
from .context import Building

_LOST = {"springs": "springs", "lod_steps": "levels of detail"}


def _namesakes(rig: Object, part: _parts.Model) -> list[Bone | None]:
    """Of each node. A bone may hold only the start of its name."""
    bones = {name_of(bone, stored.recall(bone)): bone for bone in rig.data.bones}
    return [bones.get(n.name) or rig.data.bones.get(displayable(n.name)) for n in part.nodes]


def host_of(context: Context, part: _parts.Model) -> SceneModel | None:
    """A part that found its skeleton joins only an armature that has all of those bones."""
    model = models.find_active(context)
    if not (model and model.rig and any(item.select_get() for item in model.objects)):
        if "needs_rig" in part.attributes and not part.meshes:
            raise Error("its skeleton was not found; put that beside it, or select its armature")
        return None
    fits = "needs_rig" in part.attributes or all(_namesakes(model.rig, part))
    return model if fits and part.nodes else None


def _bones(host: SceneModel, part: _parts.Model, unit: float) -> list[Bone]:
    """One for each node. A part that has only numbers for them takes the armature's own nodes."""
    rig = host.rig
    assert rig
    if "needs_rig" not in part.attributes:
        return _namesakes(rig, part)
    own = skeleton.read(rig, unit, host.record.get("model", "none"), [])
    if len(own.nodes) < len(part.nodes):
        raise Error(f'it needs {len(part.nodes)} bones, but "{rig.name}" has {len(own.nodes)}')
    part.nodes = own.nodes
    return own.bones


def _materials(building: Building, host: SceneModel) -> list[Material]:
    """The part only numbers its materials, and the host's file may have listed them."""
    slots = (slot.material for item in host.meshes for slot in item.material_slots)
    listed: dict[object, Material] = {
        (stored.recall(each).get("origin"),): each for each in slots if each
    }
    blanks = games.of_format(building.document.format).build_materials(building)
    pairs = zip(building.model.materials, blanks, strict=True)
    return [listed.get(part.attributes.get("thread", ()), blank) for part, blank in pairs]


def _add_clip(building: Building, clip: _parts.Clip, index: int) -> None:
    rig, bones = building.rig, building.skeleton
    assert rig
    stage = bones.stage(building.fps)
    # The armature's bones may be turned in any way from the file's.
    pairs = zip(bones.places, bones.bones, strict=True)
    twists = [(place.inverted() @ bone.matrix_local).to_quaternion() for place, bone in pairs]
    stage.bones[:, 7:11] = np.roll(twists, -1, axis=1)
    sets = _core.lay_curves(building.handle, 0, index, stage, building.options.snap_keys)
    action = compat.new_action(displayable(clip.name), rig)
    clips.write_curves(action, rig, sets, clips.address_in(bones, []))
    stored.remember(action, tracks={}, **clips.write_timing(action, clip, building.fps))
    compat.add_muted_track(rig.animation_data_create(), action, action.name)
    playback.choose_clip(building.context, rig, action)
    if any(bone.rotation_mode != "QUATERNION" for bone in rig.pose.bones):
        building.warnings.append("bones that don't rotate by quaternions ignore its keys")


def join(building: Building, host: SceneModel) -> None:
    assert host.rig
    part, unit = building.model, host.record.get("unit", building.unit)
    bones = _bones(host, part, unit)
    building = replace(
        building,
        handle=_core.pack(building.document),
        options=replace(building.options, units="METERS", metres_per_unit=unit),
        fps=scene_fps(building.context.scene),
        collection=host.collection or host.rig.users_collection[0],
        rig=host.rig,
    )
    building.skeleton.bones = bones
    building.materials = _materials(building, host)
    for mesh in part.meshes:
        meshes.build(building, mesh)
        for name in sorted(_LOST.keys() & mesh.attributes.keys()):
            building.warnings.append(
                f'"{mesh.name}" joins "{host.name}" without its {_LOST[name]}; '
                "to keep them, list it in the character's file"
            )
    for index, clip in enumerate(part.clips):
        _add_clip(building, clip, index)
