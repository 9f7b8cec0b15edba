"""Makes nodes of an artist's own meshes, Empties and lamps, by their settings."""

import math
from typing import TYPE_CHECKING, Any

from bpy.types import Light, Object

from ....blender import compat
from ....scene import actions, models, scope, settings, stored
from .. import keywords

if TYPE_CHECKING:
    from oldbones._parts import Attributes

#: A lamp has this for each square metre of radius. It is a guess: the game's lights fade otherwise.
WATTS = 6
#: Clips key an animmesh's offset of U and of V under these names. Like a shape, each rests at 0.
SCROLL = (f"{stored.SHAPE_PREFIX}scroll U", f"{stored.SHAPE_PREFIX}scroll V")


def is_own(item: Object) -> bool:
    """Tells whether the object can have settings, since no bone has them for it."""
    if item.type == "LIGHT":
        return item.data.type == "POINT" and not stored.peek(item.data)
    if item.type == "MESH" and item.data.oldbones.record:
        model = models.around(item)
        # A duplicate has its original's record, and comes later.
        alike = (o for o in model.meshes if o.data.oldbones.record == item.data.oldbones.record)
        return not model.is_imported or next(alike, item) != item
    return item.type == "EMPTY" or item.type in scope.GEOMETRY


def type_of(item: Object) -> str:
    """Returns the type of its node, which is one that such an object can be."""
    stated: str = item.oldbones_nwn.node_type
    if item.type == "LIGHT":
        return "light"
    if item.type in scope.GEOMETRY:
        return stated if stated in keywords.MESH_TYPES else "trimesh"
    return "dummy" if stated in keywords.MESH_TYPES else stated


def _most_power(light: Light) -> float:
    curves = (curve for each in actions.assigned(light) for curve in compat.fcurves(each, light))
    keys = (key for curve in curves if curve.data_path == "energy" for key in curve.keyframe_points)
    return float(max((abs(key.co.y) for key in keys), default=abs(light.energy)))


def radius_of(lamp: Object) -> float:
    """Returns how far an artist's lamp reaches: as set, or else by its power at its brightest."""
    return lamp.oldbones_nwn.radius or math.sqrt(_most_power(lamp.data) / WATTS) or 1.0


def _at_rest(light: Light, path: str) -> tuple[float, ...]:
    """Returns a lamp's value, or its first key if it only has that because of the playhead."""
    values = list(light.color) if path == "color" else [light.energy]
    for action in actions.assigned(light)[:1]:
        for curve in compat.fcurves(action, light):
            if curve.data_path == path and curve.keyframe_points:
                values[curve.array_index] = curve.keyframe_points[0].co.y
    return tuple(values)


class ObjectSettings(settings.NodeSettings):
    id_data: Any
    render: bool

    def is_node(self, is_in_model: bool) -> bool:
        item = self.id_data
        is_wanted = settings.are_set(item) or (is_in_model and item.type == "LIGHT")
        return is_wanted and is_own(item)

    def is_undrawn(self) -> bool:
        item = self.id_data
        is_hidden = item.type in scope.GEOMETRY and (type_of(item) == "aabb" or not self.render)
        return is_hidden and is_own(item)

    def node_attributes(self) -> "Attributes":
        item, node_type = self.id_data, type_of(self.id_data)
        names = {setting.name for setting in keywords.of(node_type)}
        found = {name: value for name, value in settings.read(item, {}).items() if name in names}
        if item.type == "LIGHT":
            radius, power = radius_of(item), _at_rest(item.data, "energy")[0]
            found["color"], found["radius"] = _at_rest(item.data, "color"), (radius,)
            found["multiplier"] = (power / (WATTS * radius**2),)
            found["shadow"] = (int(item.data.use_shadow),)
        return found | {"node_type": node_type}

    def keyables(self) -> list[settings.Keyable]:
        item = self.id_data
        if item.type == "LIGHT":
            per_watt = 1 / (WATTS * radius_of(item) ** 2)
            return [
                settings.Keyable(item.data, "color", "color"),
                settings.Keyable(item.data, "energy", "multiplier", per_watt),
            ]
        names = (*(setting.name for setting in keywords.keyable(type_of(item))), *SCROLL)
        return [settings.Keyable(item, f'["{name}"]', name) for name in names if name in item]
