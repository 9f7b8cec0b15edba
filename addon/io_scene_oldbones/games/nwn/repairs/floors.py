"""Mends walkmeshes: the names of their nodes, and the faces of a tile's."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import bmesh
from bmesh.types import BMEdge, BMesh, BMFace, BMVert
from bpy.types import Context, Object
from mathutils import Matrix, Vector, kdtree
from mathutils.geometry import intersect_point_line

from oldbones import Error

from ....scene.culprits import Culprit
from ....scene.models import SceneModel
from ....scene.names import without_number
from ..walkmeshes import surfaces
from . import hierarchy, meshes

# These are the metres that the checks go by: half a tile, what is near its edge, and what touches.
_BORDER, _NEAR_BORDER, _TOUCHING = 5, 0.05, 0.01


def _wanted_names(culprit: Culprit, is_mesh: bool) -> list[str]:
    """Returns the names that the game knows, of which the node may take the first that is free."""
    model, name = without_number(culprit.model.name), culprit.name.lower()
    numbers = ("02", "01") if name.endswith("2") and "open2" not in name[-5:] else ("01", "02")
    if not culprit.file.lower().endswith(".dwk"):
        return [f"{model[-3:]:_>3}_pwk_use{number}" for number in numbers]
    state = re.search(r"clos|open(?:ed)?_?([12])", name)
    if not state:
        raise Error("its name does not tell whether it is for closed, open1 or open2")
    start, word = f"{model[-2:]:_>2}_DWK", f"open{state[1]}" if state[1] else "closed"
    return [f"{start}_wg_{word}"] if is_mesh else [f"{start}_dp_{word}_{n}" for n in numbers]


def rename(_: Context, culprit: Culprit) -> None:
    holder = culprit.holder
    for node in culprit.bones() or culprit.objects():
        others = [*holder.objects, *(holder.rig.data.bones if holder.rig else ())]
        # Only what follows the first letters counts in the game.
        taken = [without_number(each.name) for each in others if each != node]
        names = _wanted_names(culprit, bool(culprit.meshes()))
        free = [n for n in names if not any(each.endswith(n[3:]) for each in taken)]
        if not free:
            raise Error("the walkmesh has all such nodes already, so delete this one")
        hierarchy.rename_node(culprit, node, free[0])


def _to_tile(model: SceneModel, item: Object) -> Matrix:
    """Returns the matrix from the object's space to the tile's, in metres."""
    matrix = item.matrix_world
    if model.is_imported and model.rig:
        size = Matrix.Diagonal(model.rig.matrix_world.to_scale()).to_4x4()
        matrix = size @ model.rig.matrix_world.inverted_safe() @ matrix
    return Matrix.Scale(1 / (model.unit if model.is_imported else model.unit_for(1)), 4) @ matrix


@contextmanager
def _editing(culprit: Culprit, item: Object) -> Iterator[BMesh]:
    """Gives the mesh in the tile's space. Vertices that aren't moved keep their exact values."""
    matrix = _to_tile(culprit.holder, item)
    with meshes.editing(item) as mesh:
        before = {vertex: vertex.co.copy() for vertex in mesh.verts}
        mesh.transform(matrix)
        mesh.normal_update()
        placed = {vertex: vertex.co.copy() for vertex in mesh.verts}
        yield mesh
        back = matrix.inverted_safe()
        for vertex in mesh.verts:
            vertex.co = before[vertex] if placed.get(vertex) == vertex.co else back @ vertex.co


def _walkable(item: Object, mesh: BMesh) -> Callable[[BMFace], bool]:
    """Returns a test of a face, by its material if that names a surface and else its attribute."""
    slots = dict(enumerate(surfaces.of_slots(item)))
    layer = mesh.faces.layers.int.get(surfaces.ATTRIBUTE)
    walkable = {number for number, (_, is_walkable) in surfaces.table().items() if is_walkable}

    def test(face: BMFace) -> bool:
        number = slots.get(face.material_index)
        number = (face[layer] if layer else 1) if number is None else number
        return number in walkable

    return test


def delete_collapsed(_: Context, culprit: Culprit) -> None:
    for item in culprit.meshes():
        with _editing(culprit, item) as mesh:
            bmesh.ops.triangulate(mesh, faces=[f for f in mesh.faces if _is_collapsed(f)])
            bmesh.ops.delete(mesh, geom=list(filter(_is_collapsed, mesh.faces)), context="FACES")


def _is_collapsed(face: BMFace) -> bool:
    return any(edge.calc_length() < 0.003 for edge in face.edges)


def cut_to_tile(_: Context, culprit: Culprit) -> None:
    for item in culprit.meshes():
        with _editing(culprit, item) as mesh:
            for normal in map(Vector, ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0))):
                everything = [*mesh.verts, *mesh.edges, *mesh.faces]
                cut = bmesh.ops.bisect_plane(
                    mesh,
                    geom=everything,
                    dist=1e-4,
                    plane_co=normal * _BORDER,
                    plane_no=normal,
                    clear_outer=True,
                )
                meshes.make_new(mesh, [v for v in cut["geom_cut"] if isinstance(v, BMVert)])
            if not mesh.faces:
                raise Error("all of it lies outside, so move it onto the tile")


def snap_to_border(_: Context, culprit: Culprit) -> None:
    for item in culprit.meshes():
        with _editing(culprit, item) as mesh:
            for vertex in mesh.verts:
                for axis, value in enumerate(vertex.co[:2]):
                    if abs(abs(value) - _BORDER) <= _NEAR_BORDER + 1e-4:
                        vertex.co[axis] = _BORDER if value > 0 else -_BORDER


def flip_up(_: Context, culprit: Culprit) -> None:
    for item in culprit.meshes():
        # Export turns the faces of a mirrored object over.
        up = -1 if _to_tile(culprit.holder, item).is_negative else 1
        with _editing(culprit, item) as mesh:
            faces = filter(_walkable(item, mesh), mesh.faces)
            bmesh.ops.reverse_faces(mesh, faces=[f for f in faces if up * f.normal.z < -1e-4])


def _split_at_vertices(mesh: BMesh, edges: list[BMEdge]) -> None:
    """Gives each edge a vertex wherever the end of another lies on it."""
    ends = list({vertex: 0 for edge in edges for vertex in edge.verts})
    tree = kdtree.KDTree(len(ends))
    for index, vertex in enumerate(ends):
        tree.insert(vertex.co, index)
    tree.balance()
    for edge in edges:
        (start, end), length = edge.verts, edge.calc_length()
        stops = []
        for place, *_ in tree.find_range((start.co + end.co) / 2, length / 2 - _TOUCHING):
            nearest, share = intersect_point_line(place, start.co, end.co)
            if (nearest - place).length <= _TOUCHING:
                stops.append((share, place))
        for _, place in sorted(stops, key=lambda stop: stop[0]):
            if (place - start.co).length > _TOUCHING:
                piece = mesh.edges.get((start, end))
                share = (place - start.co).length / piece.calc_length()
                start = bmesh.utils.edge_split(piece, start, min(share, 1))[1]
                start.co = place
                meshes.make_new(mesh, [start])


def close_cracks(_: Context, culprit: Culprit) -> None:
    for item in culprit.meshes():
        with _editing(culprit, item) as mesh:
            bmesh.ops.remove_doubles(mesh, verts=mesh.verts, dist=_TOUCHING)
            is_walkable = _walkable(item, mesh)
            rim = [e for e in mesh.edges if sum(map(is_walkable, e.link_faces)) == 1]
            _split_at_vertices(mesh, [e for e in rim if e.calc_length() > 2 * _TOUCHING])
            bmesh.ops.remove_doubles(mesh, verts=mesh.verts, dist=_TOUCHING)
            # Blender's own triangles of a face with a vertex on its side could leave that out.
            bmesh.ops.triangulate(mesh, faces=mesh.faces)
