"""Reads a Neverblender model by the steps of any export, with that add-on's rules in each."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import FCurve, Modifier, Object

from oldbones import _parts

from ....blender.overrides import temporarily
from ....blender.steps import Steps
from ....exporter.clip_sources import ClipSpan
from ....exporter.clips import ClipReader
from ....exporter.contents import MOVING_PATHS
from ....exporter.context import ExportContext
from ....exporter.model import ModelReader
from ....exporter.pieces import Piece
from ....scene import actions, models, scope, trees
from ....scene.names import without_number
from . import clips, samples, settings, values
from .keys import Keys
from .materials import TreeMaterialReader
from .meshes import TreeCauses, TreePieceReader
from .nodes import TreeContents, TreeHierarchy, is_for_nwn


def _is_ignored(item: Object, modifier: Modifier, exporting: ExportContext) -> bool:
    """Tells whether the modifier only shows in Blender what the file says in another way."""
    if modifier.type == "PARTICLE_SYSTEM":
        return values.type_of(item) == "emitter"
    # Where every frame is stored whole, Blender may have to show the skin's shapes.
    if modifier.type == "ARMATURE" and not exporting.bakes_frames:
        names = {values.node_name(each).lower() for each in exporting.scene_model.objects}
        groups = (without_number(group.name).lower() for group in item.vertex_groups)
        return values.type_of(item) == "skin" and not names.isdisjoint(groups)
    # Blender 4.1 adds this to an older file's meshes, whose angle made no smoothing groups.
    is_added = modifier.type == "NODES" and without_number(modifier.name) == "Auto Smooth"
    return is_added and is_for_nwn(exporting)


def _set_scene_up(exporting: ExportContext, stack: ExitStack) -> None:
    for item in exporting.scene_model.objects:
        # Blender evaluates no object that is disabled.
        stack.enter_context(temporarily(item, hide_viewport=False))
        for modifier in (m for m in item.modifiers if _is_ignored(item, m, exporting)):
            stack.enter_context(temporarily(modifier, show_viewport=False))


def _set_options_up(exporting: ExportContext, has_supermodel: bool) -> None:
    options = exporting.options
    if options.units == "MODEL" and not options.metres_per_unit:
        exporting.unit *= models.metres_per_blender_unit(exporting.scene)
    if options.forward == "MODEL":
        options = replace(options, forward="Y")
    if is_for_nwn(exporting):
        options = replace(options, textures="NONE", inherits_clips=has_supermodel)
    exporting.options = options


class _ClipReader(ClipReader):
    """Adds the keys of objects and settings to those of bones and relative shape keys."""

    def __init__(self, reader: "SceneReader", *arguments: Any) -> None:
        super().__init__(*arguments)
        hierarchy = reader.hierarchy
        self._tracks = clips.TrackReader(hierarchy)
        self._samplers = [
            samples.Sampler(piece, index, hierarchy.uv_samples.get(piece.item, {}))
            for index, piece in enumerate(reader.pieces)
            if values.type_of(piece.item) == "animmesh" and not (piece.cause or piece.instances)
        ]

    def read(self, span: ClipSpan) -> tuple[_parts.Clip, list[FCurve]]:
        clip, others = super().read(span)
        clip.tracks += self._tracks.tracks_in(span)
        for sampler in self._samplers:
            sampler.add_to(clip, span, self.animation)
        if not is_for_nwn(self.exporting):
            clip.attributes = {
                name: v for name, v in clip.attributes.items() if name not in span.attributes
            }
        return clip, others


class SceneReader(ModelReader):
    contents_type = TreeContents
    hierarchy_type = TreeHierarchy
    causes_type = TreeCauses
    piece_reader_type = TreePieceReader
    material_reader_type = TreeMaterialReader
    contents: TreeContents
    hierarchy: TreeHierarchy

    def __init__(self, exporting: ExportContext, stack: ExitStack) -> None:
        self.attributes = settings.of_model(exporting.scene_model.objects[0])
        _set_options_up(exporting, bool(self.attributes["supermodel"]))
        _set_scene_up(exporting, stack)
        super().__init__(exporting, stack)

    @property
    def is_posed(self) -> bool:
        return False

    def find_spans(self) -> list[ClipSpan]:
        exporting, root = self.exporting, self.contents.root
        is_listed = bool(values.of(root).rows("animList"))
        if self.options.clip_source != "ACTIONS" or not (is_listed or is_for_nwn(exporting)):
            return super().find_spans()
        if not is_listed and (keyed := next(filter(actions.active, self.contents.owners), None)):
            exporting.warnings.append(
                f'"{keyed.name}" has keys, but Neverblender\'s list of animations is empty, '
                "so there are no clips; fill the list, or take Clips From NLA Strips or Markers"
            )
        return clips.listed_spans(self.contents, exporting.scene)

    def clip_reader(self, meshes: list[_parts.Mesh]) -> ClipReader:
        hierarchy = self.hierarchy
        arguments = (
            self.exporting,
            self.animation,
            None,
            hierarchy.bindings,
            hierarchy.spaces,
            meshes,
        )
        return _ClipReader(self, *arguments)

    def has_shape_weights(self, piece: Piece) -> bool:
        return piece.has_keys and not samples.has_shapes(piece.item)

    def loses_doubles(self, piece: Piece) -> bool:
        return piece.is_unmerged if is_for_nwn(self.exporting) else super().loses_doubles(piece)

    def _described(self) -> _parts.Model:
        model = super()._described()
        model.name = self.contents.names[self.contents.root]
        model.attributes = self.attributes if is_for_nwn(self.exporting) else {}
        return model

    def _report_stray(self) -> None:
        """Warns of the active object, which the artist may have meant to export."""
        item = bpy.context.view_layer.objects.active
        is_stray = item and item.type in scope.GEOMETRY and item not in self.contents.objects
        if is_stray and not (trees.active(bpy.context) or models.is_in_model(item)):
            self.exporting.warnings.append(
                f'"{item.name}" is not below the root "{self.contents.root.name}", and is left '
                "out; parent it to the root, or export the Selection"
            )

    def _report_moving_root(self) -> None:
        root = self.contents.root
        for span in self.spans:
            curves = self.animation.curves(span.action_of(root), root)
            moving = (rows for path, rows in curves.items() if path.startswith(MOVING_PATHS))
            found = (Keys.of(rows, (0,) * 4).between(span.start, span.end) for rows in moving)
            if any((each.values != each.values[:1]).any() for each in found):
                self.exporting.warnings.append(
                    f'clip "{span.name}" moves the root "{root.name}", whose keys are left out; '
                    "key an Empty between it and its children"
                )

    def read(self) -> Steps[_parts.Model]:
        self._report_stray()
        self._report_moving_root()
        model = yield from super().read()
        if is_for_nwn(self.exporting) and not any(self.hierarchy.skeleton.bones):
            model.attributes = model.attributes | {"is_fitted": (1,)}
        return model
