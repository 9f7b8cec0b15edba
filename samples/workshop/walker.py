"""Builds a humanoid that walks as a capture would, with feet that are exactly planted.

It stands along Z and faces -Y, in metres. Its bones have the names that Mixamo uses.
"""

from dataclasses import dataclass

import numpy as np

from oldbones._parts import Array

CYCLE_SECONDS = 1.2
#: A foot is on the floor for this share of a cycle.
STANCE = 0.6
SIDES = {"Left": 1, "Right": -1}


def turn(axis: int, degrees: float) -> Array:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.identity(3)
    matrix[[first, first, second, second], [first, second] * 2] = cosine, -sine, sine, cosine
    return matrix


def _hanging(way: Array) -> Array:
    """Returns the rotation that lets a bone which hangs straight down point that way."""
    x, y, z = way / np.linalg.norm(way)
    return np.asarray(turn(1, np.degrees(np.arctan2(-x, -z))) @ turn(0, np.degrees(np.arcsin(y))))


@dataclass(frozen=True)
class Walker:
    thigh: float = 0.44
    shin: float = 0.42
    ankle: float = 0.09
    hip_width: float = 0.18
    spine_bones: int = 3
    #: Its arms rest so many degrees out from hanging down.
    spread: float = 90

    @property
    def stride(self) -> float:
        return 1.2 * (self.thigh + self.shin)

    @property
    def spine(self) -> list[str]:
        return [f"Spine{number or ''}" for number in range(self.spine_bones)]

    def joints(self) -> dict[str, tuple[str, Array]]:
        """Returns each joint's parent, and its offset from that with the arms hanging down."""
        rise, chest = 0.45 / (self.spine_bones + 1), self.spine[-1]
        rows = [("Hips", "", 0.0, 0.0, self.ankle + self.shin + self.thigh + 0.06)]
        rows += [
            (a, b, 0, 0, rise) for a, b in zip(self.spine, ["Hips", *self.spine], strict=False)
        ]
        rows += [("Neck", chest, 0, 0, rise + 0.04), ("Head", "Neck", 0, -0.01, 0.1)]
        for side, x in SIDES.items():
            rows += [
                (f"{side}Shoulder", chest, 0.04 * x, 0, rise),
                (f"{side}Arm", f"{side}Shoulder", 0.14 * x, 0, 0),
                (f"{side}ForeArm", f"{side}Arm", 0, 0, -0.28),
                (f"{side}Hand", f"{side}ForeArm", 0, 0, -0.26),
                (f"{side}UpLeg", "Hips", self.hip_width / 2 * x, 0, -0.06),
                (f"{side}Leg", f"{side}UpLeg", 0, 0, -self.thigh),
                (f"{side}Foot", f"{side}Leg", 0, 0, -self.shin),
                (f"{side}ToeBase", f"{side}Foot", 0, -0.14, 0.02 - self.ankle),
            ]
        return {name: (parent, np.array(offset)) for name, parent, *offset in rows}

    def at_rest(self) -> dict[str, Array]:
        """Returns each joint's rotation in the model's space."""
        arms = {
            f"{side}{part}": turn(1, -x * self.spread)
            for side, x in SIDES.items()
            for part in ("Arm", "ForeArm", "Hand")
        }
        return {name: arms.get(name, np.identity(3)) for name in self.joints()}

    def _ankle_at(self, cycles: float, x: int) -> Array:
        late = 0.25 - 0.25 * x
        whole, phase = divmod(cycles + late, 1)
        swing = max(phase - STANCE, 0) / (1 - STANCE)
        ahead = whole - late + STANCE / 2 + swing * swing * (3 - 2 * swing)
        lift = 0.12 * self.shin / 0.42 * np.sin(np.pi * swing)
        return np.array([0.4 * self.hip_width * x, -self.stride * ahead, self.ankle + lift])

    def _leg(self, hip: Array, ankle: Array) -> tuple[Array, Array]:
        distance = np.linalg.norm(ankle - hip)
        way = (ankle - hip) / distance
        along = (self.thigh**2 - self.shin**2 + distance**2) / (2 * distance)
        out = np.cross(way, (1, 0, 0))
        knee = along * way + np.sqrt(self.thigh**2 - along**2) * out / np.linalg.norm(out)
        return _hanging(knee), _hanging(ankle - hip - knee)

    def walking(self, seconds: float) -> tuple[Array, dict[str, Array]]:
        """Returns where the hips are, and each joint's rotation in the model's space."""
        cycles, joints = seconds / CYCLE_SECONDS, self.joints()
        sine, cosine = np.sin(2 * np.pi * cycles), np.cos(2 * np.pi * cycles)
        height = self.ankle + 0.06 + (self.thigh + self.shin) * (0.905 + 0.05 * sine**2)
        hips = np.array([0.02 * sine, -self.stride * cycles, height])
        turns: dict[str, Array] = {"Hips": turn(2, -6 * cosine) @ turn(1, -3 * sine)}
        for number, name in enumerate(self.spine, 1):
            share = number / self.spine_bones
            turns[name] = turn(2, (12 * share - 6) * cosine) @ turn(0, 6 * share)
        turns["Neck"], turns["Head"] = turn(0, 4), turn(2, 10 * sine)
        for side, x in SIDES.items():
            turns[f"{side}Shoulder"] = turns[self.spine[-1]]
            # The right arm swings further, so that the walk has a handedness.
            turns[f"{side}Arm"] = turn(1, -8 * x) @ turn(0, (25 * x - 8) * cosine)
            turns[f"{side}ForeArm"] = turns[f"{side}Arm"] @ turn(0, -25 + 12 * x * cosine)
            turns[f"{side}Hand"] = turns[f"{side}ForeArm"]
            hip = hips + turns["Hips"] @ joints[f"{side}UpLeg"][1]
            turns[f"{side}UpLeg"], turns[f"{side}Leg"] = self._leg(hip, self._ankle_at(cycles, x))
            turns[f"{side}Foot"] = turns[f"{side}ToeBase"] = np.identity(3)
        return hips, turns

    def bvh(self, seconds: float = CYCLE_SECONDS, fps: int = 30) -> str:
        """Returns the walk as a BVH file, which has Y up, counts centimetres and rests at 0."""
        joints, rest, order = self.joints(), self.at_rest(), list[str]()
        axes = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])

        def numbers(values: Array) -> str:
            return " ".join(f"{value:.3f}" for value in np.round(values, 3) + 0.0)

        def block(name: str, indent: str) -> list[str]:
            parent, offset = joints[name]
            order.append(name)
            offset = 100 * axes @ rest[parent] @ offset if parent else 0 * offset
            moves = "3" if parent else "6 Xposition Yposition Zposition"
            inner = [f"OFFSET {numbers(offset)}", f"CHANNELS {moves} Zrotation Yrotation Xrotation"]
            children = [child for child, (above, _) in joints.items() if above == name]
            inner += [] if children else ["End Site", "{", f"\tOFFSET {numbers(offset / 3)}", "}"]
            lines = [f"{'JOINT' if parent else 'ROOT'} {name}", "{", *(f"\t{n}" for n in inner)]
            below = (line for child in children for line in block(child, indent + "\t"))
            return [*(indent + line for line in lines), *below, indent + "}"]

        def row(time: float) -> str:
            hips, turns = self.walking(time)
            moved = {name: axes @ turns[name] @ rest[name].T @ axes.T for name in order}
            own = np.array([moved.get(joints[n][0], np.identity(3)).T @ moved[n] for n in order])
            z, x = np.arctan2(own[:, 1, 0], own[:, 0, 0]), np.arctan2(own[:, 2, 1], own[:, 2, 2])
            angles = np.degrees([z, -np.arcsin(own[:, 2, 0].clip(-1, 1)), x]).T
            return numbers(np.concatenate([100 * axes @ hips, angles.ravel()]))

        count = round(seconds * fps) + 1
        head = ["HIERARCHY", *block("Hips", ""), "MOTION", f"Frames: {count}"]
        rows = (row(frame / fps) for frame in range(count))
        return "\n".join([*head, f"Frame Time: {1 / fps:.7f}", *rows, ""])
