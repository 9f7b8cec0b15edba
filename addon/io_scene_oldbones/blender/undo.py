"""Makes the steps of undo that Blender does not make by itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Context, Image, Scene

from .overrides import temporarily

# This has the moment that playback has last shown, until a step of undo is known to hold it.
_played_to: list[tuple[int, ...]] = []


def push(name: str) -> None:
    """Makes a step of all that has changed since the last one. Only a window has a history."""
    _played_to.clear()
    if not bpy.app.background:
        bpy.ops.ed.undo_push(message=name)


def mark_unsaved() -> None:
    """Has Blender ask to save the .blend, without a step that would undo nothing.

    Only a push does that, and it makes no step while the history may have none.
    """
    preferences = bpy.context.preferences
    if not bpy.app.background:
        was_dirty = preferences.is_dirty
        with temporarily(preferences.edit, undo_steps=0):
            bpy.ops.ed.undo_push()
        preferences.is_dirty = was_dirty


def after_search(name: str) -> None:
    """Makes the step for a field with a search. Blender 4.3 makes it by itself, and 5.2 none."""
    if bpy.app.version >= (4, 4):
        push(name)


def _is_playing(context: Context) -> bool:
    return bool(context.screen and context.screen.is_animation_playing)


def _moment(context: Context, scene: Scene) -> tuple[int, ...]:
    """Returns the frame, and the last of Blender's operators, which has made its own step."""
    return scene.frame_current, *(op.as_pointer() for op in context.window_manager.operators[-1:])


@bpy.app.handlers.persistent
def note_playback(scene: Scene, *_: Any) -> None:
    # Blender 5.2 makes a step by itself when playback stops.
    if bpy.app.version < (5, 2) and _is_playing(bpy.context):
        _played_to[:] = [_moment(bpy.context, scene)]


@bpy.app.handlers.persistent
def forget_playback(*_: Any) -> None:
    _played_to.clear()


def keep_frame(context: Context) -> None:
    """Makes a step of the frame that playback has stopped on, as Blender does for scrubbing.

    Undoing the edit that follows would otherwise go back to where playback started.
    """
    if _played_to and not _is_playing(context) and _moment(context, context.scene) in _played_to:
        push("Frame Change")


def complete_step(context: Context) -> None:
    """Lets the handlers follow an edit now, so that its step also holds what they do."""
    if not bpy.app.background:
        context.view_layer.update()


def enter_texture_paint() -> None:
    """Enters that mode so that undo leaves it again.

    A step in it holds only pixels, unless a data-block has been made since the last one.
    """
    bpy.ops.object.mode_set(mode="TEXTURE_PAINT")
    bpy.data.palettes.remove(bpy.data.palettes.new("undo"))


@contextmanager
def of_pixels(image: Image) -> Iterator[None]:
    """Makes a change of pixels a step, as a stroke of paint is. Its operator must make no other.

    Python can't make such a step, but inverting no channel does. The first holds the old pixels.
    """

    def record() -> None:
        if not bpy.app.background:
            with bpy.context.temp_override(edit_image=image):
                bpy.ops.image.invert()

    record()
    yield
    record()
