"""Builds scene data from a document, whatever its format."""

from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Collection, Context

from oldbones import Error, _core, _files, _parts
from oldbones._errors import about, printable

from .. import games, models, playback, stored
from ..models import SceneModel
from . import armature, clips, materials, meshes
from .building import Building, Options

__all__ = ["Options", "import_file"]

_USUAL_FPS = 30


def _chosen(document: _parts.Document, wanted: str) -> list[int]:
    names = [stored.shown(model.name) for model in document.models]
    # A name may itself hold a comma.
    chosen = (
        [wanted]
        if wanted in names
        else [name.strip() for name in wanted.split(",") if name.strip()]
    )
    for name in chosen:
        if name not in names:
            raise Error(f'it has no model "{name}"; it has: {printable(", ".join(names))}')
    return [index for index, name in enumerate(names) if name in chosen or not chosen]


def _new_collection(building: Building, source: bpy.types.Palette) -> Collection:
    collection = building.keep(bpy.data.collections.new(stored.shown(building.model.name)))
    collection.oldbones.source = source
    building.remember(
        collection,
        building.model,
        origin=building.index,
        format=building.document.format,
        unit=building.unit,
        wraps=building.model.wraps,
    )
    games.show_attributes(collection, building.model.attributes)
    building.context.scene.collection.children.link(collection)
    return collection


def _build(buildings: list[Building], source: bpy.types.Palette) -> list[SceneModel]:
    for building in buildings:
        building.collection = _new_collection(building, source)
    armature.build_all(buildings)
    built = []
    for building in buildings:
        slots = materials.build_all(building)
        objects = [meshes.build(building, mesh, slots) for mesh in building.model.meshes]
        built.append(SceneModel.of(building.collection))
        clips.build_all(building, built[-1], objects)
    return built


def import_file(
    context: Context, path: Path, options: Options
) -> tuple[list[SceneModel], list[str]]:
    """Returns the models and the warnings. A failure leaves nothing behind."""
    data = _files.read(path)
    with about(path):
        handle, warnings = _core.read(data, path.name)
    return import_document(context, path, data, handle, options, warnings), warnings


def import_document(
    context: Context,
    path: Path,
    data: bytes,
    handle: _core.Handle,
    options: Options,
    warnings: list[str],
) -> list[SceneModel]:
    with about(path):
        document = _core.unpack(handle)
        chosen = _chosen(document, options.models)
    unanimated = not any(action.users for action in bpy.data.actions)
    takes_clock = unanimated and options.set_fps
    first = Building(
        context=context,
        path=path.absolute(),
        handle=handle,
        document=document,
        file_id=stored.fingerprint(data),
        options=options,
        fps=_USUAL_FPS if takes_clock else models.scene_fps(context.scene),
        warnings=warnings,
    )
    try:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        source = first.keep(stored.keep_source(first.path, data))
        with about(path):
            built = _build([replace(first, index=index) for index in chosen], source)
    except BaseException:
        bpy.data.batch_remove(first.created)
        raise
    if takes_clock:
        context.scene.render.fps, context.scene.render.fps_base = _USUAL_FPS, 1
    if built:
        models.make_active(context, built[0])
        if unanimated and built[0].action:
            playback.fit_frame_range(context, built[0].action)
    return built
