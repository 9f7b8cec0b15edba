"""Holds the collision sphere of each bone, which is the file's until the artist changes it."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import bpy
from bpy.props import FloatProperty, FloatVectorProperty, StringProperty
from bpy.types import ID, Bone, Context, Object, PropertyGroup
from mathutils import Matrix, Vector

from oldbones import _core

from ...blender.hierarchy import tail_matrix
from ...scene import models, stored
from ...scene.models import SceneModel
from ...scene.names import name_of
from ...ui.operators.base import Editing
from . import imported_file
from .commands import TICKS

if TYPE_CHECKING:
    from oldbones._parts import Attributes

_TOMB_ENGINE = 18


class Sphere(NamedTuple):
    """Describes a sphere in its bone's space."""

    centre: Vector
    radius: float


def own_sphere(bone: Bone) -> Sphere | None:
    group = bone.oldbones_tomb
    return (
        Sphere(Vector(group.sphere[:3]), group.sphere[3])
        if group.is_property_set("sphere")
        else None
    )


def set_sphere(bone: Bone, sphere: Sphere) -> None:
    bone.oldbones_tomb.sphere = (*sphere.centre, max(sphere.radius, 0))


def _corners(rig: Object, bone: Bone) -> tuple[Vector, Vector] | None:
    """Returns the box round the bone's meshes at rest, from its head."""
    import numpy as np

    from ...blender import bulk

    clouds = [np.zeros((0, 3))]
    for item in rig.children:
        if item.parent_bone == bone.name and item.type == "MESH" and stored.BORROWED not in item:
            matrix = np.array(tail_matrix(bone) @ item.matrix_parent_inverse @ item.matrix_basis)
            points = bulk.get(item.data.vertices, "co", np.float32, 3)
            clouds.append(points @ matrix[:3, :3].T + matrix[:3, 3] - bone.head_local)
    cloud = np.concatenate(clouds)
    return (Vector(cloud.min(0)), Vector(cloud.max(0))) if len(cloud) else None


def _imported_sphere(model: SceneModel, rig: Object, bone: Bone) -> Sphere | None:
    """Returns the file's, moved and grown with its mesh's box as the writer will do."""
    origin = stored.recall(bone, model.id).get("origin", -1)
    if not model.source or origin < 0:
        return None
    meshes = imported_file.document_of(model.source).models[model.record["origin"]].meshes
    attributes = meshes[origin].attributes if origin < len(meshes) else {}
    if "sphere" not in attributes:
        return None
    sphere, box = (Vector(attributes[name]) * model.unit for name in ("sphere", "sphere_box"))
    old = Vector(box[:3]), Vector(box[3:])
    now, size = _corners(rig, bone) or old, (old[1] - old[0]).length
    growth = (now[1] - now[0]).length / size if size else 1
    centre = (now[0] + now[1]) / 2 + growth * (sphere.xyz - (old[0] + old[1]) / 2)
    return Sphere(bone.matrix_local.to_3x3().inverted() @ centre, growth * sphere.w)


def sphere_of(model: SceneModel, bone: Bone) -> Sphere | None:
    """Returns the sphere that the bone's mesh gets, or None if export will fit one."""
    return own_sphere(bone) or _imported_sphere(model, models.require_rig(model), bone)


def _shown(group: PropertyGroup) -> tuple[Bone, Sphere]:
    armature = group.id_data
    bone = next(each for each in armature.bones if each.oldbones_tomb == group)
    rig = next((item for item in bpy.data.objects if item.data == armature), None)
    model = rig and models.around(rig)
    found = sphere_of(model, bone) if model and model.rig else own_sphere(bone)
    return bone, found or Sphere(Vector((0, bone.length / 2, 0)), 0)


def _set_centre(group: PropertyGroup, centre: tuple[float, ...]) -> None:
    bone, sphere = _shown(group)
    set_sphere(bone, sphere._replace(centre=Vector(centre)))


def _set_radius(group: PropertyGroup, radius: float) -> None:
    bone, sphere = _shown(group)
    set_sphere(bone, sphere._replace(radius=radius))


class OldbonesTombBone(PropertyGroup):
    ATTRIBUTES = ()

    sphere: FloatVectorProperty(
        description="The centre and the radius that the artist gave it", size=4, options={"HIDDEN"}
    )
    sphere_centre: FloatVectorProperty(
        name="Centre",
        description="The middle of the sphere that shots and bodies meet, in the bone's space",
        precision=3,
        subtype="TRANSLATION",
        get=lambda group: _shown(group)[1].centre[:],
        set=_set_centre,
        options=set(),
    )
    sphere_radius: FloatProperty(
        name="Radius",
        description="The size of the sphere that shots and bodies meet. With 0, things pass "
        "through this mesh",
        precision=3,
        subtype="DISTANCE",
        min=0,
        get=lambda group: _shown(group)[1].radius,
        set=_set_radius,
        options=set(),
    )


def _chosen(context: Context, rig: Object, name: str) -> list[Bone]:
    return [models.require_bone(context, rig, name)] if name else list(rig.data.bones)


class OLDBONES_OT_fit_spheres(Editing):
    """Give bones the spheres that just hold their meshes. These then stay as they are"""

    bl_idname = "oldbones.fit_spheres"
    bl_label = "Fit Spheres"

    bone: StringProperty(
        name="Bone",
        description="The limb whose sphere changes; empty is all of them",
        options={"SKIP_SAVE"},
    )

    def changed(self, model: SceneModel) -> list[ID | None]:
        return [model.rig and model.rig.data]

    def run(self, context: Context) -> None:
        from ...blender.steps import finish
        from ...exporter import run
        from ...exporter.context import Options

        model = models.require_active(context)
        rig = models.require_rig(model)
        bones = _chosen(context, rig, self.bone)
        # TombEngine's meshes are never divided, so each is all that its bone has.
        for_writer: Attributes = {"fit_spheres": (1,), "into": ""}
        for_writer |= {} if model.is_imported else {"game": (_TOMB_ENGINE,)}
        # Only the writer knows which faces and bones make up each mesh.
        options = Options(
            format="wad2",
            rate=TICKS,
            deform_only=True,
            for_writer=for_writer,
        )
        export = finish(run.read_models(context, [model], Path("spheres.wad2"), options))
        (written,) = _core.to_parts(export.save.read_back()).models
        fitted = {
            written.nodes[m.node].name: m.attributes["sphere"]
            for m in written.meshes
            if m.node >= 0
        }
        space = Matrix() if model.is_imported else rig.matrix_world
        for bone in bones:
            if sphere := fitted.get(name_of(bone, stored.recall(bone, model.id))):
                into = (space @ bone.matrix_local).to_3x3().inverted_safe() * model.unit
                set_sphere(
                    bone, Sphere(into @ Vector(sphere[:3]), into.median_scale * float(sphere[3]))
                )
        model.home.oldbones_tomb.show_spheres = True


class OLDBONES_OT_reset_spheres(Editing):
    """Let spheres follow their meshes again: the file's own, or else those that export fits"""

    bl_idname = "oldbones.reset_spheres"
    bl_label = "Reset Spheres"

    bone: StringProperty(
        name="Bone",
        description="The limb whose sphere changes; empty is all of them",
        options={"SKIP_SAVE"},
    )

    def changed(self, model: SceneModel) -> list[ID | None]:
        return [model.rig and model.rig.data]

    def run(self, context: Context) -> None:
        for bone in _chosen(context, models.require_rig(models.require_active(context)), self.bone):
            bone.oldbones_tomb.property_unset("sphere")
