"""A PLT is shown in the game's colours, painted, made and written."""

import bpy
import numpy as np
import painting
import pytest
import scene
from texturing import RED, export, give_normals, material_of, names_in, node_of, paint

from support import nwn_textures as game

PART = "pmh0_chest017"
SHADES = np.arange(256).reshape(16, 16)
LAYERS = SHADES % 10


@pytest.fixture
def part(tmp_path):
    path = game.model(tmp_path / f"game/{PART}.mdl", f"bitmap {PART}")
    game.write_plt(path.with_suffix(".plt"), SHADES, LAYERS)
    return path


def load(path):
    collection = scene.load(path).users_collection[0]
    bpy.context.view_layer.objects.active = bpy.data.objects["part0"]
    return collection


def shown():
    """Returns what Cycles makes of the material, in rows from the bottom."""
    return scene.module("blender.baking").bake_flat(material_of(), "", (16, 16))[::-1, :, :3]


def write_palette(path, blue):
    columns, rows = np.meshgrid(range(256), range(176))
    pixels = np.dstack([columns, rows, np.full_like(rows, blue), np.full_like(rows, 100)])
    game.picture(path, pixels)


def test_layers_show_in_their_palettes_rows_or_else_in_tints(part):
    write_palette(part.with_name("pal_cloth01.tga"), 50)
    load(part)
    material_of().oldbones_plt.layers[5].row = 33
    assert len([tree for tree in bpy.data.node_groups if tree.name.startswith("PLT")]) == 1
    colours = shown()
    for layer, row in ((4, 0), (5, 33)):
        want = [[min(shade, 254), row, 50] for shade in SHADES[layer == LAYERS]]
        np.testing.assert_allclose(colours[layer == LAYERS], want, atol=1)
    np.testing.assert_allclose(colours[SHADES == 250], [[250, 200, 163]], atol=3)
    write_palette(part.with_name("pal_skin01.tga"), 7)
    bpy.ops.oldbones.find_palettes()
    np.testing.assert_allclose(shown()[SHADES == 250], [[250, 0, 7]], atol=1)


def test_unedited_it_is_only_named_and_follows_a_renamed_part(part, tmp_path):
    collection = load(part)
    target = tmp_path / "a" / part.name
    assert export(target) == []
    assert (target.read_bytes(), names_in(target.parent)) == (part.read_bytes(), [part.name])
    collection.name = "pmh0_chest099"
    export(target := tmp_path / "b/pmh0_chest099.mdl")
    assert game.files(target) == {0: target.with_suffix(".plt")}
    assert target.with_suffix(".plt").read_bytes() == part.with_suffix(".plt").read_bytes()


def test_painted_shades_keep_the_layers_and_make_no_new_hole(part, tmp_path):
    load(part)
    paint(bpy.data.images[PART], [255] * 3)
    target = tmp_path / part.name
    assert export(target) == []
    shades, layers = game.read_plt(target.with_suffix(".plt"))
    np.testing.assert_array_equal(shades, np.maximum(SHADES, 254))
    np.testing.assert_array_equal(layers, LAYERS)


def test_a_layers_brush_colour_paints_that_layer_and_keeps_the_shades(part, tmp_path):
    load(part).name = "pmh0_chest099"
    bpy.ops.oldbones.paint_plt_layer(layer="LEATHER_2")
    material = material_of()
    image = material.texture_paint_images[material.paint_active_slot]
    assert (bpy.context.mode, image.name) == ("PAINT_TEXTURE", f"{PART} layers")
    paint(image, [188, 0, 255])
    export(tmp_path / "pmh0_chest099.mdl")
    shades, layers = game.read_plt(tmp_path / "pmh0_chest099.plt")
    np.testing.assert_array_equal(shades, SHADES)
    assert set(layers.flat) == {7}


