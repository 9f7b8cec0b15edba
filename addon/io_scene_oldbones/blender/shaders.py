"""Follows a material's nodes to the colour that it shows."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Image, Material, Node
from mathutils import Euler, Matrix

from . import compat
from .nodes import NORMALS, drawing_nodes, role_of

# The colours of these nodes depend on nothing but their inputs.
_PURE = {
    *("RGB", "VALUE", "MIX", "MIX_RGB", "MATH", "VECT_MATH", "MAP_RANGE", "CLAMP", "REROUTE"),
    *("HUE_SAT", "GAMMA", "BRIGHTCONTRAST", "INVERT", "CURVE_RGB", "VALTORGB", "RGBTOBW"),
    *("SEPARATE_COLOR", "COMBINE_COLOR", "NORMAL_MAP", "BUMP", "LIGHT_PATH", "UVMAP", "TEX_COORD"),
    *("EMISSION", "MIX_SHADER", "ADD_SHADER", "OUTPUT_MATERIAL", "TEX_IMAGE"),
}
_BLACK, _WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


class Look(NamedTuple):
    """Says what a material shows. With neither a colour nor an image, it must be baked."""

    #: This is linear.
    colour: tuple[float, ...] | None = None
    image: Image | None = None
    #: The image lies on this UV map, or else on the one for rendering, moved by `mapping`.
    uv_map: str = ""
    mapping: Matrix | None = None
    uses_alpha: bool = False
    #: The image's linear colours are multiplied by this.
    tint: tuple[float, ...] = _WHITE
    #: Without this it is right only for UVs from 0 to 1.
    repeats: bool = True


class End(NamedTuple):
    """Holds the output that feeds an input, or else an input that has no link."""

    socket: Any
    #: These are the group nodes that it lies within.
    groups: tuple[Node, ...] = ()

    @property
    def kind(self) -> str:
        return str(self.socket.node.type) if self.socket.is_output else ""

    def input(self, name: str | int) -> "End":
        return follow(self.socket.node.inputs[name], self.groups)

    @property
    def value(self) -> tuple[float, ...] | None:
        """Returns it as three numbers, if it is a constant."""
        if self.kind not in ("", "RGB", "VALUE"):
            return None
        value: Any = getattr(self.socket, "default_value", 0)
        return tuple(value)[:3] if hasattr(value, "__len__") else (value,) * 3


def _named(sockets: Any, like: Any) -> Any:
    return next(each for each in sockets if each.identifier == like.identifier)


def follow(socket: Any, groups: tuple[Node, ...]) -> End:
    """Goes back from an input, through reroutes, muted nodes and the walls of groups."""
    link = next((link for link in socket.links if link.is_valid and not link.is_muted), None)
    if not link:
        return End(socket, groups)
    node, output = link.from_node, link.from_socket
    if node.mute or node.type == "REROUTE":
        passing = (each.from_socket for each in node.internal_links if each.to_socket == output)
        through = node.inputs[0] if node.type == "REROUTE" else next(passing, None)
        return follow(through, groups) if through else End(socket, groups)
    if node.type == "GROUP_INPUT" and groups:
        return follow(_named(groups[-1].inputs, output), groups[:-1])
    if role_of(node) == NORMALS:
        return follow(node.inputs[0], groups)
    inner = node.node_tree.nodes if node.type == "GROUP" and node.node_tree else ()
    for each in inner:
        if each.type == "GROUP_OUTPUT" and each.is_active_output:
            return follow(_named(each.inputs, output), (*groups, node))
    return End(output, groups)


def _mapping_matrix(end: End) -> Matrix | None:
    kind = end.socket.node.vector_type
    location, rotation, scale = (end.input(index).value for index in (1, 2, 3))
    if not (location and rotation and scale) or kind == "NORMAL":
        return None
    matrix = Matrix.LocRotScale(None if kind == "VECTOR" else location, Euler(rotation), scale)
    return matrix.inverted_safe() if kind == "TEXTURE" else matrix


def image_look(end: End) -> Look:
    node, mapping = end.socket.node, None
    image, vector = node.image, end.input("Vector")
    while vector.kind == "MAPPING" and (matrix := _mapping_matrix(vector)):
        mapping, vector = (mapping or Matrix()) @ matrix, vector.input("Vector")
    by_uvs = vector.kind == "UVMAP" or (vector.kind, vector.socket.name) == ("TEX_COORD", "UV")
    if not (image and node.projection == "FLAT" and (by_uvs or not (vector.kind or mapping))):
        return Look()
    space = image.colorspace_settings
    is_known = image.is_float or space.is_data or space.name in ("sRGB", "Linear Rec.709")
    if image.source not in ("FILE", "GENERATED") or not is_known:
        return Look()
    uv_map = vector.socket.node.uv_map if vector.kind == "UVMAP" else ""
    return Look(None, image, uv_map, mapping, repeats=node.extension == "REPEAT")


def _factors(end: End) -> list[End]:
    """Returns the two colours that a Mix node only multiplies, as for a glTF's base colour."""
    node = end.socket.node
    if end.kind != "MIX" or (node.data_type, node.blend_type) != ("RGBA", "MULTIPLY"):
        return []
    amount, *colours = (follow(each, end.groups) for each in node.inputs if each.enabled)
    return sorted(colours, key=lambda each: not each.value) if amount.value == _WHITE else []


