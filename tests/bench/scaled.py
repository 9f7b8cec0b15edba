"""Our knight, with more of one thing."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from oldbones import _core, _saving
from oldbones._formats import FORMATS

sys.path.append(str(Path(__file__).parents[2] / "samples"))
from workshop import for_nwn, for_tomb, knight


def _vertices(model, times):
    def repeated(mesh):
        copies = np.arange(times)[:, None]
        corners = (mesh.corners + copies * len(mesh.positions)).ravel()
        return replace(
            mesh,
            positions=np.vstack([mesh.positions * (1 + copy / 64) for copy in range(times)]),
            face_starts=np.arange(0, len(corners) + 1, 3),
            corners=corners,
            uv_sets=[replace(each, uvs=np.tile(each.uvs, (times, 1))) for each in mesh.uv_sets],
        )

    return replace(model, meshes=list(map(repeated, model.meshes)))


def _frames(model, times):
    def looped(track, seconds):
        once = track.times < seconds
        values = np.reshape(track.values, (len(track.times), -1))[once]
        starts = seconds * np.arange(times)[:, None]
        at = (track.times[once] + starts).ravel()
        return replace(track, times=at, values=np.tile(values, (times, 1)))

    clips = [
        replace(c, seconds=c.seconds * times, tracks=[looped(t, c.seconds) for t in c.tracks])
        for c in model.clips
    ]
    return replace(model, clips=clips)


def _nodes(model, times):
    shifts = [copy * len(model.nodes) for copy in range(times)]
    nodes = [
        replace(node, name=f"{node.name}{by}", parent=node.parent + by if node.parent >= 0 else 0)
        for by in shifts[1:]
        for node in model.nodes
    ]
    meshes = [replace(mesh, node=mesh.node + by) for by in shifts for mesh in model.meshes]
    clips = [
        replace(c, tracks=[replace(t, target=t.target + by) for by in shifts for t in c.tracks])
        for c in model.clips
    ]
    return replace(model, nodes=model.nodes + nodes, meshes=meshes, clips=clips)


def _bare_nodes(model, times):
    """Each mesh is cut down to a triangle, so that thousands of nodes fit into every format."""

    def cut(mesh):
        return replace(
            mesh,
            positions=mesh.positions[mesh.corners[:3]],
            face_starts=mesh.face_starts[:2],
            corners=np.arange(3),
            uv_sets=[replace(each, uvs=each.uvs[:3]) for each in mesh.uv_sets],
        )

    return _nodes(replace(model, meshes=list(map(cut, model.meshes))), times)


def _clips(model, times):
    # Quake takes digits for the number of a frame.
    ends = [chr(ord("a") + copy // 26) + chr(ord("a") + copy % 26) for copy in range(times)]
    return replace(model, clips=[replace(c, name=c.name + e) for e in ends for c in model.clips])


_GROWERS = {
    "vertices": _vertices,
    "frames": _frames,
    "nodes": _nodes,
    "bare nodes": _bare_nodes,
    "clips": _clips,
}
#: A format, what grows, and how many knights' worth of it the smaller file has.
CASES = [
    ("md2", "vertices", 3),
    ("md2", "frames", 3),
    ("quake-mdl", "vertices", 3),
    ("quake-mdl", "clips", 3),
    ("md3", "vertices", 3),
    ("md3", "clips", 3),
    ("md5", "vertices", 3),
    ("md5", "frames", 3),
    ("md5", "bare nodes", 3),
    ("md5", "clips", 3),
    ("nwn-ascii", "vertices", 3),
    ("nwn-ascii", "frames", 10),
    ("nwn-ascii", "nodes", 3),
    ("nwn-ascii", "bare nodes", 12),
    ("nwn-ascii", "clips", 5),
    ("nwn-binary", "nodes", 3),
    ("trle-wad", "frames", 4),
    ("trle-wad", "clips", 5),
    ("wad2", "clips", 5),
    ("cal3d", "vertices", 3),
    ("cal3d", "bare nodes", 25),
    ("cal3d", "clips", 5),
]


def write(folder, format, what, times):
    document = knight.build().document()
    if format.startswith("nwn"):
        document = replace(for_nwn.as_creature(document), format=format)
    elif "wad" in format:
        document = for_tomb.as_wad(document)
    grown = _GROWERS[what](document.models[0], times)
    if "wad" in format:
        for number, clip in enumerate(grown.clips):
            clip.attributes = clip.attributes | {"number": (number,)}
    path = folder / f"{format}-{what}-{times}" / f"knight{FORMATS[format].extensions[0]}"
    path.parent.mkdir()
    _saving.save(_core.to_handle(replace(document, models=[grown])), None, format, path)
    return path
