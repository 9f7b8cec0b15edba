"""Says what deleting, duplicating or moving parts of an imported model means for its export."""

from oldbones import Error, _parts

from ..blender import data_paths
from ..scene import models, shape_keys, stored
from ..scene.models import SceneModel
from .context import Gathering


def is_emptied(model: SceneModel, base: _parts.Model) -> bool:
    """Deleting a model in the viewport leaves its collection."""
    return bool(base.nodes or base.meshes) and not (model.rig or model.meshes)


def require_whole(gathering: Gathering) -> None:
    model, base = gathering.scene_model, gathering.base_model
    if is_emptied(model, base):
        raise Error("its objects were deleted, or moved out of its collection")
    if base.nodes and not model.rig:
        raise Error("its armature was deleted, or moved out of its collection")


def _report_strays(gathering: Gathering) -> None:
    model, warn = gathering.scene_model, gathering.warnings.append
    for item in gathering.strays.get(model.rig, ()) if model.rig else ():
        warn(f'"{item.name}" is not exported; move it into the collection "{model.name}"')
    for other in models.in_collection(model.collection) if model.collection else ():
        if other.rig and other.rig != model.rig:
            warn(f'"{other.rig.name}" is a copy of the model, and is exported only when active')


def _report_kept_frames(gathering: Gathering, clips: list[_parts.Clip]) -> None:
    """In a file of vertex frames a clip is no more than its frames' names."""
    model, base = gathering.scene_model, gathering.base_model
    present = {clip.origin for clip in clips}
    lost = [clip for clip in base.clips if clip.origin not in present]
    if not (lost and base.wraps and model.shaped):
        return
    names = [name for name, _ in gathering.recall(model.shaped.data).get("frames", [])]
    idle = {data_paths.shape_path(block.name) for block in model.shaped.data.shape_keys.key_blocks}
    for action in model.actions:
        idle -= shape_keys.used_by(model.animated, action)
    for clip in lost:
        frames = (int(value) for track in clip.tracks for value in track.values.ravel())
        if any(
            data_paths.shape_path(names[frame]) in idle for frame in frames if frame < len(names)
        ):
            gathering.warnings.append(
                f'"{clip.name}" has lost its Action, but its shape keys are still exported; '
                "the sidebar's Delete Clip takes both"
            )


def report(gathering: Gathering, clips: list[_parts.Clip]) -> None:
    """Of a model that is exported as imported."""
    model, warn = gathering.scene_model, gathering.warnings.append
    for item in model.objects:
        shows_a_node = item.type == "LIGHT" and stored.recall(item.data)
        if item != model.rig and item.type != "MESH" and not shows_a_node:
            warn(f'"{item.name}" is no mesh, and is not exported; a node is a bone')
    if model.rig and model.rig.scale[:] != (1, 1, 1):
        warn(f'the scale of the object "{model.rig.name}" is not exported; apply it')
    if not gathering.base:
        warn(
            f'the file that "{model.name}" came from was deleted from this .blend, '
            "so it is written anew, without all that Blender does not show"
        )
    _report_strays(gathering)
    _report_kept_frames(gathering, clips)


def report_own_work(gathering: Gathering) -> None:
    """Of imported meshes that are exported as an artist's own."""
    model = gathering.scene_model
    imported = [item for item in model.meshes if "model" in stored.recall(item.data)]
    loose = [item for item in imported if not models.is_imported(item)]
    if loose:
        gathering.warnings.append(
            f'"{loose[0].name}" is outside the collection that it was imported into, '
            "so it is exported as new work, without the rest of its file"
        )
    if model.record and len(imported) > 1:
        gathering.warnings.append(
            f'"{imported[0].name}" and "{imported[1].name}" are in one collection, '
            "so they are exported as one model"
        )
