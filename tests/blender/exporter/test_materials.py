"""Materials arrive in the colours that Blender shows."""

import shutil

import bpy
import numpy as np
import pytest
import scene
import studio
from every_game import GAMES
from shown import TARGETS, export

from oldbones import _parts, _png, _textures
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES
from support.folders import in_full_colour
from support.tomb import parts_of

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
each_game = pytest.mark.parametrize("format", ["md2", "nwn", "cal3d", "wad2"])


def picture(name, *colours):
    """It has a column for each colour."""
    image = bpy.data.images.new(name, 16 * len(colours), 16, alpha=True)
    row = np.repeat([(*colour, 255)[:4] for colour in colours], 16, axis=0) / 255
    image.pixels.foreach_set(np.tile(row, (16, 1)).astype("f4").ravel())
    return image


class Square:
    """Is a plane whose UVs lie in the left half of an image, with a red Principled BSDF."""

    def __init__(self):
        bpy.ops.mesh.primitive_plane_add()
        self.item = bpy.context.object
        for corner in self.item.data.uv_layers[0].data:
            corner.uv.x = 0.1 + 0.3 * corner.uv.x
        self.material = studio.material("paint", (1, 0, 0, 1))
        self.item.data.materials.append(self.material)
        self.tree = self.material.node_tree
        self.shader = self.tree.nodes["Principled BSDF"]
        self.colour = self.shader.inputs["Base Color"]
        self.surface = self.tree.get_output_node("ALL").inputs["Surface"]

    def add(self, kind, into, output=0, **fields):
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in fields.items():
            setattr(node, name, value)
        self.tree.links.new(node.outputs[output], into)
        return node

    def halves(self, into=None):
        return self.add("TexImage", into or self.colour, image=picture("halves", BLUE, GREEN))


@pytest.fixture
def square():
    return Square()


def face_colours(format, folder, **options):
    """Returns the colour and alpha at the middle of each face of the export."""
    assert export(format, folder, **options)[1] == []
    parts, found = parts_of(folder / TARGETS[format].file), []
    model = parts.models[0]
    for mesh in model.meshes:
        for face, start in enumerate(mesh.face_starts[:-1]):
            material = model.materials[mesh.face_materials[face] if len(mesh.face_materials) else 0]
            plain = material.attributes.get("diffuse") or material.attributes.get("diffuse_colour")
            if not (len(material.images) or material.texture):
                found.append([*(255 * np.array(plain[:3])), 255])
                continue
            paths = [
                p for p in folder.iterdir() if material.texture.split("/")[-1] in (p.name, p.stem)
            ]
            paths = [path for path in paths if path.suffix in (".tga", ".pcx")]
            paths = list(map(in_full_colour, paths))
            image = (
                _textures.decode(paths[0], paths[0].read_bytes())
                if paths
                else parts.images[material.images[0]]
            )
            pixels = image.palette[image.pixels] if len(image.palette) else image.pixels
            u, v = mesh.uv_sets[0].uvs[start : start + 3].mean(0) % 1
            found.append(
                pixels.reshape(image.height, -1, 4)[
                    int((1 - v) * image.height), int(u * image.width)
                ]
            )
    return np.array(found, float)


def normal_map(square):
    square.colour.default_value = (0, 1, 0, 1)
    bumps = square.add("NormalMap", square.shader.inputs["Normal"])
    square.add("TexImage", bumps.inputs["Color"], image=picture("bumps", (128, 128, 255)))


def mapping(square):
    node = square.add("Mapping", square.halves().inputs["Vector"])
    node.inputs["Location"].default_value.x = 0.5
    square.add("TexCoord", node.inputs["Vector"], "UV")


def second_uv_map(square):
    for corner in square.item.data.uv_layers.new(name="second").data:
        corner.uv.x += 0.5
    square.add("UVMap", square.halves().inputs["Vector"], uv_map="second")


def diffuse(square):
    square.add("BsdfDiffuse", square.surface).inputs["Color"].default_value = (0, 1, 0, 1)


def emission_in_a_group(square):
    inner = bpy.data.node_groups.new("inner", "ShaderNodeTree")
    inner.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    glow = inner.nodes.new("ShaderNodeEmission")
    glow.inputs["Color"].default_value = (0, 1, 0, 1)
    inner.links.new(glow.outputs[0], inner.nodes.new("NodeGroupOutput").inputs[0])
    square.add("Group", square.surface, node_tree=inner)


def set_by_geometry_nodes(square):
    nodes, links, start, end = studio.geometry_nodes(square.item)
    node = nodes.new("GeometryNodeSetMaterial")
    node.inputs["Material"].default_value = studio.material("green", (0, 1, 0, 1))
    links.new(start, node.inputs[0])
    links.new(node.outputs[0], end)


