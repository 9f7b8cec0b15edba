"""Loads the images and settings of materials. Each game builds its own from these."""

from pathlib import Path

from bpy.types import Image, Material

from oldbones import Error, _parts

from ..scene import images, settings, stored
from ..scene.names import displayable
from .context import ImportContext


def embedded(importing: ImportContext, index: int) -> Image:
    if index not in importing.images:
        part = importing.document.images[index]
        importing.images[index] = images.from_part(part, importing.file_id)
    return importing.images[index]


def loaded(importing: ImportContext, path: Path | None) -> list[Image]:
    try:
        if path and path not in importing.images:
            importing.images[path] = images.from_file(path)
    except (Error, RuntimeError) as error:
        importing.warnings.append(str(error))
    return [importing.images[path]] if path in importing.images else []


def describe(
    importing: ImportContext,
    built: Material,
    material: _parts.Material,
    more: stored.MaterialRecord | None = None,
) -> None:
    built.oldbones.texture = displayable(material.texture)
    settings.write(built, material.attributes)
    importing.remember(built, material, more)
