"""Hides everything that differs between Blender 4.2 and 5.2."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import bpy
from bpy.types import ID, Action, AnimData, FCurve, Image, Material, NlaTrack, NodeTree, PoseBone

from .overrides import temporarily

_SLOTTED = bpy.app.version >= (4, 4, 0)
#: These handlers run when data has come from a .blend. Blender 4.2 has none for appending.
AFTER_READING = [
    getattr(bpy.app.handlers, name)
    for name in ("load_post", "blend_import_post")
    if hasattr(bpy.app.handlers, name)
]


def _slot(action: Action, owner: ID) -> Any:
    """Returns the slot that animates `owner`, or would if it had this Action."""
    data = owner.animation_data
    if data and data.action == action and data.action_slot:
        return data.action_slot
    for track in data.nla_tracks if data else ():
        for strip in track.strips:
            if strip.action == action and strip.action_slot:
                return strip.action_slot
    fitting = (owner.id_type, "UNSPECIFIED")
    slots = [slot for slot in action.slots if slot.target_id_type in fitting]
    return min(slots, key=lambda slot: _slot_rank(slot, owner), default=None)


def _slot_rank(slot: Any, owner: ID) -> int:
    """Orders slots as Blender does: one named like the block's last, then like the block itself."""
    data = owner.animation_data
    if data and data.last_slot_identifier[2:] == slot.name_display:
        return 0
    return 1 if slot.name_display == owner.name else 2


def has_slot(action: Action, owner: ID) -> bool:
    """Tells whether the Action has a slot that is named for this data-block."""
    slot = _SLOTTED and _slot(action, owner)
    # All Actions from before 4.4 have one slot of the same name.
    is_picked = slot and len(action.slots) > 1 and _slot_rank(slot, owner) == 0
    return bool(is_picked or (slot and slot.name_display == owner.name))


def _quick_slot(action: Action, owner: ID) -> Any:
    return action.slots[0] if len(action.slots) == 1 else _slot(action, owner)


def _add_slot(action: Action, owner: ID) -> None:
    slot = action.slots.new(owner.id_type, owner.name)
    action.layers.new("Layer").strips.new(type="KEYFRAME").channelbag(slot, ensure=True)


def new_action(name: str, owner: ID) -> Action:
    action = bpy.data.actions.new(name)
    if _SLOTTED:
        _add_slot(action, owner)
    else:
        action.id_root = owner.id_type
    return action


def emptied_copy(action: Action, owner: ID) -> Action:
    """Returns a copy with the Action's range, markers and settings, for another kind of owner."""
    copy = action.copy()
    if not _SLOTTED:
        copy.fcurves.clear()
        for group in copy.groups[:]:
            copy.groups.remove(group)
        copy.id_root = owner.id_type
        return copy
    for layer in copy.layers[:]:
        copy.layers.remove(layer)
    for slot in copy.slots[:]:
        copy.slots.remove(slot)
    _add_slot(copy, owner)
    return copy


def curve_holder(action: Action, owner: ID) -> Any:
    """Returns what holds the `fcurves` and `groups` that animate `owner`, or None."""
    if not _SLOTTED:
        return action
    slot = _quick_slot(action, owner)
    if not (slot and action.layers and action.layers[0].strips):
        return None
    return action.layers[0].strips[0].channelbag(slot)


def fcurves(action: Action, owner: ID) -> list[FCurve]:
    holder = curve_holder(action, owner)
    return list(holder.fcurves) if holder else []


def curve_maker(holder: Any) -> Callable[[str, int, str], FCurve]:
    """Returns a function that adds an F-curve, by its data path, index and group's name."""
    new = holder.fcurves.new
    if not _SLOTTED:
        return lambda path, index, group: new(path, index=index, action_group=group)
    if bpy.app.version >= (5, 0, 0):
        return lambda path, index, group: new(path, index=index, group_name=group)

    def make(path: str, index: int, group: str) -> FCurve:
        fcurve = new(path, index=index)
        if group:
            fcurve.group = holder.groups.get(group) or holder.groups.new(group)
        return fcurve

    return make


