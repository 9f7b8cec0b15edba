"""Pixel-sharp materials."""

from pathlib import Path

from bpy.types import Image, Material

from oldbones import Error, _parts

from ..scene import images, settings
from ..scene.names import displayable
from .context import Building


def embedded(building: Building, index: int) -> Image:
    if index not in building.images:
        picture = building.document.images[index]
        building.images[index] = images.from_picture(picture, building.file_id)
    return building.images[index]


def loaded(building: Building, path: Path | None) -> list[Image]:
    try:
        if path and path not in building.images:
            building.images[path] = images.from_file(path)
    except (Error, RuntimeError) as error:
        building.warnings.append(str(error))
    return [building.images[path]] if path in building.images else []


def describe(building: Building, built: Material, material: _parts.Material) -> None:
    built.oldbones.texture = displayable(material.texture)
    settings.show(built, material.attributes)
    building.remember(built, material)
