"""Materials and their pictures."""

from pathlib import Path, PureWindowsPath

import bpy
import numpy as np
from bpy.types import Image, Material, Object

from oldbones import _parts, _pictures
from oldbones._resolver import Resolver

from ..blender import image_data
from ..blender.nodes import image_nodes
from ..scene import settings, stored
from ..scene.names import displayable, without_number
from . import images
from .context import Gathering, base_part

_USUAL_TURN = 0.1
_BLANK = (0.8, 0.8, 0.8)


def _plain_colour(gathering: Gathering, material: Material) -> tuple[float, ...]:
    nodes = material.node_tree.nodes if material.node_tree else ()
    surface = next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)
    if surface and surface.inputs["Base Color"].is_linked:
        gathering.warnings.append(
            f'the material "{material.name}" has no image, and becomes one colour; bake it first'
        )
    colour = surface.inputs["Base Color"].default_value if surface else material.diffuse_color
    return tuple(image_data.to_srgb(np.array(colour[:3])).tolist())


def _copy_along(gathering: Gathering, image: Image, texture: str) -> bool:
    """Returns whether the picture's file can serve as it is, and if so offers it to the writer."""
    if images.is_unchanged(image):
        if data := images.original_file(image):
            name = stored.recall(image)["file"]
            gathering.copies[texture] = _parts.Copy(texture=texture, name=name, bytes=data)
        return True
    found = gathering.folder and _pictures.find(Resolver(gathering.folder), texture)
    return image_data.shows_file(image, found)


def _gather_picture(gathering: Gathering, image: Image, texture: str) -> int | None:
    """Its place among the document's images, if the writer needs its pixels."""
    record = stored.recall(image)
    if record.get("file"):
        gathering.picture_files[image] = None
        if gathering.options.pictures == "CHANGED" and _copy_along(gathering, image, texture):
            return None
    if image not in gathering.image_places:
        gathering.image_places[image] = _add_picture(gathering, image, record)
    return gathering.image_places[image]


def _is_duplicate(gathering: Gathering, image: Image, record: stored.Record) -> bool:
    """It has its original's record. So has one that was appended beside its namesake."""
    first = bpy.data.images.get(record.get("shown", ""))
    if first in (None, image):
        return False
    sources = (None, gathering.scene_model.source)
    others = (each for each in bpy.data.collections if each.oldbones.source not in sources)
    used = {s.material for each in others for item in each.objects for s in item.material_slots}
    return not any(node.image == first for each in used - {None} for node in image_nodes(each))


def _add_picture(gathering: Gathering, image: Image, record: stored.Record) -> int | None:
    ours = gathering.base and gathering.model_id.startswith(f"{record.get('model')}/")
    base = base_part(gathering.base.document.images, record) if gathering.base and ours else None
    picture = images.gather(image, base)
    if not picture:
        gathering.warnings.append(f'the image "{image.name}" has no pixels; is its file missing?')
        return None
    free = base and base.origin not in gathering.image_places.values()
    if base and free and not _is_duplicate(gathering, image, record):
        gathering.images[base.origin] = picture
        return base.origin
    gathering.images.append(picture)
    return len(gathering.images) - 1


def _texture_path(gathering: Gathering, material: Material, base: _parts.Material | None) -> str:
    """A path that was typed from the disk's root would find nothing in the game, and is private."""
    typed: str = material.oldbones.texture
    if base and typed == displayable(base.texture):
        return base.texture
    path = PureWindowsPath(typed)
    if not (path.anchor or typed.startswith("~")):
        return typed
    gathering.warnings.append(
        f'the path of "{material.name}" must lead down from the game\'s folder, '
        f"so only {path.name} is written"
    )
    return path.name


def _gather(gathering: Gathering, material: Material) -> _parts.Material:
    base = base_part(gathering.base_model.materials, gathering.recall(material))
    part = _parts.Material(
        name=gathering.name_of(material),
        origin=base.origin if base else _parts.NONE,
        texture=_texture_path(gathering, material, base),
        attributes=settings.read(material, base.attributes if base else {}),
    )
    if not material.oldbones.listed:
        part.attributes["listed"] = (0,)
    if gathering.options.pictures == "NONE":
        return part
    in_turn = base is not None and len(base.image_ends) > 0
    if material not in gathering.picture_nodes:
        gathering.picture_nodes[material] = image_nodes(material)
    nodes = gathering.picture_nodes[material][: None if in_turn else 1]
    if nodes and not part.texture and gathering.options.names_pictures:
        # A picture that is copied as it is must be named in full.
        copied = gathering.options.names_extensions and stored.recall(nodes[0].image).get("file")
        part.texture = copied or Path(without_number(nodes[0].image.name)).stem
    if not nodes and (not base or gathering.is_foreign):
        part.attributes["colour"] = _plain_colour(gathering, material)
    places = (_gather_picture(gathering, node.image, part.texture) for node in nodes)
    part.images = np.array([place for place in places if place is not None])
    if base and in_turn:
        even = _USUAL_TURN * np.arange(1, len(part.images) + 1)
        part.image_ends = base.image_ends if len(base.image_ends) == len(even) else even
    return part


def gather_all(
    gathering: Gathering, objects: list[Object], with_blank: bool
) -> tuple[list[_parts.Material], dict[Material | None, int]]:
    """The materials in the order of their slots, and each one's place among them.

    The blank one is for faces that have none.
    """
    slots = (slot for item in objects for slot in item.material_slots)
    used = dict.fromkeys(slot.material for slot in slots if slot.material)
    parts = [_gather(gathering, material) for material in used]
    if with_blank:
        used[None] = None
        parts.append(_parts.Material(name="none", attributes={"colour": _BLANK}))
    return parts, {material: index for index, material in enumerate(used)}
