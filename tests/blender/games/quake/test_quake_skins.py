"""Skins are as the engines need them."""

import bpy
import numpy as np
import pytest
import scene
from painting import by_side, connect, cube, dress, exported, halves, panel, picture, shader_of

from oldbones import _textures
from support import KNIGHT_MD2, KNIGHT_MDL, quake
from support.folders import copy_sample, keeping, pixels_of, tree
from support.tomb import parts_of

SHIRT, TROUSERS, GLOWING = set(range(16, 32)), set(range(96, 112)), set(range(224, 256))
ORANGE, WHITE, BLACK = (205, 120, 45), (255, 255, 255), (0, 0, 0)
PALETTE = parts_of(KNIGHT_MDL).images[0].palette[:, :3]


def indices_of(path, model):
    if path.suffix == ".mdl":
        return model.skins[0]
    image = _textures.decode(path.with_name(model.skins[0].decode()))
    return image.pixels.reshape(image.height, -1)


@pytest.mark.parametrize("name", ["a.md2", "a.mdl"])
@pytest.mark.parametrize("look", ["none", "colour", "image", "whole image", "swatches"])
def test_the_flood_fill_reaches_no_face(name, look, tmp_path):
    if look == "swatches":
        item = cube(picture("swatches", PALETTE[100:116].reshape(4, 4, 3)))
        item.data.uv_layers[0].uv.foreach_set("vector", [0.1, 0.9] * 24)
    elif look == "whole image":
        panel(picture("plain", ORANGE))
    else:
        cube({"none": None, "colour": (0.5, 0.05, 0.02), "image": picture("plain", ORANGE)}[look])
    model = exported(tmp_path / name)
    skin = indices_of(tmp_path / name, model)
    assert quake.flooded(skin).sum() <= 1 and not quake.at_faces(model, quake.flooded(skin)).any()
    assert len(set(quake.at_faces(model, skin).tolist()) - {0}) == 1
    # A corner that shows must not turn black.
    assert skin[0, 0] != 0 or look != "whole image"


@pytest.mark.parametrize(
    ("options", "fits"),
    [
        ({}, lambda width, height: 100_000 < width * height <= 131_072 and height <= 480),
        ({"engine": "YAMAGI"}, lambda width, height: height == 480 and width * height > 131_072),
        ({"engine": "Q2PRO"}, lambda *size: size == (1024, 1024)),
        ({"largest_skin": (300, 300)}, lambda *size: size == (300, 300)),
    ],
)
def test_an_md2s_skin_fits_the_engine_and_its_twin_keeps_the_detail(options, fits, tmp_path):
    panel(picture("noise", np.random.default_rng(0).integers(0, 256, (1024, 1024, 3))))
    model = exported(tmp_path / "a.md2", **options)
    assert model.warnings == [] and fits(*model.skin_size)
    assert pixels_of(tmp_path / "a.pcx").shape[1::-1] == model.skin_size
    assert min(pixels_of(tmp_path / "a.tga").shape[:2]) >= 1024


def test_a_models_engine_counts_for_its_export_and_its_checks(tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=48, ring_count=24)
    bpy.ops.object.shade_smooth()
    bpy.ops.oldbones.make_model(game="QUAKE")
    for engine, count in (("ALL", 2), ("QUAKESPASM", 0), ("GLQUAKE", 2)):
        bpy.context.object.users_collection[0].oldbones_quake.engine = engine
        bpy.ops.oldbones.check()
        findings = bpy.context.window_manager.oldbones.findings
        assert len(exported(tmp_path / "a.mdl").warnings) == len(findings) == count


@pytest.mark.parametrize("names", [("skin0", "skin1", "skin2"), ("a", "b", "c")])
def test_a_plain_scenes_slots_are_skins(names, tmp_path):
    item = cube(picture("red", (90, 0, 0)), names[0])
    dress(item, picture("green", (0, 90, 0), 64), names[1])
    dress(item, (0, 0, 0.5), names[2])
    item.data.polygons.foreach_set("material_index", [1] * 6)
    cube((1, 1, 0), location=(5, 0, 0))
    model = exported(tmp_path / "a.mdl")
    shown = [PALETTE[quake.at_faces(model, skin)].astype(int) for skin in model.skins]
    assert [each[0].argmax() for each in shown] == ([0, 1, 2] if "skin0" in names else [1, 0, 2])
    assert all(each[-1, :2].min() > 200 for each in shown)


