"""Makes a PLT of a material's colours, and paints its layers."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Image, Material, Node, Object

from oldbones import Error, _colours, _parts, _plt, _textures
from oldbones._layers import resolver_for
from oldbones._plt import Plt
from oldbones._plt_layers import LAYERS

from ....blender import baking, bulk, compat, image_data, maps, shaders, undo
from ....exporter.looks import bake_size
from ....scene import images, models, preferences, sources, stored
from ....scene.names import without_number
from . import plt

_PLAIN_SIZE = 256


def find_palettes(context: Context) -> dict[str, Image]:
    """Loads the palettes from beside the model's file or the .blend, or from a search folder."""
    model = models.find_active(context)
    source = sources.source_path(model.source) if model and model.source else None
    folders = [source.parent] if source else []
    folders += [Path(bpy.data.filepath).parent] if bpy.data.filepath else []
    folders += preferences.search_folders(context, source=source)
    found = _textures.palettes(resolver_for(folders[0], folders[1:])) if folders else {}
    loaded = {stored.image_record(each).get("file"): each for each in bpy.data.images}
    return {name: loaded.get(path.name) or images.from_file(path) for name, path in found.items()}


def _texture_node(material: Material) -> Node | None:
    """Returns the image node that the material's colours come from, if they are only that."""
    nodes = [n for n in maps.colour_nodes(material, False) if n.type == "TEX_IMAGE" and n.image]
    look = shaders.look_of(material, False)
    is_only = len(nodes) == 1 and (material.oldbones.record or (look.image and min(look.tint) == 1))
    return nodes[0] if is_only else None


def _mixed_colours(material: Material) -> _parts.Array:
    if colour := shaders.look_of(material, False).colour:
        return image_data.as_bytes(np.full((_PLAIN_SIZE, _PLAIN_SIZE, 4), (*colour, 1.0)), True)
    if (uv_map := shaders.flat_uv_map(material)) is None:
        raise Error(f'"{material.name}" does not lie flat on its UVs; bake it to an image first')
    return baking.bake_flat(material, uv_map, bake_size([material], _PLAIN_SIZE), "BASE")


def _pair_for(material: Material, image: Image | None, layer: int) -> tuple[Image, Image]:
    name = Path(without_number((image or material).name)).stem
    original = plt.original_of(image) if image else None
    if image and original and images.is_unchanged(image):
        file = stored.image_record(image)["file"]
        return plt.new_images(name, original, file, image[stored.IMAGE_FILE])
    colours = 255 * plt.values_of(image) if image else _mixed_colours(material)
    shades = image_data.grey_of(colours)
    layers = np.full(shades.shape, layer, np.uint8)
    if original and original.layers.shape == shades.shape:
        # The picture shows a PLT in tints, which still knows its layers.
        layers = original.layers
        shades = shades * 255 / image_data.grey_of(np.array([each.tint for each in LAYERS]))[layers]
    return plt.new_images(name, Plt((shades.clip(0, _plt.LIGHTEST) + 0.5).astype(np.uint8), layers))


def make(context: Context, material: Material, layer: int) -> None:
    """Replaces the material's colours by their shades, all on one layer."""
    tree, shader = compat.node_tree(material), maps.principled(material)
    if not shader or shader.groups:
        raise Error(f'"{material.name}" needs a Principled BSDF that is in no group')
    old = _texture_node(material)
    pair = _pair_for(material, old.image if old else None, layer)
    plt.set_palettes(material, find_palettes(context))
    vector = next((link.from_socket for link in old.inputs[0].links), None) if old else None
    colours = plt.add_nodes(material, pair, vector).outputs[0]
    base = shader.socket.node.inputs["Base Color"]
    for socket in [link.to_socket for link in old.outputs["Color"].links] if old else [base]:
        tree.links.new(colours, socket)
    if old:
        # A PLT has no alpha.
        for link in old.outputs["Alpha"].links:
            link.to_socket.default_value = 1
        tree.nodes.remove(old)


