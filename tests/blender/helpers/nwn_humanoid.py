"""A small supermodel of our own, and ordinary rigs whose bones are named for its nodes."""

import bpy
import numpy as np
import scene
import studio
from mathutils import Matrix, Vector

#: Each joint has its parent and its offset from that, with the arms hanging. It faces +Y.
JOINTS = {
    "rootdummy": (None, (0, 0, 1)),
    "torso_g": ("rootdummy", (0, 0, 0.05)),
    "neck_g": ("torso_g", (0, 0, 0.45)),
    "head_g": ("neck_g", (0, 0, 0.1)),
    "pelvis_g": ("rootdummy", (0, 0, -0.05)),
    **{
        f"{side}{name}": (parent if parent in ("torso_g", "pelvis_g") else side + parent, offset)
        for side, x in (("l", -1), ("r", 1))
        for name, parent, offset in (
            ("bicep_g", "torso_g", (0.2 * x, 0, 0.35)),
            ("forearm_g", "bicep_g", (0, 0, -0.3)),
            ("hand_g", "forearm_g", (0, 0, -0.3)),
            ("thigh_g", "pelvis_g", (0.1 * x, 0, -0.1)),
            ("shin_g", "thigh_g", (0, 0, -0.4)),
        )
    },
}


def write_supermodel(path, clip="wave"):
    """Its clip turns every joint about another axis, and moves the root."""
    name, rest, keys = path.stem, "", ""
    for number, (joint, (parent, offset)) in enumerate(JOINTS.items()):
        head = f"node dummy {joint}\nparent {parent or name}\n"
        rest += f"{head}position {' '.join(map(str, offset))}\nendnode\n"
        axis = " ".join(map(str, np.roll((0.8, 0.6, 0), number)))
        keys += f"{head}orientationkey 2\n0 {axis} 0.1\n1 {axis} {0.2 + 0.05 * number}\n"
        keys += "endnode\n" if parent else "positionkey 2\n0 0 0 1\n1 0.1 0.3 0.8\nendnode\n"
    root = f"node dummy {name}\nparent NULL\nendnode\n"
    path.write_text(
        f"newmodel {name}\nsetsupermodel {name} NULL\nclassification Character\n"
        f"beginmodelgeom {name}\n{root}{rest}endmodelgeom {name}\n"
        f"newanim {clip} {name}\nlength 1\ntranstime 0.25\nanimroot {name}\nevent 0.5 hit\n"
        f"{root}{keys}doneanim {clip} {name}\ndonemodel {name}\n"
    )
    return path


def places(spread=0):
    """Where each joint is in the game's axes, with the arms raised sideways by that angle."""
    found = {None: Vector()}
    for joint, (parent, offset) in JOINTS.items():
        angle = spread * (1 if joint[0] == "l" else -1) * joint.endswith(("forearm_g", "hand_g"))
        found[joint] = found[parent] + Matrix.Rotation(angle, 3, "Y") @ Vector(offset)
    del found[None]
    return found


def build(size=1, spread=0, turn=np.pi, parents=None, extra=None):
    """A rig with a skin. Its bones point anywhere and have any roll, as an artist's do.

    `parents` replaces those of some joints, and `extra` has the places of further bones.
    """
    heads = {
        name: Matrix.Rotation(turn, 3, "Z") @ Vector(place) * size
        for name, place in (places(spread) | (extra or {})).items()
    }
    parents = {name: row[0] for name, row in JOINTS.items()} | (parents or {})
    rig = studio.link("c_own", bpy.data.armatures.new("c_own"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    random = np.random.default_rng(1)
    for name, head in heads.items():
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = head, head + Vector(random.normal(size=3)) * 0.1
        bone.roll = random.uniform(-3, 3)
    for name in heads:
        rig.data.edit_bones[name].parent = rig.data.edit_bones.get(parents.get(name) or "")
    bpy.ops.object.mode_set(mode="OBJECT")
    body = studio.prisms("body", *heads.values())
    for number, name in enumerate(heads):
        body.vertex_groups.new(name=name).add(range(10 * number, 10 * number + 10), 1, "REPLACE")
    body.modifiers.new("Armature", "ARMATURE").object = body.parent = rig
    rig.select_set(True)
    return rig


def shown(rig, seconds, turn=np.pi):
    """Where Blender has each joint, in the game's axes."""
    scene.go_to(seconds)
    back = Matrix.Rotation(-turn, 4, "Z") @ rig.matrix_world
    return np.array([back @ rig.pose.bones[name].head for name in JOINTS])
