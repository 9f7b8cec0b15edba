import shutil

import bmesh
import bpy
import numpy as np
import pytest
import scene

import oldbones
from oldbones import _textures
from support import KNIGHT_MD2, KNIGHT_MDL, quake

both = pytest.mark.parametrize("path", [KNIGHT_MD2, KNIGHT_MDL], ids=["md2", "mdl"])


@pytest.fixture
def before_and_after(path, tmp_path):
    return lambda **options: (
        quake.parse(path),
        quake.parse(scene.export(tmp_path / path.name, **options)),
    )


def select_shape(item, name):
    item.active_shape_key_index = item.data.shape_keys.key_blocks.find(name)


@both
@pytest.mark.parametrize("options", [{}, {"units": "FILE"}, {"metres_per_unit": 0.0254}], ids=str)
def test_the_round_trip_outlasts_saving_and_losing_the_source(path, options, tmp_path):
    folder = shutil.copytree(path.parent, tmp_path / "source")
    scene.load(folder / path.name, **options)
    shutil.rmtree(folder)
    scene.save_and_reopen(tmp_path / "a.blend")
    assert scene.export(tmp_path / path.name).read_bytes() == path.read_bytes()
    if path == KNIGHT_MD2:
        assert (tmp_path / "knight.pcx").read_bytes() == path.with_suffix(".pcx").read_bytes()


def test_sheets_degenerate_triangles_and_odd_names_survive(tmp_path):
    triangles = [*quake.TRIANGLES, (0, 2, 1), (0, 1, 2), (1, 1, 2), (3, 3, 3)]
    data = quake.md2(
        [b'a"]\\\n1', b"caf\xe9", b"", b"Basis", b"x\0junk", b"x", b"x.001"],
        triangles,
        [b"\xff/../a.pcx"],
    )
    item = scene.load_bytes(data, tmp_path)
    assert not item.data.validate()
    assert len(item.data.polygons) == 8
    assert scene.export(tmp_path / "a.md2").read_bytes() == data
    assert quake.parse(scene.export(tmp_path / "a.md2", fresh=True)).packed.shape[1] == 4


@both
@pytest.mark.parametrize("leave_edit_mode", [True, False])
def test_editing_the_frame_that_shows_changes_only_that_vertex(
    path, leave_edit_mode, before_and_after
):
    item = scene.load(path)
    bpy.ops.oldbones.set_clip(name="run")
    scene.go_to(0.21)
    bpy.ops.oldbones.edit_frame()
    assert (item.mode, item.active_shape_key.name) == ("EDIT", "run03")
    mesh = bmesh.from_edit_mesh(item.data)
    mesh.verts.ensure_lookup_table()
    mesh.verts[5].co.z += 2 / 32
    if leave_edit_mode:
        bpy.ops.object.mode_set(mode="OBJECT")
        assert item.active_shape_key_index == 0
    before, after = before_and_after()
    assert after.records[:18] + after.records[19:] == before.records[:18] + before.records[19:]
    assert np.argwhere(after.packed[18, :, :3] != before.packed[18, :, :3]).tolist() == [[5, 2]]
    assert after.positions[18, 5, 2] == pytest.approx(before.positions[18, 5, 2] + 2, abs=0.15)
    neighbours = before.triangles[(before.triangles == 5).any(1)]
    assert set(np.flatnonzero(after.packed[18, :, 3] != before.packed[18, :, 3])) <= set(
        neighbours.ravel()
    )


def test_an_mdl_box_is_fitted_again_with_a_warning(tmp_path):
    item = scene.load(KNIGHT_MDL, units="FILE")
    item.data.shape_keys.key_blocks["run01"].data[0].co.z = 100
    assert "fitted again" in scene.export_warnings(tmp_path / "a.mdl", "quake-mdl")
    before, after = quake.parse(KNIGHT_MDL), quake.parse(tmp_path / "a.mdl")
    before.positions[16, 0, 2] = 100
    assert (np.abs(after.positions - before.positions) <= 0.5001 * after.box[:3]).all()
    np.testing.assert_array_equal(after.packed[..., :2], before.packed[..., :2])


@both
def test_a_moved_uv_reaches_the_file(path, before_and_after):
    item = scene.load(path)
    item.data.uv_layers[0].data[30].uv = (10.9 / 128, 1 - 20.1 / 128)
    before, after = before_and_after()
    before.texels[10, 0] = (10, 20)
    np.testing.assert_array_equal(after.texels, before.texels)
    np.testing.assert_array_equal(
        after.packed[:, after.triangles], before.packed[:, before.triangles]
    )
    if path == KNIGHT_MD2:
        listed = np.dstack([(after.texels + 0.5) / 128, after.triangles])
        assert quake.rotated_alike(after.drawn) == quake.rotated_alike(listed)