@pytest.mark.parametrize("imported", [False, True])
def test_skins_and_skin_groups_can_be_added(imported, tmp_path):
    item = scene.load(KNIGHT_MDL) if imported else cube(picture("first", ORANGE))
    if not imported:
        bpy.ops.oldbones.make_model(game="QUAKE")
    first = exported(tmp_path / "a.mdl").skins[0]
    for index, joins in ((40, False), (70, True)):
        bpy.ops.oldbones.add_skin(joins_group=joins)
        image = scene.shown_image(item)
        image.pixels.foreach_set(
            np.tile([*PALETTE[index] / 255, 1], len(image.pixels) // 4).astype("f4")
        )
    model = exported(tmp_path / "a.mdl")
    assert [list(times) for times in model.skin_times] == [[], pytest.approx([0.1, 0.2])]
    assert (model.skins[0] == first).all() and model.warnings == []
    assert [set(quake.at_faces(model, skin).tolist()) for skin in model.skins[1:]] == [{40}, {70}]


def test_only_a_player_avoids_the_team_colours(tmp_path):
    panel(picture("orange", ORANGE))
    assert by_side(exported(tmp_path / "ogre.mdl"))[0] <= TROUSERS
    assert not by_side(exported(tmp_path / "player.mdl"))[0] & (SHIRT | TROUSERS | GLOWING)
    bpy.ops.oldbones.make_model(game="QUAKE", kind="PLAYER")
    assert not by_side(exported(tmp_path / "hero.mdl"))[0] & (SHIRT | TROUSERS | GLOWING)


@pytest.mark.parametrize("look", ["image", "colour", "baked", "with another"])
def test_team_colours_lie_where_the_masks_say(look, tmp_path):
    item = panel((1, 1, 1) if look in ("colour", "baked") else halves("greys", WHITE, (130,) * 3))
    material = item.active_material
    if look == "baked":
        noise = material.node_tree.nodes.new("ShaderNodeTexNoise")
        material.node_tree.links.new(noise.outputs[0], shader_of(material).inputs[0])
    if look == "with another":
        cube(
            (1, 1, 1), "trousers", size=0.1, location=(0.5, 0, 0)
        ).active_material.oldbones_quake.team = "TROUSERS"
    material.oldbones_quake.shirt_mask = halves("left", WHITE, BLACK, 64)
    material.oldbones_quake.trousers_mask = halves("right", BLACK, WHITE, 8)
    left, right = by_side(exported(tmp_path / "player.mdl"))
    assert left <= SHIRT and right <= TROUSERS
    assert look != "image" or (left, right) == ({31}, {104})


@pytest.mark.parametrize("colour", [WHITE, (255, 0, 0), (219, 127, 59)])
def test_a_plain_colour_glows_only_as_an_emission(colour, tmp_path):
    material = panel(picture("plain", colour)).active_material
    assert not by_side(exported(tmp_path / "a.mdl"))[0] & GLOWING
    node = next(each for each in material.node_tree.nodes if each.type == "TEX_IMAGE")
    material.node_tree.links.new(node.outputs[0], shader_of(material).inputs["Emission Color"])
    shader_of(material).inputs["Emission Strength"].default_value = 1
    (index,) = by_side(exported(tmp_path / "a.mdl"))[0]
    assert index in GLOWING and tuple(PALETTE[index]) == colour


@pytest.mark.parametrize("on_mesh", [False, True])
def test_an_emission_map_makes_its_part_glow(on_mesh, tmp_path):
    material = panel(picture("plain", ORANGE)).active_material
    node = connect(material, halves("glow", BLACK, ORANGE), "Emission Color")
    shader_of(material).inputs["Emission Strength"].default_value = 1
    if on_mesh:
        place = material.node_tree.nodes.new("ShaderNodeTexCoord")
        material.node_tree.links.new(place.outputs["Generated"], node.inputs[0])
    left, right = by_side(exported(tmp_path / "a.mdl"))
    assert not left & GLOWING and right <= GLOWING


def test_an_emission_that_cannot_glow_keeps_its_colour(tmp_path):
    inputs = shader_of(panel((0, 0, 0)).active_material).inputs
    inputs["Emission Color"].default_value, inputs["Emission Strength"].default_value = (
        (0, 0, 1, 1),
        1,
    )
    model = exported(tmp_path / "a.mdl")
    assert by_side(model)[0] == {208} and "so they don't glow" in model.warnings[0]


@pytest.mark.parametrize("with_hat", [False, True])
def test_a_skin_in_the_palettes_colours_keeps_the_reserved_ones(with_hat, tmp_path):
    indices = np.tile(np.repeat([20, 250], 16), (32, 1))
    indices[-1, :10] = range(40, 50)
    panel(picture("painted", PALETTE[indices]))
    if with_hat:
        cube((0.6, 0.2, 0.02), size=0.1, location=(0.5, 0, 0))
    left, right = by_side(exported(tmp_path / "player.mdl"))
    assert left == {20} and right & (GLOWING | SHIRT | TROUSERS) == {250}


def test_an_imported_skin_still_glows_beside_a_new_mesh(tmp_path):
    panel(picture("painted", PALETTE[np.tile(np.repeat(np.arange(232, 240), 4), (32, 1))]))
    before = by_side(exported(tmp_path / "a.mdl"))
    scene.clear()
    home = scene.load(tmp_path / "a.mdl").users_collection[0]
    home.objects.link(cube((0.2, 0.2, 0.2), size=0.1, location=(0, 0.5, 0)))
    after = by_side(exported(tmp_path / "b.mdl"))
    assert before[0] <= GLOWING and (after[0], after[1] & GLOWING) == before


def test_a_chosen_skin_that_is_written_is_named(tmp_path):
    scene.load_bytes(quake.md2(), tmp_path)
    bpy.ops.oldbones.set_skin(filepath=str(KNIGHT_MD2.with_suffix(".pcx")))
    assert exported(tmp_path / "a/tris.md2").skins == []
    path = tmp_path / "models/items/box/tris.md2"
    assert exported(path, skins="ALL").skins == [b"models/items/box/knight.pcx"]
    scene.module("scene.models").find_active(bpy.context).meshes[
        0
    ].active_material.oldbones.listed = True
    assert exported(tmp_path / "b/tris.md2").skins == [b"knight.pcx"]


def test_the_twin_is_shown_kept_and_painted_with_its_pcx(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (600, 600, 3))
    panel(picture("noise", noise))
    size = exported(path := tmp_path / "one/a.md2").skin_size
    scene.clear()
    image, before = scene.shown_image(scene.load(path)), tree(path.parent)
    assert image.size[:] == pixels_of(path.with_suffix(".tga")).shape[1::-1] != size
    exported(path)
    exported(tmp_path / "two/a.md2")
    assert tree(path.parent) == tree(tmp_path / "two") == before
    image.pixels[:4] = (1, 0, 1, 1)
    exported(path)
    assert set(tree(path.parent)) == set(before)
    assert pixels_of(path.with_suffix(".pcx")).shape[1::-1] == size
    twin = pixels_of(path.with_suffix(".tga"))
    assert twin[-1, 0].tolist() == [255, 0, 255]
    assert (twin[:-1] == pixels_of(tmp_path / "two/a.tga")[:-1]).all()


@pytest.mark.parametrize("end", [".tga", ".png"])
def test_an_artists_image_of_the_skins_name_neither_hides_it_nor_is_replaced(end, tmp_path):
    (tmp_path / f"a{end}").write_bytes(b"the artist's")
    cube((0.5, 0.1, 0.7))
    with keeping(tmp_path):
        for _ in range(2):
            assert exported(tmp_path / "a.md2").skins == [b"a_2.pcx"]
    assert set(tree(tmp_path)) == {f"a{end}", "a.md2", "a_2.pcx", "a_2.tga"}


def test_a_mods_palette_is_shown_and_painted_in(tmp_path):
    palette = np.roll(PALETTE, 1, axis=1)
    path = copy_sample(KNIGHT_MDL, tmp_path / "mod/progs")
    (tmp_path / "mod/pak0.pak").write_bytes(quake.pak({"gfx/palette.lmp": palette.tobytes()}))
    before, image = quake.parse(path).skins[0], scene.shown_image(scene.load(path))
    assert np.array(image.pixels[:3]) * 255 == pytest.approx(palette[before[-1, 0]])
    image.pixels[:3] = (palette[79] / 255).tolist()
    for target in (path, tmp_path / "elsewhere/a.mdl"):
        after = exported(target).skins[0]
        assert after[-1, 0] == 79 and (after[1:-1] == before[1:-1]).all()
