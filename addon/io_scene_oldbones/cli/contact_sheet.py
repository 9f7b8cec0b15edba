"""Renders a model's clips, one row each. It sets the scene up for that, and leaves it so."""

import math
import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from oldbones import _files, _parts, _png
from oldbones._formats import FORMATS

from ..blender.temp_files import render_pixels, temp_folder
from ..scene import playback
from ..scene.clips import find_clip
from ..scene.models import SceneModel

CELL = 200


def _set_frame(factor: float) -> None:
    scene = bpy.context.scene
    frame = scene.frame_start + factor * (scene.frame_end - scene.frame_start)
    playback.go_to(scene, frame)


def _corners(model: SceneModel) -> list[Vector]:
    graph = bpy.context.evaluated_depsgraph_get()
    drawn = (o for o in model.objects if o.type == "MESH" and not o.hide_render)
    evaluated = [item.evaluated_get(graph) for item in drawn]
    return [item.matrix_world @ Vector(corner) for item in evaluated for corner in item.bound_box]


def _add(name: str, data: Any) -> Any:
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def _set_up_scene(towards: Vector) -> tuple[Any, Any, Any]:
    """Returns the camera, the caption and the sun."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"  # Cycles needs no graphics card or display.
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 16, False, 1
    scene.render.resolution_x = scene.render.resolution_y = CELL
    scene.render.resolution_percentage = 100
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("Backdrop")
    scene.world.color = (0.3, 0.32, 0.36)
    for node in scene.world.node_tree.nodes if scene.world.node_tree else ():
        if node.type == "BACKGROUND":
            node.inputs["Color"].default_value = (*scene.world.color, 1)
    sun = _add("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.angle = 3.5, 0.5
    sun.rotation_euler = (towards + Vector((0, 0, 0.5))).to_track_quat("Z", "Y").to_euler()
    camera = scene.camera = _add("Camera", bpy.data.cameras.new("Camera"))
    camera.data.type = "ORTHO"
    camera.rotation_euler = towards.to_track_quat("Z", "Y").to_euler()
    caption = _add("Caption", bpy.data.curves.new("Caption", "FONT"))
    caption.parent, caption.visible_shadow = camera, False
    return camera, caption, sun


def _aim(camera: Any, caption: Any, corners: list[Vector], towards: Vector) -> None:
    points = np.array(corners or [(0, 0, 0)])
    low, high = Vector(points.min(0)), Vector(points.max(0))
    size = 1.2 * max(high - low) or 1
    camera.location = (low + high) / 2 + towards * 2 * size
    camera.data.ortho_scale = size
    camera.data.clip_start, camera.data.clip_end = size / 100, size * 4
    caption.location, caption.scale = Vector((-0.47, 0.4, -0.1)) * size, [0.08 * size] * 3


def render(model: SceneModel, path: Path, clips: list[str], columns: int = 6) -> None:
    """Writes the contact sheet as a PNG. The camera stands in front and a little to the right."""
    rotation = Matrix.Rotation(FORMATS[model.format].facing * math.pi / 2, 3, "Z")
    towards = rotation @ Vector((1, -0.8, 0.3)).normalized()
    camera, caption, sun = _set_up_scene(towards)
    factors = np.linspace(0, 1, max(columns, 1) if clips else 1).tolist()
    rows = []
    with temp_folder(path) as folder:
        for clip in clips or [""]:
            if clip:
                playback.choose_clip(bpy.context, model.animated, find_clip(model, clip))
            corners = []
            for factor in factors:
                _set_frame(factor)
                corners += _corners(model)
            _aim(camera, caption, corners, towards)
            cells = []
            for factor in factors:
                caption.data.body = "" if factor else clip
                _set_frame(factor)
                cells.append(render_pixels(folder / "cell.png"))
            rows.append(np.hstack(cells))
    pixels = np.vstack(rows)
    bpy.data.batch_remove([camera, caption, sun])
    sheet = _parts.Image(name="", width=pixels.shape[1], height=len(pixels), pixels=pixels)
    _files.write_all({path: _png.encode(sheet, zlib.Z_DEFAULT_COMPRESSION)})