def test_the_seam_survives_an_edit_elsewhere(tmp_path):
    item = scene.load_bytes(quake.mdl(), tmp_path)
    for loop in item.data.loops:
        if loop.vertex_index == 1:
            item.data.uv_layers[0].data[loop.index].uv.y -= 1 / 16
    before, after = quake.parse_mdl(quake.mdl()), quake.parse(scene.export(tmp_path / "a.mdl"))
    before.texels[before.triangles == 1] += (0, 1)
    np.testing.assert_array_equal(after.texels, before.texels)
    assert after.records == before.records


@both
def test_deleted_and_added_geometry_reaches_the_file_and_the_rest_keeps_its_place(
    path, before_and_after
):
    item = scene.load(path)
    with scene.edit_mode(item) as mesh:
        bmesh.ops.poke(mesh, faces=[mesh.faces[-1]])
        mesh.verts.ensure_lookup_table()
        mesh.verts.remove(mesh.verts[0])
    before, after = before_and_after()
    lost = (before.triangles == 0).any(1).sum()
    assert len(after.triangles) == len(before.triangles) + 2 - lost
    count = before.packed.shape[1]
    np.testing.assert_allclose(after.positions[:, : count - 1], before.positions[:, 1:], atol=1e-6)
    np.testing.assert_allclose(
        after.positions[:, count - 1], before.positions[:, before.triangles[-1]].mean(1), atol=0.17
    )


@both
def test_added_removed_and_renamed_frames_reach_the_file(path, before_and_after):
    item = scene.load(path)
    blocks = item.data.shape_keys.key_blocks
    blocks["run08"].name = "run99"
    item.shape_key_remove(blocks["stand03"])
    item.shape_key_add(name="extra1", from_mix=False)
    select_shape(item, "attack02")
    bpy.ops.object.shape_key_move(type="DOWN")
    before, after = before_and_after()
    order = [0, 1, *range(3, 25), 26, 25, *range(27, 53)]
    assert after.names == [before.names[i].replace(b"run08", b"run99") for i in order] + [b"extra1"]
    np.testing.assert_array_equal(after.packed[:-1], before.packed[order])


@both
def test_a_renamed_clip_renames_its_frames(path, before_and_after):
    scene.load(path)
    bpy.data.actions["run"].name = "walk"
    before, after = before_and_after()
    assert after.names == [name.replace(b"run", b"walk") for name in before.names]


@both
def test_keys_stretched_in_the_dope_sheet_become_more_frames(path, before_and_after):
    item = scene.load(path)
    for curve in scene.fcurves(item.data.shape_keys, bpy.data.actions["run"]):
        for key in curve.keyframe_points:
            key.co.x *= 2
    before, after = before_and_after()
    np.testing.assert_array_equal(after.packed[16:32:2], before.packed[16:24])
    assert after.records[32:] == before.records[24:]


@both
def test_a_duplicated_action_becomes_a_clip_after_the_others(path, before_and_after):
    item = scene.load(path)
    copy = bpy.data.actions["run"].copy()
    copy.name = "jog"
    item.data.shape_keys.animation_data.action = copy
    before, after = before_and_after()
    assert after.records[:53] == before.records
    assert after.names[53:] == [b"jog%02d" % i for i in range(1, 9)]


def test_a_frame_removed_from_a_group_leaves_a_shorter_group(tmp_path):
    item = scene.load_bytes(
        quake.mdl([b"a1", ((0.2, 0.4, 0.6), [b"f1", b"f2", b"f3"]), b"b1"]), tmp_path
    )
    item.shape_key_remove(item.data.shape_keys.key_blocks["f2"])
    after = quake.parse(scene.export(tmp_path / "a.mdl"))
    assert after.names == [b"a1", b"f1", b"f3", b"b1"]
    np.testing.assert_allclose(after.groups, [[0.2, 0.4]])


def test_settings_reach_the_file_and_unknown_flags_stay(tmp_path):
    item = scene.load_bytes(quake.mdl(flags=1 << 20 | 1), tmp_path)
    item.users_collection[0].oldbones_quake.flag_bits[3] = True
    bpy.data.actions["stand"].oldbones_quake.group = True
    after = quake.parse(scene.export(tmp_path / "a.mdl"))
    assert after.flags == 1 << 20 | 9
    np.testing.assert_allclose(after.groups, [[0.1, 0.2]])


