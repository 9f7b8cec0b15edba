"""Finds places in the sidebar by moving the cursor over it, and asking Blender what is there."""

import bpy
import loop

_NOTHING, _LOOK = "F17", "F18"
# The cursor goes down the sidebar at these shares of its width, in steps of half a row.
_COLUMNS = (0.45, 0.2, 0.75, 0.6, 0.32, 0.84, 0.12, 0.68, 0.52, 0.38, 0.26, 0.8, 0.88, 0.16)
_STEP = 10
_seen = []
_last_found = {}
place = [0, 0]


def send(kind, value, **options):
    loop.window().event_simulate(kind, value, x=place[0], y=place[1], **options)


def move(x, y):
    """The first move leaves the button that was under the cursor, and the second enters one."""
    place[:] = int(x), int(y)
    send("MOUSEMOVE", "NOTHING")
    send(_NOTHING, "RELEASE")
    send("MOUSEMOVE", "NOTHING")


def _under_cursor(context):
    """Returns a button's Python command, or the name of a field's property, or else nothing."""
    if bpy.ops.ui.copy_python_command_button.poll():
        bpy.ops.ui.copy_python_command_button()
        return context.window_manager.clipboard
    return context.property[1].rpartition(".")[2] if context.property else ""


class TEST_OT_look(bpy.types.Operator):
    """Looks between the moves of the cursor, so that a whole column takes one turn of the loop."""

    bl_idname, bl_label = "test.look", "Look"
    count: bpy.props.IntProperty()

    def invoke(self, context, _):
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context, event):
        if event.type != _LOOK:
            return {"PASS_THROUGH"}
        _seen.append(_under_cursor(context))
        return {"CANCELLED" if len(_seen) == self.count else "RUNNING_MODAL"}


bpy.utils.register_class(TEST_OT_look)


async def look(points):
    """Returns what is at each point."""
    _seen.clear()
    with bpy.context.temp_override(region=loop.region("UI")):
        bpy.ops.test.look("INVOKE_DEFAULT", count=len(points))
    for point in points:
        move(*point)
        send(_LOOK, "RELEASE")
    await loop.until(lambda: len(_seen) == len(points), "the cursor")
    return list(_seen)


def column(x, step=_STEP):
    sidebar = loop.region("UI")
    return [(x, y) for y in range(sidebar.y + sidebar.height - 2, sidebar.y, -step)]


async def first_of(points, target):
    """Returns the first of the points that is on the target, if any is."""
    # Until it draws again, Blender names the last button for a point that is on none.
    move(0, 0)
    await loop.settle()
    seen = await look(points)
    return points[seen.index(target)] if target in seen else None


async def _search(target):
    sidebar = loop.region("UI")
    for share in _COLUMNS:
        if point := await first_of(column(sidebar.x + sidebar.width * share), target):
            return point[0], point[1] - _STEP // 3
    return None


def _scrolled_to():
    return loop.region("UI").view2d.region_to_view(0, 0)[1]


async def scroll(pages):
    """Scrolls the sidebar down, or else up, and tells whether it moved."""
    before = _scrolled_to()
    with bpy.context.temp_override(region=loop.region("UI")):
        bpy.ops.view2d.pan(deltax=0, deltay=int(-pages * loop.region("UI").height))
    await loop.settle()
    return _scrolled_to() != before


async def _rests_on(point, target):
    """Looks twice with a redraw between, since panels slide for a while when one opens."""
    return point and await look([point]) == [target] and await look([point]) == [target]


async def find(target):
    """Puts the cursor on that command's button or on that field, scrolling if need be."""
    if await _rests_on(_last_found.get(target), target):
        return
    for from_top in (False, True, True):
        if from_top:
            await scroll(-100)
        while True:
            if await _rests_on(point := await _search(target), target):
                _last_found[target] = point
                return
            if not (point or await scroll(0.8)):
                break
    raise AssertionError(f"the cursor finds no {target} in the sidebar")
