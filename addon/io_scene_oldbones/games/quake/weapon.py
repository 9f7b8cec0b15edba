"""Attaches a Quake II player's weapon, which the game shows at the player's frame number."""

from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Event, FCurve, Object, ShapeKey

from oldbones import Error

from ...scene import models, sources
from ...ui.operators.base import Reporting


def _drive(fcurve: FCurve, blocks: list[ShapeKey]) -> None:
    fcurve.driver.type = "SUM"
    for block in blocks:
        target = fcurve.driver.variables.new().targets[0]
        target.id_type, target.id = "KEY", block.id_data
        target.data_path = block.path_from_id("value")


def _play_along(weapon: Object, player: Object) -> None:
    own, led = weapon.data.shape_keys.key_blocks[1:], player.data.shape_keys.key_blocks[1:]
    weapon.data.shape_keys.animation_data.action = None
    for block, leader in zip(own, led, strict=False):
        _drive(block.driver_add("value"), [leader])
    # Most weapons end before the deaths, where the game takes them away.
    for name in ("hide_viewport", "hide_render") if len(led) > len(own) else ():
        _drive(weapon.driver_add(name), led[len(own) :])
    weapon.parent = player


def attached_to(player: models.SceneModel) -> list[models.SceneModel]:
    """Returns the imported weapons that play along with it."""
    children = player.shaped.children if player.shaped else ()
    found = (models.model_of(item) for item in children if item not in player.objects)
    return [each for each in found if each and each.source and each.format == "md2"]


def _weapon_beside(model: models.SceneModel) -> Path | None:
    from oldbones._resolver import Resolver

    source = model.source
    return Resolver(sources.source_path(source).parent).find("weapon.md2") if source else None


class OLDBONES_OT_attach_weapon(Reporting):
    """Import the player's weapon.md2, and let it play along with every clip"""

    bl_idname = "oldbones.attach_weapon"
    bl_label = "Add Weapon"
    bl_options = {"UNDO"}

    filepath: StringProperty(
        description="Empty is the weapon.md2 beside the player",
        subtype="FILE_PATH",
        options={"SKIP_SAVE"},
    )
    filter_glob: StringProperty(default="*.md2", options={"HIDDEN"})

    def invoke(self, context: Context, _: Event) -> set[str]:
        model = models.find_active(context)
        if not model or _weapon_beside(model):
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> list[str]:
        from ... import importer

        player = models.require_active(context)
        path = Path(bpy.path.abspath(self.filepath)) if self.filepath else _weapon_beside(player)
        if not player.shaped:
            raise Error(f'"{player.name}" has no vertex frames for a weapon to follow')
        if not path:
            raise Error(f'there is no weapon.md2 beside "{player.name}"; name the weapon\'s file')
        built, warnings = importer.import_for(context, player, path)
        for weapon in built:
            if weapon.shaped:
                _play_along(weapon.shaped, player.shaped)
        models.make_active(context, player)
        return warnings
