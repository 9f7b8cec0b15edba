"""Builds a material for each of a Quake model's skins, or for an image from its folder."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bpy.types import Image, Material

from oldbones import Error, _parts, _textures

from ...blender.nodes import add_node, image_nodes, surface_of
from ...importer import materials
from ...importer.context import ImportContext
from ...scene import images
from ...scene.materials import new_material


def _likeliest(importing: ImportContext) -> Path | None:
    return _textures.likeliest_skin(importing.resolver, importing.model.name)


def _loaded(importing: ImportContext, path: Path | None) -> list[Image]:
    """Returns the skin as today's engines show it. Like them, it passes over a damaged twin."""
    for twin in _textures.twins_of(importing.resolver, path) if path else ():
        if path and path not in importing.images:
            with suppress(Error, RuntimeError):
                importing.images[path] = images.with_twin(path, twin)
    return materials.loaded(importing, path)


def _build(importing: ImportContext, material: _parts.Material, first: bool) -> Material:
    shown = [materials.embedded(importing, index) for index in material.images.tolist()]
    if not shown:
        path = _textures.find(importing.resolver, material.texture)
        if not path:
            path = _likeliest(importing) if first else None
            instead = f", so {path.name} is shown" if path else ""
            importing.warnings.append(f'the texture "{material.texture}" was not found{instead}')
        shown = _loaded(importing, path)
    palettes = [importing.document.images[index].palette for index in material.images]
    holes = any(len(palette) and palette[:, 3].min() < 255 for palette in palettes)
    built = new_material(material.name, shown, material.image_ends.tolist(), importing.fps, holes)
    materials.describe(importing, built, material)
    return built


def show_glow(importing: ImportContext, material: Material, skin: Path | None) -> None:
    """Lets an MD3's material emit the fullbright layer of its skin, if that has one."""
    path = _textures.glow_of(importing.resolver, skin) if skin and image_nodes(material) else None
    for image in materials.loaded(importing, path):
        tree, shown = material.node_tree, material.node_tree.nodes.active
        node, inputs = add_node(tree, "ShaderNodeTexImage", 2, 1), surface_of(tree).inputs
        node.image, tree.nodes.active = image, shown
        tree.links.new(node.outputs["Color"], inputs["Emission Color"])
        inputs["Emission Strength"].default_value = 1


def new_preview(image: Image) -> Material:
    """Makes a material for a skin that the model does not name."""
    material = new_material(Path(image.name).stem, [image], [], 1)
    material.oldbones.listed = False
    return material


def copy_of(material: Material, name: str) -> Material:
    """Returns a new skin that looks like the material, but has its own images."""
    copy = material.copy()
    copy.name, copy.oldbones.record, copy.oldbones.texture = name, "", ""
    for node in (
        each for each in image_nodes(copy) if each.image.size[0] and each.id_data == copy.node_tree
    ):
        if part := images.read(node.image, None):
            node.image = images.from_part(replace(part, name=name, origin=_parts.NONE))
    return copy


def build_all(importing: ImportContext) -> list[Material]:
    skins = importing.model.materials
    if skins:
        return [_build(importing, material, index == 0) for index, material in enumerate(skins)]
    path = _likeliest(importing)
    instead = (
        f", so {path.name} is shown; the sidebar offers the folder's other images" if path else ""
    )
    importing.warnings.append(f"it names no skin{instead}")
    return [new_preview(image) for image in _loaded(importing, path)]
