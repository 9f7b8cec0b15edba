"""Shows a texture as Tomb Editor does, which prefers the file that a wad links to."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Image

from oldbones import Error, _files, _textures

from ...blender import image_data
from ...importer import materials
from ...importer.context import ImportContext
from ...scene import images, stored


def _linked(importing: ImportContext, index: int) -> Image | None:
    part = importing.document.images[index]
    path = _textures.linked_file(importing.resolver, part.link) if part.link else None
    if not path:
        return None
    image = images.from_file(path)
    if not image.size[0]:
        bpy.data.images.remove(image)
        raise Error(f"{path}: it is no image that Blender can read, so the wad's copy is shown")
    pixels = image_data.pixels_of(image)
    fitted = _textures.as_in_editor(pixels, part)
    if not np.array_equal(fitted, pixels):
        bpy.data.images.remove(image)
        image = images.from_part(replace(part, pixels=fitted))
    record = stored.ImageRecord(model=importing.file_id, origin=part.origin, shown=image.name)
    record["content"] = stored.image_record(image)["content"]
    stored.remember(image, record | {"linked": _files.fingerprint(_files.read(path))})
    return image


def shown(importing: ImportContext, index: int) -> Image:
    try:
        if index not in importing.images and (image := _linked(importing, index)):
            importing.images[index] = image
    except (Error, RuntimeError) as error:
        importing.warnings.append(str(error))
    return materials.embedded(importing, index)
