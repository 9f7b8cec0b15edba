"""Which F-curves of an Action make up which track."""

from collections import defaultdict
from dataclasses import dataclass, replace

from bpy.types import FCurve

from oldbones import _parts
from oldbones._parts import Channel

from .. import channels, curves
from .gathering import Gathering
from .meshes import SceneMesh

_ROTATIONS = {
    "QUATERNION": ("rotation_quaternion", (1, 0, 0, 0)),
    "AXIS_ANGLE": ("rotation_axis_angle", (0, 0, 1, 0)),
}
_EULER = ("rotation_euler", (0, 0, 0))


@dataclass
class Binding:
    """What the curves of one data path move."""

    target: _parts.CurveSet
    #: The value of each component that has no curve.
    rest: tuple[float, ...]
    identity: str
    #: Whether unchanged curves still mean the base's track.
    trusted: bool


def _bone_bindings(gathering: Gathering) -> dict[str, Binding]:
    skeleton, rig = gathering.skeleton, gathering.scene_model.rig
    bindings = {}
    for index, (node, bone) in enumerate(zip(skeleton.nodes, skeleton.bones, strict=True)):
        mode = rig.pose.bones[bone.name].rotation_mode if rig else ""
        paths = {
            Channel.TRANSLATION: ("location", (0, 0, 0)),
            Channel.ROTATION: _ROTATIONS.get(mode, _EULER),
            Channel.SCALE: ("scale", tuple(bone.oldbones.posed_scale)),
        }
        if bone.use_connect:
            del paths[Channel.TRANSLATION]  # Blender ignores it
        for channel, (name, rest) in paths.items():
            target = _parts.CurveSet(channel=channel, target=index, rotation_mode=mode, curves=[])
            trusted = index in skeleton.unchanged and gathering.same_unit
            identity = channels.identity(target, node.origin, 0)
            bindings[f"{channels.bone_path(bone.name)}.{name}"] = Binding(
                target, rest, identity, trusted
            )
    return bindings


def bindings_of(gathering: Gathering, meshes: list[SceneMesh]) -> dict[str, Binding]:
    """By data path."""
    bindings = _bone_bindings(gathering)
    for index, scene_mesh in enumerate(meshes):
        if scene_mesh.item != gathering.scene_model.shaped:
            continue
        blocks = scene_mesh.item.data.shape_keys.key_blocks[1:]
        for number, (block, frame) in enumerate(zip(blocks, scene_mesh.mesh.frames, strict=True)):
            target = _parts.CurveSet(channel=Channel.WEIGHT, target=index, frame=number, curves=[])
            identity = channels.identity(target, scene_mesh.mesh.origin, frame.origin)
            bindings[channels.shape_path(block.name)] = Binding(target, (0,), identity, True)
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
