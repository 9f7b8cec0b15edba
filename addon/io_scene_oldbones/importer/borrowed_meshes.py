"""Shows a model with the meshes that it borrows from others, as Lara wears her skin."""

from dataclasses import replace

import bpy
from bpy.types import Mesh, Object

from oldbones import _borrowing, _core, _parts

from ..blender.hierarchy import parent_to_bone
from ..scene import registry, stored
from . import meshes
from .context import ImportContext


def hide(item: Object) -> None:
    item.hide_viewport = item.hide_render = True


def _generated_mesh(importing: ImportContext, assembled: _parts.Model, mesh: _parts.Mesh) -> Object:
    """Builds a mesh that no file has. It can't be clicked, since edits of it would be lost."""
    as_assembled = replace(
        importing, document=replace(importing.document, models=[assembled]), index=0, materials=[]
    )
    as_assembled.skeleton = importing.skeleton
    as_assembled.materials = registry.game_of(importing.document.format).build_materials(
        as_assembled
    )
    item = meshes.build(as_assembled, replace(mesh, name=f"{importing.model.name} {mesh.name}"))
    item.hide_select = True
    return item


def _sharing(importing: ImportContext, mesh: _parts.Mesh, data: Mesh) -> Object:
    bone = None if len(mesh.skin.nodes) else importing.skeleton.bones[mesh.node]
    item = bpy.data.objects.new(f"{importing.model.name} {(bone or data).name}", data)
    importing.collection.objects.link(item)
    if bone:
        parent_to_bone(item, importing.rig, bone, importing.skeleton.matrix(mesh.node))
    else:
        item.parent = item.modifiers.new("Armature", "ARMATURE").object = importing.rig
    return item


def show(importing: ImportContext, others: dict[int, ImportContext]) -> None:
    """Adds the borrowed meshes. Each shares its data with its source, so edits reach both."""
    assembled = _core.assemble(importing.handle, importing.index)
    if not (assembled.meshes and importing.rig):
        return
    kept = {mesh.origin for mesh in assembled.meshes}
    for origin, item in enumerate(importing.meshes):
        if origin not in kept:
            hide(item)
    for mesh in assembled.meshes:
        if not (source := _borrowing.source_of(mesh)):
            continue
        if source[1] < 0:
            item = _generated_mesh(importing, assembled, mesh)
        else:
            item = _sharing(importing, mesh, others[source[0]].meshes[source[1]].data)
        item[stored.BORROWED] = True
