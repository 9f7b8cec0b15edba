"""Plays only what an export looks at, since Blender evaluates a whole scene at each frame.

The objects are linked into a temporary scene, where Blender adds what they depend on. Whatever
could tell that scene from the artist's own is played in the artist's own.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property

import bpy
import numpy as np
from bpy.types import ID, Constraint, DriverVariable, FCurve, Object, Scene

from oldbones._parts import Array

from ..blender import bulk, compat, data_paths, dependencies, steadiness
from ..scene import actions
from . import frame_handlers
from .contents import has_instances
from .controls import targets_of
from .nodes import Hierarchy

_RENDER_SETTINGS = (
    *("fps", "fps_base", "frame_map_old", "frame_map_new"),
    *("use_simplify", "simplify_subdivision"),
)
# The constraints whose types start so look at nothing but their targets.
_PLAIN = (
    *("IK", "COPY_", "LIMIT_", "DAMPED_TRACK", "LOCKED_TRACK", "TRACK_TO", "STRETCH_TO"),
    *("CHILD_OF", "TRANSFORM", "FLOOR", "MAINTAIN_VOLUME"),
)
# These look at the scene's camera.
_TRACKING = ("FOLLOW_TRACK", "CAMERA_SOLVER", "OBJECT_SOLVER")


def _drivers(block: ID) -> list[FCurve]:
    data = getattr(block, "animation_data", None)
    return [each for each in data.drivers if not each.mute] if data else []


def _holders(item: Object) -> list[Object]:
    """Returns the object and its pose bones, which all can have constraints."""
    return [item, *(item.pose.bones if item.pose else ())]


def _reads_plain_setting(variable: DriverVariable) -> bool:
    """Tells whether it reads a number that the artist has put on a scene, and never animates."""
    target = variable.targets[0]
    if variable.type == "CONTEXT_PROP":
        scene = bpy.context.scene if target.context_property == "ACTIVE_SCENE" else None
    else:
        scene = target.id if variable.type == "SINGLE_PROP" else None
    return (
        isinstance(scene, Scene)
        and steadiness.is_plain_property(scene, target.data_path)
        and data_paths.resolves(scene, target.data_path)
        and isinstance(scene.path_resolve(target.data_path), int | float)
    )


def _looks_outside(curve: FCurve, blocks: Collection[ID]) -> bool:
    """Tells whether a driver can read more than those blocks, the frame and plain settings."""
    driver = curve.driver
    return (driver.type == "SCRIPTED" and not driver.is_simple_expression) or any(
        (variable.type == "CONTEXT_PROP" or (target.id and target.id not in blocks))
        and not _reads_plain_setting(variable)
        for variable in driver.variables
        for target in variable.targets
    )


def _is_plain(constraint: Constraint) -> bool:
    return constraint.type.startswith(_PLAIN) and not constraint.space_object


def _holder_of(item: Object) -> bpy.types.Collection | None:
    """Returns the smallest collection that shows an indirectly linked object in any scene.

    Putting the object itself into a scene would make it directly linked.
    """

    def shows(group: bpy.types.Collection) -> bool:
        return not group.hide_viewport and (
            item in group.objects[:] or any(map(shows, group.children))
        )

    groups = (each for each in bpy.data.collections if each.library)
    found = (each for each in groups if not each.is_library_indirect and shows(each))
    return min(found, key=lambda group: len(group.all_objects), default=None)


def reads_outside(block: ID, blocks: Collection[ID]) -> bool:
    """Tells whether it could move otherwise in a scene that has only those blocks."""
    holders = _holders(block) if isinstance(block, Object) else ()
    return (
        dependencies.is_simulated(block)
        or dependencies.reads_scene(block)
        or any(_looks_outside(each, blocks) for each in _drivers(block))
        or any(each.type in _TRACKING for holder in holders for each in holder.constraints)
    )


def temporary_scene(stack: ExitStack) -> Scene:
    """Returns an empty scene that plays as the artist's does, and that `stack` removes."""
    scene = bpy.data.scenes.new("oldbones")
    stack.callback(bpy.data.scenes.remove, scene)
    for name in _RENDER_SETTINGS:
        setattr(scene.render, name, getattr(bpy.context.scene.render, name))
    # A driver may read these from whichever scene is playing.
    for name, value in bpy.context.scene.items():
        if isinstance(value, int | float):
            scene[name] = value
    return scene


