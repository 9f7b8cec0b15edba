"""Reads shape keys as vertex frames."""

import string

import numpy as np
from bpy.types import Mesh, Object, ShapeKey

from oldbones import _base_meshes, _files, _parts

from ..blender import vertex_groups
from ..scene import shape_keys, stored
from ..scene.names import displayable, without_number


def points_of(block: ShapeKey) -> _parts.Array:
    points = shape_keys.points(block)
    points.flags.writeable = False  # This spares the core a copy.
    return points


def group_weights(item: Object, data: Mesh, name: str) -> _parts.Array:
    vertices, _, weights = vertex_groups.read(data, [item.vertex_groups[name].index])
    return np.bincount(vertices, weights, len(data.vertices)).astype(np.float32)


def _at_full_weight(item: Object, block: ShapeKey, basis: ShapeKey) -> _parts.Array:
    """Returns the mesh with this key alone at full weight."""
    positions = points_of(block)
    masked = block.vertex_group in item.vertex_groups
    if item.data.shape_keys.use_relative and (masked or block.relative_key != basis):
        offsets = positions - points_of(block.relative_key)
        if masked:
            offsets *= group_weights(item, item.data, block.vertex_group)[:, None]
        return points_of(basis) + offsets
    return positions


def _spelled_as_in_file(name: str, base: list[_parts.Frame]) -> str:
    """Spells a new frame's name with the file's own bytes, where Blender can't hold its clip's."""
    stem = name.rstrip(string.digits)
    stems = dict.fromkeys(frame.name.rstrip(string.digits) for frame in base)
    spelled = next((each for each in stems if displayable(each) == stem), stem)
    return name if stem in stems else spelled + name[len(stem) :]


def shapes_of(item: Object) -> list[_parts.Array]:
    """Returns the vertices of its Basis, and those of each other shape key at full weight."""
    basis, *blocks = item.data.shape_keys.key_blocks
    return [points_of(basis), *(_at_full_weight(item, block, basis) for block in blocks)]


def read(
    item: Object, shapes: list[_parts.Array], record: stored.MeshRecord, base: list[_parts.Frame]
) -> tuple[list[_parts.Frame], set[int]]:
    """Returns the shape keys' shapes as frames, and which of them are as they were imported."""
    blocks = item.data.shape_keys.key_blocks[1:]
    now = [(b.name, _files.fingerprint(shape)) for b, shape in zip(blocks, shapes, strict=True)]
    imported = [(name, content) for name, content in record.get("frames", [])][: len(base)]
    file_names = {name: frame.name for (name, _), frame in zip(imported, base, strict=False)}
    names = {name for name, _ in now}
    frames: list[_parts.Frame] = []
    unchanged = set()
    for (name, content), shape, origin in zip(
        now, shapes, _base_meshes.match_frames(now, imported), strict=True
    ):
        if origin != _parts.NONE and content == imported[origin][1]:
            unchanged.add(len(frames))
        plain = without_number(name)
        file_name = file_names.get(name)
        if file_name is None:
            file_name = _spelled_as_in_file(plain if plain in names else name, base)
        frames.append(_parts.Frame(name=file_name, origin=origin, positions=shape))
    return frames, unchanged
