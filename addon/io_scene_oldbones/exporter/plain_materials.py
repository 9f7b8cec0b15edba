"""Makes a material that Blender's FBX exporter can read, in place of one that it can't."""

from typing import NamedTuple

from bpy.types import Image, Material, Object

from ..blender import baking, image_data, maps, shaders
from ..blender.nodes import add_node, drawing_nodes, image_nodes, surface_of, upstream
from ..scene import images, playback
from ..scene.materials import new_material

# These inputs get the maps that `maps.of` finds. FBX has no height map.
_MAP_INPUTS = ("Normal", "Specular IOR Level", "Roughness", "", "Emission Color")


class Shading(NamedTuple):
    """Holds what a material shows on one object, whose node may fade it or make it glow."""

    material: Material
    alpha: float
    glow: tuple[float, ...]


def _setting_behind(item: Object, material: Material, name: str) -> tuple[float, ...]:
    """Returns the rest value of the node's setting that an input of the shader previews, if any."""
    shader = maps.principled(material)
    links = shader.socket.node.inputs[name].links if shader else ()
    nodes = [node for link in links for node in upstream(link.from_node, {})]
    paths = {f'["{node.attribute_name}"]' for node in filter(shaders.is_preview, nodes)}
    return tuple(
        playback.rest_of(target.id, target.data_path.removesuffix(f"[{index}]"), index)
        for curve in (item.animation_data.drivers if item.animation_data else ())
        if curve.data_path in paths
        for index, target in [(curve.array_index, curve.driver.variables[0].targets[0])]
        if target.id
    )


def _is_readable(material: Material) -> bool:
    if any(map(shaders.is_preview, drawing_nodes(material))):
        return False
    nodes = image_nodes(material)
    return not nodes or any(
        link.to_node.type == "BSDF_PRINCIPLED" and link.to_node.outputs[0].is_linked
        for link in nodes[0].outputs["Color"].links
    )


def shading_of(item: Object, material: Material) -> Shading | None:
    """Returns None for a material that can be sent as it is."""
    if _is_readable(material):
        return None
    alpha = _setting_behind(item, material, "Alpha") or (1,)
    glow = _setting_behind(item, material, "Emission Color")
    return Shading(material, alpha[0], glow if len(glow) == 3 else (0, 0, 0))


def _add_map(plain: Material, name: str, image: Image) -> None:
    tree = plain.node_tree
    node = add_node(tree, "ShaderNodeTexImage", 2, 1)
    node.image = image
    if name == "Normal":
        colour, node = node.outputs[0], add_node(tree, "ShaderNodeNormalMap", 1, 1)
        tree.links.new(colour, node.inputs["Color"])
    tree.links.new(node.outputs[0], surface_of(tree).inputs[name])


def dyed_image(material: Material) -> Image | None:
    """Returns a new image of what a material of shades and layers shows."""
    layered = maps.layered_images(material)
    if not (layered and (image := layered[0].image)):
        return None
    return images.from_pixels(f"{image.name} dyed", baking.bake_flat(material, "", image.size[:]))


def make(shading: Shading, dyed: Image | None) -> Material:
    material = shading.material
    found = zip(_MAP_INPUTS, maps.of(material), strict=True)
    further = {name: each.look.image for name, each in found if each and each.look.image}
    colours = maps.colour_nodes(material, with_glow=False)
    nodes = [n for n in image_nodes(material) if n in colours or n.image not in further.values()]
    image = dyed or (nodes[0].image if nodes else None)
    holes = bool(image and nodes[0].outputs["Alpha"].is_linked) and bool(
        (image_data.floats_of(image)[..., 3] < 1).any()
    )
    plain = new_material(material.name, [image] if image else [], [], 1, holes)
    plain.use_backface_culling = material.use_backface_culling
    inputs = surface_of(plain.node_tree).inputs
    inputs["Base Color"].default_value = material.diffuse_color
    inputs["Alpha"].default_value = shading.alpha
    glow = (1, 1, 1) if "Emission Color" in further else shading.glow
    inputs["Emission Color"].default_value = (*glow, 1)
    inputs["Emission Strength"].default_value = any(glow)
    for name in filter(None, further):
        _add_map(plain, name, further[name])
    return plain
