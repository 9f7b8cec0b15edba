"""Times the browser in a window, on a game of 30,000 models: browser.py RESULTS."""

import json
import struct
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / each) for each in ("", "window/harness", "blender/helpers")]

import bpy  # noqa: E402
import loop  # noqa: E402
import scene  # noqa: E402
import user  # noqa: E402

from support import SAMPLES, archives  # noqa: E402

COUNT = 30_000
shelf = scene.module("ui.browser.shelf")
panel = scene.module("ui.browser.panel").OLDBONES_PT_browser
draws = []


def _install(root):
    """Lays out Neverwinter Nights with 100,000 files. Its models are all our knight."""
    kinds = ("c", "plc", "pmh0", "vfx")
    models = [f"{kinds[at % 4]}_m{at:05}.mdl" for at in range(COUNT)]
    names = [*models, "knight.tga", *(f"t{at}.tga" for at in range(100_000 - COUNT - 1))]
    model, texture = ((SAMPLES / f"nwn/knight.{end}").read_bytes() for end in ("mdl", "tga"))
    start = 20 + 16 * len(names)
    entries = struct.pack("<4I", 0, start, len(model), 0) * COUNT
    entries += struct.pack("<4I", 0, start + len(model), len(texture), 0) * (len(names) - COUNT)
    bif = struct.pack("<8s3I", b"BIFFV1  ", len(names), 0, 20) + entries + model + texture
    key = archives.key({"data\\all.bif": names})
    archives.put(root / "data", {"all.bif": bif, "nwn_base.key": key})
    time.sleep(0.1)  # The index of an archive that was just written is not kept.
    return root


def _timed(draw):
    def timed(self, context):
        start = time.thread_time()
        draw(self, context)
        draws.append(1000 * (time.thread_time() - start))

    return timed


async def _wait_for(condition):
    """Returns how long that took, and the longest turn of Blender's loop meanwhile."""
    times = [time.perf_counter()]
    loop.region("UI").tag_redraw()
    while not condition(shelf.current(bpy.context)):
        await loop.settle(1)
        times.append(time.perf_counter())
    turns = [1000 * (end - start) for start, end in pairwise(times)]
    return {"ms": sum(turns, 0.0), "Longest pause": max(turns, default=0.0)}


def _is_drawn(current):
    return current.shown and set(current.shown) <= set(current.tiles)


async def _draw_times(change, values):
    draws.clear()
    for value in values:
        change(value)
        loop.region("UI").tag_redraw()
        await loop.settle()
    return {"ms": median(draws), "Longest pause": max(draws)}


async def _measure(install):
    rows, browser = {}, bpy.context.window_manager.oldbones_browser
    await user.start_afresh()
    bpy.ops.oldbones.browse()
    await loop.until(lambda: loop.region("UI").active_panel_category == shelf.TAB)
    scene.module("scene.preferences").own(bpy.context).games.add().path = str(install)
    rows["Open the game, until its list shows"] = await _wait_for(lambda each: each.shown)
    assert len(shelf.current(bpy.context).work.catalogue.entries) == COUNT
    size = len(shelf.current(bpy.context).shown)
    rows[f"Then draw the {size} thumbnails in view"] = await _wait_for(_is_drawn)
    await _wait_for(lambda each: not each.work.is_busy)
    shelf.close()
    rows["Open it again, until its list shows"] = await _wait_for(lambda each: each.shown)
    rows["Then fetch those thumbnails from the cache"] = await _wait_for(_is_drawn)
    await _wait_for(lambda each: not each.work.is_busy)
    rows["Lay out the panel"] = await _draw_times(lambda _: None, range(20))
    typed = (text[:end] for text in ("m0 mdl", "plc 123") for end in range(1, len(text) + 1))
    rows["Search and lay out the panel, for each letter"] = await _draw_times(
        lambda text: setattr(browser, "search", text), typed
    )
    return rows


def main():
    with tempfile.TemporaryDirectory() as folder:
        rows = loop.complete(_measure(_install(Path(folder))))
    Path(sys.argv[1]).write_text(json.dumps(rows))
    return 0


bpy.utils.unregister_class(panel)
panel.draw = _timed(panel.draw)
bpy.utils.register_class(panel)
user.set_preferences()
loop.run_beside(main)
