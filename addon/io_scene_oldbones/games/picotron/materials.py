"""Builds the material that shows a bank of sprites."""

from bpy.types import Material

from oldbones import _parts

from ...blender.nodes import surface_of
from ...importer import materials
from ...importer.context import ImportContext
from ...scene.materials import new_material


def build(importing: ImportContext, part: _parts.Material) -> Material:
    """Returns an unlit material, so that a pixel has its palette's colour."""
    image = materials.embedded(importing, int(part.images[0]))
    material = new_material(part.name, [image], [], importing.fps, True)
    material.use_backface_culling = False
    tree = material.node_tree
    surface = surface_of(tree)
    tree.links.remove(surface.inputs["Base Color"].links[0])
    surface.inputs["Base Color"].default_value = (0, 0, 0, 1)
    surface.inputs["Emission Strength"].default_value = 1
    tree.links.new(tree.nodes.active.outputs["Color"], surface.inputs["Emission Color"])
    materials.describe(importing, material, part)
    return material
