"""Keeps what was edited but not yet keyed, which Blender overwrites whenever it plays an Action."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import bpy
import numpy as np
from bpy.types import ID, Action, NlaStrip, Object

from oldbones._parts import Array

from ..blender import bulk, compat, data_paths
from ..scene import playback

#: It has an armature's pose bones, the name of one of their channels, and its values.
Pose: TypeAlias = tuple[Any, str, Array]


def poses_of(rigs: Iterable[Object]) -> list[Pose]:
    return [
        (rig.pose.bones, name, bulk.get(rig.pose.bones, name, np.float32, width))
        for rig in rigs
        for name, width in playback.POSE_WIDTHS.items()
    ]


def _changed_bones(bones: Any, name: str, numbers: Array) -> list[int]:
    now = bulk.get(bones, name, np.float32, numbers.shape[1])
    return list(map(int, np.flatnonzero((now != numbers).any(1))))


def put_poses(poses: list[Pose]) -> None:
    for bones, name, numbers in poses:
        rig = bones.id_data
        if rig.library or rig.override_library:
            # A bulk call passes over linked data without a word.
            for index in _changed_bones(bones, name, numbers):
                setattr(bones[index], name, numbers[index])
        else:
            bulk.put(bones, name, numbers, np.float32)
        rig.update_tag()


def _animated_blocks() -> list[ID]:
    """Returns all that have animation data, with the node trees that lie within others."""
    kinds = (each for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    found = []
    for kind in kinds:
        blocks, fields = getattr(bpy.data, kind.identifier), kind.fixed_type.properties
        if "animation_data" in fields:
            found += blocks
        if "node_tree" in fields:
            found += (block.node_tree for block in blocks if block.node_tree)
    return [block for block in found if block.animation_data]


def _within(strips: Iterable[NlaStrip]) -> Iterator[NlaStrip]:
    for strip in strips:
        yield strip
        yield from _within(strip.strips)


def _strips_of(block: ID) -> list[NlaStrip]:
    """Returns those that may play. Blender resets the channels of a muted one, too."""
    tracks = (t for t in block.animation_data.nla_tracks if t.is_solo or not t.mute)
    return [strip for track in tracks for strip in _within(track.strips)]


def _played_by(block: ID) -> set[Action]:
    data = block.animation_data
    aside = getattr(data, "action_tweak_storage", None)
    return set(filter(None, [data.action, aside, *(strip.action for strip in _strips_of(block))]))


def _keyed_paths(block: ID) -> set[str]:
    curves = (curve for action in _played_by(block) for curve in compat.fcurves(action, block))
    of_strips = (s.path_from_id(c.data_path) for s in _strips_of(block) for c in s.fcurves)
    return {*(curve.data_path for curve in curves), *of_strips}


class Unkeyed:
    """Holds the values of data-blocks' keyed properties, as they were when first noted."""

    def __init__(self) -> None:
        self._noted: set[ID] = set()
        self._values: dict[tuple[ID, str], list[Any]] = {}
        self._poses: list[Pose] = []

    def note(self, block: ID, paths: Iterable[str]) -> None:
        """Notes those properties, and an armature's whole pose."""
        self._noted.add(block)
        is_rig = bool(getattr(block, "pose", None))
        self._poses += poses_of([block] if is_rig else [])
        for path in paths:
            if not (is_rig and playback.is_pose_channel(path)) and data_paths.resolves(block, path):
                self._values[block, path] = data_paths.values_at(block, path)

    def note_all_others(self) -> None:
        """Notes what the timeline would overwrite."""
        for block in _animated_blocks():
            if block not in self._noted and (paths := _keyed_paths(block)):
                self.note(block, paths)

    def put_back(self) -> None:
        for (block, path), components in self._values.items():
            data_paths.set_values(block, path, components)
        put_poses([pose for pose in self._poses if _changed_bones(*pose)])
