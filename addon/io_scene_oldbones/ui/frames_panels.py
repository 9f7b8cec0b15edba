"""Draws the panels that change the active clip's frames and timing."""

from bpy.types import Context, Object, Panel, UILayout

from ..scene import growth, models, shape_keys, vertex_edits
from ..scene.clips import clip_fps, clip_seconds, scene_fps
from .panels import OfClip, OfModel


def _draw_vertex_frame(layout: UILayout, item: Object) -> None:
    """Names the frame, in three rows whatever the mode, so that no button moves.

    Edit mode changes the active shape key, wherever the playhead is.
    """
    column, showing = layout.column(align=True), shape_keys.showing(item)
    heading, is_edited = column.row(), vertex_edits.is_being_edited(item)
    block = item.active_shape_key if is_edited and item.active_shape_key_index else None
    if not is_edited:
        name = showing.name if showing else "Basis"
        heading.label(text=f"Showing: {name}", icon="SHAPEKEY_DATA", translate=False)
        column.operator("oldbones.edit_frame", icon="EDITMODE_HLT")
    else:
        heading.alert = not block
        text = f"Editing only {block.name}" if block else "Editing the Basis: all frames"
        heading.label(text=text, icon="EDITMODE_HLT" if block else "ERROR", translate=False)
        row = column.row(align=True)
        row.operator("object.mode_set", text="Done", icon="CHECKMARK").mode = "OBJECT"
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
            _draw_vertex_frame(self.layout, item)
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
        column.label(text=f"{_frames(seconds * fps)}, {round(seconds, 2):g} s", icon="TIME")
        if model.record.get("wraps") and action.oldbones.rate:
            column.label(
                text=f"{_frames(seconds * action.oldbones.rate)} in the file", icon="BLANK1"
            )
        self.layout.operator_menu_enum("oldbones.resample_clip", "operation", text="Change Timing")
        if growth.unplayed(scene, model, action):
            box = self.layout.box()
            box.label(text="Keys lie outside the clip", icon="INFO")
            box.operator("oldbones.fit_clip")
        if abs(fps - played) > 1e-3:
            box = self.layout.box()
            box.label(text=f"The keys are for {fps:.5g} fps,", icon="ERROR")
            box.label(text=f"the scene plays {played:.5g}", icon="BLANK1")
            box.operator("oldbones.match_scene_rate")
