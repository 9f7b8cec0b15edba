"""Has Blender's glTF and FBX exporters write one model, with each clip once and as it is.

Left to themselves they mix up the clips of like rigs, round lengths to whole frames, write no
FBX takes for shape keys, and find no texture behind a mix node.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Scene

from oldbones import Error, _fbx, _files, _glb

from ..blender import compat
from ..blender.temp_files import temp_folder
from ..scene import actions, stored
from ..scene.clips import clip_seconds
from ..scene.models import SceneModel
from .scene_copy import SceneCopy

EXTENSIONS = (".glb", ".fbx")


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


def _run_exporter(path: Path, is_fbx: bool) -> None:
    if is_fbx:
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
    else:
        bpy.ops.export_scene.gltf(
            filepath=str(path),
            export_format="GLB",
            use_active_scene=True,
            export_animation_mode="NLA_TRACKS",
            export_morph_normal=False,
        )


def write(context: Context, model: SceneModel, path: Path, join: bool) -> list[str]:
    """Returns the warnings."""
    if path.suffix.lower() not in EXTENSIONS:
        raise Error(f"{path}: its extension must be .glb or .fbx")
    is_fbx = path.suffix.lower() == ".fbx"
    if not model.rig and all(item.hide_render for item in model.objects if item.type == "MESH"):
        raise Error(f'"{model.name}" has nothing to send')
    if any(stored.SPRITE_PICKER in item.modifiers for item in model.meshes):
        raise Error(f'"{model.name}" swaps sprites, which glTF and FBX have no keys for')
    clips = actions.ticked(model.actions)
    if clips and not (model.rig or model.shaped):
        raise Error(
            f'"{model.name}" moves as objects, which Blender\'s own exporters take as they are'
        )
    lengths = {action: max(clip_seconds(action, context.scene), 0) for action in clips}
    rate = _fbx.rate_for(list(lengths.values()))
    compat.detach_context()
    with ExitStack() as stack, temp_folder(path) as folder:
        copy = SceneCopy(model, stack)
        copy.scene.render.fps = rate
        copy.copy_objects()
        names = copy.add_clips(lengths, rate, is_fbx) if lengths else []
        with _in_scene(context, copy.scene):
            if join and model.rig:
                copy.join_rigid_parts()
            _run_exporter(folder / path.name, is_fbx)
        data = (folder / path.name).read_bytes()
    seconds = dict(zip(names, lengths.values(), strict=True))
    _files.write_all(
        {path: _fbx.without_folders(data) if is_fbx else _glb.with_lengths(data, seconds)}
    )
    return _fbx.warn_of_lengths(seconds, rate) if is_fbx else []
