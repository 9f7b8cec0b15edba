"""Measures a model, and places new objects in it, as the game sees it."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from oldbones._parts import Array

from ...blender import bulk
from ...blender.overrides import temporarily
from ...scene import registry, scope, sizes
from ...scene.models import SceneModel
from ...scene.names import without_number
from . import facing, finding

#: An object that was added for a kind of model names that in this property.
ADDED_FOR = "oldbones_kind"
# This leaves room for any ending, within the 31 bytes of a node's name.
_LONGEST_START = 16


class Space:
    """Has the game's axes and metres: the model stands at the origin, and faces +Y."""

    def __init__(self, model: SceneModel) -> None:
        self.model = model
        bpy.context.view_layer.update()
        kind, metre = registry.kind_of(model.record), model.unit_for(1)
        if model.is_imported:
            metre = model.unit
        elif kind and kind.identifier != "TILE" and sizes.misfit(model):
            # Fit to Kind will scale it, with all that is added now.
            metre *= sizes.metres_in_game(model) / kind.metres
        stands = model.rig.matrix_world if model.is_imported and model.rig else Matrix()
        self.to_world: Matrix = stands @ facing.turn_of(model).inverted() @ Matrix.Scale(metre, 4)
        self.metre = metre

    def drawn(self) -> list[Object]:
        """Returns the objects that the game draws and that can be seen at rest."""
        objects = SceneModel.of(self.model.collection).objects
        found = (o for o in objects if o.type in scope.GEOMETRY and not scope.is_preview(o))
        return [
            item
            for item in found
            if not (item.hide_render or finding.holder_of(item) or item.get("alpha") == 0)
        ]

    def triangles_of(self, item: Object) -> tuple[Array, Array]:
        """Returns the corners of each triangle as the object shows it now, and its slot."""
        shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
        data = shown.to_mesh()
        try:
            if not data:
                return np.empty((0, 3, 3)), np.empty(0, np.int32)
            matrix = np.array(self.to_world.inverted_safe() @ shown.matrix_world)
            points = bulk.get(data.vertices, "co", np.float32, 3) @ matrix[:3, :3].T + matrix[:3, 3]
            corners = bulk.get(data.loop_triangles, "vertices", np.int32, 3)
            corners = corners[:, ::-1] if shown.matrix_world.is_negative else corners
            return points[corners], bulk.get(data.loop_triangles, "material_index", np.int32)
        finally:
            shown.to_mesh_clear()

    def bounds(self, at_rest: bool = True) -> tuple[Array, Array]:
        """Returns the lowest and highest corner of what is drawn, or else of a cubic metre."""
        with ExitStack() as stack:
            if at_rest and self.model.rig:
                stack.enter_context(temporarily(self.model.rig.data, pose_position="REST"))
            parts = [self.triangles_of(item)[0].reshape(-1, 3) for item in self.drawn()]
        points = np.concatenate([np.empty((0, 3)), *parts])
        points = points if len(points) else np.array([(-0.5, -0.5, 0), (0.5, 0.5, 1)])
        return points.min(axis=0), points.max(axis=0)

    def named(self, ending: str) -> str:
        """Returns a name for a node that goes by the model's. Export gives it the game's form."""
        start = without_number(self.model.name).encode()[:_LONGEST_START].decode(errors="ignore")
        return "_".join([*start.split(), ending])

    def add(
        self, name: str, data: Any, at: Sequence[float] = (0, 0, 0), parent: Object | None = None
    ) -> Object:
        """Adds an object, or an Empty without data. It has the world's axes and no scale."""
        item = bpy.data.objects.new(name, data)
        self.model.home.objects.link(item)
        item[ADDED_FOR] = finding.kind_of(self.model)
        item.empty_display_size = 0.1 * self.metre
        item.location = (self.to_world @ Matrix.Translation(at)).translation
        bpy.context.view_layer.update()
        if parent := parent or (self.model.rig if self.model.is_imported else None):
            adopt(parent, item)
        return item

    def fill(self, item: Object, points: Array, faces: Sequence[Sequence[int]]) -> None:
        """Replaces the geometry of a mesh object."""
        matrix = np.array(item.matrix_world.inverted_safe() @ self.to_world)
        item.data.clear_geometry()
        item.data.from_pydata(points @ matrix[:3, :3].T + matrix[:3, 3], [], faces)
        item.data.update()


def adopt(parent: Object, item: Object) -> None:
    """Parents the object, which stays where it is."""
    item.parent, item.matrix_parent_inverse = parent, parent.matrix_world.inverted_safe()
