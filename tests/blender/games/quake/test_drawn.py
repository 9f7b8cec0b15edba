"""An engine draws each export, and its picture must be the one that Blender renders."""

import math

import bpy
import numpy as np
import painting
import pytest
import scene
import studio
from mathutils import Euler

from support import KNIGHT_MD2, KNIGHT_MDL
from support.judges import drawing
from support.judges.drawing import View

each_drawing = pytest.mark.parametrize(
    ("engine", "name"), [("darkplaces", "a.md2"), *((each, "a.mdl") for each in drawing.ENGINES)]
)


def show_colours_alone():
    for material in (each for each in bpy.data.materials if each.node_tree):
        tree, colour = material.node_tree, painting.shader_of(material).inputs["Base Color"]
        emission = tree.nodes.new("ShaderNodeEmission")
        emission.inputs[0].default_value = colour.default_value
        for link in colour.links:
            tree.links.new(link.from_socket, emission.inputs[0])
        tree.links.new(emission.outputs[0], tree.get_output_node("ALL").inputs["Surface"])


def rendered(view, path, turn):
    """Returns RGBA as Cycles sees the scene. The game has it turned by so many degrees."""
    show_colours_alone()
    stage = bpy.context.scene
    camera = studio.link("Camera", bpy.data.cameras.new("Camera"))
    camera.data.angle = math.radians(drawing.FIELD_DEGREES)
    camera.location = np.array(view.eye) / 32
    camera.location.rotate(Euler((0, 0, math.radians(-turn))))
    camera.rotation_euler = (math.pi / 2, 0, math.radians(view.degrees - turn - 90))
    shot = stage.copy()
    try:
        shot.camera, shot.view_settings.view_transform = camera, "Standard"
        shot.cycles.samples, shot.cycles.use_denoising, shot.cycles.filter_width = 1, False, 0.01
        render = shot.render
        render.engine, render.film_transparent, render.dither_intensity = "CYCLES", True, 0
        render.resolution_x, render.resolution_y = drawing.WIDTH, drawing.HEIGHT
        render.resolution_percentage, render.filepath = 100, str(path)
        bpy.ops.render.render(write_still=True, scene=shot.name)
    finally:
        bpy.data.scenes.remove(shot)
    pixels = np.array(bpy.data.images.load(str(path)).pixels)
    return 255 * pixels.reshape(drawing.HEIGHT, drawing.WIDTH, 4)[::-1]


def require_alike(engine, path, view, turn=90):
    """The outlines must share 94% of their pixels, and 90% of those must have Blender's colour."""
    drawn = drawing.draw(engine, path, view).astype(float)
    wanted = rendered(view, path.with_name("blender.png"), turn)
    ours, theirs = wanted[..., :3].max(2) > 12, drawn.max(2) > 12
    assert ours.sum() > 1500
    assert (ours & theirs).sum() > 0.94 * (ours | theirs).sum()
    # A palette has only something like each colour, but DarkPlaces shows an MD2's twin.
    errors = abs(drawn - wanted[..., :3])[ours & theirs].max(1)
    assert np.percentile(errors, 90) < 24
    assert path.suffix == ".mdl" or np.percentile(errors, 75) < 3


@each_drawing
def test_the_default_cube(engine, name, tmp_path):
    painting.cube((0.8, 0.8, 0.8))
    assert painting.exported(tmp_path / name).warnings == []
    require_alike(engine, tmp_path / name, View((120, 80, 45), 214))


@each_drawing
def test_a_textured_rigged_character(engine, name, tmp_path):
    rig = studio.walker()
    colours = np.array([(127, 0, 0), (111, 131, 123), (227, 179, 151), (107, 107, 15)])
    pattern = colours[np.add.outer(np.arange(600) // 200, np.arange(600) // 150) % 4]
    painting.connect(bpy.data.materials["Red"], painting.picture("cloth", pattern))
    model = painting.exported(tmp_path / name)
    scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions["kick"])
    bpy.context.scene.frame_set(13)
    view = View((50, 20, 24), 200, frame=model.names.index(b"kick06"))
    require_alike(engine, tmp_path / name, view)


@each_drawing
def test_an_edited_import(engine, name, tmp_path):
    item = scene.load(KNIGHT_MD2 if name.endswith(".md2") else KNIGHT_MDL)
    image = scene.shown_image(item)
    pixels = np.array(image.pixels).reshape(image.size[1], -1, 4)
    pixels[image.size[1] // 2 :, :, :3] = np.array([111, 131, 123]) / 255
    image.pixels.foreach_set(pixels.astype("f4").ravel())
    for point in item.data.shape_keys.key_blocks["stand01"].data:
        point.co.y *= 1.4
    painting.exported(tmp_path / name)
    bpy.context.scene.frame_set(0)
    require_alike(engine, tmp_path / name, View((75, 0, 6)), turn=0)


def middle_colours(engine, path, view):
    """Returns the colours left and right of the picture's middle."""
    return drawing.draw(engine, path, view)[drawing.HEIGHT // 2, [140, 180]].astype(int)


def upright_panel(look):
    item = painting.panel(look)
    item.rotation_euler.x = math.pi / 2
    return item.active_material


def test_only_an_emission_glows_in_the_dark(tmp_path):
    material = upright_panel(painting.picture("orange", (220, 125, 60)))
    painting.connect(material, painting.halves("glow", (220, 125, 60), (0, 0, 0)), "Emission Color")
    painting.shader_of(material).inputs["Emission Strength"].default_value = 1
    assert painting.exported(tmp_path / "a.mdl").warnings == []
    left, right = middle_colours("quakespasm", tmp_path / "a.mdl", View((99, 0, 0), is_dark=True))
    assert abs(left - (220, 125, 60)).max() < 30 and right.max() < 40


@pytest.mark.parametrize("engine", drawing.ENGINES)
def test_a_player_has_his_team_colour_only_on_the_mask(engine, tmp_path):
    material = upright_panel(painting.picture("orange", (205, 120, 45)))
    material.oldbones_quake.shirt_mask = painting.halves("shirt", (255, 255, 255), (0, 0, 0))
    painting.exported(tmp_path / "player.mdl")
    view = View((99, 0, 0), team=(13, 3))  # The shirt is blue, and the trousers are green.
    left, right = middle_colours(engine, tmp_path / "player.mdl", view)
    assert left[2] > 120 > 2 * left[0] and right[0] > right[1] > right[2]
