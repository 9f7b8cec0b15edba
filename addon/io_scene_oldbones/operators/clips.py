"""Choosing a clip."""

from bpy.props import IntProperty, StringProperty
from bpy.types import Action, Context

from oldbones import Error

from .. import models, playback
from . import Reporting


def find_clip(model: models.SceneModel, name: str, index: int = 0) -> Action:
    actions = model.actions
    if name:
        found = [a for a in actions if name == a.name] or [
            a for a in actions if name == models.clip_name(a)
        ]
    else:
        found = [actions[index]] if -len(actions) <= index < len(actions) else []
    if not found:
        known = ", ".join(map(models.clip_name, actions)) or "none"
        raise Error(f'"{model.name}" has no clip {name or index!r}; it has: {known}')
    return found[0]


class OLDBONES_OT_set_clip(Reporting):
    """Show one clip of the active model, and set the frame range to it"""

    bl_idname = "oldbones.set_clip"
    bl_label = "Set Clip"
    bl_options = {"UNDO"}

    index: IntProperty(name="Index", description="Counted from 0", options={"SKIP_SAVE"})
    name: StringProperty(
        name="Name", description="Used instead of the index", options={"SKIP_SAVE"}
    )

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        action = find_clip(model, self.properties.name, self.index)
        playback.show_clip(model.animated, action)
        playback.fit_frame_range(context, action)


CLASSES = (OLDBONES_OT_set_clip,)
