"""One skin for all samples."""

import numpy as np

from oldbones import _parts

SIZE = 128

#: Left, top, width and height of each patch, in pixels.
PATCHES = {
    "skull": (0, 0, 128, 48),
    "ribs": (0, 48, 64, 40),
    "bone": (64, 48, 32, 40),
    "cloth": (96, 48, 32, 40),
    "steel": (0, 88, 32, 40),
    "wood": (32, 88, 32, 40),
    "brass": (64, 88, 32, 40),
    "shield": (96, 88, 32, 40),
}
_COLOURS = {
    "skull": (222, 206, 186),
    "ribs": (214, 196, 176),
    "bone": (214, 196, 176),
    "cloth": (132, 22, 16),
    "steel": (134, 138, 160),
    "wood": (104, 66, 36),
    "brass": (200, 146, 48),
    "shield": (56, 56, 140),
}
_HOLLOW = (26, 16, 14)


def _details(name: str, patch: _parts.Array) -> None:
    height, width = patch.shape[:2]
    y, x = np.mgrid[:height, :width]
    aside = np.abs(x + 0.5 - width / 2)  # the middle column faces forward
    if name == "skull":
        eye = np.hypot((aside - 10.5) / 7.5, (y - 22) / 6.5)
        patch[eye < 1.25] *= 0.8
        patch[eye < 1] = _HOLLOW
        patch[np.hypot(aside - 9.5, y - 22) < 2] = (240, 200, 40)
        patch[(y >= 28) & (y < 34) & (aside < (y - 27) * 0.6)] = _HOLLOW
        mouth = (aside < 19) & (y >= 37) & (y <= 44)
        patch[mouth & ((y == 40) | (x % 5 == 1))] = _HOLLOW
    elif name == "ribs":
        gaps = (y - aside * 0.25) % 7 > 4
        patch[gaps & (aside > 2) & (aside < 29) & (y > 5)] = _HOLLOW
    elif name == "cloth":
        patch *= (0.85 + 0.15 * np.sin(x * np.pi / 2))[..., None]
        patch[(y > 31) & (y < 36)] = _COLOURS["brass"]
    elif name == "wood":
        patch *= (0.88 + 0.12 * np.sin(x * 1.7 + np.sin(y * 0.3)))[..., None]
    elif name == "shield":
        patch[(x // 4 % 2 == 0) & (y < 20)] = _COLOURS["bone"]
        patch[(y > 15) & (y < 24)] = _COLOURS["brass"]
        patch[y >= 24] = _COLOURS["wood"]
    patch *= (1.04 - 0.2 * y / height)[..., None]


def skin(name: str) -> _parts.Image:
    pixels = np.full((SIZE, SIZE, 4), 255.0)
    for kind, (left, top, width, height) in PATCHES.items():
        patch = pixels[top : top + height, left : left + width, :3]
        patch[:] = _COLOURS[kind]
        _details(kind, patch)
    y, x = np.mgrid[:SIZE, :SIZE]
    pixels[..., :3] *= (0.96 + (x * 37 + y * 101 + x * y * 13) % 8 / 100)[..., None]
    return _parts.Image(
        name=name, width=SIZE, height=SIZE, pixels=pixels.clip(0, 255).astype(np.uint8)
    )
