"""Retargets Actions onto the active model, keeps the match of their bones, and mirrors clips."""

from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import ID, Action, Context, Event, Object, PropertyGroup, UILayout, UIList
from bpy_extras.io_utils import ExportHelper, ImportHelper

from oldbones import Error, _choosing, _files
from oldbones._errors import about
from oldbones._messages import facts_of

from ...editing import clip_list, use_as
from ...scene import actions, bone_match, models
from ..panels import Rows
from .base import Editing

if TYPE_CHECKING:
    from oldbones._retargeting import Match

_SOURCE = StringProperty(
    name="From",
    description="The armature that has the motion. Empty, it is the one in the Retarget panel",
    options={"SKIP_SAVE"},
)


def _source(context: Context, model: models.SceneModel, name: str) -> Object:
    """Without a name it is the panel's, or else the only other one that is selected or there."""
    rigs = [o for o in context.scene.objects if o.type == "ARMATURE" and o != model.rig]
    name = name or (model.rig.data.oldbones_match.source if model.rig else "")
    selected = [rig for rig in rigs if rig.select_get()] or rigs
    found = bone_match.armature_named(name) if name else selected[0] if len(selected) == 1 else None
    # An import leaves the download active, and nobody means the game's clips to go onto that.
    if (
        found
        and not model.record
        and (found == model.rig or (not name and models.is_in_model(found)))
    ):
        raise Error(
            f'"{model.name}" is the active armature; click the model that is to get the clip'
        )
    if not found:
        cause = f'there is no armature "{name}"' if name else "choose the armature with the motion"
        raise Error(f"{cause}; the others are: {', '.join(rig.name for rig in rigs) or 'none'}")
    return found


def _actions(source: Object, target: Object, words: str) -> list[Action]:
    if not words:
        found = [actions.active(source) or next(iter(actions.assigned(source)), None)]
    elif words in bpy.data.actions:
        found = [bpy.data.actions[words]]
    else:
        offered = bone_match.actions_for(source, target)
        places = _choosing.positions("Action", [words], [action.name for action in offered])
        return [offered[place] for place in places]
    if not found[0]:
        raise Error(f'"{source.name}" has no Action')
    if found[0] not in actions.assigned(source) and not bone_match.suits(found[0], source):
        raise Error(f'the Action "{found[0].name}" is not for the bones of "{source.name}"')
    return found


class OldbonesPick(PropertyGroup):
    is_chosen: BoolProperty(name="Retarget", description="This Action becomes a clip of the model")


class OLDBONES_UL_picks(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: OldbonesPick) -> None:
        layout.prop(row, "is_chosen", text=row.name, translate=False)


class OLDBONES_OT_retarget(Editing):
    """Add Actions of another armature to the active model, as clips that fit its game"""

    bl_idname = "oldbones.retarget"
    bl_label = "Retarget"

    source: _SOURCE
    action: StringProperty(
        name="Action",
        description="Names with commas, or patterns such as Walk*. Empty, it is the active one",
        options={"SKIP_SAVE"},
    )
    name: StringProperty(
        name="Name",
        description="The new clip's name. It takes the place of a clip that has this name already",
        options={"SKIP_SAVE"},
    )
    travel: EnumProperty(
        name="Travel",
        description="What becomes of the way that the clip travels",
        items=(
            ("GAME", "For the Game", "A speed in Tomb Raider. Elsewhere a walk stays in place"),
            ("KEYS", "In the Keys", "The hips travel, and the object stays"),
            ("NONE", "None", "The clip stays in place, and gets no speed"),
        ),
    )
    takes_all: BoolProperty(
        name="All Actions", description="Every Action in the list", options={"HIDDEN", "SKIP_SAVE"}
    )
    picks: CollectionProperty(
        type=OldbonesPick, description="The dialog's list", options={"HIDDEN", "SKIP_SAVE"}
    )
    index: IntProperty(
        name="Action", description="The row that was last clicked", options={"HIDDEN", "SKIP_SAVE"}
    )

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.rig]

    def invoke(self, context: Context, _: Event) -> set[str]:
        def ask() -> set[str]:
            model = models.require_active(context)
            source = _source(context, model, self.source)
            playing = _actions(source, model.rig, "")
            for action in bone_match.actions_for(source, models.require_rig(model)):
                row = self.picks.add()
                row.name, row.is_chosen = action.name, action in playing
            self.source = source.name
            return context.window_manager.invoke_props_dialog(self, width=340)

        return self.execute(context) if self.action else self.attempt(ask)

    def _picked(self) -> list[str]:
        return [row.name for row in self.picks if row.is_chosen or self.takes_all]

    def draw(self, _: Context) -> None:
        layout = self.layout
        if len(self.picks) > 1:
            layout.prop(self, "takes_all", text=f"All {len(self.picks)} Actions")
        listed = layout.column()
        listed.enabled = not self.takes_all
        rows = min(len(self.picks), 8)
        listed.template_list("OLDBONES_UL_picks", "", self, "picks", self, "index", rows=rows)
        column = layout.column()
        column.use_property_split = True
        named = column.row()
        named.enabled = len(self._picked()) == 1
        named.prop(self.properties, "name", placeholder="The Action's")
        column.prop(self, "travel")

    def run(self, context: Context) -> list[str]:
        from ...editing.retargeting import Retargeter

        model, name = models.require_active(context), self.properties.name
        source = _source(context, model, self.source)
        retargeter = Retargeter(context, model, self.travel.lower())
        if self.picks:
            chosen = [bpy.data.actions[each] for each in self._picked()]
            name = name if len(chosen) == 1 else ""
        else:
            chosen = _actions(source, model.rig, self.action)
        if not chosen:
            raise Error("tick at least one Action")
        if name and len(chosen) > 1:
            raise Error(f"a name is for one clip, but {len(chosen)} Actions are chosen")
        bones = retargeter.target.armature.data.oldbones_match.bones(source)
        added, said = retargeter.run(source, chosen, name, bones)
        what = f'"{actions.clip_name(added[0])}"' if len(added) == 1 else f"{len(added)} clips"
        notes = [each for each in retargeter.warnings if facts_of(each).severity == "note"]
        for note in notes[1:]:
            self.inform(note)
        self.inform("; ".join([f'Added {what} to "{model.name}"', *said, *notes[:1]]))
        return [each for each in retargeter.warnings if each not in notes]


