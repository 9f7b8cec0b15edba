"""Leaves out the clips that are not ticked for export, as if they had been deleted."""

from oldbones import Error, _base_clips, _parts
from oldbones._formats import FORMATS

from ..blender import data_paths
from ..scene import registry, shape_keys, stored
from ..scene.names import displayable
from .clip_sources import ClipSpan
from .context import ExportContext
from .pieces import Piece


def _is_wanted(span: ClipSpan, named: tuple[str, ...]) -> bool:
    """A clip that an export names is wanted, ticked or not."""
    names = {span.name, displayable(span.name), span.action.name if span.action else ""}
    return not span.action or span.action.oldbones.export or not names.isdisjoint(named)


def _report_gap(exporting: ExportContext, spans: list[ClipSpan]) -> None:
    """Warns where leaving out one of the file's clips gives later ones other numbers."""
    model, target = exporting.scene_model, exporting.target
    is_home = target and model.is_imported and target.game == model.game
    advice = is_home and not exporting.options.clips and registry.game_of(model.format).renumbering
    if not advice or model.has_only_vertex_frames:
        return
    number, gap = 0, ""
    for action in filter(None, (span.action for span in spans)):
        origin = stored.clip_record(action, model.id).get("origin")
        if not action.oldbones.export:
            gap = gap or (action.name if origin == number else "")
        elif gap and origin is not None and origin > number:
            exporting.warnings.append(
                f'"{gap}" is not ticked, so clips from {number} on have new numbers; {advice}'
            )
            return
        else:
            number += 1


def without_spans(exporting: ExportContext, spans: list[ClipSpan]) -> list[ClipSpan]:
    # A file that is one clip gets the one that was chosen for it.
    if exporting.target and exporting.target.is_only_clip:
        return spans
    wanted = [span for span in spans if _is_wanted(span, exporting.options.clips)]
    if len(wanted) < len(spans):
        if not wanted and exporting.scene_model.has_only_vertex_frames:
            raise Error("a model of vertex frames needs one clip; tick one in the Clips panel")
        _report_gap(exporting, spans)
    return wanted


def _drop_frames_beside_tags(exporting: ExportContext, model: _parts.Model) -> None:
    """A model with tags has its clips on an armature, so a frame goes once no Action shows it.

    Only those stay that no clip of the file showed either.
    """
    clips = exporting.base_model.clips
    tracks = [t for clip in clips for t in clip.tracks if t.channel == _parts.Channel.FRAME]
    for index, mesh in enumerate(model.meshes):
        shown = {int(v) for t in tracks if t.target == mesh.origin for v in t.values.ravel()}
        frames = {
            i for i, each in enumerate(mesh.frames) if each.origin in shown or each.origin < 0
        }
        if shown:
            _base_clips.drop_unshown_frames(model, index, frames)


def drop_frames(exporting: ExportContext, pieces: list[Piece], model: _parts.Model) -> None:
    """Takes out the vertex frames that only such clips show, which the file would hold as well."""
    own = exporting.scene_model
    if (
        own.is_imported
        and own.rig
        and FORMATS[own.format].vertex_frames == "ALL"
        and not own.has_only_vertex_frames
    ):
        _drop_frames_beside_tags(exporting, model)
    item = own.shaped if own.has_only_vertex_frames else None
    left = [action for action in own.actions if not action.oldbones.export] if item else []
    if not (item and left):
        return
    paths = set().union(*(shape_keys.used_by(own.animated, action) for action in left))
    blocks = item.data.shape_keys.key_blocks[1:]
    frames = {i for i, block in enumerate(blocks) if data_paths.shape_path(block.name) in paths}
    for index, piece in enumerate(pieces):
        if piece.item == item and piece.has_keys:
            _base_clips.drop_unshown_frames(model, index, frames)
