"""How the core's channels are addressed in an Action."""

import bpy

import oldbones
from oldbones import _parts
from oldbones._parts import Channel

POSE_NAMES: dict[int, str] = {
    Channel.TRANSLATION: "location",
    Channel.ROTATION: "rotation_quaternion",
    Channel.SCALE: "scale",
}


def bone_path(name: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(name)}"]'


def shape_path(name: str) -> str:
    return f'key_blocks["{bpy.utils.escape_identifier(name)}"].value'


def identity(target: _parts.Target, target_origin: int, frame_origin: int) -> str:
    """Names a track by the places of its parts in the file, which no renaming changes."""
    return f"{target.channel:d}/{target_origin}/{frame_origin}/{target.property}"


def frames_of(seconds: list[float], fps: float) -> list[float]:
    return list(oldbones.seconds_to_frames(seconds, fps).tolist())
