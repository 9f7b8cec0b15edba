"""Reads a model and its clips straight from the scene's curves, for the core to edit."""

from dataclasses import replace

import numpy as np
from bpy.types import Action, Context, FCurve, Object

from oldbones import _parts

from ..exporter import meshes, tracks, vertex_frames
from ..exporter.animation import Animation
from ..exporter.clip_sources import ClipSpan
from ..exporter.clips import ClipReader
from ..exporter.context import ExportContext, Options
from ..scene import (
    skeleton,
)
from ..scene.models import SceneModel


class Editable:
    """Holds a model's one armature and its meshes as they are, with a reader for its own clips."""

    def __init__(self, context: Context, model: SceneModel) -> None:
        self.exporting = exporting = ExportContext(context.scene, model, Options())
        rig, owner = model.rig, model.animated
        self.skeleton = skeleton.read(
            rig, exporting.unit, exporting.model_id, exporting.base_model.nodes
        )
        self.meshes = list(map(self._read_mesh, model.meshes))
        bindings = tracks.bone_bindings(self.skeleton, rig, 0, exporting.same_unit) if rig else {}
        for index, (item, mesh) in enumerate(zip(model.meshes, self.meshes, strict=True)):
            bindings |= tracks.shape_bindings(item, mesh, index).get(owner, {})
        spans = [ClipSpan.of_action(each, context.scene, {owner: each}) for each in model.actions]
        spaces = self.skeleton.bone_spaces(1).bones
        animation = Animation([], spans)
        self.reader = ClipReader(
            exporting, animation, owner, {owner: bindings}, spaces, self.meshes
        )

    def span_of(self, action: Action) -> ClipSpan:
        return next(span for span in self.reader.animation.spans if span.action == action)

    def clip_of(self, action: Action) -> tuple[_parts.Clip, list[FCurve]]:
        """Returns one of the model's clips, and those of its curves that are no part of it."""
        return self.reader.read(self.span_of(action))

    def _read_mesh(self, item: Object) -> _parts.Mesh:
        shapes = vertex_frames.shapes_of(item) if item.data.shape_keys else None
        mesh = meshes.read(self.exporting, item, item.data, shapes).mesh
        nodes = {bone.name: index for index, bone in enumerate(self.skeleton.bones)}
        mesh.node = (
            nodes.get(item.parent_bone, _parts.NONE) if item.parent_type == "BONE" else _parts.NONE
        )
        if any(modifier.type == "ARMATURE" for modifier in item.modifiers):
            mesh.skin = meshes.skin(self.skeleton, item, item.data, nodes, mesh.node)
        return replace(mesh, face_materials=np.empty(0))

    def meshes_in_place(self) -> list[_parts.Mesh]:
        """Returns them in the file's units, with Blender's vertices and their shape keys' names."""
        found, unit = [], np.float32(self.exporting.unit)
        for item, mesh in zip(self.exporting.scene_model.meshes, self.meshes, strict=True):
            blocks = item.data.shape_keys.key_blocks[1:] if mesh.frames else []
            frames = [
                _parts.Frame(name=block.name, origin=index, positions=frame.positions / unit)
                for index, (block, frame) in enumerate(zip(blocks, mesh.frames, strict=True))
            ]
            found.append(replace(mesh, positions=mesh.positions / unit, frames=frames))
        return found
