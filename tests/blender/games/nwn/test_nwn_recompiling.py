"""Edits models whose compiled form holds more than Blender shows."""

import struct

import bmesh
import bpy
import pytest
import scene

import oldbones
from support import nwn
from support.nwn import TRIANGLE, node


def compiled(path):
    oldbones.load(path).save(path, "nwn-binary")
    return path


def exported(path, **options):
    return scene.export(path, "nwn", **options)


def recompiled(path):
    return nwn.Compiled(exported(path).read_bytes())


def mesh_named(name):
    return next(each.data for each in bpy.data.objects if each.type == "MESH" and each.name == name)


def parts(model):
    return [(name, each.part) for name, each in model.nodes.items()]


def test_a_new_hint_sorts_a_compiled_model_again(tmp_path):
    nodes = node("trimesh", "a", "m", TRIANGLE) + node("trimesh", "b", "m", TRIANGLE)
    nodes += node("skin", "s", "b", TRIANGLE, nwn.rows("weights", *["a 1"] * 3))
    path = compiled(nwn.write_model(tmp_path / "m.mdl", nodes))
    scene.load(path).data.bones["a"].oldbones_nwn.transparencyhint = 1
    model = recompiled(path)
    assert parts(model) == [("m", 0), ("b", 2), ("s", 3), ("a", 1)]
    assert model.nodes["s"].bones[0] == 3


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_new_node_takes_no_other_nodes_number(tmp_path, is_compiled):
    path = nwn.write_model(tmp_path / "m.mdl", nwn.dummies("a m", "b m", "a1 a"))
    rig = scene.load(compiled(path) if is_compiled else path)
    bpy.ops.object.mode_set(mode="EDIT")
    bone = rig.data.edit_bones.new("new")
    bone.tail, bone.parent = (0, 0, 1), rig.data.edit_bones["a"]
    bpy.ops.object.mode_set(mode="OBJECT")
    model = nwn.Compiled(compiled(exported(path)).read_bytes())
    assert dict(parts(model)) == {"m": 0, "a": 1, "b": 2, "a1": 3, "new": 4}


def test_the_radius_follows_the_emitters(tmp_path):
    path = compiled(nwn.write_model(tmp_path / "m.mdl", nwn.dummies("e m")))
    scene.load(path).data.bones["e"].oldbones_nwn.node_type = "emitter"
    assert struct.unpack_from("<f", recompiled(path).model, 0xA0) == (40,)


def test_a_merged_mesh_is_shown_and_stays_merged(tmp_path):
    path = nwn.merge_meshes(compiled(nwn.write_model(tmp_path / "m.mdl", nwn.MERGEABLE)))
    before, rig = path.read_bytes(), scene.load(path)

    def counts():
        nodes = recompiled(path).nodes
        return [(len(nodes[name].faces), len(nodes[name].indices[0])) for name in ("wall", "beam")]

    assert len(mesh_named("wall").polygons) == 2
    assert exported(path).read_bytes() == before
    rig.data.bones["wall"].oldbones_nwn.alpha = 0.5
    for vertex in mesh_named("wall").vertices:
        vertex.co.z += 1
    assert counts() == [(1, 6), (1, 0)]
    rig.data.bones["beam"].oldbones_nwn.render = True
    assert counts() == [(1, 6), (1, 3)]


def test_a_merged_mesh_as_version_0_2_imported_it_is_unedited(tmp_path):
    path = nwn.merge_meshes(compiled(nwn.write_model(tmp_path / "m.mdl", nwn.MERGEABLE)))
    before = path.read_bytes()
    scene.load(path)
    edited = bmesh.new()
    edited.from_mesh(mesh_named("wall"))
    bmesh.ops.delete(edited, geom=list(edited.faces)[1:], context="FACES_ONLY")
    edited.to_mesh(mesh_named("wall"))
    assert exported(path).read_bytes() == before


def add_face_beside_last_vertex(mesh):
    edited = bmesh.new()
    edited.from_mesh(mesh)
    _, second, last = edited.verts
    edited.faces.new([last, second, edited.verts.new(last.co * 1.1 + second.co * 0.1)])
    edited.to_mesh(mesh)


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_body_parts_weights_survive_an_edit(tmp_path, is_compiled):
    nwn.write_creature(tmp_path)
    path = nwn.write_collar(tmp_path, ["neck_g 1", "collar 0.25 head_g 0.75", "torso_g 1"])
    scene.load(compiled(path) if is_compiled else path)
    add_face_beside_last_vertex(mesh_named("collar"))
    own = "neck_g" if is_compiled else "collar"
    weights = ["neck_g 1", f"{own} 0.25 head_g 0.75", "torso_g 1", "torso_g 1"]
    assert nwn.weights_in(exported(path, encoding="ASCII"))[:4] == weights
    skin = nwn.Compiled(exported(path, encoding="BINARY").read_bytes()).nodes["collar"]
    assert skin.bones[skin.slots[:4, 0]].tolist() == [2, 2, 1, 1]


def test_a_compiled_body_part_without_its_creature_can_be_renamed_but_not_remeshed(tmp_path):
    creature = nwn.write_creature(tmp_path)
    path = compiled(nwn.write_collar(tmp_path))
    creature.unlink()
    scene.load(path).users_collection[0].name = "pmh0_neck100"
    path = tmp_path / "pmh0_neck100.mdl"
    assert recompiled(path).nodes["collar"].bones[:3].tolist() == [2, 3, 1]
    add_face_beside_last_vertex(mesh_named("collar"))
    with pytest.raises(RuntimeError, match="would lose its weights"):
        exported(path)


def test_a_clips_animmesh_repeats_the_normals_that_shape_its_vertices(tmp_path):
    samples = nwn.rows("animverts", *nwn.CORNERS, "0 0 1", "1 0 1", "0 1 1")
    mesh = TRIANGLE, nwn.rows("normals", *["0.6 0 0.8"] * 3)
    moves = nwn.clip("go", node("animmesh", "a", "m", "sampleperiod 1", *mesh, samples))
    path = nwn.write_model(tmp_path / "m.mdl", node("animmesh", "a", "m", *mesh), moves)
    scene.load(path)
    mesh_named("a").uv_layers[0].data[0].uv = (0.5, 0.5)
    geometry, clip = exported(path).read_text().split("newanim")
    assert "0.5 0.5 0" in clip
    assert geometry.count("0.6 0 0.8") == clip.count("0.6 0 0.8") == 3
