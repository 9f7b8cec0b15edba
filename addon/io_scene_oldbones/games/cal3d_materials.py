"""Cal3D's materials: their settings, their panel, and how they are shown."""

from typing import TYPE_CHECKING, Any

from bpy.props import FloatProperty, FloatVectorProperty
from bpy.types import Context, Material, Panel, PropertyGroup
from mathutils import Color

from .. import models
from ..panels import Sidebar

if TYPE_CHECKING:
    from oldbones import _parts

    from ..to_blender.building import Building


def _show_diffuse(group: PropertyGroup, _: Context) -> None:
    material = group.id_data
    material.diffuse_color = (*Color(group.diffuse_colour).from_srgb_to_scene_linear(), 1)
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value = material.diffuse_color


def _colour(name: str, grey: float, **more: Any) -> Any:
    return FloatVectorProperty(
        name=name, subtype="COLOR_GAMMA", min=0, max=1, default=(grey,) * 3, **more
    )


class OldbonesCal3dMaterial(PropertyGroup):
    ATTRIBUTES = ("ambient_colour", "diffuse_colour", "specular_colour", "specular_power")

    ambient_colour: _colour("Ambient", 1)
    diffuse_colour: _colour("Diffuse", 1, update=_show_diffuse)
    specular_colour: _colour("Specular", 0)
    specular_power: FloatProperty(name="Shininess")


def build(building: "Building", material: "_parts.Material") -> Material:
    from oldbones import _pictures

    from ..to_blender import materials

    path = _pictures.find(building.resolver, material.texture)
    if material.texture and not path:
        building.warnings.append(f'the picture "{material.texture}" was not found')
    pictures = materials.loaded(building, path)
    built = materials.new_material(material.name, pictures, [], building.fps)
    for node in built.node_tree.nodes:
        if node.type == "TEX_IMAGE":
            node.interpolation = "Linear"
    built.use_backface_culling = False  # a cape is one sheet
    materials.describe(building, built, material)
    return built


class OLDBONES_PT_cal3d_material(Sidebar, Panel):
    bl_label = "Cal3D Material"

    @classmethod
    def poll(cls, context: Context) -> bool:
        model, item = models.find_active(context), context.view_layer.objects.active
        ours = model and model.record.get("format") == "cal3d"
        return bool(ours and item and item.active_material)

    def draw(self, context: Context) -> None:
        material = context.view_layer.objects.active.active_material
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(material.oldbones, "texture", text="Map")
        for name in OldbonesCal3dMaterial.ATTRIBUTES:
            self.layout.prop(material.oldbones_cal3d, name)


CLASSES = (OldbonesCal3dMaterial, OLDBONES_PT_cal3d_material)
POINTERS = ((Material, "oldbones_cal3d", OldbonesCal3dMaterial),)
