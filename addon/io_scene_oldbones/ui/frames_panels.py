"""Draws the panels that change the active clip's frames and timing."""

from bpy.types import Context, Object, Panel, ShapeKey, UILayout

from ..blender import data_paths
from ..scene import growth, models, shape_keys, vertex_edits
from ..scene.clip_rows import ClipRows, seconds_text
from ..scene.clips import clip_fps, clip_seconds, scene_fps
from .panels import OfClip, OfModel


def _with_number(context: Context, model: models.SceneModel, block: ShapeKey) -> str:
    """Adds the number that game code has for the frame. The file has them in the keys' order."""
    keys, action = block.id_data, model.action if model.has_only_vertex_frames else None
    numbers = ClipRows(model, context.scene).frames(action) if action else range(0)
    used = shape_keys.used_by(keys, action) if numbers else ()
    own = [name for name in keys.key_blocks.keys() if data_paths.shape_path(name) in used]  # noqa: SIM118
    # All of a group's poses have one number. A clip that was retimed gets new frames on export.
    if block.name not in own or len(numbers) not in (1, len(own)):
        return str(block.name)
    return f"{block.name}, frame {numbers[own.index(block.name) % len(numbers)]}"


def _draw_vertex_frame(
    layout: UILayout, context: Context, model: models.SceneModel, item: Object
) -> None:
    """Names the frame, in three rows whatever the mode, so that no button moves.

    Edit mode changes the active shape key, wherever the playhead is.
    """
    column, showing = layout.column(align=True), shape_keys.showing(item)
    heading, is_edited = column.row(), vertex_edits.is_being_edited(item)
    block = item.active_shape_key if is_edited and item.active_shape_key_index else None
    if not is_edited:
        name = _with_number(context, model, showing) if showing else "Basis"
        heading.label(text=f"Showing: {name}", icon="SHAPEKEY_DATA", translate=False)
        column.operator("oldbones.edit_frame", icon="EDITMODE_HLT")
    else:
        heading.alert = not block
        name = _with_number(context, model, block) if block else ""
        text = f"Editing {name}" if block else "Editing the Basis: all frames"
        heading.label(text=text, icon="EDITMODE_HLT" if block else "ERROR", translate=False)
        row = column.row(align=True)
        row.operator("oldbones.finish_editing", text="Done", icon="CHECKMARK")
        if block and showing and showing != block:
            row.operator("oldbones.edit_frame", text=f"Edit {showing.name}")
    if is_edited and showing and not block:
        column.operator("oldbones.edit_frame", text=f"Edit Only {showing.name}").takes_edit = True
    else:
        column.operator("oldbones.carry_edit", icon="ONIONSKIN_ON")


class OLDBONES_PT_frames(OfModel, Panel):
    bl_label = "Frames"

    @classmethod
    def poll(cls, context: Context) -> bool:
        model = models.find_active(context)
        return bool(model and (model.action or shape_keys.framed(context, model)))

    def draw(self, context: Context) -> None:
        model = models.require_active(context)
        if item := shape_keys.framed(context, model):
            _draw_vertex_frame(self.layout, context, model, item)
        if model.action:
            self._draw_tools(model)

    def _draw_tools(self, model: models.SceneModel) -> None:
        column = self.layout.column(align=True)
        row = column.row(align=True)
        row.operator("oldbones.insert_frame", text="Insert", icon="ADD")
        row.operator("oldbones.delete_frame", text="Delete", icon="REMOVE")
        row = column.row(align=True)
        row.operator("oldbones.copy_frame", text="Copy")
        row.operator("oldbones.paste_frame", text="Paste").insert = False
        column.operator("oldbones.paste_frame", text="Paste After").insert = True
        column.operator("oldbones.make_in_betweens", icon="IPO_LINEAR")
        if model.rig:
            column.operator_menu_enum("oldbones.set_all_frames", "channel")


def _frames(count: float) -> str:
    return f"{round(count)} frame{'s' * (round(count) != 1)}"


class OLDBONES_PT_timing(OfClip, Panel):
    bl_label = "Timing"

    def draw(self, context: Context) -> None:
        scene, model = context.scene, models.require_active(context)
        action = model.action
        if not action:
            return
        fps, played = clip_fps(action, scene), scene_fps(scene)
        start, end = growth.shown_range(scene, model, action)
        seconds = clip_seconds(action, scene) if action.use_frame_range else (end - start) / fps
        column = self.layout.column(align=True)
        rows, shown = ClipRows(model, scene), _frames(seconds * fps)
        count = seconds * action.oldbones.rate if model.record.get("wraps") else 0
        if len(rows.frames(action)) > 1:
            count, seconds = len(rows.frames(action)), rows.seconds(action)
        if count:
            column.label(text=f"{_frames(count)} in the file, {seconds_text(seconds)}", icon="TIME")
            column.label(text=f"{shown} in the Timeline", icon="BLANK1")
        else:
            column.label(text=f"{shown}, {seconds_text(seconds)}", icon="TIME")
        self.layout.operator_menu_enum("oldbones.resample_clip", "operation", text="Change Timing")
        if model.rig:
            self.layout.operator("oldbones.mirror_clip", icon="MOD_MIRROR")
        if growth.unplayed(scene, model, action):
            box = self.layout.box()
            box.label(text="Keys lie outside the clip", icon="INFO")
            box.operator("oldbones.fit_clip")
        if abs(fps - played) > 1e-3:
            box = self.layout.box()
            box.label(text=f"The keys are for {fps:.5g} fps,", icon="ERROR")
            box.label(text=f"the scene plays {played:.5g}", icon="BLANK1")
            box.operator("oldbones.match_scene_rate")
