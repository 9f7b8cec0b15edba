import shutil
import struct

import bmesh
import bpy
import numpy as np
import pytest
import scene
import studio

import oldbones
from support import CORPUS, judges
from support.cal3d import (
    BANNER,
    Y_UP,
    changed,
    copy_of_banner,
    figure,
    model_of,
    points,
    rebound_banner,
    zoo,
)
from support.rigs import cloud_gap


def exported(folder, **options):
    folder.mkdir(exist_ok=True)
    return oldbones.load(scene.export(folder / "banner.cfg", "cal3d", **options))


def gap(document, clip, seconds):
    return cloud_gap(scene.vertices(seconds), points(document, clip, seconds))


def alone(folder, name):
    (folder / "alone" / "part").mkdir(parents=True, exist_ok=True)
    return shutil.copy(BANNER.with_name(name), folder / "alone" / "part")


def test_it_plays_as_in_the_game_and_keeps_its_bytes(tmp_path):
    scene.load(BANNER)
    cloth = bpy.data.objects["cloth"]
    assert cloth.data.shape_keys.key_blocks.keys() == ["Basis", "billow"]
    assert cloth.active_material.node_tree.nodes["Image Texture"].image.size[:] == (16, 16)
    assert max(gap(oldbones.load(BANNER), 0, seconds) for seconds in (0, 0.27, 0.5)) < 1e-3
    exported(tmp_path)
    assert not changed(tmp_path)


def test_a_bone_space_that_is_not_the_rest_pose(tmp_path):
    path = rebound_banner(tmp_path / "in")
    scene.load(path)
    assert gap(oldbones.load(path), 0, 0.3) < 1e-3
    exported(tmp_path / "out")
    assert not changed(tmp_path / "out", path.parent)


def test_an_edited_shape_key_changes_only_its_file(tmp_path):
    scene.load(BANNER)
    bpy.data.shape_keys[0].key_blocks["billow"].data[0].co.y += 0.5
    bpy.data.objects["cloth"].data.update()
    assert gap(exported(tmp_path), 0, 0.5) < 1e-3
    assert changed(tmp_path) == {"cloth_billow.cmf"}


def test_a_moved_vertex_changes_only_its_own_bytes(tmp_path):
    path = copy_of_banner(tmp_path / "in")
    data = bytearray((path.parent / "cloth.cmf").read_bytes())
    struct.pack_into("<f", data, 72, 0.001)  # a v that turning it over would round
    (path.parent / "cloth.cmf").write_bytes(data)
    scene.load(path)
    bpy.data.shape_keys[0].key_blocks["Basis"].data[0].co.x = -0.25
    exported(tmp_path / "out")
    struct.pack_into("<f", data, 36, -0.25)
    assert (tmp_path / "out" / "cloth.cmf").read_bytes() == data


def test_an_edited_material_changes_only_its_file(tmp_path):
    scene.load(BANNER)
    bpy.data.materials["banner"].oldbones_cal3d.diffuse_colour = (1, 0, 0)
    assert model_of(exported(tmp_path)).materials[0].attributes["diffuse_colour"] == (1, 0, 0)
    assert changed(tmp_path) == {"banner.crf"}


def test_springs_follow_their_vertices(tmp_path):
    scene.load(BANNER)
    cloth = bpy.context.view_layer.objects.active = bpy.data.objects["cloth"]
    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(cloth.data)
    mesh.verts.remove(next(iter(mesh.verts)))
    bpy.ops.object.mode_set(mode="OBJECT")
    springs = model_of(exported(tmp_path)).meshes[0].attributes["springs"]
    assert np.frombuffer(springs, "<i4").reshape(-1, 4)[:, :2].tolist() == [[9, 11], [10, 12]]


def test_a_new_bone_and_a_renamed_clip(tmp_path):
    rig = scene.load(BANNER)
    bpy.ops.object.mode_set(mode="EDIT")
    bone = rig.data.edit_bones.new("finial")
    bone.head, bone.tail, bone.parent = (0, 0, 2), (0, 0, 2.2), rig.data.edit_bones["pole"]
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.actions["dip"].name = "../bow"
    assert "finial" in exported(tmp_path).models[0].pose().nodes
    assert changed(tmp_path) == {"banner.cfg", "banner.csf", "dip.caf", ".._bow.caf"}


