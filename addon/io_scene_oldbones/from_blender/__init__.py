"""Builds a document from a model in the scene, whatever the format. It changes nothing there."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Context

from oldbones import _core, _parts, _saving
from oldbones._errors import about

from .. import games
from ..models import SceneModel
from . import clips, materials, meshes
from .gathering import Gathering, Options

__all__ = ["Gathering", "Options", "export_file", "gather"]


def gather(gathering: Gathering) -> _parts.Document:
    scene_model, base = gathering.scene_model, gathering.base_model
    model = replace(base, name=scene_model.name, nodes=gathering.skeleton.nodes)
    if scene_model.collection:
        model.name = gathering.name_of(scene_model.collection)
        model.attributes = games.read_attributes(scene_model.collection, base.attributes)
    model.materials, slots = materials.gather_all(gathering)
    shaped = [meshes.gather(gathering, item, slots) for item in scene_model.meshes]
    model.meshes = [meshes.for_file(gathering, mesh) for mesh in shaped]
    model.clips = clips.gather_all(gathering, shaped)
    return _parts.Document(format=gathering.options.format, models=[model], images=gathering.images)


def export_file(
    context: Context, scene_model: SceneModel, path: Path, options: Options
) -> list[str]:
    """Returns the warnings."""
    gathering = Gathering(context.scene, scene_model, options, path.parent)
    with about(f'"{scene_model.name}"'):
        handle = _core.pack(gather(gathering))
    base = None if options.fresh else gathering.base_handle
    warnings = _saving.save(
        handle, base, options.format, path, options.for_writer, gathering.copies
    )
    return gathering.warnings + warnings
