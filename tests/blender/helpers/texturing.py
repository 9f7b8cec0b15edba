"""Wires and paints the textures of Neverwinter Nights' models."""

import bpy
import numpy as np
import painting
import scene

RED, GREEN, BLUE, FLAT = [255, 0, 0], [0, 255, 0], [0, 0, 255], [128, 128, 255]


def export(path, **options):
    """Returns the warnings."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with scene.listening(warnings := []):
        scene.export(path, "nwn", **options)
    return warnings


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def material_of(name="part0"):
    return bpy.data.objects[name].active_material


def node_of(image_name, material=None):
    nodes = (material or material_of()).node_tree.nodes
    return next(n for n in nodes if n.type == "TEX_IMAGE" and n.image.name.startswith(image_name))


def paint(image, colour):
    rgba = np.float32([*colour, 255]) / 255
    image.pixels.foreach_set(np.tile(rgba, image.size[0] * image.size[1]))


def add(material, kind, **inputs):
    node = material.node_tree.nodes.new(f"ShaderNode{kind}")
    for name, source in inputs.items():
        wire(material, source, node.inputs[name])
    return node


def wire(material, source, socket):
    socket = painting.shader_of(material).inputs[socket] if isinstance(socket, str) else socket
    if hasattr(source, "node"):
        material.node_tree.links.new(source, socket)
    else:
        socket.default_value = source


def texture(material, name, colour, is_data=True):
    """Returns the colour socket of a new image node."""
    node = add(material, "TexImage")
    node.image = bpy.data.images.new(name, 8, 8, is_data=is_data)
    paint(node.image, colour)
    return node.outputs["Color"]


def give_normals(material, name="bumps", colour=FLAT, strength=1):
    node = add(material, "NormalMap", Color=texture(material, name, colour), Strength=strength)
    wire(material, node.outputs[0], "Normal")
    return node
