"""Exports scenes that were made with Neverblender, whether or not that add-on is installed."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Object

from . import values


def is_model(tree: Sequence[Object]) -> bool:
    """Tells whether a parentless object and those below it are a Neverblender model.

    That add-on gives an empty group of settings to any object that its panels show, so such a
    group counts only where no armature says that the model is an ordinary one.
    """
    root = tree[0]
    if root.type != "EMPTY":
        return False
    walkmeshes = {values.node_name(root).lower() + ending for ending in ("_pwk", "_dwk")}
    return (
        any(map(values.has_some, tree))
        or any(o.type == "EMPTY" and values.node_name(o).lower() in walkmeshes for o in tree)
        or (values.has_group(root) and len(tree) > 1 and not any(o.pose for o in tree))
    )


def reader() -> type[Any]:
    from .reading import SceneReader

    return SceneReader