def colour_look(end: End, tint: tuple[float, ...] | None = _WHITE) -> Look:
    if not tint:
        return Look()
    if end.value:
        return Look(tuple(np.multiply(end.value, tint).tolist()))
    if (factors := _factors(end)) and factors[0].value:
        return colour_look(factors[1], tuple(np.multiply(factors[0].value, tint).tolist()))
    is_image = end.kind == "TEX_IMAGE" and end.socket.name == "Color"
    return image_look(end)._replace(tint=tint) if is_image else Look()


def _principled_look(shader: End, with_glow: bool) -> Look:
    base, glow, alpha = map(shader.input, ("Base Color", "Emission Color", "Alpha"))
    strength = shader.input("Emission Strength").value
    look = colour_look(base)
    counts = with_glow or look.colour == _BLACK
    if counts and _BLACK not in (glow.value, strength) and glow != base:
        glowing = colour_look(glow, strength)
        if look.colour and glowing.colour:
            look = Look(tuple(map(max, look.colour, glowing.colour)))
        else:
            look = glowing if look.colour == _BLACK else Look()
    is_image = alpha.kind == "TEX_IMAGE" and alpha.socket.name == "Alpha"
    if look.image and is_image and image_look(alpha) == look._replace(tint=_WHITE):
        return look._replace(uses_alpha=True)
    return look if alpha.value and alpha.value[0] >= 1 else Look()


def output_of(material: Material, name: str = "Surface") -> End | None:
    """Returns what feeds that input of the material's output, if it has one."""
    tree = compat.shader_tree(material)
    output = tree and tree.get_output_node("EEVEE")
    return follow(output.inputs[name], ()) if output else None


def look_of(material: Material, with_glow: bool = True) -> Look:
    """Without `with_glow`, a Principled BSDF's emission counts only if it is all that shows."""
    shader = output_of(material)
    if not (shader and shader.kind):
        return Look(tuple(material.diffuse_color[:3]))
    if shader.socket.type != "SHADER":
        return colour_look(shader)
    if shader.kind == "BSDF_PRINCIPLED":
        return _principled_look(shader, with_glow)
    if shader.kind == "EMISSION":
        return colour_look(shader.input("Color"), shader.input("Strength").value)
    is_plain = "Color" in shader.socket.node.inputs and shader.kind != "BSDF_TRANSPARENT"
    return colour_look(shader.input("Color")) if is_plain else Look()


def _emits(node: Node) -> bool:
    colour, strength = (
        (node.inputs["Color"], node.inputs["Strength"])
        if node.type == "EMISSION"
        else (node.inputs.get("Emission Color"), node.inputs.get("Emission Strength"))
    )
    return bool(colour) and _BLACK not in (follow(colour, ()).value, follow(strength, ()).value)


def may_glow(material: Material) -> bool:
    """Tells whether some shader of the material has an emission."""
    return any(map(_emits, drawing_nodes(material)))


def glows_all_over(material: Material) -> bool:
    """Tells whether a material that needs no baking owes its colour to an emission."""
    shader = output_of(material)
    if not shader or shader.kind != "BSDF_PRINCIPLED":
        return bool(shader and shader.kind == "EMISSION")
    base, glow = shader.input("Base Color"), shader.input("Emission Color")
    strength = shader.input("Emission Strength").value or _WHITE
    if glow == base:
        return strength[0] >= 0.5
    emitted = strength[0] * max(colour_look(glow).colour or _WHITE)
    return emitted > 0 and emitted >= 0.5 * max(colour_look(base).colour or _WHITE)


def is_preview(node: Node) -> bool:
    """Tells whether it is an object's property that only shows the game's own fading or glow."""
    is_of_object = node.type == "ATTRIBUTE" and node.attribute_type == "OBJECT"
    return is_of_object and node.attribute_name.startswith("oldbones_")


def is_pure(node: Node) -> bool:
    # A preview is nothing at rest.
    is_ours = is_preview(node) or bool(role_of(node))
    return node.type in _PURE or node.type.startswith("BSDF_") or is_ours


def flat_uv_map(material: Material) -> str | None:
    """Returns the UV map on which all that the material's nodes mix is one repeating image.

    It is None if the colour depends on anything else, such as a point's position.
    """
    nodes = drawing_nodes(material)
    if not all(map(is_pure, nodes)):
        return None
    sources = (node for node in nodes if node.type in ("UVMAP", "TEX_COORD"))
    fed = (link.to_node for node in sources for output in node.outputs for link in output.links)
    looks = [image_look(End(node.outputs[0])) for node in nodes if node.type == "TEX_IMAGE"]
    maps = {look.uv_map for look in looks} or {""}
    is_flat = all(look.image and look.repeats and not look.mapping for look in looks)
    only_images = all(node.type == "TEX_IMAGE" for node in fed)
    return maps.pop() if is_flat and only_images and len(maps) == 1 else None
