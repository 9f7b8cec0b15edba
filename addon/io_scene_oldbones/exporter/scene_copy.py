"""Makes a temporary copy of one model, arranged for Blender's FBX exporter."""

from contextlib import ExitStack
from functools import cached_property
from itertools import chain, count
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Action, Image, Material, Object, Scene
from mathutils import Matrix

from oldbones import _curves

from ..blender import compat, data_paths, fcurves
from ..blender.hierarchy import tail_matrix
from ..scene import fcurve_io, playback, shape_keys
from ..scene.actions import clip_name
from ..scene.clips import clip_range
from ..scene.models import SceneModel
from ..scene.names import displayable, without_number
from . import applying, plain_materials, shape_takes
from .shape_takes import Shape


class SceneCopy:
    def __init__(self, model: SceneModel, stack: ExitStack) -> None:
        self.model, self.stack = model, stack
        # The copy's emitters would be given particles.
        stack.enter_context(playback.paused())
        self.made: list[ID] = []
        stack.callback(lambda: bpy.data.batch_remove([b for b in self.made if _exists(b)]))
        self.scene: Scene = self.keep(bpy.data.scenes.new(without_number(model.name)))
        self.copies: dict[Object, Object] = {}
        #: Blender's exporter is to write no curves for these shape keys.
        self.shapes: list[Shape] = []

    def keep(self, block: Any) -> Any:
        self.made.append(block)
        return block

    def _under_name_of(self, original: ID, copy: ID) -> Any:
        """Gives the copy the original's name until the export is over."""
        name = original.name
        if not original.library:
            self.stack.callback(setattr, original, "name", name)
            original.name = "oldbones staging"
            copy.name = name
            self.stack.callback(_give_up_name, copy)
        return self.keep(copy)

    def copy_objects(self) -> None:
        rig = self.model.rig
        visible = [o for o in self.model.objects if o.type == "MESH" and not o.hide_render]
        for item in filter(None, (rig, *visible)):
            copy = self.copies[item] = self._under_name_of(item, item.copy())
            copy.data = self._under_name_of(item.data, item.data.copy())
            copy.hide_select = copy.hide_viewport = False
            self.scene.collection.objects.link(copy)
        first = (rig or visible[0]).location.copy()
        for item, copy in self.copies.items():
            copy.animation_data_clear()
            if item.parent in self.copies:
                copy.parent = self.copies[item.parent]
                copy.parent_type, copy.parent_bone = item.parent_type, item.parent_bone
                copy.matrix_parent_inverse = item.matrix_parent_inverse
            else:
                copy.parent, copy.delta_location = None, (0, 0, 0)
                copy.location -= first
            for modifier in list(copy.modifiers):
                if modifier.type == "ARMATURE":
                    modifier.object = self.copies.get(modifier.object)
                else:
                    copy.modifiers.remove(modifier)
            self._redirect(item, copy)
        self._part_from_bones()

    def _part_from_bones(self) -> None:
        """Renames each object that has a bone's name, since importers bind curves by name."""
        rig = self.model.rig
        bones = set(rig.data.bones.keys() if rig else ())
        taken = bones | set(bpy.data.objects.keys())
        for copy in (each for each in self.copies.values() if each.name in bones):
            stem = f"{copy.name[:40]} {'rig' if copy.pose else 'mesh'}"
            names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
            copy.name = next(name for name in names if name not in taken)
            taken.add(copy.name)

    def _redirect(self, item: Object, copy: Object) -> None:
        """Points constraints and the drivers of shape keys at the rig's copy."""
        for constraint in (
            c for bone in (copy.pose.bones if copy.pose else ()) for c in bone.constraints
        ):
            for name in ("target", "pole_target"):
                if getattr(constraint, name, None) == item:
                    setattr(constraint, name, copy)
        keys = getattr(copy.data, "shape_keys", None)
        for driver in keys.animation_data.drivers if keys and keys.animation_data else ():
            for target in (t for variable in driver.driver.variables for t in variable.targets):
                target.id = self.copies.get(target.id, target.id)

    def _apply(self, item: Object, copy: Object, source: Object | None) -> bool:
        """Gives the copy the mesh that the modifiers make, unless its vertices come and go."""
        data, shapes = applying.applied(item, source)
        self.keep(data)
        if any(len(shape) != len(data.vertices) for shape in shapes):
            return False
        name, copy.data.name = copy.data.name, "oldbones staged"
        copy.data, data.name = data, name
        self.stack.callback(_give_up_name, data)
        if source:
            basis, *blocks = source.data.shape_keys.key_blocks
            copy.shape_key_add(name=basis.name, from_mix=False)
            for block, shape in zip(blocks, shapes, strict=True):
                shape_keys.add(copy, block.name, shape)
        return True

    def _take_over_shapes(self, copy: Object, source: Object, paths: list[str]) -> None:
        keys, originals = copy.data.shape_keys, source.data.shape_keys.key_blocks[1:]
        keys.animation_data_clear()
        # Blender's exporter writes the shapes of absolute keys as it does others, but no curves.
        keys.use_relative = False
        for block, original, path in zip(keys.key_blocks[1:], originals, paths, strict=True):
            is_keyed = path and (self.model.rig or self.model.is_imported or path in self._keyed)
            block.value = rest = 0 if is_keyed else original.value
            limits = original.slider_min, original.slider_max
            self.shapes.append(Shape(copy.data, block.name, path, rest, limits))

    @cached_property
    def _keyed(self) -> set[str]:
        owner = self.model.animated
        return {c.data_path for each in self.model.actions for c in compat.fcurves(each, owner)}

    def apply_modifiers(self) -> list[str]:
        """Gives each mesh its final vertices and shape keys. Returns those where it can't."""
        unapplied = []
        for item, copy in self.copies.items():
            if item.type != "MESH":
                continue
            source = applying.source_of(item)
            paths = shape_takes.paths_of(self.model, source) if source else []
            if applying.has_modifiers(item) and (
                paths is None or not self._apply(item, copy, source)
            ):
                unapplied.append(item.name)
            if source and paths and copy.data.shape_keys:
                self._take_over_shapes(copy, source, paths)
        return unapplied

    def simplify_materials(self) -> None:
        plains: dict[plain_materials.Shading, Material] = {}
        dyed: dict[Material, Image | None] = {}
        for item, copy in self.copies.items():
            for slot in copy.material_slots:
                material = slot.material
                if material and (shading := plain_materials.shading_of(item, material)):
                    material = plains.get(shading) or self._plain(shading, dyed)
                    plains[shading] = material
                # For a slot of the object's own, the exporter would copy and rename the mesh.
                slot.link = "DATA"
                slot.material = material

    def _plain(
        self, shading: plain_materials.Shading, dyed: dict[Material, Image | None]
    ) -> Material:
        material = shading.material
        if material in dyed:
            return self.keep(plain_materials.make(shading, dyed[material]))
        image = plain_materials.dyed_image(material)
        dyed[material] = image and self.keep(image)
        return self._under_name_of(material, plain_materials.make(shading, image))

    def join_rigid_parts(self) -> None:
        rig = self.copies[self.model.rig]
        parts = [o for o in self.copies.values() if o.type == "MESH" and not o.data.shape_keys]
        for part in parts:
            matrix = part.matrix_parent_inverse @ part.matrix_basis
            if bone := part.parent_type == "BONE" and rig.data.bones.get(part.parent_bone):
                matrix = tail_matrix(bone) @ matrix
                part.vertex_groups.clear()
                group = part.vertex_groups.new(name=bone.name)
                group.add(range(len(part.data.vertices)), 1, "REPLACE")
            if part.data.uv_layers:
                part.data.uv_layers[0].name = "UVMap"
            part.parent_type, part.matrix_parent_inverse = "OBJECT", Matrix()
            part.matrix_basis = matrix
        if not parts:
            return
        whole = self.keep(
            bpy.data.objects.new(f"{rig.name} skin", self.keep(bpy.data.meshes.new("skin")))
        )
        whole.parent = rig
        whole.modifiers.new("Armature", "ARMATURE").object = rig
        self.scene.collection.objects.link(whole)
        self.scene.view_layers[0].update()
        with bpy.context.temp_override(
            active_object=whole, selected_editable_objects=[whole, *parts]
        ):
            bpy.ops.object.join()

    def _key_rig(self, timeline: Action, frames: dict[Action, int]) -> None:
        """Samples the clips end to end. Each keys all that any clip does, so that none leaks."""
        rig = self.model.rig
        own = [{(c.data_path, c.array_index): c for c in compat.fcurves(a, rig)} for a in frames]
        moments = [np.linspace(*clip_range(a), length + 1).tolist() for a, length in frames.items()]
        holder = compat.curve_holder(timeline, self.copies[rig])
        taken_over = {shape.path for shape in self.shapes}
        for path, index in dict.fromkeys(chain.from_iterable(own)):
            if path in taken_over or not data_paths.resolves(rig, path):
                continue
            rest = playback.rest_of(rig, path, index)
            sources = (curves.get((path, index)) for curves in own)
            samples = (
                map(source.evaluate, at) if source and fcurves.is_live(source) else [rest] * len(at)
                for source, at in zip(sources, moments, strict=True)
            )
            values = np.fromiter(chain.from_iterable(samples), np.float32)
            changes = np.pad(values[1:] != values[:-1], 1, constant_values=True)
            kept = np.flatnonzero(changes[1:] | changes[:-1])
            fcurve = holder.fcurves.new(path, index=index)
            fcurve_io.write([fcurve], _curves.linear(kept.tolist(), values[kept]))

    def add_clips(self, frames: dict[Action, int]) -> list[str]:
        """Gives each clip a strip of that many frames. Returns their names, which differ.

        FBX has takes only for an object's strips, so without a rig a mesh gets empty ones. They all
        play one Action, since at each frame Blender goes through every Action that a strip has.
        """
        if not frames:
            return []
        owner = next(iter(self.copies.values()))
        data, names, start = owner.animation_data_create(), list[str](), 0
        timeline = self.keep(compat.new_action("oldbones takes", owner))
        if self.model.rig:
            self._key_rig(timeline, frames)
            playback.reset_unkeyed(owner, None)
        timeline.use_frame_range = True
        for action, length in frames.items():
            name = displayable(clip_name(action))
            while name in names:
                name += "_"
            names.append(name)
            timeline.frame_end, timeline.frame_start = start + length, start
            track = compat.add_muted_track(data, timeline, name)
            track.mute, track.strips[0].name = False, name
            start += length + 1
        return names


def _give_up_name(copy: ID) -> None:
    if _exists(copy):
        copy.name = "oldbones staged"


def _exists(block: ID) -> bool:
    """Tells whether the block is still there. Joining removes objects."""
    try:
        return bool(block.name)
    except ReferenceError:
        return False
