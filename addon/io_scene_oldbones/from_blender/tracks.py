"""Which F-curves of an Action make up which track."""

from collections import defaultdict
from dataclasses import dataclass, replace

from bpy.types import Bone, FCurve, Object

from oldbones import _parts
from oldbones._parts import Channel

from .. import channels, curves, models, settings
from .gathering import Gathering
from .meshes import SceneMesh

_ROTATIONS = {
    "QUATERNION": ("rotation_quaternion", (1, 0, 0, 0)),
    "AXIS_ANGLE": ("rotation_axis_angle", (0, 0, 1, 0)),
}
_EULER = ("rotation_euler", (0, 0, 0))

# Keys are relative to these rest values.
_DEPENDS_ON = {
    Channel.TRANSLATION: {"translation", "rotation"},
    Channel.ROTATION: {"rotation"},
    Channel.SCALE: {"scale"},
}


@dataclass
class Binding:
    """What the curves of one data path move."""

    target: _parts.CurveSet
    #: The value of each component that has no curve.
    rest: tuple[float, ...]
    identity: str
    #: Whether unchanged curves still mean the base's track.
    trusted: bool


def transform_paths(mode: str, bone: Bone | None) -> dict[Channel, tuple[str, tuple[float, ...]]]:
    """The property of each channel in that rotation mode, and its value at rest."""
    paths = {
        Channel.TRANSLATION: ("location", (0, 0, 0)),
        Channel.ROTATION: _ROTATIONS.get(mode, _EULER),
        Channel.SCALE: ("scale", tuple(bone.oldbones.posed_scale) if bone else (1, 1, 1)),
    }
    if bone and bone.use_connect:
        del paths[Channel.TRANSLATION]  # Blender ignores it
    return paths


def _bone_bindings(gathering: Gathering) -> dict[str, Binding]:
    skeleton, rig = gathering.skeleton, gathering.scene_model.rig
    bindings = {}
    for index, (node, bone) in enumerate(zip(skeleton.nodes, skeleton.bones, strict=True)):
        mode = rig.pose.bones[bone.name].rotation_mode if rig else ""
        for channel, (name, rest) in transform_paths(mode, bone).items():
            target = _parts.CurveSet(channel=channel, target=index, rotation_mode=mode, curves=[])
            trusted = (
                _DEPENDS_ON[channel] <= skeleton.unchanged.get(index, set()) and gathering.same_unit
            )
            identity = channels.identity(target, node.origin, 0)
            bindings[f"{models.bone_path(bone.name)}.{name}"] = Binding(
                target, rest, identity, trusted
            )
    return bindings


def _property_bindings(gathering: Gathering, rig: Object) -> dict[str, Binding]:
    bindings = {}
    for index, (node, bone) in enumerate(
        zip(gathering.skeleton.nodes, gathering.skeleton.bones, strict=True)
    ):
        for name, value in rig.pose.bones[bone.name].items():
            rest = settings.rest_value(bone, name) or (isinstance(value, float) and (value,))
            if rest:
                target = _parts.CurveSet(
                    channel=Channel.PROPERTY, target=index, property=name, curves=[]
                )
                bindings[models.property_path(bone.name, name)] = Binding(
                    target, rest, channels.identity(target, node.origin, 0), True
                )
    return bindings


def bindings_of(gathering: Gathering, meshes: list[SceneMesh]) -> dict[str, Binding]:
    """By data path."""
    bindings = _bone_bindings(gathering)
    if gathering.scene_model.rig:
        bindings |= _property_bindings(gathering, gathering.scene_model.rig)
    for index, scene_mesh in enumerate(meshes):
        if not gathering.scene_model.rig and scene_mesh.item != gathering.scene_model.shaped:
            continue
        paths = channels.weight_paths(scene_mesh.item)
        for number, (path, frame) in enumerate(zip(paths, scene_mesh.mesh.frames, strict=True)):
            target = _parts.CurveSet(channel=Channel.WEIGHT, target=index, frame=number, curves=[])
            identity = channels.identity(target, scene_mesh.mesh.origin, frame.origin)
            bindings[path] = Binding(target, (0,), identity, True)
    return bindings


def read_sets(
    fcurves: list[FCurve], bindings: dict[str, Binding], start: float, end: float
) -> tuple[list[tuple[Binding, _parts.CurveSet]], list[FCurve]]:
    """The curves of each binding that has some, and the curves that move something else."""
    found: dict[str, dict[int, FCurve]] = defaultdict(dict)
    others = []
    for fcurve in filter(curves.is_live, fcurves):
        if fcurve.data_path in bindings:
            found[fcurve.data_path][fcurve.array_index] = fcurve
        else:
            others.append(fcurve)
    sets = []
    for path, components in found.items():
        binding = bindings[path]
        read = [
            curves.read(components[index], start, end)
            if index in components
            else curves.still(rest)
            for index, rest in enumerate(binding.rest)
        ]
        sets.append((binding, replace(binding.target, curves=read)))
    return sets, others
