"""Puts a file that is only a part of a character, a skin or a clip, onto the selected armature."""

from dataclasses import replace
from typing import NamedTuple

from bpy.types import Bone, Context, Material, Object

from oldbones import Error, _core, _parts
from oldbones._loading import Source

from ..blender import compat
from ..scene import models, playback, registry, skeleton, stored
from ..scene.clips import scene_fps
from ..scene.models import SceneModel
from ..scene.names import displayable, name_of
from . import clips, meshes
from .context import ImportContext, Options

_LOST = {"springs": "springs", "lod_steps": "levels of detail"}


def _namesakes(rig: Object, part: _parts.Model) -> list[Bone | None]:
    """Returns the bone of each node's name. A bone may hold only the start of its name."""
    bones = {name_of(bone, stored.recall(bone)): bone for bone in rig.data.bones}
    return [bones.get(n.name) or rig.data.bones.get(displayable(n.name)) for n in part.nodes]


class Joining(NamedTuple):
    """Holds the model that a part joins, and the part as it was read for that model."""

    host: SceneModel
    handle: _core.Handle
    document: _parts.Document
    warnings: list[str]


def find_host(
    context: Context, source: Source, document: _parts.Document, options: Options
) -> Joining | None:
    """Returns the selected model if the part fits it.

    A part that finds a better skeleton joins only an armature that has all of those bones.
    """
    part, model = document.models[0], models.find_active(context)
    if not (model and model.rig and any(item.select_get() for item in model.objects)):
        if "needs_rig" in part.attributes and not part.meshes:
            raise Error("its skeleton was not found; put that beside it, or select its armature")
        return None
    read = registry.game_of(document.format).read_for_rig
    assert read
    unit = model.unit if model.record else options.unit_for(context, document)
    handle, warnings = read(source, model, unit)
    document = _core.to_parts(handle)
    part = document.models[0]
    fits = "needs_rig" in part.attributes or all(_namesakes(model.rig, part))
    return Joining(model, handle, document, warnings) if fits and part.nodes else None


def _bones(host: SceneModel, part: _parts.Model, unit: float) -> list[Bone]:
    """Returns a bone for each node. A part that only numbers them takes the armature's nodes."""
    rig = host.rig
    assert rig
    if "needs_rig" not in part.attributes:
        return _namesakes(rig, part)
    own = skeleton.read(rig, unit, host.id, [])
    if len(own.nodes) < len(part.nodes):
        raise Error(f'it needs {len(part.nodes)} bones, but "{rig.name}" has {len(own.nodes)}')
    part.nodes = own.nodes
    return own.bones


def _materials(importing: ImportContext, host: SceneModel) -> list[Material]:
    """Returns the host's material for each that the part numbers, or else a blank one."""
    slots = (slot.material for item in host.meshes for slot in item.material_slots)
    listed: dict[object, Material] = {
        (stored.recall(each).get("origin"),): each for each in slots if each
    }
    blanks = registry.game_of(importing.document.format).build_materials(importing)
    pairs = zip(importing.model.materials, blanks, strict=True)
    return [listed.get(part.attributes.get("thread", ()), blank) for part, blank in pairs]


def _add_clip(importing: ImportContext, clip: _parts.Clip, index: int) -> None:
    rig, bones = importing.rig, importing.skeleton
    assert rig
    # The armature's bones may be rotated in any way from the file's.
    pairs = zip(bones.matrices, bones.bones, strict=True)
    twists = [(matrix.inverted() @ bone.matrix_local).to_quaternion() for matrix, bone in pairs]
    spaces = bones.bone_spaces(importing.fps, twists)
    batch = _core.curves_of_clip(importing.handle, 0, index, spaces, importing.options.snap_keys)
    action = compat.new_action(displayable(clip.name), rig)
    clips.write_curves(action, rig, batch, clips.address_in(bones, []))
    stored.remember(action, clips.write_timing(action, clip, importing.fps) | {"tracks": {}})
    compat.add_muted_track(rig.animation_data_create(), action, action.name)
    playback.choose_clip(importing.context, rig, action)
    if any(bone.rotation_mode != "QUATERNION" for bone in rig.pose.bones):
        importing.warnings.append("bones that don't rotate by quaternions ignore its keys")


def join(importing: ImportContext, host: SceneModel) -> None:
    assert host.rig
    part, unit = importing.model, host.unit if host.record else importing.unit
    bones = _bones(host, part, unit)
    importing = replace(
        importing,
        handle=_core.to_handle(importing.document),
        options=importing.options._replace(units="METERS", metres_per_unit=unit),
        fps=scene_fps(importing.context.scene),
        collection=host.home,
        rig=host.rig,
    )
    importing.skeleton.bones = bones
    importing.materials = _materials(importing, host)
    for mesh in part.meshes:
        meshes.build(importing, mesh)
        for name in sorted(_LOST.keys() & mesh.attributes.keys()):
            importing.warnings.append(
                f'"{mesh.name}" joins "{host.name}" without its {_LOST[name]}; '
                "to keep them, list it in the character's file"
            )
    for index, clip in enumerate(part.clips):
        _add_clip(importing, clip, index)
