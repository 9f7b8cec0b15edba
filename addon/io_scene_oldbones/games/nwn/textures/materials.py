"""Builds a material from a mesh's bitmap, its MTR file and the texture's TXI file."""

from typing import Any

from bpy.types import Image, Material, NodeTree

from oldbones import Error, _core, _files, _parts, _textures

from ....blender.nodes import add_node, surface_of
from ....importer import materials
from ....importer.context import ImportContext
from ....scene.materials import new_material
from ..nodes.display import FADE, GLOW

# This colour stands in for a texture that was not found.
_MISSING = (0.35, 0.35, 0.35)


def _read_keywords(importing: ImportContext, name: str) -> dict[str, str]:
    """Returns the keywords of an MTR or TXI file, if there is one."""
    path = importing.resolver.find(name)
    try:
        return _core.texture_keywords(_files.read(path)) if path else {}
    except Error as error:
        importing.warnings.append(str(error))
        return {}


def _image(importing: ImportContext, name: object, is_data: bool = False) -> Image | None:
    if not isinstance(name, str) or name.lower() in ("", "null"):
        return None
    path = _textures.find(importing.resolver, name)
    missing = f'the texture "{name}" was not found; put it beside the model or in a search folder'
    if not path and missing not in importing.warnings:
        importing.warnings.append(missing)
    for image in materials.loaded(importing, path):
        # Alpha is often reflectivity, so it must not darken the colours.
        image.alpha_mode = "CHANNEL_PACKED"
        if is_data:
            image.colorspace_settings.is_data = True
        return image
    return None


class _Nodes:
    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree
        self.surface = surface_of(tree)

    def feed(self, socket: Any, source: Any) -> None:
        if hasattr(source, "node"):
            self.tree.links.new(source, socket)
        else:
            socket.default_value = source

    def add(self, kind: str, *inputs: Any, **properties: Any) -> Any:
        count = len(self.tree.nodes)
        node = add_node(self.tree, f"ShaderNode{kind}", 1 + count % 3, count // 3)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, source in zip(node.inputs, inputs, strict=False):
            self.feed(socket, source)
        return node

    def multiply(self, kind: str, a: Any, b: Any) -> Any:
        return self.add(kind, a, b, operation="MULTIPLY").outputs[0]

    def of_object(self, name: str) -> Any:
        return self.add("Attribute", attribute_type="OBJECT", attribute_name=name)


def _add_maps(importing: ImportContext, nodes: _Nodes, names: dict[str, Any]) -> None:
    if normals := _image(importing, names.get("texture1"), is_data=True):
        texture = nodes.add("TexImage", image=normals).outputs["Color"]
        nodes.feed(nodes.surface.inputs["Normal"], nodes.add("NormalMap", 1, texture).outputs[0])
    for name, socket in (("texture2", "Specular IOR Level"), ("texture3", "Roughness")):
        if image := _image(importing, names.get(name), is_data=True):
            nodes.surface.inputs["Roughness"].default_value = 0.5
            channels = nodes.add(
                "SeparateColor", nodes.add("TexImage", image=image).outputs["Color"]
            )
            nodes.feed(nodes.surface.inputs[socket], channels.outputs[0])


def _add_blending(
    built: Material, nodes: _Nodes, colour: Any, alpha: Any, hints: dict[str, str]
) -> None:
    if "envmaptexture" in hints:
        alpha = 1.0
    elif hints.get("blending") == "punchthrough":
        alpha = nodes.add("Math", alpha, 0.5, operation="GREATER_THAN").outputs[0]
    opacity = nodes.add("Math", 1, nodes.of_object(FADE).outputs[2], operation="SUBTRACT").outputs[
        0
    ]
    alpha = nodes.multiply("Math", alpha, opacity)
    nodes.feed(nodes.surface.inputs["Alpha"], alpha)
    if hints.get("blending") == "additive":
        layers = (nodes.add("Emission", colour, alpha), nodes.add("BsdfTransparent"))
        output = next(node for node in nodes.tree.nodes if node.type == "OUTPUT_MATERIAL")
        both = nodes.add("AddShader", *(layer.outputs[0] for layer in layers))
        nodes.feed(output.inputs["Surface"], both.outputs[0])
        built.surface_render_method = "BLENDED"


def build(importing: ImportContext, material: _parts.Material) -> Material:
    own = material.attributes
    described = _read_keywords(importing, f"{own.get('materialname') or material.texture!s}.mtr")
    names = {"texture0": material.texture, **own, **described}
    image = _image(importing, names["texture0"])
    built = new_material(material.name, [image] if image else [], [], 1)
    nodes = _Nodes(built.node_tree)
    colour: Any = own.get("diffuse", (1, 1, 1))
    built.diffuse_color = (*colour, 1)
    alpha: Any = 1.0
    if image:
        texture = built.node_tree.nodes.active
        texture.interpolation = "Linear"
        colour = nodes.multiply("VectorMath", texture.outputs["Color"], colour)
        alpha = texture.outputs["Alpha"]
    else:
        colour = nodes.multiply("VectorMath", _MISSING if material.texture else (1, 1, 1), colour)
    nodes.feed(nodes.surface.inputs["Base Color"], colour)
    glow = nodes.multiply("VectorMath", colour, nodes.of_object(GLOW).outputs["Color"])
    nodes.feed(nodes.surface.inputs["Emission Color"], glow)
    nodes.surface.inputs["Emission Strength"].default_value = 1
    _add_maps(importing, nodes, names)
    _add_blending(
        built, nodes, colour, alpha, _read_keywords(importing, f"{names['texture0']!s}.txi")
    )
    if image:
        built.node_tree.nodes.active = texture
    materials.describe(importing, built, material)
    return built
