"""Spells the paths by which F-curves and drivers address a model's parts."""

import json
from typing import Any

import bpy
from bpy.types import ID


def resolves(owner: ID, path: str) -> bool:
    try:
        owner.path_resolve(path)
    except ValueError:
        return False
    return True


def _is_array(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | set)


def values_at(owner: ID, path: str) -> list[Any]:
    """Returns a property's components. One that is no array has one."""
    value = owner.path_resolve(path)
    return list(value) if _is_array(value) else [value]


def set_values(owner: ID, path: str, values: list[Any]) -> None:
    if values_at(owner, path) == values:
        return
    whole = owner.path_resolve(path)
    is_array = _is_array(whole)
    above, _, name = path.rpartition('["' if path.endswith('"]') else ".")
    holder = owner.path_resolve(above) if above else owner
    if not path.endswith('"]'):
        # Assigning to the items of an Euler would lose its order in Blender 5.2.
        setattr(holder, name, values if is_array else values[0])
    elif is_array:
        whole[:] = values
    else:
        holder[json.loads(f'"{name[:-1]}')] = values[0]
    owner.update_tag()


def bone_path(name: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(name)}"]'


def shape_path(name: str) -> str:
    return f'key_blocks["{bpy.utils.escape_identifier(name)}"].value'


def property_path(bone: str, name: str) -> str:
    return f'{bone_path(bone)}["{bpy.utils.escape_identifier(name)}"]'
