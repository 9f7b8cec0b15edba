"""Builds a material for each of a Quake model's skins, or for an image from its folder."""

from pathlib import Path

from bpy.types import Image, Material

from oldbones import _parts, _textures

from ...importer import materials
from ...importer.context import ImportContext
from ...scene.materials import new_material


def _likeliest(importing: ImportContext) -> Path | None:
    return next(iter(_textures.in_folder(importing.resolver, importing.model.name)), None)


def _build(importing: ImportContext, material: _parts.Material, first: bool) -> Material:
    images = [materials.embedded(importing, index) for index in material.images.tolist()]
    if not images:
        path = _textures.find(importing.resolver, material.texture)
        if not path:
            path = _likeliest(importing) if first else None
            instead = f", so {path.name} is shown" if path else ""
            importing.warnings.append(f'the texture "{material.texture}" was not found{instead}')
        images = materials.loaded(importing, path)
    palettes = [importing.document.images[index].palette for index in material.images]
    holes = any(len(palette) and palette[:, 3].min() < 255 for palette in palettes)
    built = new_material(material.name, images, material.image_ends.tolist(), importing.fps, holes)
    materials.describe(importing, built, material)
    return built


def new_preview(image: Image) -> Material:
    """Makes a material for a skin that the model does not name."""
    material = new_material(Path(image.name).stem, [image], [], 1)
    material.oldbones.listed = False
    return material


def build_all(importing: ImportContext) -> list[Material]:
    skins = importing.model.materials
    if skins:
        return [_build(importing, material, index == 0) for index, material in enumerate(skins)]
    path = _likeliest(importing)
    instead = (
        f", so {path.name} is shown; the sidebar offers the folder's other images" if path else ""
    )
    importing.warnings.append(f"it names no skin{instead}")
    return [new_preview(image) for image in materials.loaded(importing, path)]
