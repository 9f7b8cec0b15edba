"""Reads an imported file's other models, which go back into it with the exported one."""

from oldbones import _borrowing, _parts

from ..blender.steps import Steps, as_part
from ..scene import stored
from ..scene.models import SceneModel
from . import model as model_reader
from . import warnings
from .context import ExportContext


def read_all(first: ExportContext, scene_models: list[SceneModel]) -> Steps[list[_parts.Model]]:
    parts = []
    for index, each in enumerate(scene_models):
        steps = model_reader.read(first.for_model(each))
        parts.append((yield from as_part(steps, index, len(scene_models))))
    return parts


def _in_scene(first: ExportContext) -> dict[int, SceneModel]:
    """Returns the scene's models that came from its file, by their origins."""
    own, parts = first.scene_model.collection, first.base.document.models if first.base else []
    found = {first.base_model.origin: first.scene_model}
    everywhere = first.scene.collection.children_recursive
    # Of a model that was duplicated with its walkmeshes, those that are with it come first.
    around = [each for each in everywhere if own in each.children[:]]
    is_library = sum(not part.is_companion for part in parts) > 1
    for collection in dict.fromkeys([*own.children, *around, *everywhere]) if own else ():
        if collection == own or collection.oldbones.source != first.scene_model.source:
            continue
        model, origin = SceneModel.of(collection), stored.model_record(collection)["origin"]
        if origin in found:
            if is_library:
                first.warnings.append(
                    f'"{model.name}" is a copy of "{found[origin].name}", and is left out; '
                    "to have both, export it into the wad as Another Wad, with a free slot"
                )
        elif warnings.is_emptied(model, parts[origin]) and not collection.oldbones.remove:
            first.warnings.append(
                f'"{model.name}" has no objects left, so it stays as the file had it'
            )
        else:
            found[origin] = model
    return found


def _as_they_are(
    first: ExportContext, origins: list[int], present: dict[int, SceneModel]
) -> Steps[list[_parts.Model]]:
    """Reads the models of those origins. One that is not in the scene stays as its file has it."""
    edited = yield from read_all(
        first, [present[origin] for origin in origins if origin in present]
    )
    by_origin = {part.origin: part for part in edited}
    return [
        by_origin.get(origin) or first.base.document.models[origin]
        for origin in origins
        if first.base
    ]


def whole_file(first: ExportContext) -> Steps[tuple[list[_parts.Model], set[str]]]:
    """Returns all the models of its file, and the names of those that are not in the scene."""
    if not first.base:
        return [(yield from model_reader.read(first))], set()
    present = _in_scene(first)
    removed = {at for at, m in present.items() if m.collection and m.collection.oldbones.remove}
    origins = range(len(first.base.document.models))
    absent = {model.name for model in first.base.document.models if model.origin not in present}
    parts = yield from _as_they_are(first, [at for at in origins if at not in removed], present)
    return parts, absent


def mesh_sources(first: ExportContext, parts: list[_parts.Model]) -> Steps[list[_parts.Model]]:
    """Reads the other models of its file that these borrow meshes from."""
    origins = [part.origin for part in parts if part.origin >= 0]
    found = _borrowing.sources(first.base.handle, origins, True) if first.base else []
    return (yield from _as_they_are(first, found, _in_scene(first))) if found else []
