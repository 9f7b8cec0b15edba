"""Shows what the game puts together: one clip over another, or a model in a creature's hand."""

from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy.types import Action, Context, Event, Object
from mathutils import Matrix

from oldbones import Error

from ...blender import compat, data_paths
from ...blender.hierarchy import parent_to_bone
from ...scene import models, playback
from ...scene.clips import find_clip
from ...scene.names import without_number
from ...ui.operators.base import Dialog, Reporting


def _combined(rig: Object, under: Action, over: Action) -> Action:
    from ...scene import fcurve_io

    root = models.require_bone(
        bpy.context, rig, over.oldbones_nwn.animroot or rig.data.bones[0].name
    )
    subtree = tuple(data_paths.bone_path(bone.name) for bone in (root, *root.children_recursive))
    upper = [c for c in compat.fcurves(over, rig) if c.data_path.startswith(subtree)]
    taken = {fcurve.data_path for fcurve in upper}
    lower = [c for c in compat.fcurves(under, rig) if c.data_path not in taken]
    action = compat.new_action(f"{over.name} over {under.name}", rig)
    action.oldbones.preview = True
    holder = compat.curve_holder(action, rig)
    for source in (*lower, *upper):
        fcurve = holder.fcurves.new(source.data_path, index=source.array_index)
        fcurve_io.write([fcurve], fcurve_io.keys_of([source]))
        if (over if source in upper else under).oldbones.loop:
            fcurve.modifiers.new("CYCLES")
    return action


def _clip_names(_: object, context: Context, __: str) -> list[str]:
    model = models.find_active(context)
    return [action.name for action in model.actions] if model else []


class OLDBONES_OT_overlay_clip(Dialog, Reporting):
    """Preview a clip over the active one, from its animroot down, until a clip is chosen"""

    bl_idname = "oldbones.overlay_clip"
    bl_label = "Overlay a Clip"
    bl_options = {"UNDO"}

    name: StringProperty(
        name="Clip",
        description="The clip that the game plays over the active one, such as a blow over a walk",
        search=_clip_names,
    )

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        rig = models.require_rig(model)
        if not model.action:
            raise Error("choose the clip that plays underneath first")
        playback.show_clip(
            rig, _combined(rig, model.action, find_clip(model, self.properties.name))
        )


class OLDBONES_OT_attach_model(Reporting):
    """Parent a weapon or body part to a node, for preview. It still exports as its own model"""

    bl_idname = "oldbones.attach_model"
    bl_label = "Attach a Model"
    bl_options = {"UNDO"}

    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN", "SKIP_SAVE"})
    filter_glob: StringProperty(default="*.mdl", options={"HIDDEN"})
    model: StringProperty(
        description="The name of a model in the scene, instead of a file",
        options={"HIDDEN", "SKIP_SAVE"},
    )
    node: StringProperty(
        name="Node",
        description="The game puts a weapon on rhand or lhand, and a shield on lforearm",
        default="rhand",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        if context.active_pose_bone:
            self.node = context.active_pose_bone.name
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def _guest(
        self, context: Context, host: models.SceneModel
    ) -> tuple[models.SceneModel, list[str]]:
        from ... import importer

        if self.model:
            collection = bpy.data.collections.get(self.model)
            if not collection or not models.is_model(collection) or collection == host.collection:
                raise Error(f'there is no other model named "{self.model}"')
            return models.SceneModel.of(collection), []
        built, warnings = importer.import_for(context, host, Path(bpy.path.abspath(self.filepath)))
        return built[0], warnings

    def run(self, context: Context) -> list[str]:
        host = models.require_active(context)
        rig = models.require_rig(host)
        name = models.require_bone(context, rig, self.node).name
        guest, warnings = self._guest(context, host)
        bone = rig.data.bones[name]
        size = 1.0
        for each in (bone, *bone.parent_recursive):
            size *= each.oldbones.built_scale
        for item in (item for item in guest.objects if item.parent not in guest.objects):
            parent_to_bone(item, rig, bone, models.node_matrix(bone) @ Matrix.Scale(size, 4))
        models.make_active(context, host)
        return [f"{without_number(guest.name)}: {warning}" for warning in warnings]
