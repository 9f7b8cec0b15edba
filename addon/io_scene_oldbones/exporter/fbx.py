"""Has Blender's FBX exporter write one model, with each clip once and as it is.

Left to itself it mixes up the clips of like rigs, writes no takes for shape keys, drops shape keys
that lie under a modifier, and finds no texture behind a mix node.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Scene

from oldbones import Error, _fbx, _fbx_takes, _files

from ..blender import compat
from ..blender.temp_files import temp_folder
from ..scene import actions, stored
from ..scene.clips import clip_seconds
from ..scene.models import SceneModel
from . import shape_takes
from .scene_copy import SceneCopy


@contextmanager
def _in_scene(context: Context, scene: Scene) -> Iterator[None]:
    window = context.window or next(iter(context.window_manager.windows), None)
    with ExitStack() as stack:
        if window:
            stack.enter_context(_switched(window, scene))
        with context.temp_override(window=window, scene=scene, view_layer=scene.view_layers[0]):
            yield


@contextmanager
def _switched(window: Any, scene: Scene) -> Iterator[None]:
    old, layer = window.scene, window.view_layer
    window.scene = scene
    try:
        yield
    finally:
        window.scene, window.view_layer = old, layer


def _run_exporter(path: Path) -> None:
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        add_leaf_bones=False,
        bake_anim_use_nla_strips=True,
        bake_anim_use_all_actions=False,
        bake_anim_simplify_factor=0.05,
        use_mesh_modifiers=False,
        path_mode="COPY",
        embed_textures=True,
    )


def write(context: Context, model: SceneModel, path: Path, join: bool) -> list[str]:
    """Returns the warnings."""
    if path.suffix.lower() != ".fbx":
        raise Error(f"{path}: its extension must be .fbx")
    if not model.rig and all(item.hide_render for item in model.objects if item.type == "MESH"):
        raise Error(f'"{model.name}" has nothing to send')
    if any(stored.SPRITE_PICKER in item.modifiers for item in model.meshes):
        raise Error(f'"{model.name}" swaps sprites, which FBX has no keys for')
    clips = actions.ticked(model.actions)
    if clips and not (model.rig or model.shaped):
        raise Error(
            f'"{model.name}" moves as objects, which Blender\'s own exporters take as they are'
        )
    lengths = {action: max(clip_seconds(action, context.scene), 0) for action in clips}
    rate = _fbx.rate_for(list(lengths.values()))
    frames = {action: max(1, round(seconds * rate)) for action, seconds in lengths.items()}
    compat.detach_context()
    with ExitStack() as stack, temp_folder(path) as folder:
        copy = SceneCopy(model, stack)
        copy.scene.render.fps = rate
        copy.copy_objects()
        with _in_scene(context, copy.scene):
            warnings = _fbx.warn_of_modifiers(copy.apply_modifiers())
            copy.simplify_materials()
            names = copy.add_clips(frames)
            if join and model.rig:
                copy.join_rigid_parts()
            _run_exporter(folder / path.name)
        data = (folder / path.name).read_bytes()
        takes = shape_takes.read(model, copy.shapes, frames, rate)
        meshes = {shape.mesh.name for shape in copy.shapes}
    additions = _fbx_takes.additions(data, takes, meshes) if takes and meshes else None
    _files.write_all({path: _fbx.rewritten(data, additions)})
    return warnings + _fbx.warn_of_lengths(dict(zip(names, lengths.values(), strict=True)), rate)
