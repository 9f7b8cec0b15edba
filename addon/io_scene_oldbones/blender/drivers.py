"""Adds drivers with simple expressions, which run even where Blender allows no scripts."""

from bpy.types import ID, FCurve


def drive(fcurve: FCurve, expression: str, owner: ID, **paths: str) -> None:
    """Sets a driver's expression. Each keyword is a variable, with its path within `owner`."""
    for name, path in paths.items():
        variable = fcurve.driver.variables.new()
        variable.name = name
        target = variable.targets[0]
        target.id_type, target.id, target.data_path = owner.id_type, owner, path
    fcurve.driver.expression = expression