@pytest.mark.parametrize("beside_skeleton", [True, False])
def test_standalone_parts_go_onto_the_selected_armature(tmp_path, beside_skeleton):
    rig = scene.load(BANNER)
    bpy.data.objects.remove(bpy.data.objects["cloth"])
    for name in ("cloth.cmf", "dip.caf"):
        scene.load(BANNER.with_name(name) if beside_skeleton else alone(tmp_path, name))
    assert len(bpy.data.armatures) == 1
    assert rig.animation_data.action.name == "dip.001"
    assert gap(oldbones.load(BANNER), 1, 0.3) < 1e-3
    assert gap(exported(tmp_path / "out"), 2, 0.3) < 1e-3


def test_a_standalone_animation_needs_a_skeleton_or_an_armature(tmp_path):
    with pytest.raises(RuntimeError, match="skeleton was not found"):
        scene.load(alone(tmp_path, "dip.caf"))
    assert not scene.blocks()


@pytest.mark.parametrize("encoding", ["MODEL", "XML"])
def test_an_artists_rig(tmp_path, encoding):
    rig = studio.walker()
    document = exported(tmp_path, encoding=encoding)
    assert [clip.name for clip in document.models[0].clips] == ["crouch", "kick", "twist"]
    assert list(tmp_path.glob("*.tga"))
    rig.animation_data.action = bpy.data.actions["crouch"]
    assert cloud_gap(studio.shown(13), points(document, 0, 0.5)) < 2e-3


def test_an_animation_returns_to_the_artists_rig(tmp_path):
    rig = studio.walker(ik=False)
    document = exported(tmp_path)
    rig.select_set(True)
    scene.load(tmp_path / "twist.caf", set_fps=False)
    assert len(bpy.data.armatures) == 1
    assert cloud_gap(studio.shown(12), points(document, 2, 0.5)) < 2e-3


def test_unkeyed_shape_keys_and_four_weights(tmp_path):
    studio.walker(ik=False)
    body = bpy.data.objects["Body"]
    body.modifiers.remove(body.modifiers["Mirror"])
    for weight, group in enumerate(body.vertex_groups, 1):
        group.add([0], weight / 10, "REPLACE")
    body.shape_key_add(name="Basis")
    body.shape_key_add(name="fat").data[0].co.x += 1
    assert "many-weights" in [finding.code for finding in exported(tmp_path).check()]
    mesh = model_of(exported(tmp_path, four_weights=True)).meshes[0]
    assert mesh.skin.weights[mesh.skin.weights < 1][:4] == pytest.approx(
        np.array([5, 4, 3, 2]) / 14
    )
    assert np.diff(mesh.skin.starts).max() == 4
    assert [frame.name for frame in mesh.frames] == ["fat"]


def test_the_checks_run_in_blender():
    scene.load(BANNER)
    bpy.data.objects["cloth"].vertex_groups["pole"].remove([0, 1])
    bpy.ops.oldbones.check()
    assert [row.code for row in bpy.context.window_manager.oldbones.findings] == ["unweighted"]


@pytest.mark.skipif(not (CORPUS / "cal3d").is_dir(), reason="there is no corpus")
@pytest.mark.parametrize(
    "name",
    [
        "arthur_1300/cmfc/Arthur_Green_Shorts_Halfed.CMF",
        "arthur_1300/cafc/Male_Walking.CAF",
        "imvu_dialect/test_head.xmf",
        "imvu_dialect/Skeleton.xsf",
        "eternal_lands/meshes/puma.cmf",
        "converter_base/base.xmf",
    ],
)
def test_real_standalone_parts_keep_their_bytes(tmp_path, name):
    path = CORPUS / "cal3d" / name
    scene.load(path)
    assert scene.export(tmp_path / path.name, "cal3d").read_bytes() == path.read_bytes()


def test_a_new_material_names_an_imported_image_in_full(tmp_path):
    scene.load(BANNER)
    cloth, fresh = bpy.data.objects["cloth"], studio.material("fresh", (1, 1, 1, 1), True)
    texture = cloth.active_material.node_tree.nodes["Image Texture"].image
    fresh.node_tree.nodes["Image Texture"].image = texture
    cloth.active_material = fresh
    exported(tmp_path)
    assert b"banner.tga\0" in (tmp_path / "fresh.crf").read_bytes()


def test_a_morph_that_no_file_can_be_named_for_is_reported(tmp_path):
    scene.load(BANNER)
    bpy.data.objects["cloth"].data.shape_keys.key_blocks[1].name = "in/out"
    assert "rename it" in scene.export_warnings(tmp_path / "banner.cfg", "cal3d")


def test_a_first_face_without_area_is_not_written_first(tmp_path):
    mesh = bpy.data.meshes.new("sail")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 0, 1)], [], [(0, 1, 2), (0, 1, 3)])
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("sail", mesh))
    (seen,) = judges.read("libcal3d", scene.export(tmp_path / "sail.cfg", "cal3d")).meshes
    areas = [np.linalg.norm(np.cross(b - a, c - a)) / 2 for a, b, c in seen.corners()]
    assert areas == [0.5, 0]


