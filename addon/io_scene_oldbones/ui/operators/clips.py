"""Chooses, adds, duplicates, moves and deletes clips."""

from bpy.props import IntProperty, StringProperty
from bpy.types import ID, Context

from oldbones import Error

from ...editing import clip_list
from ...scene import models, playback, registry
from ...scene.clips import find_clip
from .base import Dialog, Editing, Reporting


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
        playback.choose_clip(context, model.animated, action)


def _renumbering(model: models.SceneModel, first: int) -> list[str]:
    """Returns the warning for a change to the numbers of the clips from `first` on."""
    advice = model.is_imported and registry.game_of(model.format).renumbering
    return [f"clips from {first} on have new numbers; {advice}"] if advice else []


class OLDBONES_OT_add_clip(Dialog, Editing):
    """Add a clip that holds the pose that is showing"""

    bl_idname = "oldbones.add_clip"
    bl_label = "Add Clip"

    name: StringProperty(name="Name", default="clip")
    frames: IntProperty(name="Frames", default=10, min=1, max=10000)

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.animated]

    def run(self, context: Context) -> None:
        clip_list.add(context, models.require_active(context), self.properties.name, self.frames)


class OLDBONES_OT_duplicate_clip(Editing):
    """Add a copy of the active clip"""

    bl_idname = "oldbones.duplicate_clip"
    bl_label = "Duplicate Clip"

    name: StringProperty(name="Name", options={"SKIP_SAVE"})

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.animated]

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        clip_list.duplicate(context, model, models.require_action(model), self.properties.name)


class OLDBONES_OT_move_clip(Editing):
    """Move the active clip in the list, whose order is the file's"""

    bl_idname = "oldbones.move_clip"
    bl_label = "Move Clip"

    by: IntProperty(name="By", description="Places down the list; up is negative", default=1)

    def run(self, context: Context) -> list[str]:
        model = models.require_active(context)
        action, actions = models.require_action(model), model.actions
        old = actions.index(action)
        new = min(max(old + self.by, 0), len(actions) - 1)
        clip_list.move(model, action, new)
        clip_list.order_frames(context, model)
        return _renumbering(model, min(old, new)) if new != old else []


class OLDBONES_OT_delete_clip(Editing):
    """Delete the active clip, and the vertex frames that only it shows"""

    bl_idname = "oldbones.delete_clip"
    bl_label = "Delete Clip"

    def run(self, context: Context) -> list[str]:
        model = models.require_active(context)
        action = models.require_action(model)
        if source := action.oldbones.inherited:
            raise Error(f'"{action.name}" is the supermodel {source}\'s, and stays there')
        position = model.actions.index(action)
        clip_list.delete(context, model, action)
        return _renumbering(model, position) if position < len(model.actions) else []