class Isolation:
    """`stack` removes its scenes."""

    def __init__(self, hierarchy: Hierarchy, stack: ExitStack) -> None:
        self.hierarchy, self.stack = hierarchy, stack
        self.contents, self.animation = hierarchy.contents, hierarchy.animation
        self._scenes: dict[frozenset[Object], Scene] = {}
        self._paths: dict[tuple[frozenset[Object], frozenset[str]], tuple[str, ...]] = {}

    def _is_watched(self, block: ID) -> bool:
        """Tells whether its matrices are read."""
        joints = (joint for joint in self.hierarchy.joints if not joint.instance)
        return block == self.hierarchy.placement.top or any(block == j.item for j in joints)

    def _needs_own_scene(self, block: ID, blocks: Collection[ID]) -> bool:
        changing = {*self.animation.keyed_paths(block), *(d.data_path for d in _drivers(block))}
        # While it is disabled it stays where it was last seen, in whichever scene that was.
        is_lost = "hide_viewport" in changing and self._is_watched(block)
        return is_lost or reads_outside(block, blocks)

    @cached_property
    def is_possible(self) -> bool:
        """Tells whether the model moves in a temporary scene as it does in its own."""
        blocks = {*self.contents.blocks, *self.contents.closure(self.contents.objects)}
        return not (
            frame_handlers.are_foreign()
            or any(o.is_library_indirect and not _holder_of(o) for o in self.contents.objects)
            or any(self._needs_own_scene(block, blocks) for block in blocks)
        )

    def _new_scene(self, objects: frozenset[Object]) -> Scene:
        scene = temporary_scene(self.stack)
        # Blender evaluates a disabled object only for the sake of one that depends on it.
        is_disabled = any(item.hide_viewport for item in objects)
        items = objects.union(self.contents.objects if is_disabled else ())
        for item in (each for each in items if not each.is_library_indirect):
            scene.collection.objects.link(item)
        for group in {_holder_of(each) for each in items if each.is_library_indirect}:
            scene.collection.children.link(group)
        return scene

    def with_top(self, objects: Iterable[Object]) -> frozenset[Object]:
        """Adds the object that the model's space goes with."""
        return frozenset(filter(None, (*objects, self.hierarchy.placement.top)))

    @contextmanager
    def scene_of(self, objects: Iterable[Object]) -> Iterator[Scene | None]:
        """Gives a scene that plays those objects, or None if only the artist's own can."""
        if not self.is_possible:
            yield None
            return
        wanted = self.with_top(objects)
        if wanted not in self._scenes:
            self._scenes[wanted] = self._new_scene(wanted)
        # Our own handlers must not follow the temporary scene.
        with frame_handlers.suspended():
            yield self._scenes[wanted]

    def _idle_paths(self, objects: frozenset[Object], bones: frozenset[str]) -> tuple[str, ...]:
        """Returns how the data paths of the bones start that can't move those objects and bones."""
        blocks = self.contents.closure(list(objects))
        items = [block for block in blocks if isinstance(block, Object)]
        holders = [holder for item in items for holder in _holders(item) if holder.constraints]
        targets = [target for holder in holders for target in targets_of(holder)]
        every = [bone for item in items if item.pose for bone in item.data.bones]
        if (
            any(map(_drivers, blocks))
            or any(map(has_instances, items))
            or any(item.parent_type not in ("OBJECT", "BONE") for item in items)
            or any(item.type not in ("ARMATURE", "EMPTY") for item, _ in targets)
            or not all(_is_plain(each) for holder in holders for each in holder.constraints)
            or any(bone.bbone_segments > 1 for bone in every)
        ):
            return ()
        # They go by their names alone, since two armatures may share an Action.
        needed = {*bones, *(holder.name for holder in holders), *(name for _, name in targets)}
        needed |= {item.parent_bone for item in items}
        needed |= {up.name for bone in every if bone.name in needed for up in bone.parent_recursive}
        return tuple(data_paths.bone_path(bone.name) for bone in every if bone.name not in needed)

    @contextmanager
    def only_bones(self, objects: frozenset[Object], bones: frozenset[str]) -> Iterator[None]:
        """Mutes the playing Actions' curves that have no effect on those objects and bones."""
        if (objects, bones) not in self._paths:
            self._paths[objects, bones] = self._idle_paths(objects, bones)
        idle = self._paths[objects, bones]
        with ExitStack() as stack:
            for rig in (item for item in objects if idle and item.pose):
                action = actions.active(rig)
                if holder := action and not action.library and compat.curve_holder(action, rig):
                    curves = holder.fcurves
                    muted = bulk.get(curves, "mute", np.bool_)
                    stack.callback(_mute, curves, muted)
                    _mute(curves, muted | [each.data_path.startswith(idle) for each in curves])
            yield


def _mute(curves: bpy.types.bpy_prop_collection, flags: Array) -> None:
    bulk.put(curves, "mute", flags, np.bool_)
    curves.id_data.update_tag()
