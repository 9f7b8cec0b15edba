"""Lists the clips that Neverwinter Nights asks each kind of model for, and their events."""

import re
from itertools import product


def _all(*parts: str) -> list[str]:
    """Returns each way to take one word of each part. A - is no word."""
    return ["".join(words).replace("-", "") for words in product(*map(str.split, parts))]


_BLOWS = "readyl readyr slashl slashr slasho stab closeh closel reach"
_FULL = [
    *_all("pause", "1 2 sh brd trd psn turn walkl walkr walkfl walkfr"),
    *_all("walk run", "- _shieldl _swordl _swordr _bowl"),
    *_all("plpause1 runfl runfr walkdead walkinj hturnl hturnr listen salute bow drink read"),
    *_all("greeting taunt steal lookfar torchl sitdown sit sitcross sitcrossps kneel meditate"),
    *_all("worship drwright drwleft xbowr appear whirlwind mount1start mount1lp"),
    *_all("tlk", "norm plead force laugh"),
    *_all("victory", "mg th fr"),
    *_all("getlow getmid disappear castout castself castup castarea castpoint", "- lp"),
    *_all("1h 2h 2w pl nw", _BLOWS),
    *_all("1h 2h 2w pl", "parryl parryr"),
    *_all("nwkickl nwkickr nwkicks bowrdy bowshot xbowrdy xbowshot throwr shieldl dodgelr dodges"),
    *_all("damage", "l r s b"),
    *_all("cwalk", "f b l r"),
    *_all("kdbck kdfnt", "- ps dmg die"),
    *_all("gutokd gustand", "b f"),
    *_all("cturnr deadbck deadfnt spasm conjure1 conjure2"),
]
_SIMPLE = [
    *_all("c", "pause1 walk run cturnr a1stab closeh closel reach dodgelr dodges guptokdb"),
    *_all("c", "gustandb dead spasm taunt conjure1 appear"),
    *_all("ccwalk", "f b l r"),
    *_all("chturn cready ca1slash cparry", "l r"),
    *_all("cdamage", "l r s"),
    *_all("ckdbck", "- ps dmg die"),
    *_all("ccastout cgetmid cdisappear", "- lp"),
]
BY_KIND = {
    "FULL": _FULL,
    "SIMPLE": _SIMPLE,
    "PLACEABLE": _all("default on off on2off off2on damage die dead")
    + _all("open close open2close close2open"),
    "DOOR": _all("closed trans die dead") + _all("opening opened closing", "1 2"),
    "TILE": _all("animloop01 day night day2night night2day"),
    "EFFECT": _all("impact duration cessation"),
    "OTHER": [],
}
#: A full creature may have these too, but misses none.
CUSTOM = _all("custom", " ".join(map(str, range(1, 71))), "start lp end")
#: The game acts on these events of a clip.
EVENTS = {
    "hit": "The blow or shot happens",
    "parry": "The weapons meet in a parry",
    "cast": "The spell leaves the caster",
    "snd_footstep": "A footstep sounds",
    "snd_hitground": "A falling body sounds",
    "blur_start": "The weapon's trail begins",
    "blur_end": "The weapon's trail ends",
    "draw_weapon": "The weapon is drawn",
    "draw_arrow": "An arrow is drawn",
    "detonate": "Explosion emitters burst",
}

# A creature's clip is named by a weapon or a simple creature's "c", a stem and an ending.
_WEAPONS = {
    "1h": "one hand",
    "2h": "two hands",
    "2w": "two weapons",
    "pl": "polearm",
    "nw": "unarmed",
}
_STEMS = {
    "pause1": "stand idle",
    "pause2": "stand idle",
    "pausesh": "scratch the head",
    "pausebrd": "stand bored",
    "pausetrd": "stand tired",
    "pausepsn": "stand poisoned",
    "ready": "stand ready to fight",
    "slash": "slash",
    "a1slash": "slash",
    "stab": "stab",
    "a1stab": "stab",
    "closeh": "strike from close by, high",
    "closel": "strike from close by, low",
    "reach": "strike from afar",
    "parry": "parry",
    "dodgelr": "dodge a slash",
    "dodges": "dodge a stab",
    "damage": "take a blow",
    "cturn": "turn in a fight",
    "hturn": "turn the head",
    "kdbck": "fall on the back",
    "kdfnt": "fall on the face",
    "gutokd": "start to get up",
    "guptokd": "start to get up",
    "gustand": "stand up",
    "deadbck": "lie dead on the back",
    "deadfnt": "lie dead on the face",
    "conjure1": "prepare a spell",
    "conjure2": "prepare a spell",
    "castout": "cast ahead",
    "getlow": "pick up from the floor",
    "getmid": "use a thing at waist height",
    "drwright": "draw a weapon, right",
    "drwleft": "draw a weapon, left",
    "tlknorm": "talk",
    "tlkplead": "plead",
    "tlkforce": "argue",
    "tlklaugh": "laugh",
}
_ENDINGS = {
    "l": "left",
    "r": "right",
    "f": "front",
    "b": "back",
    "s": "a stab",
    "o": "overhead",
    "lp": "its loop",
    "ps": "lying there",
    "dmg": "hit there",
    "die": "dying there",
}


def meaning(name: str) -> str:
    """Returns what a creature does in a clip whose name is hard to read, or nothing."""
    if step := re.fullmatch("c?cwalk([fblr])", name):
        return f"step in a fight, {_ENDINGS[step[1]]}"
    weapons, stems, endings = map("|".join, (_WEAPONS, _STEMS, _ENDINGS))
    found = re.fullmatch(f"(?:({weapons})|c)??({stems})({endings})?", name)
    if not found:
        return ""
    words = (_STEMS[found[2]], _ENDINGS.get(found[3]), _WEAPONS.get(found[1]))
    return ", ".join(filter(None, words))
