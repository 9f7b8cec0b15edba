"""The material that shows a bank of sprites."""

from bpy.types import Material

from oldbones import _parts

from ...importer import materials
from ...importer.context import Building
from ...scene.materials import new_material


def build(building: Building, part: _parts.Material) -> Material:
    """Unlit, so that a pixel has its palette's colour."""
    sheet = materials.embedded(building, int(part.images[0]))
    material = new_material(part.name, [sheet], [], building.fps, True)
    material.use_backface_culling = False
    tree = material.node_tree
    surface = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    tree.links.remove(surface.inputs["Base Color"].links[0])
    surface.inputs["Base Color"].default_value = (0, 0, 0, 1)
    surface.inputs["Emission Strength"].default_value = 1
    tree.links.new(tree.nodes.active.outputs["Color"], surface.inputs["Emission Color"])
    materials.describe(building, material, part)
    return material