def tinted_image(square):
    mix = square.add("Mix", square.colour, "Result", data_type="RGBA", blend_type="MULTIPLY")
    amount, first, second = (each for each in mix.inputs if each.enabled)
    amount.default_value, second.default_value = 1, (0, 1, 0, 1)
    square.tree.links.new(mix.outputs[2], square.colour)
    square.add("TexImage", first, image=picture("white", (255, 255, 255)))


def inverted_image(square):
    invert = square.add("Invert", square.colour)
    square.add("TexImage", invert.inputs["Color"], image=picture("pink", (255, 0, 255), RED))


def mixed_shaders(square):
    mix = square.add("MixShader", square.surface)
    mix.inputs[0].default_value = 1
    square.tree.links.new(square.shader.outputs[0], mix.inputs[1])
    metal = square.add("BsdfPrincipled", mix.inputs[2])
    metal.inputs["Base Color"].default_value, metal.inputs["Metallic"].default_value = (
        (0, 1, 0, 1),
        1,
    )


def vertex_colours(square):
    for each in square.item.data.color_attributes.new("Col", "FLOAT_COLOR", "CORNER").data:
        each.color = (0, 1, 0, 1)
    square.add("VertexColor", square.colour, layer_name="Col")


def second_udim_tile(square):
    image = bpy.data.images.new("tiles", 16, 16, tiled=True)
    with bpy.context.temp_override(edit_image=image):
        bpy.ops.image.tile_add(number=1002, color=(0, 1, 0, 1), width=16, height=16)
    if bpy.app.version < (5, 0):
        image.filepath_raw = f"{bpy.app.tempdir}tiles.<UDIM>.png"
        image.save()
    square.add("TexImage", square.colour, image=image)
    for corner in square.item.data.uv_layers[0].data:
        corner.uv.x += 1


def extended_image(square):
    square.halves().extension = "EXTEND"
    for corner in square.item.data.uv_layers[0].data:
        corner.uv.x += 1


PLAIN = [normal_map, mapping, second_uv_map, diffuse, emission_in_a_group, set_by_geometry_nodes]
PLAIN += [tinted_image]
BAKED = [inverted_image, mixed_shaders, vertex_colours, second_udim_tile, extended_image]


@each_game
@pytest.mark.parametrize("make_green", PLAIN + BAKED)
def test_the_shader_is_followed_to_its_colour(format, make_green, square, tmp_path):
    make_green(square)
    assert abs(face_colours(format, tmp_path) - (*GREEN, 255)).max() < 8


@each_game
@pytest.mark.parametrize("uvs", ["none", "overlapping", "apart"])
def test_a_procedural_colour_is_baked_where_it_lies(format, uvs, square, tmp_path):
    """Red turns green at X = 0. The mesh is a strip of four squares from -2 to 6."""
    array = square.item.modifiers.new("Array", "ARRAY")
    array.count, array.offset_v, square.item.location.x = 4, 0, -1
    if uvs == "none":
        square.item.data.uv_layers.remove(square.item.data.uv_layers[0])
    elif uvs == "apart":
        array.offset_v = 0.25
        for corner in square.item.data.uv_layers[0].data:
            corner.uv.y /= 4
    ramp = square.add("ValToRGB", square.colour)
    ramp.color_ramp.interpolation = "CONSTANT"
    for stop, colour in zip(ramp.color_ramp.elements, ((1, 0, 0, 1), (0, 1, 0, 1)), strict=True):
        stop.color, stop.position = colour, stop.position / 1000
    square.add("NewGeometry", square.add("SeparateXYZ", ramp.inputs[0]).inputs[0], "Position")
    is_red = abs(face_colours(format, tmp_path)[:, :3] - RED).max(1) < 8
    assert is_red.mean() == 0.25
    assert len(square.item.data.uv_layers) == (uvs != "none")


@pytest.mark.parametrize("space", ["sRGB", "Non-Color"])
def test_an_image_arrives_in_the_colour_space_that_it_is_shown_in(space, square, tmp_path):
    grey = _parts.Image(name="", width=4, height=4, pixels=np.full((4, 4, 4), 128, np.uint8))
    (tmp_path / "art").mkdir()
    (tmp_path / "art/grey.png").write_bytes(_png.encode(grey, 0))
    image = bpy.data.images.load(str(tmp_path / "art/grey.png"))
    image.colorspace_settings.name = space
    square.add("TexImage", square.colour, image=image)
    wanted = 128 if space == "sRGB" else 188
    assert face_colours("nwn", tmp_path)[0].tolist() == [wanted] * 3 + [255]


