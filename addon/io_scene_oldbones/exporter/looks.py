"""Decides whether each material is an image, a colour, or must be baked."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from bpy.types import Image, Material

from oldbones import _parts, _textures
from oldbones._formats import FORMATS

from ..blender import baking, maps, shaders
from ..blender.nodes import image_nodes
from ..blender.shaders import Look
from ..scene import stored
from .context import ExportContext
from .meshes import SceneMesh

_LARGEST_BAKE = 2048
# An import builds its materials of these nodes, to show what the game does with a texture.
_IMPORTED_NODES = {
    *("OUTPUT_MATERIAL", "BSDF_PRINCIPLED", "TEX_IMAGE", "SEPARATE_COLOR"),
    *("VECT_MATH", "MATH", "ATTRIBUTE", "VERTEX_COLOR", "GAMMA", "MIX_RGB"),
    *("EMISSION", "BSDF_TRANSPARENT", "ADD_SHADER"),
}


class ShownMaterial(NamedTuple):
    """Holds a material that faces show, for a game that reads its textures by itself."""

    material: Material
    #: It has an image only if its colours were baked. This is its index, and the base's material.
    part: _parts.Material
    number: int
    base: _parts.Material | None
    #: This names the UV map that an image lies on if its node names none.
    usual_uv_map: str
    #: If its colours were baked on a mesh, this bakes a stand-in for it there too.
    bake: Callable[[Material, baking.Shown], _parts.Array] | None = None
    has_new_uvs: bool = False


def bake_size(materials: list[Material], least: int) -> list[int]:
    sizes = [node.image.size[:] for each in materials for node in image_nodes(each)]
    return np.max([*sizes, (least, least)], 0).clip(1, _LARGEST_BAKE).tolist()


def game_reads_textures(exporting: ExportContext) -> bool:
    """Tells whether the target's `read_textures` takes the images, in place of the exporter."""
    return bool(not exporting.remasters and exporting.game.read_textures)


def has_maps(exporting: ExportContext) -> bool:
    """Tells whether the target takes a material's further maps."""
    return exporting.remasters or game_reads_textures(exporting)


def is_converted(exporting: ExportContext) -> bool:
    """Tells whether the model was imported from another game than the one that it goes to."""
    return exporting.scene_model.is_imported and exporting.is_foreign


def glows_apart(exporting: ExportContext, material: Material) -> bool:
    """Tells whether its emission goes out as a map, and so is no part of its colours."""
    return has_maps(exporting) and maps.glow_of(material) is not None


def _is_replacement(exporting: ExportContext) -> bool:
    return exporting.scene_model.is_imported and FORMATS[exporting.scene_model.format].replaces


def fullbright_layer(exporting: ExportContext, material: Material) -> Image | None:
    """Returns the layer that an MD3's material emits, if it does so as imported."""
    glow = maps.glow_of(material) if _is_replacement(exporting) else None
    if not glow or glow.look.mapping or glow.look.tint != Look().tint:
        return None
    name = Path(stored.image_record(glow.look.image).get("file", "")).stem
    return glow.look.image if name.lower().endswith(_textures.GLOW_ENDS) else None


def _imported_images(exporting: ExportContext, material: Material) -> list[Image] | None:
    """Returns its colours' images if those nodes are still an import's, and else None."""
    is_apart = glows_apart(exporting, material) or fullbright_layer(exporting, material)
    nodes = maps.colour_nodes(material, not is_apart)
    images = [node for node in nodes if node.type == "TEX_IMAGE" and node.image]
    if not (images or "textures" in stored.peek(material) or game_reads_textures(exporting)):
        images = image_nodes(material)
    if not (material.oldbones.record or (images and stored.peek(images[0].image))):
        return None
    kinds = {node.type for node in nodes}
    is_ours = "MIX_RGB" not in kinds or "VERTEX_COLOR" in kinds or material.node_tree.animation_data
    is_mapped = any(node.inputs["Vector"].is_linked or node not in nodes for node in images)
    is_plain = kinds <= _IMPORTED_NODES and is_ours and not is_mapped
    return [node.image for node in images] if is_plain else None


def of(exporting: ExportContext, material: Material) -> Look | list[Image]:
    """Returns how it looks, or the images of one whose nodes only mimic the game."""
    if material not in exporting.looks:
        # But for a fullbright layer, an emission that a Quake model has is the artist's.
        is_quakes = exporting.scene_model.has_only_vertex_frames or _is_replacement(exporting)
        is_lit = (
            exporting.options.team_masks and is_quakes and not fullbright_layer(exporting, material)
        )
        layered = maps.layered_images(material) if game_reads_textures(exporting) else None
        is_own = layered or (is_lit and shaders.may_glow(material))
        images = None if is_own else _imported_images(exporting, material)
        if layered:
            exporting.looks[material] = layered[0]._replace(repeats=True)
        elif images is None:
            exporting.looks[material] = shaders.look_of(
                material, not glows_apart(exporting, material)
            )
        else:
            exporting.looks[material] = images
    return exporting.looks[material]


def uvs_for(mesh: _parts.Mesh, look: Look) -> _parts.Array:
    """Returns where each corner lies on the look's image."""
    named = (each.uvs for each in mesh.uv_sets if look.uv_map in ("", each.name))
    uvs = next(named, np.zeros((len(mesh.corners), 2), np.float32))
    if not look.mapping:
        return uvs
    matrix = np.array(look.mapping, np.float32)
    return uvs @ matrix[:2, :2].T + matrix[:2, 3]


def corners_in(mesh: _parts.Mesh, slot: int) -> _parts.Array:
    return np.repeat(mesh.face_materials == slot, np.diff(mesh.face_starts))


def baked_on_mesh(exporting: ExportContext, scene_mesh: SceneMesh) -> list[int]:
    """Returns the slots whose faces show something that no image on their own UVs can."""
    mesh, found = scene_mesh.mesh, []
    for slot, material in enumerate(scene_mesh.materials):
        look = of(exporting, material) if material and exporting.options.textures != "NONE" else []
        if not isinstance(look, Look) or look.colour or (look.image and look.repeats):
            continue
        if not (corners := corners_in(mesh, slot)).any():
            continue
        if look.image:
            uvs = uvs_for(mesh, look)[corners]
            found += [slot] if uvs.min() < -1e-4 or uvs.max() > 1 + 1e-4 else []
        elif shaders.flat_uv_map(material) is None:
            found.append(slot)
    return found


def needs_mesh(exporting: ExportContext, scene_mesh: SceneMesh) -> bool:
    return bool(baked_on_mesh(exporting, scene_mesh))
