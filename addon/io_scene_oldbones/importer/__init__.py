"""Builds scene data from a document, whatever its format."""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Collection, Context

from oldbones import Error, _borrowing, _core, _files, _layout, _parts, _slots
from oldbones._errors import about, printable
from oldbones._loading import Source

from ..scene import models, playback, preferences, registry, settings, sources, stored, whole_model
from ..scene.clips import scene_fps
from ..scene.models import SceneModel
from ..scene.names import displayable
from . import armature, borrowed_meshes, clips, meshes, onto_rig, rollback, standalone_clip
from .context import ImportContext, Options

__all__ = ["Options", "import_file", "import_for"]

_USUAL_FPS = 30


def _chosen(document: _parts.Document, handle: _core.Handle, wanted: str) -> list[int]:
    names = [displayable(model.name) for model in document.models]
    # A name may itself hold a comma.
    chosen = (wanted,) if wanted in names else models.names_in(wanted)
    chosen = tuple(name if name in names else _slots.spelt_out(handle, name) for name in chosen)
    for name in chosen:
        if name not in names:
            raise Error(f'it has no model "{name}"; it has: {printable(", ".join(names))}')
    is_companion = [
        model.name for model in document.models if model.is_companion and names[0] in chosen
    ]
    return [
        index for index, name in enumerate(names) if name in (*chosen, *is_companion) or not chosen
    ]


def _new_collection(importing: ImportContext, source: bpy.types.Palette) -> Collection:
    collection = bpy.data.collections.new(displayable(importing.model.name))
    collection.oldbones.source = source
    stored.guard_pointers(collection)
    model, format = importing.model, importing.document.format
    record = stored.ModelRecord(place=importing.location, format=format, unit=importing.unit)
    importing.remember(
        collection, model, record | {"wraps": model.wraps, "aside": model.is_companion}
    )
    settings.write(collection, importing.model.attributes)
    return collection


def _build(imports: list[ImportContext], source: bpy.types.Palette) -> list[SceneModel]:
    first = imports[0]
    offsets = _layout.offsets(first.handle, first.document, [each.index for each in imports])
    for importing in imports:
        if importing.index in offsets:
            x, y = (offsets[importing.index] * importing.unit).astype(np.float32).tolist()
            importing.location = (x, y, 0.0)
        importing.collection = _new_collection(importing, source)
        is_companion = importing.model.is_companion and importing is not imports[0]
        parent = imports[0].collection if is_companion else importing.context.scene.collection
        parent.children.link(importing.collection)
    armature.build_all(imports)
    game = registry.game_of(first.document.format)
    for importing in imports:
        importing.materials = game.build_materials(importing)
    meshes.build_all(imports)
    for importing in imports:
        if game.finish_import:
            game.finish_import(importing)
        clips.build_all(importing, SceneModel.of(importing.collection))
    by_index = {importing.index: importing for importing in imports}
    for importing in imports:
        if importing.model.origin != _parts.NONE:
            borrowed_meshes.show(importing, by_index)
    return [SceneModel.of(importing.collection) for importing in imports]


def _build_chosen(first: ImportContext, source: Source) -> list[SceneModel]:
    """Builds the chosen models, and hidden beside them those that they borrow meshes from."""
    chosen = _chosen(first.document, first.handle, first.options.models)
    mesh_sources = _borrowing.sources(first.handle, chosen)
    if not first.document.models:
        # An empty collection stands for the file, which may still hold sounds or sprites.
        first.warnings.append("it holds no models")
        first.document.models, chosen = [_parts.Model(name=source.path.stem)], [0]
    imports = [replace(first, index=index) for index in chosen + mesh_sources]
    built = _build(imports, sources.keep_source(source))
    for item in (item for model in built[len(chosen) :] for item in model.objects):
        borrowed_meshes.hide(item)
    return built


def import_file(
    context: Context, path: Path, options: Options, fits_range: bool = True
) -> tuple[list[SceneModel], list[str]]:
    """Returns the models and the warnings. A failure leaves the scene as it was."""
    source = Source.at(path, options.search)
    handle, said = source.read_game()
    warnings: list[str] = [*said]
    return import_document(context, source, handle, options, warnings, fits_range), warnings


def import_document(
    context: Context,
    source: Source,
    handle: _core.Handle,
    options: Options,
    warnings: list[str],
    fits_range: bool = True,
) -> list[SceneModel]:
    with about(source.path), rollback.on_failure(context) as undo:
        document = _core.to_parts(handle)
        flags = document.models[0].attributes if document.models else {}
        host = None
        if "joins_rig" in flags and (
            found := onto_rig.find_host(context, source, document, options)
        ):
            host, handle, document, warnings[:] = found
        if "needs_rig" in flags and "joins_rig" not in flags:
            return [standalone_clip.put(context, document, options, warnings, undo)]
        sets_fps = options.set_fps and not any(action.users for action in bpy.data.actions)
        first = ImportContext(
            context=context,
            path=source.path,
            handle=handle,
            document=document,
            file_id=_files.fingerprint(source.data),
            options=options,
            fps=_USUAL_FPS if sets_fps else scene_fps(context.scene),
            warnings=warnings,
        )
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        if host:
            rollback.note_rig(undo, host.rig)
            onto_rig.join(first, host)
            return [host]
        built = _build_chosen(first, source)
        if sets_fps:
            context.scene.render.fps, context.scene.render.fps_base = _USUAL_FPS, 1
        whole_model.select_imported(context, built[0])
        if fits_range and built[0].action:
            playback.fit_frame_range(context, built[0].action)
        return built


def import_for(
    context: Context, host: SceneModel, path: Path
) -> tuple[list[SceneModel], list[str]]:
    """Imports a file that goes with another model, such as its weapon, at that model's scale.

    The frame range stays that of the host's clip.
    """
    unit, search = host.unit if host.record else 0, preferences.search_folders(context)
    options = Options(metres_per_unit=unit, set_fps=False, search=search)
    return import_file(context, path, options, fits_range=False)