def test_a_layer_is_assigned_to_the_selected_faces_and_saved(part, tmp_path):
    load(part)
    with scene.edit_mode(bpy.data.objects["part0"]) as mesh:
        for number, face in enumerate(mesh.faces):
            face.select = number == 0
        bpy.ops.oldbones.assign_plt_layer(layer="METAL_2")
    scene.save_and_reopen(tmp_path / "a.blend")
    export(tmp_path / part.name)
    columns, rows = np.meshgrid(range(16), range(16))
    layers = game.read_plt(tmp_path / f"{PART}.plt")[1]
    np.testing.assert_array_equal(layers, np.where(columns >= rows, 3, LAYERS))


@pytest.mark.parametrize(("model", "name"), [("pfh0_robe120", "pfh0_robe120"), ("box", "cloth")])
def test_own_work_becomes_a_plt_whose_mtr_has_no_texture0(model, name, tmp_path):
    material = painting.cube(painting.halves("cloth", [255] * 3, [60] * 3)).active_material
    give_normals(material)
    bpy.ops.oldbones.make_plt(layer="CLOTH_2")
    path = tmp_path / f"{model}.mdl"
    assert export(path) == []
    assert [each.name for each in game.files(path).values()] == [f"{name}.plt", "bumps.tga"]
    shades, layers = game.read_plt(tmp_path / f"{name}.plt")
    assert (shades[0, 0], shades[0, -1], set(layers.flat)) == (254, 60, {5})
    assert "texture0" not in next(tmp_path.glob("*.mtr")).read_text()


def test_a_stock_texture_becomes_a_plt_that_nothing_hides(tmp_path):
    game.picture(tmp_path / "m.tga", [90] * 3)
    (tmp_path / "m.mtr").write_text("texture0 m\ntwosided 1\n")
    load(game.model(tmp_path / "m.mdl", "bitmap m"))
    bpy.ops.oldbones.make_plt(layer="HAIR")
    export(path := tmp_path / "out/m.mdl")
    assert game.read_plt(game.files(path, tmp_path)[0])[:, 0, 0].tolist() == [90, 1]
    assert game.materials(path, tmp_path)[0]["twosided"] == "1"


def test_a_picture_in_its_place_is_a_warning_and_has_another_name(part, tmp_path):
    load(part)
    material = material_of()
    material.node_tree.nodes.remove(scene.module("blender.maps").layered_node(material))
    painting.connect(material, painting.picture(PART, np.array(RED)))
    (warning,) = export(tmp_path / part.name)
    assert "PLT" in warning
    assert game.colours(tmp_path / part.name, part.parent) == {0: RED}
    assert game.files(tmp_path / part.name)[0].stem != PART


def test_the_tinted_picture_of_an_earlier_release_exports_and_converts(part, tmp_path):
    game.picture(part.with_suffix(".tga"), RED)
    hidden = part.with_suffix(".plt").rename(tmp_path / f"{PART}.plt")
    load(part)
    hidden.rename(part.with_suffix(".plt"))
    stored, material = scene.module("scene.stored"), material_of()
    record = stored.peek(material)
    stored.remember(material, {key: record[key] for key in ("model", "origin", "name", "shown")})
    node_of(PART).image = scene.module("scene.images").from_file(part.with_suffix(".plt"))
    for folder in "ab":
        target = tmp_path / folder / part.name
        assert export(target) == []
        assert (target.read_bytes(), names_in(target.parent)) == (part.read_bytes(), [part.name])
        if folder == "a":
            bpy.ops.oldbones.make_plt()
    paint(node_of(PART, material).image, [9] * 3)
    export(tmp_path / part.name)
    np.testing.assert_array_equal(game.read_plt(tmp_path / f"{PART}.plt")[1], LAYERS)


def test_other_games_and_gltf_get_its_colours(part, tmp_path):
    load(part)
    want = shown()
    scene.export(tmp_path / "m.cfg", "cal3d")
    (written,) = tmp_path.glob("*.tga")
    np.testing.assert_allclose(game.pixels_of(written), want, atol=1)
    bpy.ops.export_scene.oldbones_modern(filepath=str(tmp_path / "m.glb"))
    scene.clear()
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "m.glb"))
    got = np.reshape(bpy.data.images[0].pixels[:], (16, 16, 4))[..., :3]
    np.testing.assert_allclose(255 * got, want, atol=1)
