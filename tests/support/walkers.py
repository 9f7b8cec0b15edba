"""Humanoids of any build, naming, axes and size, and measures of how one follows another."""

import re
import sys

import numpy as np

from oldbones import _matrices, _parts
from oldbones._parts import Channel

from . import SAMPLES, rigs

sys.path.append(str(SAMPLES))
from workshop.walker import CYCLE_SECONDS, STANCE, Walker, turn

__all__ = ["CYCLE_SECONDS", "STANCE", "Walker", "turn"]

STOCKY = Walker(thigh=0.36, shin=0.25, ankle=0.11, hip_width=0.34, spine_bones=1, spread=5)
LANKY = Walker(thigh=0.5, shin=0.58, ankle=0.07, hip_width=0.12, spine_bones=5, spread=45)
JOINTS = [
    f"{side}{part}"
    for side in ("Left", "Right")
    for part in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")
]
_PARTS = ("Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase")


def _naming(pattern, parts, sides, hips, spine, neck, head):
    def name(own, index):
        if found := re.fullmatch(r"(Left|Right)(\w+)", own):
            part = parts.split()[_PARTS.index(found[2])]
            return pattern.format(side=sides[found[1] == "Right"], part=part)
        return {"Hips": hips, "Neck": neck, "Head": head}.get(own) or spine.format(index)

    return name


#: Each gives a joint's name from ours and from its index.
NAMINGS = {
    "mixamo": lambda own, _: f"mixamorig:{own}",
    "unreal": _naming(
        "{part}_{side}",
        "clavicle upperarm lowerarm hand thigh calf foot ball",
        *("lr", "pelvis", "spine_{:02}", "neck_01", "head"),
    ),
    "rigify": _naming(
        "DEF-{part}.{side}",
        "shoulder upper_arm forearm hand thigh shin foot toe",
        *("LR", "DEF-spine", "DEF-spine.{:03}", "DEF-spine.011", "DEF-spine.012"),
    ),
    "biped": _naming(
        "Bip01 {side} {part}",
        "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0",
        *("LR", "Bip01 Pelvis", "Bip01 Spine{}", "Bip01 Neck", "Bip01 Head"),
    ),
    "old bvh": _naming(
        "{side}{part}",
        "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe",
        *(("Left", "Right"), "Hips", "Chest{}", "Neck", "Head"),
    ),
    "cmu": _naming(
        "{side}{part}",
        "clavicle humerus radius wrist femur tibia foot toes",
        *("lr", "root", "back{}", "lowerneck", "head"),
    ),
    "nameless": lambda _, index: f"mesh{index}",
}


def parts(
    walker=None, *, naming=None, seed=None, scale=1, place=None, seconds=CYCLE_SECONDS, **more
):
    """Returns a document with the clip "walk".

    A `seed` gives every bone axes of its own. `place` rotates the whole, and the further options
    are `format`, `in_place`, `stage` (a 4x4 matrix for the clip alone) and `events`.
    """
    walker, place = walker or Walker(), np.identity(3) if place is None else place
    joints, rest = walker.joints(), walker.at_rest()
    names, random = list(joints), np.random.default_rng(seed)
    axes = {name: np.identity(3) for name in names}
    if seed is not None:
        axes = {
            name: _matrices.composed(np.zeros(3), random.normal(size=4), np.ones(3))[:3, :3]
            for name in names
        }

    def local(name, hips, turns):
        parent, offset = joints[name]
        own = place @ turns[name] @ rest[name].T @ axes[name]
        if not parent:
            return scale * place @ hips, _matrices.quaternion_of(own)
        above = place @ turns[parent] @ rest[parent].T @ axes[parent]
        return scale * axes[parent].T @ rest[parent] @ offset, _matrices.quaternion_of(
            above.T @ own
        )

    def staged(time):
        hips, turns = walker.walking(time)
        hips[1] *= not more.get("in_place")
        stage = more.get("stage", np.identity(4))
        return (stage @ [*hips, 1])[:3], {
            name: stage[:3, :3] @ each for name, each in turns.items()
        }

    times = np.linspace(0, seconds, round(30 * seconds) + 1)
    poses, nodes, tracks = list(map(staged, times)), [], []
    for index, name in enumerate(names):
        translation, rotation = local(name, joints["Hips"][1], rest)
        nodes.append(
            _parts.Node(
                name=NAMINGS[naming](name, index) if naming else name,
                parent=names.index(joints[name][0]) if index else -1,
                translation=tuple(translation),
                rotation=tuple(rotation),
            )
        )
        places, rotations = zip(*(local(name, *pose) for pose in poses), strict=True)
        tracks += [] if index else [rigs.track(Channel.TRANSLATION, times, places)]
        tracks.append(rigs.track(Channel.ROTATION, times, rotations, target=index))
    document = rigs.with_clip(tracks, seconds, nodes, events=more.get("events", []))
    document.format, document.models[0].clips[0].name = more.get("format", "glb"), "walk"
    return document


def model(*walker, **options):
    return rigs.opened(parts(*walker, **options)).models[0]


def named(walker, naming, joints=JOINTS):
    order = list(walker.joints())
    return [NAMINGS[naming](each, order.index(each)) if naming else each for each in joints]


def places(model, clip, names, times):
    poses = (model.pose(clip, time).nodes for time in times)
    return np.array([[pose[name][:3, 3] for name in names] for pose in poses], float)


def limb_degrees(got, want):
    """Compares the limbs of two arrays of JOINTS, which must face the same way."""
    starts = np.array([0, 1, 3, 4, 6, 7, 9, 10])
    first, second = (rigs.unit(each[:, starts + 1] - each[:, starts]) for each in (got, want))
    return np.degrees(np.arccos((first * second).sum(2).clip(-1, 1)))


def slide(ankle):
    """Returns how far apart the places of a planted ankle lie at most."""
    return np.linalg.norm(ankle[:, None] - ankle, axis=2).max()
