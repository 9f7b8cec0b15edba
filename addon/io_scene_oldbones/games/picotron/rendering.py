"""Renders clips into sprites, and leaves the scene as it was."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from bpy.types import Context, Scene
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from oldbones import Error, _sprites
from oldbones._saving import Save

from ...blender.overrides import temporarily
from ...blender.temp_files import render_pixels, temp_folder
from ...exporter import clip_sources
from ...exporter.animation import Animation
from ...exporter.evaluation import Evaluator
from ...scene import actions
from ...scene.models import SceneModel


@contextmanager
def _pixel_sharp(scene: Scene, size: tuple[int, int]) -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(
            temporarily(
                scene.render,
                resolution_x=size[0],
                resolution_y=size[1],
                resolution_percentage=100,
                film_transparent=True,
                filter_size=0.01,
                dither_intensity=0,
                use_border=False,
                use_motion_blur=False,
                use_sequencer=False,
            )
        )
        # The file format decides which colour modes there are, so it is put back first.
        output = scene.render.image_settings
        for name in ("color_mode", "color_depth", "file_format"):
            if value := getattr(output, name):
                stack.callback(setattr, output, name, value)
        if hasattr(output, "media_type"):
            stack.enter_context(temporarily(output, media_type="IMAGE"))
        output.file_format, output.color_mode, output.color_depth = "PNG", "RGBA", "8"
        stack.callback(setattr, scene.view_settings, "look", scene.view_settings.look)
        stack.enter_context(temporarily(scene.view_settings, view_transform="Standard"))
        if hasattr(scene, "cycles"):
            stack.enter_context(temporarily(scene.cycles, filter_width=0.01))
        yield


def render(
    context: Context,
    model: SceneModel,
    path: Path,
    size: tuple[int, int],
    ticks: int,
    wanted: tuple[str, ...],
) -> tuple[list[Path], Sequence[str]]:
    """Returns the files written, and the warnings.

    The origin is an imported model's own, or else the world's.
    """
    scene, bank, clips = context.scene, _sprites.Bank(), []
    if not scene.camera:
        raise Error("the scene has no camera to render from")
    owners = actions.owners_of(model.objects)
    found = clip_sources.chosen(clip_sources.find(scene, owners, "ACTIONS"), wanted)
    found = [span for span in found if wanted or not span.action or span.action.oldbones.export]
    if not found:
        raise Error(f'"{model.name}" has no clips to render')
    evaluator, rate = Evaluator(Animation(owners, found), owners), _sprites.TICKS_A_SECOND / ticks
    imported = model.rig or next(iter(model.meshes), None) if model.is_imported else None
    anchor = imported.matrix_world.translation.copy() if imported else Vector()
    with _pixel_sharp(scene, size), evaluator.running(), temp_folder(path) as folder:
        seen = world_to_camera_view(scene, scene.camera, anchor)
        origin = (0, round(seen.x * size[0]), round((1 - seen.y) * size[1]))
        for span in found:
            times = np.arange(max(round(span.seconds * rate), 1)) / rate
            with evaluator.playing(span):
                graphs = map(evaluator.graph_at, span.frames(times).tolist())
                sprites = [bank.add(render_pixels(folder / "frame.png")) for _ in graphs]
            clips.append(_sprites.clip_of(span.name, span.loop, ticks, np.array(sprites) - origin))
    if not bank.sprites:
        raise Error("the camera sees nothing; aim it at the model")
    return Save(bank.document(path.stem, clips), None, _sprites.FORMAT, path).write()
