"""Tells the writer which nodes have only the axes that Blender gives a bone."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oldbones import _parts

    from ...scene.skeleton import Skeleton

_AIMED = ("emitter", "light", "reference", "camera")


def mark_bones(skeleton: "Skeleton", model: "_parts.Model") -> None:
    """Marks an artist's own bones, whose nodes then rest as a supermodel's clips need them to.

    Without a supermodel, one that was added to an import or as a node keeps the axes that it shows.
    """
    is_heir = str(model.attributes.get("supermodel", "")).upper() not in ("", "NULL")
    for node, bone in zip(model.nodes, skeleton.bones, strict=True):
        if not bone or node.origin >= 0 or bone.oldbones_nwn.node_type in _AIMED:
            continue
        if is_heir or not (model.origin >= 0 or bone.oldbones.is_property_set("twist")):
            node.attributes = node.attributes | {"is_bone": (1,)}
