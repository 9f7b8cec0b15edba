"""Keys a node's values in the active clip."""

from bpy.types import FCurve, Object

from oldbones import Error

from ....blender import compat
from ....scene import actions, models, playback, settings
from ....scene.clips import clip_range
from ....scene.models import SceneModel
from .. import labels
from .node import Node


def describe(node: Node, name: str) -> None:
    """Gives a keyed value the tooltip and the slider of its setting."""
    if name not in labels.LABELS or name not in node.posed:
        return
    label = labels.LABELS[name]
    node.posed.id_properties_ui(name).update(
        description=labels.tooltip(name),
        subtype=label.subtype,
        soft_min=label.least,
        soft_max=label.most,
    )


def _join_clip(model: SceneModel, item: Object) -> None:
    """Gives an object an Action that plays in the active clip, unless it plays one."""
    from . import adding

    if item == model.animated or actions.active(item):
        return
    # Without an armature, the object with the most Actions would list the clips.
    rig = model.rig or adding.give_rig(model)
    clip = rig.animation_data.action
    own = actions.counterpart(clip, rig, item, actions.assigned(item))
    if not own:
        name = min(actions.track_names(rig, clip), default=actions.clip_name(clip))
        own = compat.new_action(f"{actions.clip_name(clip)} {item.name}", item)
        own.use_frame_range = True
        own.frame_start, own.frame_end = clip_range(clip)
        playback.bind(rig, clip, name)
        playback.bind(item, own, name)
    compat.assign_action(item.animation_data, own)


def key(node: Node, name: str, frame: float, value: tuple[float, ...] = ()) -> list[FCurve]:
    """Keys that value, or else the one that is showing, and returns its curves."""
    model = models.around(node.owner)
    if not model.action:
        raise Error(f'"{model.name}" has no active clip; add one in the Clips panel')
    models.require_local(node.owner, model.action)
    model.action.oldbones.inherited = ""
    _join_clip(model, node.owner)
    if name in node.settings.ATTRIBUTES and not settings.are_set(node.block):
        # Only an object that has a setting is a node.
        setattr(node.settings, name, getattr(node.settings, name))
    if value or name not in node.curves():
        rest = settings.rest_value(node.block, name) or ()
        settings.set_posed(node.posed, name, value or rest)
    describe(node, name)
    node.posed.keyframe_insert(f'["{name}"]', frame=frame, group=node.block.name)
    return node.curves()[name]
