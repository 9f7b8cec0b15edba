"""Finds models that another add-on has set up as a root object with all that is below it."""

from collections.abc import Iterable
from typing import Any

from bpy.types import Context, Object

from ..blender.hierarchy import parents_first
from . import models, registry
from .models import SceneModel


class Tree(SceneModel):
    """Has no collection. Its first object is its root."""

    @property
    def name(self) -> str:
        return str(self.objects[0].name)


def root_of(model: SceneModel) -> Object | None:
    return model.objects[0] if isinstance(model, Tree) else None


def _top_of(item: Object) -> Object:
    while item.parent:
        item = item.parent
    return item


def _game_of(tree: SceneModel) -> registry.Game[Any] | None:
    found = next((game for game in registry.GAMES.values() if game.is_tree(tree.objects)), None)
    return None if not found or models.is_in_model(tree.objects[0]) else found


def reader_of(model: SceneModel) -> type[Any] | None:
    game = _game_of(model) if isinstance(model, Tree) else None
    return game.tree_reader() if game and game.tree_reader else None


def _around(context: Context, objects: list[Object]) -> dict[Object, Tree]:
    """Returns the scene's objects by their topmost parents, for the parents of these objects."""
    found = {top: {top: None} for top in map(_top_of, objects)}
    for item in (*objects, *context.scene.objects):
        found.get(_top_of(item), {})[item] = None
    return {top: Tree(None, parents_first(members)) for top, members in found.items()}


def among(context: Context, objects: Iterable[Object]) -> Tree | None:
    """Returns a tree that some of the objects are in: the active, a selected or the first."""
    layer, found = context.view_layer.objects, _around(context, list(objects))
    chosen = (_top_of(item) for item in (layer.active, *layer.selected) if item)
    tops = dict.fromkeys([*(top for top in chosen if top in found), *found])
    return next(filter(_game_of, map(found.__getitem__, tops)), None)


def holding(context: Context, objects: list[Object]) -> Tree | None:
    """Returns what `among` does, unless one of the objects has faces and is in no tree."""
    found = _around(context, [item for item in objects if hasattr(item.data, "materials")])
    return among(context, objects) if all(map(_game_of, found.values())) else None


def active(context: Context) -> Tree | None:
    """Returns the tree of the active object. One that is in a model's collection has none."""
    item = context.view_layer.objects.active
    return among(context, [item]) if item and not models.is_in_model(item) else None


def set_up_for(context: Context, format: str) -> Tree | None:
    """Returns the selected tree, if it was made for the game of that format."""
    tree = among(context, context.view_layer.objects.selected)
    return tree if tree and _game_of(tree) is registry.game_of(format) else None
