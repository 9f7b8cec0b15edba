"""Builds a model from any objects, as Blender shows them.

F-curves are read where they tell the motion. The scene is evaluated only for the rest.
"""

from contextlib import nullcontext

import bpy
from bpy.types import ID, Object
from mathutils import Matrix

from oldbones import Error, _parts, _sampling
from oldbones._formats import FORMATS
from oldbones._parts import Channel

from ...blender import data_paths
from ...blender.hierarchy import parents_first
from ...blender.overrides import posing
from ...scene import clip_links, settings, stored
from ...scene.names import without_number
from ...scene.skeleton import Skeleton
from .. import clip_sources, clips, controls, materials, tracks
from ..clip_sources import ClipSpan
from ..context import ExportContext
from ..evaluation import Evaluator, Recorder, keyed_channels
from . import geometry
from .nodes import Hierarchy

_UNDRAWN = ("LIGHT", "GPENCIL", "GREASEPENCIL", "CURVES", "VOLUME")
_GEOMETRY = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def _has_faces(item: Object) -> bool:
    if item.type not in _GEOMETRY:
        return False
    if item.type == "MESH" and not item.modifiers:
        return bool(item.data.polygons)
    evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    data = evaluated.to_mesh()
    found = bool(data and data.polygons)
    evaluated.to_mesh_clear()
    return found


def _with_dependencies(objects: list[Object]) -> list[Object]:
    """Returns the objects with their armatures and parents, parents first."""
    rigs = (m.object for item in objects for m in item.modifiers if m.type == "ARMATURE")
    return parents_first((*filter(None, rigs), *objects))


def _is_layered(span: ClipSpan, owners: list[ID]) -> bool:
    """Tells whether more than each data-block's one Action plays."""
    return not span.is_straight or (
        span.playing is None
        and any(
            data.action_influence < 1 or (data.use_nla and any(not t.mute for t in data.nla_tracks))
            for data in filter(None, (owner.animation_data for owner in owners))
        )
    )


