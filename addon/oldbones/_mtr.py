"""Reads which textures an MTR file of Neverwinter Nights names, and carries them into another."""

from . import _core, _files, _parts
from ._resolver import Resolver

#: These name the colours, then the normal, specular, roughness, height and glow maps.
SLOTS = tuple(f"texture{slot}" for slot in range(6))


def is_mtr(name: str) -> bool:
    return name.lower().endswith(".mtr")


def stem_for(material: _parts.Material) -> str:
    """Returns the name by which the game looks for the material's MTR file."""
    return str(material.attributes.get("materialname") or material.texture)


def read(resolver: Resolver, material: _parts.Material) -> bytes | None:
    path = stem_for(material) and resolver.find(f"{stem_for(material)}.mtr")
    return _files.read(path) if path else None


def textures_in(data: bytes) -> list[str]:
    """Returns the name in each slot, which is empty if the file has none."""
    names = map(_core.texture_keywords(data).get, SLOTS)
    return ["" if name in (None, "null") else str(name) for name in names]


def textures_of(material: _parts.Material, data: bytes) -> list[str]:
    """Returns the name that the game takes for each slot. The file's come before the mesh's."""
    own = [material.texture, *(str(material.attributes.get(slot, "")) for slot in SLOTS[1:])]
    names = (first or second for first, second in zip(textures_in(data), own, strict=True))
    return ["" if name.lower() == "null" else name for name in names]


def updated(present: bytes, ours: bytes) -> bytes:
    """Returns a file with the textures and the hint of our version, and all of its other lines."""
    pairs = zip(SLOTS, textures_in(present), textures_in(ours), strict=True)
    changes = {slot: new for slot, old, new in pairs if old != new}
    hints = [_core.texture_keywords(each).get("renderhint", "") for each in (present, ours)]
    if hints[1].startswith("normal") and not hints[0].startswith("normal"):
        changes["renderhint"] = hints[1]
    return _core.with_keywords(present, changes) if changes else present
