"""Fit Skeleton and Take Over Motion."""

from unittest.mock import patch

import bpy
import numpy as np
import pytest
import scene
import studio
from every_game import GAMES, active, load, select
from mathutils import Matrix, Vector
from snapshot import snapshot

import oldbones
from support import SAMPLES, marcher
from support.marcher import Marcher, gaps

COARSE, FINE = Marcher(), Marcher(8, 5, swell=0.3)
UNIT = 1 / 32


def import_marcher(folder, hides=True):
    COARSE.document(COARSE.frames(hides)).save(folder / "old.mdl")
    scene.load(folder / "old.mdl")
    return oldbones.load(folder / "old.mdl").models[0].meshes[0]


def add_fine_mesh(place=(0, 0, 0)):
    data = bpy.data.meshes.new("fine")
    data.from_pydata((FINE.rest * UNIT - place).tolist(), [], FINE.triangles.tolist())
    data.uv_layers.new().uv.foreach_set("vector", FINE.uvs[FINE.triangles].ravel())
    data.shade_smooth()
    data.materials.append(studio.material("blue", (0, 0, 1, 1), pictured=True))
    item = bpy.data.objects.new("fine", data)
    item.location = place
    bpy.context.scene.collection.objects.link(item)
    select(item)
    return item


def exported(path):
    warnings = []
    with scene.listening(warnings):
        scene.export(path)
    return oldbones.load(path).models[0], warnings


def centres(frames, triangles):
    return frames[:, triangles].mean(2)


def test_a_fitted_model_plays_and_exports_its_frames(tmp_path):
    old = import_marcher(tmp_path)
    before = scene.vertices(0.35)
    assert not active().actions[1].oldbones.loop
    active().actions[1].pose_markers.new("bang").frame = 9
    bpy.ops.oldbones.fit_skeleton(bones=24)
    model = active()
    assert [action.name for action in bpy.data.actions] == ["march", "shoot"]
    assert model.actions[1].pose_markers["bang"].frame == 9
    assert len(model.rig.data.bones) <= 24
    assert not bpy.data.shape_keys
    assert gaps(scene.vertices(0.35) / UNIT, before / UNIT).max() < 0.02
    model.actions[1].pose_markers.remove(model.actions[1].pose_markers[0])
    new, warnings = exported(tmp_path / "new.mdl")
    assert [each for each in warnings if each.code != "box-refitted"] == []
    assert new.meshes[0].frame_names == old.frame_names
    assert gaps(new.meshes[0].frames, old.frames).max() < 0.02


def test_bones_lie_along_the_limbs_and_pose_them(tmp_path):
    import_marcher(tmp_path)
    bpy.ops.oldbones.fit_skeleton()
    rig = active().rig
    for upper, lower in ("thigh.L", "shin.L"), ("upper_arm.R", "forearm.R"):
        assert (rig.data.bones[upper].tail_local - rig.data.bones[lower].head_local).length < 1e-4
    rig.animation_data.action = None
    scene.go_to(0)
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()
    rest, turn = rig.data.bones["thigh.L"].matrix_local.to_3x3(), marcher.turn((0, 1, 0), -1.5)
    rig.pose.bones["thigh.L"].matrix_basis = (rest.inverted() @ Matrix(turn) @ rest).to_4x4()
    shown = scene.vertices(0) / UNIT
    true = COARSE.posed({"thigh.L": turn})[: COARSE.flash.start]
    assert gaps(shown[None], true[:, None]).min(1).max() < 0.05


def test_an_artists_shape_keys_are_fitted_where_they_stand():
    item = add_fine_mesh()
    item.location, item.rotation_euler, item.scale = (1, 2, 3), (0, 0, 1), (2, 2, 2)
    item.shape_key_add(name="Basis")
    block = item.shape_key_add(name="kick")
    kicking = FINE.posed({"shin.L": marcher.turn((0, 1, 0), 0.5)})
    block.points.foreach_set("co", (kicking * UNIT).ravel())
    for frame, value in (-2, 0), (6, 1):
        block.value = value
        block.keyframe_insert("value", frame=frame)
    item.modifiers.new("Subdivision", "SUBSURF").levels = 1
    before = scene.vertices(0.25)
    bpy.ops.oldbones.fit_skeleton(bones=6)
    assert item.modifiers[0].type == "ARMATURE"
    assert abs(scene.vertices(0.25) - before).max() < 0.03


@pytest.mark.parametrize("has_skeleton", [False, True])
def test_a_new_mesh_takes_over(has_skeleton, tmp_path):
    old = import_marcher(tmp_path, hides=False)
    if has_skeleton:
        bpy.ops.oldbones.fit_skeleton()
    item = add_fine_mesh(place=(0.5, 0, 1))
    bpy.ops.oldbones.replace_mesh()
    assert active().meshes == [item]
    true = FINE.frames(hides=False)
    assert gaps(scene.vertices(0.5, [item]) / UNIT, true[5]).mean() < 0.006
    new, warnings = exported(tmp_path / "new.mdl")
    assert [each for each in warnings if each.code != "box-refitted"] == []
    mesh = new.meshes[0]
    assert mesh.frame_names == old.frame_names
    assert gaps(centres(mesh.frames, mesh.triangles), centres(true, FINE.triangles)).mean() < 0.008
    red, _, blue = new.materials[0].image[..., :3].mean((0, 1))
    assert blue > red


