"""Tells which way a model looks in Blender, where its kind or its bones say so."""

import math

from mathutils import Matrix

from ...scene.models import SceneModel

# These are quarter turns about Z from +X, as the writer's option `facing` counts them.
_GAMES, _BLENDERS = 1, 3


def quarters_of(model: SceneModel) -> int:
    """Returns where it looks. A tile's north is +Y, and a humanoid's limbs tell its sides."""
    if model.is_imported or model.record.get("kind") == "TILE":
        return _GAMES
    rig = model.rig
    bones = {bone.name.lower(): bone for bone in rig.data.bones} if rig else {}
    for limb in ("bicep_g", "thigh_g"):
        if rig and (left := bones.get(f"l{limb}")) and (right := bones.get(f"r{limb}")):
            across = rig.matrix_world.to_3x3() @ (right.head_local - left.head_local)
            return (round(math.atan2(across.y, across.x) / (math.pi / 2)) + 1) % 4
    return _BLENDERS


def turn_of(model: SceneModel) -> Matrix:
    """Returns the rotation that an export gives it."""
    turn = Matrix.Rotation((_GAMES - quarters_of(model)) * math.pi / 2, 4, "Z")
    return Matrix([[round(value) for value in row] for row in turn])
