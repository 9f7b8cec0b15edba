"""Keeps the wad that the active model came from at hand, for what is drawn on every frame."""

from functools import lru_cache
from typing import TYPE_CHECKING

import bpy
from bpy.types import Palette

from oldbones import _core

from ...scene import sources

if TYPE_CHECKING:
    from oldbones._parts import Document


@lru_cache(maxsize=1)
def _handle(source_id: int) -> _core.Handle:
    block = next(block for block in bpy.data.palettes if block.session_uid == source_id)
    return sources.source_of(block).read()[0]


@lru_cache(maxsize=1)
def _document(source_id: int) -> "Document":
    return _core.to_parts(_handle(source_id))


def handle_of(source: Palette) -> _core.Handle:
    return _handle(source.session_uid)


def document_of(source: Palette) -> "Document":
    return _document(source.session_uid)
