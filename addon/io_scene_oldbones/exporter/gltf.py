"""Reads a model for glTF, with all that its own game knows of it. The core does the rest."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Context

from oldbones._formats import FORMATS
from oldbones._gltf_options import GltfOptions

from ..blender.steps import Steps
from ..scene import preferences, registry
from ..scene.models import SceneModel
from . import run
from .context import Options


def read(
    context: Context,
    model: SceneModel,
    path: Path,
    format: str,
    chosen: GltfOptions,
    clips: tuple[str, ...] = (),
) -> Steps[run.Export]:
    options = Options(
        format=format,
        textures="ALL",
        search=preferences.search_folders(context),
        has_morph_targets=True,
        scales_evenly=True,
        clips=clips,
        deform_only=True,
        for_writer={} if model.is_imported else {"facing": (FORMATS[format].facing,)},
    )
    options = replace(options, **registry.game_of(model.format).gltf_options(model))
    options.for_writer.update(chosen.for_writer(path, format))
    return run.read_models(context, [model], path, options)
