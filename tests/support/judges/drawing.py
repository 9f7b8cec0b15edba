"""Has QuakeSpasm or DarkPlaces draw a model on black, on a display of its own.

The engine plays a recording that we write, so it needs no game code and opens no server.
"""

import os
import shutil
import struct
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from .. import CORPUS, quake
from .running import run, scratch_folder

WIDTH, HEIGHT, FIELD_DEGREES = 320, 240, 60
#: QuakeSpasm starts only on a game's data.
_GAME_DATA = CORPUS / "librequake"
ENGINES = ["darkplaces", "quakespasm"]

_SETTINGS = (
    *("net_address 127.0.0.1", "net_address_ipv6 ::1"),
    *(f"fov {FIELD_DEGREES}", "viewsize 120", "gamma 1", "crosshair 0", "r_drawworld 0"),
    *("gl_clear 1", "r_clearcolor 0", "scr_conspeed 100000", "con_notifytime 0", "con_notify 0"),
    *("host_framerate 0.01", "scr_screenshot_jpeg 0", "scr_screenshot_timestamp 0"),
    *("gl_texturemode GL_NEAREST", "r_lerpmodels 0", "r_shadow_gloss 0", "v_gamma 1"),
)
# These are the numbers of the messages in Quake's protocol 15.
_VIEW, _TIME, _COMMAND, _SERVER, _STATUS, _COLOURS, _BASELINE, _SIGN_ON = (
    5,
    7,
    9,
    11,
    15,
    17,
    22,
    25,
)
_SHOWN, _CAMERA = 1, 2


class View(NamedTuple):
    """Says what is shown. The camera stands at `eye`, and looks level."""

    eye: tuple[float, float, float]
    #: It looks this far to the left of +X.
    degrees: float = 180
    frame: int = 0
    skin: int = 0
    #: These are a player's shirt and trousers, each from 0 to 13.
    team: tuple[int, int] | None = None
    #: QuakeSpasm then shows only fullbright colours. Otherwise the model is lit evenly.
    is_dark: bool = False


def _empty_map():
    """Returns a BSP of one plane with open air above. It has light data, but no light."""
    far = (*[-4096] * 3, *[4096] * 3)
    leaves = (struct.pack("<2i6h8x", contents, -1, *far) for contents in (-2, -1))
    lumps = [b""] * 15
    lumps[0] = b'{ "classname" "worldspawn" }\0\0\0\0'
    lumps[1] = struct.pack("<4fi", 0, 0, 1, -4000, 2)
    lumps[5] = struct.pack("<i2h6h4x", 0, -2, -1, *far)
    lumps[8] = bytes(4)
    lumps[9] = struct.pack("<i2h", 0, -1, -1)
    lumps[10] = b"".join(leaves)
    lumps[14] = struct.pack("<9f4i3i", *far, *[0] * 7, 1, 0, 0)
    starts = 124 + np.cumsum([0, *map(len, lumps)])
    table = b"".join(struct.pack("<2i", starts[i], len(lump)) for i, lump in enumerate(lumps))
    return struct.pack("<i", 29) + table + b"".join(lumps)


