"""Builds a document from models in the scene, whatever the format. It changes nothing there."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Context

from oldbones import _core, _parts, _saving
from oldbones._errors import about
from oldbones._loading import Source

from .. import settings, stored
from ..models import SceneModel
from . import clips, for_file, materials, meshes
from .gathering import Gathering, Options

__all__ = ["Gathering", "Options", "export_file", "gather"]


def _report_the_rest(gathering: Gathering) -> None:
    rig, warn = gathering.scene_model.rig, gathering.warnings.append
    for item in gathering.scene_model.objects:
        shows_a_node = item.type == "LIGHT" and stored.recall(item.data)
        if item != rig and item.type != "MESH" and not shows_a_node:
            warn(f'"{item.name}" is no mesh, and is not exported; a node is a bone')
    if rig and rig.scale[:] != (1, 1, 1):
        warn(f'the scale of the object "{rig.name}" is not exported; apply it')
    for bone in rig.pose.bones if rig else ():
        if bone.constraints:
            warn(f'the constraints of "{bone.name}" are not exported; bake them')


def _gather_model(gathering: Gathering) -> _parts.Model:
    scene_model, base = gathering.scene_model, gathering.base_model
    model = replace(base, name=scene_model.name, nodes=gathering.skeleton.nodes)
    if scene_model.collection:
        model.name = gathering.name_of(scene_model.collection)
        model.attributes = settings.read(scene_model.collection, base.attributes)
    model.materials, slots = materials.gather_all(gathering)
    shaped = [meshes.gather(gathering, item, slots) for item in scene_model.meshes]
    model.meshes = [for_file.convert(gathering, mesh) for mesh in shaped]
    model.clips = clips.gather_all(gathering, shaped)
    _report_the_rest(gathering)
    return model


def _models_of_its_file(first: Gathering) -> list[Gathering]:
    own = first.scene_model.collection
    found = {first.base_model.origin: first}
    for collection in first.scene.collection.children_recursive if first.base else ():
        same_file = own and collection.oldbones.source == own.oldbones.source
        if same_file and stored.recall(collection)["origin"] not in found:
            other = Gathering(
                first.scene, SceneModel.of(collection), first.options, first.folder, first.base
            )
            other.warnings, other.images, other.copies = first.warnings, first.images, first.copies
            found[other.base_model.origin] = other
    return list(found.values())


def gather(gathering: Gathering) -> _parts.Document:
    """With the other models of its file. Those that are not in the scene stay as they were."""
    parts = list(gathering.base.document.models) if gathering.base else [gathering.base_model]
    for each in _models_of_its_file(gathering):
        parts[max(each.base_model.origin, 0)] = _gather_model(each)
    return _parts.Document(format=gathering.options.format, models=parts, images=gathering.images)


def export_file(
    context: Context, scene_model: SceneModel, path: Path, options: Options
) -> list[str]:
    """Returns the warnings."""
    gathering = Gathering(context.scene, scene_model, options, path.parent)
    with about(f'"{scene_model.name}"'):
        handle = _core.pack(gather(gathering))
    base = gathering.base
    source = replace(base.source if base else Source(path, b"", {}), search=options.search)
    reused = base.handle if base and not options.fresh else None
    warnings = _saving.save(
        handle, reused, options.format, path, options.for_writer, gathering.copies, source
    )
    return gathering.warnings + warnings
