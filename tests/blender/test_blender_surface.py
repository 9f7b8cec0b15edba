"""What scripts may rely on stays as it was released. test_stored.py holds the settings."""

import bpy
import scene

from support.surface import flags_of, lost_from


def properties_of(operator, fields):
    for field in fields:
        name, is_array = f"{operator} {field.identifier}", getattr(field, "is_array", False)
        default = field.default_array[:] if is_array else getattr(field, "default", None)
        yield f"{name}: {field.type} = {default!r}"
        yield from (f"{name} {item.identifier}" for item in getattr(field, "enum_items", ()))


def surface():
    for group in ("import_scene", "export_scene", "oldbones"):
        for name in dir(operators := getattr(bpy.ops, group)):
            if "oldbones" in (full := f"{group}.{name}"):
                yield full
                yield from properties_of(full, getattr(operators, name).get_rna_type().properties)
    yield from flags_of(scene.module("cli.command")._parser())


def test_no_operator_property_default_or_flag_is_lost():
    assert lost_from("surface_blender.txt", surface()) == []
