"""Imported models, which take their file's values for all that was not edited."""

from dataclasses import replace

from oldbones import _parts

from .. import settings, stored
from ..models import SceneModel
from ..to_blender import dressing
from . import clips, for_file, materials, meshes
from .gathering import Gathering


def is_as_imported(gathering: Gathering) -> bool:
    """A model of vertex frames that has gained meshes, bones or modifiers must be baked anew."""
    model = gathering.scene_model
    if not model.record or gathering.options.clip_source != "ACTIONS":
        return False
    plain = not model.rig and len(model.meshes) == 1 and not meshes.is_modified(model.meshes[0])
    return plain or not model.record["wraps"] or bool(gathering.base_model.nodes)


def _report_the_rest(gathering: Gathering) -> None:
    rig, warn = gathering.scene_model.rig, gathering.warnings.append
    for item in gathering.scene_model.objects:
        shows_a_node = item.type == "LIGHT" and stored.recall(item.data)
        if item != rig and item.type != "MESH" and not shows_a_node:
            warn(f'"{item.name}" is no mesh, and is not exported; a node is a bone')
    if rig and rig.scale[:] != (1, 1, 1):
        warn(f'the scale of the object "{rig.name}" is not exported; apply it')


def gather(gathering: Gathering) -> _parts.Model:
    scene_model, base = gathering.scene_model, gathering.base_model
    model = replace(base, name=scene_model.name, nodes=gathering.skeleton.nodes)
    if scene_model.collection:
        model.name = gathering.name_of(scene_model.collection)
        model.attributes = settings.read(scene_model.collection, base.attributes)
    model.materials, slots = materials.gather_all(gathering, scene_model.meshes, not base.wraps)
    shaped = [meshes.gather(gathering, item, slots, True) for item in scene_model.meshes]
    model.meshes = [for_file.convert(gathering, mesh) for mesh in shaped]
    model.clips = clips.gather_all(gathering, shaped)
    _report_the_rest(gathering)
    return model


def gather_all(first: Gathering, scene_models: list[SceneModel]) -> list[_parts.Model]:
    return [
        gather(
            first
            if model is first.scene_model
            else Gathering(first.scene, model, first.options, first.folder, first)
        )
        for model in scene_models
    ]


def _in_scene(first: Gathering) -> dict[int, SceneModel]:
    """The models of its file, by their origins."""
    found = {first.base_model.origin: first.scene_model}
    for collection in first.scene.collection.children_recursive:
        if collection.oldbones.source == first.scene_model.source:
            found.setdefault(stored.recall(collection)["origin"], SceneModel.of(collection))
    return found


def _as_they_are(first: Gathering, origins: list[int]) -> list[_parts.Model]:
    """Those that are not in the scene stay as they were."""
    present = _in_scene(first)
    edited = gather_all(first, [present[origin] for origin in origins if origin in present])
    by_origin = {part.origin: part for part in edited}
    return [
        by_origin.get(origin) or first.base.document.models[origin]
        for origin in origins
        if first.base
    ]


def whole_file(first: Gathering) -> list[_parts.Model]:
    if not first.base:
        return [gather(first)]
    present = _in_scene(first).items()
    removed = {origin for origin, m in present if m.collection and m.collection.oldbones.remove}
    origins = range(len(first.base.document.models))
    return _as_they_are(first, [origin for origin in origins if origin not in removed])


def lenders(first: Gathering, parts: list[_parts.Model]) -> list[_parts.Model]:
    """The other models of its file that these borrow from."""
    origins = [part.origin for part in parts if part.origin >= 0]
    found = dressing.lenders(first.base.handle, origins, True) if first.base else []
    return _as_they_are(first, found) if found else []
