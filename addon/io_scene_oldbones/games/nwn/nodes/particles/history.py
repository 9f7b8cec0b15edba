"""Notes for each frame which particles an emitter bears, and which values it has."""

import math
import zlib
from typing import Any

import numpy as np
from bpy.types import Object

from oldbones._parts import Array

from .....scene import models, settings
from ..node import Node
from . import tree
from .timeline import Timeline
from .travel import Travel, sampled

# An emitter shows no more particles at once, and has run for no more seconds before its clip.
_MOST_PARTICLES, _LONGEST_LEAD = 20000, 30
_FOR_EVER = 1e9


def _stacked(*columns: Any) -> Array:
    return np.column_stack(np.broadcast_arrays(*columns))


class History:
    def __init__(self, node: Node, item: Object, timeline: Timeline) -> None:
        self.node, self.item, self.timeline, self.own = node, item, timeline, node.settings
        self.curves, self.update = node.curves(), self.own.update.lower()
        clip = np.arange(timeline.start, timeline.end + 1)
        longest = float(np.nan_to_num(self.values("lifeexp", clip)).max())
        lead = min(max(longest, 0), _LONGEST_LEAD) if timeline.has_past else 0
        self.lead = math.ceil(lead * timeline.fps)
        #: These are the scene's frames, and the clip's frames that play on those.
        self.frames = np.arange(math.floor(timeline.start) - self.lead, timeline.last + 1.0)
        self.played = self._in_clip(self.frames)

    def _in_clip(self, frames: Array) -> Array:
        start, end = self.timeline.start, self.timeline.end
        if self.timeline.loops and end > start:
            return np.asarray(start + (frames - start) % (end - start))
        return frames.clip(start, end)

    def values(self, name: str, frames: Array | None = None) -> Array:
        rest = settings.rest_value(self.node.block, name) or ()
        found = sampled(self.curves.get(name, ()), rest, self.played if frames is None else frames)
        return np.nan_to_num(found if len(rest) > 1 else found[:, 0], posinf=0, neginf=0)

    def _fountain(self, metres: Array) -> tuple[Array, Array, Array]:
        """Returns each frame's births, the frames until the first, and those between two."""
        rate = self.values("birthrate", self._in_clip(self.frames + 0.5))
        amounts = (
            rate * (rate >= 1) * (metres if self.own.spawntype == 1 else 1 / self.timeline.fps)
        )
        totals = np.append(0, np.cumsum(amounts))
        totals -= totals[self.lead] + 1e-6
        gaps = np.divide(1, amounts, out=np.zeros_like(amounts), where=amounts > 0)
        return np.diff(np.ceil(totals)), (np.ceil(totals) - totals)[:-1] * gaps, gaps

    def _explosions(self) -> Array:
        frames = self.played if self.timeline.loops else self.frames
        events = np.array(self.timeline.detonations, float)
        counts = (np.floor(frames + 1e-3)[:, None] == events).sum(1)
        return np.asarray(counts * np.floor(self.values("birthrate")).clip(0))

    def _singles(self) -> tuple[Array, Array]:
        """Returns each frame's births, and for how many seconds such a particle stays."""
        is_on = self.values("birthrate") >= 1
        ends = np.where(is_on, _FOR_EVER, self.frames)
        frames = np.minimum.accumulate(ends[::-1])[::-1] - self.frames
        return np.diff(is_on.astype(int), prepend=0).clip(0), frames / self.timeline.fps

    def _cycle(self, births: Array, lasts: Array) -> float:
        """Returns after how many births the particles repeat, so that playback loops unseen."""
        first, last = self.timeline.shown
        is_long = (last + 1 - first) / self.timeline.fps >= lasts.max()
        count = births[(self.frames >= first) & (self.frames <= last)].sum()
        return float(count if is_long and count else 2**22)

    def _target(self) -> tuple[float, ...] | None:
        """Returns where its particles fly to, along its own axes."""
        bone = self.node.bone
        if not self.own.p2p:
            return None
        if bone and bone.children:
            return tuple(models.node_matrix(bone).inverted() @ bone.children[0].head_local)
        return next((tuple(o.matrix_local.translation) for o in self.node.children("EMPTY")), None)

    def _looks(self) -> dict[str, Array]:
        own, unit, values = self.own, self.timeline.unit, self.values
        is_square = (values("sizestart_y") == 0) & (values("sizeend_y") == 0)
        found = {}
        for when in ("start", "end"):
            width = values(f"size{when}") * unit
            height = np.where(is_square, width, values(f"size{when}_y") * unit)
            found[f"size {when}"] = _stacked(width, height, values(f"alpha{when}"))
            found[f"colour {when}"] = values(f"color{when}")
        # The stand-in for a missing texture is one picture.
        grid = (max(own.xgrid, 1), max(own.ygrid, 1)) if own.image else (1, 1)
        first = np.floor(values("framestart"))
        cells = (np.floor(values("frameend")) - first + 1).clip(1)
        facing = own.render_mode.lower()
        return found | {
            "grid": np.array([*grid, own.random]),
            "cells": _stacked(first, cells, values("fps")),
            "facing": _stacked(
                tree.FACINGS.index(facing) if facing in tree.FACINGS else 0,
                values("particlerot"),
                values("blurlength"),
            ),
        }

    def _is_idle(self) -> bool:
        is_drawn = self.own.chunkname.lower() in ("", "null")
        bears = self.update in ("fountain", "single") or (
            self.update == "explosion" and self.timeline.detonations
        )
        return not (is_drawn and bears and self.values("birthrate").max() >= 1)

    def columns(self) -> dict[str, Array]:
        """Returns a vector for each frame by its attribute's name, or nothing without births."""
        if self._is_idle():
            return {}
        own, values, fps, unit = self.own, self.values, self.timeline.fps, self.timeline.unit
        places, headings = Travel(self.played).of(self.item)
        steps = np.diff(places, axis=0, append=places[-1:])
        life, waits, gaps = values("lifeexp"), np.zeros(1), np.zeros(1)
        lasts = np.where(life < 0, _FOR_EVER, life)
        if self.update == "single":
            births, stays = self._singles()
            lasts = stays * (life != 0)
        elif self.update == "explosion":
            births = self._explosions()
        else:
            births, waits, gaps = self._fountain(np.linalg.norm(steps, axis=1) / unit)
        alive = np.convolve(births, np.ones(min(math.ceil(lasts.max() * fps) + 1, len(births))))
        if (excess := alive.max() / _MOST_PARTICLES) > 1:
            births, gaps = np.diff(np.floor(np.cumsum(births) / excess), prepend=0), gaps * excess
        salt, target = zlib.crc32(self.node.block.name.encode()) % 1000, self._target()
        return self._looks() | {
            "position": places,
            "heading": headings,
            "step": steps,
            "clock": np.array([self.frames[0], fps, unit]),
            "births": _stacked(births, self.frames + waits, gaps),
            "seed": _stacked(np.cumsum(births) - births, self._cycle(births, lasts), salt),
            "life": _stacked(lasts, life, own.loop and self.update == "single"),
            "area": _stacked(values("xsize") * unit / 100, values("ysize") * unit / 100, 0),
            "launch": _stacked(values("velocity"), values("randvel"), values("spread")),
            "forces": _stacked(values("mass"), own.inheritvel, target is not None),
            "follows": np.array([own.inherit or own.inherit_part, own.inherit, 0]),
            "target": np.array(target or (0, 0, 0)),
        }
