"""Splits a clip, and works on the tables of all of a moveable's clips at once."""

from collections.abc import Iterator
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Action, Context

from oldbones import Error, _core

from ...editing import clip_list
from ...scene import clip_links, models, playback
from ...scene.actions import clip_name
from ...ui.operators.base import Dialog, Editing
from . import commands, key_boxes
from .commands import TICKS


def _remove(rows: Any, unwanted: list[bool]) -> None:
    for index in reversed([index for index, goes in enumerate(unwanted) if goes]):
        if hasattr(rows[index], "remove_marker"):
            rows[index].remove_marker()
        rows.remove(index)


def _share_rows(first: Any, second: Any, frame: int) -> None:
    """Leaves each half with those of the rows, which both have, that happen in it."""
    _remove(first.commands, [not c.is_timed or c.frame >= frame for c in first.commands])
    _remove(second.commands, [c.is_timed and c.frame < frame for c in second.commands])
    _remove(first.dispatches, [row.low > frame for row in first.dispatches])
    _remove(second.dispatches, [row.high <= frame for row in second.dispatches])
    _remove(first.boxes, [not row.whole and row.low >= frame for row in first.boxes])
    _remove(second.boxes, [not row.whole and row.high < frame for row in second.boxes])
    for row in first.dispatches:
        row.high = min(row.high, frame)
    for clip, is_second in ((first, False), (second, True)):
        action, tabled = clip.id_data, clip.marker_names()
        edge = action.frame_range[0] + frame * commands.frames_a_tick(action)
        for marker in list(action.pose_markers):
            if marker.name not in tabled and (marker.frame >= edge) != is_second:
                action.pose_markers.remove(marker)


def _clear_loop_flag(clip: Any) -> None:
    """Makes it no loop, and leaves its link as it is."""
    frame, is_followed = clip.next_frame, clip.followed_to == clip.last_frame
    clip.id_data.oldbones.loop = clip.id_data.use_cyclic = False
    clip.next_frame = frame
    if is_followed:
        clip.followed_to = clip.last_frame


