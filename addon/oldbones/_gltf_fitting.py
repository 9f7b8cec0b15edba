"""Makes a glTF's document into what an export from Blender hands the core for the same file."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from . import _core, _gltf_looks, _gltf_rig, _meshes, _parts, _sampling
from ._formats import Format
from ._messages import Message, coded


def _welded(mesh: _parts.Mesh) -> _parts.Mesh:
    """Joins the vertices that glTF splits at every seam. Frames take their normals from faces."""
    frames = [replace(frame, normals=np.empty(0)) for frame in mesh.frames]
    return _meshes.without_doubles(replace(mesh, frames=frames))


def for_game(
    handle: _core.Handle, target: Format, clips: Collection[object] = ()
) -> tuple[_core.Handle, list[Message]]:
    """Returns a document of no format, and warnings. Only those `clips` need keys, if any."""
    document = _core.to_parts(handle)
    model, warnings = document.models[0], list[Message]()
    document.images, lost = _gltf_looks.fit(model, document.images, target)
    if names := ", ".join(filter(None, [str(model.attributes.get("unread", "")), *lost])):
        warnings.append(
            coded("extras-lost", f"its file also holds these, which are left out: {names}")
        )
    for index, clip in enumerate(model.clips):
        clip.tracks = clip.tracks if index in clips or not clips else []
    # The core refuses any number that is not finite, and names its part.
    with np.errstate(all="ignore"):
        if target.vertex_frames == "ALL" and model.clips:
            _gltf_rig.turn_mirrored_faces(model)
        else:
            rig = _gltf_rig.Rig(model, target.holds_empties)
            for index, clip in enumerate(model.clips):
                clip.tracks = rig.tracks(clip) if index in clips or not clips else []
            model.nodes, model.meshes = rig.nodes, list(map(rig.mesh, model.meshes))
            warnings += dict.fromkeys(rig.warnings)
        model.meshes = list(map(_welded, model.meshes))
    if target.sparse_keys:
        tracks = [track for clip in model.clips for track in clip.tracks]
        _sampling.drop_needless_keys(model, tracks, document.metres_per_unit)
    model.attributes = {}
    return _core.to_handle(replace(document, format="")), warnings
