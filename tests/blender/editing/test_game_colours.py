"""A painted skin shows the colours that its file gets."""

import struct

import bpy
import numpy as np
import pytest
from every_game import GAMES, active, load
from scene import clear, export, module


def skin():
    item = active().meshes[0]
    return module("blender.nodes").image_nodes(item.active_material)[0].image


def pixels():
    return module("blender.image_data").pixels_of(skin())


def paint(rows):
    """Paints these rows, counted from the bottom, in magenta and in random colours."""
    image = skin()
    values = module("blender.image_data").floats_of(image)
    values[rows, :, :3] = np.random.default_rng(1).random(values[rows, :, :3].shape)
    values[rows, 0, :3], values[rows, :, 3] = (1, 0, 1), 1
    image.pixels.foreach_set(values.ravel())
    module("ui.painting").follow_brush()


def reloaded(path, exporter):
    export(path, exporter)
    clear()
    bpy.ops.import_scene.oldbones(filepath=str(path))
    return pixels()


@pytest.mark.parametrize("game", ["quake", "quake2", "picotron"])
def test_painted_pixels_are_those_of_the_file(tmp_path, game):
    shown = {}
    for follows in (False, True):
        clear()
        load(GAMES[game])
        active().home.oldbones.game_colours, before = follows, pixels()
        bpy.ops.oldbones.paint_skin()
        paint(slice(-6, -2))
        shown[follows] = pixels()
        assert np.array_equal(shown[follows][6:], before[6:])
        bpy.ops.object.mode_set(mode="OBJECT")
        (folder := tmp_path / str(follows)).mkdir()
        export(folder / GAMES[game].path.name, GAMES[game].exporter)
    assert shown[False][2, 0].tolist() == [255, 0, 255, 255] != shown[True][2, 0].tolist()
    # The writer makes the same of the raw colours as of those that were shown.
    for path in (tmp_path / "True").iterdir():
        assert path.read_bytes() == (tmp_path / "False" / path.name).read_bytes()
    written = reloaded(folder / GAMES[game].path.name, GAMES[game].exporter)
    # What lies between a sheet's sprites is in no file.
    assert np.array_equal(written[written[..., 3] > 0], shown[True][written[..., 3] > 0])


def test_a_shirt_is_painted_in_the_team_row(tmp_path):
    load(GAMES["quake"])
    active().meshes[0].active_material.oldbones_quake.team = "SHIRT"
    bpy.ops.oldbones.paint_skin()
    paint(slice(-6, -2))
    shown = pixels()
    written = reloaded(tmp_path / "k.mdl", "quake_mdl")
    data = (tmp_path / "k.mdl").read_bytes()
    (width,) = struct.unpack_from("<i", data, 52)
    assert {index // 16 for index in data[88 + 2 * width : 88 + 6 * width]} == {1}
    assert np.array_equal(written[2:6], shown[2:6])


def test_the_brush_gets_the_colours_that_last():
    load(GAMES["quake"])
    bpy.ops.oldbones.paint_skin()
    colours = {tuple(each.color) for each in bpy.context.tool_settings.image_paint.palette.colors}
    # The fullbright ones are among them, but pure red and white would not glow.
    assert 224 < len(colours) < 255
    assert not colours & {(1, 0, 0), (1, 1, 1)}


def test_a_made_skin_is_converted_into_a_copy(tmp_path):
    bpy.ops.mesh.primitive_plane_add()
    image = bpy.data.images.new("own", 32, 32)
    image.generated_type = "COLOR_GRID"
    material = module("scene.materials").new_material("own", [image], [], 1)
    bpy.context.object.data.materials.append(material)
    bpy.ops.oldbones.make_model(game="QUAKE", kind="ITEM")
    export(tmp_path / "raw.mdl")
    bpy.ops.oldbones.convert_skin()
    assert skin() != image
    shown = pixels()
    assert np.array_equal(reloaded(tmp_path / "k.mdl", "quake_mdl")[1:], shown[1:])
    assert (tmp_path / "k.mdl").read_bytes() == (tmp_path / "raw.mdl").read_bytes()
