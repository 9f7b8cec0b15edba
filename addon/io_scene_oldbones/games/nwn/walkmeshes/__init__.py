"""Finds a model's walkmeshes in the scene."""

from bpy.types import Object

from ....scene import models
from ....scene.models import SceneModel
from ....scene.names import without_number
from ..nodes import display

#: These are the kinds of model that have a walkmesh, each with its file's extension.
EXTENSIONS = {"PLACEABLE": ".pwk", "DOOR": ".dwk", "TILE": ".wok"}


def holder_of(item: Object | None) -> Object | None:
    """Returns the object named like plc_bowl_pwk that this one is, or hangs under."""
    while item and not without_number(item.name).lower().endswith(("_pwk", "_dwk")):
        item = item.parent
    return item


def companions_of(model: SceneModel) -> list[SceneModel]:
    """Returns the walkmeshes that were imported with it, and are still to be exported."""
    children = model.collection.children if model.collection else ()
    found = (SceneModel.of(c) for c in children if models.is_model(c) and not c.oldbones.remove)
    return [each for each in found if each.is_companion]


def is_aabb(item: Object) -> bool:
    rig = item.parent if item.parent and item.parent.pose else None
    nodes = (item, rig and display.bone_of(rig, item))
    return any(node and node.oldbones_nwn.node_type == "aabb" for node in nodes)


def is_walkmesh(item: Object | None) -> bool:
    return bool(
        item
        and item.type == "MESH"
        and (holder_of(item) or is_aabb(item) or models.around(item).is_companion)
    )


def meshes_of(model: SceneModel) -> list[Object]:
    """Returns its own walkmeshes, and then those of the files beside it."""
    own = [item for item in model.meshes if holder_of(item) or is_aabb(item)]
    return own + [item for each in companions_of(model) for item in each.meshes]
