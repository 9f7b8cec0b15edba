"""Names states and flip effects, which the files only number."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import StringProperty

from ...scene import models


def _numbered(text: str) -> dict[int, str]:
    """Reads names with commas between. A number before one says which it is."""
    found, number = {}, 0
    for entry in map(str.strip, text.split(",")):
        head, _, rest = entry.partition(" ")
        number, name = (int(head), rest) if head.isdecimal() else (number, entry)
        found[number], number = name, number + 1
    return found


# These are Tomb Raider 4's. The other games agree on the states up to 55, and on the first effects.
_LARA_STATES = _numbered(
    "walk, run, stand, jump forward, pose, hop back, turn right, turn left, death, free fall, hang,"
    "reach, hit a wall, tread under water, land, prepare to jump, walk back, swim, glide, climb up,"
    "turn fast, step right, step left, roll's end, slide, jump back, jump right, jump left,"
    "jump up, fall back, shimmy left, shimmy right, slide back, tread water, swim on the surface,"
    "dive, push a block, pull a block, hold a block, pick up, switch on, switch off, use a key,"
    "use a puzzle item, drown, roll, 47 swim back, swim left, swim right, 52 swan dive, fast dive,"
    "handstand, leave the water, hold a ladder, ladder up, ladder left, ladder's end, ladder right,"
    "ladder down, 65 wade, roll under water, pick up a flare, twist in the air, kick, zip line,"
    "crouch, crouch roll, sprint, sprint dive, monkey hang, monkey swing, monkey left,"
    "monkey right, monkey turn round, on all fours, crawl, monkey turn left, monkey turn right,"
    "crawl turn left, crawl turn right, crawl back, hang to crawl, crawl to hang, controlled,"
    "rope turn left, rope turn right, push a big button, lift a trapdoor, pull a trapdoor,"
    "turn switch, cog switch, rail switch, reach into a hole, hold a pole, pole up, pole down,"
    "pole left, pole right, pulley, crouch turn left, crouch turn right, outer corner left,"
    "outer corner right, inner corner left, inner corner right, hold a rope, rope up, rope down,"
    "rope swing forward, rope swing back, 117 open double doors"
)
_EFFECTS = _numbered(
    "turn round, shake the floor, flood sound, Lara's bubbles, finish the level, activate a camera,"
    "activate a key, earthquake, swap the crowbar, 10 play a sound, explosion sound, free hands,"
    "14 draw the right gun, draw the left gun, fire the right gun, fire the left gun,"
    "swap meshes 1, swap meshes 2, swap meshes 3, turn invisible, turn visible, 26 reset the hair,"
    "28 set the fog, ghost trap, set Lara's location, clear the beetles, footprint,"
    "43 take the waterskin, put the waterskin away, set Lara's location by pad, kill all enemies"
)


def states() -> dict[int, str]:
    """Names the active model's states: Lara's by the game, and others by a clip that has each."""
    model = models.find_active(bpy.context)
    if not model:
        return {}
    # A state's loop says most about it.
    actions = sorted(model.actions, key=lambda action: not action.oldbones.loop)
    found = {action.oldbones_tomb.state: action.name for action in reversed(actions)}
    return found | _LARA_STATES if model.record.get("name") == "LARA" else found


def effects() -> dict[int, str]:
    return _EFFECTS


def label(number: int, names: dict[int, str]) -> str:
    return f"{number} {names.get(number, '')}".strip()


def named(name: str, field: str, names: Callable[[], dict[int, str]]) -> Any:
    """Makes a property that shows the number in `field` with its name, and can search for both."""

    def put(group: Any, text: str) -> None:
        word = text.partition(" ")[0]
        alike = (number for number, each in names().items() if each.lower() == text.lower())
        number = int(word) if word.isdecimal() and len(word) < 6 else next(alike, None)
        if number is not None:
            setattr(group, field, number)

    return StringProperty(
        name=name,
        get=lambda group: label(getattr(group, field), names()),
        set=put,
        search=lambda _, __, ___: [f"{number} {each}" for number, each in sorted(names().items())],
        options=set(),
    )
