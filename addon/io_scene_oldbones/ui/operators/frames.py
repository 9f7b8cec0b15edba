"""Inserts, deletes, copies, pastes and fills in whole frames of the active clip."""

from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object, PoseBone

from oldbones import Error

from ...blender import compat, data_paths
from ...editing import clip_list
from ...scene import models, poses
from .base import Editing, Showing

if TYPE_CHECKING:
    from ...editing.frames import Frames

_copied: list[poses.Pose] = []


def _count() -> Any:
    return IntProperty(
        name="Frames",
        description="So many of the game's frames, from the current one on",
        default=1,
        min=1,
        max=10000,
        options={"SKIP_SAVE"},
    )


class Counted:
    """Asks for the number of frames if its button is clicked with Shift."""

    def invoke(self: Any, context: Context, event: Event) -> set[str]:
        if event.shift:
            return context.window_manager.invoke_props_dialog(self)
        return self.execute(context)


def _frames(context: Context) -> "Frames":
    from ...editing.frames import Frames

    return Frames(context)


def _copied_poses(frames: "Frames") -> list[poses.Pose]:
    if not _copied:
        raise Error("copy a frame first")
    if not any(data_paths.resolves(frames.owner, path) for path, _ in _copied[0]):
        raise Error(f'the copied frame moves no part of "{frames.model.name}"')
    return list(map(dict, _copied))


class OLDBONES_OT_insert_frame(Counted, Editing):
    """Repeat the current frame. Later keys, events and windows move on. Shift: several times"""

    bl_idname = "oldbones.insert_frame"
    bl_label = "Insert Frame"

    count: _count()

    def run(self, context: Context) -> None:
        frames = _frames(context)
        index = frames.current
        frames.insert(index + 1, [frames.pose(index)] * self.count)
        frames.show(index + 1)
        self.warn(frames.warnings)


class OLDBONES_OT_delete_frame(Counted, Editing):
    """Delete the current frame. Later keys, events and windows move back. Shift: several"""

    bl_idname = "oldbones.delete_frame"
    bl_label = "Delete Frame"

    count: _count()

    def run(self, context: Context) -> None:
        frames = _frames(context)
        index = frames.current
        frames.delete(index, self.count)
        frames.show(min(index, frames.count - 1))
        self.warn(frames.warnings)


class OLDBONES_OT_copy_frame(Counted, Showing):
    """Remember the pose that is showing, for Paste or Make In-Betweens. Shift: several frames"""

    bl_idname = "oldbones.copy_frame"
    bl_label = "Copy Frame"
    bl_options: set[str] = set()

    count: _count()

    def run(self, context: Context) -> None:
        frames = _frames(context)
        later = range(frames.current + 1, min(frames.current + self.count, frames.count))
        _copied[:] = [poses.showing(frames.owner), *map(frames.pose, later)]


class OLDBONES_OT_paste_frame(Editing):
    """Paste the copied frames over the current one, or after it"""

    bl_idname = "oldbones.paste_frame"
    bl_label = "Paste Frame"

    insert: BoolProperty(name="Insert", description="After the current frame, not over it")

    def run(self, context: Context) -> None:
        frames = _frames(context)
        index = frames.current + self.insert
        copied = _copied_poses(frames)
        over = 0 if self.insert else min(len(copied), frames.count - index)
        for number, pose in enumerate(copied[:over], index):
            frames.replace(number, pose)
        if copied[over:]:
            frames.insert(index + over, copied[over:])
        frames.show(index)
        self.warn(frames.warnings)


class OLDBONES_OT_make_in_betweens(Editing):
    """Insert frames that lead from the copied frame to the pose that is showing"""

    bl_idname = "oldbones.make_in_betweens"
    bl_label = "Make In-Betweens"

    count: IntProperty(
        name="In-Betweens",
        description="So many new frames lead from one pose to the other",
        default=4,
        min=1,
        max=10000,
    )
    at: IntProperty(name="At Frame", description="The number that the first new frame gets", min=0)
    ends: BoolProperty(name="With Both Poses", description="Insert them too", default=True)

    def invoke(self, context: Context, _: Event) -> set[str]:
        model = models.find_active(context)
        if not (model and model.action and _copied):
            return self.execute(context)
        self.at = _frames(context).current + 1
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        frames = _frames(context)
        first, last = _copied_poses(frames)[0], poses.showing(frames.owner)
        steps = range(self.count + 2) if self.ends else range(1, self.count + 1)
        stepped = clip_list.is_stepped(frames.model)
        frames.insert(
            self.at, [poses.between(first, last, i / (self.count + 1), stepped) for i in steps]
        )
        frames.show(self.at)
        self.warn(frames.warnings)


def _root(rig: Object) -> PoseBone:
    """Returns the highest bone that the clip moves: a model's first node often stands still."""
    paths = {fcurve.data_path for fcurve in compat.fcurves(rig.animation_data.action, rig)}
    return min(
        rig.pose.bones,
        key=lambda bone: (bone.path_from_id("location") not in paths, len(bone.parent_recursive)),
    )


class OLDBONES_OT_set_all_frames(Editing):
    """Give every frame the active bone's rotation, or the root's position, that is showing"""

    bl_idname = "oldbones.set_all_frames"
    bl_label = "Set for All Frames"

    channel: EnumProperty(
        name="Channel",
        description="What stays the same through the whole clip",
        items=[
            ("ROTATION", "Rotation", "The active bone keeps this rotation through the clip"),
            ("POSITION", "Position", "The root stays in this place through the clip"),
        ],
    )
    bone: StringProperty(
        name="Bone", description="Empty is the active bone, or the root", options={"SKIP_SAVE"}
    )

    def run(self, context: Context) -> None:
        frames = _frames(context)
        index, rig = frames.current, models.require_rig(frames.model)
        if self.channel == "POSITION" and not self.bone:
            bone = _root(rig)
        else:
            bone = rig.pose.bones[models.require_bone(context, rig, self.bone).name]
        name = "location" if self.channel == "POSITION" else poses.rotation_name(bone.rotation_mode)
        frames.hold(poses.of_bone(bone, name))
        frames.show(index)
