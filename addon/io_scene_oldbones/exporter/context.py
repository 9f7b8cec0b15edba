"""Holds an export's options, and what its steps share."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from bpy.types import Bone, Image, Material, Node, Object, Palette, Scene

from oldbones import _core, _parts, _sampling
from oldbones._formats import FORMATS

from ..scene import models, skeleton, sources, stored
from ..scene.models import SceneModel
from ..scene.names import name_of
from . import controls

_Part = TypeVar("_Part")


@dataclass(frozen=True, kw_only=True)
class Options:
    #: Without one, the scene is read only to edit its clips.
    format: str = ""
    units: str = "MODEL"
    metres_per_unit: float = 0
    fresh: bool = False
    #: This says whose pixels the writer gets.
    textures: Literal["ALL", "CHANGED", "NONE"] = "NONE"
    #: With this, a material that has no path of its own goes by the name of its image.
    names_textures: bool = False
    #: With this, that name has the extension of the file that the image was imported from.
    names_extensions: bool = False
    #: Without this the model still names its textures, but none is written.
    writes_textures: bool = True
    #: This says where else to look for files that the writer reads.
    search: tuple[Path, ...] = ()
    #: These are the vertex groups that are no bones, but layers of the mesh.
    weight_layers: tuple[str, ...] = ()
    #: This says whether shape keys that no clip moves are exported too.
    keeps_shape_keys: bool = False
    #: This says whether empties are nodes.
    empties: bool = False
    #: It returns the times at which to evaluate a clip, from its seconds and frames a second.
    sample_times: Callable[[float, float], _parts.Array] = _sampling.times_at_rate

    clip_source: str = "ACTIONS"
    #: These are the names of the only clips, in their order.
    clips: tuple[str, ...] = ()
    deform_only: bool = False
    forward: str = "MODEL"
    origin: str = "WORLD"
    for_writer: _parts.Attributes = field(default_factory=dict)


def _scale(options: Options, record: stored.ModelRecord, source: float) -> tuple[float, float]:
    """Returns how many of Blender's units, and how many metres, a unit of the document is."""
    target = FORMATS[options.format].metres_per_unit if options.format else source
    if options.units == "FILE":
        return 1.0, target
    if options.metres_per_unit:
        return options.metres_per_unit, target
    if options.units == "MODEL" and record:
        return float(record["unit"]), source
    return target, target


class Base:
    """Holds the file that a model came from, read again."""

    def __init__(self, block: Palette) -> None:
        self.block = block
        self.source = sources.source_of(block)
        self.handle = self.source.read()[0]
        self.document = _core.to_parts(self.handle)


class ExportContext:
    """Holds what the steps of one model's export share. A file's models share their lists."""

    def __init__(
        self,
        scene: Scene,
        scene_model: SceneModel,
        options: Options,
        folder: Path | None = None,
        first: "ExportContext | None" = None,
    ) -> None:
        self.scene = scene
        self.scene_model = scene_model
        self.options, self.target = options, FORMATS.get(options.format)
        self.folder = folder
        source = scene_model.source
        self.base: Base | None = first.base if first else Base(source) if source else None
        self.warnings: list[str] = first.warnings if first else []
        #: The base's come first, for the models that stay as they were.
        self.images: list[_parts.Image] = (
            first.images if first else list(self.base.document.images if self.base else ())
        )
        self.image_indices: dict[Image, int | None] = first.image_indices if first else {}
        #: This has the files of unchanged images, by the paths that name them.
        self.copies: dict[str, _parts.Copy] = first.copies if first else {}
        #: These are the images that were imported from files of their own.
        self.file_images: dict[Image, None] = first.file_images if first else {}

        #: Models may share their materials, and searching one's nodes takes long.
        self.image_nodes: dict[Material, list[Node]] = first.image_nodes if first else {}
        self.meshes_outside: dict[Object, list[Object]] = (
            first.meshes_outside if first else models.meshes_outside()
        )

        record = scene_model.record
        own = base_part(self.base.document.models, record) if self.base else None
        self.base_model = own or _parts.Model(name="", wraps=record.get("wraps", False))
        self.model_id: str = scene_model.id if self.base else "none"
        source_unit = self.base.document.metres_per_unit if self.base else 1.0
        self.unit, self.metres_per_unit = _scale(options, record, source_unit)
        #: This says whether a fingerprint that still matches means the base's values.
        self.same_unit = self.unit == record.get("unit")
        #: This says whether it goes to another game than it came from.
        self.is_foreign = self.target is not None and scene_model.game != self.target.game
        if self.is_foreign and options.textures == "CHANGED":
            self.options = replace(options, textures="ALL")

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

    def for_model(self, model: SceneModel) -> "ExportContext":
        """Returns the context of a model of the same file."""
        is_own = model is self.scene_model
        return self if is_own else ExportContext(self.scene, model, self.options, self.folder, self)

    def recall(self, block: Any) -> stored.PartRecord:
        return stored.recall(block, self.model_id)

    def name_of(self, block: Any) -> str:
        return name_of(block, self.recall(block))


def base_part(parts: list[_Part], record: stored.PartRecord) -> _Part | None:
    origin: int = record.get("origin", _parts.NONE)
    return parts[origin] if 0 <= origin < len(parts) else None
