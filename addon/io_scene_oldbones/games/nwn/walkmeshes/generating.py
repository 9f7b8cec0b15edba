"""Generates the walkmesh of a placeable, a door or a tile from what is drawn."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Context, Object

from oldbones import _footprints
from oldbones._parts import Array

from ....blender import bulk
from ....scene import actions, playback
from ....scene.clips import clip_range
from ....scene.models import SceneModel
from .. import finding
from ..space import Space
from . import floors, surfaces

# A creature stands so many metres from what it uses.
_REACH = 0.6


def _fill(
    space: Space, item: Object, points: Array, faces: Sequence[Sequence[int]], numbers: Array | int
) -> None:
    space.fill(item, points, faces)
    data = item.data
    attribute = data.attributes.get(surfaces.ATTRIBUTE) or data.attributes.new(
        surfaces.ATTRIBUTE, "INT", "FACE"
    )
    bulk.put(attribute.data, "value", np.broadcast_to(numbers, len(faces)), np.int32)


def _add_mesh(space: Space, name: str, holder: Object | None) -> Object:
    item = space.add(name, bpy.data.meshes.new(name), parent=holder)
    item.oldbones_nwn.node_type = "trimesh" if holder else "aabb"
    item.oldbones_nwn.render = item.oldbones_nwn.shadow = False
    return item


def _new_holder(space: Space, ending: str) -> Object:
    """Replaces what the model has of a .pwk or .dwk with an Empty that has nothing under it."""
    for companion in finding.companions_of(space.model):
        companion.home.oldbones.remove = companion.home.hide_viewport = True
    old = [item for item in space.model.objects if finding.holder_of(item)]
    bpy.data.batch_remove([*old, *(o.data for o in old if o.data and o.data.users == 1)])
    space.model = SceneModel.of(space.model.collection)
    return space.add(space.named(ending), None)


def _outlines(space: Space) -> list[Array]:
    return _footprints.outlines([space.triangles_of(item)[0] for item in space.drawn()])


def _for_placeable(space: Space) -> None:
    holder, (low, high) = _new_holder(space, "pwk"), space.bounds()
    outlines = _outlines(space) or [_footprints.rectangle(low, high)]
    item = _add_mesh(space, space.named("wg"), holder)
    _fill(space, item, *_footprints.flat(outlines), surfaces.number_of("Nonwalk"))
    surfaces.show(item)
    front = max(outline[:, 1].max() for outline in outlines) + _REACH
    space.add(space.named("pwk_use01"), None, ((low[0] + high[0]) / 2, front, 0), holder)


@contextmanager
def _showing(context: Context, model: SceneModel, name: str) -> Iterator[None]:
    """Shows the end of that clip for a while, if the model has it."""
    clips = {actions.clip_name(each).lower(): each for each in model.actions}
    before, frame = model.action or clips.get("closed"), context.scene.frame_current
    if not (before and name in clips):
        yield
        return
    playback.show_clip(model.animated, clips[name])
    playback.go_to(context.scene, clip_range(clips[name])[1])
    try:
        yield
    finally:
        playback.show_clip(model.animated, before)
        playback.go_to(context.scene, frame)


def _for_door(context: Context, space: Space) -> None:
    holder = _new_holder(space, "DWK")
    with _showing(context, space.model, "closed"):
        low, high = space.bounds(at_rest=False)
    for state, clip in (("closed", "closed"), ("open1", "opened1"), ("open2", "opened2")):
        with _showing(context, space.model, clip):
            outlines = _outlines(space)
        # A door that rises or sinks out of the way leaves only a sliver at its edge.
        edge = high if state == "closed" else np.array([low[0] + 0.02, *high[1:]])
        points, faces = _footprints.walls(outlines or [_footprints.rectangle(low, edge)], high[2])
        item = _add_mesh(space, f"DWK_wg_{state}", holder)
        _fill(space, item, points, faces, surfaces.number_of("Nonwalk"))
    middle, front, back = (low[0] + high[0]) / 2, high[1] + _REACH, low[1] - _REACH
    places = {"closed_01": front, "closed_02": back, "open1_01": back, "open2_01": front}
    for name, y in places.items():
        space.add(f"DWK_dp_{name}", None, (middle, y, 0), holder)


def _for_tile(space: Space) -> None:
    parts = [(item, *space.triangles_of(item)) for item in space.drawn()]
    triangles = np.concatenate([np.empty((0, 3, 3)), *(part[1] for part in parts)])
    kinds = [np.empty(0, int), *(floors.surfaces_of(item, slots) for item, _, slots in parts)]
    old = [item for item in space.model.meshes if finding.is_aabb(item)]
    item = old[0] if old else _add_mesh(space, space.named("walkmesh"), None)
    _fill(space, item, *floors.walkmesh(triangles, np.concatenate(kinds)))
    surfaces.show(item)


def generate(context: Context, model: SceneModel, kind: str) -> None:
    space, active = Space(model), context.view_layer.objects.active
    was_active = bool(finding.holder_of(active))
    if kind == "PLACEABLE":
        _for_placeable(space)
    elif kind == "DOOR":
        _for_door(context, space)
    else:
        _for_tile(space)
    if was_active:
        context.view_layer.objects.active = finding.walkmeshes_of(SceneModel.of(model.collection))[
            0
        ]
