"""Keeps on an armature which bone of another each of its bones follows."""

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty
from bpy.types import Action, Context, Object, PropertyGroup

from ..blender import compat, data_paths
from . import actions, models


def armature_named(name: str) -> Object | None:
    found = bpy.data.objects.get(name)
    return found if found and found.type == "ARMATURE" else None


def _other_armatures(match: PropertyGroup, context: Context, _: str) -> list[str]:
    rigs = (item for item in context.scene.objects if item.type == "ARMATURE")
    return [rig.name for rig in rigs if rig.data != match.id_data]


def _match_new_source(match: "OldbonesMatch", _: Context) -> None:
    source = armature_named(match.source)
    if source and not match.fits(source) and bpy.ops.oldbones.match_bones.poll():
        bpy.ops.oldbones.match_bones(source=source.name)


def _take_from_others(row: "OldbonesPair", _: Context) -> None:
    """A bone moves only one other, so choosing it here takes it away from any other row."""
    for other in row.id_data.oldbones_match.pairs if row.source else ():
        if other != row and other.source == row.source:
            other.source = ""


class OldbonesPair(PropertyGroup):
    source: StringProperty(
        name="Follows",
        description="This bone moves as that one does. Empty, it goes with its parent",
        update=_take_from_others,
    )


class OldbonesMatch(PropertyGroup):
    # A pointer would bring the other armature along when the model is appended.
    source: StringProperty(
        name="From",
        description="The armature whose Actions are to go onto this model",
        search=_other_armatures,
        update=_match_new_source,
    )
    pairs: CollectionProperty(type=OldbonesPair, description="Each row is named like its bone")
    index: IntProperty(name="Bone", description="The row that was last clicked")

    def fits(self, source: Object) -> bool:
        """Tells whether the rows are for this armature, or for another with its bones' names."""
        named = [row.source for row in self.pairs if row.source]
        return bool(named) and all(name in source.data.bones for name in named)

    def bones(self, source: Object) -> dict[str, str | None]:
        """Returns the rows as the library takes them, or nothing if they are for other bones."""
        own = {row.source: row.name for row in self.pairs if row.name in self.id_data.bones}
        return {b.name: own.get(b.name) for b in source.data.bones} if self.fits(source) else {}

    def show(self, source: Object, bones: dict[str, str | None]) -> None:
        theirs = {ours: name for name, ours in bones.items()}
        self.pairs.clear()
        for bone in self.id_data.bones:
            row = self.pairs.add()
            row.name, row["source"] = bone.name, theirs.get(bone.name, "")
        self["source"] = source.name


def suits(action: Action, rig: Object) -> bool:
    """Tells whether the armature has most of the bones that the Action keys."""
    paths = {curve.data_path.partition('"]')[0] for curve in compat.fcurves(action, rig)}
    keyed = [f'{path}"]' for path in paths if path.startswith("pose.bones[")]
    return 2 * sum(data_paths.resolves(rig, path) for path in keyed) > len(keyed)


def actions_for(source: Object, target: Object) -> list[Action]:
    """Returns the source's Actions. An artist's rig can also play any other for its bones."""
    own = actions.assigned(source)
    if models.around(source).is_imported:
        return own
    taken = {*own, *actions.assigned(target)}
    spare = (a for a in bpy.data.actions if a not in taken and not a.oldbones.record)
    return own + [action for action in spare if suits(action, source)]


POINTERS = ((bpy.types.Armature, "oldbones_match", OldbonesMatch),)
