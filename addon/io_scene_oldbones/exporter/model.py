"""Reads a model from the scene, part by part, as Blender shows it.

A part is read directly where that gives the same result, and else the scene is evaluated. One that
is as it was imported takes its file's own values.
"""

from contextlib import ExitStack
from dataclasses import replace

import numpy as np
from bpy.types import Depsgraph

from oldbones import Error, _base_clips, _base_meshes, _core, _meshes, _parts, _sampling

from ..blender.overrides import temporarily
from ..blender.steps import Steps, as_part
from ..scene import growth, inherited_clips, registry, settings, stored, trees
from ..scene.models import SceneModel
from ..scene.names import without_number
from . import clip_sources, frame_handlers, pieces, tracks, unticked, warnings
from .animation import Animation
from .causes import Causes
from .clip_sources import ClipSpan
from .clips import ClipReader
from .contents import Contents, modifiers_of
from .context import ExportContext
from .evaluation import Evaluator
from .isolation import Isolation
from .materials import MaterialReader
from .motion import Motion
from .nodes import Hierarchy
from .pieces import Piece, PieceReader
from .placement import Placement


def _as_wanted(exporting: ExportContext, spans: list[ClipSpan]) -> list[ClipSpan]:
    scene, options, model = exporting.scene, exporting.options, exporting.scene_model
    spans = unticked.without_spans(exporting, spans)
    if options.every_frame:
        spans = clip_sources.frame_by_frame(spans, scene, options.rate)
    # The writer picks among an imported model's clips, since they may link to each other.
    return spans if model.is_imported else clip_sources.chosen(spans, options.clips)