@both
def test_scale_and_mirroring_are_applied_and_location_is_reported(path, before_and_after, tmp_path):
    item = scene.load(path)
    item.scale, item.location = (2, -2, 2), (5, 0, 0)
    before, after = before_and_after()
    np.testing.assert_allclose(after.positions, before.positions * (2, -2, 2), atol=0.4)
    np.testing.assert_array_equal(after.triangles, before.triangles[:, [0, 2, 1]])
    assert "apply its location" in scene.export_warnings(tmp_path / "a.md2", "md2")


def paint_first_pixel(colour):
    (image,) = bpy.data.images
    pixels = np.array(image.pixels, np.float32).reshape(image.size[1], image.size[0], 4)
    pixels[-1, 0] = colour
    image.pixels.foreach_set(pixels.ravel())


@pytest.mark.parametrize(("fullbright", "index"), [(False, 15), (True, 254)])
def test_paint_keeps_clear_of_fullbrights_and_leaves_other_pixels(fullbright, index, tmp_path):
    scene.load_bytes(quake.mdl(), tmp_path)
    paint_first_pixel((1, 1, 1, 1))
    skin = quake.parse(scene.export(tmp_path / "a.mdl", fullbright=fullbright)).skins[0]
    assert skin.ravel().tolist() == [index, *range(1, 256)]


def test_a_see_through_skin_keeps_its_holes(tmp_path):
    scene.load_bytes(quake.mdl(flags=0x4000), tmp_path)
    paint_first_pixel((0, 0, 0, 0))
    assert quake.parse(scene.export(tmp_path / "a.mdl")).skins[0].ravel().tolist() == [
        255,
        *range(1, 256),
    ]


def test_a_painted_pcx_is_written_in_its_own_palette(tmp_path):
    scene.load(KNIGHT_MD2)
    before = _textures.decode(KNIGHT_MD2.with_suffix(".pcx"))
    paint_first_pixel(before.palette[7] / 255)
    assert scene.export(tmp_path / "a.md2").read_bytes() == KNIGHT_MD2.read_bytes()
    after = _textures.decode(tmp_path / "knight.pcx")
    np.testing.assert_array_equal(after.palette, before.palette)
    assert after.pixels.tolist() == [7, *before.pixels[1:]]


def test_an_image_that_blender_decodes_is_copied_or_made_a_pcx(tmp_path):
    image = bpy.data.images.new("red", 8, 8)
    image.generated_color = (1, 0, 0, 1)
    image.filepath_raw, image.file_format = str(tmp_path / "Skin.png"), "PNG"
    image.save()
    scene.load_bytes(quake.md2(skins=[b"models/x/skin.tga"]), tmp_path)
    (out := tmp_path / "out").mkdir()
    assert quake.parse(scene.export(out / "a.md2")).skins == [b"models/x/skin.tga"]
    assert (out / "Skin.png").read_bytes() == (tmp_path / "Skin.png").read_bytes()
    assert quake.parse(scene.export(out / "a.md2", skins="ALL")).skins == [b"models/x/skin.pcx"]
    texture = _textures.decode(out / "skin.pcx")
    assert texture.palette[texture.pixels[-1]].tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize("name", ["cube.md2", "cube.mdl"])
def test_an_artists_own_mesh_with_keyed_shape_keys_exports(name, tmp_path):
    bpy.ops.mesh.primitive_cube_add(size=1)
    item = bpy.context.view_layer.objects.active
    item.shape_key_add(name="Basis")
    block = item.shape_key_add(name="tall")
    for point in block.data:
        point.co.z *= 3
    for frame, block.value in ((1, 0), (25, 1)):
        block.keyframe_insert("value", frame=frame)
    item.data.shape_keys.animation_data.action.name = "grow"
    model = oldbones.load(scene.export(tmp_path / name)).models[0]
    assert [(clip.name, clip.seconds) for clip in model.clips] == [("grow", 1.1)]
    heights = [model.pose(0, seconds).bounds[1][2] for seconds in (0, 0.5, 1)]
    assert heights == pytest.approx([16, 32, 48], abs=0.2)


def test_a_failed_export_says_why_and_leaves_the_old_file(tmp_path):
    item = scene.load(KNIGHT_MD2)
    item.data.shape_keys.key_blocks["run01"].name = "a name that is far too long"
    (tmp_path / "a.md2").write_text("old")
    with pytest.raises(RuntimeError, match=r"a\.md2: the frame name .* has 27 bytes"):
        scene.export(tmp_path / "a.md2")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_data_of_a_later_version_is_refused(tmp_path):
    item = scene.load(KNIGHT_MD2)
    item.data.oldbones.record = '{"version": 99}'
    with pytest.raises(RuntimeError, match="later version"):
        scene.export(tmp_path / "a.md2")
