"""Edits one vertex frame, and carries that edit over to others."""

from itertools import groupby

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty
from bpy.types import ID, Context, Object

from oldbones import Error

from ...blender import edit_mode
from ...scene import models, shape_keys
from ...scene.reports import counted
from .base import Reporting


def _framed(context: Context) -> Object:
    model = models.require_active(context)
    item = shape_keys.framed(context, model)
    if not item:
        raise Error(f'"{model.name}" shows no vertex frame now')
    return item


def _leave_mode(context: Context) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


class OfFrames:
    """Changes a mesh's vertex frames."""

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        item = shape_keys.framed(bpy.context, model)
        return [item and item.data.shape_keys]


class OLDBONES_OT_edit_frame(OfFrames, Reporting):
    """Edit the frame that is showing. Plain Tab edits the Basis, which moves every frame"""

    bl_idname = "oldbones.edit_frame"
    bl_label = "Edit This Frame"
    bl_options = {"UNDO"}

    takes_edit: BoolProperty(
        name="Take the Edit Along",
        description="Vertices that you have just moved on the Basis move in this frame alone",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _: Context, chosen: bpy.types.OperatorProperties) -> str:
        taking = "Edit only the playhead's frame. What you have moved since Tab moves in it alone"
        return taking if chosen.takes_edit else ""

    def run(self, context: Context) -> None:
        from ...editing.carrying import BasisEdit

        item = _framed(context)
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        block = shape_keys.showing(item)
        if not block:
            raise Error(f'"{models.require_active(context).name}" shows no vertex frame now')
        name = block.name
        is_on_basis = item.mode == "EDIT" and not item.active_shape_key_index
        taken = BasisEdit(item) if self.takes_edit and is_on_basis else None
        _leave_mode(context)
        if taken:
            taken.move_to(name)
        models.make_active(context, models.SceneModel(None, [item]))
        item.active_shape_key_index = item.data.shape_keys.key_blocks.find(name)
        bpy.ops.object.mode_set(mode="EDIT")
        edit_mode.editing.add(item.session_uid)


class OLDBONES_OT_finish_editing(Reporting):
    """Go back to Object Mode, where the clips play. Your edits stay"""

    bl_idname = "oldbones.finish_editing"
    bl_label = "Finish Editing"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        _leave_mode(context)
        edit_mode.return_to_basis()


def _count(name: str, description: str) -> object:
    return IntProperty(name=name, description=description, default=2, min=0, max=10000, soft_max=20)


def _in_runs(item: Object, names: list[str]) -> str:
    """Lists frames in the file's order, and gives only the ends of three or more in a row."""
    wanted, every = set(names), item.data.shape_keys.key_blocks.keys()
    runs = [list(run) for is_wanted, run in groupby(every, wanted.__contains__) if is_wanted]
    return ", ".join(f"{run[0]} to {run[-1]}" if run[2:] else ", ".join(run) for run in runs)


class OLDBONES_OT_carry_edit(OfFrames, Reporting):
    """Give other frames the edit that you last made to one, turning it with the surface"""

    bl_idname = "oldbones.carry_edit"
    bl_label = "Carry Edit"
    bl_options = {"REGISTER", "UNDO"}

    over: EnumProperty(
        name="Over",
        description="The frames that get the edit",
        items=[
            ("RANGE", "Range", "The frames around the edited one. In a loop it goes past the ends"),
            ("CLIP", "Clip", "All frames of the edited one's clip"),
            ("ALL", "All", "All frames of all clips, in full"),
        ],
    )
    before: _count("Frames Before", "So many of the game's frames before the edited one get it")
    after: _count("Frames After", "So many of the game's frames after the edited one get it")
    fade_in: _count("Fade In", "The edit grows over so many of the first frames")
    fade_out: _count("Fade Out", "The edit dies away over so many of the last frames")
    fades_clip: BoolProperty(
        name="Fade at Its Ends",
        description="Let the clip start and end nearly as it did, to meet the clips around it",
    )

    def draw(self, _: Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.row().prop(self, "over", expand=True)
        # All rows stay, since the redo panel grows upwards from under the cursor.
        is_range = self.over == "RANGE"
        fades = is_range or (self.over == "CLIP" and self.fades_clip)
        used = {"before": is_range, "after": is_range, "fades_clip": self.over == "CLIP"}
        for name, is_used in (used | {"fade_in": fades, "fade_out": fades}).items():
            row = layout.row()
            row.active = is_used
            row.prop(self, name)

    def run(self, context: Context) -> None:
        from ...editing.carrying import Reach, carry

        model, item = models.require_active(context), _framed(context)
        if item.mode == "EDIT" and not item.active_shape_key_index:
            raise Error("an edit of the Basis changes every frame already")
        reaches = {
            "RANGE": [Reach(self.before, self.fade_in), Reach(self.after, self.fade_out)],
            "CLIP": [Reach(None, fade * self.fades_clip) for fade in (self.fade_in, self.fade_out)],
        }
        was_editing = item.mode == "EDIT"
        with edit_mode.outside_edit_mode(context):
            name, others = carry(context, model, item, reaches.get(self.over))
        if was_editing:
            # Only outside edit mode does the clip play.
            _leave_mode(context)
            item.active_shape_key_index = 0
        if others:
            frames = f"{counted(len(others), 'more frame')}: {_in_runs(item, others)}"
            self.inform(f"Carried the edit of {name} to {frames}")
        else:
            self.inform(f"No other frame is in reach of {name}; press F9 to choose more, or All")
