"""Builds a material from a mesh's bitmap, its MTR file and the texture's TXI file."""

from pathlib import Path
from typing import Any

from bpy.types import Image, Material

from oldbones import Error, _core, _files, _mtr, _parts, _textures

from ....blender.nodes import surface_of
from ....importer import materials
from ....importer.context import ImportContext
from ....scene import stored
from ....scene.materials import new_material
from ..nodes.display import FADE, GLOW
from . import plt
from .graph import Graph, normals_group

# This colour stands in for a texture that was not found.
_MISSING = (0.35, 0.35, 0.35)
# A height map is shown as bumps of so many metres.
_BUMPS = 0.02
_NORMALS, _SPECULAR, _ROUGHNESS, _HEIGHT, _GLOW = range(1, 6)


def _read(importing: ImportContext, name: str) -> bytes | None:
    """Returns an MTR or TXI file, if there is one."""
    path = importing.resolver.find(name) if not name.startswith(".") else None
    try:
        return _files.read(path) if path else None
    except Error as error:
        importing.warnings.append(str(error))
        return None


def _find(importing: ImportContext, name: str) -> Path | None:
    path = _textures.find(importing.resolver, name) if name else None
    missing = f'the texture "{name}" was not found; put it beside the model or in a search folder'
    if name and not path and missing not in importing.warnings:
        importing.warnings.append(missing)
    return path


def _image(importing: ImportContext, path: Path | None, is_data: bool = False) -> Image | None:
    for image in materials.loaded(importing, path):
        # Alpha is often reflectivity, so it must not darken the colours.
        image.alpha_mode = "CHANNEL_PACKED"
        if is_data:
            image.colorspace_settings.is_data = True
        return image
    return None


def _add_plt(importing: ImportContext, built: Material, path: Path) -> Any:
    """Returns the socket that has the PLT's colours, or None if it can't be read."""
    keys = (path / "shades", path / "layers")
    if keys[0] not in importing.images:
        try:
            data = _files.read(path)
            pair = plt.new_images(path.stem, plt.decode(str(path), data), path.name, data)
        except Error as error:
            importing.warnings.append(str(error))
            return None
        importing.images.update(zip(keys, pair, strict=True))
    found = _textures.palettes(importing.resolver).items()
    plt.set_palettes(built, {n: i for n, p in found for i in materials.loaded(importing, p)})
    return plt.add_nodes(built, (importing.images[keys[0]], importing.images[keys[1]])).outputs[0]


def _add_maps(graph: Graph, surface: Any, maps: dict[int, Image], glow: Any) -> None:
    def colour_of(slot: int) -> Any:
        return graph.add("TexImage", image=maps[slot]).outputs["Color"]

    def red_of(slot: int) -> Any:
        return graph.add("SeparateColor", colour_of(slot)).outputs[0]

    normal = None
    if _NORMALS in maps:
        whole = graph.add("Group", colour_of(_NORMALS), node_tree=normals_group())
        normal = graph.add("NormalMap", 1, whole.outputs[0]).outputs[0]
    if _HEIGHT in maps:
        bump = graph.add("Bump", 1, _BUMPS)
        graph.feed(bump.inputs["Height"], red_of(_HEIGHT))
        if normal:
            graph.feed(bump.inputs["Normal"], normal)
        normal = bump.outputs[0]
    if normal:
        graph.feed(surface.inputs["Normal"], normal)
    for slot, socket in ((_SPECULAR, "Specular IOR Level"), (_ROUGHNESS, "Roughness")):
        if slot in maps:
            surface.inputs["Roughness"].default_value = 0.5
            graph.feed(surface.inputs[socket], red_of(slot))
    if _GLOW in maps:
        glow = graph.vector("ADD", glow, colour_of(_GLOW))
    graph.feed(surface.inputs["Emission Color"], glow)
    surface.inputs["Emission Strength"].default_value = 1


def _add_blending(built: Material, colour: Any, alpha: Any, hints: dict[str, str]) -> None:
    graph = Graph(built.node_tree)
    if "envmaptexture" in hints:
        alpha = 1.0
    elif hints.get("blending") == "punchthrough":
        alpha = graph.math("GREATER_THAN", alpha, 0.5)
    opacity = graph.math("SUBTRACT", 1, graph.of_object(FADE).outputs[2])
    alpha = graph.math("MULTIPLY", alpha, opacity)
    graph.feed(surface_of(graph.tree).inputs["Alpha"], alpha)
    if hints.get("blending") == "additive":
        layers = (graph.add("Emission", colour, alpha), graph.add("BsdfTransparent"))
        output = next(node for node in graph.tree.nodes if node.type == "OUTPUT_MATERIAL")
        both = graph.add("AddShader", *(layer.outputs[0] for layer in layers))
        graph.feed(output.inputs["Surface"], both.outputs[0])
        built.surface_render_method = "BLENDED"


def build(importing: ImportContext, material: _parts.Material) -> Material:
    mtr = _read(importing, f"{_mtr.stem_for(material)}.mtr")
    names = _mtr.textures_of(material, mtr or b"")
    first, *further = (_find(importing, name) for name in names)
    built = new_material(material.name, [], [], 1)
    graph, surface = Graph(built.node_tree), surface_of(built.node_tree)
    texture, alpha = None, 1.0
    is_layered = first is not None and first.suffix.lower() == ".plt"
    if first and is_layered:
        texture = _add_plt(importing, built, first)
    elif image := _image(importing, first):
        graph.tree.nodes.active = graph.add("TexImage", image=image)
        texture, alpha = graph.tree.nodes.active.outputs
    painted = graph.tree.nodes.active
    diffuse: Any = material.attributes.get("diffuse", (1, 1, 1))
    built.diffuse_color = (*diffuse, 1)
    colour = graph.vector("MULTIPLY", texture or (_MISSING if names[0] else (1, 1, 1)), diffuse)
    graph.feed(surface.inputs["Base Color"], colour)
    maps = {
        slot: image
        for slot, path in enumerate(further, 1)
        if (image := _image(importing, path, is_data=slot != _GLOW and path != first))
    }
    glow = graph.vector("MULTIPLY", colour, graph.of_object(GLOW).outputs["Color"])
    _add_maps(graph, surface, maps, glow)
    txi = _read(importing, f"{names[0]}.txi") or b""
    hints = _core.texture_keywords(txi)
    _add_blending(built, colour, alpha, hints)
    graph.tree.nodes.active = painted
    # An additive material draws none of its maps.
    found = [0] * bool(texture) + ([] if hints.get("blending") == "additive" else list(maps))
    record = stored.MaterialRecord(textures=names, found=found, is_layered=is_layered)
    if txi:
        record["txi"] = txi.decode("latin-1")
    if mtr is not None:
        record |= {"mtr_name": _mtr.stem_for(material), "mtr": mtr.decode("latin-1")}
    materials.describe(importing, built, material, record)
    return built
