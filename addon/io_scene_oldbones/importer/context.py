"""Holds an import's options, and what its steps share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from bpy.types import Collection, Context, Image, Material, Object

from oldbones import _core, _layers, _parts
from oldbones._resolver import Resolver

from ..scene import stored
from ..scene.models import metres_per_blender_unit
from ..scene.skeleton import Skeleton


class Options(NamedTuple):
    units: str = "METERS"
    metres_per_unit: float = 0
    models: str = ""
    set_fps: bool = True
    snap_keys: bool = False
    search: tuple[Path, ...] = ()
    root_motion: bool = False
    #: This is what a file that is only a clip does: "ADD", "REPLACE" or "MOTION".
    clip: str = "ADD"

    def unit_for(self, context: Context, document: _parts.Document) -> float:
        """Returns how many of Blender's units one of the file's is."""
        if self.units == "FILE":
            return 1.0
        metres = document.metres_per_unit / metres_per_blender_unit(context.scene)
        return self.metres_per_unit or metres


@dataclass(kw_only=True)
class ImportContext:
    """Holds what the steps of one model's import share. A file's models share their lists."""

    context: Context
    path: Path
    handle: _core.Handle
    document: _parts.Document
    file_id: str
    options: Options
    fps: float
    warnings: list[str]
    images: dict[int | Path, Image] = field(default_factory=dict)
    #: This is for a game whose models share their materials.
    shared_materials: dict[str, Material] = field(default_factory=dict)
    index: int = 0
    #: This is where it stands in the scene.
    location: tuple[float, ...] = (0, 0, 0)
    meshes: Sequence[Object] = ()
    collection: Collection = None
    rig: Object | None = None
    materials: Sequence[Material] = ()

    @property
    def model(self) -> _parts.Model:
        return self.document.models[self.index]

    @cached_property
    def unit(self) -> float:
        return self.options.unit_for(self.context, self.document)

    @property
    def model_id(self) -> str:
        return f"{self.file_id}/{self.index}"

    @cached_property
    def resolver(self) -> Resolver:
        return _layers.resolver_for(self.path.parent, self.options.search)

    @cached_property
    def skeleton(self) -> Skeleton:
        skeleton = Skeleton(self.unit)
        for node in self.model.nodes:
            skeleton.add(node)
        return skeleton

    def remember(
        self, block: Any, part: _parts.Part, more: stored.PartRecord | None = None
    ) -> None:
        record = stored.PartRecord(model=self.model_id, origin=part.origin, name=part.name)
        stored.remember(block, record | {"shown": block.name} | (more or {}))
