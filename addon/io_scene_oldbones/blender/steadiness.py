"""Tells the properties and drivers that are the same on every frame of every clip."""

import re

import bpy
from bpy.types import ID, FCurve, Modifier

from . import compat

_CUSTOM = re.compile(r'(pose\.bones\["[^"]*"\])?\["[^"]*"\]')


def is_keyed(owner: ID, path: str) -> bool:
    """Tells whether any Action might key the single value, since an unused one can be a clip."""
    holders = (compat.curve_holder(action, owner) for action in bpy.data.actions)
    return any(holder and holder.fcurves.find(path) for holder in holders)


def driver_of(owner: ID, path: str) -> FCurve | None:
    data = getattr(owner, "animation_data", None)
    driver = data and data.drivers.find(path)
    return driver if driver and not driver.mute else None


def is_plain_property(owner: ID | None, path: str) -> bool:
    """Tells whether it is a custom property that only the artist changes."""
    if not (owner and _CUSTOM.fullmatch(path)):
        return False
    data = getattr(owner, "animation_data", None)
    return not (data and (driver_of(owner, path) or is_keyed(owner, path)))


def is_steady(curve: FCurve) -> bool:
    """Tells whether the driver reads nothing but plain properties, like a switch of outfits."""
    driver = curve.driver
    is_scripted = driver.type == "SCRIPTED"
    if is_scripted and (not driver.is_simple_expression or "frame" in driver.expression):
        return False
    return all(
        each.type == "SINGLE_PROP" and is_plain_property(target.id, target.data_path)
        for each in driver.variables
        for target in each.targets
    )


def is_driven_in_time(owner: ID, path: str) -> bool:
    driver = driver_of(owner, path)
    return bool(driver and not is_steady(driver))


def may_be_on(modifier: Modifier) -> bool:
    """Tells whether it is on, or keys or a driver might turn it on."""
    if modifier.show_viewport:
        return True
    item, path = modifier.id_data, modifier.path_from_id("show_viewport")
    return is_driven_in_time(item, path) or is_keyed(item, path)
