"""Finds the data-blocks that others depend on, and those that change with time by themselves."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import bpy
from bpy.types import ID, FCurve, Modifier, Object

from .steadiness import may_be_on

#: Blender must step through every frame for these modifiers.
SIMULATIONS = {"CLOTH", "SOFT_BODY", "DYNAMIC_PAINT", "FLUID", "PARTICLE_SYSTEM", "EXPLODE"}
_TIMED = SIMULATIONS | {"WAVE", "BUILD", "MESH_CACHE", "MESH_SEQUENCE_CACHE"}
_SIMULATION_NODES = {"GeometryNodeSimulationOutput"}
_TIMED_NODES = _SIMULATION_NODES | {"GeometryNodeInputSceneTime"}
_SCENE_NODES = {"GeometryNodeInputActiveCamera", "GeometryNodeBake"}
_SHAPING = {"OBJECT", "MESH", "KEY", "CURVE", "LATTICE", "ARMATURE", "META"}
_SHAPING |= {"NODETREE", "TEXTURE", "COLLECTION", "PARTICLE"}


class Uses:
    """Knows which data-blocks each one points at, among those that can shape or move a mesh."""

    def __init__(self) -> None:
        self._used: dict[ID, list[ID]] = defaultdict(list)
        for block, users in bpy.data.user_map(key_types=_SHAPING, value_types=_SHAPING).items():
            for user in users:
                # An override points at its linked original, which does nothing to it.
                if not (user.override_library and user.override_library.reference == block):
                    self._used[user].append(block)

    def closure(self, starts: Iterable[ID], barred: Collection[ID] = ()) -> list[ID]:
        """Returns the blocks with all that they depend on, short of the barred ones."""
        found = dict.fromkeys(block for block in starts if block not in barred)
        waiting = list(found)
        while waiting:
            for block in self._used[waiting.pop()]:
                if block not in found and block not in barred:
                    found[block] = None
                    waiting.append(block)
        return list(found)


def used_by(modifier: Modifier) -> list[ID]:
    """Returns the data-blocks that a modifier's settings and inputs name."""
    fields = (each for each in modifier.bl_rna.properties if each.type == "POINTER")
    values = [getattr(modifier, each.identifier) for each in fields]
    values += [projector.object for projector in getattr(modifier, "projectors", ())]
    blocks = [value for value in values if isinstance(value, ID)]
    if modifier.type == "NODES":
        # Only the object as a whole tells which blocks its node groups are given.
        owner = modifier.id_data
        users = bpy.data.user_map(key_types={"OBJECT", "COLLECTION"}, value_types={"OBJECT"})
        skins = [each.object for each in owner.modifiers if each.type == "ARMATURE"]
        given = (block for block, its_users in users.items() if owner in its_users)
        blocks += [block for block in given if block not in (owner, owner.parent, *skins)]
    return blocks


def _has_nodes(block: ID, kinds: Collection[str]) -> bool:
    return block.id_type == "NODETREE" and any(node.bl_idname in kinds for node in block.nodes)


def _has_modifiers(block: ID, kinds: Collection[str]) -> bool:
    return isinstance(block, Object) and (
        bool(block.rigid_body) or any(m.type in kinds and may_be_on(m) for m in block.modifiers)
    )


def is_timed_modifier(modifier: Modifier) -> bool:
    return modifier.type in _TIMED


def is_simulated(block: ID) -> bool:
    pose = getattr(block, "pose", None)
    # This solver starts from its solution of the frame before.
    remembers = bool(pose and pose.ik_solver == "ITASC" and pose.ik_param.mode == "SIMULATION")
    return remembers or _has_modifiers(block, SIMULATIONS) or _has_nodes(block, _SIMULATION_NODES)


def reads_scene(block: ID) -> bool:
    """Tells whether it depends on the scene that it is in.

    Metaballs merge with all others, and instances on vertices or faces are of the scene's objects.
    """
    has_children = isinstance(block, Object) and block.instance_type in ("VERTS", "FACES")
    return block.id_type == "META" or has_children or _has_nodes(block, _SCENE_NODES)


def runs_by_itself(block: ID) -> bool:
    """Tells whether it changes from frame to frame without an Action or a driver."""
    paths = (each for each in getattr(block, "constraints", ()) if each.type == "TRANSFORM_CACHE")
    return _has_modifiers(block, _TIMED) or _has_nodes(block, _TIMED_NODES) or any(paths)


def reads_time(driver: FCurve) -> bool:
    targets = (target for each in driver.driver.variables for target in each.targets)
    return "frame" in driver.driver.expression or any("frame" in t.data_path for t in targets)
