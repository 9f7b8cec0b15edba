"""What the steps of an export share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from bpy.types import Image, Palette, Scene

from oldbones import _core, _parts

from .. import skeleton, stored
from ..models import SceneModel

_Part = TypeVar("_Part")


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
    #: Whether unchanged pictures are copied beside the target.
    copy_pictures: bool = False
    #: Where else to look for files that the writer reads.
    search: tuple[Path, ...] = ()
    #: The vertex groups that are no bones, but layers of the mesh.
    weight_layers: tuple[str, ...] = ()
    #: Whether the writer takes quads.
    quads: bool = False
    for_writer: _parts.Attributes = field(default_factory=dict)


def _unit(options: Options, record: stored.Record) -> float:
    if options.units == "FILE":
        return 1.0
    if options.metres_per_unit:
        return options.metres_per_unit
    if options.units == "MODEL" and record:
        return float(record["unit"])
    return next((unit for name, *_, unit in _core.formats() if name == options.format), 1.0)


class Base:
    """The file that a model came from, read again."""

    def __init__(self, block: Palette) -> None:
        self.source = stored.source_of(block)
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
        #: Unchanged picture files that go beside the target, by name.
        self.copies: dict[str, bytes] = first.copies if first else {}

        record = scene_model.record
        own = base_part(self.base.document.models, record) if self.base else None
        self.base_model = own or _parts.Model(name="", wraps=record.get("wraps", False))
        self.model_id: str = record["model"] if self.base else "none"
        #: Blender units in one of the file's.
        self.unit = _unit(options, record)
        #: Whether a fingerprint that still matches means the base's values.
        self.same_unit = self.unit == record.get("unit")
        self.skeleton = skeleton.read(
            scene_model.rig, self.unit, self.model_id, self.base_model.nodes
        )

    def recall(self, block: Any) -> stored.Record:
        return stored.recall(block, self.model_id)

    def name_of(self, block: Any) -> str:
        return stored.name_of(block, self.recall(block))


def base_part(parts: list[_Part], record: stored.Record) -> _Part | None:
    origin: int = record.get("origin", _parts.NONE)
    return parts[origin] if 0 <= origin < len(parts) else None
