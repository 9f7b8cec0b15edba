"""Reads imported models, which take their file's values for all that was not edited."""

from dataclasses import replace

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from oldbones import _base_meshes, _borrowing, _parts

from ..blender.hierarchy import tail_matrix
from ..scene import settings, stored
from ..scene.models import SceneModel
from . import clips, materials, meshes, warnings
from .context import ExportContext


def is_as_imported(exporting: ExportContext) -> bool:
    """Tells whether the model can reuse its file's values.

    One of vertex frames that has gained meshes, bones or modifiers must be baked again.
    """
    model = exporting.scene_model
    if not model.record or exporting.options.clip_source != "ACTIONS":
        return False
    plain = not model.rig and len(model.meshes) == 1 and not meshes.is_modified(model.meshes[0])
    return plain or not model.has_only_vertex_frames


def read(exporting: ExportContext) -> _parts.Model:
    warnings.require_whole(exporting)
    scene_model, base = exporting.scene_model, exporting.base_model
    model = replace(base, name=scene_model.name, nodes=exporting.skeleton.nodes)
    if scene_model.collection:
        model.name = exporting.name_of(scene_model.collection)
        model.attributes = settings.read(scene_model.collection, base.attributes)
    model.materials, slots = materials.read_all(
        exporting, scene_model.meshes, not scene_model.has_only_vertex_frames
    )
    shaped = [meshes.read(exporting, item, slots, True) for item in scene_model.meshes]
    model.meshes = [_in_file_space(exporting, mesh) for mesh in shaped]
    model.clips = clips.read_all(exporting, shaped)
    warnings.report(exporting, model.clips)
    return model


def read_all(first: ExportContext, scene_models: list[SceneModel]) -> list[_parts.Model]:
    return [read(first.for_model(model)) for model in scene_models]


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
) -> list[_parts.Model]:
    """Reads the models of those origins. One that is not in the scene stays as its file has it."""
    edited = read_all(first, [present[origin] for origin in origins if origin in present])
    by_origin = {part.origin: part for part in edited}
    return [
        by_origin.get(origin) or first.base.document.models[origin]
        for origin in origins
        if first.base
    ]


def whole_file(first: ExportContext) -> tuple[list[_parts.Model], set[str]]:
    """Returns all the models of its file, and the names of those that are not in the scene."""
    if not first.base:
        return [read(first)], set()
    present = _in_scene(first)
    removed = {at for at, m in present.items() if m.collection and m.collection.oldbones.remove}
    origins = range(len(first.base.document.models))
    absent = {model.name for model in first.base.document.models if model.origin not in present}
    return _as_they_are(first, [at for at in origins if at not in removed], present), absent


def mesh_sources(first: ExportContext, parts: list[_parts.Model]) -> list[_parts.Model]:
    """Reads the other models of its file that these borrow meshes from."""
    origins = [part.origin for part in parts if part.origin >= 0]
    found = _borrowing.sources(first.base.handle, origins, True) if first.base else []
    return _as_they_are(first, found, _in_scene(first)) if found else []


def _matrix_on_node(exporting: ExportContext, item: Object, node: int) -> _parts.Array:
    """Returns the matrix from the object's space to that of its node, at rest."""
    rig = exporting.scene_model.rig
    if not rig:
        # A parent outside the model only carries it about, as a player does a weapon.
        first = exporting.scene_model.meshes[0]
        imported_at = Vector(exporting.scene_model.record.get("place", (0, 0, 0)))
        if item == first and first.matrix_basis.translation != imported_at:
            exporting.warnings.append(
                f'where "{item.name}" stands in the scene is not exported; '
                "apply its location to move it in the file"
            )
        return np.array(Matrix.Translation(-first.matrix_basis.translation) @ item.matrix_basis)
    if item.parent != rig:
        within = rig.matrix_world.inverted_safe() @ item.matrix_world
    else:
        within = item.matrix_parent_inverse @ item.matrix_basis
        if bone := item.parent_type == "BONE" and rig.data.bones.get(item.parent_bone):
            within = tail_matrix(bone) @ within
    return np.array(exporting.skeleton.matrix(node).inverted_safe() @ within)


def _in_file_space(exporting: ExportContext, scene_mesh: meshes.SceneMesh) -> _parts.Mesh:
    mesh, unedited = scene_mesh.mesh, scene_mesh.unedited
    matrix = _matrix_on_node(exporting, scene_mesh.item, mesh.node)
    noise = 1e-4 if exporting.scene_model.rig else 1e-7
    is_unmoved = abs(matrix - np.identity(4)).max() <= noise
    if not (is_unmoved and exporting.same_unit):
        unedited = _base_meshes.Unedited()
    matrix, nodes = np.identity(4) if is_unmoved else matrix, exporting.skeleton.nodes
    return _base_meshes.restored(mesh, scene_mesh.base, unedited, matrix, exporting.unit, nodes)
