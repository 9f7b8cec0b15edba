"""Finds which F-curves of an Action make up which track."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from bpy.types import ID, Action, Bone, FCurve, Object

from oldbones import _base_clips, _core, _curves, _parts
from oldbones._parts import Channel

from ..blender import bulk, compat, data_paths, fcurves
from ..scene import channels, fcurve_io, playback, poses, settings
from .context import ExportContext
from .meshes import SceneMesh

# Tracks follow curves this closely: in metres for a location, else in the value's own terms.
TOLERANCE = 1e-4

# Keys are relative to these rest values.
_DEPENDS_ON = {
    Channel.TRANSLATION: {"translation", "rotation"},
    Channel.ROTATION: {"rotation"},
    Channel.SCALE: {"scale"},
}


@dataclass
class Binding:
    """Says what the curves of one data path move."""

    target: _parts.CurveSet
    #: This is the value of each component that has no curve.
    rest: tuple[float, ...]
    identity: str
    #: This says whether unchanged curves still mean the base's track.
    trusted: bool


def transform_paths(mode: str, bone: Bone | None) -> dict[Channel, tuple[str, tuple[float, ...]]]:
    """Returns the property of each channel in that rotation mode, and its value at rest."""
    rotation = poses.rotation_name(mode)
    paths = {
        Channel.TRANSLATION: ("location", (0, 0, 0)),
        Channel.ROTATION: (rotation, playback.POSE_AT_REST[rotation]),
        Channel.SCALE: ("scale", tuple(bone.oldbones.posed_scale) if bone else (1, 1, 1)),
    }
    if bone and bone.use_connect:
        del paths[Channel.TRANSLATION]  # Blender ignores the location of a connected bone.
    return paths


def _bone_bindings(exporting: ExportContext) -> dict[str, Binding]:
    skeleton, rig = exporting.skeleton, exporting.scene_model.rig
    bindings = {}
    for index, (node, bone) in enumerate(zip(skeleton.nodes, skeleton.bones, strict=True)):
        mode = rig.pose.bones[bone.name].rotation_mode if rig else ""
        for channel, (name, rest) in transform_paths(mode, bone).items():
            target = _parts.CurveSet(
                channel=channel, target=index, rotation_mode=mode, width=len(rest)
            )
            trusted = (
                _DEPENDS_ON[channel] <= skeleton.unchanged.get(index, set()) and exporting.same_unit
            )
            identity = _base_clips.identity(target, node.origin, 0)
            bindings[f"{data_paths.bone_path(bone.name)}.{name}"] = Binding(
                target, rest, identity, trusted
            )
    return bindings


def _property_bindings(exporting: ExportContext, rig: Object) -> dict[str, Binding]:
    bindings = {}
    for index, (node, bone) in enumerate(
        zip(exporting.skeleton.nodes, exporting.skeleton.bones, strict=True)
    ):
        for name, value in rig.pose.bones[bone.name].items():
            rest = settings.rest_value(bone, name) or (isinstance(value, float) and (value,))
            if rest:
                target = _parts.CurveSet(
                    channel=Channel.PROPERTY, target=index, property=name, width=len(rest)
                )
                bindings[data_paths.property_path(bone.name, name)] = Binding(
                    target, rest, _base_clips.identity(target, node.origin, 0), True
                )
    return bindings


def bindings_of(exporting: ExportContext, meshes: list[SceneMesh]) -> dict[str, Binding]:
    """Returns what each data path of the model moves."""
    bindings = _bone_bindings(exporting)
    if exporting.scene_model.rig:
        bindings |= _property_bindings(exporting, exporting.scene_model.rig)
    for index, scene_mesh in enumerate(meshes):
        if not exporting.scene_model.rig and scene_mesh.item != exporting.scene_model.shaped:
            continue
        paths = channels.weight_paths(scene_mesh.item)
        for number, (path, frame) in enumerate(zip(paths, scene_mesh.mesh.frames, strict=True)):
            target = _parts.CurveSet(channel=Channel.WEIGHT, target=index, frame=number, width=1)
            identity = _base_clips.identity(target, scene_mesh.mesh.origin, frame.origin)
            bindings[path] = Binding(target, (0,), identity, True)
    return bindings


class Keyed(NamedTuple):
    binding: Binding
    #: This has each component's curve, or else its value at rest.
    sources: list[FCurve | float]


def keyed_by(
    action: Action, owner: ID, bindings: dict[str, Binding]
) -> tuple[list[Keyed], list[FCurve]]:
    """Returns the bindings that the Action has curves for, and its other curves."""
    holder = compat.curve_holder(action, owner)
    if not holder:
        return [], []
    found_curves, flags = holder.fcurves, [(holder.groups, "mute")]
    flags += [(found_curves, "mute"), (found_curves, "is_empty")]
    all_live = not any(bulk.get(items, flag, np.bool_).any() for items, flag in flags)
    found: dict[str, Keyed] = {}
    others = []
    for fcurve, index in zip(
        found_curves, bulk.get(found_curves, "array_index", np.int32).tolist(), strict=True
    ):
        if not (all_live or fcurves.is_live(fcurve)):
            continue
        path = fcurve.data_path
        keyed = found.get(path)
        if not keyed and path in bindings:
            keyed = found[path] = Keyed(bindings[path], list(bindings[path].rest))
        if not keyed:
            others.append(fcurve)
        elif index < len(keyed.sources):
            keyed.sources[index] = fcurve
    return list(found.values()), others


def _sources(keyed: list[Keyed]) -> list[FCurve | float]:
    return [source for each in keyed for source in each.sources]


def fingerprints(keyed: list[Keyed], start: float, end: float) -> dict[str, str]:
    """Returns a fingerprint of each track's curves, by the track's identity."""
    read = fcurve_io.read(_sources(keyed), start, end, with_kinds=False)
    found = _curves.fingerprints(read, [len(each.sources) for each in keyed])
    return dict(zip([each.binding.identity for each in keyed], found, strict=True))


def fit(
    keyed: list[Keyed], spaces: _parts.BoneSpaces, start: float, end: float
) -> list[_parts.Track]:
    if not keyed:
        return []
    sets = [each.binding.target for each in keyed]
    batch = _parts.CurveBatch(sets=sets, curves=fcurve_io.read(_sources(keyed), start, end))
    return _core.tracks_of_curves(batch, spaces, start, end, TOLERANCE)
