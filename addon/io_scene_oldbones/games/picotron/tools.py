"""Adds, moves, swaps and removes the current frame's sprites, and renders new ones."""

from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Mesh, PoseBone
from bpy_extras.io_utils import ExportHelper
from mathutils import Vector

from oldbones import Error

from ...blender import compat, data_paths
from ...blender.hierarchy import select_bone
from ...scene import models, playback, poses, scope
from ...ui.operators.base import Dialog, Editing, Reporting

if TYPE_CHECKING:
    from ...editing.frames import Frames


def _frames(context: Context) -> "Frames":
    from ...editing.frames import Frames

    model = models.require_active(context)
    if model.game != "picotron":
        raise Error(f'"{model.name}" is not made of sprites')
    return Frames(context)


def _require_sprite(frames: "Frames", number: int) -> Mesh:
    from . import layers

    sprites = layers.sprites_of(frames.model)
    if not sprites:
        raise Error(f'"{frames.model.name}" has no sprites; import it with its .gfx beside it')
    if number >= len(sprites.polygons):
        raise Error(f"the bank has sprites 0 to {len(sprites.polygons) - 1}, not {number}")
    return sprites


def _filled_layer(frames: "Frames", name: str) -> PoseBone:
    rig = models.require_rig(frames.model)
    bone = rig.pose.bones[models.require_bone(frames.context, rig, name).name]
    if bone.get("sprite", -1) < 0:
        raise Error(f'"{bone.name}" shows no sprite in this frame')
    return bone


def _numbered(bone: PoseBone, number: int) -> poses.Pose:
    return {(data_paths.property_path(bone.name, "sprite"), 0): number}


def _positioned(frames: "Frames", bone: PoseBone, start: Vector, x: int, y: int) -> poses.Pose:
    """Returns the pose that is so many pixels right of and below `start`, on a whole pixel."""
    unit = frames.model.unit
    moved = Vector(
        ((round(start.x / unit) + x) * unit, start.y, (round(start.z / unit) - y) * unit)
    )
    location = bone.bone.matrix_local.inverted() @ moved
    return {(bone.path_from_id("location"), axis): location[axis] for axis in range(3)}


def _key(frames: "Frames", changes: poses.Pose) -> None:
    from ...blender import fcurves

    index = frames.current
    held = compat.fcurves(frames.action, frames.owner)
    keyed = {(fcurve.data_path, fcurve.array_index): fcurve for fcurve in held}
    if frames.model.format == "picotron-scrub-anm" and changes.keys() <= keyed.keys():
        # Scrub's frames have lengths of their own: each lasts from one key to the next.
        for channel, value in changes.items():
            starts = fcurves.frames(keyed[channel])
            start = starts[starts < frames.position(index + 1) - frames.step / 2].max(
                initial=frames.start
            )
            fcurves.set_key(keyed[channel], float(start), value)
    else:
        frames.replace(index, frames.pose(index) | changes)
    fcurves.make_stepped(compat.fcurves(frames.action, frames.owner))
    frames.show(index)


class _Numbered:
    sprite: IntProperty(name="Sprite", description="Its number in the bank", min=0)


class _OfLayer:
    layer: StringProperty(
        description="Its bone; empty is the active one", options={"HIDDEN", "SKIP_SAVE"}
    )


class _Offset:
    x: IntProperty(
        name="Right",
        description="The game draws it so many pixels further right",
        subtype="PIXEL",
        options={"SKIP_SAVE"},
    )
    y: IntProperty(
        name="Down",
        description="The game draws it so many pixels further down",
        subtype="PIXEL",
        options={"SKIP_SAVE"},
    )


