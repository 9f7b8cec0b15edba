"""Poses what a judge has read, if it can't do so itself. This shares no code with the product."""

import numpy as np

from .reading import Pose


def matrix(translation, rotation, scale=1):
    *axis, w = np.divide(rotation, np.linalg.norm(rotation))
    cross = np.cross(np.identity(3), axis)
    result = np.identity(4)
    result[:3, :3] += 2 * w * cross + 2 * cross @ cross
    result[:3, :3] *= scale
    result[:3, 3] = translation
    return result


def moved(by, points):
    return points @ by[:3, :3].T + by[:3, 3]


def _slerp(a, b, factor):
    b = -b if a @ b < 0 else b
    angle = np.arccos(min(a @ b / np.linalg.norm(a) / np.linalg.norm(b), 1))
    # sinc keeps the weights apart from zero where the two are alike.
    weights = [each * np.sinc(each * angle / np.pi) for each in (1 - factor, factor)]
    return weights[0] * a + weights[1] * b


def _value(node, channel, keys, seconds):
    """Keys blend straight, also those with handles, which are left out."""
    rest = getattr(node, channel)
    if keys is None:
        return rest
    times, values = keys[0], keys[1][:, : np.size(rest)]
    before, factor = divmod(np.interp(seconds, times, range(len(times))), 1)
    a, b = values[int(before)], values[min(int(before) + 1, len(times) - 1)]
    return _slerp(a, b, factor) if channel == "rotation" else a + factor * (b - a)


def pose(reading, tracks, seconds):
    """Each mesh is parented to the node of its name. A skin is not placed."""
    nodes = {}
    for name, node in reading.nodes.items():
        channels = ("translation", "rotation", "scale")
        own = matrix(*(_value(node, each, tracks.get((name, each)), seconds) for each in channels))
        nodes[name] = nodes[node.parent] @ own if node.parent else own
    positions = [
        moved(nodes[mesh.name], mesh.positions) if mesh.weights is None else None
        for mesh in reading.meshes
    ]
    return Pose(seconds=seconds, nodes=nodes, positions=positions)
