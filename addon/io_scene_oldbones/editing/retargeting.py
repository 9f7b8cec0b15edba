"""Puts the Actions of any armature onto a model, as clips of its own."""

from collections.abc import Sequence
from dataclasses import replace
from math import pi

import bpy
import numpy as np
from bpy.types import Action, Context, Object
from mathutils import Matrix, Quaternion

from oldbones import _clip_copies, _holding, _parts
from oldbones._base_clips import TELLING_CLIPS
from oldbones._errors import about
from oldbones._formats import FORMATS
from oldbones._named import listing
from oldbones._parts import NONE, Channel
from oldbones._retargeting import Bones, Match, Rig, free_name

from ..blender import compat, data_paths
from ..exporter.context import ExportContext, Options
from ..exporter.rig_clips import RigReader
from ..importer.clips import write_timing
from ..scene import clip_links, models, playback, poses, settings, skeleton, stored
from ..scene.actions import assigned, clip_name
from ..scene.clips import scene_fps
from ..scene.models import SceneModel
from ..scene.names import displayable
from . import clip_keys, use_as
from .editable import Editable

# An artist's scene faces -Y, which is so many quarter turns from X.
_SCENE_FACING = 3
# A link that leads into the new clip itself has this number, which no other clip has.
_OWN_NUMBER = 1 << 30


def _with_files_clips(bones: skeleton.Skeleton, base: _parts.Model, name: str) -> _parts.Model:
    """Returns the bones by their own names. The file's clips tell where the floor is."""
    places = {node.origin: index for index, node in enumerate(bones.nodes)}
    clips = [
        replace(
            clip,
            tracks=[
                replace(track, target=places[track.target])
                for track in clip.tracks
                if track.channel <= Channel.SCALE and track.target in places
            ],
        )
        for clip in base.clips
    ]
    nodes = [replace(n, name=bone.name) for n, bone in zip(bones.nodes, bones.bones, strict=True)]
    return replace(base, name=name, nodes=nodes, clips=clips)


def _scales(bones: skeleton.Skeleton, rig: Object, action: Action) -> _parts.Clip:
    """Returns the scales that an Action starts with, which tell the parts that it hides."""
    pose, clip = poses.keyed(rig, action, action.frame_range[0]), _parts.Clip(name="", seconds=0)
    for index, bone in enumerate(bones.bones):
        keys = [(f"{data_paths.bone_path(bone.name)}.scale", axis) for axis in range(3)]
        if all(key in pose for key in keys):
            values = np.array([pose[key] for key in keys], np.float32) * bone.oldbones.built_scale
            clip.tracks.append(
                _parts.Track(
                    channel=Channel.SCALE,
                    target=index,
                    interpolation=_parts.Interpolation.LINEAR,
                    width=3,
                    times=np.zeros(1),
                    values=values,
                )
            )
    return clip


class Target:
    """Is a model's armature in its game's axes and units."""

    def __init__(self, context: Context, model: SceneModel) -> None:
        self.model, self.armature = model, models.require_rig(model)
        exporting = ExportContext(context.scene, model, Options())
        self.bones, self.scale = skeleton.Skeleton(model.unit if model.format else 1), 1.0
        place = None
        if not model.is_imported:
            quarters = FORMATS[model.format].facing - _SCENE_FACING if model.format else 0
            place = Matrix.Rotation(quarters * pi / 2, 4, "Z") @ self.armature.matrix_world
            place.translation.xy = 0, 0
            self.scale = place.median_scale
        base = exporting.base_model
        skeleton.add_bones(self.bones, self.armature, exporting.model_id, base.nodes, rest=place)
        self.part = _with_files_clips(self.bones, base, model.name)
        self.part.attributes = (
            settings.read(model.collection, base.attributes) if model.collection else {}
        )
        if not any(clip.tracks for clip in self.part.clips):
            self.part.clips = [
                _scales(self.bones, self.armature, each) for each in model.actions[:TELLING_CLIPS]
            ]
        self.rig = Rig(self.part, model.format)

    def spaces(self, fps: float) -> _parts.BoneSpaces:
        twists = (Quaternion(bone.oldbones.twist) for bone in self.bones.bones)
        spaces = [self.bones.bone_space(i, twist, self.scale) for i, twist in enumerate(twists)]
        return _parts.BoneSpaces(fps=fps, bones=spaces)


