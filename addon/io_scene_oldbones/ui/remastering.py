"""Has the tools that give a model a skeleton or a new mesh, and their panel."""

from bpy.props import IntProperty
from bpy.types import ID, Context, Panel

from ..scene import models
from .operators.base import Dialog, Editing, Showing
from .panels import Sidebar


class OLDBONES_OT_fit_skeleton(Dialog, Editing):
    """Turn the model's shape keys into an armature and weights, with the same clips"""

    bl_idname = "oldbones.fit_skeleton"
    bl_label = "Fit Skeleton"

    bones: IntProperty(
        name="Bones",
        description="The most that it gets. More follow the frames better; fewer pose more easily",
        default=32,
        # Blender would silently change a number that is past a hard limit.
        soft_min=1,
        soft_max=256,
    )

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.animated, *model.actions]

    def run(self, context: Context) -> None:
        from ..editing import fitting

        self.inform(f"Fitted {fitting.fit(context, models.require_active(context), self.bones)}")


class OLDBONES_OT_replace_mesh(Showing):
    """Let the selected mesh replace that of the model that it lies on, and move as that did"""

    bl_idname = "oldbones.replace_mesh"
    bl_label = "Take Over Motion"

    def run(self, context: Context) -> list[str]:
        from ..editing import remeshing

        aside, warnings = remeshing.replace_meshes(context)
        self.inform(f'The old mesh is in the hidden collection "{aside.name}"')
        return warnings


class OLDBONES_PT_remaster(Sidebar, Panel):
    bl_label = "Remaster"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        model = models.find_active(context)
        return bool(model and model.meshes)

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        if models.require_active(context).shaped:
            column.operator("oldbones.fit_skeleton", icon="ARMATURE_DATA")
        column.operator("oldbones.replace_mesh", icon="MOD_DATA_TRANSFER")
