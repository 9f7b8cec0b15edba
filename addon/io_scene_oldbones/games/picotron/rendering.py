"""Renders clips into sprites, and leaves the scene as it was."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from bpy.types import Context, Scene
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from oldbones import Error, _core, _parts
from oldbones._parts import Channel
from oldbones._saving import Save

from ...blender.overrides import temporarily
from ...blender.temp_files import drafting, snapshot
from ...exporter import clip_sources
from ...exporter.evaluation import Player
from ...scene.models import SceneModel

_FORMAT = "picotron-anim"
_BANK_SIZE = 256
_TICKS_A_SECOND = 60
_OPAQUE_FROM = 128


@dataclass
class _Bank:
    """Pictures without their empty margins, each only once."""

    pictures: list[_parts.Array] = field(default_factory=list)
    numbers: dict[tuple[int, bytes], int] = field(default_factory=dict)

    def add(self, pixels: _parts.Array) -> tuple[int, int, int]:
        """The sprite's number, or -1, and where its top left corner was."""
        drawn = pixels[..., 3:] >= _OPAQUE_FROM
        rows, columns, _ = np.nonzero(drawn)
        if not len(rows):
            return -1, 0, 0
        cut = (pixels * drawn)[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        number = self.numbers.setdefault((len(cut), cut.tobytes()), len(self.pictures))
        if number == _BANK_SIZE:
            raise Error("the clips need more than a .gfx's 256 sprites; raise Ticks, or name fewer")
        if number == len(self.pictures):
            self.pictures.append(cut)
        return number, int(columns.min()), int(rows.min())

    def as_sheet(self, name: str) -> tuple[_parts.Image, tuple[int, ...]]:
        """One below the other, and their cells."""
        width = max(picture.shape[1] for picture in self.pictures)
        cells, top = list[int](), 0
        for picture in self.pictures:
            cells += [0, top, picture.shape[1], len(picture)]
            top += len(picture)
        rows = [np.pad(p, ((0, 0), (0, width - p.shape[1]), (0, 0))) for p in self.pictures]
        return _parts.Image(name=name, width=width, height=top, pixels=np.vstack(rows)), tuple(
            cells
        )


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


def _clip(take: clip_sources.Take, ticks: int, sprites: _parts.Array) -> _parts.Clip:
    """`sprites` has a row of number, x and y for each frame."""
    rate, count = _TICKS_A_SECOND / ticks, len(sprites)
    places = np.column_stack([sprites[:, 1], np.zeros(count), -sprites[:, 2]])
    channels = ((Channel.TRANSLATION, "", places), (Channel.PROPERTY, "sprite", sprites[:, :1]))
    tracks = [
        _parts.Track(
            channel=channel,
            target=0,
            property=name,
            interpolation=_parts.Interpolation.STEP,
            width=values.shape[1],
            times=np.arange(count) / rate,
            values=values.astype(np.float32),
        )
        for channel, name, values in channels
    ]
    return _parts.Clip(
        name=take.name, seconds=count / rate, rate=rate, loop=take.loop, tracks=tracks
    )


def render(
    context: Context,
    model: SceneModel,
    path: Path,
    size: tuple[int, int],
    ticks: int,
    wanted: tuple[str, ...],
) -> tuple[list[Path], list[str]]:
    """Returns the files written, and the warnings.

    The origin is an imported model's own, or else the world's.
    """
    scene, bank, clips = context.scene, _Bank(), []
    if not scene.camera:
        raise Error("the scene has no camera to render from")
    owners = clip_sources.owners_of(model.objects)
    found = clip_sources.find(scene, owners, "ACTIONS", wanted)
    if not found:
        raise Error(f'"{model.name}" has no clips to render')
    player, rate = Player(owners, found), _TICKS_A_SECOND / ticks
    imported = model.record and (model.rig or next(iter(model.meshes), None))
    anchor = imported.matrix_world.translation.copy() if imported else Vector()
    with _pixel_sharp(scene, size), player.running(), drafting(path) as folder:
        seen = world_to_camera_view(scene, scene.camera, anchor)
        origin = (0, round(seen.x * size[0]), round((1 - seen.y) * size[1]))
        for take in found:
            times = np.arange(max(round(take.seconds * rate), 1)) / rate
            with player.play(take, times) as moments:
                sprites = [bank.add(snapshot(folder / "frame.png")) for _ in moments]
            clips.append(_clip(take, ticks, np.array(sprites) - origin))
    if not bank.pictures:
        raise Error("the camera sees nothing; aim it at the model")
    sheet, cells = bank.as_sheet(path.stem)
    part = _parts.Model(
        name=path.stem, nodes=[_parts.Node(name="layer")], clips=clips, attributes={"cells": cells}
    )
    document = _parts.Document(format=_FORMAT, models=[part], images=[sheet])
    return Save(_core.pack(document), None, _FORMAT, path).write()
