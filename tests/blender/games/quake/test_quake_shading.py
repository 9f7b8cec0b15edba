"""The games light a model by one normal a vertex, which must be the one that Blender shows."""

import bmesh
import bpy
import numpy as np
import pytest
import scene
import studio
from painting import cube, exported

from support import KNIGHT_MD2, KNIGHT_MDL, judges, quake

each_format = pytest.mark.parametrize("name", ["a.md2", "a.mdl"])


def is_flat(model):
    corners = model.packed[:, model.triangles, 3]
    return (corners == corners[..., :1]).all()


def require_blenders_normals(path, item, frames):
    """A normal is at most 11 degrees from the nearest of Quake's."""
    (mesh,) = judges.read("darkplaces", path).meshes
    for index, frame in frames.items():
        bpy.context.scene.frame_set(frame)
        shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
        turn = np.array([(0, -1, 0), (1, 0, 0), (0, 0, 1)]) @ np.array(shown.matrix_world)[:3, :3]
        loops = [loop for each in shown.data.loop_triangles for loop in each.loops]
        wanted = np.array([shown.data.corner_normals[loop].vector for loop in loops]) @ turn.T
        found = mesh.frame_normals[mesh.triangles, index]
        cosines = np.einsum("tak,tbk->tab", found, wanted.reshape(-1, 3, 3))
        assert cosines.max(2).min() > np.cos(np.radians(11.5))


@each_format
@pytest.mark.parametrize("shape", ["cube", "cylinder", "ico_sphere", "cone"])
def test_flat_faces_stay_flat_as_they_turn(name, shape, tmp_path):
    getattr(bpy.ops.mesh, f"primitive_{shape}_add")()
    item = bpy.context.object
    studio.key(item, "rotation_euler", (1, (0, 0, 0)), (25, (0.3, 1, np.pi / 4)))
    assert is_flat(exported(tmp_path / name))
    require_blenders_normals(tmp_path / name, item, {0: 1, 5: 13, 10: 25})


def test_only_sharp_edges_are_split(tmp_path):
    bpy.ops.mesh.primitive_cylinder_add(vertices=12)
    item = bpy.context.object
    item.data.shade_smooth()
    assert exported(tmp_path / "a.md2").positions.shape[1] == 24
    item.data.set_sharp_from_angle(angle=1)
    assert exported(tmp_path / "a.md2").positions.shape[1] == 48
    require_blenders_normals(tmp_path / "a.md2", item, {0: 1})


def test_custom_normals_turn_with_the_surface(tmp_path):
    bpy.ops.mesh.primitive_plane_add()
    item = bpy.context.object
    item.data.shade_smooth()
    item.data.normals_split_custom_set([(0.6, 0, 0.8)] * 4)
    studio.key(item, "rotation_euler", (1, (0, 0, 0)), (25, (1, 0, 2)))
    exported(tmp_path / "a.md2")
    require_blenders_normals(tmp_path / "a.md2", item, {0: 1, 10: 25})


def test_a_mesh_that_gltf_split_is_welded_again(tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add()
    bpy.ops.object.shade_smooth()
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    scene.clear()
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    assert len(bpy.data.meshes[0].vertices) > 482 == exported(tmp_path / "a.md2").positions.shape[1]


def test_a_smooth_mirrored_mesh_has_no_seam(tmp_path):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=1)
    item = bpy.context.object
    for vertex in item.data.vertices:
        vertex.co.x += 1
        vertex.co.z = 0.3 * vertex.co.x
    item.data.shade_smooth()
    item.modifiers.new("Mirror", "MIRROR")
    studio.key(studio.shape_key(item), "value", (1, 0), (25, 1))
    assert exported(tmp_path / "a.md2").positions.shape[1] == 10


@each_format
def test_sharp_edges_give_way_to_the_engines_limit(name, tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=40, ring_count=20)
    cube(location=(3, 0, 0))
    model = exported(tmp_path / name)
    assert model.positions.shape[1] <= 2000 and "under 10 degrees are smoothed" in model.warnings[0]
    corners = model.packed[
        0, model.triangles[model.positions[0, model.triangles, 1].min(1) > 40], 3
    ]
    assert len(corners) == 12 and (corners == corners[:, :1]).all()
    model = exported(tmp_path / name, engine="DARKPLACES")
    assert is_flat(model) and model.warnings == []


@each_format
def test_a_loose_vertex_is_left_out(name, tmp_path):
    data = cube().data
    data.vertices.add(1)
    data.vertices[-1].co = (40, 0, 0)
    assert np.ptp(exported(tmp_path / name).positions[0], axis=0) == pytest.approx([64] * 3)


@pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT_MDL])
def test_an_import_takes_a_flat_face_and_leaves_out_a_new_loose_vertex(source, tmp_path):
    item, before = scene.load(source), quake.parse(source)
    item.data.polygons[0].use_smooth = False
    with scene.edit_mode(item):
        bmesh.from_edit_mesh(item.data).verts.new((9, 0, 0))
    after = exported(tmp_path / source.name)
    count = before.positions.shape[1]
    assert set(after.triangles.ravel().tolist()) == set(range(after.positions.shape[1]))
    assert (after.positions[:, after.triangles] == before.positions[:, before.triangles]).all()
    assert (
        after.packed[:, after.triangles[0], 3] == after.packed[:, after.triangles[0, :1], 3]
    ).all()
    assert (after.packed[:, :count] != before.packed).any((0, 2)).sum() <= 12


def test_loose_vertices_that_a_file_had_stay(tmp_path):
    item = scene.load_bytes(quake.md2(triangles=quake.TRIANGLES[:1]), tmp_path)
    item.data.shade_flat()
    assert exported(tmp_path / "a.md2").positions.shape[1] == 4
