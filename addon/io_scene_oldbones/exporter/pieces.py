"""Reads the mesh of each drawn object at rest, with its skin and shape keys."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial

import bpy
import numpy as np
from bpy.types import Depsgraph, Mesh, Object
from mathutils import Matrix

from oldbones import CantHoldError, Culprit, _base_meshes, _core, _deforming, _parts

from ..blender.overrides import temporarily
from . import looks, meshes, vertex_frames, weights
from .contents import modifiers_of
from .context import ExportContext
from .instances import Instance, Instances
from .meshes import SceneMesh
from .nodes import Hierarchy, Joint

# Up to so many instances that move get a node each. More become one mesh with vertex frames.
_MOST_INSTANCE_NODES = 32


@dataclass(eq=False)
class Piece:
    """Becomes one mesh of the model: an object's own geometry, or instances that it places."""

    item: Object
    node: int
    #: This leads from the mesh's space to the model's.
    rest: Matrix
    #: This is the armature that skins it.
    rig: Object | None = None
    #: This says whether its shape keys are its frames.
    has_keys: bool = False
    #: This names what may change its shape in ways that only Blender can work out.
    cause: str = ""
    #: The cause only refines what the skin does, so the skin is a fair likeness.
    follows_skin: bool = False
    #: This says whether keys or drivers hide it at times.
    blinks: bool = False
    #: This says whether its mirror was kept from merging, which leaves doubles.
    is_unmerged: bool = False
    instances: dict[Hashable, Instance] = field(default_factory=dict)
    #: This names a mesh of instances.
    name: str = ""
    #: The mesh of instances is joined once their materials are read.
    scene_mesh: SceneMesh = field(init=False)

    @property
    def mesh(self) -> _parts.Mesh:
        return self.scene_mesh.mesh

    def points_at_rest(self) -> _parts.Array:
        """Returns its vertices in the model's space."""
        return _deforming.moved(self.mesh.positions, np.array(self.rest))


def positions_again(scene_mesh: SceneMesh, data: Mesh, when: str) -> _parts.Array:
    """Returns the vertices of the mesh as evaluated again, which must be as many as at rest."""
    count, positions = len(scene_mesh.mesh.positions), meshes.positions_of(data)
    if len(positions) != count:
        name = scene_mesh.item.name
        raise CantHoldError(
            f'"{name}" has {len(positions)} vertices {when}, but {count} at rest; '
            "move the modifier that changes their number, such as Decimate, above those that "
            "deform, or apply it, or let a new mesh follow this one by Surface Deform",
            culprit=Culprit("mesh", name),
        )
    return positions


@contextmanager
def evaluated_mesh(item: Object, graph: Depsgraph) -> Iterator[Mesh | None]:
    shown = item.evaluated_get(graph)
    try:
        yield shown.data if item.type == "MESH" else shown.to_mesh()
    finally:
        shown.to_mesh_clear()


def give_own_node(hierarchy: Hierarchy, piece: Piece) -> None:
    """Puts the mesh on a new node, which stays where its old one is."""
    is_taken = any(node.name == piece.mesh.name for node in hierarchy.skeleton.nodes)
    name = f"{piece.mesh.name}_g" if is_taken else piece.mesh.name
    piece.node = piece.mesh.node = hierarchy.add_follower(name, piece.node)


def _give_settings(hierarchy: Hierarchy, pieces: list[Piece]) -> None:
    """Gives each mesh that has settings a node that holds them, and no other mesh."""
    nodes, wanted = hierarchy.skeleton.nodes, hierarchy.contents.nodes
    for piece in (each for each in pieces if each.item in wanted):
        if piece.item in hierarchy.described:
            continue
        # A bone of the mesh's name is its node already.
        if piece.node < 0 or nodes[piece.node].name != piece.mesh.name:
            give_own_node(hierarchy, piece)
        hierarchy.describe(piece.item, piece.node)
    taken = set(hierarchy.described.values())
    for piece in (each for each in pieces if each.node in taken and each.item not in wanted):
        give_own_node(hierarchy, piece)


def _read_data(
    exporting: ExportContext,
    stack: ExitStack,
    shown: Object,
    data: Mesh,
    shapes: list[_parts.Array] | None = None,
) -> SceneMesh:
    scene_mesh = meshes.read(exporting, shown, data, shapes)
    if looks.needs_mesh(exporting, scene_mesh):
        is_own = shown == scene_mesh.item
        scene_mesh.copy = data.copy() if is_own else bpy.data.meshes.new_from_object(shown)
        stack.callback(bpy.data.meshes.remove, scene_mesh.copy)
    return scene_mesh


def _deforming_nodes(hierarchy: Hierarchy, rig: Object) -> dict[str, int]:
    """Returns the node that each vertex group of a skin stands for."""
    bones = (bone.name for bone in rig.data.bones if bone.use_deform or bone.oldbones.record)
    return {name: node for name in bones if (node := hierarchy.node_of[rig, name]) >= 0}


