"""Builds a model from any objects, as Blender shows them.

F-curves are read where they tell the motion. The scene is evaluated only for the rest.
"""

from contextlib import nullcontext

import bpy
import numpy as np
from bpy.types import ID, Object
from mathutils import Matrix

from oldbones import Error, _parts
from oldbones._parts import Channel, Interpolation

from ...blender import data_paths
from ...blender.hierarchy import parents_first
from ...blender.overrides import posing
from ...scene import clip_links, models, settings, stored
from ...scene.names import without_number
from ...scene.skeleton import Skeleton
from .. import clip_sources, clips, controls, materials, tracks
from ..clip_sources import Take
from ..context import Gathering
from ..evaluation import Player, keyed_channels
from ..joints import Recorder
from . import bodies
from .nodes import Survey

_GEOMETRY = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def _has_faces(item: Object) -> bool:
    if item.type not in _GEOMETRY:
        return False
    if item.type == "MESH" and not item.modifiers:
        return bool(item.data.polygons)
    shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    data = shown.to_mesh()
    found = bool(data and data.polygons)
    shown.to_mesh_clear()
    return found


def _with_dependencies(objects: list[Object]) -> list[Object]:
    """And their armatures and parents, parents first."""
    rigs = (m.object for item in objects for m in item.modifiers if m.type == "ARMATURE")
    return parents_first((*filter(None, rigs), *objects))


def _is_layered(take: Take, owners: list[ID]) -> bool:
    """Whether more than each data-block's one Action plays."""
    return not take.is_straight or (
        take.playing is None
        and any(
            data.action_influence < 1 or (data.use_nla and any(not t.mute for t in data.nla_tracks))
            for data in filter(None, (owner.animation_data for owner in owners))
        )
    )


class _Assembly:
    def __init__(self, gathering: Gathering) -> None:
        self.gathering, self.options = gathering, gathering.options
        chosen = gathering.scene_model.objects
        self.drawn = [item for item in chosen if _has_faces(item)]
        self.objects = _with_dependencies(chosen)
        holders = [*self.objects, *(b for o in self.objects if o.pose for b in o.pose.bones)]
        aimed_at = [item for holder in holders for item, _ in controls.targets_of(holder)]
        self.owners = clip_sources.owners_of([*self.objects, *aimed_at])
        self.takes = clip_sources.find(
            gathering.scene, self.owners, self.options.clip_source, self.options.clips
        )
        self.layered = any(_is_layered(take, self.owners) for take in self.takes)

    def _survey(self) -> Survey:
        first = self.objects[0].matrix_world.translation
        centred = self.options.origin == "OBJECT" or self.gathering.base
        space = Matrix.Translation(-first) if centred else Matrix()
        rests = {}
        for item in self.objects:
            rest = space @ item.matrix_world
            # One that a clip scales away may be so just now.
            rests[item] = rest if rest.determinant() else Matrix.Translation(rest.translation)
        keyed = keyed_channels(self.owners, self.takes)
        survey = Survey(self.options, Skeleton(self.gathering.unit), space, rests, keyed)
        survey.add_all(self.objects, set(self.drawn))
        for joint in survey.joints:
            joint.evaluated = joint.evaluated or self.layered
        return survey

    def _decide(self) -> None:
        """Which meshes are evaluated for their vertices."""
        for body in (body for body in self.bodies if body.morphs and self.layered):
            body.morphs, body.deformed_by = False, "its shape keys"
        deformed = [body for body in self.bodies if body.deformed_by and self.takes]
        self.flat = self.options.frames == "ALL" and bool(
            deformed or any(joint.evaluated for joint in self.survey.joints)
        )
        if self.flat:
            # The scene is evaluated anyway, and its vertices are then exact.
            self.sampled = self.bodies
            for body in self.bodies:
                body.node, body.rig, body.morphs = _parts.NONE, None, False
            return
        self.sampled = [b for b in deformed if self.options.frames == "SOME" and not b.rig]
        for body in (body for body in deformed if body not in self.sampled):
            self.gathering.warnings.append(
                f'the format can\'t follow what {body.deformed_by} does to "{body.item.name}" '
                "as it moves"
            )

    def _can_keep_keys(self, body: bodies.Body) -> bool:
        item = body.item
        if item.type != "MESH" or not item.data.shape_keys:
            return False
        if any(each.show_viewport and each.type != "ARMATURE" for each in item.modifiers):
            self.gathering.warnings.append(
                f'"{item.name}" has modifiers, so only the mix of its shape keys is exported'
            )
            return False
        return True

    def read_rest(self) -> list[_parts.Material]:
        parts, slots = materials.gather_all(self.gathering, self.drawn, True)
        with posing(self.objects, "REST" if self.takes else "POSE") as graph:
            self.survey = self._survey()
            self.bodies = [bodies.classify(self.survey, item) for item in self.drawn]
            self._decide()
            for body in self.bodies:
                # With no clips, the shape keys of a lone mesh are its frames.
                alone = not self.takes and len(self.drawn) == 1 and self.options.frames == "ALL"
                plain = body.item.type == "MESH" and not body.item.modifiers
                keys = body.morphs or (alone and plain and bool(body.item.data.shape_keys))
                keys = keys or (self.options.keeps_shape_keys and self._can_keep_keys(body))
                bodies.read(self.gathering, self.survey, body, graph, slots, keys)
        return parts

    def _bindings(self) -> dict[ID, dict[str, tracks.Binding]]:
        joints = self.survey.joints
        found = {
            owner: {
                p: b for p, b in own.items() if not (self.flat or joints[b.target.target].evaluated)
            }
            for owner, own in self.survey.bindings.items()
        }
        for index, body in enumerate(self.bodies):
            keys = body.item.data.shape_keys if body.morphs else None
            for number, block in enumerate(keys.key_blocks[1:] if keys else ()):
                target = _parts.CurveSet(
                    channel=Channel.WEIGHT, target=index, frame=number, width=1
                )
                binding = tracks.Binding(target, (0,), "", False)
                found.setdefault(keys, {})[data_paths.shape_path(block.name)] = binding
        return found

    def _read_curves(self, take: Take) -> list[_parts.Track]:
        stage = _parts.Stage(fps=take.fps, bones=np.array(self.survey.rows, np.float32))
        found = []
        for owner, bindings in self.bindings.items():
            if action := take.action_of(owner):
                keyed, _ = tracks.keyed_by(action, owner, bindings)
                found += tracks.fit(keyed, stage, take.start, take.end)
        return found

    def _evaluate(self, player: Player, take: Take, nodes: list[int]) -> list[_parts.Track]:
        times = self.options.moments(take.seconds, take.fps)
        recorder = Recorder(self.survey.skeleton, self.survey.joints, self.survey.space)
        with player.play(take, times) as moments:
            for graph in moments:
                if nodes:
                    recorder.note(graph)
                for body in self.sampled:
                    bodies.note_shape(self.survey, body, graph, self.flat)
        return recorder.tracks(times, nodes, self.gathering.warnings) + [
            _parts.Track(
                channel=Channel.FRAME,
                target=self.bodies.index(body),
                interpolation=Interpolation.LINEAR,
                width=1,
                times=times,
                values=np.arange(len(body.shapes) - len(times), len(body.shapes)),
            )
            for body in self.sampled
        ]

    def read_clips(self) -> list[_parts.Clip]:
        self.bindings = self._bindings()
        joints = [] if self.flat else self.survey.joints
        nodes = [index for index, joint in enumerate(joints) if joint.evaluated]
        player = Player(self.owners, self.takes) if self.takes and (nodes or self.sampled) else None
        numbers = {take.action: index for index, take in enumerate(self.takes) if take.action}
        found = []
        with player.running() if player else nullcontext():
            for index, take in enumerate(self.takes):
                clip = _described(take, index, clip_links.Numbering(numbers))
                clip.tracks = self._read_curves(take)
                clip.tracks += self._evaluate(player, take, nodes) if player else []
                found.append(clip)
        return found


