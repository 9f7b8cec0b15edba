"""Gives the sidebar its operators that add nodes and key their values."""

import math
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import bpy
from bpy.props import EnumProperty, FloatVectorProperty, StringProperty
from bpy.types import ID, Context, Event, Menu, Object

from oldbones import Error

from ....blender.hierarchy import select_bone
from ....scene import models, playback
from ....scene.clips import clip_range
from ....ui.operators.base import Editing
from .. import keywords, labels
from . import at_rest, keying, node, presets

_PLAIN = {"DUMMY": "EMPTY_AXIS", "LIGHT": "LIGHT_POINT", "REFERENCE": "LINKED"}
_undo = ExitStack()


class _OfNodes:
    bl_options = {"REGISTER", "UNDO"}

    def changed(self, _: models.SceneModel) -> Iterable[ID | None]:
        return ()  # Each checks the blocks that it changes.

    def model(self, context: Context) -> models.SceneModel:
        model = models.require_active(context)
        if model.game != "nwn":
            raise Error(f'"{model.name}" is no model for Neverwinter Nights; use Make Game Model')
        return model

    def mesh(self, context: Context) -> Object:
        item = context.view_layer.objects.active
        if item not in self.model(context).meshes:
            raise Error("select one of the model's meshes first")
        return item


def _add_detonation(model: models.SceneModel) -> list[str]:
    action = model.action
    if not action or action.oldbones.inherited or action.library:
        return ["an explosion shows only in a clip that has a marker named detonate"]
    if "detonate" not in action.pose_markers:
        action.pose_markers.new("detonate").frame = math.ceil(clip_range(action)[0])
    return []


class OLDBONES_OT_add_node(_OfNodes, Editing):
    """Add a node at the 3D cursor, below the active bone"""

    bl_idname = "oldbones.add_node"
    bl_label = "Add Node"

    kind: EnumProperty(
        name="Kind",
        description="The type of the node, or the preset of an emitter",
        items=[
            *((kind, *labels.TYPES[kind.lower()]) for kind in _PLAIN),
            *((kind, each.label, each.tooltip) for kind, each in presets.EMITTERS.items()),
        ],
    )
    name: StringProperty(
        name="Name",
        description="The node's name in the game. Without one it is named for its kind",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _: Context, chosen: Any) -> str:
        kind = chosen.bl_rna.properties["kind"].enum_items[chosen.kind]
        return f"{kind.description}.\n{cls.__doc__}"

    def run(self, context: Context) -> list[str]:
        from . import adding

        model, preset = self.model(context), presets.EMITTERS.get(self.kind)
        place, above = context.scene.cursor.location, None
        if model.rig:
            above = models.active_bone(context, model.rig)
            place = adding.place_at_rest(model, above, place)
        name = adding.free_name(model, self.properties.name or self.kind.lower())
        node_type = "emitter" if preset else self.kind.lower()
        bone = adding.add_node(model, name, place, above.name if above else "", node_type)
        model = models.SceneModel.of(model.home)
        rig = models.require_rig(model)
        if preset:
            presets.apply(node.Node(rig, bone), preset)
        if rig.name in context.view_layer.objects:
            models.make_active(context, model)
        select_bone(rig, bone)
        if preset and model.action and playback.is_pose(model.action):
            playback.fit_frame_range(context, model.action)
        return _add_detonation(model) if bone.oldbones_nwn.update == "Explosion" else []


class OLDBONES_OT_make_danglymesh(_OfNodes, Editing):
    """Have the active mesh swing in the game, the more the further from its fixed end"""

    bl_idname = "oldbones.make_danglymesh"
    bl_label = "Make Danglymesh"

    fixed: EnumProperty(
        name="Fixed End",
        description="The part of the mesh that stays still",
        items=[
            ("TOP", "Top", "It hangs, as a cloak or hair does"),
            ("BOTTOM", "Bottom", "It stands, as grass does"),
            ("CURSOR", "3D Cursor", "It is held at the 3D cursor, as a flag is at its pole"),
        ],
    )

    def run(self, context: Context) -> None:
        from . import meshes

        meshes.make_danglymesh(self.mesh(context), self.fixed, context.scene.cursor.location)


class OLDBONES_OT_make_animmesh(_OfNodes, Editing):
    """Have the active mesh's texture slide over the active clip, as water does"""

    bl_idname = "oldbones.make_animmesh"
    bl_label = "Make Animmesh"

    scroll: FloatVectorProperty(
        name="Scroll",
        description="How many textures its U and V move in the clip. Whole numbers loop unseen",
        size=2,
        default=(1, 0),
        step=100,
    )

    def run(self, context: Context) -> None:
        from . import meshes

        meshes.make_animmesh(context, self.mesh(context), self.scroll[:])


class OLDBONES_OT_key_node_value(_OfNodes, Editing):
    """Key this value in the active clip. The other clips keep the value at rest"""

    bl_idname = "oldbones.key_node_value"
    bl_label = "Key Value"
    bl_options = {"UNDO"}

    setting: StringProperty(
        description="The keyword, such as birthrate", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def register(cls) -> None:
        """Lets I key a value at rest too, which Blender refuses."""
        if keys := bpy.context.window_manager.keyconfigs.addon:
            items = keys.keymaps.new(name="User Interface").keymap_items
            _undo.callback(items.remove, items.new(cls.bl_idname, "I", "PRESS"))

    @classmethod
    def unregister(cls) -> None:
        _undo.close()

    def invoke(self, context: Context, _: Event) -> set[str]:
        self.setting = self.setting or at_rest.hovered(context)
        return self.execute(context) if self.setting else {"PASS_THROUGH"}

    def run(self, context: Context) -> None:
        own = node.active(context)
        if not own or own.owner.type == "LIGHT":
            raise Error("select a bone, a mesh or an Empty first")
        if all(each.name != self.setting for each in keywords.keyable(own.type)):
            raise Error(f'the {own.type} "{own.block.name}" has no value "{self.setting}" to key')
        keying.key(own, self.setting, context.scene.frame_current)


class OLDBONES_MT_add_node(Menu):
    """Add an emitter, light, dummy or reference, or make the active mesh move"""

    bl_label = "Add Node"

    def draw(self, _: Context) -> None:
        layout = self.layout
        for kind, icon in _PLAIN.items():
            label = labels.TYPES[kind.lower()][0]
            layout.operator("oldbones.add_node", text=label, icon=icon).kind = kind
        layout.separator()
        for kind, preset in presets.EMITTERS.items():
            layout.operator("oldbones.add_node", text=preset.label, icon="PARTICLES").kind = kind
        layout.separator()
        layout.operator_menu_enum("oldbones.make_danglymesh", "fixed", icon="MOD_CLOTH")
        layout.operator("oldbones.make_animmesh", icon="MOD_WAVE")
