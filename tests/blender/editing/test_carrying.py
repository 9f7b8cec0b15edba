"""One frame's edit is carried over to others."""

import bmesh
import bpy
import numpy as np
import pytest
from every_game import GAMES, active, load
from mathutils import Matrix, Vector
from scene import export, module

import oldbones


def shapes(item):
    return np.array(list(map(module("scene.shape_keys").points, item.data.shape_keys.key_blocks)))


def pull(item, vertex, offset=(0, 0, 0.25)):
    mesh = bmesh.from_edit_mesh(item.data)
    mesh.verts.ensure_lookup_table()
    mesh.verts[vertex].co += Vector(offset)
    bmesh.update_edit_mesh(item.data)


def knight_on(frame):
    load(GAMES["quake2"])
    bpy.ops.oldbones.set_clip(index=1)
    bpy.context.scene.frame_set(round(frame * active().action.oldbones.fps / 10))
    item = active().shaped
    index = item.data.shape_keys.key_blocks.find(module("scene.shape_keys").showing(item).name)
    return item, index, shapes(item)


def moves(item, before):
    return np.linalg.norm(shapes(item) - before, axis=2).max(1) / 0.25


@pytest.mark.parametrize("how", ["in edit mode", "after it", "by script"])
def test_an_edit_fades_over_the_frames_around_it(tmp_path, how):
    item, index, before = knight_on(3)
    if how == "by script":
        item.data.shape_keys.key_blocks[index].data[5].co.z += 0.25
    else:
        bpy.ops.oldbones.edit_frame()
        pull(item, 5)
    if how == "after it":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.oldbones.carry_edit()
    wanted = np.zeros(len(before))
    wanted[index - 2 : index + 3] = 7 / 27, 20 / 27, 1, 20 / 27, 7 / 27
    assert moves(item, before) == pytest.approx(wanted, abs=1e-4)
    assert (bpy.context.mode, item.active_shape_key_index) == ("OBJECT", 0)
    old, new = (
        oldbones.load(p).models[0] for p in (GAMES["quake2"].path, export(tmp_path / "k.md2"))
    )
    gaps = [new.pose(1, at / 10).vertices - old.pose(1, at / 10).vertices for at in range(6)]
    assert np.linalg.norm(gaps, axis=2).max(1) == pytest.approx(
        8 * wanted[index - 3 :][:6], abs=0.5
    )
    with pytest.raises(RuntimeError, match="carried already"):
        bpy.ops.oldbones.carry_edit()


def test_a_second_edit_is_carried_without_the_first():
    item, _, before = knight_on(3)
    for _ in range(2):
        bpy.ops.oldbones.edit_frame()
        pull(item, 5)
        bpy.ops.oldbones.carry_edit(over="ALL")
    assert moves(item, before)[1:] == pytest.approx(2, abs=0.1)


def test_an_edit_is_not_carried_again_after_reopening(tmp_path):
    item, index, _ = knight_on(3)
    for is_carried in (True, False):
        item.data.shape_keys.key_blocks[index].data[5].co.z += 0.25
        if is_carried:
            bpy.ops.oldbones.carry_edit()
    before = shapes(item)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "k.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "k.blend"))
    with pytest.raises(RuntimeError, match="may have been carried already"):
        bpy.ops.oldbones.carry_edit()
    assert not moves(active().shaped, before).any()


def test_a_clip_gets_it_in_full_and_no_other_does():
    item, index, before = knight_on(0)
    bpy.ops.oldbones.edit_frame()
    pull(item, 5)
    bpy.ops.oldbones.carry_edit(over="CLIP")
    count = round(active().action.frame_end / active().action.oldbones.fps * 10)
    assert np.flatnonzero(moves(item, before) > 0).tolist() == list(range(index, index + count))


def test_it_turns_with_the_surface_and_keeps_seams_closed():
    bpy.ops.mesh.primitive_cube_add()
    item = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.edge_split()
    bpy.ops.object.mode_set(mode="OBJECT")
    turn = Matrix.Rotation(2.5, 3, Vector((1, 2, 0)).normalized())
    _, first, second = (item.shape_key_add(from_mix=False) for _ in range(3))
    for point in second.data:
        point.co = turn @ point.co
    first.value, second.value, before = 1, 0, shapes(item)
    bpy.ops.oldbones.edit_frame()
    pull(item, 0)
    bpy.ops.oldbones.carry_edit(over="ALL")
    corner = (before[0] == before[0, 0]).all(1)
    gaps = shapes(item) - before
    assert corner.sum() == 3 and not gaps[:, ~corner].any()
    assert gaps[1, corner] == pytest.approx(np.tile((0, 0, 0.25), (3, 1)))
    assert gaps[2, corner] == pytest.approx(np.tile(turn @ Vector((0, 0, 0.25)), (3, 1)), abs=1e-4)


def test_an_animmesh_is_edited_from_its_rig(tmp_path):
    corners = ("0 0 {}", "1 0 {}", "0 1 {}")
    flat = "verts 3\n" + "".join(f"{each.format(0)}\n" for each in corners)
    node = f"node dummy m\nparent NULL\nendnode\nnode animmesh flag\nparent m\n{flat}"
    node += "faces 1\n0 1 2 1 0 0 0 0\n"
    samples = "".join(f"{each.format(z)}\n" for z in range(1, 6) for each in corners)
    (tmp_path / "m.mdl").write_text(
        f"newmodel m\nbeginmodelgeom m\n{node}endnode\nendmodelgeom m\nnewanim wave m\nlength 2\n"
        f"{node}sampleperiod 0.5\nanimverts 15\n{samples}endnode\ndoneanim wave m\ndonemodel m\n"
    )
    bpy.ops.import_scene.oldbones(filepath=str(tmp_path / "m.mdl"))
    bpy.context.scene.frame_set(30)
    bpy.ops.oldbones.edit_frame()
    pull(bpy.context.object, 0)
    bpy.ops.oldbones.carry_edit(before=1, after=2, fade_in=0, fade_out=1)
    words = export(tmp_path / "m.mdl", "nwn").read_text().partition("animverts")[2].split()
    heights = [float(word) for word in words[3:46:9]]
    assert heights == pytest.approx([1, 2.25, 3.25, 4.25, 5.125], abs=1e-3)


def test_an_edit_of_the_basis_is_taken_to_one_frame():
    item, index, before = knight_on(3)
    bpy.ops.object.mode_set(mode="EDIT")
    pull(item, 5)
    with pytest.raises(RuntimeError, match="every frame already"):
        bpy.ops.oldbones.carry_edit()
    bpy.ops.oldbones.edit_frame(takes_edit=True)
    assert item.active_shape_key_index == index
    bpy.ops.object.mode_set(mode="OBJECT")
    assert np.flatnonzero(moves(item, before) > 1e-4).tolist() == [index]


def test_without_an_edit_it_says_what_to_do():
    knight_on(3)
    with pytest.raises(RuntimeError, match="Edit This Frame"):
        bpy.ops.oldbones.carry_edit()