def _constrained(rig: Object) -> list[str]:
    bones = rig.pose.bones
    return [b.name for b in bones if any(c.enabled and c.influence for c in b.constraints)]


def read_source(context: Context, rig: Object, actions: Sequence[Action], fps: float) -> Rig:
    """Returns the armature with a clip for each Action, and any others after those.

    A game's model is read from its curves, and any other armature is played.
    """
    model = models.around(rig)
    is_of_game = model.is_imported and model.rig == rig
    is_listed = is_of_game and set(actions) <= set(model.actions)
    if not is_listed or _constrained(rig):
        reader = RigReader(rig)
        part = (
            reader.read(actions, fps)
            if actions
            else _parts.Model(name=rig.name, nodes=reader.nodes())
        )
        for clip in part.clips:
            clip.events = [event for event in clip.events if not event.attributes]
            clip.attributes = {}
        return Rig(part, "")
    editable = Editable(context, model)
    part = _with_files_clips(editable.skeleton, editable.exporting.base_model, rig.name)
    part.clips[:0] = (editable.clip_of(action)[0] for action in actions)
    return Rig(part, model.format)


def match(context: Context, model: SceneModel, source: Object, bones: Bones | None) -> Match:
    return Match(Target(context, model).rig, read_source(context, source, [], 0), bones)


def _players(source: Object, actions: Sequence[Action]) -> dict[Object, list[Action]]:
    """Returns the Actions by the armatures that have them, since each may rest in another pose."""
    others = (o for o in bpy.context.scene.objects if o.type == "ARMATURE" and o != source)
    alike = [rig for rig in others if set(rig.data.bones.keys()) == set(source.data.bones.keys())]
    owners = {action: rig for rig in (*alike, source) for action in assigned(rig)}
    found: dict[Object, list[Action]] = {}
    for action in actions:
        found.setdefault(owners.get(action, source), []).append(action)
    return found


def _take_out(context: Context, model: SceneModel, rig: Object) -> list[str]:
    """Moves a download out of the model, where Blender puts it if that collection is active."""
    own = model.collection
    if not own or rig == model.rig or rig not in SceneModel.of(own).objects:
        return []
    while rig.parent and model.rig != rig.parent and model.rig not in rig.parent.children_recursive:
        rig = rig.parent
    inside = {own, *own.children_recursive}
    for item in (rig, *rig.children_recursive):
        if item.name not in context.scene.collection.objects:
            context.scene.collection.objects.link(item)
        for collection in inside.intersection(item.users_collection):
            collection.objects.unlink(item)
    return [f'"{rig.name}" is moved out of the model\'s collection, so that it is not exported']


