"""Changes the timing of clips."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import ID, Context, Event

from oldbones import _core

from ...blender.edit_mode import outside_edit_mode
from ...scene import growth, models, playback
from ...scene.clips import clip_fps, clip_seconds
from .base import Editing, Reporting

# Each row has the core's function, a label, a description, and the properties that it takes.
_OPERATIONS: dict[str, tuple[Any, str, str, list[str]]] = {
    "FPS": (
        _core.resample_to_rate,
        "Resample to Rate",
        "Key the clip at an even rate",
        ["fps", "smooth"],
    ),
    "FRAMES": (
        _core.resample_to_frames,
        "Resample to Frames",
        "Key so many frames",
        ["frames", "smooth"],
    ),
    "SECONDS": (_core.retime, "Length in Seconds", "Stretch the clip", ["seconds"]),
    "LENGTH": (_core.retime, "Length in Frames", "Stretch it along the timeline", ["frames"]),
    "REVERSE": (_core.reverse, "Reverse", "Play the clip backwards", []),
    "TRIM": (_core.trim, "Trim", "Keep the part between two times", ["start", "end"]),
    "CLOSE_LOOP": (_core.close_loop, "Close Loop", "Make it a loop that ends as it starts", []),
    "REDUCE": (_core.reduce, "Reduce Keys", "Drop keys that it does not need", ["tolerance"]),
}


class OLDBONES_OT_resample_clip(Editing):
    """Resample, retime, reverse, trim, loop or reduce the active clip"""

    bl_idname = "oldbones.resample_clip"
    bl_label = "Resample Clip"

    operation: EnumProperty(
        name="Operation",
        description="How the clip's timing changes",
        items=[(key, label, text) for key, (_, label, text, _) in _OPERATIONS.items()],
    )
    fps: FloatProperty(
        name="Keys a Second",
        description="The game gets so many keys for each second",
        default=30,
        soft_min=1,
    )
    frames: IntProperty(
        name="Frames", description="The clip gets so many frames", default=30, soft_min=1
    )
    smooth: BoolProperty(
        name="Smooth",
        description="The new keys lie on curves through the old ones, not on straight lines",
    )
    seconds: FloatProperty(
        name="Seconds",
        description="The game plays the clip in this time",
        default=1,
        soft_min=0.01,
        precision=3,
    )
    start: FloatProperty(
        name="Start",
        description="The clip loses all before so many seconds",
        soft_min=0,
        precision=3,
    )
    end: FloatProperty(
        name="End",
        description="The clip loses all after so many seconds",
        default=1,
        soft_min=0,
        precision=3,
    )
    tolerance: FloatProperty(
        name="Tolerance",
        description="How far any point may stray",
        default=0.001,
        soft_min=0,
        unit="LENGTH",
        precision=4,
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        model = models.find_active(context)
        if not (model and model.action and _OPERATIONS[self.operation][3]):
            return self.execute(context)
        self.seconds = self.end = clip_seconds(model.action, context.scene)
        fps = clip_fps(model.action, context.scene)
        rate = model.action.oldbones.rate if self.operation == "FRAMES" else 0
        self.start, self.frames = 0, max(1, round(self.seconds * (rate or fps)))
        return context.window_manager.invoke_props_dialog(
            self, title=_OPERATIONS[self.operation][1]
        )

    def draw(self, _: Context) -> None:
        for name in _OPERATIONS[self.operation][3]:
            self.layout.prop(self, name)

    def run(self, context: Context) -> list[str]:
        from ...editing import retiming

        model = models.require_active(context)
        action = models.require_action(model)
        operation, _, _, names = _OPERATIONS[self.operation]
        # Properties are single floats: 0.3 should be 0.3, not 0.30000001.
        numbers = {name: float(f"{getattr(self, name):.7g}") for name in names}
        if "smooth" in numbers:
            numbers["smooth"] = self.smooth
        if self.operation == "LENGTH":
            numbers = {"seconds": numbers["frames"] / clip_fps(action, context.scene)}
        warnings = []
        if numbers.get("seconds", 0) > 0 and not model.record.get("wraps"):
            retiming.stretch(context, model, action, numbers["seconds"])
        else:
            warnings = retiming.edit(context, model, action, operation, **numbers)
        playback.choose_clip(context, model.animated, action)
        return warnings


class OLDBONES_OT_fit_clip(Editing):
    """Lengthen the clip, so that the game also plays the keys before its start and past its end"""

    bl_idname = "oldbones.fit_clip"
    bl_label = "Fit Clip to Keys"

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        growth.fit(context.scene, model, models.require_action(model))


class OLDBONES_OT_match_scene_rate(Reporting):
    """Move the keys of all the model's clips, so that they play at the scene's frame rate"""

    bl_idname = "oldbones.match_scene_rate"
    bl_label = "Match Scene Frame Rate"
    bl_options = {"UNDO"}

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.animated, *model.actions]

    def run(self, context: Context) -> None:
        from ...editing import retiming

        model = models.require_active(context)
        with outside_edit_mode(context):
            retiming.match_scene_rate(context, model)
        if model.action:
            playback.fit_frame_range(context, model.action)
