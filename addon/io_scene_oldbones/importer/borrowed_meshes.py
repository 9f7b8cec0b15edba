"""Shows a model with the meshes that it borrows from others, as Lara wears her skin."""

from dataclasses import replace

import bpy
from bpy.types import Object

from oldbones import _core, _parts

from .. import games
from ..blender.hierarchy import parent_to_bone
from ..scene import stored
from . import meshes
from .context import Building


def _loan(mesh: _parts.Mesh) -> tuple[int, int] | None:
    loan = mesh.attributes.get("borrowed")
    return (int(loan[0]), int(loan[1])) if isinstance(loan, tuple) else None


def lenders(handle: _core.Handle, chosen: list[int], with_made: bool = False) -> list[int]:
    """The other models whose own meshes the chosen ones show, or that some are made from."""
    loans = (_loan(mesh) for index in chosen for mesh in _core.shown(handle, index).meshes)
    return sorted({loan[0] for loan in loans if loan and (with_made or loan[1] >= 0)} - set(chosen))


def hide(item: Object) -> None:
    item.hide_viewport = item.hide_render = True


def _made_mesh(building: Building, shown: _parts.Model, mesh: _parts.Mesh) -> Object:
    """No file has it, so it can't be selected and edited in vain."""
    worn = replace(
        building, document=replace(building.document, models=[shown]), index=0, materials=[]
    )
    worn.skeleton = building.skeleton
    worn.materials = games.of_format(building.document.format).build_materials(worn)
    item = meshes.build(worn, replace(mesh, name=f"{building.model.name} {mesh.name}"))
    item.hide_select = True
    return item


def dress(building: Building, others: dict[int, Building]) -> None:
    """A borrowed mesh is the lender's own data, so an edit of either reaches both."""
    shown = _core.shown(building.handle, building.index)
    if not (shown.meshes and building.rig):
        return
    kept = {mesh.origin for mesh in shown.meshes}
    for origin, item in enumerate(building.meshes):
        if origin not in kept:
            hide(item)
    for mesh in shown.meshes:
        if not (loan := _loan(mesh)):
            continue
        if loan[1] < 0:
            item = _made_mesh(building, shown, mesh)
        else:
            bone = building.skeleton.bones[mesh.node]
            data = others[loan[0]].meshes[loan[1]].data
            item = bpy.data.objects.new(f"{building.model.name} {bone.name}", data)
            building.collection.objects.link(item)
            parent_to_bone(item, building.rig, bone, building.skeleton.matrix(mesh.node))
        item[stored.BORROWED] = True
