"""Keeps a plain I from keying the game's values, which are custom properties to Blender.

While a model that has such values is active and the artist has chosen no keying set, ours is the
scene's. It keys what Blender's preferences say, without those values.
"""

from typing import Any

import bpy
from bpy.types import Context, KeyingSet, KeyingSetInfo, Object, PoseBone, Scene

from . import models, playback, poses, settings, stored


def _is_ours(posed: Object | PoseBone, name: str) -> bool:
    if name.startswith(("oldbones", stored.SHAPE_PREFIX)):
        return True
    if isinstance(posed, PoseBone):
        # Export takes any number on an imported bone for a value of the game's.
        return bool(posed.bone.oldbones.record or settings.rest_value(posed.bone, name))
    return bool(settings.rest_value(posed, name)) and settings.are_set(posed)


def _numbers_of(posed: Object | PoseBone) -> list[str]:
    """Returns the names of its custom properties that can be keyed."""
    rows = posed.items()
    return [
        name for name, each in rows if isinstance(each, int | float) or hasattr(each, "typecode")
    ]


class OLDBONES_KSI_transform(KeyingSetInfo):
    """Key the default channels of the preferences, but none of the game's values, such as alpha"""

    bl_idname = "OLDBONES_KSI_transform"
    bl_label = "Without Game Values"

    def poll(self, context: Context) -> bool:
        return bool(self._selected(context))

    @staticmethod
    def _selected(context: Context) -> list[Object | PoseBone]:
        is_posing = context.mode == "POSE"
        return list((context.selected_pose_bones if is_posing else context.selected_objects) or ())

    def iterator(self, context: Context, keying_set: KeyingSet) -> None:
        for posed in self._selected(context):
            self.generate(context, keying_set, posed)

    def generate(self, context: Context, keying_set: KeyingSet, posed: Any) -> None:
        is_bone = isinstance(posed, PoseBone)
        above, group = (posed.path_from_id(), posed.name) if is_bone else ("", "Object Transforms")
        dot = "." if is_bone else ""
        own = (name for name in _numbers_of(posed) if not _is_ours(posed, name))
        paths = {
            "LOCATION": [f"{dot}location"],
            "ROTATION": [dot + poses.rotation_name(posed.rotation_mode)],
            "SCALE": [f"{dot}scale"],
            "ROTATE_MODE": [f"{dot}rotation_mode"],
            "CUSTOM_PROPS": [f'["{bpy.utils.escape_identifier(name)}"]' for name in own],
        }
        chosen = context.preferences.edit.key_insert_channels
        for path in (path for channel in paths if channel in chosen for path in paths[channel]):
            keying_set.paths.add(
                posed.id_data, above + path, group_method="NAMED", group_name=group
            )


def _has_values(model: models.SceneModel) -> bool:
    bones = model.rig.pose.bones if model.rig and model.rig.pose else ()
    return any(
        _is_ours(posed, name) for posed in (*bones, *model.objects) for name in _numbers_of(posed)
    )


@bpy.app.handlers.persistent
def choose_keying_set(scene: Scene, _: Any = None) -> None:
    sets = scene.keying_sets_all
    is_ours = bool(sets.active) and sets.active.bl_idname == OLDBONES_KSI_transform.bl_idname
    if playback.is_paused() or scene.library or (sets.active and not is_ours):
        return
    item = bpy.context.view_layer.objects.active
    model = item and models.model_of(item)
    is_wanted = bool(model and model.record and _has_values(model))
    if is_wanted != is_ours:
        ours = next(each for each in sets if each.bl_idname == OLDBONES_KSI_transform.bl_idname)
        sets.active = ours if is_wanted else None
