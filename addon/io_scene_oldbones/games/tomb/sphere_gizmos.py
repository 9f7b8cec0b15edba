"""Gives the active bone's collision sphere a handle for its centre and one for its radius."""

import bpy
from bpy.types import Context, GizmoGroup, PoseBone
from mathutils import Matrix, Vector

from ...scene import models
from . import spheres

_COLOUR = (1, 0.85, 0.1)


def _chosen(context: Context) -> PoseBone | None:
    model, posed = context.mode == "POSE" and models.find_active(context), context.active_pose_bone
    if not (model and posed and model.collection and model.collection.oldbones_tomb.show_spheres):
        return None
    return posed if posed.id_data == model.rig and spheres.sphere_of(model, posed.bone) else None


def _settings() -> "spheres.OldbonesTombBone":
    return bpy.context.active_pose_bone.bone.oldbones_tomb


def _space() -> Matrix:
    posed = bpy.context.active_pose_bone
    return posed.id_data.matrix_world @ posed.matrix


def _move_centre(point: tuple[float, ...]) -> None:
    _settings().sphere_centre = _space().inverted_safe() @ Vector(point)


def _resize(radius: float) -> None:
    _settings().sphere_radius = max(radius, 0) / (_space().median_scale or 1)


class OLDBONES_GGT_sphere(GizmoGroup):
    bl_label = "Collision Sphere"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return _chosen(context) is not None

    def setup(self, _: Context) -> None:
        centre = self.gizmos.new("GIZMO_GT_move_3d")
        centre.draw_options, centre.scale_basis = {"FILL_SELECT", "ALIGN_VIEW"}, 0.14
        centre.target_set_handler(
            "offset", get=lambda: _space() @ _settings().sphere_centre, set=_move_centre
        )
        self.radius = self.gizmos.new("GIZMO_GT_arrow_3d")
        self.radius.draw_style, self.radius.length = "BOX", 0.25
        self.radius.target_set_handler(
            "offset", get=lambda: _settings().sphere_radius * _space().median_scale, set=_resize
        )
        for gizmo in self.gizmos:
            gizmo.color, gizmo.color_highlight, gizmo.alpha_highlight = _COLOUR, (1, 1, 1), 1
            gizmo.use_undo = gizmo.use_draw_modal = True

    def draw_prepare(self, context: Context) -> None:
        """Points the radius' handle to the viewer's right, where it can always be dragged."""
        right = context.region_data.view_rotation @ Vector((1, 0, 0))
        centre = _space() @ _settings().sphere_centre
        self.radius.matrix_basis = Matrix.LocRotScale(centre, right.to_track_quat("Z"), None)
