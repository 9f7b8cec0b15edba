"""Addresses the core's channels in an Action."""

from bpy.types import Object

from oldbones._parts import Channel

from ..blender import data_paths
from . import stored

_DRIVING = f'["{stored.SHAPE_PREFIX}'

POSE_NAMES: dict[int, str] = {
    Channel.TRANSLATION: "location",
    Channel.ROTATION: "rotation_quaternion",
    Channel.SCALE: "scale",
}


def weight_paths(item: Object) -> list[str]:
    """Returns what clips key for each of a mesh's frames: on a rig, the property that drives it."""
    keys = item.data.shape_keys
    if not keys:
        return []
    paths = [data_paths.shape_path(block.name) for block in keys.key_blocks[1:]]
    drivers = keys.animation_data.drivers if keys.animation_data else ()
    targets = {d.data_path: d.driver.variables[0].targets[0] for d in drivers if d.driver.variables}
    # A linked duplicate's shape keys are still driven by the first rig.
    bones = item.parent and item.parent.data
    driven = {
        path: target.data_path
        for path, target in targets.items()
        if bones and getattr(target.id, "data", None) == bones and _DRIVING in target.data_path
    }
    return [driven.get(path, path) for path in paths]
