"""Knows what each format's files can hold, so that an edit which none would keep is refused."""

import re
from contextlib import suppress

from ._errors import ArgumentError, CantHoldError, printable
from ._formats import FORMATS, writable

_GEOMETRY = {"vertices", "faces", "UVs", "images"}
_RIG = {"parents of nodes", "translations of nodes", "normals of corners"}
_KEYS = {"translation keys", "rotation keys"}
_TOMB = _GEOMETRY | _RIG | _KEYS | {"events", "names of models"}
_PART_NAMES = {"names of nodes", "names of meshes", "names of clips"}
_SKINNED = _GEOMETRY | _RIG | _KEYS | _PART_NAMES | {"rotations of nodes", "weights", "textures"}
_SPRITES = {"names of clips", "translation keys"}
#: A save bakes these into the frames.
OF_FITTED_SKELETONS = _KEYS | {"scale keys", "names of nodes", "weights"}
_BY_GAME = {
    "nwn": _SKINNED | {"names of models", "events", "scales of nodes", "scale keys"},
    "gltf": (_SKINNED - {"textures", "names of meshes"})
    | {"names of materials", "events", "scales of nodes", "scale keys"},
    "cal3d": (_SKINNED - {"names of meshes"}) | {"names of materials"},
}
_BY_FORMAT = {
    "md2": _GEOMETRY | {"names of clips", "textures"},
    "quake-mdl": _GEOMETRY | {"names of clips"},
    "md3": _GEOMETRY
    | _KEYS
    | {"names of clips", "names of nodes", "names of materials", "textures", "scale keys"},
    "md5": (_SKINNED - {"normals of corners"}) | {"scale keys"},
    "trle-wad": _TOMB,
    "wad2": _TOMB | _PART_NAMES | {"textures", "weights"},
    "tr-anim": _KEYS | {"events", "names of clips"},
    "trw": _KEYS | {"events"},
    "picotron-gfx": {"images"},
    "picotron-anim": _SPRITES,
    "picotron-scrub-anm": _SPRITES | {"events"},
}
# This has the most bytes of a name, by its game and kind.
_LONGEST = {("nwn", "texture"): 63, ("quake", "texture"): 63, ("quake", "clip"): 13}
_LONGEST_IN_NWN, _LONGEST_FILE_STEM = 31, 200
# Each of a game's names must match this, which the text explains.
_RULES = {
    "nwn": (r"(?!#|(?i:null|endnode|endlist)$)\S+", "one word, and no keyword such as NULL"),
    "cal3d": (r'[^/\\:*?"<>|#=]*[^/\\:*?"<>|#=. ]', "fit for the name of a file"),
    "quake": (r".*[^ _.-]", "ended by a letter or a digit"),
    "md5": (r'[^"]*', "free of quotes"),
}


def holds(format: str, what: str) -> bool:
    return what in _BY_FORMAT.get(writable(format), _BY_GAME.get(FORMATS[format].game, set()))


def needs_a_clip(format: str) -> bool:
    own = FORMATS[format]
    return own.is_only_clip or own.vertex_frames == "ALL" or format == "picotron-scrub-anm"


def require(format: str, what: str) -> None:
    if not holds(format, what):
        raise CantHoldError(
            f"{FORMATS[format].title} holds no {what} that can be changed; "
            "save the model in a format that does, and edit that"
        )


def require_text(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise ArgumentError(f"{what} must be a str, not {text!r}")
    if not text.isprintable():
        raise ArgumentError(f"{what} must have only printable characters, unlike {text!r}")
    return str(text)


def longest_name(format: str, kind: str) -> int:
    game = FORMATS[format].game
    return _LONGEST.get((game, kind), _LONGEST_IN_NWN if game == "nwn" else _LONGEST_FILE_STEM)


def is_name(format: str, kind: str, name: str) -> bool:
    with suppress(ArgumentError, CantHoldError):
        return bool(require_name(format, kind, name))
    return False


def require_name(format: str, kind: str, name: object) -> str:
    """Returns the name, if that kind of part can have it in a file of the format."""
    game, text = FORMATS[format].game, require_text(name, f"the name of a {kind}")
    game = format if format in _RULES else game
    if not text or text != text.strip():
        raise ArgumentError(f"the name of a {kind} must not be empty, nor start or end in a space")
    # Only some of Cal3D's parts are files, and a texture's name is a path.
    is_free = game != "nwn" and (kind == "texture" or (game, kind) == ("cal3d", "node"))
    pattern, rule = _RULES.get(game, (".*", ""))
    if not (is_free or re.fullmatch(pattern, text)):
        raise CantHoldError(f'the name of a {kind} must be {rule}, unlike "{printable(text)}"')
    most = longest_name(format, kind)
    if (size := len(text.encode())) > most:
        raise CantHoldError(f'the name "{text}" has {size} bytes, but a {kind}\'s holds {most}')
    return text
