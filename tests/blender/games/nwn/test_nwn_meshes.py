"""Meshes that must be split, and shapes that must become an animmesh's even samples."""

import bpy
import numpy as np
import pytest
import scene

from support import judges
from support.nwn_meshes import hills, model, node, played, samples_of, water


@pytest.fixture
def exported(tmp_path):
    (tmp_path / "out").mkdir()
    return lambda **options: scene.export(tmp_path / "out/m.mdl", "nwn", **options)


def load_mesh(path):
    scene.load(path)
    return next(item for item in bpy.data.objects if item.type == "MESH")


def give_second_material(item):
    while len(item.data.materials) < 2:
        item.data.materials.append(bpy.data.materials.new("other"))
    for face in list(item.data.polygons)[::2]:
        face.material_index = 1


@pytest.mark.parametrize("encoding", ["ASCII", "BINARY"])
def test_own_large_mesh_is_split(encoding, exported):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=128, ring_count=48)
    bpy.ops.object.shade_smooth()
    seen = judges.read("rollnw", exported(encoding=encoding))
    assert [len(mesh.triangles) for mesh in seen.meshes] == [128 * 47] * 2
    assert np.allclose(seen.corners("normals"), seen.corners(), atol=0.012)


def test_imported_mesh_is_split_once_it_has_grown(exported, tmp_path):
    source = model(tmp_path / "m.mdl", node("trimesh", "land", f"tilefade 1\n{hills(40)[1]}"))
    load_mesh(source).modifiers.new("finer", "SUBSURF").levels = 1
    bpy.data.objects["land"].modifiers["finer"].render_levels = 1
    seen = judges.read("rollnw", exported())
    assert [len(mesh.triangles) for mesh in seen.meshes] == [6 * 39**2] * 2
    assert [seen.nodes[mesh.name].settings["tilefade"] for mesh in seen.meshes] == [1, 1]


def test_large_mesh_that_has_not_grown_stays_whole(exported, tmp_path):
    source = model(tmp_path / "m.mdl", node("trimesh", "land", hills(76)[1]))
    item = load_mesh(source)
    assert exported().read_bytes() == source.read_bytes()
    item.data.vertices[0].co.z += 1
    assert "faces 11250" in exported().read_text()


def test_each_material_has_the_nodes_edited_settings(exported, tmp_path):
    settings = f"period 7\nshadow 0\n{hills(4)[1]}constraints 16\n" + "255\n" * 16
    item = load_mesh(model(tmp_path / "m.mdl", node("danglymesh", "cape", settings)))
    give_second_material(item)
    item.parent.data.bones["cape"].oldbones_nwn.tightness = 3
    seen = judges.read("rollnw", exported(encoding="BINARY"))
    assert len(seen.meshes) == 2
    for mesh in seen.meshes:
        own = seen.nodes[mesh.name].settings
        assert [own[k] for k in ("kind", "period", "tightness", "shadow")] == [
            "danglymesh",
            7,
            3,
            0,
        ]


def test_materials_meet_without_a_seam(exported):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=1)
    bpy.ops.object.shade_smooth()
    give_second_material(bpy.context.object)
    seen = judges.read("rollnw", exported(encoding="BINARY"))
    assert len(seen.meshes) == 2 and np.allclose(seen.corners("normals"), seen.corners(), atol=1e-3)


def test_aabb_mesh_is_not_split_by_material(exported, tmp_path):
    give_second_material(load_mesh(model(tmp_path / "m.mdl", node("aabb", "floor", hills(4)[1]))))
    assert [len(mesh.triangles) for mesh in judges.read("rollnw", exported()).meshes] == [18]


@pytest.mark.parametrize("fps", [24, 25, 30, 60])
@pytest.mark.parametrize("interpolation", ["LINEAR", "BEZIER", "CONSTANT", "SINE"])
def test_shape_key_plays_as_shown_on_every_frame(fps, interpolation, exported):
    scene.set_fps(fps)
    bpy.ops.mesh.primitive_plane_add()
    plane = bpy.context.object
    plane.shape_key_add(name="Basis")
    shape = plane.shape_key_add(name="up")
    for point in shape.data:
        point.co.z = 1
    for frame, shape.value in {0: 0, 12: 1, 23: 0.2, 31: 0}.items():
        shape.keyframe_insert("value", frame=frame)
    (curve,) = scene.fcurves(plane.data.shape_keys)
    for point in curve.keyframe_points:
        point.interpolation = interpolation
    path, frames = exported(), np.arange(32)
    assert np.allclose(played(path, frames / fps)[0], list(map(curve.evaluate, frames)), 0, 2e-3)
    assert len(samples_of(path, "animverts")[1]) <= (32 if interpolation == "LINEAR" else 157)


TIMES = np.linspace(0, 1, 101)


@pytest.mark.parametrize(
    ("options", "seconds", "before"),
    [
        ({"operation": "REDUCE", "tolerance": 0.001}, 1, TIMES),
        ({"operation": "REVERSE"}, 1, 1 - TIMES),
        ({"operation": "SECONDS", "seconds": 1.7}, 1.7, TIMES),
        ({"operation": "FPS", "fps": 20}, 1, TIMES),
        ({"operation": "TRIM", "start": 0.25, "end": 0.75}, 0.5, 0.25 + TIMES / 2),
    ],
)
def test_timing_tools_keep_an_animmesh(options, seconds, before, exported, tmp_path):
    heights, shifts = (np.interp(np.arange(11), [0, peak, 10], [0, 1, 0.5]) for peak in (4, 7))
    scene.load(source := water(tmp_path / "m.mdl", heights, shifts))
    bpy.ops.oldbones.set_clip(name="go")
    bpy.ops.oldbones.resample_clip(**options)
    assert np.allclose(played(exported(), seconds * TIMES), played(source, before), 0, 1e-3)
