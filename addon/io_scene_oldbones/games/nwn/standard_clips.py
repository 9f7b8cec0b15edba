"""Lists which of its kind's standard clips a model has, and adds one."""

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Panel, PropertyGroup

from oldbones import Error
from oldbones._nwn_clips import BY_KIND, CUSTOM

from ...editing import clip_list
from ...scene import models, playback
from ...scene.actions import clip_name
from ...scene.models import SceneModel
from ...ui.operators.base import Dialog, Editing
from ...ui.panels import OfModel

_STATES = ("MISSING", "INHERITED", "OWN")
_LABELS = {"FULL": "Full Creature", "SIMPLE": "Simple Creature"}


class OldbonesNwnClips(PropertyGroup):
    ATTRIBUTES = ("kind",)

    kind: EnumProperty(
        name="Kind",
        description="Whose standard clips to list. No file stores it, so import guesses",
        items=[(kind, _LABELS.get(kind, kind.title()), "") for kind in BY_KIND],
        options=set(),
    )
    listing: EnumProperty(
        name="List", items=[(state, state.title(), "") for state in _STATES], options=set()
    )


def _settings(context: Context, model: SceneModel) -> OldbonesNwnClips:
    """Returns the model's settings. An artist's own rig has no collection, and uses the scene's."""
    return (model.collection or context.scene.collection).oldbones_nwn_clips


def by_state(model: SceneModel, kind: str) -> dict[str, list[str]]:
    present = {clip_name(a).lower(): a.oldbones.inherited for a in model.actions}
    custom = [name for name in CUSTOM if name in present]
    found: dict[str, list[str]] = {state: [] for state in _STATES}
    for name in (*BY_KIND[kind], *custom):
        state = "MISSING" if name not in present else "INHERITED" if present[name] else "OWN"
        found[state].append(name)
    return found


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

    name: StringProperty(name="Clip", search=_offered, options={"SKIP_SAVE"})
    frames: IntProperty(name="Frames", default=30, min=1, max=10000)

    def run(self, context: Context) -> None:
        model, name = models.require_active(context), self.properties.name.lower()
        if not name:
            raise Error("choose the clip's name")
        action = next((a for a in model.actions if clip_name(a).lower() == name), None)
        if not action:
            clip_list.add(context, model, name, self.frames)
        elif action.oldbones.inherited:
            action.oldbones.inherited = ""
            playback.choose_clip(context, model.animated, action)
        else:
            raise Error(f'"{model.name}" has the clip "{name}" already')


class OLDBONES_PT_nwn_standard(OfModel, Panel):
    bl_label = "NWN Standard Clips"
    bl_options = {"DEFAULT_CLOSED"}
    suits = staticmethod(lambda model: model.rig and model.game in ("", "nwn"))

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        settings = _settings(context, model)
        found = by_state(model, settings.kind)
        layout.prop(settings, "kind")
        layout.operator("oldbones.add_standard_clip", icon="ADD")
        row = layout.row(align=True)
        for state, names in found.items():
            row.prop_enum(settings, "listing", state, text=f"{len(names)} {state.lower()}")
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        for name in found[settings.listing]:
            if settings.listing == "OWN":
                grid.label(text=name, translate=False)
            else:
                grid.operator("oldbones.add_standard_clip", text=name, translate=False).name = name


POINTERS = ((bpy.types.Collection, "oldbones_nwn_clips", OldbonesNwnClips),)
