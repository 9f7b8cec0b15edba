"""Waits for the file browser, and leaves it."""

import bpy
import loop


def browser():
    """Returns the file browser's window, which is one of its own."""
    windows = bpy.context.window_manager.windows
    return next((w for w in windows if w.screen.areas[0].type == "FILE_BROWSER"), None)


async def dialog():
    """Waits for the file browser, and returns its space."""
    space = (await loop.until(browser, "the file browser")).screen.areas[0].spaces[0]
    await loop.until(lambda: space.params, "its settings")
    await loop.settle(3)
    return space


async def leave_dialog(key):
    window = browser()
    middle = {"x": window.width // 2, "y": window.height // 2}
    window.event_simulate("MOUSEMOVE", "NOTHING", **middle)
    await loop.settle()
    window.event_simulate(key, "PRESS", **middle)
    await loop.until(lambda: not browser(), "the dialog to close")
    await loop.settle()
