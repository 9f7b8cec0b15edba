"""A puppet as vertex frames."""

from dataclasses import replace

import numpy as np

from oldbones import _core, _parts

from .puppet import KEYS_A_SECOND


def as_vertex_frames(jointed: _parts.Document) -> _parts.Document:
    handle, model = _core.pack(jointed), jointed.models[0]
    frames = [
        _parts.Frame(
            name=f"{clip.name}{key + 1:02}",
            positions=_core.pose(handle, 0, index, key / KEYS_A_SECOND).positions,
        )
        for index, clip in enumerate(model.clips)
        for key in range(round(clip.seconds * KEYS_A_SECOND))
    ]
    firsts = np.cumsum([0, *(len(mesh.positions) for mesh in model.meshes)])
    corners = np.concatenate([mesh.corners + firsts[i] for i, mesh in enumerate(model.meshes)])
    mesh = _parts.Mesh(
        name=model.name,
        positions=frames[0].positions,
        face_starts=np.arange(0, len(corners) + 1, 3),
        corners=corners,
        uv_sets=[
            _parts.UvSet(name="UVMap", uvs=np.vstack([m.uv_sets[0].uvs for m in model.meshes]))
        ],
        frames=frames,
    )
    return replace(jointed, models=[replace(model, nodes=[], meshes=[mesh], clips=[])])
