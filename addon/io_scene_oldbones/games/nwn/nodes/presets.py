"""Gives new nodes settings with which they can be seen in the game."""

import math
from typing import Any, NamedTuple

from ....scene import settings
from .node import Node


class Preset(NamedTuple):
    label: str
    tooltip: str
    #: This is one of `pictures.DRAWINGS`.
    picture: str
    values: dict[str, Any]


_STARTS: dict[str, dict[str, Any]] = {
    "emitter": {
        **{"update": "Fountain", "render_mode": "Normal", "blend": "Normal"},
        **{"texture": "fxpa_flare", "xgrid": 1, "ygrid": 1, "p2p_sel": 1},
        **{"birthrate": 10, "lifeexp": 1, "velocity": 1, "sizestart": 0.2, "sizeend": 0.2},
        **{"colorstart": (1, 1, 1), "colorend": (1, 1, 1), "alphastart": 1, "alphaend": 1},
    },
    "light": {"radius": 5},
    "danglymesh": {"displacement": 0.1, "tightness": 3, "period": 6},
    "reference": {"refmodel": "fx_ref"},
}


def _life(birthrate: float, seconds: float, x: float = 0, y: float = 0) -> dict[str, Any]:
    return {"birthrate": birthrate, "lifeexp": seconds, "xsize": x, "ysize": y}


def _flight(speed: float, random: float, degrees: float, mass: float) -> dict[str, Any]:
    return {"velocity": speed, "randvel": random, "spread": math.radians(degrees), "mass": mass}


def _look(blend: str, start: tuple[float, ...], end: tuple[float, ...]) -> dict[str, Any]:
    """Takes the red, green, blue, alpha and size at each end of a particle's life."""
    values: dict[str, Any] = {"blend": blend}
    for when, (*colour, alpha, size) in (("start", start), ("end", end)):
        values |= {f"color{when}": tuple(colour), f"alpha{when}": alpha, f"size{when}": size}
    return values


_FLICKER = {"xgrid": 2, "ygrid": 2, "frameend": 3, "fps": 10, "random": 1}
_STREAK = {"render_mode": "Motion_Blur", "blurlength": 0.04}

EMITTERS = {
    "FIRE": Preset(
        "Fire",
        "Flames, as of a brazier",
        "flame",
        _life(45, 0.8, 18, 18)
        | _flight(0.35, 0.15, 25, -0.1)
        | _look("Lighten", (1, 0.6, 0.18, 0.6, 0.42), (1, 0.25, 0.03, 0, 0.2))
        | _FLICKER,
    ),
    "SMOKE": Preset(
        "Smoke",
        "Grey puffs that rise and spread",
        "puff",
        _life(10, 3.5, 12, 12)
        | _flight(0.4, 0.1, 30, -0.005)
        | _look("Normal", (0.42, 0.42, 0.42, 0.5, 0.25), (0.65, 0.65, 0.65, 0, 1.2))
        | _FLICKER
        | {"fps": 0, "particlerot": 0.5, "affectedbywind": 1, "m_istinted": 1},
    ),
    "SPARKS": Preset(
        "Sparks",
        "Bright streaks that fly up and fall",
        "spark",
        _life(60, 0.9, 2, 2)
        | _flight(2.6, 1, 70, 0.6)
        | _look("Lighten", (1, 0.92, 0.6, 1, 0.08), (1, 0.45, 0.08, 0.6, 0.04))
        | _STREAK,
    ),
    "GLOW": Preset(
        "Magic Glow",
        "Motes of light that drift out and follow the node",
        "spark",
        _life(30, 1.5)
        | _flight(0.22, 0.12, 360, -0.01)
        | _look("Lighten", (0.4, 0.7, 1, 0.9, 0.3), (0.6, 0.2, 1, 0, 0.05))
        | {"particlerot": 1, "inherit_part": 1},
    ),
    "EXPLOSION": Preset(
        "Explosion",
        "A ball of fire at each event named detonate",
        "puff",
        _life(60, 0.8)
        | _flight(1.6, 1.2, 360, -0.05)
        | _look("Lighten", (1, 0.75, 0.3, 1, 0.4), (0.7, 0.12, 0.02, 0, 1.3))
        | _FLICKER
        | {"update": "Explosion", "fps": 0, "particlerot": 1.5},
    ),
    "FOUNTAIN": Preset(
        "Fountain",
        "A jet of water",
        "puff",
        _life(300, 0.8, 3, 3)
        | _flight(4, 0.3, 20, 1)
        | _look("Normal", (0.75, 0.88, 1, 0.6, 0.05), (0.9, 0.95, 1, 0.2, 0.1))
        | _FLICKER
        | _STREAK
        | {"fps": 0, "m_istinted": 1},
    ),
    "RAIN": Preset(
        "Rain",
        "Drops that fall 4 m from a square of 4 m",
        "spark",
        _life(250, 0.6, 400, 400)
        | _flight(-6.5, 0.5, 0, 0)
        | _look("Normal", (0.75, 0.82, 0.95, 0.7, 0.025), (0.75, 0.82, 0.95, 0.7, 0.025))
        | _STREAK,
    ),
}


def _write(node: Node, values: dict[str, Any]) -> None:
    wrapped: dict[str, Any] = {
        k: v if isinstance(v, str | tuple) else (v,) for k, v in values.items()
    }
    settings.write(node.block, wrapped)


def start(node: Node) -> None:
    """Fills in what a node of a new type lacks, as the writer would, so that the panel shows it."""
    values, group = _STARTS.get(node.settings.node_type, {}), node.settings
    _write(node, {name: v for name, v in values.items() if not group.is_property_set(name)})


def apply(node: Node, preset: Preset) -> None:
    """Sets up a new emitter."""
    from . import pictures

    _write(node, preset.values)
    node.settings.image = pictures.image(preset.picture)
