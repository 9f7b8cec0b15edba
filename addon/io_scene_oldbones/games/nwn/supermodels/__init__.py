"""Keeps a model's inherited clips in step with its supermodel, and draws that setting."""

from bpy.types import Context, Panel, PropertyGroup

from oldbones import Error
from oldbones._errors import printable

from ....scene import models, preferences, settings
from ....scene.models import SceneModel
from ....ui.operators.base import Editing
from ....ui.panels import OfModel, draw_text
from .. import finding
from ..panels import Part

# This has what went wrong when each collection's supermodel was last changed, by session id.
_troubles: dict[int, list[str]] = {}


def _reload(context: Context, model: SceneModel) -> list[str]:
    from . import loading

    _troubles[model.home.session_uid] = found = loading.reload(context, model)
    return found


def follow(group: PropertyGroup, context: Context) -> None:
    """Loads the new supermodel's clips. A property's callback can't report, so the panel does."""
    if settings.is_importing() or not models.is_model(group.id_data):
        return
    try:
        _reload(context, SceneModel.of(group.id_data))
    except Error as error:
        _troubles[group.id_data.session_uid] = [str(error)]


class OLDBONES_OT_nwn_reload_supermodel(Editing):
    """Load the supermodel's clips again, to fit the bones and the scale as they are now"""

    bl_idname = "oldbones.nwn_reload_supermodel"
    bl_label = "Reload Clips"

    def run(self, context: Context) -> list[str]:
        return _reload(context, finding.require_model(context))


class OLDBONES_OT_nwn_work_out_scale(Editing):
    """Have export work out the animation scale, from how high this root and the supermodel's are"""

    bl_idname = "oldbones.nwn_work_out_scale"
    bl_label = "Work Out the Scale"

    def run(self, context: Context) -> list[str]:
        model = finding.require_model(context)
        model.home.oldbones_nwn.property_unset("animationscale")
        return _reload(context, model)


class OLDBONES_PT_nwn_supermodel(Part, OfModel, Panel):
    bl_label = "Supermodel"
    suits = staticmethod(finding.kind_of)

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        own = model.home.oldbones_nwn
        layout.prop(own, "supermodel", text="")
        if own.supermodel.upper() in ("", "NULL"):
            if not model.is_imported and finding.kind_of(model) in (
                "CREATURE",
                "ROBE",
                "BODY_PART",
            ):
                layout.operator("oldbones.nwn_add_skeleton", icon="ARMATURE_DATA")
            return
        count = sum(bool(action.oldbones.inherited) for action in model.actions)
        for text in _troubles.get(model.home.session_uid) or [f"It inherits {count} clips"]:
            draw_text(layout, context, f"{printable(text)}.")
        if not count:
            preferences.draw_search_folders(layout, context)
            preferences.draw_searched_games(layout.column(align=True), context)
        layout.operator("oldbones.nwn_reload_supermodel", icon="FILE_REFRESH")
        row, is_given = layout.row(align=True), own.is_property_set("animationscale")
        row.prop(own, "animationscale", **({} if is_given else {"text": "Scale: Automatic"}))
        row.active = is_given
        if is_given and not model.is_imported:
            row.operator("oldbones.nwn_work_out_scale", text="", icon="X")