def _described(take: Take, index: int, numbering: clip_links.Numbering) -> _parts.Clip:
    clip = _parts.Clip(name=take.name, seconds=take.seconds, loop=take.loop)
    if action := take.action:
        linked, described = clip_links.read(action, numbering)
        clip.rate = action.oldbones.rate
        clip.attributes = settings.read(action, {}) | linked | {"number": (index,)}
        events = clips.events_of(action, stored.recall(action), take.start, take.fps)
        clip.events = [e for e in events if 0 <= e.time <= take.seconds + 1e-6] + described
    return clip


def _report_the_rest(gathering: Gathering, drawn: list[Object]) -> None:
    for item in gathering.scene_model.objects:
        if item.is_instancer:
            gathering.warnings.append(
                f'the instances of "{item.name}" are left out; make them real'
            )
        elif item not in drawn and item.type in (
            "LIGHT",
            "GPENCIL",
            "GREASEPENCIL",
            "CURVES",
            "VOLUME",
        ):
            gathering.warnings.append(f'"{item.name}" has no faces, and is left out')


def gather(gathering: Gathering) -> _parts.Model:
    scene_model = gathering.scene_model
    assembly = _Assembly(gathering)
    if not assembly.drawn and not any(item.pose for item in assembly.objects):
        raise Error("there is nothing to export: no visible object has faces")
    model = _parts.Model(name=without_number(scene_model.name), materials=assembly.read_rest())
    model.clips = assembly.read_clips()
    model.nodes = [] if assembly.flat else assembly.survey.skeleton.nodes
    model.meshes = [bodies.in_file(assembly.survey, body) for body in assembly.bodies]
    if scene_model.collection:
        model.attributes = settings.read(scene_model.collection, {})
    _report_the_rest(gathering, assembly.drawn)
    return model
