"""assimp reads an .md5mesh with one animation. We pose its bones and weights by its own keys.

It takes every animation for one of 24 frames a second.
"""

import json
import shutil
from typing import NamedTuple

import numpy as np

from .running import run, scratch_folder


class Seen(NamedTuple):
    #: These have a row for each corner of each triangle: at rest, and in each frame.
    rest: np.ndarray
    frames: np.ndarray
    uvs: np.ndarray


def _matrix(position, rotation):
    w, x, y, z = rotation / np.linalg.norm(rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.identity(4)
    matrix[:3, :3] += 2 * (w * cross + cross @ cross)
    matrix[:3, 3] = position
    return matrix


def _joints(node, channels, frame, above):
    own = np.reshape(node["transformation"], (4, 4))
    if keys := channels.get(node["name"]):
        lists = (keys["positionkeys"], keys["rotationkeys"])
        own = _matrix(*(np.array(each[min(frame, len(each) - 1)][1]) for each in lists))
    found = {node["name"]: above @ own}
    for child in node.get("children", ()):
        found |= _joints(child, channels, frame, above @ own)
    return found


def _posed(mesh, joints):
    points = np.reshape(mesh["vertices"], (-1, 3))
    moved = np.zeros_like(points)
    for bone in (each for each in mesh["bones"] if each["weights"]):
        matrix = joints[bone["name"]] @ np.reshape(bone["offsetmatrix"], (4, 4))
        vertices, weights = np.array(bone["weights"]).T
        own = points[vertices.astype(int)] @ matrix[:3, :3].T + matrix[:3, 3]
        np.add.at(moved, vertices.astype(int), own * weights[:, None])
    return moved


def read(path, animation=None):
    with scratch_folder() as folder:
        shutil.copy(path, folder / "model.md5mesh")
        shutil.copy(animation or path.with_suffix(".md5anim"), folder / "model.md5anim")
        run("assimp", "export", "model.md5mesh", "seen.json", "-fassjson", folder=folder)
        scene = json.loads((folder / "seen.json").read_text("utf-8", "replace"))
    meshes, (played,) = scene["meshes"], scene["animations"]

    def at_corners(rows_of):
        return np.vstack([rows_of(mesh)[np.ravel(mesh["faces"])] for mesh in meshes])

    def frame(number):
        # Only its root node turns the model to Y up, so we start below that.
        top = scene["rootnode"]["children"][-1]
        joints = _joints(top, channels, number, np.identity(4))
        return at_corners(lambda mesh: _posed(mesh, joints))

    channels = {each["name"]: each for each in played["channels"]}
    count = max(len(each["rotationkeys"]) for each in played["channels"])
    return Seen(
        at_corners(lambda mesh: np.reshape(mesh["vertices"], (-1, 3))),
        np.array([frame(each) for each in range(count)]),
        at_corners(lambda mesh: np.reshape(mesh["texturecoords"][0], (-1, 2))),
    )
