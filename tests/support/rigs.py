"""Jointed documents, made up from a seed."""

from pathlib import Path

import numpy as np

import oldbones
from oldbones import _core, _parts
from oldbones._loading import Source
from oldbones._parts import Channel, Interpolation


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def degrees_between(a, b):
    a, b = unit(np.asarray(a, float)), unit(np.asarray(b, float))
    chord = np.minimum(np.linalg.norm(a - b, axis=-1), np.linalg.norm(a + b, axis=-1))
    return np.degrees(4 * np.arcsin(chord / 2))


def cloud_gap(a, b):
    """How far a point of either is from the nearest of the other."""
    a, b = np.asarray(a, float), np.asarray(b, float)
    a, b = a - a[0], b - a[0]
    # A product of matrices finds the nearest quickly, but is too rough to tell how near it is.
    products = a @ b.T
    nearest_to_a = (products - (b * b).sum(1) / 2).argmax(1)
    products -= (a * a).sum(1)[:, None] / 2
    gaps = np.concatenate([a - b[nearest_to_a], b - a[products.argmax(0)]])
    return np.linalg.norm(gaps, axis=1).max()


def about_z(degrees):
    half = np.radians(degrees) / 2
    return np.stack([0 * half, 0 * half, np.sin(half), np.cos(half)], axis=-1)


def track(channel, times, values, interpolation=None, target=0):
    rotates = channel == Channel.ROTATION
    usual = Interpolation.SLERP if rotates else Interpolation.LINEAR
    return _parts.Track(
        channel=channel,
        target=target,
        interpolation=usual if interpolation is None else interpolation,
        width=4 if rotates else 3,
        times=np.array(times, float),
        values=np.array(values, float),
    )


def _triangle(name, node, **fields):
    positions = np.array([[0.5, 0, 0], [0, 0.4, 0], [0, 0, 0.3]])
    return _parts.Mesh(
        name=name,
        node=node,
        positions=positions,
        face_starts=np.array([0, 3]),
        corners=np.arange(3),
        **fields,
    )


def with_clip(tracks, seconds, nodes=None, **clip_fields):
    nodes = nodes or [_parts.Node(name="joint", origin=0)]
    clip = _parts.Clip(name="clip", origin=0, seconds=seconds, tracks=tracks, **clip_fields)
    meshes = [_triangle(f"part{index}", index, origin=index) for index in range(len(nodes))]
    model = _parts.Model(name="rig", origin=0, nodes=nodes, meshes=meshes, clips=[clip])
    return _parts.Document(format="nwn-ascii", models=[model])


def random_tree(seed, joints=6, keys=60, wildness=0.02, seconds=2.0):
    """Smooth random motion on every channel of a branching tree with rest scales."""
    random = np.random.default_rng(seed)
    nodes, tracks = [], []

    def wander(start):
        return (
            start + random.normal(0, wildness, (keys, len(start))).cumsum(0).cumsum(0) / keys**0.5
        )

    for index in range(joints):
        offset, rotation, scale = (
            random.normal(0, 1, 3),
            unit(random.normal(0, 1, 4)),
            random.uniform(0.7, 1.3),
        )
        parent = int(random.integers(max(0, index - 2), index)) if index else -1
        nodes.append(
            _parts.Node(
                name=f"joint{index}",
                origin=index,
                parent=parent,
                translation=tuple(offset),
                rotation=tuple(rotation),
                scale=(scale,) * 3,
            )
        )
        times = np.linspace(0, seconds, keys)
        times[1:-1] += random.uniform(-0.3, 0.3, keys - 2) * seconds / keys
        signs = random.choice([-1, 1], (keys, 1))
        tracks += [
            track(Channel.TRANSLATION, times, wander(offset), target=index),
            track(Channel.ROTATION, times, signs * unit(wander(rotation)), target=index),
            track(
                Channel.SCALE,
                times,
                scale * np.exp(0.2 * wander(np.zeros(1))).repeat(3, 1),
                target=index,
            ),
        ]
    events = [_parts.Event(name="step", time=0.5), _parts.Event(name="hit", time=1.25)]
    return with_clip(tracks, seconds, nodes, events=events)


def opened(parts):
    return oldbones.Document(Source(Path("made-up"), b"", {}), _core.to_handle(parts), [])


def parts_of(document):
    return _core.to_parts(document._contents.handle).models[0]


def vertices(document, times, clip=0):
    return np.array([document.models[0].pose(clip, time).vertices for time in times])