def start_painting(context: Context, item: Object, image: Image) -> None:
    material = item.active_material
    nodes = material.node_tree.nodes
    nodes.active = next(n for n in nodes if n.type == "TEX_IMAGE" and n.image == image)
    painting = context.scene.tool_settings.image_paint
    painting.mode, painting.canvas = "MATERIAL", image
    if item.mode != "TEXTURE_PAINT":
        undo.enter_texture_paint()
    if image in (slots := list(material.texture_paint_images)):
        material.paint_active_slot = slots.index(image)
    # Solid shading would show only the image that is painted.
    view = context.space_data
    if view and view.type == "VIEW_3D" and view.shading.type == "SOLID":
        view.shading.type = "MATERIAL"


def set_brush(context: Context, colour: tuple[float, ...], is_hard: bool) -> None:
    """Sets a linear colour. A hard brush mixes no colours, which would stand for other layers."""
    tools = context.scene.tool_settings
    brush, painting = tools.image_paint.brush, tools.image_paint
    # Blender 5.0 has moved the shared settings, renamed the falloff and made the colours linear.
    shared = getattr(painting, "unified_paint_settings", None) or tools.unified_paint_settings
    owner: Any
    for owner in filter(None, (brush, shared)):
        is_srgb = owner.bl_rna.properties["color"].subtype == "COLOR_GAMMA"
        owner.color = _colours.to_srgb(np.array(colour)).tolist() if is_srgb else colour
    if brush:
        falloff = (
            "curve_preset" if hasattr(brush, "curve_preset") else "curve_distance_falloff_preset"
        )
        setattr(brush, falloff, "CONSTANT" if is_hard else "SMOOTH")
    if brush and is_hard:
        brush.blend, brush.strength, brush.use_pressure_strength = "MIX", 1, False
        painting.dither = 0


def _triangles(item: Object, material: Material, look: shaders.Look) -> list[_parts.Array]:
    """Returns the UVs of the material's selected triangles, and of its others."""
    item.update_from_editmode()
    # The arrays of a mesh in edit mode are empty.
    data = item.data.copy()
    try:
        layers = data.uv_layers
        own = layers.get(look.uv_map) or next((each for each in layers if each.active_render), None)
        if not own:
            raise Error(f'"{item.name}" has no UV map; unwrap it first')
        uvs = bulk.get(own.uv, "vector", np.float32, 2)
        uvs = uvs[bulk.get(data.loop_triangles, "loops", np.int32, 3)]
        faces = bulk.get(data.loop_triangle_polygons, "value", np.int32)
        slots = [i for i, slot in enumerate(item.material_slots) if slot.material == material]
        shows = np.isin(bulk.get(data.polygons, "material_index", np.int32), slots)[faces]
        is_selected = bulk.get(data.polygons, "select", np.bool_)[faces]
    finally:
        bpy.data.meshes.remove(data)
    if look.mapping:
        matrix = np.array(look.mapping, np.float32)
        uvs = uvs @ matrix[:2, :2].T + matrix[:2, 3]
    return [uvs[shows & is_selected], uvs[shows & ~is_selected]]


def assign(items: list[Object], material: Material, look: shaders.Look, layer: int) -> None:
    """Fills the layer map under the selected faces."""
    found = [_triangles(item, material, look) for item in items]
    chosen, others = (np.concatenate(each) for each in zip(*found, strict=True))
    if not len(chosen):
        raise Error(f'select some faces that show "{material.name}" first')
    image: Image = look.image
    plt.require_pixels(image)
    is_srgb = image.colorspace_settings.name == "sRGB" and not image.is_float
    key = plt.KEYS[layer] / 255 if is_srgb else (*LAYERS[layer].key, 1)
    pixels = image_data.floats_of(image)
    pixels[::-1][_plt.under_faces(chosen, others, *image.size)] = key
    with undo.of_pixels(image):
        image.pixels.foreach_set(pixels.ravel())
        image.update()
    if image.packed_file:
        image.pack()
