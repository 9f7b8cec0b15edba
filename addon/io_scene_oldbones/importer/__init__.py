"""Builds scene data from a document, whatever its format."""

from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Collection, Context

from oldbones import Error, _core, _parts
from oldbones._errors import about, printable
from oldbones._loading import Source

from .. import games
from ..scene import models, playback, settings, sources, stored
from ..scene.clips import scene_fps
from ..scene.models import SceneModel
from ..scene.names import displayable
from . import armature, borrowed_meshes, clips, layout, meshes, onto_rig, rollback, standalone_clip
from .context import Building, Options

__all__ = ["Options", "import_file"]

_USUAL_FPS = 30


def _chosen(document: _parts.Document, wanted: str) -> list[int]:
    names = [displayable(model.name) for model in document.models]
    # A name may itself hold a comma.
    chosen = (wanted,) if wanted in names else models.names_in(wanted)
    for name in chosen:
        if name not in names:
            raise Error(f'it has no model "{name}"; it has: {printable(", ".join(names))}')
    aside = [model.name for model in document.models if model.aside and names[0] in chosen]
    return [index for index, name in enumerate(names) if name in (*chosen, *aside) or not chosen]


def _new_collection(building: Building, source: bpy.types.Palette) -> Collection:
    collection = bpy.data.collections.new(displayable(building.model.name))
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
            borrowed_meshes.dress(building, by_index)
    return [SceneModel.of(building.collection) for building in buildings]


def _build_chosen(first: Building, source: Source) -> list[SceneModel]:
    """With those that lend them meshes, which are hidden."""
    chosen = _chosen(first.document, first.options.models)
    lenders = borrowed_meshes.lenders(first.handle, chosen)
    if not first.document.models:
        # An empty collection stands for the file, which may still hold sounds or sprites.
        first.warnings.append("it holds no models")
        first.document.models, chosen = [_parts.Model(name=source.path.stem)], [0]
    buildings = [replace(first, index=index) for index in chosen + lenders]
    built = _build(buildings, sources.keep_source(source))
    for item in (item for model in built[len(chosen) :] for item in model.objects):
        borrowed_meshes.hide(item)
    return built


def import_file(
    context: Context, path: Path, options: Options
) -> tuple[list[SceneModel], list[str]]:
    """Returns the models and the warnings. A failure leaves the scene as it was."""
    source = Source.at(path, options.search)
    handle, warnings = source.read()
    return import_document(context, source, handle, options, warnings), warnings


def import_document(
    context: Context, source: Source, handle: _core.Handle, options: Options, warnings: list[str]
) -> list[SceneModel]:
    with about(source.path), rollback.on_failure(context) as undo:
        document = _core.unpack(handle)
        flags = document.models[0].attributes if document.models else {}
        host = onto_rig.host_of(context, document.models[0]) if "joins_rig" in flags else None
        if "needs_rig" in flags and "joins_rig" not in flags:
            return [standalone_clip.put(context, document, options, warnings, undo)]
        unanimated = not any(action.users for action in bpy.data.actions)
        takes_clock = unanimated and options.set_fps
        first = Building(
            context=context,
            path=source.path,
            handle=handle,
            document=document,
            file_id=stored.fingerprint(source.data),
            options=options,
            fps=_USUAL_FPS if takes_clock else scene_fps(context.scene),
            warnings=warnings,
        )
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        if host:
            rollback.note_rig(undo, host.rig)
            onto_rig.join(first, host)
            return [host]
        built = _build_chosen(first, source)
        if takes_clock:
            context.scene.render.fps, context.scene.render.fps_base = _USUAL_FPS, 1
        models.make_active(context, built[0])
        if unanimated and built[0].action:
            playback.fit_frame_range(context, built[0].action)
        return built
