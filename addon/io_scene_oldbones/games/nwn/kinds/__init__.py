"""Lists the kinds of model, and gives each the nodes, clips and walkmesh that it needs."""

from bpy.types import Context

from oldbones import Error

from ....scene.models import SceneModel
from ....scene.registry import Kind
from ....ui.operators.base import Editing
from ..finding import kind_of, require_model

# Each kind has its usual size in metres, its classification, and whose standard clips it has.
_KINDS = {
    "CREATURE": (1.9, "Character", "SIMPLE"),
    "PLACEABLE": (1.5, "Character", "PLACEABLE"),
    "DOOR": (3, "Door", "DOOR"),
    "TILE": (10, "Tile", "TILE"),
    "BODY_PART": (0.4, "Character", "OTHER"),
    "ROBE": (1.5, "Character", "OTHER"),
    "ITEM": (1, "Character", "OTHER"),
    "EFFECT": (2, "Effect", "EFFECT"),
}


def set_up(context: Context, model: SceneModel) -> list[str]:
    from . import parts

    return parts.add_missing(context, model, kind_of(model))


KINDS = [
    Kind(
        "NWN",
        kind,
        "nwn-ascii",
        metres,
        {"classification": classified, "kind": clips},
        set_up,
        kind != "EFFECT",
    )
    for kind, (metres, classified, clips) in _KINDS.items()
]


class OLDBONES_OT_nwn_set_up(Editing):
    """Add the nodes, clips and walkmesh that the game needs of this kind, where they are missing"""

    bl_idname = "oldbones.nwn_set_up"
    bl_label = "Add Missing Parts"

    def run(self, context: Context) -> list[str]:
        return set_up(context, require_model(context))


class OLDBONES_OT_nwn_add_skeleton(Editing):
    """Add a human's bones at the model's height, which play the clips of the game's humanoids"""

    bl_idname = "oldbones.nwn_add_skeleton"
    bl_label = "Add Humanoid Skeleton"

    def run(self, context: Context) -> list[str]:
        from . import creatures

        model = require_model(context)
        if model.is_imported:
            raise Error(f'"{model.name}" was imported, and has its own nodes')
        return creatures.add_skeleton(context, model, kind_of(model))


class OLDBONES_OT_nwn_make_shadows(Editing):
    """Have export add undrawn meshes that cast the shadow, since a skin casts none in the game"""

    bl_idname = "oldbones.nwn_make_shadows"
    bl_label = "Add Shadow Meshes"

    def run(self, context: Context) -> None:
        require_model(context).home.oldbones_nwn.shadow_meshes = True
