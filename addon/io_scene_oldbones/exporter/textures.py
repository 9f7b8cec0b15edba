"""Adds the images of materials to the document, or offers their files if those are unchanged."""

from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Image

from oldbones import _files, _parts, _textures
from oldbones._messages import about_part
from oldbones._resolver import Resolver

from ..blender import image_data
from ..blender.nodes import image_nodes
from ..scene import images, stored
from .context import ExportContext, base_part


def copy_along(exporting: ExportContext, image: Image, texture: str) -> bool:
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
        if copies and copy_along(exporting, image, texture):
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


def _linked(exporting: ExportContext, image: Image, base: _parts.Image) -> _parts.Image | None:
    """Returns an image that a wad links to a file. The link stays while the editor would show the
    same by it, and else the pixels go into the wad.
    """
    linked, is_unchanged = stored.image_record(image).get("linked"), images.is_unchanged(image)
    part = images.read(image, None if linked else base) or base
    part = replace(part, name=base.name, origin=base.origin, link="")
    found = exporting.path and _textures.linked_file(Resolver(exporting.path.parent), base.link)
    if is_unchanged and not linked:
        holds = True  # The file was missing at the import, and may be back in the editor.
    elif found:
        is_as_imported = is_unchanged and linked == _files.fingerprint(_files.read(found))
        holds = is_as_imported or image_data.shows_file(image, found)
    else:
        holds = False
    if holds and exporting.options.format == exporting.scene_model.format:
        return replace(part, link=base.link)
    if not is_unchanged and exporting.options.format == exporting.scene_model.format:
        exporting.warnings.append(
            about_part(
                "unlinked",
                "material",
                Path(image.name).stem,
                f'the image "{image.name}" differs from {base.link}, '
                "so the wad no longer links to that",
            )
        )
    return part


def _add_image(exporting: ExportContext, image: Image, record: stored.ImageRecord) -> int | None:
    ours = exporting.base and exporting.model_id.startswith(f"{record.get('model')}/")
    base = base_part(exporting.base.document.images, record) if exporting.base and ours else None
    part = _linked(exporting, image, base) if base and base.link else images.read(image, base)
    if not part:
        exporting.warnings.append(
            about_part(
                "no pixels",
                "material",
                Path(image.name).stem,
                f'the image "{image.name}" has no pixels; is its file missing?',
            )
        )
        return None
    free = base and base.origin not in exporting.image_indices.values()
    if base and free and not _is_duplicate(exporting, image, record):
        exporting.images[base.origin] = part
        return base.origin
    exporting.images.append(part)
    return len(exporting.images) - 1
