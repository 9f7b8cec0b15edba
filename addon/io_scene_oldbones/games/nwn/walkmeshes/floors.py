"""Works out where creatures can walk in a tile, as one sheet that covers it from edge to edge.

The tile is cut along the edges of all that is drawn, as seen from above. A ray through each piece
then finds its floor. Lengths are in metres.
"""

from itertools import islice
from typing import NamedTuple

import bmesh
import numpy as np
from bpy.types import Object
from mathutils import Vector, geometry
from mathutils.bvhtree import BVHTree

from oldbones._parts import Array

from ....blender.nodes import image_nodes
from . import surfaces

_HALF = 5
# A creature climbs a step of this height, and needs this much room above the floor.
_STEP, _HEADROOM = 0.4, 1.8
# The normal of the steepest floor has this Z.
_STEEPEST = 0.65
# Points closer than this are one.
_GRAIN = 0.02
# A floor that no other leads to needs so many square metres, and must reach the tile's edge.
_SMALLEST = 6
# The tile is cut along the edges of at most so many triangles. A grid stands in for the others.
_MOST_CUTS, _GRID = 250, 0.625
# These words in the name of a material or its image also tell a surface.
_WORDS = {"rock": "Stone", "cobble": "Stone", "brick": "Stone", "plank": "Wood", "rug": "Carpet"}


def surfaces_of(item: Object, slots: Array) -> Array:
    """Returns the surface that each triangle's material is named for, or else Dirt."""
    names = {name.lower(): name for name, _ in surfaces.table().values() if name != "Door"} | _WORDS
    found = []
    for material in [slot.material for slot in item.material_slots] or [None]:
        images = [node.image for node in image_nodes(material)[:1]] if material else []
        text = " ".join(each.name for each in (material, *images, item) if each).lower()
        word = max((each for each in names if each in text), key=len, default="dirt")
        found.append(surfaces.number_of(names[word]))
    return np.array(found)[slots.clip(0, len(found) - 1)]


class _Floor(NamedTuple):
    """Is a plane, with the index of its triangle. Where creatures can't stand, that is -1."""

    point: Vector
    normal: Vector
    triangle: int
    #: This is the height of the lowest face of any kind there.
    bottom: float

    def height_at(self, place: Vector) -> float:
        return float(self.point.z - self.normal.xy.dot(place - self.point.xy) / self.normal.z)


def _level(height: float) -> _Floor:
    return _Floor(Vector((0, 0, height)), Vector((0, 0, 1)), -1, height)


def _floor_at(tree: BVHTree, place: Vector, lowest: float) -> _Floor:
    """Returns the lowest face that looks up and has room above it.

    If the next face above looks up too, the place is inside something that has no underside.
    """
    hits, start = [], Vector((*place, lowest - 1))
    while (hit := tree.ray_cast(start, Vector((0, 0, 1))))[0] is not None:
        hits.append(hit)
        start.z = hit[0].z + 1e-3
    for (point, normal, triangle, _), above in zip(hits, [*hits[1:], None], strict=False):
        has_room = not above or (above[1].z < 0 and above[0].z - point.z >= _HEADROOM)
        if normal.z >= _STEEPEST and has_room:
            return _Floor(point, normal, triangle, hits[0][0].z)
    return _level(hits[0][0].z if hits else 0)


def _near_floor(tree: BVHTree, triangles: Array, lowest: float) -> Array:
    """Returns the triangles that a creature may meet, the largest first."""
    sides = triangles[:, 1:] - triangles[:, :1]
    order = np.argsort(-np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1), kind="stable")
    found = (
        at
        for at in order
        if triangles[at, :, 2].min() - _HEADROOM
        < _floor_at(tree, Vector(triangles[at, :, :2].mean(axis=0)), lowest).point.z
    )
    return triangles[list(islice(found, _MOST_CUTS + 1))]


