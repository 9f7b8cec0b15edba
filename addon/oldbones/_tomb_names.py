"""Names Tomb Raider's animations, states and flip effects, which the files only number.

A table has a line such as `TR4 MUMMY:` for each slot, and below it the names with commas between.
A number before a name says which it is, and the others count on from there.
"""

import re
from functools import cache

from . import _tomb_animations, _tomb_states

# Each game has what those before it have, unless it names that anew.
_GAMES = ("TR1", "TR2", "TR3", "TR4", "TR5", "TEN")
_NATIVE = {"TR1X": "TR1", "TR2X": "TR2", "TRNG": "TR4"}
# TombEngine spells these slots of Tomb Raider 4 in another way.
_SPELLINGS = {"BADDY1": "BADDY_1", "BADDY2": "BADDY_2", "SAS_CAIRO": "SAS"}

_FIRST_EFFECTS = "turn round, shake the floor, 3 Lara's bubbles, finish the level, 11 explosion,"
_GUNS = "14 draw the right gun, draw the left gun,"
_SHOTS = "16 fire the right gun, fire the left gun,"
_SWAPS = "18 swap meshes 1, swap meshes 2, swap meshes 3,"
_LOOKS = "21 turn invisible, turn visible, 26 reset the hair,"
_EARLY = "2 put Lara on her feet, 12 free hands, flip the map,"
_COURSE = "23 dynamic lights on, dynamic lights off, 28 reset the course's clock,"
_LATE = (
    "2 flood sound, 5 activate a camera, activate a key, earthquake, swap the crowbar,"
    "10 play a sound, 12 free hands, 28 set the fog, 30 set Lara's location, 32 footprint,"
    "45 set Lara's location by pad, kill all enemies,"
)
_WATERSKIN = "43 take the waterskin, put the waterskin away"
_EFFECTS = {
    "TR1": f"{_EARLY} 5 earthquake, flood sound, raising block sound, stairs to slope sound,"
    "sand sound, power up sound, 14 draw the right gun, chain block sound, flicker",
    "TR2": f"{_EARLY}{_GUNS}{_SWAPS}{_LOOKS}{_COURSE} 5 flood sound, chandelier sound, earthquake,"
    "piston sound, curtain sound, set change sound, 25 statue sound, 27 boiler sound,"
    "29 stop the course's clock, start the course's clock, finish the course",
    "TR3": f"{_EARLY}{_GUNS}{_SHOTS}{_SWAPS}{_LOOKS}{_COURSE} 5 flood sound, 7 earthquake,"
    "30 start the course's clock, finish the course, footprint, penalty of 8 seconds,"
    "start the race, reset the race, finish the race, penalty of 30 seconds",
    "TR4": f"{_LATE}{_GUNS}{_SHOTS}{_SWAPS}{_LOOKS} 29 ghost trap, 31 clear the beetles,"
    f"{_WATERSKIN}",
    "TR5": f"{_LATE}{_SHOTS}{_LOOKS} 31 reset the test, 33 clear the spiders",
    "TEN": f"{_LATE}{_GUNS}{_SHOTS}{_LOOKS} 9 pick up, 13 use a puzzle item, 20 orange flash,"
    f"31 clear the swarms, left footprint, right footprint, {_WATERSKIN}",
}


def _numbered(text: str) -> dict[int, str]:
    found, number = {}, 0
    for entry in map(str.strip, text.split(",")):
        head, _, rest = entry.partition(" ")
        number, name = (int(head), rest) if head.isdecimal() else (number, entry)
        found[number], number = name, number + 1
    return found


@cache
def _of_slot(table: str, game: str, slot: str) -> dict[int, str]:
    def listed(game: str, slot: str) -> dict[int, str]:
        found = re.search(rf"(?m)^{game} {re.escape(slot)}:\n((?: .*\n)+)", table)
        return _numbered(found[1]) if found else {}

    game = _NATIVE.get(game, game)
    if slot == "LARA":
        so_far = _GAMES[: _GAMES.index(game) + 1]
        return {number: name for each in so_far for number, name in listed(each, slot).items()}
    if own := listed(game, slot):
        return own
    # TombEngine took its creatures over from the classic games.
    classic = reversed(_GAMES) if game == "TEN" else ()
    return next(filter(None, (listed(each, _SPELLINGS.get(slot, slot)) for each in classic)), {})


def animations(game: str, slot: str) -> dict[int, str]:
    """Returns the names by number, which callers share. The game is a key of `_slots.GAMES`."""
    return _of_slot(_tomb_animations.TABLE, game, slot)


def states(game: str, slot: str) -> dict[int, str]:
    return _of_slot(_tomb_states.TABLE, game, slot)


@cache
def effects(game: str) -> dict[int, str]:
    return _numbered(_FIRST_EFFECTS + _EFFECTS[_NATIVE.get(game, game)])
