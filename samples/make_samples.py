"""Writes our sample models: make_samples.py [FOLDER]. By default they go beside this script."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from oldbones import _core, _parts, _saving
from workshop import blunderbuss, knight
from workshop.puppet import KEYS_A_SECOND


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


def main(folder: Path) -> None:
    for puppet, game_folder in ((knight.build(), "monsters"), (blunderbuss.build(), "weapons")):
        frames = _core.pack(as_vertex_frames(puppet.document()))
        skin_folder = f"models/{game_folder}/{puppet.name}/"
        for format, name in (
            ("md2", f"quake2/{puppet.name}.md2"),
            ("quake-mdl", f"quake/{puppet.name}.mdl"),
        ):
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            for warning in _saving.save(frames, None, format, path, {"skin_folder": skin_folder}):
                print(f"{path.name}: {warning}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
