"""Finds which F-curves of an Action make up which track."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from bpy.types import ID, Bone, FCurve, Object, PoseBone

from oldbones import _base_clips, _core, _curves, _parts, _sampling
from oldbones._parts import Channel

from ..blender import data_paths
from ..scene import channels, fcurve_io, playback, poses, settings, turns
from ..scene.skeleton import Skeleton
from .animation import Animation, Curves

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
    #: `rest` is not the node's or the mesh's own, so a clip needs a track even without curves.
    is_posed: bool = False
    #: Blender keeps the value between these.
    limits: tuple[float, float] | None = None
    #: The track's values are so many times the curves'.
    factor: float = 1

    def hold(self, values: list[float]) -> None:
        self.is_posed = any(abs(a - b) > 1e-6 for a, b in zip(values, self.rest, strict=True))
        self.rest = tuple(values)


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


def object_bindings(item: Object, node: int) -> dict[str, Binding]:
    """Returns what an object's curves move. It must be at rest, as its unkeyed values stay."""
    bindings = {}
    for channel, (name, rest) in transform_paths(item.rotation_mode, None).items():
        target = _parts.CurveSet(
            channel=channel, target=node, rotation_mode=item.rotation_mode, width=len(rest)
        )
        bindings[name] = Binding(target, tuple(getattr(item, name)), "", False)
    return bindings


def setting_binding(keyable: settings.Keyable, node: int) -> Binding:
    rest = tuple(data_paths.values_at(keyable.owner, keyable.path))
    target = _parts.CurveSet(
        channel=Channel.PROPERTY, target=node, property=keyable.name, width=len(rest)
    )
    return Binding(target, rest, "", False, factor=keyable.factor)


def _property_bindings(posed: PoseBone, node: _parts.Node, index: int) -> dict[str, Binding]:
    bindings = {}
    for name, value in posed.items():
        rest = settings.rest_value(posed.bone, name)
        # On an artist's own bone, a custom property is the rig's business.
        if not rest and node.origin != _parts.NONE and isinstance(value, float):
            rest = (value,)
        if rest:
            target = _parts.CurveSet(
                channel=Channel.PROPERTY, target=index, property=name, width=len(rest)
            )
            identity = _base_clips.identity(target, node.origin, 0)
            bindings[data_paths.property_path(posed.name, name)] = Binding(
                target, rest, identity, True
            )
    return bindings


def bone_bindings(
    skeleton: Skeleton, rig: Object, first: int, trusted: bool, animation: Animation | None = None
) -> dict[str, Binding]:
    """Returns what the curves of the bones from node `first` on move.

    An imported bone rests where a clip does not key it. With `animation`, any other keeps its pose.
    """
    bindings, properties = dict[str, Binding](), dict[str, Binding]()
    for index, bone in enumerate(skeleton.bones[first:], first):
        node, posed = skeleton.nodes[index], rig.pose.bones[bone.name]
        mode, prefix = posed.rotation_mode, data_paths.bone_path(bone.name)
        for channel, (name, rest) in transform_paths(mode, bone).items():
            path = f"{prefix}.{name}"
            target = _parts.CurveSet(
                channel=channel, target=index, rotation_mode=mode, width=len(rest)
            )
            is_unmoved = _DEPENDS_ON[channel] <= skeleton.unchanged.get(index, set())
            identity = _base_clips.identity(target, node.origin, 0)
            binding = bindings[path] = Binding(target, rest, identity, trusted and is_unmoved)
            if animation and not bone.oldbones.record:
                binding.hold(animation.held(rig, path))
        properties |= _property_bindings(posed, node, index)
    return bindings | properties


def shape_bindings(
    item: Object, mesh: _parts.Mesh, index: int, animation: Animation | None = None
) -> dict[ID, dict[str, Binding]]:
    """Returns what moves each of a mesh's frames, by the data-block that has the curves.

    With `animation` they are an artist's own shape keys, which keep their values, stay within their
    sliders and can be muted.
    """
    keys, found = item.data.shape_keys, defaultdict[ID, dict[str, Binding]](dict)
    rows = zip(channels.weight_paths(item), mesh.frames, strict=True)
    for number, (path, frame) in enumerate(rows):
        target = _parts.CurveSet(channel=Channel.WEIGHT, target=index, frame=number, width=1)
        binding = Binding(
            target, (0,), _base_clips.identity(target, mesh.origin, frame.origin), True
        )
        owner = keys if path.startswith("key_blocks[") else item.parent
        if owner == keys and animation and (frame.origin == _parts.NONE):
            block = keys.key_blocks[number + 1]
            if block.mute:
                continue
            binding.limits = (block.slider_min, block.slider_max)
            # An imported model's clips put all that they don't key to rest.
            binding.hold([0] if mesh.origin != _parts.NONE else animation.held(keys, path))
        found[owner][path] = binding
    return found


class Keyed(NamedTuple):
    binding: Binding
    #: This has each component's curve, or else its value at rest.
    sources: list[FCurve | float]


def keyed_in(curves: Curves, bindings: dict[str, Binding]) -> tuple[list[Keyed], list[FCurve]]:
    """Returns the bindings that there are curves for, and the other curves."""
    found, others = [], []
    for path, rows in curves.items():
        if binding := bindings.get(path):
            sources: list[FCurve | float] = list(binding.rest)
            for index, fcurve in rows:
                if index < len(sources):
                    sources[index] = fcurve
            found.append(Keyed(binding, sources))
        else:
            others += [fcurve for _, fcurve in rows]
    return found, others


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
    fitted = _core.tracks_of_curves(batch, spaces, start, end, TOLERANCE)
    return [_finished(track, each.binding) for track, each in zip(fitted, keyed, strict=True)]


def blended_by_game(
    track: _parts.Track, keyed: Keyed, start: float, fps: float, rate: float
) -> _parts.Track:
    """Drops the keys that only follow Blender's blending from one of a file's keys to the next."""
    target = keyed.binding.target
    if target.channel != Channel.ROTATION or target.rotation_mode != "QUATERNION":
        return track
    turn = turns.Turn([each for each in keyed.sources if isinstance(each, FCurve)])
    kept = ~turns.are_within(start + track.times * fps, turn.games_spans(start, fps / rate))
    kept[[0, -1]] = True
    return replace(track, times=track.times[kept], values=track.values.reshape(-1, 4)[kept].ravel())


def _finished(track: _parts.Track, binding: Binding) -> _parts.Track:
    if binding.factor != 1:
        track = replace(track, values=track.values * binding.factor)
    return _sampling.clamped(track, *binding.limits) if binding.limits else track
