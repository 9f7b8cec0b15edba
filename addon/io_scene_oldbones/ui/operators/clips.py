"""Chooses, adds, duplicates, moves and deletes clips, and puts one in another's place."""

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import ID, Action, Context, Event

from oldbones import Error

from ...editing import clip_list, use_as
from ...scene import actions, models, playback, registry
from ...scene.clips import find_clip
from .base import Dialog, Editing, Reporting


class OLDBONES_OT_set_clip(Reporting):
    """Show one clip of the active model, and set the frame range to it"""

    bl_idname = "oldbones.set_clip"
    bl_label = "Set Clip"
    bl_options = {"UNDO"}

    index: IntProperty(
        name="Index",
        description="The clip's place in the list, counted from 0",
        options={"SKIP_SAVE"},
    )
    name: StringProperty(
        name="Name", description="Used instead of the index", options={"SKIP_SAVE"}
    )

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        action = find_clip(model, self.properties.name, self.index)
        playback.choose_clip(context, model.animated, action)


def _renumbering(model: models.SceneModel, before: list[Action]) -> list[str]:
    """Returns the warning that clips which are exported have other numbers than before."""
    advice = model.is_imported and registry.game_of(model.format).renumbering
    pairs = enumerate(zip(before, actions.ticked(model.actions), strict=False))
    first = next((number for number, (old, new) in pairs if old != new), None)
    is_shifted = advice and first is not None
    return [f"clips from {first} on have new numbers; {advice}"] if is_shifted else []


class OLDBONES_OT_add_clip(Dialog, Editing):
    """Add a clip that holds the pose that is showing"""

    bl_idname = "oldbones.add_clip"
    bl_label = "Add Clip"

    name: StringProperty(
        name="Name", description="What the file and the game's code call the clip", default="clip"
    )
    frames: IntProperty(
        name="Frames",
        description="How many of the file's frames it lasts",
        default=10,
        min=1,
        max=10000,
    )

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.animated]

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        clip_list.add(context, model, self.properties.name, self.frames, to_animate=True)


class OLDBONES_OT_duplicate_clip(Editing):
    """Add a copy of the active clip"""

    bl_idname = "oldbones.duplicate_clip"
    bl_label = "Duplicate Clip"

    name: StringProperty(
        name="Name",
        description="The copy's name; empty adds _copy to the clip's",
        options={"SKIP_SAVE"},
    )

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
        action, listed = models.require_action(model), model.actions
        new = min(max(listed.index(action) + self.by, 0), len(listed) - 1)
        clip_list.move(model, action, new)
        clip_list.order_frames(context, model)
        return _renumbering(model, actions.ticked(listed))


class OLDBONES_OT_delete_clip(Editing):
    """Delete the active clip, and the vertex frames that only it shows"""

    bl_idname = "oldbones.delete_clip"
    bl_label = "Delete Clip"

    def run(self, context: Context) -> list[str]:
        model = models.require_active(context)
        action = models.require_action(model)
        if source := action.oldbones.inherited:
            raise Error(f'"{action.name}" is the supermodel {source}\'s, and stays there')
        before = actions.ticked(model.actions)
        clip_list.delete(context, model, action)
        return _renumbering(model, before)


# Blender does not keep the texts of a menu that a function makes.
_offered: list[tuple[str, str, str]] = []


def _places(_: object, context: Context | None) -> list[tuple[str, str, str]]:
    model = models.find_active(context) if context else None
    found = use_as.places(context, model) if model else []
    _offered[:] = (
        (place.holder.name if place.holder else place.name, place.text, "Put it in this place")
        for place in found
        if not (model and place.holder == model.action)
    )
    return _offered


class OLDBONES_OT_use_clip_as(Editing):
    """Put the active clip in a standard clip's place, such as walk. That one is kept, unticked"""

    bl_idname = "oldbones.use_clip_as"
    bl_label = "Use As"
    bl_property = "place"

    name: StringProperty(
        name="Name", description="The clip whose place it takes", options={"SKIP_SAVE"}
    )
    place: EnumProperty(
        description="The search's choice, in place of a name",
        items=_places,
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        if self.properties.name:
            return self.execute(context)
        if not _places(self, context):
            self.inform("The game asks such a model for no certain clips; double-click to rename")
            return {"CANCELLED"}
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def run(self, context: Context) -> None:
        model, chosen = models.require_active(context), self.properties
        name = chosen.name or (chosen.place if chosen.is_property_set("place") else "")
        action, place = models.require_action(model), use_as.find_place(context, model, name)
        said = use_as.put(context, model, action, place)
        self.inform("; ".join([f'The game gets it as "{place.name}"', *said]))
