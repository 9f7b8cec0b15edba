"""Sir Oldbones, a skeleton knight."""

from math import cos, sin, tau

from .puppet import Puppet, Stance, through

_READY: Stance = {
    "r_arm": (-18, 10, 0),
    "r_forearm": (0, -55, 0),
    "l_arm": (22, -5, 0),
    "l_forearm": (0, -70, -25),
    "r_thigh": (-6, -12, 0),
    "l_thigh": (6, -12, 0),
    "r_shin": (0, 20, 0),
    "l_shin": (0, 20, 0),
}


def _trunk(knight: Puppet) -> None:
    knight.joint("hips", None, (0, 0, -3))
    knight.lathe("cloth", [(2, 3.6), (0, 5), (-6, 7), (-5, 0)], 8, depth=0.8)
    knight.lathe("brass", [(3, 0), (2.8, 3.9), (1, 4.6)], 8, depth=0.8)
    knight.joint("chest", "hips", (0, 0, 2))
    knight.lathe("bone", [(17, 1.1), (0, 1.3)], 5)
    knight.lathe(
        "ribs", [(14.5, 0), (13.5, 4.5), (10.5, 6.6), (6, 5.8), (3, 3.8), (4, 0)], 8, depth=0.75
    )
    knight.joint("head", "chest", (0, 0, 15.5))
    skull = [(14.5, 0), (13, 5), (9, 7.2), (5, 7), (2.8, 5.2), (0, 4.6), (-0.4, 3.2)]
    knight.lathe("skull", skull, 12, (1, 0, 0))
    knight.lathe("bone", [(-0.4, 3.2), (-0.4, 0)], 12, (1, 0, 0))
    knight.lathe(
        "steel",
        [(17.5, 0), (16, 5.2), (12.4, 7.9), (10.8, 10), (11, 0)],
        10,
        (2, 0, -0.2),
        (0, -9, 0),
    )
    knight.lathe(
        "cloth", [(9, 0), (6.5, 1.6), (3, 1.3), (0, 0.4)], 5, (-2.5, 0, 16.5), (0, -35, 0), 1.7
    )


def _limbs(knight: Puppet, side: str, sign: int) -> None:
    knight.joint(f"{side}_thigh", "hips", (0, 3 * sign, -1.5))
    knight.bone(9.5, 1)
    knight.joint(f"{side}_shin", f"{side}_thigh", (0, 0, -9.5))
    knight.bone(7, 0.9)
    knight.lathe("wood", [(-4, 0), (-4, 2.4), (-6, 1.9), (-10, 2.1), (-10, 0)])
    knight.lathe("wood", [(6, 0), (4.8, 2), (0, 2.1)], 6, (0, 0, -8.6), (0, 92, 0), 0.7)
    knight.joint(f"{side}_arm", "chest", (0, 7 * sign, 11.5))
    knight.bone(8, 0.8)
    knight.lathe(
        "steel", [(3, 0), (2, 2.6), (-1.2, 3.6), (-0.8, 0)], 7, rotation=(-22 * sign, 0, 0)
    )
    knight.joint(f"{side}_forearm", f"{side}_arm", (0, 0, -8))
    knight.bone(7, 0.7)
    knight.lathe("bone", [(-6, 0), (-7, 1.8), (-9, 1.8), (-10, 0)], 5)
    if side == "l":
        knight.lathe(
            "shield",
            [(2.2, 0), (1.4, 4.5), (0, 7.5), (-0.7, 7.5), (0, 0)],
            12,
            (0, 2.2, -5),
            (-90, 0, 0),
        )
        knight.lathe("brass", [(3.6, 0), (3, 1.4), (1.6, 2)], 6, (0, 2.2, -5), (-90, 0, 0))
        return
    grip, forward = (0, 0, -8), (0, 100, 0)
    knight.lathe("steel", [(24, 0), (20, 0.5), (3, 0.6)], 4, grip, forward, 3)
    knight.lathe("brass", [(3.4, 0), (3.2, 1), (2.2, 1), (2, 0)], 4, grip, forward, 4.5)
    knight.lathe("brass", [(2, 0.6), (-2.4, 0.6), (-3.2, 1.2), (-4.2, 0)], 5, grip, forward)


def _stand(factor: float) -> Stance:
    sway = sin(tau * factor)
    return _READY | {
        "shift": (0, 0, 0.4 * cos(tau * factor) - 0.6),
        "chest": (0, 3 + 2 * sway, 4 * sway),
        "head": (4 * sway, -3, -14 * sway),
        "r_forearm": (0, -55 + 5 * sway, 0),
    }


def _run(factor: float) -> Stance:
    swing, lift = sin(tau * factor), cos(tau * factor)
    return _READY | {
        "shift": (0, 0, 2 * swing * swing - 0.8),
        "chest": (0, 14, 14 * swing),
        "head": (0, -12, -10 * swing),
        "r_thigh": (-3, -12 - 45 * swing, 0),
        "l_thigh": (3, -12 + 45 * swing, 0),
        "r_shin": (0, 50 + 42 * lift, 0),
        "l_shin": (0, 50 - 42 * lift, 0),
        "r_arm": (-18, 10 + 35 * swing, 0),
        "l_arm": (22, -5 - 25 * swing, 0),
    }


def _wave(factor: float) -> Stance:
    raised = _READY | {
        "r_arm": (-55, -100, 0),
        "r_forearm": (0, -25, 0),
        "head": (-10, -12, -12),
        "shift": (0, 0, 1),
    }
    back = raised | {"r_arm": (-20, -125, 0), "head": (8, -12, 8)}
    return through(_READY, raised, back, raised, _READY)(factor)


def build() -> Puppet:
    knight = Puppet("knight")
    _trunk(knight)
    _limbs(knight, "r", -1)
    _limbs(knight, "l", 1)
    wound_up = _READY | {
        "chest": (0, -10, -30),
        "r_arm": (-35, -140, 0),
        "r_forearm": (0, -40, 0),
        "head": (0, 5, 25),
    }
    struck = _READY | {
        "shift": (5, 0, -2.5),
        "chest": (0, 22, 28),
        "head": (0, -15, -22),
        "r_arm": (-10, -45, 0),
        "r_forearm": (0, 0, 0),
        "r_thigh": (-6, -55, 0),
        "r_shin": (0, 50, 0),
        "l_thigh": (6, 22, 0),
    }
    hit = _READY | {
        "shift": (-2, 0, 0),
        "chest": (0, -22, 0),
        "head": (0, -25, 0),
        "r_arm": (-60, -30, 0),
        "l_arm": (60, -30, 0),
    }
    fallen: Stance = {
        "shift": (0, 0, -15.5),
        "hips": (0, -82, 0),
        "head": (0, 12, 40),
        "r_arm": (-70, 0, 0),
        "r_forearm": (0, 0, -80),
        "l_arm": (60, 0, 0),
        "l_forearm": (0, 0, -80),
        "r_thigh": (-14, -30, 0),
        "r_shin": (0, 55, 0),
        "l_thigh": (16, 0, 0),
    }
    knight.clip("stand", 16, _stand, loop=True)
    knight.clip("run", 8, _run, loop=True)
    knight.clip("attack", 7, through(_READY, wound_up, struck, _READY))
    knight.clip("wave", 13, _wave)
    knight.clip("death", 9, through(_READY, hit, fallen))
    return knight
