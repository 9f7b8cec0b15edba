"""Lists the clips that Neverwinter Nights asks each kind of model for, and their events."""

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
