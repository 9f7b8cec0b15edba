"""Builds a document from models in the scene, whatever the format. It changes nothing there."""

from collections.abc import Sequence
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

__all__ = ["Gathering", "Options", "encode_models", "export_file"]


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


def _models_of_its_file(first: Gathering) -> list[SceneModel]:
    found = {first.base_model.origin: first.scene_model}
    for collection in first.scene.collection.children_recursive if first.base else ():
        if collection.oldbones.source == first.scene_model.source:
            found.setdefault(stored.recall(collection)["origin"], SceneModel.of(collection))
    return list(found.values())


def _gather_all(first: Gathering, scene_models: list[SceneModel]) -> list[_parts.Model]:
    return [
        _gather_model(
            first
            if model is first.scene_model
            else Gathering(first.scene, model, first.options, first.folder, first)
        )
        for model in scene_models
    ]


def _whole_file(first: Gathering) -> list[_parts.Model]:
    """With the other models of its file. Those that are not in the scene stay as they were."""
    if not first.base:
        return [_gather_model(first)]
    present = [model for model in _models_of_its_file(first) if model.record["origin"] >= 0]
    removed = {m.record["origin"] for m in present if m.collection and m.collection.oldbones.remove}
    present = [model for model in present if model.record["origin"] not in removed]
    edited = {part.origin: part for part in _gather_all(first, present)}
    parts = first.base.document.models
    return [edited.get(part.origin, part) for part in parts if part.origin not in removed]


def _encode(
    first: Gathering, parts: list[_parts.Model], path: Path, source: Source | None = None
) -> tuple[dict[str, bytes], list[str]]:
    options, base = first.options, first.base
    document = _parts.Document(format=options.format, models=parts, images=first.images)
    with about(f'"{first.scene_model.name}"'):
        handle = _core.pack(document)
    source = source or (base.source if base else Source(path, b"", {}))
    files, warnings = _saving.encode(
        handle,
        base.handle if base and not options.fresh else None,
        options.format,
        path,
        options.for_writer,
        replace(source, search=options.search),
    )
    return first.copies | files, first.warnings + warnings


def encode_models(
    context: Context,
    scene_models: list[SceneModel],
    path: Path,
    options: Options,
    source: Source | None = None,
    attributes: Sequence[_parts.Attributes] = (),
) -> tuple[dict[str, bytes], list[str]]:
    """Only these models, which came from one file or from none, each with further attributes."""
    first = Gathering(context.scene, scene_models[0], options, path.parent)
    with about(f'"{scene_models[0].name}"'):
        parts = _gather_all(first, scene_models)
    for part, further in zip(parts, attributes, strict=False):
        part.attributes = part.attributes | further
    return _encode(first, parts, path, source)


def export_file(
    context: Context, scene_model: SceneModel, path: Path, options: Options
) -> list[str]:
    """Returns the warnings."""
    first = Gathering(context.scene, scene_model, options, path.parent)
    with about(f'"{scene_model.name}"'):
        parts = _whole_file(first)
    files, warnings = _encode(first, parts, path)
    _saving.write(path, files)
    return warnings
