"""Maps smoothing groups to sharp edges, and a file's normals to custom ones, and back."""

import numpy as np
from bpy.types import Mesh

from oldbones import _normals, _parts

from ..blender import bulk


def _flags(data: Mesh, name: str, count: int) -> _parts.Array:
    attribute = data.attributes.get(name)
    return bulk.get(attribute.data, "value", np.bool_) if attribute else np.zeros(count, np.bool_)


def _sharp_edges(data: Mesh, masks: _parts.Array) -> _parts.Array:
    """Returns which edges lie between faces that share no smoothing group."""
    edges = bulk.get(data.loops, "edge_index", np.int32)
    shared = np.full(len(data.edges), -1, np.int32)
    np.bitwise_and.at(
        shared, edges, np.repeat(masks, bulk.get(data.polygons, "loop_total", np.int32))
    )
    return (shared == 0) & (np.bincount(edges, minlength=len(shared)) > 1)


def has_sharp_edges(data: Mesh) -> bool:
    flags = (_flags(data, name, 0) for name in ("sharp_edge", "sharp_face"))
    return any(each.any() for each in flags)


def write_groups(data: Mesh, masks: _parts.Array) -> None:
    sharp = _sharp_edges(data, masks)
    if sharp.any():
        bulk.put(
            data.attributes.new("sharp_edge", "BOOLEAN", "EDGE").data, "value", sharp, np.bool_
        )


def read_groups(data: Mesh, masks: _parts.Array) -> _parts.Array:
    """Returns the imported smoothing groups while they explain the shading, or else new ones."""
    if data.has_custom_normals:
        return masks
    sharp = _flags(data, "sharp_edge", len(data.edges))
    flat = _flags(data, "sharp_face", len(data.polygons))
    explained = _sharp_edges(data, masks) if len(masks) else np.zeros_like(sharp)
    if not flat.any() and np.array_equal(sharp, explained):
        return masks
    groups = np.array(data.calc_smooth_groups(use_bitflags=True)[0], np.int64).astype(np.int32)
    return np.where(flat, 0, groups)


def read_normals(data: Mesh) -> _parts.Array:
    return bulk.get(data.corner_normals, "vector", np.float32, 3)


def write_normals(data: Mesh, normals: _parts.Array) -> list[int]:
    """Returns the corners whose normals Blender can't hold."""
    data.normals_split_custom_set(_normals.normalized(normals).tolist())
    return np.flatnonzero(~_normals.alike(read_normals(data), normals)).tolist()
