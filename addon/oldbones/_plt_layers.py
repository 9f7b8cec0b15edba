"""Lists the ten layers of a PLT. It needs no numpy, so the extension's panels may use it."""

from typing import NamedTuple


class Layer(NamedTuple):
    name: str
    #: The game colours the layer from a row of this texture.
    palette: str
    #: Without that texture its lightest shade has this sRGB colour.
    tint: tuple[int, int, int]
    #: This linear colour stands for it in a layer map. Those are stored in .blend files.
    key: tuple[float, float, float]


LAYERS = (
    Layer("Skin", "pal_skin01", (255, 204, 166), (1, 0.5, 0)),
    Layer("Hair", "pal_hair01", (158, 107, 61), (0, 0, 0)),
    Layer("Metal 1", "pal_armor01", (224, 230, 240), (1, 1, 1)),
    Layer("Metal 2", "pal_armor02", (240, 199, 102), (1, 1, 0)),
    Layer("Cloth 1", "pal_cloth01", (191, 61, 56), (1, 0, 0)),
    Layer("Cloth 2", "pal_cloth01", (77, 112, 199), (0, 0, 1)),
    Layer("Leather 1", "pal_leath01", (173, 122, 77), (1, 0, 1)),
    Layer("Leather 2", "pal_leath01", (122, 87, 61), (0.5, 0, 1)),
    Layer("Tattoo 1", "pal_tattoo01", (61, 97, 148), (0, 1, 1)),
    Layer("Tattoo 2", "pal_tattoo01", (66, 133, 87), (0, 1, 0)),
)
