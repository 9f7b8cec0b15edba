"""Shows each face's surface in a colour, and assigns surfaces to faces."""

from functools import cache

import bmesh
import bpy
from bpy.types import Material, NodeTree, Object

from oldbones import _core

from ....blender import compat
from ....blender.nodes import add_node, new_geometry_tree, surface_of
from ....scene import stored

ATTRIBUTE = f"{stored.LAYER_PREFIX}surface"
_PREVIEW = f"{stored.DISPLAY_PREFIX}surfaces"
# The preview floats so many of Blender's units above the mesh, which often lies in a drawn floor.
_LIFT = 0.01

# Where creatures can't walk, the colours are reds and purples.
_COLOURS = {
    "NotDefined": (0.3, 0.1, 0.3),
    "Dirt": (0.33, 0.2, 0.08),
    "Obscuring": (0.25, 0.02, 0.5),
    "Grass": (0.1, 0.5, 0.05),
    "Stone": (0.3, 0.33, 0.36),
    "Wood": (0.6, 0.36, 0.1),
    "Water": (0.08, 0.3, 0.9),
    "Nonwalk": (0.8, 0.02, 0.02),
    "Transparent": (1, 0.4, 0.55),
    "Carpet": (0.02, 0.3, 0.25),
    "Metal": (0.45, 0.6, 0.7),
    "Puddles": (0.3, 0.7, 0.9),
    "Swamp": (0.12, 0.18, 0.02),
    "Mud": (0.12, 0.07, 0.03),
    "Leaves": (0.45, 0.6, 0.05),
    "Lava": (1, 0.2, 0),
    "BottomlessPit": (0.06, 0, 0.02),
    "DeepWater": (0.12, 0.02, 0.3),
    "Door": (0.9, 0.8, 0.05),
    "Snow": (0.9, 0.95, 1),
    "Sand": (0.85, 0.72, 0.4),
    "Barebones": (0.6, 0.6, 0.5),
    "StoneBridge": (0.15, 0.17, 0.2),
    "Trigger": (0.05, 0.9, 0.6),
}


@cache
def table() -> dict[int, tuple[str, bool]]:
    """Returns each surface's name, and whether creatures walk on it, by its number."""
    found = _core.surfaces("nwn-ascii").items()
    return {number: (name, bool(is_walkable)) for name, (number, is_walkable) in found}


def number_of(name: str) -> int:
    return next(number for number, row in table().items() if row[0] == name)


def material_name(number: int) -> str:
    """Returns the name of its material. A face that has such a material gets that surface."""
    return f"wok_{table()[number][0]}"


def _material(number: int) -> Material:
    material = bpy.data.materials.get(material_name(number))
    if not material:
        material = bpy.data.materials.new(material_name(number))
        material.diffuse_color = (*_COLOURS[table()[number][0]], 1)
        surface = surface_of(compat.node_tree(material))
        surface.inputs["Base Color"].default_value = material.diffuse_color
    return material


def _preview_tree() -> NodeTree:
    """Returns the nodes that give each face its surface's material, unless it has such a one."""
    tree = bpy.data.node_groups.get(_PREVIEW) or new_geometry_tree(_PREVIEW)
    painted = [node.inputs["Material"] for node in tree.nodes if node.type == "SET_MATERIAL"]
    if painted and all(socket.default_value for socket in painted):
        return tree
    tree.nodes.clear()  # The artist may have deleted its materials.
    link = tree.links.new
    lift = add_node(tree, "GeometryNodeTransform", 5, 0)
    lift.inputs["Translation"].default_value = (0, 0, _LIFT)
    link(add_node(tree, "NodeGroupInput", 6, 0).outputs[0], lift.inputs[0])
    read = add_node(tree, "GeometryNodeInputNamedAttribute", 4, 1)
    read.data_type, read.inputs["Name"].default_value = "INT", ATTRIBUTE
    surface, geometry = read.outputs["Attribute"], lift.outputs[0]
    for row, number in enumerate(table(), 2):
        has = add_node(tree, "GeometryNodeMaterialSelection", 4, row)
        has.inputs[0].default_value = _material(number)
        choice = add_node(tree, "GeometryNodeSwitch", 3, row)
        choice.input_type, choice.inputs["True"].default_value = "INT", number
        link(has.outputs[0], choice.inputs["Switch"])
        link(surface, choice.inputs["False"])
        surface = choice.outputs[0]
    for row, number in enumerate(table(), 2):
        is_it = add_node(tree, "ShaderNodeMath", 2, row)
        is_it.operation, is_it.inputs[1].default_value = "COMPARE", number
        link(surface, is_it.inputs[0])
        paint = add_node(tree, "GeometryNodeSetMaterial", 1, row)
        paint.inputs["Material"].default_value = _material(number)
        link(geometry, paint.inputs["Geometry"])
        link(is_it.outputs[0], paint.inputs["Selection"])
        geometry = paint.outputs[0]
    link(geometry, add_node(tree, "NodeGroupOutput", 0, 0).inputs[0])
    return tree


def is_shown(item: Object) -> bool:
    return _PREVIEW in item.modifiers and item.display_type != "WIRE"


def show(item: Object, is_on: bool = True) -> None:
    """Shows a walkmesh in its surfaces' colours, or else as a wire frame."""
    if is_on:
        modifier = item.modifiers.get(_PREVIEW) or item.modifiers.new(_PREVIEW, "NODES")
        modifier.node_group = _preview_tree()
    item.display_type, item.show_wire = "TEXTURED" if is_on else "WIRE", True


def of_slots(item: Object) -> list[int | None]:
    """Returns the surface that each slot's material stands for, if any."""
    numbers = {material_name(number).lower(): number for number in table()}
    return [numbers.get(slot.name.lower().partition(".")[0]) for slot in item.material_slots]


def _with_surfaces(item: Object, usual: int) -> tuple[bmesh.types.BMesh, bmesh.types.BMLayerItem]:
    """Returns the mesh in edit mode and its attribute, which is added if there is none."""
    edited = bmesh.from_edit_mesh(item.data)
    layer = edited.faces.layers.int.get(ATTRIBUTE)
    if layer is None:
        layer = edited.faces.layers.int.new(ATTRIBUTE)
        for face in edited.faces:
            face[layer] = usual
    return edited, layer


def assign(item: Object, number: int, usual: int) -> int:
    """Gives the selected faces of a mesh in edit mode that surface, and returns how many."""
    (edited, layer), named = _with_surfaces(item, usual), of_slots(item)
    faces = [face for face in edited.faces if face.select]
    for face in faces:
        face[layer] = number
        if any(each is not None for each in named[face.material_index :][:1]):
            if number not in named:
                item.data.materials.append(_material(number))
                named.append(number)
            face.material_index = named.index(number)
    bmesh.update_edit_mesh(item.data)
    return len(faces)


def select(item: Object, number: int, usual: int) -> None:
    """Selects just the faces that have that surface, of a mesh in edit mode."""
    (edited, layer), named = _with_surfaces(item, usual), of_slots(item)
    bpy.ops.mesh.select_all(action="DESELECT")
    for face in edited.faces:
        by_material = named[face.material_index] if face.material_index < len(named) else None
        if (face[layer] if by_material is None else by_material) == number:
            face.select_set(True)
    bmesh.update_edit_mesh(item.data)
