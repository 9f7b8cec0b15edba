"""Makes a temporary copy of one model, arranged for Blender's glTF and FBX exporters."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy.types import ID, Action, Material, Object, Scene
from mathutils import Matrix

from oldbones import _curves

from ..blender import baking, compat, data_paths, drivers, fcurves, maps
from ..blender.hierarchy import tail_matrix
from ..blender.nodes import image_nodes
from ..scene import fcurve_io, images, playback
from ..scene.actions import clip_name
from ..scene.clips import clip_range
from ..scene.materials import new_material
from ..scene.models import SceneModel
from ..scene.names import displayable, without_number


class SceneCopy:
    def __init__(self, model: SceneModel, stack: ExitStack) -> None:
        self.model, self.stack = model, stack
        # The copy's emitters would be given particles.
        stack.enter_context(playback.paused())
        self.made: list[ID] = []
        self.materials: dict[Material, Material] = {}
        stack.callback(lambda: bpy.data.batch_remove([b for b in self.made if _exists(b)]))
        self.scene: Scene = self.keep(bpy.data.scenes.new(without_number(model.name)))
        self.copies: dict[Object, Object] = {}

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

    def _plain(self, material: Material | None) -> Material | None:
        nodes = image_nodes(material) if material else []
        if not (material and nodes) or any(
            link.to_node.type == "BSDF_PRINCIPLED" and link.to_node.outputs[0].is_linked
            for link in nodes[0].outputs["Color"].links
        ):
            return material
        if material not in self.materials:
            holes = nodes[0].outputs["Alpha"].is_linked
            image = nodes[0].image
            if maps.layered_images(material):
                pixels = baking.bake_flat(material, "", image.size[:])
                image = self.keep(images.from_pixels(f"{image.name} dyed", pixels))
            plain = new_material(material.name, [image], [], 1, holes)
            plain.use_backface_culling = material.use_backface_culling
            self.materials[material] = self._under_name_of(material, plain)
        return self.materials[material]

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
            for modifier in (m for m in copy.modifiers if m.type == "ARMATURE"):
                modifier.object = self.copies.get(modifier.object)
            for slot in copy.material_slots:
                slot.material = self._plain(slot.material)
            self._redirect(item, copy)

    def _redirect(self, item: Object, copy: Object) -> None:
        """Points constraints and the drivers of shape keys at the rig's copy."""
        for constraint in (
            c for bone in (copy.pose.bones if copy.pose else ()) for c in bone.constraints
        ):
            for name in ("target", "pole_target"):
                if getattr(constraint, name, None) == item:
                    setattr(constraint, name, copy)
        keys = getattr(copy.data, "shape_keys", None)
        if keys and keys.animation_data and not self.model.rig:
            keys.animation_data_clear()
        for driver in keys.animation_data.drivers if keys and keys.animation_data else ():
            for target in (t for variable in driver.driver.variables for t in variable.targets):
                target.id = self.copies.get(target.id, target.id)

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

    def _holder(self, for_fbx: bool) -> tuple[ID, str]:
        """Returns the data-block that plays the clips, and the prefix of its properties' names."""
        if self.model.rig:
            return self.copies[self.model.rig], ""
        item = self.copies[self.model.shaped]
        if not for_fbx:
            return item.data.shape_keys, ""
        # FBX has takes only for objects, so the object's own properties drive the shape keys.
        for index, block in enumerate(item.data.shape_keys.key_blocks):
            item[f"shape {index}"] = 0.0
            drivers.drive(block.driver_add("value"), "weight", item, weight=f'["shape {index}"]')
        return item, "shape "

    def _copy_clip(self, action: Action, owner: ID, prefix: str, frames: int) -> Action:
        """Copies a clip to start at frame 0. It keys all that any clip does, so that none leaks."""
        start, end = clip_range(action)
        copy = self.keep(compat.new_action(action.name, owner))
        holder = compat.curve_holder(copy, owner)
        own = {(c.data_path, c.array_index): c for c in compat.fcurves(action, self.model.animated)}
        for (path, index), rest in self.channels.items():
            source = own.get((path, index))
            live = source and fcurves.is_live(source)
            if prefix:
                keys = owner.data.shape_keys
                block = keys.path_resolve(path.rpartition(".")[0])
                path = f'["{prefix}{keys.key_blocks.find(block.name)}"]'
            fcurve = holder.fcurves.new(path, index=index)
            keys = fcurve_io.read([source if live else rest], start, end)
            fcurve_io.write([fcurve], _curves.shifted(keys, -start if live else 0))
            fcurves.stretch(fcurve, 0, frames / (end - start) if end > start else 1)
        copy.use_frame_range, copy.frame_start, copy.frame_end = True, 0, frames
        return copy

    def add_clips(self, lengths: dict[Action, float], rate: int, for_fbx: bool) -> list[str]:
        """Returns their names, which differ."""
        source = self.model.animated
        self.channels = {
            (curve.data_path, curve.array_index): playback.rest_of(
                source, curve.data_path, curve.array_index
            )
            for action in lengths
            for curve in compat.fcurves(action, source)
            if data_paths.resolves(source, curve.data_path)
        }
        owner, prefix = self._holder(for_fbx)
        data, names = owner.animation_data_create(), list[str]()
        playback.reset_unkeyed(self._holder(False)[0], None)
        for action, seconds in lengths.items():
            name = displayable(clip_name(action))
            while name in names:
                name += "_"
            names.append(name)
            copy = self._copy_clip(action, owner, prefix, max(1, round(seconds * rate)))
            compat.add_muted_track(data, copy, name)
            track = data.nla_tracks[-1]
            track.mute, track.strips[0].name = False, name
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