def _recording(model_name, view, engine):
    def entity(number, model, place, frame=0, colours=0, skin=0):
        coordinates = b"".join(struct.pack("<hx", round(8 * each)) for each in place)
        return struct.pack("<Bh4B", _BASELINE, number, model, frame, colours, skin) + coordinates

    def command(text):
        return bytes([_COMMAND]) + f"{text}\n\0".encode()

    names = f"\0maps/empty.bsp\0{model_name}\0\0\0".encode()
    shirt, trousers = view.team or (0, 0)
    blocks = [
        struct.pack("<Bi2B", _SERVER, 15, 1, 0)
        + names
        + struct.pack("<Bh2B", _VIEW, _CAMERA, _SIGN_ON, 1),
        entity(_SHOWN, 2, (0, 0, 0), view.frame, bool(view.team), view.skin)
        + entity(_CAMERA, 1, view.eye)
        + bytes([_SIGN_ON, 2]),
        bytes([_COLOURS, 0, shirt << 4 | trousers, _SIGN_ON, 3]),
    ]
    # The eye is at the camera's origin, and its owner is alive and holds nothing.
    status = struct.pack("<BHbih6x", _STATUS, 1, 0, 0, 100)
    for tick in range(60):
        updates = bytes([0x80, _SHOWN, 0x80, _CAMERA])
        asked = {20: command("screenshot shot.tga" if engine == "darkplaces" else "screenshot tga")}
        asked[30] = command("toggleconsole; quit")
        blocks.append(
            struct.pack("<Bf", _TIME, 1 + tick / 100) + status + updates + asked.get(tick, b"")
        )
    framed = (struct.pack("<i3f", len(each), 0, view.degrees, 0) + each for each in blocks)
    return b"-1\n" + b"".join(framed)


def _command(engine, folder):
    """Both engines keep to this folder. QuakeSpasm asks the system for its user's home."""
    size = ("-window", "-width", str(WIDTH), "-height", str(HEIGHT), "-nosound", "-basedir", ".")
    if engine == "darkplaces":
        return ("/usr/games/darkplaces", "-nohome", *size)
    (folder / "passwd").write_text(f"judge:x:{os.getuid()}:{os.getgid()}::{folder}:/bin/false\n")
    (folder / "group").write_text(f"judge:x:{os.getgid()}:\n")
    home = (f"NSS_WRAPPER_{name.upper()}={folder / name}" for name in ("passwd", "group"))
    return ("env", "LD_PRELOAD=libnss_wrapper.so", *home, "/usr/games/quakespasm", "-nolan", *size)


def draw(engine, path, view, archive=None):
    """Returns the rows of RGB, from the top. The images beside the model go along.

    With an `archive`, `path` is the name of a member, and the engine gets no loose file.
    """
    if sys.platform != "linux":
        pytest.skip(f"set-up installs {engine} on Linux only")
    if engine == "quakespasm" and not _GAME_DATA.is_dir():
        pytest.skip("there is no corpus")
    with scratch_folder() as folder:
        game = folder / "id1"
        if engine == "quakespasm":
            shutil.copytree(_GAME_DATA, game)
        (game / "maps").mkdir(parents=True)
        if archive:
            (folder / "mod").mkdir()
            shutil.copy(archive, folder / "mod")
        for each in () if archive else Path(path).parent.glob("*.*"):
            shutil.copy(each, game)
        for skin in quake.parse(path).skins if path.suffix == ".md2" and not archive else ():
            shutil.copytree(path.parent, (game / skin.decode()).parent, dirs_exist_ok=True)
        settings = (*_SETTINGS, f"r_fullbright {int(not view.is_dark)}", "playdemo shown")
        (game / "quake.rc").write_text("\n".join(settings) + "\n")
        (game / "maps/empty.bsp").write_bytes(_empty_map())
        (game / "shown.dem").write_bytes(
            _recording(path.as_posix() if archive else path.name, view, engine)
        )
        mod = ("-game", "mod") if archive else ()
        screen = f"-screen 0 {WIDTH}x{HEIGHT}x24 -nolisten tcp"
        command = ("xvfb-run", "-a", "-s", screen, *_command(engine, folder), *mod)
        # On Mesa's software renderer DarkPlaces crashes in about 3 of 100 starts with the same
        # files, depending on the addresses that it is given. A bad file would crash it each time.
        said = run(*command, folder=folder, further_tries=2 if engine == "darkplaces" else 0)
        shots = [*folder.rglob("spasm*.tga"), *folder.rglob("shot.tga")]
        if not shots:
            pytest.fail(f"{engine} did not draw {path.name}:\n{said[-2000:]}", pytrace=False)
        pixels = np.frombuffer(shots[0].read_bytes(), np.uint8, offset=18)
    return pixels.reshape(HEIGHT, WIDTH, -1)[::-1, :, 2::-1]