class ModelReader:
    """A subclass reads a scene that follows another add-on's rules, by steps of its own."""

    contents_type = Contents
    hierarchy_type = Hierarchy
    causes_type = Causes
    piece_reader_type = PieceReader
    material_reader_type = MaterialReader

    def __init__(self, exporting: ExportContext, stack: ExitStack) -> None:
        self.exporting, self.stack, self.options = exporting, stack, exporting.options
        self.contents = self.contents_type(exporting)
        found = self.find_spans()
        self.spans, self.has_clips = _as_wanted(exporting, found), bool(found)
        model = exporting.scene_model
        is_plain = not model.record
        is_firm = exporting.bakes_frames or not (is_plain or model.is_imported)
        self.animation = Animation(self.contents.owners, self.spans, is_firm, is_plain)
        self._evaluator: Evaluator | None = None

    def find_spans(self) -> list[ClipSpan]:
        scene, model, contents = self.exporting.scene, self.exporting.scene_model, self.contents
        listed = contents.main if model.is_imported or not model.record else model.animated
        lead = clip_sources.Leader(listed, model.is_imported)
        spans = clip_sources.find(scene, contents.owners, self.options.clip_source, lead)
        return [clip_sources.whole_timeline(scene)] if not spans and contents.is_timed else spans

    @property
    def evaluator(self) -> Evaluator:
        """Returns the evaluator, which is started only if some part needs it."""
        if not self._evaluator:
            self._evaluator = Evaluator(self.animation, self.contents.blocks)
            self.stack.enter_context(self._evaluator.running())
        return self._evaluator

    def _is_as_it_lies(self) -> bool:
        """Tells whether all that is read at rest is the same on any frame and in any pose."""
        contents = self.contents
        return bool(contents.anchor) and not any(
            item.type not in ("MESH", "ARMATURE")
            or item in contents.instancers
            or contents.is_steered(item)
            or any(modifier.type != "ARMATURE" for modifier in modifiers_of(item))
            or any(not path.startswith("pose.bones[") for path in self.animation.keyed_paths(item))
            or (item.type == "MESH" and item.data.shape_keys and not item.data.oldbones.record)
            for item in contents.objects
        )

    def _at_rest(self, stack: ExitStack) -> Depsgraph | None:
        if self._is_as_it_lies():
            return None
        self.contents.note_drivers()
        frame = self.spans[0].start if self.spans and self.contents.is_timed else None
        return stack.enter_context(
            self.evaluator.at_rest("POSE" if self.is_posed else "REST", frame)
        )

    @property
    def is_posed(self) -> bool:
        """Tells whether its armatures' pose is its shape, as in a scene without clips."""
        return not (self.has_clips or self.contents.anchor)

    def _discover_later_instances(self, reader: PieceReader, changing: list[object]) -> Steps[None]:
        """Plays the clips for instances that are not there at rest, such as particles."""
        for span in self.spans if changing else ():
            times = _sampling.times_at_rate(span.seconds, self.options.rate or span.fps)
            with self.evaluator.playing(span), self.isolation.scene_of(changing) as scene:
                for frame in span.frames(times).tolist():
                    graph = self.evaluator.graph_at(frame, scene)
                    reader.instances.discover(graph, changing, self.placement.space_in(graph))
                    yield 0

    def read_rest(self) -> Steps[list[_parts.Material]]:
        exporting, contents = self.exporting, self.contents
        with ExitStack() as stack:
            graph = self._at_rest(stack)
            self.placement = Placement(contents, self.options.origin == "OBJECT", self.is_posed)
            self.hierarchy = self.hierarchy_type(
                exporting, contents, self.animation, self.placement
            )
            self.isolation = Isolation(self.hierarchy, self.stack)
            reader = self.piece_reader_type(self.hierarchy, self.stack)
            causes = self.causes_type(self.hierarchy)
            self.pieces = reader.read_objects(causes.classify)
            changing = causes.changing_instancers()
            if graph:
                graph.update()
                reader.instances.discover(graph, contents.instancers, self.placement.space)
        yield from self._discover_later_instances(reader, changing)
        placed = list(reader.instance_pieces(changing))
        shared = (each.scene_mesh for piece in placed for each in piece.instances.values())
        scene_meshes = [piece.scene_mesh for piece in self.pieces]
        scene_meshes += {id(each): each for each in shared}.values()
        self.materials = self.material_reader_type(exporting, scene_meshes)
        with ExitStack() as stack:
            if any(each.copy for each in scene_meshes):
                self._at_rest(stack)
            materials = self.materials.read()
        for piece in placed:
            pieces.join_instances(piece)
        # One that is empty at rest is only watched, in case it gains faces.
        empty = [piece for piece in self.pieces if _is_only_watched(piece)]
        self.pieces = [piece for piece in self.pieces if piece not in empty] + placed + empty
        self._bind_shapes()
        return materials

    def has_shape_weights(self, piece: Piece) -> bool:
        """Tells whether clips key the values of its shape keys."""
        return piece.has_keys

    def _bind_shapes(self) -> None:
        for index, piece in (
            row for row in enumerate(self.pieces) if self.has_shape_weights(row[1])
        ):
            found = tracks.shape_bindings(piece.item, piece.mesh, index, self.animation)
            for owner, bindings in found.items():
                self.hierarchy.bindings.setdefault(owner, {}).update(bindings)

    def _is_inherited(self, span: ClipSpan) -> bool:
        """Tells whether the game takes the clip from a supermodel that the base did not have."""
        action, owner = span.action, self.exporting.scene_model.animated
        is_loaded = self.options.inherits_clips and action and inherited_clips.is_noted(action)
        return bool(is_loaded and inherited_clips.is_unedited(action, owner))

    def clip_reader(self, meshes: list[_parts.Mesh]) -> ClipReader:
        bindings, spaces = self.hierarchy.bindings, self.hierarchy.spaces
        return ClipReader(
            self.exporting, self.animation, self.contents.main, bindings, spaces, meshes
        )

    def read_clips(self) -> Steps[list[_parts.Clip]]:
        hierarchy, meshes = self.hierarchy, [piece.mesh for piece in self.pieces]
        self.motion = motion = Motion(hierarchy, self.pieces, self.isolation)
        reader = self.clip_reader(meshes)
        clips, self.was_played = [], False
        spans = [span for span in self.spans if not self._is_inherited(span)]
        if spans and frame_handlers.are_foreign():
            motion.watch_handlers(max(spans, key=lambda s: s.end - s.start), self.evaluator)
        for index, span in enumerate(spans):
            clip, others = reader.read(span)
            if motion.needs_scene(span, clip):
                self.was_played = True
                steps = motion.add_to(clip, span, reader.base_of(span), self.evaluator)
                yield from as_part(steps, index, len(spans))
            else:
                warnings.report_unused(self.exporting, span, others, hierarchy.left_out)
                yield index / len(spans)
            clips.append(clip)
        motion.frames.finish()
        self.new_tracks = reader.new_tracks + motion.new_tracks
        pairs = list(zip(spans, clips, strict=True))
        warnings.report_markers(self.exporting, pairs)
        return [clip for span, clip in pairs if clip.tracks or not span.is_guess]

    def _in_file_space(self, piece: Piece, by_origin: dict[int, int]) -> _parts.Mesh:
        exporting, skeleton, scene_mesh = self.exporting, self.hierarchy.skeleton, piece.scene_mesh
        mesh, unedited = scene_mesh.mesh, scene_mesh.unedited
        matrix = np.array(skeleton.matrix(mesh.node).inverted_safe() @ piece.rest)
        slack = np.full(4, 1e-4 if skeleton.nodes else 1e-7)
        slack[3] = max(slack[3], skeleton.rounding(mesh.node))
        is_unmoved = (abs(matrix - np.identity(4)) <= slack).all()
        if not (is_unmoved and exporting.same_unit):
            unedited = _base_meshes.Unedited()
        matrix = np.identity(4) if is_unmoved and scene_mesh.base else matrix
        mesh = _base_meshes.restored(
            mesh,
            scene_mesh.base,
            unedited,
            matrix,
            exporting.unit,
            by_origin,
            not exporting.bakes_frames,
        )
        mesh.attributes |= self.options.mesh_attributes(piece.item)
        if piece.is_unmerged and any(layer.name == "smoothing" for layer in mesh.layers):
            # Blender's normals have a seam where the mirror was kept from merging.
            mesh.layers = [layer for layer in mesh.layers if layer.name != "normal"]
        return _meshes.without_doubles(mesh) if self.loses_doubles(piece) else mesh

    def loses_doubles(self, piece: Piece) -> bool:
        return _is_split_for_nothing(piece)

    def _described(self) -> _parts.Model:
        exporting, scene_model = self.exporting, self.exporting.scene_model
        model = replace(exporting.base_model, name=without_number(scene_model.name))
        if kind := registry.kind_of(scene_model.record):
            model.attributes = dict(kind.attributes)
        if scene_model.collection:
            model.attributes = settings.read(scene_model.collection, model.attributes)
        if scene_model.is_imported:
            model.name = exporting.name_of(scene_model.collection)
        return model

    def _has_new_parts(self, model: _parts.Model) -> bool:
        """Tells whether an imported model has gained something that its writer can't take."""
        if self.exporting.bakes_frames:
            is_one_mesh = len(model.meshes) == 1 and not model.nodes
            is_listed = all(span.is_whole_action for span in self.spans)
            return self.materials.needs_atlas or self.was_played or not (is_one_mesh and is_listed)
        shown = [np.unique(mesh.face_materials).astype(int).tolist() for mesh in model.meshes]
        materials = [model.materials[index] for own in shown for index in own]
        parts = [*model.nodes, *model.meshes, *model.clips, *materials]
        is_new = any(part.origin == _parts.NONE for part in parts)
        return is_new or self.was_played or any(len(own) > 1 for own in shown)

    def _name_new_frames(self, model: _parts.Model) -> None:
        """A clip that the sidebar added may have been renamed since its shape keys were made."""
        if self.exporting.scene_model.has_only_vertex_frames:
            added = {s.name for s in self.spans if s.action and s.action.oldbones.record}
            for clip in (c for c in model.clips if c.origin == _parts.NONE and c.name in added):
                _base_clips.name_new_frames(model, clip)

    def _fitted(self, model: _parts.Model) -> _parts.Model:
        """Has the game's hook do to the new parts what its format needs."""
        exporting = self.exporting
        assert exporting.path
        document = _parts.Document(
            format=self.options.format, models=[model], images=exporting.images
        )
        handle, said = _core.fit_new_parts(
            _core.to_handle(document), exporting.path.name, self.options.for_writer
        )
        document = _core.to_parts(handle)
        exporting.warnings += said
        exporting.images[:] = document.images
        if exporting.bakes_frames:
            _base_meshes.keep_baked_frames(document.models[0], exporting.base_model)
        return document.models[0]

    def read(self) -> Steps[_parts.Model]:
        exporting = self.exporting
        model = self._described()
        model.materials = yield from self.read_rest()
        if not (self.pieces or self.hierarchy.joints or exporting.scene_model.is_imported):
            raise Error("there is nothing to export: no visible object has faces")
        model.clips = yield from self.read_clips()
        model.nodes = self.hierarchy.skeleton.nodes
        shown = [piece for piece in self.pieces if not _is_only_watched(piece)]
        by_origin = {node.origin: index for index, node in enumerate(model.nodes)}
        model.meshes = [self._in_file_space(piece, by_origin) for piece in shown]
        unticked.drop_frames(exporting, shown, model)
        _base_clips.note_frame_names(model, exporting.base_model)
        self._name_new_frames(model)
        if finish := exporting.game.finish_export:
            finish(self.hierarchy, [piece.scene_mesh for piece in shown], model)
        if exporting.target and exporting.target.sparse_keys:
            _sampling.drop_needless_keys(model, self.new_tracks, exporting.metres_per_unit)
        warnings.report(exporting, self.contents, model.clips)
        can_fit = (
            exporting.base
            and exporting.holds_frames
            and not (exporting.is_foreign or model.is_companion or exporting.has_surfaces)
        )
        return self._fitted(model) if can_fit and self._has_new_parts(model) else model


