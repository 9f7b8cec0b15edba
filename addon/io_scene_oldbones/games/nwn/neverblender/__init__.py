"""Exports scenes that were made with Neverblender, whether or not that add-on is installed."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Object

from . import values


def is_model(tree: Sequence[Object]) -> bool:
    """Tells whether a parentless object and those below it are a Neverblender model.

    That add-on gives an empty group of settings to any object that its panels show, so such a
    group counts only where no armature or Action says that the model is an ordinary one.
    """
    root = tree[0]
    if root.type != "EMPTY":
        return False
    if any(map(values.has_some, tree)):
        return True
    is_ordinary = any(item.pose or item.animation_data for item in tree)
    return values.has_group(root) and len(tree) > 1 and not is_ordinary


def reader() -> type[Any]:
    from .reading import SceneReader

    return SceneReader
