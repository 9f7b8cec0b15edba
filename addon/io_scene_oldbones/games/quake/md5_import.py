"""Builds an MD5's materials, and fits an .md5anim by itself to the selected armature."""

from dataclasses import replace

from bpy.types import Material

from oldbones import Error, _core, _parts, _textures
from oldbones._errors import printable
from oldbones._loading import Source
from oldbones._messages import about_part, coded
from oldbones._named import listing

from ...blender.nodes import image_nodes
from ...importer import materials
from ...importer.context import ImportContext
from ...scene import skeleton, stored
from ...scene.materials import new_material
from ...scene.models import SceneModel
from ...scene.names import displayable, name_of


def build_material(importing: ImportContext, part: _parts.Material) -> Material:
    shown = [materials.embedded(importing, index) for index in part.images.tolist()]
    path = None if shown else _textures.find(importing.resolver, part.texture)
    if part.texture and not (shown or path):
        text = f'the texture "{printable(part.texture)}" was not found'
        importing.warnings.append(about_part("texture-missing", "material", part.name, text))
    built = new_material(part.name, shown or materials.loaded(importing, path), [], importing.fps)
    for node in image_nodes(built) if path else ():
        node.interpolation = "Linear"
    materials.describe(importing, built, part)
    return built


def add_skin_slots(importing: ImportContext) -> None:
    """Gives the first mesh of each shader a slot for each of that shader's further skins."""
    first = {item.data.materials[0]: item for item in importing.meshes[::-1] if item.data.materials}
    item = None
    for material in importing.materials:
        # A shader's further skins follow its first.
        if material in first:
            item = first[material]
        elif item:
            item.data.materials.append(material)


def for_armature(source: Source, host: SceneModel, unit: float) -> tuple[_core.Handle, list[str]]:
    """Reads an animation with the armature's bones in place of its joints, which go by name."""
    handle, said = source.read()
    document = _core.to_parts(handle)
    part, own = document.models[0], skeleton.read(host.rig, unit, host.id, [])
    places = {name_of(bone, stored.recall(bone)): i for i, bone in enumerate(own.bones)}
    places = {bone.name: i for i, bone in enumerate(own.bones)} | places
    numbers = [places.get(n.name, places.get(displayable(n.name))) for n in part.nodes]
    lacking = [node.name for node, at in zip(part.nodes, numbers, strict=True) if at is None]
    if 2 * len(lacking) > len(numbers):
        raise Error(
            f'"{host.name}" lacks most of its joints: {listing(lacking)}; select the right '
            "armature, or nothing to import its own"
        )
    warnings: list[str] = [*said]
    if lacking:
        text = f'"{host.name}" lacks {listing(lacking)}, so those tracks are left out'
        warnings.append(coded("missing-nodes", text))
    for clip in part.clips:
        pairs = ((track, numbers[track.target]) for track in clip.tracks)
        clip.tracks = [replace(track, target=at) for track, at in pairs if at is not None]
    part.nodes = own.nodes
    return _core.to_handle(document), warnings
