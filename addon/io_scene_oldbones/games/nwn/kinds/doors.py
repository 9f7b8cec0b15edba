"""Gives a door its hinge, its clips, and the mesh that marks it as a way to another area."""

import math

import bpy
import numpy as np
from bpy.types import ID, Action, Context, Object

from oldbones import _curves
from oldbones._nwn_clips import BY_KIND

from ....blender import compat
from ....scene import actions, fcurve_io, playback, stored
from ....scene.clips import clip_range, scene_fps
from ....scene.materials import new_material
from ....scene.models import SceneModel
from ....scene.names import without_number
from ..space import Space, adopt

_SWING_SECONDS = 1
_MARK = "sam"
# A clip that was made here has a fingerprint of its keys in this property.
_AS_MADE = "oldbones_as_made"
# Each clip is made from the first of these that the door has. The numbers say which part of that
# clip it plays, from 0 at its start to 1 at its end.
_SOURCES = {
    "opening1": (("opening2", 0, 1), ("closing1", 1, 0), ("closing2", 1, 0)),
    "opening2": (("closing2", 1, 0), ("opening1", 0, 1)),
    "closing1": (("opening1", 1, 0),),
    "closing2": (("opening2", 1, 0),),
    "opened1": (("opening1", 1, 1),),
    "opened2": (("opening2", 1, 1),),
    "closed": (("opening1", 0, 0),),
    "trans": (("closed", 0, 0),),
    "die": (("opening1", 0, 1),),
    "dead": (("die", 1, 1),),
}


def _clips_of(model: SceneModel) -> dict[str, Action]:
    return {actions.clip_name(action).lower(): action for action in model.actions}


def _fingerprint(action: Action, owner: ID) -> str:
    return "".join(sorted(fcurve_io.fingerprints_by_path(compat.fcurves(action, owner))))


def is_as_made(action: Action, owner: ID) -> bool:
    return _AS_MADE in action and bool(action[_AS_MADE] == _fingerprint(action, owner))


def _new_clip(owner: ID, name: str, frames: float) -> Action:
    action = compat.new_action(name, owner)
    action.oldbones.fps, action.oldbones_nwn.transtime = scene_fps(bpy.context.scene), 0
    action.use_frame_range, action.frame_end = True, max(frames, 1)
    stored.remember(action, {"name": name, "shown": action.name})
    playback.bind(owner, action, name)
    return action


def _add_hinge(space: Space) -> None:
    """Hangs the door on an Empty at its edge, and swings that away from either side."""
    low, high = space.bounds()
    leaves = [item for item in space.model.objects if not item.parent and item.type != "EMPTY"]
    leaves += [item for item in space.model.objects if not item.parent and item.children]
    hinge = space.add(space.named("hinge"), None, (low[0], (low[1] + high[1]) / 2, low[2]))
    for item in dict.fromkeys(leaves):
        adopt(hinge, item)
    frames = round(_SWING_SECONDS * scene_fps(bpy.context.scene))
    for name, angle in (("opening1", math.pi / 2), ("opening2", -math.pi / 2)):
        holder = compat.curve_holder(_new_clip(hinge, name, frames), hinge)
        keys = holder.fcurves.new("rotation_euler", index=2).keyframe_points
        keys.insert(0, 0)
        keys.insert(frames, angle)


def _derive(model: SceneModel, name: str, source: Action, first: int, last: int) -> None:
    """Adds a clip that plays the source forwards or backwards, or holds one of its ends."""
    ends = clip_range(source)
    count = 1 if first == last else math.ceil(ends[1] - ends[0]) + 1
    times = np.linspace(ends[first], ends[last], count)
    for owner, played in ({model.animated: source} | model.counterparts(source)).items():
        holder = compat.curve_holder(_new_clip(owner, name, abs(times[-1] - times[0])), owner)
        for fcurve in compat.fcurves(played, owner):
            keys = _curves.linear(abs(times - times[0]), map(fcurve.evaluate, times))
            fcurve_io.write([holder.fcurves.new(fcurve.data_path, index=fcurve.array_index)], keys)


def _add_clips(model: SceneModel) -> None:
    for name, choices in _SOURCES.items():
        clips = _clips_of(model)
        source = next((each for each in choices if each[0] in clips), None)
        # A door that the artist has animated under another name opens that way.
        others = [each for key, each in clips.items() if key not in BY_KIND["DOOR"]]
        if name not in clips and source:
            _derive(model, name, clips[source[0]], *source[1:])
        elif name == "opening1" and name not in clips and others:
            _derive(model, name, others[0], 0, 1)


def _key_alpha(mark: Object, value: float, clips: list[str]) -> None:
    action = compat.new_action(f"{_MARK} {'shown' if value else 'hidden'}", mark)
    compat.curve_holder(action, mark).fcurves.new('["alpha"]').keyframe_points.insert(0, value)
    action.use_frame_range, action.frame_end = True, 1
    for name in clips:
        compat.add_muted_track(mark.animation_data_create(), action, name)


def _add_mark(space: Space) -> None:
    """Fills the doorway with a blue mesh, which only the clip `trans` shows."""
    (left, near, bottom), (right, far, top) = space.bounds()
    corners = ((left, bottom), (right, bottom), (right, top), (left, top))
    points = np.array([(x, y, z) for y in (near - 0.01, far + 0.01) for x, z in corners])
    mark = space.add(_MARK, bpy.data.meshes.new(_MARK))
    space.fill(mark, points, [(0, 1, 2, 3), (7, 6, 5, 4)])
    material = new_material(_MARK, [], [], 1)
    material.diffuse_color = (0, 0, 1, 1)
    material.oldbones_nwn.diffuse = (0, 0, 1)
    mark.data.materials.append(material)
    node = mark.oldbones_nwn
    node.node_type, node.alpha, node.selfillumcolor = "trimesh", 0, (0, 0, 1)
    node.shadow, node.transparencyhint, mark.display_type = False, 1, "WIRE"
    # A clip without a range of its own would grow to take in this key.
    clips = _clips_of(SceneModel.of(space.model.collection))
    names = [name for name, action in clips.items() if action.use_frame_range]
    _key_alpha(mark, 0, [name for name in names if name != "trans"])
    _key_alpha(mark, 0.5, ["trans"])


def set_up(context: Context, space: Space) -> None:
    own = space.model.actions
    if not (own or space.model.is_imported):
        _add_hinge(space)
    model = SceneModel.of(space.model.collection)
    _add_clips(model)
    for action in (each for each in model.actions if each not in own):
        action[_AS_MADE] = _fingerprint(action, model.animated)
    if closed := _clips_of(model).get("closed"):
        playback.choose_clip(context, model.animated, closed)
    if not (model.is_imported or any(without_number(o.name) == _MARK for o in model.objects)):
        _add_mark(space)
