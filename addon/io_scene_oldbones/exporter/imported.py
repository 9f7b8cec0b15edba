"""Imported models, which take their file's values for all that was not edited."""

from dataclasses import replace

from oldbones import _parts

from ..importer import borrowed_meshes
from ..scene import settings, stored
from ..scene.models import SceneModel
from . import clips, file_space, materials, meshes, warnings
from .context import Gathering


def is_as_imported(gathering: Gathering) -> bool:
    """A model of vertex frames that has gained meshes, bones or modifiers must be baked anew."""
    model = gathering.scene_model
    if not model.record or gathering.options.clip_source != "ACTIONS":
        return False
    plain = not model.rig and len(model.meshes) == 1 and not meshes.is_modified(model.meshes[0])
    return plain or not model.record["wraps"] or bool(gathering.base_model.nodes)


def gather(gathering: Gathering) -> _parts.Model:
    warnings.require_whole(gathering)
    scene_model, base = gathering.scene_model, gathering.base_model
    model = replace(base, name=scene_model.name, nodes=gathering.skeleton.nodes)
    if scene_model.collection:
        model.name = gathering.name_of(scene_model.collection)
        model.attributes = settings.read(scene_model.collection, base.attributes)
    model.materials, slots = materials.gather_all(gathering, scene_model.meshes, not base.wraps)
    shaped = [meshes.gather(gathering, item, slots, True) for item in scene_model.meshes]
    model.meshes = [file_space.convert(gathering, mesh) for mesh in shaped]
    model.clips = clips.gather_all(gathering, shaped)
    warnings.report(gathering, model.clips)
    return model


def gather_all(first: Gathering, scene_models: list[SceneModel]) -> list[_parts.Model]:
    return [
        gather(
            first
            if model is first.scene_model
            else Gathering(first.scene, model, first.options, first.folder, first)
        )
        for model in scene_models
    ]


def _in_scene(first: Gathering) -> dict[int, SceneModel]:
    """The models of its file, by their origins."""
    own, parts = first.scene_model.collection, first.base.document.models if first.base else []
    found = {first.base_model.origin: first.scene_model}
    everywhere = first.scene.collection.children_recursive
    # Of a model that was duplicated with its walkmeshes, those that are with it come first.
    around = [each for each in everywhere if own in each.children[:]]
    is_library = sum(not part.aside for part in parts) > 1
    for collection in dict.fromkeys([*own.children, *around, *everywhere]) if own else ():
        if collection == own or collection.oldbones.source != first.scene_model.source:
            continue
        model, origin = SceneModel.of(collection), stored.recall(collection)["origin"]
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
    first: Gathering, origins: list[int], present: dict[int, SceneModel]
) -> list[_parts.Model]:
    """Those that are not in the scene stay as they were."""
    edited = gather_all(first, [present[origin] for origin in origins if origin in present])
    by_origin = {part.origin: part for part in edited}
    return [
        by_origin.get(origin) or first.base.document.models[origin]
        for origin in origins
        if first.base
    ]


def whole_file(first: Gathering) -> tuple[list[_parts.Model], set[str]]:
    """Returns all the models of its file, and the names of those that are not in the scene."""
    if not first.base:
        return [gather(first)], set()
    present = _in_scene(first)
    removed = {at for at, m in present.items() if m.collection and m.collection.oldbones.remove}
    origins = range(len(first.base.document.models))
    absent = {model.name for model in first.base.document.models if model.origin not in present}
    return _as_they_are(first, [at for at in origins if at not in removed], present), absent


def lenders(first: Gathering, parts: list[_parts.Model]) -> list[_parts.Model]:
    """The other models of its file that these borrow from."""
    origins = [part.origin for part in parts if part.origin >= 0]
    found = borrowed_meshes.lenders(first.base.handle, origins, True) if first.base else []
    return _as_they_are(first, found, _in_scene(first)) if found else []
