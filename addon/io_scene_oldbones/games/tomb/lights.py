"""Holds a static's lights. No game reads them: they are baked into the shades of its vertices."""

from typing import TYPE_CHECKING, Any

from bpy.props import FloatProperty, FloatVectorProperty
from bpy.types import ID, Collection, Context, Object, PropertyGroup
from mathutils import Matrix

from oldbones import Error

from ...scene import models, stored
from ...scene.models import SceneModel
from ...ui.operators.base import Editing
from .mesh_tree import SECTOR

if TYPE_CHECKING:
    from oldbones._parts import Attributes

_ROW = 5


class OldbonesTombLight(PropertyGroup):
    position: FloatVectorProperty(
        name="Position",
        description="Where the light stands on the static, in the file's units",
        precision=0,
        subtype="XYZ",
        options=set(),
    )
    radius: FloatProperty(
        name="Radius",
        description="The light reaches so many sectors far, once it is baked into the shades",
        default=1,
        min=0,
        options=set(),
    )
    intensity: FloatProperty(
        name="Intensity",
        description="How much the light brightens the static, once it is baked into the shades",
        default=0.5,
        soft_min=0,
        soft_max=1,
        options=set(),
    )


def show(collection: Collection, attributes: "Attributes") -> None:
    numbers: Any = attributes.get("lights", ())
    for start in range(0, len(numbers), _ROW):
        light = collection.oldbones_tomb.lights.add()
        *light.position, light.radius, light.intensity = numbers[start : start + _ROW]


def read(collection: Collection) -> tuple[float, ...]:
    rows = collection.oldbones_tomb.lights
    return tuple(n for each in rows for n in (*each.position, each.radius, each.intensity))


def _space(model: SceneModel) -> Matrix:
    """Returns the matrix from the world to the static's space, in the file's units."""
    origin = model.meshes[0].matrix_world.translation if model.is_imported else (0, 0, 0)
    return Matrix.Scale(1 / model.unit, 4) @ Matrix.Translation(origin).inverted()


def _static(context: Context) -> SceneModel:
    model = models.require_active(context)
    if not (model.collection and model.game == "tomb" and model.meshes):
        raise Error(f'"{model.name}" is no static of Tomb Raider')
    return model


class OLDBONES_OT_add_light(Editing):
    """Add a light to the static, at the 3D cursor"""

    bl_idname = "oldbones.add_light"
    bl_label = "Add Light"

    def changed(self, model: SceneModel) -> list[ID | None]:
        return [model.collection]

    def run(self, context: Context) -> None:
        model = _static(context)
        settings = model.home.oldbones_tomb
        settings.lights.add().position = _space(model) @ context.scene.cursor.location
        settings.lights_index, settings.show_boxes = len(settings.lights) - 1, True


class OLDBONES_OT_remove_light(Editing):
    """Remove the chosen light"""

    bl_idname = "oldbones.remove_light"
    bl_label = "Remove Light"

    def changed(self, model: SceneModel) -> list[ID | None]:
        return [model.collection]

    def run(self, context: Context) -> None:
        settings = _static(context).home.oldbones_tomb
        if not 0 <= settings.lights_index < len(settings.lights):
            raise Error("choose a light first")
        settings.lights.remove(settings.lights_index)
        settings.lights_index = max(0, min(settings.lights_index, len(settings.lights) - 1))


def _bake(model: SceneModel, item: Object) -> None:
    import numpy as np

    from oldbones import _normals

    from ...blender import bulk

    data, settings = item.data, model.home.oldbones_tomb
    matrix = np.array(_space(model) @ item.matrix_world)
    points = bulk.get(data.vertices, "co", np.float32, 3) @ matrix[:3, :3].T + matrix[:3, 3]
    normals = bulk.get(data.vertex_normals, "vector", np.float32, 3)
    normals = _normals.normalized(normals @ np.linalg.pinv(matrix[:3, :3]))
    shades = np.full(len(points), settings.ambient_light / 255)
    for light in (each for each in settings.lights if each.radius > 0):
        rays = np.array(light.position) - points
        reach = 1 - np.linalg.norm(rays, axis=1) / (light.radius * SECTOR)
        facing = (normals * _normals.normalized(rays)).sum(1)
        shades += light.intensity * facing.clip(0) * reach.clip(0)
    if old := data.color_attributes.get(stored.COLOURS):
        data.color_attributes.remove(old)
    colours = data.color_attributes.new(stored.COLOURS, "FLOAT_COLOR", "POINT")
    rgba = np.column_stack([*[shades.clip(0, 1)] * 3, np.ones(len(points))])
    bulk.put(colours.data, "color", rgba, np.float32)
    data.oldbones_tomb.shaded = True
    data.update()


class OLDBONES_OT_bake_lights(Editing):
    """Shade the static's vertices by its lights, as WadTool does, in place of their colours"""

    bl_idname = "oldbones.bake_lights"
    bl_label = "Bake Lights"

    def changed(self, model: SceneModel) -> list[ID | None]:
        return [item.data for item in model.meshes]

    def run(self, context: Context) -> None:
        model = _static(context)
        for item in model.meshes:
            _bake(model, item)
