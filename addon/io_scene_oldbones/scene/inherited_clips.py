"""Tells whether an Action that shows another model's clip has been edited."""

from typing import Any

from bpy.types import ID, Action

from ..blender import compat
from . import fcurve_io, settings, stored


def _tracks(action: Action, owner: ID) -> set[str]:
    return fcurve_io.fingerprints_by_path(compat.fcurves(action, owner))


def _settings(action: Action) -> dict[str, Any]:
    """Returns its settings as a record holds them."""
    found = settings.read(action, {})
    return {name: value if isinstance(value, str) else list(value) for name, value in found.items()}


def note(action: Action, owner: ID) -> None:
    """Records the curves and settings of a clip that the model's own file did not bring."""
    record = stored.clip_record(action).copy()
    record["tracks"] = {each: each for each in sorted(_tracks(action, owner))}
    record["settings"] = _settings(action)
    stored.remember(action, record)


def is_noted(action: Action) -> bool:
    return bool(action.oldbones.inherited) and "settings" in stored.clip_record(action)


def is_unedited(action: Action, owner: ID) -> bool:
    """Tells whether it is inherited, and still has its first name, length, markers and keys."""
    record = stored.clip_record(action)
    return bool(
        action.oldbones.inherited
        and action.name == record.get("shown")
        and list(action.frame_range) == record.get("range")
        and sorted([marker.name, marker.frame] for marker in action.pose_markers)
        == sorted(row[:2] for row in record.get("events", ()))
        and record.get("settings") in (None, _settings(action))
        and _tracks(action, owner) == set(record.get("tracks", {}).values())
    )
