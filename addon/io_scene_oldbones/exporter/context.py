"""Holds an export's options, and what its steps share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from bpy.types import Image, Material, Object, Palette, Scene

from oldbones import _core, _parts
from oldbones._formats import FORMATS, are_kin

from ..scene import models, registry, sources, stored
from ..scene.models import SceneModel
from ..scene.names import name_of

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
    #: This says whether shape keys are morph targets, which a skinned mesh can have too, and which
    #: are exported even if no clip moves them.
    has_morph_targets: bool = False
    #: This says whether empties are nodes.
    empties: bool = False
    #: This says whether a node can be scaled, if only alike on all axes.
    scales_evenly: bool = False
    #: This says whether the game ignores keys of the first node.
    has_fixed_root: bool = False
    #: This says whether the game also plays another model's clips on it.
    inherits_clips: bool = False
    #: If a mesh's node can key its alpha, it has these attributes.
    alpha_node: _parts.Attributes | None = None
    #: This many frames or keys a second are stored. With 0, keys may stand at any time.
    rate: float = 0
    #: Clips are sampled so many times as densely, for a writer that stretches them.
    finer: int = 1
    #: A baked material has at least so many pixels each way.
    bake_size: int = 512
    #: This returns the game's own attributes of an object's mesh.
    mesh_attributes: Callable[[Object], _parts.Attributes] = lambda _: {}
    #: For a game whose skins have masks, this says where a material has the shirt's and the
    #: trousers' colour: where an image is light, everywhere or nowhere.
    team_masks: Callable[[Material], Sequence[Image | bool]] | None = None

    clip_source: str = "ACTIONS"
    #: These are the names of the only clips, in their order.
    clips: tuple[str, ...] = ()
    every_frame: bool = False
    deform_only: bool = False
    forward: str = "MODEL"
    origin: str = "WORLD"
    for_writer: _parts.Attributes = field(default_factory=dict)


def _scale(options: Options, model: SceneModel, source: float) -> tuple[float, float]:
    """Returns how many of Blender's units, and how many metres, a unit of the document is."""
    target = FORMATS[options.format].metres_per_unit if options.format else source
    scale = model.collection.oldbones.scale if model.collection and model.record else 1
    if options.units == "FILE":
        return 1 / scale, target
    if options.metres_per_unit:
        return options.metres_per_unit / scale, target
    if options.units == "MODEL" and model.is_imported:
        return model.unit, source
    return model.unit_for(target), target


class Base:
    """Holds the file that a model came from, read again."""

    def __init__(self, block: Palette, model: SceneModel) -> None:
        self.block = block
        self.source = sources.source_of(block)
        read = registry.game_of(model.format).read_base
        self.handle: _core.Handle
        self.handle, metres = read(self.source, model) if read else (self.source.read()[0], None)
        self.document = _core.to_parts(self.handle)
        self.document.metres_per_unit = metres or self.document.metres_per_unit


class ExportContext:
    """Holds what the steps of one model's export share. A file's models share their lists."""

    def __init__(
        self,
        scene: Scene,
        scene_model: SceneModel,
        options: Options,
        path: Path | None = None,
        first: "ExportContext | None" = None,
    ) -> None:
        self.scene = scene
        self.scene_model = scene_model
        self.options, self.target = options, FORMATS.get(options.format)
        #: This says whether the target is glTF, which takes what the model's own game knows.
        self.remasters = self.target is not None and self.target.remasters
        #: The scene is read by this game's settings and hooks.
        self.game = registry.NO_GAME
        if self.target:
            self.game = registry.game_of(scene_model.format if self.remasters else options.format)
        self.path = path
        #: This says whether it is the model that was asked for, and does not only go with it.
        self.is_first = first is None
        source = scene_model.source
        self.base: Base | None = (
            first.base if first else Base(source, scene_model) if source else None
        )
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
        #: The export has these only in another form, so their files must stay.
        self.spared: set[Image] = first.spared if first else set()

        #: Models may share their materials, and searching one's nodes takes long.
        self.looks: dict[Material, Any] = first.looks if first else {}
        self.meshes_outside: dict[Object, list[Object]] = (
            first.meshes_outside if first else models.meshes_outside()
        )

        record = scene_model.record
        own = base_part(self.base.document.models, record) if self.base else None
        self.base_model = own or _parts.Model(name="", wraps=record.get("wraps", False))
        self.model_id: str = scene_model.id if self.base else "none"
        source_unit = self.base.document.metres_per_unit if self.base else 1.0
        self.unit, self.metres_per_unit = _scale(options, scene_model, source_unit)
        #: This says whether a fingerprint that still matches means the base's values.
        self.same_unit = self.unit == record.get("unit")
        #: This says whether it is converted: to a game that it did not come from, or to its kin.
        self.is_foreign = self.target is not None and (
            not (scene_model.is_imported and scene_model.game == self.target.game)
            or are_kin(scene_model.format, self.target.name)
        )
        #: This says whether the target has vertex frames of any kind.
        self.holds_frames = self.target is not None and self.target.vertex_frames != "NONE"
        #: This says whether the target stores every frame as one whole mesh.
        self.bakes_frames = self.target is not None and self.target.vertex_frames == "ALL"
        #: This says whether its writer takes several materials and tags, and bakes them by itself.
        self.has_surfaces = self.bakes_frames and bool(self.target and self.target.replaces)
        #: This says whether the writer needs the normals of any mesh that has sharp edges.
        self.splits_sharp_edges = (
            self.bakes_frames or self.remasters or self.game.splits_sharp_edges
        )
        if self.is_foreign and options.textures == "CHANGED":
            self.options = replace(options, textures="ALL")

    def for_model(self, model: SceneModel) -> "ExportContext":
        """Returns the context of a model of the same file."""
        if model is self.scene_model:
            return self
        # Markers and strips tell the clips of the model that is exported, not those of the others.
        options = replace(self.options, clip_source="ACTIONS")
        return ExportContext(self.scene, model, options, self.path, self)

    def recall(self, block: Any) -> stored.PartRecord:
        return stored.recall(block, self.model_id)

    def name_of(self, block: Any) -> str:
        return name_of(block, self.recall(block))


def base_part(parts: list[_Part], record: stored.PartRecord) -> _Part | None:
    origin: int = record.get("origin", _parts.NONE)
    return parts[origin] if 0 <= origin < len(parts) else None
