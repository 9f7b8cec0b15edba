"""What the steps of an export share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from bpy.types import Bone, Image, Material, Node, Object, Palette, Scene

from oldbones import _core, _parts
from oldbones._formats import FORMATS

from ..scene import models, skeleton, sources, stored
from ..scene.models import SceneModel
from ..scene.names import name_of
from . import controls

_Part = TypeVar("_Part")


def steps(seconds: float, rate: float) -> _parts.Array:
    """So many times a second, and the end."""
    return np.append(np.arange(math.ceil(seconds * rate - 0.01)) / rate, seconds)


@dataclass(frozen=True, kw_only=True)
class Options:
    format: str = ""
    units: str = "MODEL"
    metres_per_unit: float = 0
    fresh: bool = False
    #: Whose pixels the writer gets.
    pictures: Literal["ALL", "CHANGED", "NONE"] = "NONE"
    #: Whether a material with no path of its own goes by the name of its picture.
    names_pictures: bool = False
    #: Whether that name has the extension of the file that the picture was imported from.
    names_extensions: bool = False
    #: Without this the model still names its pictures, but none is written.
    writes_pictures: bool = True
    #: Where else to look for files that the writer reads.
    search: tuple[Path, ...] = ()
    #: The vertex groups that are no bones, but layers of the mesh.
    weight_layers: tuple[str, ...] = ()
    #: Whether the writer takes quads.
    quads: bool = False
    #: Which meshes may have vertex frames.
    frames: Literal["ALL", "SOME", "NONE"] = "NONE"
    #: Whether shape keys that no clip moves are exported too.
    keeps_shape_keys: bool = False
    #: Whether empties are nodes.
    empties: bool = False
    #: The times to evaluate a clip at, from its seconds and its frames a second.
    moments: Callable[[float, float], _parts.Array] = steps
    #: Whether the format gains by having fewer keys.
    reduces: bool = False

    clip_source: str = "ACTIONS"
    #: The names of the only clips, in their order.
    clips: tuple[str, ...] = ()
    deform_only: bool = False
    forward: str = "MODEL"
    origin: str = "WORLD"
    for_writer: _parts.Attributes = field(default_factory=dict)


def _scale(options: Options, record: stored.Record, source: float) -> tuple[float, float]:
    """Blender units, and metres, in one of the document's. The core scales from there."""
    target = FORMATS[options.format].metres_per_unit if options.format else source
    if options.units == "FILE":
        return 1.0, target
    if options.metres_per_unit:
        return options.metres_per_unit, target
    if options.units == "MODEL" and record:
        return float(record["unit"]), source
    return target, target


class Base:
    """The file that a model came from, read again."""

    def __init__(self, block: Palette) -> None:
        self.block = block
        self.source = sources.source_of(block)
        self.handle = self.source.read()[0]
        self.document = _core.unpack(self.handle)


class Gathering:
    """One model on its way out. Those of one file share their lists with the first."""

    def __init__(
        self,
        scene: Scene,
        scene_model: SceneModel,
        options: Options,
        folder: Path | None = None,
        first: "Gathering | None" = None,
    ) -> None:
        self.scene = scene
        self.scene_model = scene_model
        self.options = options
        self.folder = folder
        source = scene_model.source
        self.base: Base | None = first.base if first else Base(source) if source else None
        self.warnings: list[str] = first.warnings if first else []
        #: The base's come first, for the models that stay as they were.
        self.images: list[_parts.Image] = (
            first.images if first else list(self.base.document.images if self.base else ())
        )
        self.image_places: dict[Image, int | None] = first.image_places if first else {}
        #: The files of unchanged pictures, by the paths that name them.
        self.copies: dict[str, _parts.Copy] = first.copies if first else {}
        #: The images that were imported from files of their own.
        self.picture_files: dict[Image, None] = first.picture_files if first else {}

        #: Models may share their materials, and searching one's nodes takes long.
        self.picture_nodes: dict[Material, list[Node]] = first.picture_nodes if first else {}
        self.strays: dict[Object, list[Object]] = first.strays if first else models.strays()

        record = scene_model.record
        own = base_part(self.base.document.models, record) if self.base else None
        self.base_model = own or _parts.Model(name="", wraps=record.get("wraps", False))
        self.model_id: str = record["model"] if self.base else "none"
        source_unit = self.base.document.metres_per_unit if self.base else 1.0
        self.unit, self.metres_per_unit = _scale(options, record, source_unit)
        #: Whether a fingerprint that still matches means the base's values.
        self.same_unit = self.unit == record.get("unit")
        #: Whether it goes to another game than it came from.
        self.is_foreign = bool(options.format) and (
            not record or FORMATS[record["format"]].game != FORMATS[options.format].game
        )
        if self.is_foreign and options.pictures == "CHANGED":
            self.options = replace(options, pictures="ALL")

    @cached_property
    def left_out(self) -> set[Bone]:
        rig = self.scene_model.rig
        steered = rig and self.options.deform_only
        return controls.control_bones(rig, self.scene_model.objects) if steered else set()

    @cached_property
    def skeleton(self) -> skeleton.Skeleton:
        return skeleton.read(
            self.scene_model.rig, self.unit, self.model_id, self.base_model.nodes, self.left_out
        )

    @cached_property
    def nodes_by_name(self) -> dict[str, int]:
        return {bone.name: index for index, bone in enumerate(self.skeleton.bones)}

    @cached_property
    def nodes_by_origin(self) -> dict[int, int]:
        return {node.origin: index for index, node in enumerate(self.skeleton.nodes)}

    def recall(self, block: Any) -> stored.Record:
        return stored.recall(block, self.model_id)

    def name_of(self, block: Any) -> str:
        return name_of(block, self.recall(block))


def base_part(parts: list[_Part], record: stored.Record) -> _Part | None:
    origin: int = record.get("origin", _parts.NONE)
    return parts[origin] if 0 <= origin < len(parts) else None
