"""Normal, specular, roughness, height and glow maps, and the MTR file that names them."""

import bpy
import numpy as np
import painting
import pytest
import scene
from texturing import (
    BLUE,
    FLAT,
    GREEN,
    RED,
    add,
    export,
    give_normals,
    material_of,
    names_in,
    node_of,
    paint,
    texture,
    wire,
)

from support import ROOT
from support import nwn_textures as game
from support.nwn import Compiled

TILTED = [200, 128, 233]
STOCK = {0: BLUE, 1: FLAT, 2: [10] * 3, 3: [20] * 3, 4: [30] * 3, 5: GREEN}
LINES = "// By hand\r\nTwoSided 1\r\nparameter float Metallicness 0.5\r\n"
MTR = LINES + "renderhint NormalTangents\r\n" + "".join(f"texture{n} oak{n}\r\n" for n in STOCK)


@pytest.fixture
def own():
    return painting.cube(painting.picture("wall", np.array(RED))).active_material


@pytest.fixture(params=["bitmap oak", "materialname oak", "bitmap old\nmaterialname oak"])
def stock(request, tmp_path):
    for slot, colour in STOCK.items():
        game.picture(tmp_path / f"game/oak{slot}.tga", colour)
    (tmp_path / "game/oak.mtr").write_bytes(MTR.encode())
    return game.model(tmp_path / "game/m.mdl", request.param)


def test_all_five_maps_go_out_with_their_mtr_and_hint(own, tmp_path):
    normals = give_normals(own, "wall_n", TILTED)
    wire(own, texture(own, "wall_s", [40] * 3), "Specular IOR Level")
    wire(own, texture(own, "Bricks076_2K_Roughness", [90] * 3, is_data=False), "Roughness")
    bump = add(own, "Bump", Height=texture(own, "Untitled", [70] * 3), Normal=normals.outputs[0])
    wire(own, bump.outputs[0], "Normal")
    wire(own, texture(own, "runes", [0, 100, 0], is_data=False), "Emission Color")
    wire(own, 1, "Emission Strength")
    path = tmp_path / "box.mdl"
    assert export(path) == []
    want = [RED, TILTED, [40] * 3, [90] * 3, [70] * 3, [0, 100, 0]]
    assert game.colours(path) == dict(enumerate(want))
    names = [file.stem for file in game.files(path).values()]
    assert names == ["wall", "wall_n", "wall_s", "wall_r", "wall_h", "runes"]
    assert game.materials(path)[0]["renderhint"] == "normalandspecmapped"
    export(path, encoding="BINARY")
    assert list(Compiled(path.read_bytes()).nodes.values())[-1].tangents is not None
    assert len(names_in(tmp_path)) == 8


def test_a_gltf_keeps_its_maps(own, tmp_path):
    give_normals(own, colour=TILTED)
    packed = add(own, "SeparateColor", Color=texture(own, "orm", [255, 100, 30]))
    half = add(own, "Math", Value=packed.outputs[1])
    half.operation = "MULTIPLY"
    wire(own, half.outputs[0], "Roughness")
    wire(own, packed.outputs[2], "Metallic")
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    scene.clear()
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    assert export(tmp_path / "box.mdl") == []
    assert game.colours(tmp_path / "box.mdl") == {0: RED, 1: TILTED, 3: [50] * 3}


def test_a_weak_normal_map_is_flatter(own, tmp_path):
    give_normals(own, colour=TILTED, strength=0.5)
    export(tmp_path / "box.mdl")
    np.testing.assert_allclose(game.colours(tmp_path / "box.mdl")[1], [166, 128, 249], atol=1)


def test_maps_that_nodes_mix_are_baked(own, tmp_path):
    rough = add(own, "Invert", Color=texture(own, "gloss", [55] * 3))
    wire(own, rough.outputs[0], "Roughness")
    curves = add(own, "RGBCurve", Color=texture(own, "bumps", TILTED))
    wire(own, add(own, "NormalMap", Color=curves.outputs[0]).outputs[0], "Normal")
    assert export(tmp_path / "box.mdl") == []
    found = game.colours(tmp_path / "box.mdl")
    np.testing.assert_allclose([found[1], found[3]], [TILTED, [200] * 3], atol=2)


