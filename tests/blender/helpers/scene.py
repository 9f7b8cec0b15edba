"""What the tests do in Blender."""

import importlib
from contextlib import contextmanager
from unittest.mock import patch

import bmesh
import bpy
import numpy as np

EXTENSION = "bl_ext.user_default.oldbones"
KINDS = [
    "objects",
    "meshes",
    "armatures",
    "actions",
    "materials",
    "images",
    "collections",
    "palettes",
    "lights",
    "node_groups",
    "texts",
    "textures",
    "lattices",
    "curves",
    "hair_curves",
    "particles",
]


def module(name):
    return importlib.import_module(f"{EXTENSION}.{name}")


@contextmanager
def listening(warnings, written=None):
    """Collects our operators' warnings and the files that they write, which Blender only prints."""
    base = module("ui.operators.base").Reporting
    files = [] if written is None else written
    with (
        patch.object(base, "warn", lambda _, said: warnings.extend(said)),
        patch.object(base, "report_written", lambda _, paths, *__: files.extend(paths)),
    ):
        yield


def blocks():
    return [block for kind in KINDS for block in getattr(bpy.data, kind)]


def clear():
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.batch_remove(blocks())
    bpy.context.scene.timeline_markers.clear()
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 1, 250
    bpy.context.scene.unit_settings.scale_length = 1
    bpy.context.scene.cursor.location = (0, 0, 0)
    bpy.context.scene.frame_set(1)
    set_fps(24)


def set_fps(fps, base=1):
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = fps, base


def load(path, **options):
    bpy.ops.import_scene.oldbones(filepath=str(path), **options)
    return bpy.context.view_layer.objects.active


def load_bytes(data, folder, **options):
    (folder / "source.mdl").write_bytes(data)
    return load(folder / "source.mdl", **options)


def export(path, exporter=None, **options):
    name = exporter or {".md2": "md2", ".mdl": "quake_mdl"}[path.suffix.lower()]
    getattr(bpy.ops.export_scene, f"oldbones_{name}")(filepath=str(path), **options)
    return path


def export_warnings(path, format):
    writing = module("exporter.run")
    model = module("scene.models").require_active(bpy.context)
    options = writing.Options(format=format, textures="ALL")
    export = module("blender.steps").finish(writing.read_file(bpy.context, model, path, options))
    return " ".join(export.save.write()[1])


def go_to(seconds):
    scene = bpy.context.scene
    frame = seconds * scene.render.fps / scene.render.fps_base
    scene.frame_set(int(frame), subframe=frame % 1)


def vertices(seconds, objects=None):
    """As Blender shows them, in the world's space."""
    go_to(seconds)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = objects or sorted(
        (o for o in bpy.data.objects if o.type == "MESH"), key=lambda o: o.name
    )
    shown = [item.evaluated_get(graph) for item in meshes]
    return np.array(
        [item.matrix_world @ vertex.co for item in shown for vertex in item.data.vertices]
    )


def fcurves(owner, action=None):
    return module("blender.compat").fcurves(action or owner.animation_data.action, owner)


@contextmanager
def edit_mode(item):
    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(item.data)
    mesh.verts.ensure_lookup_table()
    mesh.faces.ensure_lookup_table()
    yield mesh
    bpy.ops.object.mode_set(mode="OBJECT")


def save_and_reopen(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))


def add_camera(location, rotation, scale):
    stage = bpy.context.scene
    stage.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    stage.collection.objects.link(stage.camera)
    stage.camera.location, stage.camera.rotation_euler = location, rotation
    stage.camera.data.type, stage.camera.data.ortho_scale = "ORTHO", scale
    stage.render.engine, stage.cycles.samples, stage.cycles.use_denoising = "CYCLES", 1, False


def shown_image(item):
    material = item.material_slots[item.data.polygons[0].material_index].material
    return material.node_tree.nodes.active.image
