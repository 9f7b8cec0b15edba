"""Says what an export leaves out, and what deleting or moving a model's parts means for it."""

import numpy as np
from bpy.types import Bone, FCurve
from mathutils import Vector

from oldbones import Error, _parts
from oldbones._messages import about_part

from ..blender import data_paths
from ..scene import actions, models, shape_keys, stored
from ..scene.models import SceneModel
from ..scene.visibility import is_shown
from .clip_sources import ClipSpan
from .contents import Contents
from .context import ExportContext

_UNDRAWN = ("GPENCIL", "GREASEPENCIL", "CURVES", "VOLUME", "POINTCLOUD")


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
    for item in (each for o in model.objects for each in exporting.meshes_outside.get(o, ())):
        if is_shown(item):
            warn(
                about_part(
                    "outside",
                    "object",
                    item.name,
                    f'"{item.name}" is not exported; move it into the collection "{model.name}"',
                )
            )
    for other in models.in_collection(model.collection) if model.collection else ():
        if other.rig and other.rig != model.rig:
            warn(
                about_part(
                    "copy",
                    "object",
                    other.rig.name,
                    f'"{other.rig.name}" is a copy of the model, and is exported only when active',
                )
            )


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
                about_part(
                    "lost action",
                    "model",
                    "",
                    f'"{clip.name}" has lost its Action, but its shape keys are still exported; '
                    "the sidebar's Delete Clip takes both",
                )
            )


def report_unused(
    exporting: ExportContext, span: ClipSpan, curves: list[FCurve], left_out: set[Bone]
) -> None:
    """Warns of the curves of a clip that was not played, and that are no part of it."""
    steering = tuple(data_paths.bone_path(bone.name) for bone in left_out)
    # Those of a deleted bone or shape key move nothing in Blender either.
    owner = exporting.scene_model.animated
    paths = (curve.data_path for curve in curves if data_paths.resolves(owner, curve.data_path))
    for path in (p for p in paths if not p.startswith(steering) and ".constraints[" not in p):
        exporting.warnings.append(
            about_part(
                "unused keys",
                "clip",
                span.name,
                f'the Action "{span.name}" keys {path}, which is not exported',
            )
        )
        return


def report_markers(exporting: ExportContext, clips: list[tuple[ClipSpan, _parts.Clip]]) -> None:
    """Warns of the timeline's markers that the game could have as events, but does not get."""
    options, markers = exporting.options, exporting.scene.timeline_markers
    if (
        not (markers and exporting.target and exporting.is_first)
        or options.clip_source == "MARKERS"
    ):
        return
    can_be_event = exporting.game.can_be_event
    labels = {clip.name for _, clip in clips}
    arrived = {
        (event.name, round(float(span.frames(np.array(event.time)))))
        for span, clip in clips
        for event in clip.events
    }
    lost = dict.fromkeys(
        f'"{marker.name}"'
        for marker in sorted(markers, key=lambda marker: marker.frame)
        if can_be_event(marker.name)
        and not (marker.camera or marker.name in labels or (marker.name, marker.frame) in arrived)
    )
    if lost:
        exporting.warnings.append(
            f"the timeline's markers belong to no clip, so these are left out: {', '.join(lost)}; "
            "add an event in the sidebar, under Clips, or as one of the Action's pose markers"
        )


def _report_objects(exporting: ExportContext, contents: Contents) -> None:
    model, warn = exporting.scene_model, exporting.warnings.append
    for item in (each for each in contents.taken if each.type in _UNDRAWN):
        warn(
            about_part(
                "no faces",
                "object",
                item.name,
                f'"{item.name}" has no faces, and is left out; convert it to a mesh',
            )
        )
    materials = (slot.material for item in contents.drawn for slot in item.material_slots)
    for material in dict.fromkeys(each for each in materials if each and each.node_tree):
        if actions.active(material.node_tree) and exporting.options.textures != "NONE":
            warn(
                about_part(
                    "animated material",
                    "material",
                    material.name,
                    f'the material "{material.name}" is animated, '
                    "but is exported as one still image",
                )
            )
    imported = [o for o in model.meshes if "model" in stored.recall(o.data)]
    taken = set(contents.taken)
    for item in imported if model.is_imported else ():
        if item not in taken and not (item.hide_render or model.has_only_vertex_frames):
            warn(
                about_part(
                    "hidden",
                    "object",
                    item.name,
                    f'"{item.name}" is hidden, and gives way to the new meshes; show it to keep it',
                )
            )
    if loose := [] if model.record else [o for o in imported if not models.is_in_model(o)]:
        warn(
            about_part(
                "loose",
                "object",
                loose[0].name,
                f'"{loose[0].name}" is outside the collection that it was imported into, '
                "so it is exported as new work, without the rest of its file",
            )
        )
    shown = [item for item in imported if item in taken]
    if model.has_only_vertex_frames and len(shown) > 1:
        warn(
            about_part(
                "joined",
                "object",
                shown[1].name,
                f'"{shown[0].name}" and "{shown[1].name}" are in one collection, '
                "so they are exported as one model",
            )
        )


def report(exporting: ExportContext, contents: Contents, clips: list[_parts.Clip]) -> None:
    """Warns of all that is left out of the model."""
    model, warn, anchor = exporting.scene_model, exporting.warnings.append, contents.anchor
    _report_objects(exporting, contents)
    if model.record:
        _report_outsiders(exporting)
    if not model.is_imported:
        return
    place = Vector(model.record.get("place", (0, 0, 0)))
    is_still = (
        anchor is not None and not (anchor.pose or anchor.animation_data) and anchor == contents.top
    )
    if anchor and is_still and anchor.matrix_basis.translation != place:
        warn(
            about_part(
                "place",
                "object",
                anchor.name,
                f'where "{anchor.name}" stands in the scene is not exported; '
                "apply its location to move it in the file",
            )
        )
    if not exporting.base:
        warn(
            f'the file that "{model.name}" came from was deleted from this .blend, '
            "so it is encoded again, without all that Blender does not show"
        )
    if exporting.options.clip_source == "ACTIONS":
        _report_kept_frames(exporting, clips)
