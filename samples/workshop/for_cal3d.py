"""A banner for Cal3D: a skin on a chain of bones, with springs, a morph and two clips."""

import numpy as np

from oldbones import _parts
from oldbones._parts import Channel, Interpolation

from .puppet import quaternion

_BONES, _SPAN = 4, 0.4


def _texture() -> _parts.Image:
    rows, columns = np.mgrid[:16, :16]
    cross = (abs(rows - 7.5) < 2) | (abs(columns - 4.5) < 2)
    pixels = np.where(cross[..., None], (240, 200, 60, 255), (150, 30, 40, 255))
    return _parts.Image(name="banner", width=16, height=16, pixels=pixels.astype(np.uint8))


def _cloth() -> _parts.Mesh:
    """Pairs of vertices along the bones, each shared between the two nearest."""
    along = np.repeat(np.arange(2 * _BONES - 1) / 2, 2)
    up = np.tile([0.0, 1.0], 2 * _BONES - 1)
    positions = np.stack([along * _SPAN, 0 * up, 1.2 + 0.8 * up], 1)
    corners = (np.arange(0, len(up) - 2, 2)[:, None] + (0, 2, 3, 0, 3, 1)).ravel()
    slots = np.unique(
        [(vertex, bone) for vertex, at in enumerate(along) for bone in (int(at), int(at + 0.5))],
        axis=0,
    )
    counts = np.bincount(slots[:, 0])
    binds = np.tile(np.identity(4), (_BONES, 1, 1))
    binds[:, 3, 0], binds[:, 3, 2] = -_SPAN * np.arange(_BONES), -1.6
    springs = np.array([(10, 12, 1000, _SPAN / 2), (11, 13, 1000, _SPAN / 2)], "<i4,<i4,<f4,<f4")
    billow = positions + np.outer(0.2 * np.sin(along / along.max() * np.pi), (0, 1, 0))
    return _parts.Mesh(
        name="cloth",
        positions=positions,
        face_starts=np.arange(0, len(corners) + 1, 3),
        corners=corners,
        uv_sets=[_parts.UvSet(name="UVMap", uvs=np.stack([along / along.max(), up], 1)[corners])],
        skin=_parts.Skin(
            nodes=np.arange(_BONES),
            inverse_binds=binds,
            starts=np.append(0, counts.cumsum()),
            slots=slots[:, 1],
            weights=np.repeat(1 / counts, counts),
        ),
        frames=[_parts.Frame(name="billow", positions=billow)],
        attributes={
            "springs": springs.tobytes(),
            "masses": (0.1 * (along == along.max())).astype("<f4").tobytes(),
        },
    )


def _turning(bone: int, times: _parts.Array, degrees: list[tuple[float, ...]]) -> _parts.Track:
    return _parts.Track(
        channel=Channel.ROTATION,
        target=bone,
        interpolation=Interpolation.SLERP,
        width=4,
        times=times,
        values=np.array([quaternion(each) for each in degrees]),
    )


def banner() -> _parts.Document:
    times = np.linspace(0, 1, 7)
    nodes = [
        _parts.Node(name="pole", translation=(0, 0, 1.6)),
        *(
            _parts.Node(name=f"fly {bone}", parent=bone - 1, translation=(_SPAN, 0, 0))
            for bone in range(1, _BONES)
        ),
    ]
    waves = [
        _turning(bone, times, [(0, 0, 25 * np.sin(2 * np.pi * t - bone)) for t in times])
        for bone in range(_BONES - 1)
    ]
    filling = _parts.Track(
        channel=Channel.WEIGHT,
        target=0,
        interpolation=Interpolation.LINEAR,
        width=1,
        times=times[::3],
        values=np.array([0, 1, 0]),
    )
    dip = _turning(0, times[:4:3], [(0, 0, 0), (0, 60, 0)])
    # The sample stands for another program's character, with a binary morph animation and no notes.
    cpf: _parts.Attributes = {"morph file": "wave.cpf", "morph layout": (-1, 0, 919, 1, 1, 0, 0, 0)}
    model = _parts.Model(
        name="banner",
        attributes={"config": b"scale=1\n"},
        nodes=nodes,
        meshes=[_cloth()],
        materials=[_parts.Material(name="banner", images=np.array([0]))],
        clips=[
            _parts.Clip(
                name="wave", seconds=1, loop=True, tracks=[*waves, filling], attributes=cpf
            ),
            _parts.Clip(name="dip", seconds=0.5, tracks=[dip]),
        ],
    )
    return _parts.Document(format="cal3d", models=[model], images=[_texture()])
