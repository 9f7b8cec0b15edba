"""The knight as a Neverwinter Nights creature: in metres, on the ground, facing +Y."""

from dataclasses import replace

import numpy as np

from oldbones import _parts
from oldbones._parts import Channel

from .puppet import quaternion

_CLIPS = {
    "stand": "cpause1",
    "run": "crun",
    "attack": "ca1slashr",
    "wave": "ctaunt",
    "death": "ckdbck",
}
_EVENTS = {
    "run": [(0.2, "snd_footstep"), (0.6, "snd_footstep")],
    "attack": [(0.4, "hit")],
    "death": [(0.8, "snd_hitground")],
}
_ADDED_ABOVE = 2


def _resized(model: _parts.Model, size: float) -> _parts.Model:
    def scaled(values: _parts.Array | tuple[float, ...]) -> _parts.Array:
        return np.multiply(values, size).round(4)

    def track(old: _parts.Track) -> _parts.Track:
        return (
            replace(old, values=scaled(old.values)) if old.channel == Channel.TRANSLATION else old
        )

    return replace(
        model,
        nodes=[replace(node, translation=tuple(scaled(node.translation))) for node in model.nodes],
        meshes=[replace(mesh, positions=scaled(mesh.positions)) for mesh in model.meshes],
        clips=[replace(clip, tracks=list(map(track, clip.tracks))) for clip in model.clips],
    )


def as_creature(jointed: _parts.Document) -> _parts.Document:
    model = jointed.models[0]
    nodes = [
        _parts.Node(name=model.name),
        _parts.Node(
            name="rootdummy", parent=0, translation=(0, 0, 24), rotation=quaternion((0, 0, 90))
        ),
        *(replace(node, parent=node.parent + _ADDED_ABOVE) for node in model.nodes),
    ]
    places = {node.name: index for index, node in enumerate(nodes)}
    glow: _parts.Attributes = {
        "node_type": "light",
        "color": (1.0, 0.8, 0.2),
        "radius": (0.5,),
        "shadow": (0,),
    }
    nodes.append(_parts.Node(name="rhand", parent=places["r_forearm"], translation=(0, 0, -8)))
    nodes.append(
        _parts.Node(name="eyes", parent=places["head"], translation=(13, 0, 6), attributes=glow)
    )
    clips = [
        replace(
            clip,
            name=_CLIPS[clip.name],
            tracks=[replace(track, target=track.target + _ADDED_ABOVE) for track in clip.tracks],
            events=[
                _parts.Event(name=name, time=time) for time, name in _EVENTS.get(clip.name, [])
            ],
        )
        for clip in model.clips
    ]
    creature = replace(
        model,
        nodes=nodes,
        meshes=[replace(mesh, node=mesh.node + _ADDED_ABOVE) for mesh in model.meshes],
        materials=[replace(material, texture=model.name) for material in model.materials],
        clips=clips,
        attributes={"classification": "Character"},
    )
    return replace(jointed, metres_per_unit=1, models=[_resized(creature, jointed.metres_per_unit)])


def as_squire(creature: _parts.Document) -> _parts.Document:
    """A smaller one that inherits all its clips."""
    size, model = 0.75, creature.models[0]
    squire = replace(
        _resized(model, size),
        name="squire",
        clips=[],
        attributes={**model.attributes, "supermodel": model.name, "animationscale": (size,)},
    )
    squire.nodes[0].name = squire.name
    return replace(creature, models=[squire])