def _put_action(data: AnimData, action: Action | None) -> None:
    if _SLOTTED or not action:
        data.action = action
        return
    # An old file may share one Action between an object and its shape keys, which Blender plays
    # but would not let us assign. An Action that was never assigned has no type yet, and Blender
    # can't restore that state, so it is left alone.
    with temporarily(action, id_root=data.id_data.id_type) if action.id_root else nullcontext():
        data.action = action


def is_lost_to_cycles(image: Image) -> bool:
    """Tells whether Cycles would draw it magenta. Before 5.0 it does so for unsaved UDIM tiles."""
    is_unsaved = image.source == "TILED" and not (image.filepath or image.packed_files)
    return is_unsaved and bpy.app.version < (5, 0)


def assign_action(data: AnimData, action: Action) -> None:
    slot = _quick_slot(action, data.id_data) if _SLOTTED else None
    _put_action(data, action)
    if slot:
        data.action_slot = slot


@contextmanager
def playing(data: AnimData, action: Action | None) -> Iterator[None]:
    """Assigns the Action for a while."""
    old, slot = data.action, _SLOTTED and data.action_slot
    last = _SLOTTED and data.last_slot_identifier
    try:
        if action:
            assign_action(data, action)
        else:
            data.action = None
        yield
    finally:
        _put_action(data, old)
        if old and _SLOTTED:
            data.action_slot = slot
        if _SLOTTED:
            data.last_slot_identifier = last


@contextmanager
def without_muted_strips(data: AnimData) -> Iterator[None]:
    """Empties the strips that never play, in a Blender that has no slots to lose by that.

    It goes through all their curves each time that another Action is assigned.
    """
    tracks = [] if _SLOTTED or any(t.is_solo for t in data.nla_tracks) else data.nla_tracks
    strips = [strip for track in tracks if track.mute for strip in track.strips]
    emptied = [(s, s.action) for s in strips if s.action and not s.is_property_readonly("action")]
    try:
        for strip, _ in emptied:
            strip.action = None
        yield
    finally:
        for strip, action in emptied:
            strip.action = action


def add_muted_track(
    data: AnimData, action: Action, name: str, after: NlaTrack | None = None
) -> NlaTrack:
    track = data.nla_tracks.new(prev=after)
    track.name = name
    track.mute = True
    strip = track.strips.new(name, 0, action)
    if _SLOTTED:
        strip.action_slot = _quick_slot(action, data.id_data)
    return track


def select_only(bone: PoseBone) -> None:
    for other in bone.id_data.pose.bones:
        (other if bpy.app.version >= (5, 0, 0) else other.bone).select = other == bone


def stored_values(block: ID, name: str) -> list[Any]:
    """Returns what is stored under that name, as a custom property and then by an add-on.

    The add-on need not be there. Before 5.0 the two are one.
    """
    own = block.bl_system_properties_get() if bpy.app.version >= (5, 0, 0) else None
    return [holder[name] for holder in (block, own) if holder is not None and name in holder]


def shader_tree(material: Material) -> NodeTree | None:
    """Returns the nodes that draw the material, or None if it is only its viewport colour."""
    return material.node_tree if bpy.app.version >= (5, 0, 0) or material.use_nodes else None


def node_tree(material: Material) -> NodeTree:
    """Returns the material's nodes, which start as a Principled BSDF and an output."""
    if bpy.app.version < (5, 0, 0):
        material.use_nodes = True
    return material.node_tree


def detach_context() -> None:
    """Makes `bpy.context` forget the scene whose tool settings any script has read through it.

    Blender 4.2 and 4.3 take that scene for the owner of the window from then on. If it has been
    freed since, setting a property of `bpy.context.window` crashes.
    """
    with bpy.context.temp_override(scene=None):
        _ = bpy.context.tool_settings
