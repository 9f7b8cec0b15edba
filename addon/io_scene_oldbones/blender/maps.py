"""Follows a Principled BSDF's inputs to the material's normal, specular and other maps."""

from typing import Any, NamedTuple

from bpy.types import Material, Node

from . import compat, shaders
from .nodes import LAYERED, role_of, upstream
from .shaders import End, Look

_SPECULAR = ("Specular IOR Level", "Specular Tint")


class Map(NamedTuple):
    #: Without an image the map must be baked. The tint multiplies its values.
    look: Look
    #: This input gets it, and lies within these group nodes.
    socket: Any
    groups: tuple[Node, ...]
    #: Only this one of the image's four channels counts, if any.
    channel: int | None = None


def principled(material: Material) -> End | None:
    """Returns the material's Principled BSDF, or the first of several that it mixes."""
    ends = [shaders.output_of(material)]
    while ends and (end := ends.pop(0)):
        if end.kind == "BSDF_PRINCIPLED":
            return end
        if end.kind in ("MIX_SHADER", "ADD_SHADER"):
            ends += [end.input(-2), end.input(-1)]
    return None


def colour_nodes(material: Material, with_glow: bool) -> list[Node]:
    """Returns the nodes that feed the output but serve no map, the base colour's first."""
    tree = compat.shader_tree(material)
    output = tree and tree.get_output_node("EEVEE")
    inputs = ["Base Color", "Alpha", *(["Emission Color", "Emission Strength"] * with_glow)]
    seen: dict[Node, None] = {}

    def visit(node: Node) -> None:
        seen[node] = None
        names = {"OUTPUT_MATERIAL": ["Surface"], "BSDF_PRINCIPLED": inputs}.get(node.type)
        for socket in (node.inputs[name] for name in names) if names else node.inputs:
            for link in socket.links if socket.is_linked else ():
                if link.from_node not in seen:
                    visit(link.from_node)

    if output:
        visit(output)
    return list(seen)


def layered_node(material: Material) -> Node | None:
    """Returns the group that makes the material's colours from shades and layers, if any."""
    return next((n for n in colour_nodes(material, False) if role_of(n) == LAYERED), None)


def layered_images(material: Material) -> tuple[Look, Look] | None:
    """Returns the images of its shades and of its layers, if it has both."""
    if not (node := layered_node(material)):
        return None
    shades, layers = (shaders.colour_look(shaders.follow(each, ())) for each in node.inputs)
    return (shades, layers) if shades.image and layers.image else None


def _number_map(owner: End, name: str) -> Map | None:
    end, factor = owner.input(name), 1.0
    if end.value:
        return None
    found = Map(Look(), owner.socket.node.inputs[name], owner.groups)
    while end.kind == "MATH" and end.socket.node.operation == "MULTIPLY":
        number, other = sorted((end.input(0), end.input(1)), key=lambda each: not each.value)
        if not number.value:
            return found
        end, factor = other, factor * number.value[0]
    channel = 3 if (end.kind, end.socket.name) == ("TEX_IMAGE", "Alpha") else None
    if end.kind == "SEPARATE_COLOR" and end.socket.node.mode == "RGB":
        channel, end = end.socket.node.outputs.find(end.socket.name), end.input(0)
    if end.kind != "TEX_IMAGE":
        return found
    return found._replace(
        look=shaders.image_look(end)._replace(tint=(factor,) * 3), channel=channel
    )


def _normal_map(shader: End, end: End) -> Map | None:
    """Its look's tint is the Normal Map node's strength."""
    found = Map(Look(), None, shader.groups)
    if end.kind != "NORMAL_MAP":
        return found if end.kind else None
    node, colour, strength = end.socket.node, end.input("Color"), end.input("Strength").value
    if colour.value or strength == (0, 0, 0):
        return None
    is_plain = node.space == "TANGENT" and getattr(node, "convention", "OPENGL") == "OPENGL"
    if not (is_plain and strength and colour.kind == "TEX_IMAGE"):
        return found._replace(socket=node.inputs["Color"] if node.space == "TANGENT" else None)
    return Map(shaders.image_look(colour)._replace(tint=strength), node.inputs["Color"], end.groups)


def glow_of(material: Material) -> Map | None:
    """Returns the map that the material emits, if that is an image."""
    if not (shader := principled(material)):
        return None
    end, strength = shader.input("Emission Color"), shader.input("Emission Strength").value
    if end.kind == "VECT_MATH" and end.socket.node.operation == "ADD":
        # An import adds the map to the glow that clips key.
        first = end.input(0)
        if first.kind and any(map(shaders.is_preview, upstream(first.socket.node, {}))):
            end = end.input(1)
    look = shaders.colour_look(end, strength)
    socket = shader.socket.node.inputs["Emission Color"]
    return Map(look, socket, shader.groups) if look.image and any(look.tint) else None


def of(material: Material) -> list[Map | None]:
    """Returns the material's normal, specular, roughness, height and glow maps."""
    if not (shader := principled(material)):
        return [None] * 5
    normal, height = shader.input("Normal"), None
    while normal.kind == "BUMP":
        height, normal = height or _number_map(normal, "Height"), normal.input("Normal")
    moved = shaders.output_of(material, "Displacement")
    if moved and moved.kind == "DISPLACEMENT":
        height = height or _number_map(moved, "Height")
    specular = next(filter(None, (_number_map(shader, name) for name in _SPECULAR)), None)
    roughness = _number_map(shader, "Roughness")
    return [_normal_map(shader, normal), specular, roughness, height, glow_of(material)]


def flat_look(found: Map) -> Look | None:
    """Returns one of the images that a map is mixed from, if those are all and lie alike."""
    looks, ends = [], [shaders.follow(found.socket, found.groups)] if found.socket else []
    seen = set()
    while ends:
        end = ends.pop()
        if not end.kind or end.socket.node in seen:
            continue
        seen.add(node := end.socket.node)
        if end.kind == "TEX_IMAGE":
            looks.append(shaders.image_look(end))
        elif shaders.is_pure(node) and end.kind not in ("UVMAP", "TEX_COORD"):
            ends += [shaders.follow(each, end.groups) for each in node.inputs if each.is_linked]
        else:
            return None
    places = [(each.uv_map, each.mapping) for each in looks]
    is_alike = all(each.image for each in looks) and all(each == places[0] for each in places)
    return looks[0] if looks and is_alike else None
