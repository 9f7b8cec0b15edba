"""Shows a PLT as two images that can be painted, its shades and its layers, and reads them back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Material, Node

from oldbones import Error, _colours, _core, _parts, _plt
from oldbones._errors import about
from oldbones._plt import Plt
from oldbones._plt_layers import LAYERS

from ....blender import image_data, maps
from ....scene import images, stored
from .graph import Graph, layered_group

SHADES = " shades"
#: These are the layers' keys as bytes of sRGB and alpha.
KEYS = image_data.as_bytes(np.array([[(*each.key, 1.0) for each in LAYERS]]), is_linear=True)[0]


def decode(name: str, data: bytes) -> Plt:
    with about(Path(name)):
        return Plt.of(_core.read_plt(data, name))


def original_of(image: Image) -> Plt | None:
    """Returns the PLT that an image was imported from, if it was."""
    name, data = stored.image_record(image).get("file", ""), image.get(stored.IMAGE_FILE)
    return decode(name, data) if data and name.lower().endswith(".plt") else None


def new_images(name: str, plt: Plt, file: str = "", data: bytes = b"") -> tuple[Image, Image]:
    """Makes the images of shades and layers. Those of a file remember it."""
    grey = np.dstack([*[plt.shades] * 3, np.full_like(plt.shades, 255)])
    shades = images.from_pixels(name if file else name + SHADES, grey, file)
    shades.colorspace_settings.is_data = True
    layers = images.from_pixels(f"{name} layers", KEYS[plt.layers])
    if file:
        shades[stored.IMAGE_FILE] = data
        stored.remember(layers, stored.image_record(layers) | {"name": file})
    return shades, layers


def is_as_imported(shades: Image, layers: Image) -> bool:
    file = stored.image_record(shades).get("file")
    is_pair = bool(file) and stored.image_record(layers).get("name") == file
    return is_pair and images.is_unchanged(shades) and images.is_unchanged(layers)


def require_pixels(image: Image) -> None:
    if not image.size[0]:
        raise Error(f'the image "{image.name}" has no pixels; is its file missing?')


def values_of(image: Image) -> _parts.Array:
    require_pixels(image)
    return image_data.values_of(image)[::-1]


def read(shades: Image, layers: Image) -> Plt:
    """Returns what the images hold now, in the size of the shades."""
    grey = (255 * image_data.grey_of(values_of(shades)).clip(0, 1) + 0.5).astype(np.uint8)
    keys = values_of(layers)
    is_linear = layers.colorspace_settings.name != "sRGB"
    numbers = _plt.nearest_layers(keys if is_linear else _colours.to_linear(keys))
    rows, columns = (
        (2 * np.arange(new) + 1) * old // (2 * new)
        for new, old in zip(grey.shape, numbers.shape, strict=True)
    )
    return Plt(grey, numbers[np.ix_(rows, columns)]).without_holes(original_of(shades))


def _dyes(material: Material) -> list[tuple[Image | None, int]]:
    layers = material.oldbones_plt.layers
    dyes = [(each.palette, each.row) for each in layers[: len(LAYERS)]]
    return dyes + [(None, 0)] * (len(LAYERS) - len(dyes))


def dye(material: Material) -> None:
    """Has the material show the colours that its settings choose."""
    if node := maps.layered_node(material):
        # A copy of the material may share the old group.
        old, node.node_tree = node.node_tree, layered_group(_dyes(material))
        if not old.users:
            bpy.data.node_groups.remove(old)


def set_palettes(material: Material, palettes: Mapping[str, Image]) -> None:
    """Gives the material its ten layers, and each of those its palette if that is there."""
    own = material.oldbones_plt.layers
    for number, layer in enumerate(LAYERS):
        row = own[number] if number < len(own) else own.add()
        if (palette := palettes.get(layer.palette)) and palette != row.palette:
            # A palette's alpha is how much the colour reflects.
            palette.alpha_mode = "CHANNEL_PACKED"
            row.palette = palette


def add_nodes(material: Material, pair: tuple[Image, Image], vector: Any = None) -> Node:
    """Adds the nodes that show the images in colour, and returns the last."""
    graph, inputs = Graph(material.node_tree), [vector] if vector else []
    shades = graph.add("TexImage", *inputs, image=pair[0], label="Shades")
    layers = graph.add("TexImage", *inputs, image=pair[1], label="Layers", interpolation="Closest")
    group = layered_group(_dyes(material))
    node = graph.add("Group", shades.outputs[0], layers.outputs[0], node_tree=group)
    material.node_tree.nodes.active = shades
    return node
