"""Lets tests wait for Blender's event loop, which must go on while they run.

pytest has a thread of its own. It hands each test over to a timer, which advances it by one step
in each turn of the loop. Only one of the two threads runs at a time.
"""

import os
import queue
import sys
import threading
import time
import types
from concurrent.futures import Future

import bpy

# Only a test that fails waits for so many seconds.
_PATIENCE = 60
_waiting = queue.SimpleQueue()
_running = []


def window():
    return bpy.context.window_manager.windows[0]


def area(kind="VIEW_3D"):
    # `next` would raise StopIteration without one, which counts as the end of a test.
    return {each.type: each for each in reversed(window().screen.areas)}[kind]


def region(kind="WINDOW"):
    """Returns a region of the 3D Viewport. The sidebar is "UI"."""
    return {each.type: each for each in area().regions}[kind]


@types.coroutine
def settle(turns=2):
    """Lets Blender handle all events so far, and then draw."""
    for _ in range(turns):
        yield


async def until(condition, what=""):
    """Waits for the function to return something true, and returns that."""
    end = time.monotonic() + _PATIENCE
    while not (result := condition()):
        assert time.monotonic() < end, f"waited in vain for {what or condition}"
        await settle(1)
    return result


def complete(coroutine):
    """Has Blender's thread run the coroutine, and waits for its end."""
    outcome = Future()
    _waiting.put((coroutine, outcome))
    return outcome.result()


def _advance():
    if not _running:
        _running.extend(_waiting.get())
    coroutine, outcome = _running
    try:
        with bpy.context.temp_override(window=window(), area=area(), region=region()):
            coroutine.send(None)
    except StopIteration as end:
        _running.clear()
        outcome.set_result(end.value)
    except BaseException as error:
        _running.clear()
        outcome.set_exception(error)
    return 0


def run_beside(main):
    """Runs the function beside the event loop, and ends Blender with the status that it returns."""

    def run():
        status = 1
        try:
            status = main()
        finally:
            sys.stdout.flush()
            os._exit(status)

    bpy.app.timers.register(_advance, persistent=True)
    threading.Thread(target=run, daemon=True).start()