class Retargeter:
    """Makes all clips first, so that a failure leaves the scene as it was."""

    def __init__(self, context: Context, model: SceneModel, travel: str) -> None:
        self.context, self.model, self.travel = context, model, travel
        self.target, self.fps = Target(context, model), scene_fps(context.scene)
        self.warnings: list[str] = []

    def _names(self, actions: Sequence[Action], name: str) -> list[str]:
        if name:
            format = self.model.format
            is_held = format and _holding.holds(format, "names of clips")
            return [_holding.require_name(format, "clip", name) if is_held else name]
        names, taken = list[str](), list(map(clip_name, self.model.actions))
        for action in actions:
            names.append(free_name(self.model.format, clip_name(action), taken + names))
        return names

    def _made(self, found: Match, index: int, name: str, old: Action | None) -> _parts.Clip:
        given, is_own = found.source.clips[index], found.source.name == self.target.armature.name
        if found.is_same and self.travel == "game" and not old:
            events = [replace(each, attributes=dict(each.attributes)) for each in given.events]
            copy = replace(given, name=name, inherited="", events=events)
            copy.attributes = dict(given.attributes)
            _clip_copies.relink(copy, given, _OWN_NUMBER, is_own)
            return copy
        replaced, kept = NONE, 0
        if old:
            before = clip_links.without_keys(
                old, clip_links.Numbering.of(self.model), self.context.scene
            )
            part = replace(
                self.target.part, clips=[*self.target.part.clips, replace(before, name=name)]
            )
            found.target, replaced, kept = (
                Rig(part, self.model.format),
                len(part.clips) - 1,
                len(before.events),
            )
        clip, said = found.retarget(index, name, self.travel, replaced, self.fps)
        self.warnings += said
        clip.events = clip.events[kept:]
        return clip

    def _add(self, clip: _parts.Clip, batch: _parts.CurveBatch) -> Action:
        model, rig = self.model, self.target.armature
        action = compat.new_action(displayable(clip.name), rig)
        clip_keys.write(action, rig, batch, self.target.bones)
        record = write_timing(action, clip, self.fps) | {"tracks": {}, "has_blending": True}
        stored.remember(action, record | {"name": clip.name, "shown": action.name})
        data = rig.animation_data_create()
        playback.keep_active(data)
        compat.add_muted_track(data, action, action.name)
        numbering = clip_links.Numbering.of(model)
        numbering.numbers[action] = _OWN_NUMBER
        settings.write(action, clip.attributes)
        clip_links.write(action, clip, numbering)
        return action

    def _warn_of_overrides(self, clips: list[_parts.Clip]) -> None:
        bones, tracks = self.target.bones.bones, [t for clip in clips for t in clip.tracks]
        keyed = {bones[track.target].name for track in tracks}
        if names := [name for name in _constrained(self.target.armature) if name in keyed]:
            self.warnings.append(
                f"constraints outrank the new keys of {listing(names)}; turn them off for this clip"
            )
        moved = {bones[t.target] for t in tracks if t.channel == Channel.TRANSLATION}
        if names := sorted(bone.name for bone in moved if bone.use_connect):
            self.warnings.append(f"{listing(names)} can't move; untick Connected in edit mode")

    def run(
        self, source: Object, actions: Sequence[Action], name: str, bones: Bones
    ) -> tuple[list[Action], list[str]]:
        """Returns the new Actions, and what became of a clip that had the name."""
        context, model = self.context, self.model
        names = dict(zip(actions, self._names(actions, name), strict=True))
        place = use_as.taken_place(context, model, name)
        rate = (model.format and FORMATS[model.format].key_rate) or self.fps
        bare, made = _parts.Model(name="", nodes=self.target.part.nodes), {}
        players = _players(source, actions)
        for rig, own in players.items():
            found = Match(self.target.rig, read_source(context, rig, own, rate), bones)
            found.require_sense()
            for index, action in enumerate(own):
                with about(f'the Action "{action.name}"'):
                    clip = self._made(found, index, names[action], place and place.holder)
                    made[action] = (
                        clip,
                        clip_keys.curves_of(bare, clip, self.target.spaces(self.fps)),
                    )
        self._warn_of_overrides([clip for clip, _ in made.values()])
        said = [each for rig in (source, *players) for each in _take_out(context, model, rig)]
        added = [self._add(*made[action]) for action in actions]
        if place:
            said += use_as.put(context, model, added[0], place)
            # The speeds go with the new stride.
            settings.write(added[0], made[actions[0]][0].attributes)
        if context.view_layer.objects.active in players:
            models.make_active(context, model)
        playback.choose_clip(context, self.target.armature, added[-1])
        return added, said