class OLDBONES_OT_split_clip(Editing):
    """Make the frames from the current one on a new clip, which the rest leads into"""

    bl_idname = "oldbones.split_clip"
    bl_label = "Split Clip"

    name: StringProperty(
        name="Name",
        description="The name of the clip that the second half becomes",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> list[str]:
        from ...editing import retiming

        model = models.require_active(context)
        action = models.require_action(model)
        first, last = action.oldbones_tomb, action.oldbones_tomb.last_frame
        along = context.scene.frame_current_final - action.frame_range[0]
        frame = round(along / commands.frames_a_tick(action))
        if not 2 <= frame < last:
            raise Error(f"each half needs two frames, and this is frame {frame} of 0 to {last}")
        leading = clip_links.leading_to(action, clip_links.Numbering.of(model))
        models.require_local(*leading)
        retiming.require_keys(model, action)
        if action.oldbones.loop and not first.next_clip:
            first.next_clip = action
        name = self.properties.name or f"{clip_name(action)}_end"
        second = clip_list.duplicate(context, model, action, name).oldbones_tomb
        for clip in (first, second):
            _clear_loop_flag(clip)
        _share_rows(first, second, frame)
        first.next_clip, first.next_frame, first.blend_frames = second.id_data, frame, 0
        halves = (action, second.id_data)
        for clip in (first, second, *(each.oldbones_tomb for each in leading)):
            for link in (each for each in (clip, *clip.dispatches) if each.next_clip in halves):
                link.next_clip = halves[link.next_frame >= frame]
        warnings = []
        for half, start, end in ((halves[1], frame, last), (action, 0, frame - 1)):
            warnings += retiming.edit(
                context, model, half, _core.trim, start=start / TICKS, end=end / TICKS
            )
        playback.choose_clip(context, model.animated, halves[1])
        return warnings


class OfClips(Dialog):
    all_clips: BoolProperty(
        name="All Clips",
        description="Work on all of the model's clips, and not only on the active one",
        default=True,
    )

    def changed(self, model: models.SceneModel) -> list[Action]:
        return model.actions if self.all_clips else [models.require_action(model)]

    def clips(self, context: Context) -> list[Any]:
        return [action.oldbones_tomb for action in self.changed(models.require_active(context))]


class OLDBONES_OT_replace_commands(OfClips, Editing):
    """Find commands in the clips, give them another number, or delete them"""

    bl_idname = "oldbones.replace_commands"
    bl_label = "Find and Replace"

    kind: EnumProperty(
        name="Command",
        description="The kind of command to find",
        items=commands.KINDS,
        default="SOUND",
    )
    number: IntProperty(
        name="Number",
        description="The game's number for the sound or the effect to find; -1 is any",
        default=-1,
        min=-1,
    )
    operation: EnumProperty(
        name="Operation",
        description="What to do with the commands that are found",
        items=[
            ("FIND", "Find", "List them in the Info editor"),
            ("REPLACE", "Replace", "Give them the new number"),
            ("DELETE", "Delete", "Take them out of their clips"),
        ],
    )
    new_number: IntProperty(
        name="New Number",
        description="The sound or the effect that the game then plays in its place",
        min=0,
        max=0x3FFF,
    )

    def run(self, context: Context) -> None:
        is_numbered = self.kind in ("SOUND", "EFFECT")
        if self.operation == "REPLACE" and not is_numbered:
            raise Error("only sounds and effects have a number to replace")
        count = 0
        for clip in self.clips(context):
            found = [
                row.kind == self.kind and (not is_numbered or self.number in (-1, row.number))
                for row in clip.commands
            ]
            count += sum(found)
            for row in (
                row for row, is_found in zip(clip.commands, found, strict=True) if is_found
            ):
                when = f"frame {row.frame}" if row.is_timed else "the end"
                self.inform(f'{row.title} at {when} of "{clip.id_data.name}"')
                if self.operation == "REPLACE":
                    row.number = self.new_number
            if self.operation == "DELETE":
                _remove(clip.commands, found)
        done = {"FIND": "Found", "REPLACE": "Replaced", "DELETE": "Deleted"}[self.operation]
        self.inform(f"{done} {count} of the commands")


def _limit(row: Any, name: str, least: int, most: int, what: str) -> Iterator[str]:
    old = getattr(row, name)
    if not least <= old <= most:
        setattr(row, name, min(max(old, least), most))
        yield f"{what} went from {old} to {getattr(row, name)}"


def _repair(clip: Any, numbering: clip_links.Numbering) -> Iterator[str]:
    """Mends a clip's tables, and tells each thing that it does."""

    def leads_nowhere(link: Any) -> bool:
        number = link.read_link(numbering).get("next_animation")
        target = link.next_clip and numbering.own(link.next_clip)
        return bool(number) and target not in numbering.numbers

    last = clip.last_frame
    if leads_nowhere(clip):
        clip.next_clip, clip.next_frame = clip.id_data, 0 if clip.id_data.oldbones.loop else last
        yield "its end led to no clip of this model, and now leads to itself"
    lost = list(map(leads_nowhere, clip.dispatches))
    for row in (row for row, is_lost in zip(clip.dispatches, lost, strict=True) if is_lost):
        yield f"its state change to {row.goal} led to no clip of this model, and is removed"
    _remove(clip.dispatches, lost)
    for link in (each for each in (clip, *clip.dispatches) if each.next_clip):
        most = numbering.own(link.next_clip).oldbones_tomb.last_frame
        yield from _limit(link, "next_frame", 0, most, "a Next Frame")
        if link != clip:
            yield from _limit(link, "next_high_frame", 0, most, "a Next High Frame")
            yield from _limit(link, "high", 1, max(link.high, 1), "a High Frame")
            highest = min(link.high, last + 1)
            yield from _limit(link, "low", min(link.low, 0), highest, "a Low Frame")
    for row in (each for each in clip.commands if each.is_timed):
        yield from _limit(row, "frame", 0, last, f"the frame of {row.title}")


class OLDBONES_OT_repair_links(OfClips, Editing):
    """Bring links, windows and commands that name missing frames or clips back within the model"""

    bl_idname = "oldbones.repair_links"
    bl_label = "Repair Links"

    def run(self, context: Context) -> None:
        numbering, count = clip_links.Numbering.of(models.require_active(context)), 0
        for clip in self.clips(context):
            for text in _repair(clip, numbering):
                self.inform(f'"{clip.id_data.name}": {text}')
                count += 1
        self.inform(f"Repairs: {count}")


class OLDBONES_OT_change_boxes(OfClips, Editing):
    """Grow, shrink, remove or fit the collision boxes of whole clips, by adding a row to each"""

    bl_idname = "oldbones.change_boxes"
    bl_label = "Change Boxes"

    kind: EnumProperty(
        name="Boxes",
        description="What to do to the boxes that the game collides with",
        items=[each for each in key_boxes.KINDS if each[0] != "SET"],
    )
    margin: FloatProperty(
        name="Margin",
        description="How far the sides move outwards, in the file's units; negative shrinks",
        precision=0,
    )

    def run(self, context: Context) -> None:
        for clip in self.clips(context):
            if self.kind != "GROW":
                clip.boxes.clear()
            row = clip.boxes.add()
            row.kind, row.margin = self.kind, self.margin
            clip.boxes_index = len(clip.boxes) - 1
