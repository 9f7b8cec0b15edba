"""Builds a Cal3D material, with its first map."""

from bpy.types import Material

from oldbones import _parts, _textures

from ...blender.nodes import image_nodes
from ...importer import materials
from ...importer.context import ImportContext
from ...scene.materials import new_material


def build(importing: ImportContext, part: _parts.Material) -> Material:
    path = _textures.find(importing.resolver, part.texture)
    if part.texture and not path:
        importing.warnings.append(f'the texture "{part.texture}" was not found')
    built = new_material(part.name, materials.loaded(importing, path), [], importing.fps)
    for node in image_nodes(built):
        node.interpolation = "Linear"
    built.use_backface_culling = False  # A cape has only one layer of faces.
    materials.describe(importing, built, part)
    return built
