"""Sets Blender up for a run, and runs the extension's operators."""

from contextlib import contextmanager

import bpy
from bl_ext.user_default.oldbones.scene import registry


def clear():
    bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)


def settle():
    """Does what drawing the scene would have done by the time that an artist exports it."""
    bpy.context.view_layer.update()
    for image in bpy.data.images:
        image.size[:]  # This decodes it.


def visible_meshes():
    return [o for o in bpy.context.scene.objects if o.type == "MESH" and o.visible_get()]


def operator(idname):
    module, name = idname.split(".")
    return getattr(getattr(bpy.ops, module), name)


def load(path):
    bpy.ops.import_scene.oldbones(filepath=str(path))


def can_export(format):
    return format in registry.targets()


def export(format, path):
    target = registry.targets()[format]
    operator(target.exporter.bl_idname)(filepath=str(path), **target.chosen)
    if not path.stat().st_size:
        raise RuntimeError(f"{path.name} is empty")


@contextmanager
def without_our_handlers():
    """Spares a floor or a peer the time that the extension takes to watch the scene."""
    watching = (
        bpy.app.handlers.depsgraph_update_post,
        bpy.app.handlers.frame_change_pre,
        bpy.app.handlers.frame_change_post,
    )
    ours = [(own, each) for own in watching for each in own if ".oldbones." in each.__module__]
    for handlers, each in ours:
        handlers.remove(each)
    try:
        yield
    finally:
        for handlers, each in ours:
            handlers.append(each)