class _ModelReader:
    def __init__(self, exporting: ExportContext) -> None:
        self.exporting, self.options = exporting, exporting.options
        self.vertex_frames = FORMATS[self.options.format].vertex_frames
        chosen = exporting.scene_model.objects
        self.drawn = [item for item in chosen if _has_faces(item)]
        self.objects = _with_dependencies(chosen)
        holders = [*self.objects, *(b for o in self.objects if o.pose for b in o.pose.bones)]
        aimed_at = [item for holder in holders for item, _ in controls.targets_of(holder)]
        self.owners = clip_sources.owners_of([*self.objects, *aimed_at])
        self.spans = clip_sources.find(
            exporting.scene, self.owners, self.options.clip_source, self.options.clips
        )
        self.layered = any(_is_layered(span, self.owners) for span in self.spans)

    def _hierarchy(self) -> Hierarchy:
        first = self.objects[0].matrix_world.translation
        centred = self.options.origin == "OBJECT" or self.exporting.base
        space = Matrix.Translation(-first) if centred else Matrix()
        rests = {}
        for item in self.objects:
            rest = space @ item.matrix_world
            # One that a clip scales away may be so just now.
            rests[item] = rest if rest.determinant() else Matrix.Translation(rest.translation)
        keyed = keyed_channels(self.owners, self.spans)
        hierarchy = Hierarchy(self.options, Skeleton(self.exporting.unit), space, rests, keyed)
        hierarchy.add_all(self.objects, set(self.drawn))
        for joint in hierarchy.joints:
            joint.evaluated = joint.evaluated or self.layered
        return hierarchy

    def _choose_baked(self) -> None:
        """Chooses the meshes whose vertices are evaluated at every moment."""
        for own_mesh in (own_mesh for own_mesh in self.meshes if own_mesh.morphs and self.layered):
            own_mesh.morphs, own_mesh.deformed_by = False, "its shape keys"
        deformed = [own_mesh for own_mesh in self.meshes if own_mesh.deformed_by and self.spans]
        self.bakes_all = self.vertex_frames == "ALL" and bool(
            deformed or any(joint.evaluated for joint in self.hierarchy.joints)
        )
        if self.bakes_all:
            # The scene is evaluated anyway, and its vertices are then exact.
            self.sampled = self.meshes
            for own_mesh in self.meshes:
                own_mesh.node, own_mesh.rig, own_mesh.morphs = _parts.NONE, None, False
            return
        self.sampled = [b for b in deformed if self.vertex_frames == "SOME" and not b.rig]
        for own_mesh in (own_mesh for own_mesh in deformed if own_mesh not in self.sampled):
            self.exporting.warnings.append(
                f"the format can't follow what {own_mesh.deformed_by} does to "
                f'"{own_mesh.item.name}" as it moves'
            )

    def _can_keep_keys(self, own_mesh: geometry.OwnMesh) -> bool:
        item = own_mesh.item
        if item.type != "MESH" or not item.data.shape_keys:
            return False
        if any(each.show_viewport and each.type != "ARMATURE" for each in item.modifiers):
            self.exporting.warnings.append(
                f'"{item.name}" has modifiers, so only the mix of its shape keys is exported'
            )
            return False
        return True

    def read_rest(self) -> list[_parts.Material]:
        parts, slots = materials.read_all(self.exporting, self.drawn, True)
        with posing(self.objects, "REST" if self.spans else "POSE") as graph:
            self.hierarchy = self._hierarchy()
            self.meshes = [geometry.classify(self.hierarchy, item) for item in self.drawn]
            self._choose_baked()
            for own_mesh in self.meshes:
                # With no clips, the shape keys of a single mesh are its frames.
                alone = not self.spans and len(self.drawn) == 1 and self.vertex_frames == "ALL"
                plain = own_mesh.item.type == "MESH" and not own_mesh.item.modifiers
                keys = own_mesh.morphs or (alone and plain and bool(own_mesh.item.data.shape_keys))
                keys = keys or (self.options.keeps_shape_keys and self._can_keep_keys(own_mesh))
                geometry.read(self.exporting, self.hierarchy, own_mesh, graph, slots, keys)
        return parts

    def _bindings(self) -> dict[ID, dict[str, tracks.Binding]]:
        joints = self.hierarchy.joints
        found = {
            owner: {
                p: b
                for p, b in own.items()
                if not (self.bakes_all or joints[b.target.target].evaluated)
            }
            for owner, own in self.hierarchy.bindings.items()
        }
        for index, own_mesh in enumerate(self.meshes):
            keys = own_mesh.item.data.shape_keys if own_mesh.morphs else None
            for number, block in enumerate(keys.key_blocks[1:] if keys else ()):
                target = _parts.CurveSet(
                    channel=Channel.WEIGHT, target=index, frame=number, width=1
                )
                binding = tracks.Binding(target, (0,), "", False)
                found.setdefault(keys, {})[data_paths.shape_path(block.name)] = binding
        return found

    def _read_curves(self, span: ClipSpan) -> list[_parts.Track]:
        spaces = _parts.BoneSpaces(fps=span.fps, bones=self.hierarchy.bones)
        found = []
        for owner, bindings in self.bindings.items():
            if action := span.action_of(owner):
                keyed, _ = tracks.keyed_by(action, owner, bindings)
                found += tracks.fit(keyed, spaces, span.start, span.end)
        return found

    def _evaluate(
        self, evaluator: Evaluator, span: ClipSpan, nodes: list[int]
    ) -> list[_parts.Track]:
        times = self.options.sample_times(span.seconds, span.fps)
        recorder = Recorder(self.hierarchy.skeleton, self.hierarchy.joints, self.hierarchy.space)
        with evaluator.play(span, times) as graphs:
            for graph in graphs:
                if nodes:
                    recorder.note(graph)
                for own_mesh in self.sampled:
                    geometry.note_shape(self.hierarchy, own_mesh, graph, self.bakes_all)
        return recorder.tracks(times, nodes, self.exporting.warnings) + [
            _sampling.track_of_frames(self.meshes.index(each), times, len(each.shapes))
            for each in self.sampled
        ]

    def read_clips(self) -> list[_parts.Clip]:
        self.bindings = self._bindings()
        joints = [] if self.bakes_all else self.hierarchy.joints
        nodes = [index for index, joint in enumerate(joints) if joint.evaluated]
        evaluator = (
            Evaluator(self.owners, self.spans) if self.spans and (nodes or self.sampled) else None
        )
        numbers = {span.action: index for index, span in enumerate(self.spans) if span.action}
        found = []
        with evaluator.running() if evaluator else nullcontext():
            for index, span in enumerate(self.spans):
                clip = _described(span, index, clip_links.Numbering(numbers))
                clip.tracks = self._read_curves(span)
                clip.tracks += self._evaluate(evaluator, span, nodes) if evaluator else []
                found.append(clip)
        return found


def _described(span: ClipSpan, index: int, numbering: clip_links.Numbering) -> _parts.Clip:
    clip = _parts.Clip(name=span.name, seconds=span.seconds, loop=span.loop)
    if action := span.action:
        linked, described = clip_links.read(action, numbering)
        clip.rate = action.oldbones.rate
        clip.attributes = settings.read(action, {}) | linked | {"number": (index,)}
        events = clips.events_of(action, stored.clip_record(action), span.start, span.fps)
        clip.events = [e for e in events if 0 <= e.time <= span.seconds + 1e-6] + described
    return clip


def _report_left_out(exporting: ExportContext, drawn: list[Object]) -> None:
    for item in exporting.scene_model.objects:
        if item.is_instancer:
            exporting.warnings.append(
                f'the instances of "{item.name}" are left out; make them real'
            )
        elif item not in drawn and item.type in _UNDRAWN:
            exporting.warnings.append(f'"{item.name}" has no faces, and is left out')


def read(exporting: ExportContext) -> _parts.Model:
    scene_model = exporting.scene_model
    reader = _ModelReader(exporting)
    if not reader.drawn and not any(item.pose for item in reader.objects):
        raise Error("there is nothing to export: no visible object has faces")
    model = _parts.Model(name=without_number(scene_model.name), materials=reader.read_rest())
    model.clips = reader.read_clips()
    model.nodes = [] if reader.bakes_all else reader.hierarchy.skeleton.nodes
    model.meshes = [geometry.in_file(reader.hierarchy, own_mesh) for own_mesh in reader.meshes]
    if scene_model.collection:
        model.attributes = settings.read(scene_model.collection, {})
    _report_left_out(exporting, reader.drawn)
    return model
