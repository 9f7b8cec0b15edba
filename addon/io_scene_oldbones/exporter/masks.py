"""Tells Quake's writer where a material glows and has team colours.

A mask is an image on the material's own UVs, as csrc/formats/quake/colours.h describes it.
"""

import numpy as np
from bpy.types import Image, Material

from oldbones import _colours, _parts
from oldbones._messages import about_part

from ..blender import image_data, shaders
from .context import ExportContext


def _light_parts(image: Image) -> _parts.Array:
    if not image.size[0]:
        return np.zeros((1, 1), bool)
    pixels = image_data.pixels_of(image).reshape(image.size[1], image.size[0], 4)
    return (pixels[..., :3].max(2) >= 128) & (pixels[..., 3] >= 128)


def attributes_of(
    exporting: ExportContext, material: Material, glow: _parts.Array | None, keeps_uvs: bool = True
) -> _parts.Attributes:
    """Adds the material's mask to the images, if it has one. `glow` is that of a baked one."""
    if not exporting.options.team_masks:
        return {}
    team = list(exporting.options.team_masks(material))
    if not keeps_uvs and any(isinstance(each, Image) for each in team):
        exporting.warnings.append(
            about_part(
                "masks",
                "material",
                material.name,
                f'"{material.name}" is baked onto new UVs, so its team masks are left out; '
                "give its faces UVs that don't overlap",
            )
        )
        team = [each is True for each in team]
    channels = [
        _light_parts(each) if isinstance(each, Image) else np.full((1, 1), each) for each in team
    ]
    channels.append(np.full((1, 1), shaders.glows_all_over(material)) if glow is None else glow)
    if not any(each.any() for each in channels):
        return {}
    shape = np.max([each.shape for each in channels], 0)
    layers = [*(_colours.resized(each, shape) for each in channels), np.ones(shape, bool)]
    pixels = np.stack(layers, 2).astype(np.uint8) * np.uint8(255)
    exporting.images.append(
        _parts.Image(name="mask", width=shape[1], height=shape[0], pixels=pixels)
    )
    return {"mask": (len(exporting.images) - 1,)}
