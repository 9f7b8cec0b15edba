"""A robot of separate sprites, which walks and waves."""

import numpy as np

from oldbones import _parts
from oldbones._parts import Channel

_COLOURS = {".": 0, "#": 1, "d": 5, "s": 6, "w": 7, "r": 8, "o": 9, "y": 10, "b": 12}
_ART = {
    "head": "....r.... ....d.... .#######. #sssssss# #sbwsbws# #sbbsbbs# #ssdddss# .#######.",
    "blink": "....y.... ....d.... .#######. #sssssss# #sssssss# #sddsdds# #ssdddss# .#######.",
    "body": ".#######. #ooooooo# #oyyoooo# #oyyorro# #ooooooo# #ooooooo# .#######.",
    "leg": "#d#. #d#. #s#. #ss# ####",
    "arm": ".#. #s# #s# #d# #w# .#.",
    "raised arm": "...#w# ..#ww# .#d##. #s#... .#....",
}
_TICKS = 8
_Frame = list[tuple[str, int, int]]


def _robot(stride: int = 0, bob: int = 0, head: str = "head", wave: int | None = None) -> _Frame:
    arm = ("arm", 4 - stride, -10 + bob) if wave is None else ("raised arm", 4, -13 - wave)
    legs = [("leg", -3 - stride, -5), ("leg", 1 + stride, -5)]
    return [*legs, ("body", -4, -11 + bob), (head, -4, -18 + bob), arm]


_CLIPS = {
    "walk": (True, [_robot(), _robot(1, 1), _robot(2, 1), _robot(1)]),
    "wave hello": (False, [_robot(), _robot(wave=0), _robot(head="blink", wave=1), _robot(wave=0)]),
}


def _sheet() -> tuple[_parts.Image, tuple[int, ...]]:
    pixels, cells = np.zeros((16 * len(_ART), 16), np.uint8), list[int]()
    for index, art in enumerate(_ART.values()):
        rows = [[_COLOURS[letter] for letter in row] for row in art.split()]
        pixels[16 * index : 16 * index + len(rows), : len(rows[0])] = rows
        cells += [0, 16 * index, len(rows[0]), len(rows)]
    unused = np.zeros((256, 4), np.uint8)  # a .gfx holds only the indices
    image = _parts.Image(name="robot", width=16, height=len(pixels), pixels=pixels, palette=unused)
    return image, tuple(cells)


def _clip(name: str, loop: bool, frames: list[_Frame]) -> _parts.Clip:
    rate, tracks = 60 / _TICKS, []
    for layer, sprites in enumerate(zip(*frames, strict=True)):
        for channel, keyed, values in (
            (Channel.TRANSLATION, "", [(x, 0, -y) for _, x, y in sprites]),
            (Channel.PROPERTY, "sprite", [(list(_ART).index(art),) for art, _, _ in sprites]),
        ):
            tracks.append(
                _parts.Track(
                    channel=channel,
                    target=layer,
                    property=keyed,
                    interpolation=_parts.Interpolation.STEP,
                    width=len(values[0]),
                    times=np.arange(len(frames)) / rate,
                    values=np.array(values, np.float32),
                )
            )
    return _parts.Clip(name=name, seconds=len(frames) / rate, rate=rate, loop=loop, tracks=tracks)


def robot() -> _parts.Document:
    sheet, cells = _sheet()
    model = _parts.Model(
        name="robot",
        nodes=[_parts.Node(name=f"layer {layer}") for layer in range(len(_robot()))],
        clips=[_clip(name, *clip) for name, clip in _CLIPS.items()],
        attributes={"cells": cells},
    )
    return _parts.Document(format="picotron-anim", models=[model], images=[sheet])
