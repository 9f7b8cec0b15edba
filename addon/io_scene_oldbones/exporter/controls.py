"""Finds the bones that only steer others, and those that follow more than their own F-curves."""

from collections.abc import Collection

from bpy.types import Bone, Object

from ..blender import data_paths
from ..scene import settings


def targets_of(holder: object) -> list[tuple[Object, str]]:
    """Returns what the constraints of an object or pose bone aim at, with any bone's name."""
    fields = (("target", "subtarget"), ("pole_target", "pole_subtarget"))
    return [
        (getattr(constraint, item), getattr(constraint, bone, ""))
        for constraint in getattr(holder, "constraints", ())
        for item, bone in fields
        if getattr(constraint, item, None)
    ]


def control_bones(rig: Object, objects: Collection[Object]) -> set[Bone]:
    """Returns the bones that don't deform, or are only aimed at, except where the tree forks."""
    parents = {o.parent_bone for o in objects if o.parent == rig and o.parent_type == "BONE"}
    weighted = {group.name for item in objects for group in item.vertex_groups}
    aimed_at = {name for bone in rig.pose.bones for item, name in targets_of(bone) if item == rig}
    left_out: set[Bone] = set()
    if all(bone.oldbones.record for bone in rig.data.bones):
        return left_out
    branches = dict.fromkeys(rig.data.bones, 0)
    for bone in sorted(rig.data.bones, key=lambda bone: -len(bone.parent_recursive)):
        deforms = bone.use_deform and (bone.name in weighted or bone.name not in aimed_at)
        stays = deforms or bone.name in parents or bone.oldbones.record or branches[bone] > 1
        stays = stays or settings.are_set(bone)
        if not stays:
            left_out.add(bone)
        if bone.parent and (stays or branches[bone]):
            branches[bone.parent] += 1
    return left_out


def evaluated_bones(rig: Object, left_out: set[Bone], driven: list[str]) -> set[Bone]:
    """Returns the bones whose pose only Blender can work out, as with constraints."""
    found = set()
    for posed in rig.pose.bones:
        bone = posed.bone
        constraints = [constraint for constraint in posed.constraints if not constraint.mute]
        inherits = bone.use_inherit_rotation and bone.inherit_scale == "FULL"
        prefix = f"{data_paths.bone_path(bone.name)}."
        if (
            constraints
            or bone.parent in left_out
            or not (inherits and bone.use_local_location)
            or any(path.startswith(prefix) for path in driven)
        ):
            found.add(bone)
        for chain in (c for c in constraints if c.type in ("IK", "SPLINE_IK")):
            found.update(bone.parent_recursive[: chain.chain_count or None])
    return found - left_out