def test_a_procedural_material_gets_its_maps_on_the_uvs_of_its_colours(own, tmp_path):
    noise = add(own, "TexNoise")
    for socket in ("Base Color", "Roughness"):
        wire(own, noise.outputs[0], socket)
    wire(own, add(own, "Bump", Height=noise.outputs[0], Distance=0.2).outputs[0], "Normal")
    assert export(tmp_path / "box.mdl") == []
    files = game.files(tmp_path / "box.mdl")
    colours, normals, rough = (game.pixels_of(files[slot])[..., 0] for slot in (0, 1, 3))
    np.testing.assert_allclose((colours / 255) ** 2.2, rough / 255, atol=0.03)
    assert normals.std() > 5


def test_a_map_that_the_game_cannot_show_so_is_a_warning(own, tmp_path):
    wire(own, add(own, "TexNoise").outputs[0], "Roughness")
    give_normals(own)
    mapping = add(own, "Mapping", Vector=add(own, "TexCoord").outputs["UV"], Scale=(2, 2, 2))
    wire(own, mapping.outputs[0], node_of("bumps", own).inputs[0])
    first, second = export(tmp_path / "box.mdl")
    assert "normal map" in first
    assert "roughness map" in second


def test_a_plain_colour_with_a_map_gets_a_texture(tmp_path):
    give_normals(painting.cube((0, 1, 0)).active_material)
    export(tmp_path / "box.mdl")
    assert game.colours(tmp_path / "box.mdl") == {0: GREEN, 1: FLAT}


def test_exporting_again_keeps_added_lines_and_drops_removed_maps(own, tmp_path):
    normals = give_normals(own)
    export(path := tmp_path / "box.mdl")
    (mtr,) = tmp_path.glob("*.mtr")
    mtr.write_bytes(mtr.read_bytes() + LINES.encode())
    wire(own, texture(own, "rough", [9] * 3), "Roughness")
    export(path)
    assert LINES.encode() in mtr.read_bytes()
    assert game.colours(path) == {0: RED, 1: FLAT, 3: [9] * 3}
    for node in (normals, node_of("rough", own)):
        own.node_tree.nodes.remove(node)
    export(path)
    assert game.colours(path) == {0: RED}


def test_an_unedited_import_shows_every_map_and_keeps_its_bytes(stock, tmp_path):
    scene.load(stock)
    maps = scene.module("blender.maps").of(material_of())
    assert [each.look.image.name for each in maps] == [f"oak{n}.tga" for n in range(1, 6)]
    scene.save_and_reopen(tmp_path / "a.blend")
    target = tmp_path / "out/m.mdl"
    assert export(target) == []
    assert (target.read_bytes(), names_in(target.parent)) == (stock.read_bytes(), ["m.mdl"])


@pytest.mark.parametrize("slot", STOCK)
@pytest.mark.parametrize("is_replaced", [False, True])
def test_an_edited_map_gets_an_mtr_of_its_own(slot, is_replaced, stock, tmp_path):
    scene.load(stock)
    node = node_of(f"oak{slot}")
    if is_replaced:
        node.image = bpy.data.images.new("mine", 4, 4)
    paint(node.image, [99] * 3)
    target = tmp_path / "out/m.mdl"
    assert export(target) == []
    assert game.colours(target, stock.parent) == STOCK | {slot: [99] * 3}
    assert len(names_in(target.parent)) == 3
    assert set(names_in(target.parent)) & set(names_in(stock.parent)) == {"m.mdl"}
    assert next(target.parent.glob("*.mtr")).read_bytes().startswith(LINES.encode())


def test_in_place_only_the_mtrs_line_changes_and_comes_back(stock):
    before, mtr = stock.read_bytes(), stock.with_name("oak.mtr")
    scene.load(stock)
    node = node_of("oak3")
    image, node.image = node.image, None
    export(stock)
    assert mtr.read_bytes() == MTR.replace("texture3 oak3\r\n", "").encode()
    node.image = image
    export(stock)
    assert (stock.read_bytes(), game.colours(stock)) == (before, STOCK)


