"""Decides for each drawn object how its shape is read, and reads it at rest."""

from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import bpy
import numpy as np
from bpy.types import ID, Depsgraph, Mesh, Modifier, Object
from mathutils import Matrix

from oldbones import CantHoldError, Culprit, _base_meshes, _core, _parts

from ..blender import dependencies
from ..blender.overrides import temporarily
from ..scene import channels, scope
from . import looks, meshes, vertex_frames
from .contents import modifiers_of
from .instances import Instance, Instances
from .meshes import SceneMesh
from .nodes import Hierarchy, Joint, is_similar

# A mix of shape keys comes out of these modifiers as the same mix of their results.
_LINEAR = {"MIRROR", "SUBSURF", "EDGE_SPLIT", "TRIANGULATE", "WEIGHTED_NORMAL", "ARMATURE"}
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


def positions_again(scene_mesh: SceneMesh, data: Mesh, when: str) -> _parts.Array:
    """Returns the vertices of the mesh as evaluated again, which must be as many as at rest."""
    count, positions = len(scene_mesh.mesh.positions), meshes.positions_of(data)
    if len(positions) != count:
        name = scene_mesh.item.name
        raise CantHoldError(
            f'"{name}" has {len(positions)} vertices {when}, but {count} at rest; '
            "apply the modifier that changes their number, or move it above those that deform, or "
            "let a new mesh follow this one by Surface Deform",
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


class PieceReader:
    """Works while the scene is at rest. `stack` removes the copies that baking needs."""

    def __init__(self, hierarchy: Hierarchy, stack: ExitStack) -> None:
        self.hierarchy, self.stack = hierarchy, stack
        self.exporting, self.contents = hierarchy.exporting, hierarchy.contents
        self.animation, self.options = hierarchy.animation, hierarchy.exporting.options
        self.instances = Instances(self._read_data)

    def _changing_paths(self, block: ID | None) -> list[str]:
        return [*self.animation.keyed_paths(block), *self.contents.driven_paths(block)]

    def _may_change(self, blocks: list[ID]) -> bool:
        """Tells whether any of the blocks, or anything that they depend on, is animated."""
        return any(
            self._changing_paths(block) or dependencies.runs_by_itself(block)
            for block in self.contents.closure(blocks)
        )

    def _blinks(self, item: Object) -> bool:
        return any(path in scope.VISIBILITY for path in self._changing_paths(item))

    def _is_keyed(self, item: Object, modifier: Modifier) -> bool:
        return any(path.startswith(modifier.path_from_id()) for path in self._changing_paths(item))

    def _changes_in_time(self, item: Object, modifier: Modifier) -> bool:
        used = dependencies.used_by(modifier)
        is_in_world = getattr(modifier, "texture_coords", "") == "GLOBAL"
        is_placed = is_in_world or any(block.id_type in ("OBJECT", "COLLECTION") for block in used)
        return (
            dependencies.is_timed_modifier(modifier)
            or self._is_keyed(item, modifier)
            or self._may_change(used)
            # It moves past what the modifier looks at.
            or (is_placed and self.hierarchy.node_of[item] != _parts.NONE)
        )

    def _judge_skin(self, piece: Piece, skin: Modifier, later: list[Modifier]) -> None:
        item, rig, hierarchy = piece.item, skin.object, self.hierarchy
        is_apart = hierarchy.node_of[item] != hierarchy.node_of[rig]
        is_partial = skin.use_bone_envelopes or skin.vertex_group or not skin.use_vertex_groups
        is_apart = is_apart and not scope.is_imported_mesh(self.contents.model, item)
        if is_apart or is_partial or self._is_keyed(item, skin):
            piece.cause = f'the modifier "{skin.name}"'
        elif not piece.cause:
            bends = any(bone.bbone_segments > 1 and bone.use_deform for bone in rig.data.bones)
            is_exact = is_similar(hierarchy.rests[rig]) and not (
                bends or skin.use_deform_preserve_volume
            )
            if culprits := later if is_exact else [skin]:
                piece.cause, piece.follows_skin = f'the modifier "{culprits[0].name}"', True

    def _judge_shape_keys(self, piece: Piece, others: list[Modifier]) -> None:
        item, model = piece.item, self.contents.model
        keys = getattr(item.data, "shape_keys", None)
        if not keys:
            return
        is_imported = scope.is_imported_mesh(model, item)
        is_keyed = bool(self.animation.keyed_paths(keys))
        is_led = item.type == "MESH" and not all(
            p.startswith("key_blocks[") for p in channels.weight_paths(item)
        )
        is_driven = bool(self.contents.driven_paths(keys)) and not is_led
        is_plain = item.type == "MESH" and keys.use_relative and not item.show_only_shape_key
        is_linear = is_imported or all(modifier.type in _LINEAR for modifier in others)
        # With no clips, the shape keys of a single mesh are its frames.
        are_frames = (
            self.exporting.bakes_frames
            and (item == self.contents.anchor or not (self.animation.spans or item.modifiers))
            and self.contents.drawn == [item]
        )
        is_wanted = is_imported or is_keyed or is_led or self.options.has_morph_targets
        holds_both = not piece.rig or self.options.has_morph_targets or self.exporting.bakes_frames
        is_readable = (is_plain or is_imported) and is_linear and not is_driven
        can_keep = is_readable and (holds_both or is_imported) and (is_wanted or are_frames)
        piece.has_keys = can_keep or (
            are_frames and item.type == "MESH" and not self.animation.spans
        )
        if (is_keyed or is_driven or is_led) and not piece.has_keys:
            piece.cause, piece.follows_skin = "its shape keys", False
        elif self.options.has_morph_targets and not piece.has_keys:
            self.exporting.warnings.append(
                f'"{item.name}" has modifiers, so only the mix of its shape keys is exported'
            )

    def _classify(self, item: Object) -> Piece:
        hierarchy, active = self.hierarchy, modifiers_of(item)
        piece = Piece(item, hierarchy.node_of[item], hierarchy.rests[item])
        is_imported = scope.is_imported_mesh(self.contents.model, item)
        candidates = item.modifiers if is_imported else active
        skins = [m for m in candidates if m.type == "ARMATURE" and m.object in hierarchy.rests][:1]
        others = [modifier for modifier in active if modifier not in skins]
        if culprits := [modifier for modifier in others if self._changes_in_time(item, modifier)]:
            piece.cause = f'the modifier "{culprits[0].name}"'
        elif item.type != "MESH" and self._may_change([item.data]):
            piece.cause = "its animated data"
        elif item.parent_type in ("LATTICE", "ARMATURE") and item.parent:
            piece.cause = f'its parent "{item.parent.name}"'
        for skin in skins:
            piece.rig = skin.object
            self._judge_skin(
                piece, skin, active[active.index(skin) + 1 :] if skin in active else []
            )
        self._judge_shape_keys(piece, others)
        last = next(
            (modifier for modifier in reversed(others) if modifier.type != "ARMATURE"), None
        )
        if (
            last
            and last.type == "MIRROR"
            and (piece.has_keys or piece.cause)
            and last.use_mirror_merge
        ):
            # It would merge other vertices in each shape.
            self.stack.enter_context(temporarily(last, use_mirror_merge=False))
            piece.is_unmerged = True
        piece.blinks = self._blinks(item)
        return piece

    def _read_data(
        self, shown: Object, data: Mesh, shapes: list[_parts.Array] | None = None
    ) -> SceneMesh:
        scene_mesh = meshes.read(self.exporting, shown, data, shapes)
        if looks.needs_mesh(self.exporting, scene_mesh):
            is_own = shown == scene_mesh.item
            scene_mesh.copy = data.copy() if is_own else bpy.data.meshes.new_from_object(shown)
            self.stack.callback(bpy.data.meshes.remove, scene_mesh.copy)
        return scene_mesh

    def _skin(self, piece: Piece, data: Mesh) -> None:
        rig, hierarchy = piece.rig, self.hierarchy
        bones = (b.name for b in rig.data.bones if b.use_deform or b.oldbones.record) if rig else ()
        nodes = {name: hierarchy.node_of[rig, name] for name in bones}
        nodes = {name: node for name, node in nodes.items() if node >= 0}
        if rig:
            piece.mesh.skin = meshes.skin(hierarchy.skeleton, piece.item, data, nodes, piece.node)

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

    def read_objects(self) -> list[Piece]:
        # The mesh of a curve with Geometry Nodes is one of its instances.
        drawn = (
            o for o in self.contents.drawn if o.type == "MESH" or o not in self.contents.instancers
        )
        return list(filter(self._read, map(self._classify, drawn)))

    def changing_instancers(self) -> list[Object]:
        """Returns the objects whose instances may do more than follow them."""

        def changes(item: Object) -> bool:
            sources = [item.instance_collection, getattr(item.data, "shape_keys", None)]
            sources += item.children if item.instance_type in ("VERTS", "FACES") else ()
            return (
                self._blinks(item)
                or any(self._changes_in_time(item, each) for each in modifiers_of(item))
                or self._may_change(list(filter(None, sources)))
            )

        return list(filter(changes, self.contents.instancers))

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
                joint, name = (
                    Joint(item, Matrix(), True, instance=key),
                    f"{item.name[:24]}_{number}",
                )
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
