"""Has Blender's own importer pose a glTF, to compare it with the library's pose."""

import bpy
import numpy as np
import scene
from mathutils import kdtree

from oldbones._formats import FORMATS
from support.gltf import turn_to_front

FPS = 30


def load(path):
    scene.clear()
    scene.set_fps(FPS)
    bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)


def play(name):
    """Gives each object its Action of that clip. One that the clip doesn't key goes to rest."""
    for owner in (*bpy.data.objects, *bpy.data.shape_keys):
        if data := owner.animation_data:
            data.action = None
            for track in data.nla_tracks:
                track.mute, track.is_solo = track.name != name, False


def points(seconds):
    bpy.context.scene.frame_set(int(seconds * FPS), subframe=seconds * FPS % 1)
    graph, found = bpy.context.evaluated_depsgraph_get(), [np.empty((0, 3))]
    for item in (each.evaluated_get(graph) for each in bpy.data.objects if each.type == "MESH"):
        own = np.empty(3 * len(item.data.vertices), np.float32)
        item.data.vertices.foreach_get("co", own)
        matrix = np.array(item.matrix_world)
        found.append(own.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
    return np.vstack(found)


def _farthest(some, others):
    tree = kdtree.KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    return max(tree.find(point)[2] for point in some)


def drawn(model, vertices):
    """Returns those of a pose's vertices that the game draws."""
    kept, first = [], 0
    for mesh in model.meshes:
        settings = mesh.node.properties if mesh.node else {}
        if settings.get("render", True) and settings.get("node_type") != "aabb":
            kept += (first + np.unique(mesh.triangles)).tolist()
        first += len(mesh.positions)
    return vertices[kept]


def gap(document, model, clip, seconds):
    """Returns how far apart the two poses' vertices are at most, as a share of the diagonal."""
    ours = drawn(model, model.pose(clip, seconds).vertices) * document.metres_per_unit
    ours, theirs = ours @ turn_to_front(FORMATS[document.format].facing).T, points(seconds)
    return max(_farthest(ours, theirs), _farthest(theirs, ours)) / np.linalg.norm(np.ptp(ours, 0))
