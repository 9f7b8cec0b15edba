"""No export repaints another model, and each picture that Blender shows reaches the game."""

import bpy
import numpy as np
import painting
import pytest
import scene
from texturing import BLUE, GREEN, RED, export, material_of, names_in, node_of, paint

from support import nwn_textures as game


@pytest.fixture
def stock(tmp_path):
    game.picture(tmp_path / "game/wood.tga", BLUE)
    return game.model(tmp_path / "game/crate.mdl", "bitmap wood")


@pytest.fixture
def searching(stock):
    preferences = bpy.context.preferences.addons[scene.EXTENSION].preferences
    preferences.search_folders = str(stock.parent)
    yield
    preferences.search_folders = ""


@pytest.mark.parametrize(("name", "written"), [("oak", "oak"), ("wood", "crate_wood")])
def test_another_image_goes_by_its_own_name_unless_that_is_the_games(
    name, written, stock, tmp_path
):
    (stock.parent / "wood.txi").write_text("blending punchthrough\n")
    scene.load(stock)
    node_of("wood").image = painting.picture(name, np.array(RED))
    target = tmp_path / "out/crate.mdl"
    assert export(target) == []
    assert names_in(target.parent) == sorted(["crate.mdl", f"{written}.tga", f"{written}.txi"])
    assert game.colours(target) == {0: RED}


@pytest.mark.parametrize("model", ["crate", "box"])
def test_paint_does_not_take_a_stock_name_and_stays_put_on_the_next_export(model, stock, tmp_path):
    scene.load(stock).users_collection[0].name = model
    for colour in (RED, GREEN):
        paint(node_of("wood").image, colour)
        export(target := tmp_path / f"out/{model}.mdl")
        assert names_in(target.parent) == [f"{model}.mdl", f"{model}_wood.tga"]
        assert game.colours(target) == {0: colour}


@pytest.mark.parametrize(("model", "written"), [("c_rat", "c_rat"), ("c_mouse", "c_mouse_c_rat")])
def test_a_texture_named_after_its_model_keeps_that_name_only_with_it(model, written, tmp_path):
    game.picture(tmp_path / "c_rat.tga", BLUE)
    scene.load(game.model(tmp_path / "c_rat.mdl", "bitmap c_rat")).users_collection[0].name = model
    paint(node_of("c_rat").image, RED)
    export(tmp_path / f"out/{model}.mdl")
    assert names_in(tmp_path / "out") == [f"{model}.mdl", f"{written}.tga"]


def test_paint_replaces_the_models_own_file_in_place(stock):
    before = stock.read_bytes()
    scene.load(stock)
    paint(node_of("wood").image, RED)
    export(stock)
    assert (stock.read_bytes(), game.colours(stock)) == (before, {0: RED})


def test_a_typed_name_gets_the_picture_unless_it_is_another_textures(stock, tmp_path):
    other = game.picture(stock.with_name("stone.tga"), GREEN)
    scene.load(stock)
    material_of().oldbones.texture = "planks"
    export(tmp_path / "a/crate.mdl")
    assert game.files(tmp_path / "a/crate.mdl") == {0: tmp_path / "a/planks.tga"}
    assert (tmp_path / "a/planks.tga").read_bytes() == stock.with_name("wood.tga").read_bytes()
    material_of().oldbones.texture = "stone"
    export(tmp_path / "b/crate.mdl")
    assert game.files(tmp_path / "b/crate.mdl", stock.parent) == {0: other}


@pytest.mark.parametrize(
    ("name", "written"),
    [("Untitled", "box_Untitled"), ("Image_0", "box_Image_0"), ("wood", "box_wood"), ("oak",) * 2],
)
def test_own_work_avoids_default_names_and_the_games(name, written, searching, tmp_path):
    painting.cube(painting.picture(name, np.array(RED)))
    export(tmp_path / "out/box.mdl")
    assert game.files(tmp_path / "out/box.mdl") == {0: tmp_path / f"out/{written}.tga"}


def test_the_games_own_picture_keeps_its_name_on_own_work(searching, stock, tmp_path):
    painting.cube(bpy.data.images.load(str(stock.with_name("wood.tga"))))
    export(tmp_path / "out/box.mdl")
    assert game.materials(tmp_path / "out/box.mdl")[0]["texture0"] == "wood"


def test_a_new_texture_is_not_hidden_by_a_strangers_mtr(tmp_path):
    (tmp_path / "oak.mtr").write_text("texture0 marble\n")
    painting.cube(painting.picture("oak", np.array(RED)))
    export(tmp_path / "box.mdl")
    assert game.colours(tmp_path / "box.mdl") == {0: RED}


def test_a_painted_copy_leaves_the_original_to_the_models_other_mesh(tmp_path):
    game.picture(tmp_path / "wood.tga", BLUE)
    path = game.model(tmp_path / "m.mdl", "bitmap wood", "bitmap wood\nshininess 5")
    scene.load(path)
    node = node_of("wood", material_of("part1"))
    node.image = node.image.copy()
    paint(node.image, RED)
    export(path)
    assert [game.colours(path, mesh=mesh) for mesh in (0, 1)] == [{0: BLUE}, {0: RED}]


def test_an_unplugged_texture_leaves_a_plain_colour(stock, tmp_path):
    scene.load(stock)
    material = material_of()
    material.node_tree.nodes.remove(node_of("wood"))
    colour = painting.shader_of(material).inputs["Base Color"]
    material.node_tree.links.remove(colour.links[0])
    colour.default_value = (1, 0, 0, 1)
    export(target := tmp_path / "out/crate.mdl")
    assert game.files(target) == {}
    assert "diffuse 1 0 0" in target.read_text().replace(".0", "")