def test_a_copy_of_the_first_frame_keeps_its_flash_and_names(tmp_path):
    old = import_marcher(tmp_path)
    data = bpy.data.meshes.new("copy")
    faces = [face.vertices[:] for face in active().meshes[0].data.polygons]
    data.from_pydata(scene.vertices(0).tolist(), [], faces)
    bpy.ops.oldbones.fit_skeleton()
    item = bpy.data.objects.new("copy", data)
    bpy.context.scene.collection.objects.link(item)
    select(item)
    bpy.ops.oldbones.replace_mesh()
    bpy.ops.export_scene.oldbones_md3(filepath=str(tmp_path / "new.md3"))
    new = oldbones.load(tmp_path / "new.md3").models[0].meshes[0]
    assert new.frame_names == old.frame_names
    assert gaps(centres(new.frames, new.triangles), centres(old.frames, old.triangles)).max() < 0.02


@pytest.mark.parametrize("name", ["md5/knight.md5mesh", "cal3d/banner.cfg"])
def test_a_bone_moved_at_rest_exports_as_it_shows(name, tmp_path):
    pytest.importorskip("msgspec", reason="this Blender's Python can't read glTF")
    scene.load(SAMPLES / name)
    rig, item = active().rig, max(active().meshes, key=lambda each: len(each.vertex_groups))
    select(rig)
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones[item.vertex_groups[-1].name].translate(Vector((0.1, 0, 0.1)))
    bpy.ops.object.mode_set(mode="OBJECT")
    shown = scene.vertices(0)
    bpy.ops.export_scene.oldbones_modern(filepath=str(tmp_path / "a.glb"))
    points = oldbones.load(tmp_path / "a.glb").models[0].pose(active().action.name, 0).vertices
    # The export may turn the model about Z, which leaves these two alone.
    for measure in lambda at: at[:, 2], lambda at: np.hypot(at[:, 0], at[:, 1]):
        assert abs(measure(points)[:, None] - measure(shown)).min(1).max() < 1e-3


@pytest.mark.parametrize("bones", [0, 257])
def test_a_wrong_number_of_bones_is_refused(bones, tmp_path):
    import_marcher(tmp_path)
    before = snapshot()
    with pytest.raises(RuntimeError, match="from 1 to 256"):
        bpy.ops.oldbones.fit_skeleton(bones=bones)
    assert snapshot() == before


def test_a_bone_that_hides_shows_in_an_md5_for_quake(tmp_path):
    import_marcher(tmp_path, hides=False)
    bpy.ops.oldbones.fit_skeleton(bones=16)
    bone = active().rig.pose.bones["head"]
    bone.scale = (0, 0, 0)
    bone.keyframe_insert("scale", frame=0)
    shown = scene.vertices(0) / UNIT
    with scene.listening(warnings := []):
        bpy.ops.export_scene.oldbones_md5(filepath=str(tmp_path / "old.md5mesh"))
    assert warnings == []
    assert not (tmp_path / "old.md5scale").exists()
    points = oldbones.load(tmp_path / "old.md5mesh").models[0].pose(0, 0).vertices
    assert gaps(points[None], shown[:, None]).min(1).max() < 1e-3


def test_an_md3_with_tags_is_told_the_way_to_a_skeleton(tmp_path):
    scene.load(SAMPLES / "quake3" / "knight.md3")
    with pytest.raises(RuntimeError, match="export it as MD5"):
        bpy.ops.oldbones.fit_skeleton()
    bpy.ops.export_scene.oldbones_md5(filepath=str(tmp_path / "a.md5mesh"))
    names = {node.name for node in oldbones.load(tmp_path / "a.md5mesh").models[0].nodes}
    assert names > {bone.name for bone in active().rig.data.bones}
    assert len(names) > 5


def test_a_copy_of_another_games_skin_takes_over():
    load(GAMES["cal3d"])
    old = next(item for item in active().meshes if item.vertex_groups)
    old.shape_key_clear()
    before = scene.vertices(0.4, [old])
    new = bpy.data.objects.new("new", old.data.copy())
    new.matrix_world = old.matrix_world
    bpy.context.scene.collection.objects.link(new)
    new.vertex_groups.clear()
    select(old, new)
    bpy.context.view_layer.objects.active = new
    bpy.ops.oldbones.replace_mesh()
    assert abs(scene.vertices(0.4, [new]) - before).max() < 1e-3


@pytest.mark.parametrize(
    ("tool", "step"),
    [
        ("fit_skeleton", "scene.models:make_active"),
        ("replace_mesh", "editing.remeshing:_set_aside"),
    ],
)
def test_a_failure_changes_nothing(tool, step, tmp_path):
    import_marcher(tmp_path)
    if tool == "replace_mesh":
        add_fine_mesh(place=(1, 0, 0))
    before, (module, name) = snapshot(), step.split(":")
    failure = patch.object(scene.module(module), name, side_effect=OSError("on purpose"))
    with failure, pytest.raises(RuntimeError, match="on purpose"):
        getattr(bpy.ops.oldbones, tool)()
    assert snapshot() == before


def test_what_cant_be_done_is_refused():
    add_fine_mesh()
    with pytest.raises(RuntimeError, match="no clips of shape keys"):
        bpy.ops.oldbones.fit_skeleton()
    with pytest.raises(RuntimeError, match="has a model with an armature"):
        bpy.ops.oldbones.replace_mesh()
    load(GAMES["nwn"])
    with pytest.raises(RuntimeError, match="has an armature already"):
        bpy.ops.oldbones.fit_skeleton()
