"""Reads the meshes that collections, Geometry Nodes and particles place about."""

from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Depsgraph, Mesh, Object
from mathutils import Matrix

from oldbones import _parts

from . import meshes
from .meshes import SceneMesh


class Instance(NamedTuple):
    #: Instances of one mesh share this.
    scene_mesh: SceneMesh
    #: This leads from its mesh's space to the model's, when it is first seen.
    rest: Matrix


class Seen(NamedTuple):
    """Holds an instance at one moment."""

    matrix: _parts.Array
    positions: _parts.Array


def _each(
    graph: Depsgraph, instancers: Collection[Object]
) -> Iterator[tuple[Object, Hashable, Any]]:
    """Yields each instance of a mesh, with its instancer and a key that lasts over frames."""
    for each in graph.object_instances if instancers else ():
        if each.is_instance and each.parent.original in instancers and each.object.type == "MESH":
            instancer, source = each.parent.original, each.instance_object.original
            is_shown = source == instancer or not source.evaluated_get(graph).hide_render
            if is_shown and each.object.data.polygons:
                yield instancer, (instancer.name, *each.persistent_id), each


@dataclass
class Instances:
    #: It reads the mesh of an evaluated object.
    read: Callable[[Object, Mesh], SceneMesh]
    by_instancer: dict[Object, dict[Hashable, Instance]] = field(default_factory=dict)

    def discover(self, graph: Depsgraph, instancers: Collection[Object], space: Matrix) -> None:
        """Adds the instances that were not seen before."""
        known: dict[Hashable, SceneMesh] = {}
        for instancer, key, each in _each(graph, instancers):
            found, shown = self.by_instancer.setdefault(instancer, {}), each.object
            if key not in found and each.matrix_world.determinant():
                geometry = (shown.original.name, shown.data.as_pointer())
                known[geometry] = known.get(geometry) or self.read(shown, shown.data)
                found[key] = Instance(known[geometry], space @ each.matrix_world)


def seen_in(
    graph: Depsgraph, instancers: Collection[Object], space: Matrix
) -> dict[Hashable, Seen]:
    positions: dict[int, _parts.Array] = {}
    found = {}
    for _, key, each in _each(graph, instancers):
        data = each.object.data
        if data.as_pointer() not in positions:
            positions[data.as_pointer()] = meshes.positions_of(data)
        found[key] = Seen(np.array(space @ each.matrix_world), positions[data.as_pointer()])
    return found
