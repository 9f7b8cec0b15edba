"""The knight as a Tomb Raider enemy with a state machine, and a brazier as a static."""

from dataclasses import replace

import numpy as np

from oldbones import _parts

from . import paint
from .puppet import KEYS_A_SECOND

_TICKS = 30
STAND, RUN, ATTACK, WAVE, DEATH = range(5)


def _dispatch(goal: int, low: int, high: int, frame: int = 0) -> _parts.Event:
    """Each state has the clip of its own number."""
    link: _parts.Attributes = {"goal": (goal,), "next_animation": (goal,), "next_frame": (frame,)}
    return _parts.Event(
        name="goal", time=low / _TICKS, duration=(high - low) / _TICKS, attributes=link
    )


def _sound(frame: int, number: int) -> _parts.Event:
    return _parts.Event(name=f"sound {number}", time=frame / _TICKS)


_EVENTS = {
    STAND: [_dispatch(RUN, 0, 48, 6), _dispatch(ATTACK, 0, 48), _dispatch(WAVE, 0, 48)],
    RUN: [_dispatch(STAND, 0, 3), _dispatch(STAND, 12, 15), _sound(6, 0), _sound(18, 0)],
    ATTACK: [_dispatch(RUN, 15, 22), _sound(12, 8)],
    WAVE: [],
    DEATH: [_sound(24, 4), _parts.Event(name="kill", time=0, attributes={"command": (4,)})],
}


def _enemy(model: _parts.Model) -> _parts.Model:
    clips = []
    for state, clip in enumerate(model.clips):
        attributes: _parts.Attributes = {"number": (state,), "state": (state,)}
        attributes["speed"] = (24.0 if state == RUN else 0.0,)
        if state in (ATTACK, WAVE):
            attributes |= {"next_animation": (STAND,), "next_frame": (0,)}
        raised = replace(clip.tracks[0], values=clip.tracks[0].values + np.array([0, 0, 24]))
        tracks = [raised, *clip.tracks[1:]]
        events = _EVENTS[state]
        clips.append(
            replace(clip, rate=KEYS_A_SECOND, tracks=tracks, events=events, attributes=attributes)
        )
    return replace(model, name="SKELETON", clips=clips)


def _patch(name: str) -> list[tuple[float, float]]:
    left, top, width, height = np.divide(paint.PATCHES[name], paint.SIZE)
    low, high = 1 - top - height, 1 - top
    return [(left, low), (left + width, low), (left + width, high), (left, high)]


def _brazier() -> _parts.Model:
    """Quads, shades, and a flame that adds its light."""
    ring = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)])
    rings = [(7, 0), (4, 22), (9, 28), (6, 28), (1, 42)]
    positions = np.vstack([np.column_stack([ring * size, np.full(4, z)]) for size, z in rings])
    sides = [[i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4] for i in range(4)]
    faces = [*np.add(sides, 0), *np.add(sides, 4), [8, 9, 10, 11], *np.add(sides, 12)]
    patches = ["steel"] * 4 + ["shield"] * 4 + ["wood"] + ["brass"] * 4
    greys = np.repeat([0.4, 0.8, 1, 1, 0.6], 4)
    shades = np.column_stack([greys, greys, greys, np.ones(len(greys))])
    mesh = _parts.Mesh(
        name="brazier",
        positions=positions,
        face_starts=np.arange(0, 4 * len(faces) + 1, 4),
        corners=np.ravel(faces),
        face_materials=np.array([name == "brass" for name in patches]),
        uv_sets=[_parts.UvSet(name="UVMap", uvs=np.vstack([_patch(name) for name in patches]))],
        layers=[_parts.Layer(name="colour", domain=_parts.Domain.VERTEX, width=4, floats=shades)],
    )
    materials = [
        _parts.Material(name=name, images=np.array([0]), attributes={"blend_mode": (blend,)})
        for name, blend in (("stand", 0), ("flame", 2))
    ]
    return _parts.Model(name="FURNITURE0", meshes=[mesh], materials=materials)


def as_wad(jointed: _parts.Document) -> _parts.Document:
    return replace(jointed, models=[_enemy(jointed.models[0]), _brazier()])