class PieceReader:
    """Works while the scene is at rest. `stack` removes the copies that baking needs."""

    def __init__(self, hierarchy: Hierarchy, stack: ExitStack) -> None:
        self.hierarchy, self.stack = hierarchy, stack
        self.exporting, self.contents = hierarchy.exporting, hierarchy.contents
        # A method would make a cycle, and leave all of the export to the slow garbage collector.
        self._read_data = partial(_read_data, self.exporting, stack)
        self.instances = Instances(self._read_data)
        self._deforming_nodes = cache(partial(_deforming_nodes, hierarchy))

    def _skin(self, piece: Piece, data: Mesh) -> None:
        rig, hierarchy = piece.rig, self.hierarchy
        if rig:
            nodes = self._deforming_nodes(rig)
            piece.mesh.skin = meshes.skin(hierarchy.skeleton, piece.item, data, nodes, piece.node)
            base = piece.scene_mesh.base
            if base and weights.were_normalised(piece.item, data, nodes, base.skin):
                piece.scene_mesh.base = replace(base, skin=_parts.Skin())

    def _shapes_through_modifiers(self, piece: Piece) -> list[_parts.Array]:
        """Returns what the modifiers make of each shape key. The Basis must be showing alone."""
        item, shapes = piece.item, []
        for index, block in enumerate(item.data.shape_keys.key_blocks):
            item.active_shape_key_index = index
            item.data.update_tag()
            with evaluated_mesh(item, bpy.context.evaluated_depsgraph_get()) as data:
                shapes.append(positions_again(piece.scene_mesh, data, f'in "{block.name}"'))
        item.active_shape_key_index = 0
        item.data.update_tag()
        return shapes

    def _read_evaluated(self, piece: Piece, shapes: list[_parts.Array] | None = None) -> bool:
        graph = bpy.context.evaluated_depsgraph_get()
        with evaluated_mesh(piece.item, graph) as data:
            if data:
                piece.scene_mesh = self._read_data(piece.item.evaluated_get(graph), data, shapes)
                self._attach(piece, data)
            return bool(data)

    def _attach(self, piece: Piece, data: Mesh) -> None:
        base, nodes = piece.scene_mesh.base, self.hierarchy.skeleton.nodes
        if base and base.node >= 0 and piece.node == _parts.NONE:
            # An imported skin is parented to no bone, but has a node in its file.
            piece.node = next((i for i, n in enumerate(nodes) if n.origin == base.node), piece.node)
        piece.mesh.node = piece.node
        self._skin(piece, data)

    def _read(self, piece: Piece) -> bool:
        """Reads its mesh and skin, and tells whether there is any."""
        item = piece.item
        changing = [
            m
            for m in modifiers_of(item)
            if m.type != "ARMATURE" or self.hierarchy.placement.is_posed
        ]
        is_plain = item.type == "MESH" and not changing and item.parent_type != "LATTICE"
        if is_plain and (piece.has_keys or not item.data.shape_keys):
            shapes = vertex_frames.shapes_of(item) if piece.has_keys else None
            piece.scene_mesh = self._read_data(item, item.data, shapes)
            self._attach(piece, item.data)
        elif piece.has_keys:
            with temporarily(item, show_only_shape_key=True, active_shape_key_index=0):
                self._read_evaluated(piece)
                self._read_evaluated(piece, self._shapes_through_modifiers(piece))
        elif not self._read_evaluated(piece):
            return False
        return bool(len(piece.mesh.corners) or piece.cause or (self.contents.anchor and is_plain))

    def _unmerge(self, piece: Piece) -> None:
        """Keeps a last Mirror modifier from merging, as it would merge others in each shape."""
        last = [each for each in modifiers_of(piece.item) if each.type != "ARMATURE"][-1:]
        for mirror in (each for each in last if each.type == "MIRROR" and each.use_mirror_merge):
            self.stack.enter_context(temporarily(mirror, use_mirror_merge=False))
            piece.is_unmerged = True

    def read_objects(self, classify: Callable[[Object], Piece]) -> list[Piece]:
        # The mesh of a curve with Geometry Nodes is one of its instances.
        drawn, instancers = self.contents.drawn, self.contents.instancers
        found = [classify(item) for item in drawn if item.type == "MESH" or item not in instancers]
        for piece in (each for each in found if each.has_keys or each.cause):
            self._unmerge(piece)
        found = list(filter(self._read, found))
        _give_settings(self.hierarchy, found)
        return found

    def instance_pieces(self, changing: list[Object]) -> Iterator[Piece]:
        """Makes pieces of the instances that were discovered."""
        hierarchy = self.hierarchy
        for item, found in self.instances.by_instancer.items():
            node, cause = hierarchy.node_of[item], "its instances" if item in changing else ""
            if not cause or self.exporting.bakes_frames or len(found) > _MOST_INSTANCE_NODES:
                name = f"{item.name}_instances" if item in self.contents.drawn else item.name
                yield Piece(item, node, Matrix(), cause=cause, instances=found, name=name)
                continue
            for number, (key, instance) in enumerate(found.items(), 1):
                joint = Joint(item, Matrix(), True, instance=key)
                name = f"{item.name[:24]}_{number}"
                own = hierarchy.add(joint, name, instance.rest, node)
                yield Piece(item, own, Matrix(), cause=cause, instances={key: instance}, name=name)


def join_instances(piece: Piece) -> None:
    """Gives a piece of instances its mesh, in the model's space."""
    found = piece.instances.values()
    mesh = _core.join_meshes(
        [_base_meshes.transformed(each.scene_mesh.mesh, np.array(each.rest), 1) for each in found]
    )
    mesh.name, mesh.node, mesh.origin = piece.name, piece.node, _parts.NONE
    mesh.vertex_origins = np.full(len(mesh.positions), _parts.NONE)
    piece.scene_mesh = SceneMesh(piece.item, mesh, None, _base_meshes.Unedited(), [], slice(None))
