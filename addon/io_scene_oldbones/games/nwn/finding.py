"""Finds a model's kind and its walkmeshes in the scene."""

from bpy.types import Context, Object

from oldbones import Error

from ...scene import models
from ...scene.models import SceneModel
from ...scene.names import without_number
from .nodes.node import bone_of

#: These are the kinds of model that have a walkmesh.
WALKMESH_KINDS = ("PLACEABLE", "DOOR", "TILE")


def kind_of(model: SceneModel) -> str:
    """Returns the kind that it was made as, or else that of its standard clips."""
    if model.game != "nwn" or model.is_companion:
        return ""
    clips = model.home.oldbones_nwn_clips.kind
    return model.record.get("kind") or ("CREATURE" if clips in ("FULL", "SIMPLE") else clips)


def require_model(context: Context) -> SceneModel:
    """Returns the active model. For an imported walkmesh, that is the model that it goes with."""
    model = models.require_active(context)
    if model.is_companion:
        owners = (c for c in context.scene.collection.children_recursive if models.is_model(c))
        owner = next((each for each in owners if model.collection in each.children[:]), None)
        model = SceneModel.of(owner) if owner else model
    if not kind_of(model):
        raise Error(f'"{model.name}" is no Neverwinter Nights model; use Make Game Model first')
    return model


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
    nodes = (item, rig and bone_of(rig, item))
    return any(node and node.oldbones_nwn.node_type == "aabb" for node in nodes)


def is_walkmesh(item: Object | None) -> bool:
    return bool(
        item
        and item.type == "MESH"
        and (holder_of(item) or is_aabb(item) or models.around(item).is_companion)
    )


def walkmeshes_of(model: SceneModel) -> list[Object]:
    """Returns its own walkmeshes, and then those of the files beside it."""
    own = [item for item in model.meshes if holder_of(item) or is_aabb(item)]
    return own + [item for each in companions_of(model) for item in each.meshes]
