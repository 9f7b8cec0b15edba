"""Spells the paths by which F-curves and drivers address a model's parts."""

import bpy
from bpy.types import ID


def resolves(owner: ID, path: str) -> bool:
    try:
        owner.path_resolve(path)
    except ValueError:
        return False
    return True


def bone_path(name: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(name)}"]'


def shape_path(name: str) -> str:
    return f'key_blocks["{bpy.utils.escape_identifier(name)}"].value'


def property_path(bone: str, name: str) -> str:
    return f'{bone_path(bone)}["{bpy.utils.escape_identifier(name)}"]'