def test_an_image_of_floats_is_not_darkened_by_its_alpha(square, tmp_path):
    image = bpy.data.images.new("glass", 4, 4, alpha=True, float_buffer=True)
    image.pixels.foreach_set(np.tile(np.float32([0.5, 0, 0, 0.5]), 16))
    node = square.add("TexImage", square.colour, image=image)
    square.tree.links.new(node.outputs["Alpha"], square.shader.inputs["Alpha"])
    assert face_colours("nwn", tmp_path)[0].tolist() == [255, 0, 0, 128]


def test_a_see_through_mix_keeps_its_colour_and_gains_alpha(square, tmp_path):
    mix = square.add("MixShader", square.surface)
    square.tree.links.new(square.shader.outputs[0], mix.inputs[1])
    square.add("BsdfTransparent", mix.inputs[2])
    assert abs(face_colours("nwn", tmp_path) - (255, 0, 0, 128)).max() <= 1


def test_a_node_added_to_an_imported_material_is_baked_into_a_new_skin(tmp_path):
    tree = scene.load(KNIGHT_MD2).active_material.node_tree
    before = face_colours("md2", tmp_path)
    invert, link = tree.nodes.new("ShaderNodeHueSaturation"), tree.nodes.active.outputs[0].links[0]
    invert.inputs["Saturation"].default_value = 0
    tree.links.new(invert.outputs[0], link.to_socket)
    tree.links.new(tree.nodes.active.outputs[0], invert.inputs["Color"])
    after = face_colours("md2", tmp_path)
    assert np.ptp(before[:, :3], axis=1).max() > 50 and np.ptp(after[:, :3], axis=1).max() < 3


def invert_image(material):
    tree = material.node_tree
    image = next(node for node in tree.nodes if node.type == "TEX_IMAGE")
    invert, target = tree.nodes.new("ShaderNodeInvert"), image.outputs[0].links[0].to_socket
    tree.links.new(invert.outputs[0], target)
    tree.links.new(image.outputs[0], invert.inputs["Color"])


def test_a_skin_that_no_face_shows_is_baked_too(tmp_path):
    item = scene.load(KNIGHT_MDL)
    item.data.materials.append(studio.material("second", (1, 1, 0, 1), pictured=True))
    invert_image(item.data.materials[1])
    skin = parts_of(scene.export(tmp_path / "a.mdl")).images[1]
    assert skin.palette[skin.pixels.ravel()[0], :3].argmax() == 2


def test_an_edited_material_of_many_imported_meshes_is_one_texture(tmp_path):
    scene.load(SAMPLES / "nwn" / "knight.mdl")
    for material in (each for each in bpy.data.materials if each.oldbones.texture):
        invert_image(material)
    scene.export(tmp_path / "knight.mdl", "nwn")
    count = sum(bool(each.oldbones.texture) for each in bpy.data.materials)
    assert len(list(tmp_path.glob("*.tga"))) <= count < len(bpy.data.meshes)


@pytest.mark.parametrize("name", ["quake2", "nwn", "cal3d"])
def test_a_baked_texture_never_replaces_the_one_that_it_was_made_from(name, tmp_path):
    game = GAMES[name]
    folder = shutil.copytree(game.path.parent, tmp_path / name)
    images = {p: p.read_bytes() for p in folder.iterdir() if p.suffix in (".pcx", ".tga")}
    scene.load(folder / game.path.name)
    for material in (each for each in bpy.data.materials if each.oldbones.texture):
        invert_image(material)
    for _ in range(2):
        scene.export(folder / game.path.name, game.exporter)
    assert {path: path.read_bytes() for path in images} == images
    (added,) = {
        p.stem for p in folder.iterdir() if p.suffix in (".pcx", ".tga") and p not in images
    }
    named = [each.texture for each in parts_of(folder / game.path.name).models[0].materials]
    assert all(added in texture for texture in named if texture)


def test_baking_a_mesh_with_keyed_shapes_leaves_nothing_behind(square, tmp_path):
    square.add("TexNoise", square.colour, 1)
    square.item.shape_key_add()
    square.item.shape_key_add().keyframe_insert("value", frame=1)
    before = bpy.data.shape_keys[:]
    export("md2", tmp_path)
    assert bpy.data.shape_keys[:] == before


@pytest.mark.skipif(bpy.app.version >= (5, 0), reason="its Cycles reads such tiles")
def test_tiles_that_cycles_would_show_magenta_are_refused(square, tmp_path):
    square.add("TexImage", square.colour, image=bpy.data.images.new("tiles", 16, 16, tiled=True))
    for corner in square.item.data.uv_layers[0].data:
        corner.uv.x += 1
    with pytest.raises(RuntimeError, match="save or pack it first"):
        export("md2", tmp_path)
