"""Reads the scene for an export, and returns all that writing it needs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bpy.types import Context, Image

from oldbones import _core, _parts, _sampling
from oldbones._errors import about
from oldbones._formats import FORMATS
from oldbones._loading import Source
from oldbones._saving import Save

from ..scene.models import SceneModel
from . import clip_sources, imported, own_work, warnings
from .context import Base, ExportContext, Options

_FACINGS = {"X": 0, "Y": 1, "-X": 2, "-Y": 3}


@dataclass
class Export:
    save: Save
    clip_count: int
    #: This is the imported file, where the export is a new version of all of it.
    base: Base | None = None
    #: These are the names of that file's models that are not in the scene.
    absent: Collection[str] = ()
    #: These are the images that were imported from files of their own.
    textures: Collection[Image] = ()


def _writer_options(first: ExportContext, own: bool) -> _parts.Attributes:
    options, source = first.options, first.scene_model.format
    found = dict(options.for_writer)
    if options.forward in _FACINGS:
        found["facing"] = (_FACINGS[options.forward],)
    elif own and source:
        found["facing"] = (FORMATS[source].facing,)
    return found


def _prepare_save(
    first: ExportContext,
    parts: list[_parts.Model],
    path: Path,
    own: bool,
    chosen: _parts.Attributes,
    source: Source | None = None,
) -> Save:
    options, base = first.options, first.base
    format = "" if own else first.scene_model.format
    document = _parts.Document(
        format=format, metres_per_unit=first.metres_per_unit, models=parts, images=first.images
    )
    reduces = own and FORMATS[options.format].sparse_keys
    handle = _sampling.with_fewer_keys(document) if reduces else _core.to_handle(document)
    source = source or (base.source if base else Source(path, b"", {}))
    return Save(
        handle,
        base.handle if base and not options.fresh else None,
        options.format,
        path,
        _writer_options(first, own) | chosen,
        source._replace(search=options.search),
        first.warnings,
        list(first.copies.values()),
        options.writes_textures,
    )


def _chosen_clips(first: ExportContext, part: _parts.Model) -> _parts.Attributes:
    names = [clip.name for clip in part.clips]
    wanted = first.options.clips
    return {"clips": tuple(clip_sources.positions_of(names, wanted))} if wanted else {}


def read_models(
    context: Context,
    scene_models: list[SceneModel],
    path: Path,
    options: Options,
    source: Source | None = None,
    attributes: Sequence[_parts.Attributes] = (),
) -> Export:
    """Reads only these models, each with further attributes. They are of one file, or of none."""
    first = ExportContext(context.scene, scene_models[0], options, path.parent)
    own = not imported.is_as_imported(first)
    if own and FORMATS[options.format].vertex_frames == "ALL":
        # All images are drawn into one skin, so the unchanged ones are needed too.
        first.options = replace(options, textures="ALL")
    with about(f'"{scene_models[0].name}"'):
        parts = [own_work.read(first)] if own else imported.read_all(first, scene_models)
        if own:
            warnings.report_own_work(first)
        for part, further in zip(parts, attributes, strict=False):
            part.attributes = part.attributes | further
        chosen = {} if own else _chosen_clips(first, parts[0])
        count = len(options.clips) or sum(len(part.clips) for part in parts)
        if first.is_foreign and not own:
            # It may borrow the meshes of others.
            chosen["models"] = tuple(range(len(parts)))
            parts += imported.mesh_sources(first, parts)
    save = _prepare_save(first, parts, path, own, chosen, source)
    return Export(save, count, textures=first.file_images)


def read_file(context: Context, scene_model: SceneModel, path: Path, options: Options) -> Export:
    """Reads the model. On its way back into its own game it brings all that its file held."""
    if scene_model.game != FORMATS[options.format].game:
        return read_models(context, [scene_model], path, options)
    first = ExportContext(context.scene, scene_model, options, path.parent)
    if not imported.is_as_imported(first):
        return replace(read_models(context, [scene_model], path, options), base=first.base)
    with about(f'"{scene_model.name}"'):
        parts, absent = imported.whole_file(first)
        own = [part for part in parts if part.origin == first.base_model.origin][:1]
        chosen = _chosen_clips(first, own[0]) if own else {}
    if chosen:
        chosen["models"] = (next(i for i, part in enumerate(parts) if part is own[0]),)
    count = len(options.clips) or sum(not c.inherited for part in parts for c in part.clips)
    save = _prepare_save(first, parts, path, False, chosen)
    return Export(save, count, first.base, absent, first.file_images)
