"""One picture as TGA files with every kind of descriptor, and the pixels that each must give."""

import struct
from itertools import product

import numpy as np

# Its channels are 0 or 255, so that 16 bits hold it too. No two of its rows or columns are alike.
_NUMBERS = (np.arange(5)[:, None] + np.array([0, 1, 3])) % 8
PICTURE = np.stack([*(_NUMBERS >> bit & 1 for bit in range(3)), _NUMBERS != 1], 2) * 255


def stored(picture, descriptor, depth=32, is_coded=False):
    rows = picture if descriptor & 0x20 else picture[::-1]
    rows = rows[:, ::-1] if descriptor & 0x10 else rows
    step = 1 << (descriptor >> 6)
    red, green, blue, alpha = np.concatenate([rows[i::step] for i in range(step)]).reshape(-1, 4).T
    if depth == 16:
        data = (alpha >> 7 << 15 | red >> 3 << 10 | green >> 3 << 5 | blue >> 3).astype("<u2")
    else:
        data = np.stack([blue, green, red, alpha], 1).astype(np.uint8)
    height, width = picture.shape[:2]
    header = struct.pack("<3B9x2H2B", 0, 0, 2 + 8 * is_coded, width, height, depth, descriptor)
    packets = [bytes([width - 1] * is_coded) + row.tobytes() for row in np.split(data, height)]
    return header + b"".join(packets)


def _with_alpha(alpha):
    return np.dstack([PICTURE[..., :3], np.full(PICTURE.shape[:2], alpha)])


CASES = {
    f"order {order:#x}{' coded' * is_coded}": (stored(PICTURE, order | 8, 32, is_coded), PICTURE)
    for order, is_coded in product((0, 0x10, 0x20, 0x30, 0x40, 0xB0), (False, True))
} | {
    "undeclared alpha": (stored(PICTURE, 0), PICTURE),
    "padding": (stored(_with_alpha(0), 0), _with_alpha(255)),
    "all clear": (stored(_with_alpha(0), 8), _with_alpha(0)),
    "one bit of alpha": (stored(PICTURE, 1, 16), PICTURE),
    "one spare bit": (stored(PICTURE, 0, 16), _with_alpha(255)),
    "one bit never set": (stored(_with_alpha(0), 1, 16), _with_alpha(255)),
}
