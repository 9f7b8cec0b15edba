"""Reads the scene for an export, and returns all that writing it needs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpy.types import Context, Image

from oldbones import _core, _parts
from oldbones._errors import about
from oldbones._formats import FORMATS, are_kin
from oldbones._loading import Source
from oldbones._messages import as_messages
from oldbones._saving import Save

from ..blender.steps import Steps
from ..scene import registry
from ..scene.models import SceneModel
from . import clip_sources, source_file
from .context import Base, ExportContext, Options

_FACINGS = {"X": 0, "Y": 1, "-X": 2, "-Y": 3}


@dataclass
class Export:
    model: SceneModel
    save: Save
    clip_count: int
    #: This is the imported file, where the export is a new version of all of it.
    base: Base | None = None
    #: These are the names of that file's models that are not in the scene.
    absent: Collection[str] = ()
    #: These are the images that were imported from files of their own.
    textures: Collection[Image] = ()
    #: These were baked into others, and the scene still needs their files.
    spared: Collection[Image] = ()
    #: These models go with it, and back into the files that they came from.
    along: Sequence["Export"] = ()


def _prepare_save(
    first: ExportContext,
    parts: list[_parts.Model],
    path: Path,
    chosen: _parts.Attributes,
    source: Source | None = None,
) -> Save:
    options, base, model = first.options, first.base, first.scene_model
    # A model that came from no file is of no game yet, and the writer converts it. glTF's
    # writer converts nothing, and needs to know whose settings they are.
    format = model.format if model.is_imported or first.remasters else ""
    read = base and not first.is_foreign and registry.game_of(format).read_contents
    document = _parts.Document(
        format=format,
        metres_per_unit=first.metres_per_unit,
        models=parts,
        attributes=read(first) if read else {},
        images=first.images,
    )
    facing = {"facing": (_FACINGS[options.forward],)} if options.forward in _FACINGS else {}
    source = source or (base.source if base else Source(path, b"", {}))
    return Save(
        _core.to_handle(document),
        base.handle if base and not options.fresh else None,
        options.format,
        path,
        options.for_writer | facing | chosen,
        source._replace(search=options.search),
        as_messages(first.warnings),
        list(first.copies.values()),
        options.writes_textures,
        earlier=base.handle if base else None,
    )


def _chosen_clips(first: ExportContext, part: _parts.Model) -> _parts.Attributes:
    names = [clip.name for clip in part.clips]
    wanted = first.options.clips if first.scene_model.is_imported else ()
    return {"clips": tuple(clip_sources.positions_of(names, wanted))} if wanted else {}


def read_models(
    context: Context,
    scene_models: list[SceneModel],
    path: Path,
    options: Options,
    source: Source | None = None,
    attributes: Sequence[_parts.Attributes] = (),
) -> Steps[Export]:
    """Reads only these models, each with further attributes. They are of one file, or of none."""
    first = ExportContext(context.scene, scene_models[0], options, path)
    with about(f'"{scene_models[0].name}"'):
        parts = yield from source_file.read_all(first, scene_models)
        for part, further in zip(parts, attributes, strict=False):
            part.attributes = part.attributes | further
        chosen = _chosen_clips(first, parts[0])
        count = len(options.clips) or sum(len(part.clips) for part in parts)
        if first.is_foreign and first.base:
            # It may borrow the meshes of others.
            chosen["models"] = tuple(range(len(parts)))
            parts += yield from source_file.mesh_sources(first, parts)
    save = _prepare_save(first, parts, path, chosen, source)
    return Export(scene_models[0], save, count, textures=first.file_images, spared=first.spared)


def read_file(
    context: Context, scene_model: SceneModel, path: Path, options: Options
) -> Steps[Export]:
    """Reads the model. On its way back into its own game it brings all that its file held."""
    is_own = scene_model.is_imported and scene_model.game == FORMATS[options.format].game
    if not is_own or are_kin(scene_model.format, options.format):
        return (yield from read_models(context, [scene_model], path, options))
    first = ExportContext(context.scene, scene_model, options, path)
    with about(f'"{scene_model.name}"'):
        parts, absent = yield from source_file.whole_file(first)
        own = [part for part in parts if part.origin == first.base_model.origin][:1]
        chosen = _chosen_clips(first, own[0]) if own else {}
    if chosen:
        chosen["models"] = (next(i for i, part in enumerate(parts) if part is own[0]),)
    count = len(options.clips) or sum(not c.inherited for part in parts for c in part.clips)
    save = _prepare_save(first, parts, path, chosen)
    return Export(scene_model, save, count, first.base, absent, first.file_images, first.spared)
