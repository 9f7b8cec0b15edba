"""Lists which of its kind's standard clips a model has, and adds one."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Panel, PropertyGroup

from oldbones import Error
from oldbones._nwn_clips import BY_KIND, CUSTOM, meaning

from ...editing import clip_list
from ...scene import models, playback
from ...scene.actions import clip_name
from ...scene.models import SceneModel
from ...scene.registry import StandardClip
from ...ui.operators.base import Dialog, Editing
from ...ui.panels import OfModel

_STATES = {
    "MISSING": "The game asks for these, and finds none",
    "INHERITED": "The game takes these from the supermodel",
    "OWN": "These are exported with the model",
}
_KINDS = {
    "FULL": ("Full Creature", "It has a player character's clips, with those of each weapon"),
    "SIMPLE": ("Simple Creature", "It has the short list of animals and monsters, such as cwalk"),
    "PLACEABLE": ("Placeable", "It can be switched, opened and destroyed"),
    "DOOR": ("Door", "It opens to either side, closes and can be destroyed"),
    "TILE": ("Tile", "It has a loop, and changes between day and night"),
    "EFFECT": ("Effect", "It starts, lasts and ends"),
    "OTHER": ("Other", "The game asks it for no clips"),
}


class OldbonesNwnClips(PropertyGroup):
    ATTRIBUTES = ("kind",)

    kind: EnumProperty(
        name="Kind",
        description="Whose standard clips to list. No file stores it, so import guesses",
        items=[(kind, *_KINDS[kind]) for kind in BY_KIND],
        options=set(),
    )
    listing: EnumProperty(
        name="List",
        description="Which of the clips that the game asks for to list",
        items=[(state, state.title(), text) for state, text in _STATES.items()],
        options=set(),
    )


def _settings(context: Context, model: SceneModel) -> OldbonesNwnClips:
    """Returns the model's settings. An artist's own rig has no collection, and uses the scene's."""
    return (model.collection or context.scene.collection).oldbones_nwn_clips


def by_state(model: SceneModel, kind: str) -> dict[str, list[str]]:
    present = {
        clip_name(a).lower(): a.oldbones.inherited
        for a in model.actions
        if a.oldbones.export or a.oldbones.inherited
    }
    custom = [name for name in CUSTOM if name in present]
    found: dict[str, list[str]] = {state: [] for state in _STATES}
    for name in (*BY_KIND[kind], *custom):
        state = "MISSING" if name not in present else "INHERITED" if present[name] else "OWN"
        found[state].append(name)
    return found


def of_model(model: SceneModel) -> list[StandardClip]:
    kind = model.home.oldbones_nwn_clips.kind
    names = (*BY_KIND[kind], *(CUSTOM if kind == "FULL" else ()))
    return [StandardClip(name, note=meaning(name)) for name in names]


def _offered(_: object, context: Context, __: str) -> list[str]:
    model = models.find_active(context)
    if not model:
        return []
    kind = _settings(context, model).kind
    found = by_state(model, kind)
    taken = {*found["OWN"], *found["INHERITED"]}
    custom = [name for name in CUSTOM if kind == "FULL" and name not in taken]
    return found["MISSING"] + found["INHERITED"] + custom


class OLDBONES_OT_add_standard_clip(Dialog, Editing):
    """Add a clip that the game asks for. An inherited one becomes the model's own"""

    bl_idname = "oldbones.add_standard_clip"
    bl_label = "Add Standard Clip"

    name: StringProperty(
        name="Clip",
        description="The name that the game asks for it by",
        search=_offered,
        options={"SKIP_SAVE"},
    )
    frames: IntProperty(
        name="Frames",
        description="How many of the timeline's frames it lasts",
        default=30,
        min=1,
        max=10000,
    )

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        said = meaning(properties.name)
        return f"Add the clip for this: {said}" if said else ""

    def run(self, context: Context) -> None:
        model, name = models.require_active(context), self.properties.name.lower()
        if not name:
            raise Error("choose the clip's name")
        action = next((a for a in model.actions if clip_name(a).lower() == name), None)
        if not action:
            clip_list.add(context, model, name, self.frames, to_animate=True)
        elif action.oldbones.inherited or not action.oldbones.export:
            action.oldbones.inherited, action.oldbones.export = "", True
            playback.choose_clip(context, model.animated, action)
        else:
            raise Error(f'"{model.name}" has the clip "{name}" already')


class OLDBONES_PT_nwn_standard(OfModel, Panel):
    bl_label = "Standard Clips"
    bl_parent_id = "OLDBONES_PT_clips"
    bl_options = {"DEFAULT_CLOSED"}
    suits = staticmethod(lambda model: model.game == "nwn")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        settings = _settings(context, model)
        found = by_state(model, settings.kind)
        layout.prop(settings, "kind")
        layout.operator("oldbones.add_standard_clip", icon="ADD")
        row = layout.row(align=True)
        for state in found:
            row.prop_enum(settings, "listing", state)
        layout.label(
            text=f"{len(found[settings.listing])} of {sum(map(len, found.values()))} clips"
        )
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in found[settings.listing]:
            if settings.listing == "OWN":
                grid.label(text=name, translate=False)
            else:
                grid.operator("oldbones.add_standard_clip", text=name, translate=False).name = name


POINTERS = ((bpy.types.Collection, "oldbones_nwn_clips", OldbonesNwnClips),)
