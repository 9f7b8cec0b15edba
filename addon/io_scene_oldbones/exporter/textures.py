"""Adds the images of materials to the document, or offers their files if those are unchanged."""

import bpy
from bpy.types import Image

from oldbones import _parts, _textures
from oldbones._resolver import Resolver

from ..blender import image_data
from ..blender.nodes import image_nodes
from ..scene import images, stored
from .context import ExportContext, base_part


def _copy_along(exporting: ExportContext, image: Image, texture: str) -> bool:
    """Tells whether the image's file can serve as it is, and if so offers it to the writer."""
    if images.is_unchanged(image):
        if data := images.original_file(image):
            name = stored.image_record(image)["file"]
            exporting.copies[texture] = _parts.Copy(texture=texture, name=name, bytes=data)
        return True
    found = exporting.path and _textures.find(Resolver(exporting.path.parent), texture)
    return image_data.shows_file(image, found)


def index_of(exporting: ExportContext, image: Image, texture: str, copies: bool) -> int | None:
    """Returns its index among the document's images, or None if the writer needs no pixels."""
    record = stored.image_record(image)
    if record.get("file"):
        exporting.file_images[image] = None
        if copies and _copy_along(exporting, image, texture):
            return None
    if image not in exporting.image_indices:
        exporting.image_indices[image] = _add_image(exporting, image, record)
    return exporting.image_indices[image]


def _is_duplicate(exporting: ExportContext, image: Image, record: stored.ImageRecord) -> bool:
    """Tells whether it is a copy of an imported image, and so has that one's record.

    One that was appended beside its namesake has it too, but is no copy.
    """
    first = bpy.data.images.get(record.get("shown", ""))
    if first in (None, image):
        return False
    sources = (None, exporting.scene_model.source)
    others = (each for each in bpy.data.collections if each.oldbones.source not in sources)
    used = {s.material for each in others for item in each.objects for s in item.material_slots}
    return not any(node.image == first for each in used - {None} for node in image_nodes(each))


def _add_image(exporting: ExportContext, image: Image, record: stored.ImageRecord) -> int | None:
    ours = exporting.base and exporting.model_id.startswith(f"{record.get('model')}/")
    base = base_part(exporting.base.document.images, record) if exporting.base and ours else None
    part = images.read(image, base)
    if not part:
        exporting.warnings.append(f'the image "{image.name}" has no pixels; is its file missing?')
        return None
    free = base and base.origin not in exporting.image_indices.values()
    if base and free and not _is_duplicate(exporting, image, record):
        exporting.images[base.origin] = part
        return base.origin
    exporting.images.append(part)
    return len(exporting.images) - 1
