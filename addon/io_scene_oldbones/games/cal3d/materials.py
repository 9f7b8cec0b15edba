"""Cal3D's materials: their settings, their panel, and how they are shown."""

from typing import TYPE_CHECKING

from bpy.types import Material

from . import panels, properties

if TYPE_CHECKING:
    from oldbones import _parts

    from ...importer.context import Building


def build(building: "Building", material: "_parts.Material") -> Material:
    from oldbones import _pictures

    from ...importer import materials
    from ...scene.materials import new_material

    path = _pictures.find(building.resolver, material.texture)
    if material.texture and not path:
        building.warnings.append(f'the picture "{material.texture}" was not found')
    pictures = materials.loaded(building, path)
    built = new_material(material.name, pictures, [], building.fps)
    for node in built.node_tree.nodes:
        if node.type == "TEX_IMAGE":
            node.interpolation = "Linear"
    built.use_backface_culling = False  # a cape is one sheet
    materials.describe(building, built, material)
    return built


CLASSES = (properties.OldbonesCal3dMaterial, panels.OLDBONES_PT_cal3d_material)
