"""Builds scene data from a document, whatever its format."""

from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Collection, Context

from oldbones import Error, _core, _parts
from oldbones._errors import about, printable
from oldbones._loading import Source

from .. import games, models, playback, settings, stored
from ..models import SceneModel
from . import armature, clips, dressing, joining, layout, lone_clip, meshes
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
    aside = [model.name for model in document.models if model.aside and names[0] in chosen]
    return [index for index, name in enumerate(names) if name in chosen + aside or not chosen]


def _new_collection(building: Building, source: bpy.types.Palette) -> Collection:
    collection = building.keep(bpy.data.collections.new(stored.shown(building.model.name)))
    collection.oldbones.source = source
    stored.guard_pointers(collection)
    building.remember(
        collection,
        building.model,
        origin=building.model.origin,
        place=building.place,
        format=building.document.format,
        unit=building.unit,
        wraps=building.model.wraps,
        aside=building.model.aside,
    )
    settings.show(collection, building.model.attributes)
    return collection


def _build(buildings: list[Building], source: bpy.types.Palette) -> list[SceneModel]:
    layout.spread(buildings)
    for building in buildings:
        building.collection = _new_collection(building, source)
        aside = building.model.aside and building is not buildings[0]
        parent = buildings[0].collection if aside else building.context.scene.collection
        parent.children.link(building.collection)
    armature.build_all(buildings)
    for building in buildings:
        game = games.of_format(building.document.format)
        building.materials = game.build_materials(building)
        objects = [meshes.build(building, mesh) for mesh in building.model.meshes]
        building.meshes = objects
        game.finish_import(building, objects)
        clips.build_all(building, SceneModel.of(building.collection), objects)
    by_index = {building.index: building for building in buildings}
    for building in buildings:
        if building.model.origin != _parts.NONE:
            dressing.dress(building, by_index)
    return [SceneModel.of(building.collection) for building in buildings]


def import_file(
    context: Context, path: Path, options: Options
) -> tuple[list[SceneModel], list[str]]:
    """Returns the models and the warnings. A failure leaves nothing behind."""
    source = Source.at(path, options.search)
    handle, warnings = source.read()
    return import_document(context, source, handle, options, warnings), warnings


def import_document(
    context: Context, source: Source, handle: _core.Handle, options: Options, warnings: list[str]
) -> list[SceneModel]:
    path = source.path
    with about(path):
        document = _core.unpack(handle)
        flags = document.models[0].attributes if document.models else {}
        host = joining.host_of(context, document.models[0]) if "joins_rig" in flags else None
        if "needs_rig" in flags and "joins_rig" not in flags:
            return [lone_clip.put(context, document, options, warnings)]
        chosen = _chosen(document, options.models)
        lenders = dressing.lenders(handle, chosen)
    if not document.models:
        # An empty collection stands for the file, which may still hold sounds or sprites.
        warnings.append("it holds no models")
        document.models, chosen = [_parts.Model(name=path.stem)], [0]
    unanimated = not any(action.users for action in bpy.data.actions)
    takes_clock = unanimated and options.set_fps
    first = Building(
        context=context,
        path=path,
        handle=handle,
        document=document,
        file_id=stored.fingerprint(source.data),
        options=options,
        fps=_USUAL_FPS if takes_clock else models.scene_fps(context.scene),
        warnings=warnings,
    )
    try:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        if host:
            with about(path):
                joining.join(first, host)
            return [host]
        block = first.keep(stored.keep_source(source))
        with about(path):
            built = _build([replace(first, index=index) for index in chosen + lenders], block)
        for item in (item for model in built[len(chosen) :] for item in model.objects):
            dressing.hide(item)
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
