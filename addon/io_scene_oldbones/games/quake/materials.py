"""A Quake model shows one of its skins, or any picture from its folder."""

from pathlib import Path

from bpy.types import Image, Material

from oldbones import _parts, _pictures

from ...importer import materials
from ...importer.context import Building
from ...scene.materials import new_material


def _likeliest(building: Building) -> Path | None:
    return next(iter(_pictures.in_folder(building.resolver, building.model.name)), None)


def _build(building: Building, material: _parts.Material, first: bool) -> Material:
    pictures = [materials.embedded(building, index) for index in material.images.tolist()]
    if not pictures:
        path = _pictures.find(building.resolver, material.texture)
        if not path:
            path = _likeliest(building) if first else None
            instead = f", so {path.name} is shown" if path else ""
            building.warnings.append(f'the picture "{material.texture}" was not found{instead}')
        pictures = materials.loaded(building, path)
    palettes = [building.document.images[index].palette for index in material.images]
    holes = any(len(palette) and palette[:, 3].min() < 255 for palette in palettes)
    built = new_material(material.name, pictures, material.image_ends.tolist(), building.fps, holes)
    materials.describe(building, built, material)
    return built


def new_preview(image: Image) -> Material:
    """For a skin that the model does not name."""
    material = new_material(Path(image.name).stem, [image], [], 1)
    material.oldbones.listed = False
    return material


def build_all(building: Building) -> list[Material]:
    skins = building.model.materials
    if skins:
        return [_build(building, material, index == 0) for index, material in enumerate(skins)]
    path = _likeliest(building)
    instead = (
        f", so {path.name} is shown; the sidebar offers the folder's other pictures" if path else ""
    )
    building.warnings.append(f"it names no skin{instead}")
    return [new_preview(image) for image in materials.loaded(building, path)]
