"""Adds Neverwinter Nights."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bpy.types import Object

from ...scene.registry import ExportTarget, Game
from . import (
    events,
    export,
    finding,
    joints,
    kinds,
    neverblender,
    nodes,
    panels,
    previews,
    properties,
    repairs,
    standard_clips,
    supermodels,
    textures,
)
from .export import EXPORT_SCENE_OT_oldbones_nwn
from .walkmeshes import tools as walkmesh_tools

if TYPE_CHECKING:
    from oldbones import _parts

    from ...exporter.meshes import SceneMesh
    from ...exporter.nodes import Hierarchy


def _is_undrawn(item: Object) -> bool:
    return nodes.display.is_undrawn(item) or bool(finding.holder_of(item))


def _finish_export(
    hierarchy: "Hierarchy", meshes: Sequence["SceneMesh"], model: "_parts.Model"
) -> None:
    joints.mark_bones(hierarchy.skeleton, model)
    nodes.finish_export(hierarchy, meshes, model)


GAME = Game(
    name="nwn",
    modules=(
        properties,
        export,
        previews,
        events,
        panels,
        kinds,
        supermodels,
        walkmesh_tools,
        *nodes.MODULES,
        *textures.MODULES,
        standard_clips,
    ),
    pointers=(*properties.POINTERS, *nodes.POINTERS, *textures.POINTERS, *standard_clips.POINTERS),
    targets={
        "nwn-ascii": ExportTarget(
            EXPORT_SCENE_OT_oldbones_nwn, "Neverwinter Nights", {"encoding": "ASCII"}
        ),
        "nwn-binary": ExportTarget(EXPORT_SCENE_OT_oldbones_nwn, chosen={"encoding": "BINARY"}),
    },
    kinds=kinds.KINDS,
    is_undrawn=_is_undrawn,
    can_be_event=lambda _: True,
    is_tree=neverblender.is_model,
    tree_reader=neverblender.reader,
    build_materials=textures.build_materials,
    read_textures=textures.read_textures,
    gltf_options=export.gltf_options,
    gltf_attributes=textures.gltf_attributes,
    finish_import=nodes.finish_import,
    finish_export=_finish_export,
    standard_clips=standard_clips.of_model,
    repairs=repairs.REPAIRS,
)