def test_a_new_cfg_notes_the_unit_that_was_chosen(tmp_path):
    studio.walker(ik=False)
    assert exported(tmp_path, metres_per_unit=0.125).metres_per_unit == 0.125


@pytest.mark.parametrize("forward", Y_UP)
def test_a_y_up_character_stands_and_is_edited_in_its_own_axes(forward, tmp_path):
    upright = oldbones.load(figure(tmp_path / "z" / "man.cfg"))
    path = figure(tmp_path / "y" / "banner.cfg", axes=Y_UP[forward])
    rig = scene.load(path)
    assert gap(upright, 0, 0.5) < 1e-3
    exported(tmp_path / "same")
    assert not changed(tmp_path / "same", path.parent)
    bpy.data.objects["body"].data.vertices[5].co.z += 0.5
    rig.pose.bones["neck"].location.x = 0.25
    rig.pose.bones["neck"].keyframe_insert("location", frame=15)
    exported(tmp_path / "edited")
    for pose in judges.read("libcal3d", tmp_path / "edited" / path.name).clips["bow"].poses:
        assert cloud_gap(pose.positions[0], scene.vertices(pose.seconds) @ Y_UP[forward].T) < 2e-3


@pytest.mark.parametrize("beside_skeleton", [True, False])
def test_standalone_parts_take_the_axes_of_their_armature(beside_skeleton, tmp_path):
    upright = oldbones.load(figure(tmp_path / "z" / "man.cfg"))
    made = figure(tmp_path / "y" / "man.cfg", axes=Y_UP["Z"]).parent
    scene.load(made / "man.csf")
    (tmp_path / "far" / "parts").mkdir(parents=True)
    for name in ("body.cmf", "bow.caf"):
        part = made / name
        scene.load(part if beside_skeleton else shutil.copy(part, tmp_path / "far" / "parts"))
    assert len(bpy.data.armatures) == 1
    assert gap(upright, 0, 0.5) < 1e-3


@pytest.mark.parametrize("name", ["man_eater.cmf", "man_eater.caf"])
@pytest.mark.parametrize(("selected", "armatures"), [("dog", 1), ("man", 2)])
def test_the_selected_armature_counts_unless_it_fits_much_worse(
    name, selected, armatures, tmp_path
):
    parts = zoo(tmp_path)
    scene.load(tmp_path / "made" / selected / f"{selected}.csf")
    # The skeleton that can be found fits as well as the dog's, but has other names.
    found = tmp_path / "skeletons" / "dog.csf"
    found.write_bytes(found.read_bytes().replace(b"snout", b"trunk"))
    scene.load(parts / name)
    assert len(bpy.data.armatures) == armatures


def forget_guesses():
    """Leaves the record as those of data version 2 that have no `axes` and `metres`."""
    stored = scene.module("scene.stored")
    (collection,) = bpy.data.collections
    record = stored.model_record(collection)
    stored.remember(collection, {key: record[key] for key in record.keys() - {"axes", "metres"}})
    return collection.oldbones.source


def test_a_model_that_was_stored_lying_and_small_exports_as_it_is(tmp_path):
    path = figure(tmp_path / "in" / "banner.cfg", axes=Y_UP["-Z"], head="scale=0.1")
    text = path.read_bytes()
    path.write_bytes(text + b"# up=Z\n# metres_per_unit=0.1\n")
    scene.load(path)
    path.write_bytes(text)
    source = forget_guesses()
    del source["oldbones_bytes"]
    source["oldbones_bytes"] = text
    exported(tmp_path / "out")
    assert not changed(tmp_path / "out", path.parent)
    converted = oldbones.load(scene.export(tmp_path / "man.mdl", "nwn"))
    assert np.ptp(converted.models[0].pose().bounds, axis=0)[1] == pytest.approx(0.18, abs=1e-3)


def test_a_part_that_was_stored_with_another_skeleton_keeps_it(tmp_path):
    path, dog = zoo(tmp_path) / "man_eater.cmf", tmp_path / "skeletons" / "dog.csf"
    better = dog.read_bytes()
    dog.unlink()
    scene.load(path)
    sources, source = scene.module("scene.sources"), forget_guesses()
    sources.keep_companions(source, sources.companions_of(source) | {"dog.csf": better})
    exported(tmp_path / "out")
    assert (tmp_path / "out" / "man.csf").read_bytes() == dog.with_stem("man").read_bytes()
    assert (tmp_path / "out" / path.name).read_bytes() == path.read_bytes()
