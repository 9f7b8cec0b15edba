"""Makes a document of vertex frames from arrays."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _holding, _parts, _values
from ._document import Document
from ._errors import ArgumentError
from ._formats import FORMATS
from ._loading import NO_FOLDER, Source

_FORMAT, _NAME = "md2", "model"
_PLAIN_SIZE = 256


def _corner_uvs(uvs: ArrayLike | None, triangles: _parts.Array, count: int) -> _parts.Array:
    if uvs is None:
        return np.zeros((*triangles.shape, 2), np.float32)
    if np.ndim(uvs) == 2:
        return _values.floats(uvs, (count, 2), "UVs by vertex")[triangles]
    return _values.floats(uvs, (*triangles.shape, 2), "UVs by corner")


def _frame_names(names: Sequence[str] | None, count: int) -> list[str]:
    if names is None:
        return [f"frame{number}" for number in range(1, count + 1)]
    if isinstance(names, str) or len(names) != count:
        raise ArgumentError(f"there must be a name for each of the {count} frames")
    return [_holding.require_text(name, "a frame's name") for name in names]


def from_frames(
    frames: ArrayLike,
    triangles: ArrayLike,
    uvs: ArrayLike | None = None,
    names: Sequence[str] | None = None,
    skin: ArrayLike | str | PurePath | None = None,
) -> Document:
    """Returns a new MD2 of f frames of v vertices, (f, v, 3), in Quake's units and facing +X.

    `triangles` is (t, 3), counter-clockwise. `uvs` is (t, 3, 2) or (v, 2). Frames whose `names`
    differ only in their last digits make a clip. `skin` is an image, (height, width, 3 or 4), or
    the path by which the game finds one.
    """
    shapes = _values.floats(frames, ("f", "v", 3), "the frames")
    faces = _values.integers(triangles, ("t", 3), "the triangles", shapes.shape[1])
    if not (shapes.size and faces.size):
        raise ArgumentError("a model needs at least one frame and one triangle")
    mesh = _parts.Mesh(
        name=_NAME,
        positions=shapes[0],
        face_starts=np.arange(len(faces) + 1) * 3,
        corners=faces.ravel(),
        uv_sets=[
            _parts.UvSet(name="UVMap", uvs=_corner_uvs(uvs, faces, shapes.shape[1]).reshape(-1, 2))
        ],
        frames=[
            _parts.Frame(name=name, positions=shape)
            for name, shape in zip(_frame_names(names, len(shapes)), shapes, strict=True)
        ],
    )
    model = _parts.Model(name=_NAME, wraps=True, meshes=[mesh])
    document = _parts.Document(
        format=_FORMAT, metres_per_unit=FORMATS[_FORMAT].metres_per_unit, models=[model]
    )
    # The reader knows the games' rules for telling clips, and the writer refuses what can't be.
    (*_, file), _ = _core.write(
        _core.to_handle(document), None, _FORMAT, _NAME, {"checks": (0,)}, {}
    )
    clips = _core.to_parts(_core.read(file.bytes, _NAME, {})[0]).models[0].clips
    model.clips = [replace(clip, origin=_parts.NONE) for clip in clips]
    height = width = _PLAIN_SIZE
    if isinstance(skin, PurePath):
        skin = skin.as_posix()
    if isinstance(skin, str):
        texture = _holding.require_name(_FORMAT, "texture", skin)
        model.materials.append(_parts.Material(name="skin", texture=texture))
    elif skin is not None:
        pixels = _values.pixels(skin)
        height, width = pixels.shape[:2]
        document.images.append(_parts.Image(name="", width=width, height=height, pixels=pixels))
        model.materials.append(_parts.Material(name="skin", images=np.zeros(1, int)))
    model.attributes["skin_size"] = (width, height)
    return Document(
        Source(NO_FOLDER / f"{_NAME}.md2", b"", {}), _core.to_handle(document), [], is_new=True
    )
