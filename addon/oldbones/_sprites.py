"""Makes a Picotron animation of rendered frames, and a mesh of a bank's sprites."""

from dataclasses import dataclass, field

import numpy as np

from . import _core, _parts
from ._errors import CantHoldError
from ._parts import Channel

FORMAT = "picotron-anim"


_BANK_SIZE = 256


TICKS_A_SECOND = 60


_OPAQUE_FROM = 128


@dataclass
class Bank:
    """Collects sprites without their empty margins, each only once."""

    sprites: list[_parts.Array] = field(default_factory=list)
    numbers: dict[tuple[int, bytes], int] = field(default_factory=dict)

    def add(self, pixels: _parts.Array) -> tuple[int, int, int]:
        """Returns the sprite's number, or -1 if it is empty, and where its top left corner was."""
        drawn = pixels[..., 3:] >= _OPAQUE_FROM
        rows, columns, _ = np.nonzero(drawn)
        if not len(rows):
            return -1, 0, 0
        cut = (pixels * drawn)[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        number = self.numbers.setdefault((len(cut), cut.tobytes()), len(self.sprites))
        if number == _BANK_SIZE:
            raise CantHoldError(
                "the clips need more than a .gfx's 256 sprites; raise Ticks, or name fewer"
            )
        if number == len(self.sprites):
            self.sprites.append(cut)
        return number, int(columns.min()), int(rows.min())

    def document(self, name: str, clips: list[_parts.Clip]) -> _core.Handle:
        """Returns an animation of one layer. Its image has the sprites one below the other."""
        width = max(sprite.shape[1] for sprite in self.sprites)
        cells, top = list[int](), 0
        for sprite in self.sprites:
            cells += [0, top, sprite.shape[1], len(sprite)]
            top += len(sprite)
        rows = [np.pad(p, ((0, 0), (0, width - p.shape[1]), (0, 0))) for p in self.sprites]
        image = _parts.Image(name=name, width=width, height=top, pixels=np.vstack(rows))
        model = _parts.Model(name=name, nodes=[_parts.Node(name="layer")], clips=clips)
        model.attributes["cells"] = tuple(cells)
        return _core.to_handle(_parts.Document(format=FORMAT, models=[model], images=[image]))


def clip_of(name: str, loop: bool, ticks: int, sprites: _parts.Array) -> _parts.Clip:
    """Makes a clip of one layer. `sprites` has a row of number, x and y for each frame."""
    rate, count = TICKS_A_SECOND / ticks, len(sprites)
    positions = np.column_stack([sprites[:, 1], np.zeros(count), -sprites[:, 2]])
    channels = ((Channel.TRANSLATION, "", positions), (Channel.PROPERTY, "sprite", sprites[:, :1]))
    tracks = [
        _parts.Track(
            channel=channel,
            target=0,
            property=keyed,
            interpolation=_parts.Interpolation.STEP,
            width=values.shape[1],
            times=np.arange(count) / rate,
            values=values.astype(np.float32),
        )
        for channel, keyed, values in channels
    ]
    return _parts.Clip(name=name, seconds=count / rate, rate=rate, loop=loop, tracks=tracks)


_CORNERS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])


def as_mesh(cells: _parts.Array, image: _parts.Image) -> _parts.Mesh:
    """Returns a face for each sprite, all with their top left corners at the origin."""
    reach = (cells[:, None, 2:] * _CORNERS).reshape(-1, 2)
    across, down = ((cells[:, :2].repeat(4, 0) + reach) / (image.width, image.height)).T
    return _parts.Mesh(
        name=f"{image.name} sprites",
        positions=np.column_stack([reach[:, 0], np.zeros(len(reach)), -reach[:, 1]]),
        face_starts=np.arange(0, len(reach) + 1, 4),
        corners=np.arange(len(reach)),
        uv_sets=[_parts.UvSet(name="UVMap", uvs=np.column_stack([across, 1 - down]))],
        layers=[
            _parts.Layer(name="sprite", domain=_parts.Domain.FACE, values=np.arange(len(cells)))
        ],
    )
