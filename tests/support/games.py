"""Lays out a small install of each game, from our samples."""

from . import SAMPLES
from .archives import put


def _sample(name):
    return (SAMPLES / name).read_bytes()


def quake(root):
    """Its palette is all red, and one of its models is cut short."""
    knight = _sample("quake/knight.mdl")
    members = {
        "progs/knight.mdl": knight,
        "progs/v_shot.mdl": _sample("quake/blunderbuss.mdl"),
        "progs/broken.mdl": knight[:2000],
        "gfx/palette.lmp": b"".join(bytes([128 + index // 2, 0, 0]) for index in range(256)),
    }
    return put(root / "Quake/id1/pak0.pak", members).parent


def quake2(root):
    members = {
        f"models/monsters/knight/{n}": _sample(f"quake2/{n}") for n in ("knight.md2", "knight.pcx")
    }
    return put(root / "Quake 2/baseq2/pak0.pak", members).parent


def nwn(root):
    """The squire's supermodel is in the KEY with him, and his texture is a loose file."""
    install = root / "Neverwinter Nights"
    put(install / "override", {"knight.tga": _sample("nwn/knight.tga")})
    put(
        install / "data/nwn_base.key",
        {n: _sample(f"nwn/{n}") for n in ("knight.mdl", "squire.mdl")},
    )
    return install


def tomb(root):
    return put(root / "trle", {f"wads/{p.name}": p.read_bytes() for p in SAMPLES.glob("tomb/*")})
