"""Builds an MD3's materials, of which each surface has one for each skin, and shows a skin."""

import numpy as np
from bpy.types import Material, Object

from oldbones import _parts, _textures
from oldbones._errors import printable
from oldbones._messages import about_part

from ...blender import bulk
from ...blender.nodes import image_nodes
from ...importer import materials
from ...importer.context import ImportContext
from ...scene import stored
from ...scene.materials import new_material
from ...scene.models import SceneModel
from .materials import show_glow


def build_material(importing: ImportContext, part: _parts.Material) -> Material:
    resolver = importing.resolver
    path = _textures.find(resolver, part.texture) or _textures.of_surface(resolver, part)
    if part.texture and not path:
        text = f'the texture "{printable(part.texture)}" was not found'
        importing.warnings.append(about_part("texture-missing", "material", part.name, text))
    built = new_material(part.name, materials.loaded(importing, path), [], importing.fps)
    for node in image_nodes(built):
        node.interpolation = "Linear"
    show_glow(importing, built, path)
    materials.describe(importing, built, part, {"surface": int(part.attributes["surface"][0])})
    return built


def _surface_of(material: Material | None) -> int | None:
    return stored.material_record(material).get("surface") if material else None


def add_skin_slots(importing: ImportContext) -> None:
    """Gives each mesh a slot for the further skins of its surfaces. The first gets the rest."""
    homes = {_surface_of(m): item for item in importing.meshes for m in item.data.materials}
    placed = {material for item in importing.meshes for material in item.data.materials}
    for material in (each for each in importing.materials if each not in placed):
        homes.get(_surface_of(material), importing.meshes[0]).data.materials.append(material)


def _slots_by_surface(item: Object) -> dict[int | None, list[int]]:
    found: dict[int | None, list[int]] = {}
    for index, slot in enumerate(item.material_slots):
        found.setdefault(_surface_of(slot.material), []).append(index)
    return found


def show_skin(model: SceneModel, item: Object, index: int) -> bool:
    """Shows the skin of that slot on all surfaces. Returns False for a slot of no surface."""
    surfaces, surface = _slots_by_surface(item), _surface_of(item.material_slots[index].material)
    if surface is None or None in surfaces:
        return False
    skin = surfaces[surface].index(index)
    for each in model.meshes:
        shown = bulk.get(each.data.polygons, "material_index", np.int32)
        for own, slots in _slots_by_surface(each).items():
            if own is not None:
                shown[np.isin(shown, slots)] = slots[skin if skin < len(slots) else 0]
        bulk.put(each.data.polygons, "material_index", shown, np.int32)
        each.data.update()
    item.active_material_index = index
    return True