class _OfMatch:
    source: _SOURCE

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.rig and model.rig.data]

    def found(self, context: Context, bones: dict[str, str | None] | None) -> "Match":
        from ...editing import retargeting

        model = models.require_active(context)
        return retargeting.match(context, model, _source(context, model, self.source), bones)

    def show(self, context: Context, match: "Match") -> None:
        model = models.require_active(context)
        source = _source(context, model, self.source)
        models.require_rig(model).data.oldbones_match.show(source, match.as_bones())


class OLDBONES_OT_match_bones(_OfMatch, Editing):
    """Match the bones again by their names and by the skeletons' shapes"""

    bl_idname = "oldbones.match_bones"
    bl_label = "Match Bones"

    def run(self, context: Context) -> list[str]:
        match = self.found(context, None)
        self.show(context, match)
        return [] if match.is_sensible else ["they are not both humanoids, so fill in the list"]


class OLDBONES_OT_load_match(ImportHelper, _OfMatch, Editing):
    """Take the match of the bones from a file"""

    bl_idname = "oldbones.load_match"
    bl_label = "Load Match"
    filter_glob: StringProperty(default="*.json", description="JSON files", options={"HIDDEN"})

    def run(self, context: Context) -> None:
        from oldbones._retargeting import read_bones

        path = Path(bpy.path.abspath(self.filepath))
        bones = read_bones(path)
        with about(path):
            self.show(context, self.found(context, bones))


class OLDBONES_OT_save_match(ExportHelper, _OfMatch, Editing):
    """Save the match of the bones, for other scenes and for the command line"""

    bl_idname = "oldbones.save_match"
    bl_label = "Save Match"
    bl_options: set[str] = set()
    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json", description="JSON files", options={"HIDDEN"})

    def changed(self, _: models.SceneModel) -> list[ID | None]:
        return []

    def run(self, context: Context) -> None:
        from oldbones._retargeting import bones_text

        model = models.require_active(context)
        source = _source(context, model, self.source)
        match = self.found(context, models.require_rig(model).data.oldbones_match.bones(source))
        path = Path(bpy.path.abspath(self.filepath))
        _files.write_all({path: bones_text(match.as_bones()).encode()})
        self.inform(f"Saved {path.name}")


class OLDBONES_OT_mirror_clip(Editing):
    """Exchange left and right in the active clip, with its events"""

    bl_idname = "oldbones.mirror_clip"
    bl_label = "Mirror Clip"

    name: StringProperty(
        name="Name",
        description="With a name the active clip stays, and its mirror image gets that place",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        from ...editing import mirroring

        model, name = models.require_active(context), self.properties.name
        action = models.require_action(model)
        mirror = mirroring.Mirror(context, model, action)
        place = use_as.taken_place(context, model, name)
        if not name or (place and place.holder == action):
            mirror.write(action)
            return
        mirror.write(copy := clip_list.duplicate(context, model, action, name))
        if place:
            self.inform("; ".join(use_as.put(context, model, copy, place)))