def test_an_mtr_that_was_edited_elsewhere_stays(stock):
    scene.load(stock)
    edited = MTR.replace("oak2", "other").encode()
    stock.with_name("oak.mtr").write_bytes(edited)
    export(stock)
    assert stock.with_name("oak.mtr").read_bytes() == edited


def test_another_model_that_shares_the_mtr_keeps_its_maps(stock):
    other = game.model(stock.with_name("other.mdl"), "materialname oak")
    scene.load(stock)
    paint(node_of("oak1").image, TILTED)
    export(stock)
    assert (game.colours(other), game.colours(stock)) == (STOCK, STOCK | {1: TILTED})


@pytest.mark.parametrize("encoding", ["ASCII", "BINARY"])
def test_a_stock_texture_gains_a_map_for_this_model_alone(encoding, tmp_path):
    game.picture(tmp_path / "oak.tga", BLUE)
    scene.load(game.model(tmp_path / "m.mdl", "bitmap oak"))
    export(tmp_path / "a/m.mdl", encoding=encoding)
    scene.clear()
    scene.load(tmp_path / "a/m.mdl", search_folders=str(tmp_path))
    normals = give_normals(material_of())
    bump = add(material_of(), "Bump", Normal=normals.outputs[0])
    wire(material_of(), bump.outputs[0], "Normal")
    export(target := tmp_path / "b/m.mdl")
    assert names_in(target.parent) == ["bumps.tga", "m.mdl", "m_m.mtr"]
    if encoding == "BINARY":
        assert Compiled(target.read_bytes()).nodes["part0"].tangents is not None
    else:
        assert game.colours(target, tmp_path) == {0: BLUE, 1: FLAT}


def test_a_map_that_the_mesh_names_stays_there_and_is_not_taken_for_its_colours(tmp_path):
    game.picture(tmp_path / "bumps.tga", FLAT)
    lines = "bitmap missing\ntexture1 bumps\nrenderhint NormalTangents"
    scene.load(game.model(tmp_path / "m.mdl", lines))
    paint(node_of("bumps").image, TILTED)
    export(target := tmp_path / "out/m.mdl")
    assert game.files(target) == {0: "missing", 1: target.with_name("m_bumps.tga")}
    assert names_in(target.parent) == ["m.mdl", "m_bumps.tga"]


def test_another_games_model_takes_a_map_along(tmp_path):
    scene.load(ROOT / "samples" / "cal3d/banner.cfg")
    for material in bpy.data.materials:
        give_normals(material)
    export(tmp_path / "m.mdl")
    (mtr, *_), text = tmp_path.glob("*.mtr"), (tmp_path / "m.mdl").read_text()
    assert f"materialname {mtr.stem}" in text
    assert game.colour_of(tmp_path / f"{mtr.read_text().split()[1]}.tga") == FLAT


def test_other_games_get_the_mtrs_colours(stock, tmp_path):
    scene.load(stock)
    scene.export(tmp_path / "m.cfg", "cal3d")
    assert [game.colour_of(each) for each in tmp_path.glob("*.tga")] == [BLUE]


def test_an_empty_mtr_is_kept_and_can_gain_a_map(tmp_path):
    game.picture(tmp_path / "oak.tga", BLUE)
    (tmp_path / "oak.mtr").touch()
    before = game.model(path := tmp_path / "m.mdl", "bitmap oak").read_bytes()
    scene.load(path)
    export(path)
    assert (path.read_bytes(), names_in(tmp_path)) == (before, ["m.mdl", "oak.mtr", "oak.tga"])
    give_normals(material_of())
    export(path)
    assert game.colours(path) == {0: BLUE, 1: FLAT}


def test_a_typed_bitmap_renames_the_texture_that_the_mtr_names(stock, tmp_path):
    scene.load(stock)
    material_of().oldbones.texture = "planks"
    export(target := tmp_path / "out/m.mdl")
    assert game.files(target, stock.parent)[0] == target.with_name("planks.tga")
    assert game.colours(target, stock.parent) == STOCK