def _creases(triangles: Array) -> tuple[list[Vector], list[tuple[int, int]]]:
    """Returns the edges of the triangles as seen from above. The tile's corners come first."""
    border = _HALF * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    if len(triangles) > _MOST_CUTS:
        steps = np.arange(_GRID - _HALF, _HALF, _GRID)
        border = np.concatenate([border, np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)])
    flat = triangles[..., :2]
    flat = np.where(abs(abs(flat) - _HALF) < _GRAIN, np.sign(flat) * _HALF, flat.round(3))
    points, corners = np.unique(flat.reshape(-1, 2), axis=0, return_inverse=True)
    corners = corners.reshape(-1, 3) + len(border)
    edges = np.sort(np.stack([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 2))
    edges = np.unique(edges[edges[:, 0] != edges[:, 1]], axis=0)
    return list(map(Vector, np.concatenate([border, points]))), list(map(tuple, edges.tolist()))


def _keep_reachable(places: list[Vector], faces: list[list[int]], floors: list[_Floor]) -> None:
    """Takes away the floors that no creature can get to, such as the tops of walls and crates."""
    sides: dict[tuple[int, int], int] = {}
    for index, face in enumerate(faces):
        sides |= dict.fromkeys(zip(face, face[1:] + face[:1], strict=True), index)
    left, groups = {at for at, floor in enumerate(floors) if floor.triangle >= 0}, []
    while left:
        group = [left.pop()]
        for index in group:
            face, floor = faces[index], floors[index]
            for a, b in zip(face, face[1:] + face[:1], strict=True):
                other = sides.get((b, a), -1)
                if other in left and all(
                    abs(floor.height_at(places[end]) - floors[other].height_at(places[end]))
                    <= _STEP
                    for end in (a, b)
                ):
                    left.remove(other)
                    group.append(other)
        corners = [[places[corner] for corner in faces[index]] for index in group]
        is_open = any(max(map(abs, place)) >= _HALF for face in corners for place in face)
        is_ground = all(floors[at].point.z - floors[at].bottom < _HEADROOM for at in group)
        area = sum(geometry.area_tri(*face) for face in corners)
        groups.append((is_open, area, is_ground, group))
    for is_open, area, is_ground, group in sorted(groups, reverse=True)[1:]:
        for index in () if is_open and is_ground and area >= _SMALLEST else group:
            floors[index] = _level(floors[index].bottom)


def _simplified(
    points: Array, faces: list[list[int]], numbers: list[int]
) -> tuple[Array, list[list[int]], Array]:
    """Joins the faces that lie in one plane and have one surface, and cuts them anew."""
    sheet = bmesh.new()
    try:
        vertices = list(map(sheet.verts.new, points))
        for face, number in zip(faces, numbers, strict=True):
            sheet.faces.new([vertices[corner] for corner in face]).material_index = number
        bmesh.ops.delete(sheet, geom=[v for v in vertices if not v.link_faces], context="VERTS")
        sheet.normal_update()
        bmesh.ops.dissolve_limit(
            sheet, angle_limit=0.04, verts=sheet.verts, edges=sheet.edges, delimit={"MATERIAL"}
        )
        bmesh.ops.triangulate(sheet, faces=sheet.faces)
        sheet.verts.index_update()
        kept = [face for face in sheet.faces if face.calc_area() > 1e-8]
        return (
            np.array([vertex.co for vertex in sheet.verts]),
            [[vertex.index for vertex in face.verts] for face in kept],
            np.array([face.material_index for face in kept]),
        )
    finally:
        sheet.free()


def _welded(
    places: list[Vector], faces: list[list[int]], floors: list[_Floor]
) -> tuple[Array, list[list[int]]]:
    """Gives the faces at a place one vertex, unless a ledge parts two floors there.

    So a step becomes a slope, and a face that is no floor hangs between its neighbours.
    """
    heights: list[list[float]] = [[] for _ in places]
    for face, floor in zip(faces, floors, strict=True):
        for corner in face if floor.triangle >= 0 else ():
            heights[corner].append(floor.height_at(places[corner]))
    points: dict[tuple[int, float], int] = {}
    ground = float(np.median([min(each) for each in heights if each] or 0))

    def vertex(corner: int, floor: _Floor) -> int:
        own = floor.height_at(places[corner])
        near = [each for each in heights[corner] if abs(each - own) <= _STEP]
        height = max(near) if near else min(heights[corner], default=ground)
        return points.setdefault((corner, round(height, 3)), len(points))

    welded = [[vertex(at, floor) for at in face] for face, floor in zip(faces, floors, strict=True)]
    found = np.array([(*places[corner], height) for corner, height in points])
    # Only an edge that lies exactly on the tile's leads on to the next tile.
    flat = found[:, :2]
    found[:, :2] = np.where(abs(flat) > _HALF - 1e-3, np.sign(flat) * _HALF, flat)
    return found, welded


def walkmesh(triangles: Array, numbers: Array) -> tuple[Array, list[list[int]], Array]:
    """Returns the points, faces and surfaces. `numbers` has the surface of each drawn triangle."""
    if (
        not len(triangles)
        or np.ptp(triangles[..., :2].reshape(-1, 2), axis=0).max() < 2 * _HALF - 1
    ):
        # What does not fill the tile has no ground of its own, and stands on a level one.
        ground = _HALF * np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        triangles = np.concatenate([triangles, ground[[(0, 1, 2), (0, 2, 3)], :]])
        numbers = np.append(numbers, [surfaces.number_of("Dirt")] * 2)
    tree = BVHTree.FromPolygons(
        triangles.reshape(-1, 3).tolist(), np.arange(3 * len(triangles)).reshape(-1, 3).tolist()
    )
    lowest = float(triangles[..., 2].min())
    creases = _creases(_near_floor(tree, triangles, lowest))
    places, _, every, *_ = geometry.delaunay_2d_cdt(*creases, [[0, 1, 2, 3]], 0, 1e-3, False)
    centres = [sum((places[corner] for corner in face), Vector((0, 0))) / 3 for face in every]
    inside = [at for at, centre in enumerate(centres) if max(map(abs, centre)) < _HALF]
    faces = [every[at] for at in inside]
    floors = [_floor_at(tree, centres[at], lowest) for at in inside]
    _keep_reachable(places, faces, floors)
    blocked = surfaces.number_of("Nonwalk")
    chosen = [int(numbers[each.triangle]) if each.triangle >= 0 else blocked for each in floors]
    return _simplified(*_welded(places, faces, floors), chosen)
