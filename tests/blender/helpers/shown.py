"""Holds exported files against the vertices that Blender itself evaluates."""

from typing import NamedTuple

import bpy
import numpy as np
import scene
from mathutils.kdtree import KDTree
from snapshot import snapshot

import oldbones


class Target(NamedTuple):
    file: str
    exporter: str
    #: Its models look this many quarter turns from -Y.
    quarters: int
    #: Rounding explains an error of this share of the model's size.
    tolerance: float


TARGETS = {
    "md2": Target("a.md2", "md2", 1, 0.006),
    "quake-mdl": Target("a.mdl", "quake_mdl", 1, 0.008),
    "md3": Target("a.md3", "md3", 1, 0.003),
    "nwn": Target("a.mdl", "nwn", 2, 0.003),
    "cal3d": Target("a.cfg", "cal3d", 0, 0.003),
    "wad2": Target("a.wad2", "wad", 0, 0.006),
}
DEFORMING = ["md2", "nwn", "cal3d"]


def export(format, folder, **options):
    """Returns the file as a document and the warnings, and requires that the scene is as it was."""
    target, before, warnings = TARGETS[format], snapshot(), []
    with scene.listening(warnings):
        path = scene.export(folder / target.file, target.exporter, **options)
    assert snapshot() == before
    return oldbones.load(path), warnings


def points(frame=None):
    """Returns the vertices of all faces that a render would show, in metres."""
    stage = bpy.context.scene
    if frame is not None:
        stage.frame_set(int(frame // 1), subframe=frame % 1)
    found = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        item = each.object
        owner = (each.parent if each.is_instance else item).original
        if item.type == "MESH" and owner.visible_get() and not owner.hide_render:
            used = {loop.vertex_index for loop in item.data.loops}
            found += [each.matrix_world @ item.data.vertices[index].co for index in used]
    return np.array(found) * stage.unit_settings.scale_length


def gap(first, second):
    """Returns how far a point of either is from the nearest of the other."""

    def reach(points, others):
        tree = KDTree(len(others))
        for index, point in enumerate(others.tolist()):
            tree.insert(point, index)
        tree.balance()
        return max(tree.find(point)[2] for point in points.tolist())

    return max(reach(first, second), reach(second, first))


def in_file(document, format, clip, seconds):
    found = document.models[0].pose(clip, seconds).vertices * document.metres_per_unit
    turned = (found[:, 0] + 1j * found[:, 1]) * (-1j) ** TARGETS[format].quarters
    return np.column_stack([turned.real, turned.imag, found[:, 2]])


def error(document, format, start, end, clip=0, is_cycle=False):
    """Returns the worst error through a clip that shows those frames, as a share of the size."""
    seconds = document.models[0].clips[clip].seconds
    if TARGETS[format].quarters == 1:
        times = np.arange(round(10 * seconds)) / 10
        shares = np.linspace(0, 1, len(times), endpoint=not is_cycle)
    else:
        # Vertex frames are exact on the scene's frames, and a wad's keys on the game's ticks.
        steps = round(30 * seconds if format == "wad2" else end - start)
        shares = np.unique(np.linspace(0, steps - 1, 7).round()) / steps
        times = shares * seconds
    wanted = [points(start + share * (end - start)) for share in shares]
    size = np.linalg.norm(np.ptp(np.concatenate(wanted), axis=0))
    found = (in_file(document, format, clip, time) for time in times)
    return max(map(gap, found, wanted)) / size


def seconds_of(clip, format):
    """Returns how long a clip that is no cycle moves. Quake's last pose takes a frame more."""
    return round(clip.seconds - 0.1 * (TARGETS[format].quarters == 1), 3)


def require_as_shown(format, folder, start=1, end=25, is_cycle=False, **options):
    """Exports the scene, whose one clip must arrive without a warning."""
    document, warnings = export(format, folder, **options)
    assert (len(document.models[0].clips), warnings) == (1, []), warnings
    assert error(document, format, start, end, is_cycle=is_cycle) < TARGETS[format].tolerance
    return document
