"""What a user does in Blender's window, by simulated events. Await each of these."""

import os
import struct
import zlib
from collections import Counter
from pathlib import Path

import bpy
import cursor
import drawn
import loop
import numpy as np
import scene
from loop import settle, until

# This counts the test's "clicks" and "keys".
effort = Counter()
_DIGITS = ("ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE")


def set_preferences():
    preferences = bpy.context.preferences
    preferences.view.show_splash = preferences.view.show_tooltips = False
    preferences.view.smooth_view = 0
    preferences.system.viewport_aa = "OFF"
    preferences.filepaths.use_auto_save_temporary_files = False
    # Without these the viewport is drawn in half the time.
    preferences.system.use_region_overlap = False
    view = loop.area().spaces[0]
    view.overlay.show_floor = view.overlay.show_axis_x = view.overlay.show_axis_y = False
    view.show_gizmo_navigate = False


def _show_tab():
    sidebar = loop.region("UI")
    if not sidebar.is_property_readonly("active_panel_category"):
        sidebar.active_panel_category = "oldbones"
    return sidebar.active_panel_category == "oldbones"


async def start_afresh():
    await press("ESC")
    bpy.ops.screen.animation_cancel()
    scene.clear()
    loop.area().spaces[0].shading.type = "SOLID"
    if not loop.area().spaces[0].show_region_ui:
        loop.area().spaces[0].show_region_ui = True
        await settle()
    await until(_show_tab, "the sidebar's tab")
    await mark_undo()
    effort.clear()


async def mark_undo():
    """Makes an undo step of what the test has set up by script."""
    bpy.ops.ed.undo_push(message="Set up")
    await settle()


def _tap(key, **options):
    cursor.send(key, "PRESS", **options)
    options.pop("unicode", None)
    cursor.send(key, "RELEASE", **options)


def point_at(area="VIEW_3D"):
    """Moves the cursor into an editor, which then gets the keys."""
    editor = loop.area(area)
    cursor.move(editor.x + editor.width // 3, editor.y + editor.height // 2)


async def press(key, over="VIEW_3D", **modifiers):
    """Presses a key with the cursor over that editor, or with None where the cursor is."""
    if over:
        point_at(over)
    _tap(key, **modifiers)
    effort["keys"] += 1
    await settle(3)


async def undo():
    await press("Z", ctrl=True)


async def redo():
    await press("Z", ctrl=True, shift=True)


async def type_text(text):
    for letter in text:
        key = (
            _DIGITS[int(letter)] if letter.isdigit() else {"-": "MINUS", ".": "PERIOD"}.get(letter)
        )
        is_letter = letter.isascii() and letter.isalpha()
        _tap(key or (letter.upper() if is_letter else "SPACE"), unicode=letter)
    effort["keys"] += len(text)
    await settle()


async def click_here(button="LEFTMOUSE", **modifiers):
    _tap(button, **modifiers)
    effort["clicks"] += 1
    await settle(3)


async def texts(panel=None):
    """Returns all that the open panels say, or the one of that label."""
    await drawn.refresh()
    return [item.text for item in _items(panel) if item.text]


def _items(panel):
    assert not panel or panel in drawn.panels, f"only {list(drawn.panels)} are open"
    return drawn.panels[panel] if panel else [i for each in drawn.panels.values() for i in each]


def _target(name, panel):
    items = _items(panel)
    for item, following in zip(items, [*items[1:], None], strict=True):
        is_label = name in (item.text, item.text.partition(":")[0])
        if item.command and (is_label or f".{name.partition('(')[0]}(" in item.command):
            if is_label or name.partition("(")[2].rstrip(")") in item.command:
                return item.command
        elif item.field and (is_label or item.field == name):
            return item.field
        elif is_label and following and following.field:
            return following.field
    shown = [item.text or item.command or item.field for item in items]
    raise AssertionError(f"the sidebar has no {name!r}, only {shown}")


async def hover(name, panel=None):
    """Finds a button or a field by its label, its property or its operator.

    Examples are "Add", "loop", "oldbones.delete_clip" and "oldbones.move_clip(by=1)".
    """
    await drawn.refresh()
    await cursor.find(_target(name, panel))


async def click(name, panel=None, **modifiers):
    """Clicks what `hover` finds."""
    await hover(name, panel)
    await click_here(**modifiers)


async def fill(name, text, panel=None):
    """Types into a field of the sidebar, in place of what it has."""
    await hover(name, panel)
    await press("RET", over=None)
    await press("A", over=None, ctrl=True)
    await type_text(str(text))
    await press("RET", over=None)


async def confirm(**values):
    """Confirms the open dialog with Enter. Its fields are given those values by script."""
    for name, value in values.items():
        setattr(drawn.invoked[0].properties, name, value)
    await press("RET", over=None)


async def run(operator, **values):
    """Runs an operator as a menu or a confirmed dialog would, with its step of undo."""
    group, _, name = operator.partition(".")
    assert "CANCELLED" not in getattr(getattr(bpy.ops, group), name)("EXEC_DEFAULT", True, **values)
    await settle()


async def open_panel(label, is_open=True):
    """Clicks the panel's header, unless it is open. Panels stay open for later tests."""
    await drawn.refresh()
    if (label in drawn.panels) == is_open:
        return
    drawn.marked.add(label)
    await drawn.refresh()
    await cursor.find(drawn.MARK)
    drawn.marked.clear()
    sidebar = loop.region("UI")
    cursor.move(sidebar.x + sidebar.width * 0.4, cursor.place[1])
    await click_here()
    await drawn.refresh()
    assert (label in drawn.panels) == is_open


async def rows(name):
    """Returns the rows in view of the list whose class's name ends so, such as "clips"."""
    await drawn.refresh()
    found = [each for cls, each in drawn.lists.items() if cls.endswith(name)]
    assert found, f"only {list(drawn.lists)} show rows"
    return list(found[0])


async def _scroll_to_row(name, row):
    for wheel in ("WHEELDOWNMOUSE", "WHEELUPMOUSE"):
        before = None
        while (shown := await rows(name)) != before:
            for at, each in enumerate(shown):
                if row == each.index or row in each.texts:
                    return at, shown
            before = shown
            await cursor.find(shown[0].field)
            for _ in shown:
                cursor.send(wheel, "PRESS")
    raise AssertionError(f"the list {name} has no row {row!r}")


async def click_row(name, row):
    """Clicks the row that has that text, or that index, scrolling the list if need be."""
    at, shown = await _scroll_to_row(name, row)
    field = shown[0].field
    await cursor.find(field)
    points = cursor.column(cursor.place[0], step=4)
    x, top = await cursor.first_of(points, field)
    _, bottom = await cursor.first_of(points[::-1], field)
    cursor.move(x, top - (top - bottom) * (at + 0.5) / len(shown))
    await click_here()


async def screenshot(path):
    """Saves Xvfb's screen as a PNG, since Blender's own pictures of it are black."""
    await drawn.refresh()
    await settle()
    dump = Path(os.environ["OLDBONES_SCREEN"], "Xvfb_screen0").read_bytes()
    width, height = struct.unpack_from(">2I", dump, 16)
    pixels = np.frombuffer(dump[-width * height * 4 :], np.uint8).reshape(height, width, 4)
    lines = np.pad(pixels[..., 2::-1].reshape(height, -1), ((0, 0), (1, 0)))
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(lines.tobytes()),
        b"IEND",
    )
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
