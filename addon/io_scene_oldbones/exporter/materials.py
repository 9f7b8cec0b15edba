"""Reads materials and their images."""

from pathlib import Path, PureWindowsPath

import bpy
import numpy as np
from bpy.types import Image, Material, Object

from oldbones import _parts, _textures
from oldbones._resolver import Resolver

from ..blender import image_data
from ..blender.nodes import image_nodes, surface_of
from ..scene import images, settings, stored
from ..scene.names import displayable, without_number
from .context import ExportContext, base_part

_USUAL_SECONDS = 0.1
_BLANK = (0.8, 0.8, 0.8)


def _plain_colour(exporting: ExportContext, material: Material) -> tuple[float, ...]:
    surface = material.node_tree and surface_of(material.node_tree)
    if surface and surface.inputs["Base Color"].is_linked:
        exporting.warnings.append(
            f'the material "{material.name}" has no image, and becomes one colour; bake it first'
        )
    colour = surface.inputs["Base Color"].default_value if surface else material.diffuse_color
    return tuple(image_data.to_srgb(np.array(colour[:3])).tolist())


def _copy_along(exporting: ExportContext, image: Image, texture: str) -> bool:
    """Tells whether the image's file can serve as it is, and if so offers it to the writer."""
    if images.is_unchanged(image):
        if data := images.original_file(image):
            name = stored.image_record(image)["file"]
            exporting.copies[texture] = _parts.Copy(texture=texture, name=name, bytes=data)
        return True
    found = exporting.folder and _textures.find(Resolver(exporting.folder), texture)
    return image_data.shows_file(image, found)


def _image_index(exporting: ExportContext, image: Image, texture: str) -> int | None:
    """Returns its index among the document's images, or None if the writer needs no pixels."""
    record = stored.image_record(image)
    if record.get("file"):
        exporting.file_images[image] = None
        if exporting.options.textures == "CHANGED" and _copy_along(exporting, image, texture):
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


def _texture_path(
    exporting: ExportContext, material: Material, base: _parts.Material | None
) -> str:
    """Returns the texture's path. One from the disk's root is private, and is cut to its name."""
    typed: str = material.oldbones.texture
    if base and typed == displayable(base.texture):
        return base.texture
    path = PureWindowsPath(typed)
    if not (path.anchor or typed.startswith("~")):
        return typed
    exporting.warnings.append(
        f'the path of "{material.name}" must lead down from the game\'s folder, '
        f"so only {path.name} is written"
    )
    return path.name


def _read(exporting: ExportContext, material: Material) -> _parts.Material:
    base = base_part(exporting.base_model.materials, exporting.recall(material))
    part = _parts.Material(
        name=exporting.name_of(material),
        origin=base.origin if base else _parts.NONE,
        texture=_texture_path(exporting, material, base),
        attributes=settings.read(material, base.attributes if base else {}),
    )
    if not material.oldbones.listed:
        part.attributes["listed"] = (0,)
    if exporting.options.textures == "NONE":
        return part
    is_animated = base is not None and len(base.image_ends) > 0
    if material not in exporting.image_nodes:
        exporting.image_nodes[material] = image_nodes(material)
    nodes = exporting.image_nodes[material][: None if is_animated else 1]
    if nodes and not part.texture and exporting.options.names_textures:
        # An image that is copied as it is must be named in full.
        copied = exporting.options.names_extensions and stored.image_record(nodes[0].image).get(
            "file"
        )
        part.texture = copied or Path(without_number(nodes[0].image.name)).stem
    if not nodes and (not base or exporting.is_foreign):
        part.attributes["colour"] = _plain_colour(exporting, material)
    indices = (_image_index(exporting, node.image, part.texture) for node in nodes)
    part.images = np.array([index for index in indices if index is not None])
    if base and is_animated:
        even = _USUAL_SECONDS * np.arange(1, len(part.images) + 1)
        part.image_ends = base.image_ends if len(base.image_ends) == len(even) else even
    return part


def read_all(
    exporting: ExportContext, objects: list[Object], with_blank: bool
) -> tuple[list[_parts.Material], dict[Material | None, int]]:
    """Returns the materials in the order of their slots, and each one's index among them.

    The blank one is for faces that have none.
    """
    slots = (slot for item in objects for slot in item.material_slots)
    used = dict.fromkeys(slot.material for slot in slots if slot.material)
    parts = [_read(exporting, material) for material in used]
    if with_blank:
        used[None] = None
        parts.append(_parts.Material(name="none", attributes={"colour": _BLANK}))
    return parts, {material: index for index, material in enumerate(used)}
