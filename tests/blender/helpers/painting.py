"""Makes textured things for Quake, and tells which palette indices an export shows on them."""

import bpy
import numpy as np
import scene
import studio

from support import quake


def picture(name, pixels, size=32):
    """`pixels` is one sRGB colour, or rows of them from the top."""
    pixels = np.broadcast_to(pixels, (size, size, 3)) if np.ndim(pixels) == 1 else pixels
    image = bpy.data.images.new(name, pixels.shape[1], pixels.shape[0])
    rgba = np.dstack([pixels[::-1] / 255, np.ones(pixels.shape[:2])])
    image.pixels.foreach_set(rgba.astype("f4").ravel())
    return image


def halves(name, left, right, size=32):
    return picture(name, np.tile(np.repeat([left, right], size // 2, 0), (size, 1, 1)))


def shader_of(material):
    return material.node_tree.nodes["Principled BSDF"]


def connect(material, image, socket="Base Color"):
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image, node.interpolation = image, "Closest"
    material.node_tree.nodes.active = node
    material.node_tree.links.new(node.outputs[0], shader_of(material).inputs[socket])
    return node


def dress(item, look, name="paint"):
    """Adds a slot with an image or a linear colour."""
    is_image = isinstance(look, bpy.types.Image)
    material = studio.material(name, (1, 1, 1, 1) if is_image else (*look, 1))
    if is_image:
        connect(material, look)
    item.data.materials.append(material)
    return material


def cube(look=None, name="paint", **options):
    bpy.ops.mesh.primitive_cube_add(**options)
    if look is not None:
        dress(bpy.context.object, look, name)
    return bpy.context.object


def panel(look):
    """Returns a plane of four squares that shows all of an image."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=2)
    item = bpy.context.object
    dress(item, look)
    return item


def exported(path, **options):
    """Returns the file as parsed without the product's help, with the export's `warnings`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    warnings = []
    with scene.listening(warnings):
        scene.export(path, "md2" if path.suffix == ".md2" else "quake_mdl", **options)
    model = quake.parse(path)
    model.warnings = warnings
    return model


def by_side(model, skin=0):
    """Returns the indices that the faces show on Blender's left and on its right."""
    shown = quake.at_faces(model, model.skins[skin])
    is_left = model.positions[0][model.triangles].mean(1)[:, 1] < 0
    return set(shown[is_left].tolist()), set(shown[~is_left].tolist())
