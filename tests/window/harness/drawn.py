"""Notes what the extension's panels and lists draw, and which operator has a dialog open."""

import ctypes
import sys
from typing import NamedTuple

import bpy
import loop
import scene


class Item(NamedTuple):
    """A label, a button with its Python command, or a field with its property's name."""

    text: str
    command: str
    field: str


class Row(NamedTuple):
    """A row of a list. `field` is the property that holds the list's active index."""

    field: str
    index: int
    texts: list[str]


# These have the items of each open panel by its label, and the rows in view by their list's class.
panels: dict[str, list[Item]] = {}
lists: dict[str, list[Row]] = {}
invoked: list[bpy.types.Operator] = []
# A panel's header is no button. So while its label is in here, it gets one that can be found.
marked: set[str] = set()
MARK = "bpy.ops.wm.splash_about()"


def _keep_namespace(event, _):
    """`introspect` releases its namespace once too often, which would crash Blender."""
    if event == "exec" and getattr(sys.modules["__main__"], "__file__", "") == "<introspect>":
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(vars(sys.modules["__main__"])))


def _items(nodes):
    for node in nodes:
        if "items" in node:
            yield from _items(node["items"])
        else:
            field = node.get("rna", "").partition("[")[0].rpartition(".")[2]
            yield Item(node.get("draw_string", ""), node.get("operator", ""), field)


def _watch_panel(cls):
    original = cls.draw

    def draw(self, context):
        original(self, context)
        panels[self.bl_label] = list(_items(self.layout.introspect()))

    def draw_header_preset(self, _):
        if self.bl_label in marked:
            self.layout.operator("wm.splash_about", text="", icon="BLANK1")

    cls.draw, cls.draw_header_preset = draw, draw_header_preset


def _watch_list(cls):
    original = cls.draw_item

    def draw_item(self, context, layout, data, item, icon, active, name, index, flags):
        arguments = (self, context, layout, data, item, icon, active, name, index, flags)
        original(*arguments[: original.__code__.co_argcount])
        texts = [each.text for each in _items(layout.introspect()) if each.text]
        lists.setdefault(cls.__name__, []).append(Row(name, index, texts))

    cls.draw_item = draw_item


def _watch_operator(cls):
    original = cls.invoke

    def invoke(self, context, event):
        invoked[:] = [self]
        return original(self, context, event)

    cls.invoke = invoke


def watch():
    """Blender looks for a class's methods when that is registered, so all are registered anew."""
    sys.addaudithook(_keep_namespace)
    registration = scene.module("registration")
    registration.unregister()
    for cls in registration._CLASSES:
        if issubclass(cls, bpy.types.Panel):
            _watch_panel(cls)
        elif issubclass(cls, bpy.types.UIList):
            _watch_list(cls)
        elif hasattr(cls, "invoke"):
            _watch_operator(cls)
    registration.register()


async def refresh():
    """Has the sidebar drawn once, and notes only that."""
    await loop.settle()
    panels.clear()
    lists.clear()
    loop.region("UI").tag_redraw()
    await loop.settle(1)
    for name, rows in lists.items():
        lists[name] = list({row.index: row for row in rows}.values())
