"""A view weapon in a bony hand, with Quake II's four ranges of frames."""

from math import cos, sin, tau

from .puppet import Puppet, Stance, through

_FORWARD = (0, 90, 0)


def _idle(factor: float) -> Stance:
    return {
        "shift": (0, 0.2 * sin(tau * factor), 0.3 * cos(tau * factor) - 0.3),
        "gun": (2 * sin(tau * factor), 0, 0),
    }


def build() -> Puppet:
    gun = Puppet("blunderbuss")
    gun.joint("gun", None, (12, -7, -8))
    barrel = [(15, 0), (21, 2.6), (21.2, 3.2), (18, 1.8), (13, 1.3), (0, 1.5), (-0.5, 0)]
    gun.lathe("brass", barrel, 10, (0, 0, 2), _FORWARD)
    for place in (3, 10):
        gun.lathe(
            "steel", [(1.2, 1.3), (1, 2.1), (0, 2.1), (-0.2, 1.3)], 10, (place, 0, 1.6), _FORWARD
        )
    gun.lathe("wood", [(13, 0), (12.5, 1.2), (-1, 1.6), (-2.5, 0)], 8, (0, 0, 0.8), _FORWARD)
    gun.lathe(
        "wood", [(1, 0), (0, 1.4), (-6, 1.3), (-7.5, 2), (-9, 0)], 8, (-0.5, 0, 0.8), (0, 28, 0)
    )
    gun.lathe("bone", [(1.6, 0), (1, 2), (-1.6, 2), (-2.2, 0)], 6, (-3, -0.8, -2.6), (0, 28, 0))
    for finger in range(4):
        gun.bone(3, 0.35, (90, 0, 0), (-0.1 - 0.55 * finger, -1.4, -1.4 - 1.05 * finger))
    gun.bone(14, 0.9, (-12, 68, 0), (-4.5, -1, -3.2))
    gun.lathe("cloth", [(-6, 0), (-6, 2.3), (-15, 3), (-15, 0)], 8, (-4.5, -1, -3.2), (-12, 68, 0))
    gun.joint("hammer", "gun", (-0.8, 0, 2.2))
    gun.lathe("steel", [(3.6, 0), (3, 0.8), (2, 0.35), (0, 0.5)], 5, rotation=(0, -35, 0))
    away: Stance = {"shift": (-5, 0, -9), "gun": (20, 45, 0)}
    kicked: Stance = {"shift": (-3.5, 0, 1), "gun": (0, -18, 0), "hammer": (0, 75, 0)}
    gun.clip("active", 5, through(away, {}))
    gun.clip("pow", 7, through({"hammer": (0, 75, 0)}, kicked, {"hammer": (0, 75, 0)}, {}))
    gun.clip("idle", 20, _idle, loop=True)
    gun.clip("putway", 4, through({}, away))
    return gun
