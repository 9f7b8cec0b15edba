"""Says what deleting, duplicating or moving parts of an imported model means for its export."""

from oldbones import Error, _parts

from ..blender import data_paths
from ..scene import models, shape_keys, stored
from ..scene.models import SceneModel
from .context import ExportContext


def is_emptied(model: SceneModel, base: _parts.Model) -> bool:
    """Tells whether the model was deleted in the viewport, which leaves its collection."""
    return bool(base.nodes or base.meshes) and not (model.rig or model.meshes)


def require_whole(exporting: ExportContext) -> None:
    model, base = exporting.scene_model, exporting.base_model
    if is_emptied(model, base):
        raise Error("its objects were deleted, or moved out of its collection")
    if base.nodes and not model.rig:
        raise Error("its armature was deleted, or moved out of its collection")


def _report_outsiders(exporting: ExportContext) -> None:
    model, warn = exporting.scene_model, exporting.warnings.append
    for item in exporting.meshes_outside.get(model.rig, ()) if model.rig else ():
        warn(f'"{item.name}" is not exported; move it into the collection "{model.name}"')
    for other in models.in_collection(model.collection) if model.collection else ():
        if other.rig and other.rig != model.rig:
            warn(f'"{other.rig.name}" is a copy of the model, and is exported only when active')


def _report_kept_frames(exporting: ExportContext, clips: list[_parts.Clip]) -> None:
    """Warns of vertex frames whose Action is gone. In the file they are still a clip."""
    model, base = exporting.scene_model, exporting.base_model
    present = {clip.origin for clip in clips}
    lost = [clip for clip in base.clips if clip.origin not in present]
    if not (lost and model.shaped and model.has_only_vertex_frames):
        return
    record = stored.mesh_record(model.shaped.data, exporting.model_id)
    names = [name for name, _ in record.get("frames", [])]
    idle = {data_paths.shape_path(block.name) for block in model.shaped.data.shape_keys.key_blocks}
    for action in model.actions:
        idle -= shape_keys.used_by(model.animated, action)
    for clip in lost:
        frames = (int(value) for track in clip.tracks for value in track.values.ravel())
        if any(
            data_paths.shape_path(names[frame]) in idle for frame in frames if frame < len(names)
        ):
            exporting.warnings.append(
                f'"{clip.name}" has lost its Action, but its shape keys are still exported; '
                "the sidebar's Delete Clip takes both"
            )


def report(exporting: ExportContext, clips: list[_parts.Clip]) -> None:
    """Warns of all that is left out of a model that is exported as imported."""
    model, warn = exporting.scene_model, exporting.warnings.append
    for item in model.objects:
        shows_a_node = item.type == "LIGHT" and stored.recall(item.data)
        if item != model.rig and item.type != "MESH" and not shows_a_node:
            warn(f'"{item.name}" is no mesh, and is not exported; a node is a bone')
    if model.rig and model.rig.scale[:] != (1, 1, 1):
        warn(f'the scale of the object "{model.rig.name}" is not exported; apply it')
    if not exporting.base:
        warn(
            f'the file that "{model.name}" came from was deleted from this .blend, '
            "so it is encoded again, without all that Blender does not show"
        )
    _report_outsiders(exporting)
    _report_kept_frames(exporting, clips)


def report_own_work(exporting: ExportContext) -> None:
    """Warns of imported meshes that are exported as an artist's own work."""
    model = exporting.scene_model
    imported = [item for item in model.meshes if "model" in stored.recall(item.data)]
    loose = [item for item in imported if not models.is_imported(item)]
    if loose:
        exporting.warnings.append(
            f'"{loose[0].name}" is outside the collection that it was imported into, '
            "so it is exported as new work, without the rest of its file"
        )
    if model.record and len(imported) > 1:
        exporting.warnings.append(
            f'"{imported[0].name}" and "{imported[1].name}" are in one collection, '
            "so they are exported as one model"
        )