class OLDBONES_OT_add_sprite(Dialog, Editing, _Numbered, _Offset):
    """Draw a sprite of the bank over the others in this frame"""

    bl_idname = "oldbones.add_sprite"
    bl_label = "Add Sprite"

    def run(self, context: Context) -> None:
        from . import layers

        frames = _frames(context)
        sprites, rig = _require_sprite(frames, self.sprite), models.require_rig(frames.model)
        frames.show(frames.current)
        bones = [bone for bone in rig.pose.bones if "sprite" in bone]
        front = min((bone.head.y for bone in bones if bone["sprite"] >= 0), default=float("inf"))
        free = (bone for bone in bones if bone["sprite"] < 0 and bone.bone.head_local.y < front)
        bone = next(free, None) or layers.add(context, frames.model, sprites)
        origin = Vector((0, bone.bone.head_local.y, 0))
        _key(
            frames, _numbered(bone, self.sprite) | _positioned(frames, bone, origin, self.x, self.y)
        )
        select_bone(rig, bone.bone)


class OLDBONES_OT_move_sprite(Dialog, Editing, _OfLayer, _Offset):
    """Key the sprite where it is showing, moved by so many pixels, in this frame only"""

    bl_idname = "oldbones.move_sprite"
    bl_label = "Move Sprite"

    def run(self, context: Context) -> None:
        frames = _frames(context)
        bone = _filled_layer(frames, self.layer)
        _key(
            frames,
            _positioned(frames, bone, bone.bone.matrix_local @ bone.location, self.x, self.y),
        )


class OLDBONES_OT_swap_sprite(Dialog, Editing, _OfLayer, _Numbered):
    """Show another sprite of the bank in its place in this frame"""

    bl_idname = "oldbones.swap_sprite"
    bl_label = "Swap Sprite"

    def run(self, context: Context) -> None:
        frames = _frames(context)
        _require_sprite(frames, self.sprite)
        _key(frames, _numbered(_filled_layer(frames, self.layer), self.sprite))


class OLDBONES_OT_remove_sprite(Editing, _OfLayer):
    """Take the sprite out of this frame"""

    bl_idname = "oldbones.remove_sprite"
    bl_label = "Remove Sprite"

    def run(self, context: Context) -> None:
        frames = _frames(context)
        _key(frames, _numbered(_filled_layer(frames, self.layer), -1))


class OLDBONES_OT_set_ticks(Dialog, Editing):
    """Give every frame of the clip this length"""

    bl_idname = "oldbones.set_ticks"
    bl_label = "Set Ticks"

    ticks: IntProperty(name="Ticks", description="Sixtieths of a second a frame", default=6, min=1)

    def run(self, context: Context) -> None:
        from ...editing import retiming

        frames = _frames(context)
        retiming.stretch(context, frames.model, frames.action, frames.count * self.ticks / 60)
        frames.action.oldbones.rate = 60 / self.ticks
        playback.fit_frame_range(context, frames.action)


class OLDBONES_OT_render_sprites(Reporting, ExportHelper):
    """Render the active model's clips from the scene's camera into a new .anim and .gfx"""

    bl_idname = "oldbones.render_sprites"
    bl_label = "Render to Sprites"
    filename_ext = ".anim"

    filter_glob: StringProperty(default="*.anim", options={"HIDDEN"})
    width: IntProperty(
        name="Width",
        description="How wide the camera's picture is in the game",
        subtype="PIXEL",
        default=48,
        min=4,
        max=480,
    )
    height: IntProperty(
        name="Height",
        description="How tall the camera's picture is in the game",
        subtype="PIXEL",
        default=48,
        min=4,
        max=480,
    )
    ticks: IntProperty(name="Ticks", description="Sixtieths of a second a frame", default=6, min=1)
    clips: StringProperty(
        name="Clips",
        description="The only clips, with commas between; empty is all that are ticked",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> list[str]:
        from . import rendering

        path = Path(bpy.path.abspath(self.filepath))
        if path.suffix.lower() != self.filename_ext:
            raise Error("it needs a filepath that ends in .anim")
        wanted = models.names_in(self.clips)
        model = scope.find(context, "AUTO")
        size = (self.width, self.height)
        written, warnings = rendering.render(context, model, path, size, self.ticks, wanted)
        self.report_written(written)
        return list(warnings)