def _is_only_watched(piece: Piece) -> bool:
    return bool(piece.cause) and not len(piece.mesh.corners)


def _is_split_for_nothing(piece: Piece) -> bool:
    """Tells whether its doubles can go, as they are not what makes its edges sharp."""
    layers = {layer.name: layer for layer in piece.mesh.layers}
    is_flat = "smoothing" in layers and not layers["smoothing"].values.any()
    is_imported = piece.item.type == "MESH" and piece.item.data.oldbones.record
    splits = any(modifier.type == "EDGE_SPLIT" for modifier in modifiers_of(piece.item))
    is_meaningless = ("normal" in layers or is_flat) and not (is_imported or splits)
    return is_meaningless or piece.is_unmerged


def _stop_previews(model: SceneModel, stack: ExitStack) -> None:
    """Takes off what only shows how the game moves it about.

    An imported model needs none of this, since its space goes wherever its armature does.
    """
    for constraint in (each for item in model.objects for each in item.constraints):
        if constraint.name.startswith(stored.DISPLAY_PREFIX):
            stack.enter_context(temporarily(constraint, mute=True))
    stack.enter_context(registry.game_of(model.format).without_previews(model))


def read(exporting: ExportContext) -> Steps[_parts.Model]:
    warnings.require_whole(exporting)
    growth.follow_all(exporting.scene, exporting.scene_model)
    with ExitStack() as stack:
        model = exporting.scene_model
        if model.record and not model.is_imported:
            _stop_previews(model, stack)
        reader = trees.reader_of(model) or ModelReader
        return (yield from reader(exporting, stack).read())
