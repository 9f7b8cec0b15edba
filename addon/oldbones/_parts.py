"""Defines the core's structs as plain records. csrc/model/document.h explains their fields."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

# Importing numpy takes longer than many a command's work, so it waits for the first array.
if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[Any]
else:
    Array = Any
Attributes: TypeAlias = dict[str, str | bytes | tuple[int, ...] | tuple[float, ...]]

NONE = -1


@cache
def _empty() -> Array:
    import numpy as np

    return np.empty(0)


class Domain(IntEnum):
    VERTEX = 0
    FACE = 1
    CORNER = 2


class Channel(IntEnum):
    TRANSLATION = 0
    ROTATION = 1
    SCALE = 2
    PROPERTY = 3
    FRAME = 4
    WEIGHT = 5


class Naming(IntEnum):
    FIXED = 0
    FREE = 1
    PART = 2
    FOLLOWING = 3


class Occasion(IntEnum):
    ALWAYS = 0
    IF_ABSENT = 1
    IF_OWN = 2
    IF_HIDDEN = 3
    IF_OUTDATED = 4


class Interpolation(IntEnum):
    STEP = 0
    LINEAR = 1
    SLERP = 2
    BEZIER = 3


@dataclass(kw_only=True, slots=True)
class Part:
    name: str
    origin: int = NONE


@dataclass(kw_only=True, slots=True)
class Image(Part):
    width: int
    height: int
    pixels: Array
    palette: Array = field(default_factory=_empty)
    link: str = ""


@dataclass(kw_only=True, slots=True)
class Material(Part):
    texture: str = ""
    images: Array = field(default_factory=_empty)
    image_ends: Array = field(default_factory=_empty)
    attributes: Attributes = field(default_factory=dict)


@dataclass(kw_only=True, slots=True)
class Node(Part):
    parent: int = NONE
    translation: tuple[float, ...] = (0, 0, 0)
    rotation: tuple[float, ...] = (0, 0, 0, 1)
    scale: tuple[float, ...] = (1, 1, 1)
    attributes: Attributes = field(default_factory=dict)


@dataclass(kw_only=True, slots=True)
class Layer:
    name: str
    domain: int
    values: Array = field(default_factory=_empty)
    width: int = 0
    floats: Array = field(default_factory=_empty)


@dataclass(kw_only=True, slots=True)
class UvSet:
    name: str
    uvs: Array


@dataclass(kw_only=True, slots=True)
class Frame(Part):
    positions: Array
    normals: Array = field(default_factory=_empty)
    uvs: Array = field(default_factory=_empty)


@dataclass(kw_only=True, slots=True)
class Skin:
    nodes: Array = field(default_factory=_empty)
    inverse_binds: Array = field(default_factory=_empty)
    starts: Array = field(default_factory=_empty)
    slots: Array = field(default_factory=_empty)
    weights: Array = field(default_factory=_empty)


@dataclass(kw_only=True, slots=True)
class Mesh(Part):
    node: int = NONE
    positions: Array
    face_starts: Array
    corners: Array
    face_materials: Array = field(default_factory=_empty)
    vertex_origins: Array = field(default_factory=_empty)
    face_origins: Array = field(default_factory=_empty)
    uv_sets: list[UvSet] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)
    skin: Skin = field(default_factory=Skin)
    frames: list[Frame] = field(default_factory=list)
    attributes: Attributes = field(default_factory=dict)


@dataclass(kw_only=True, slots=True)
class Target:
    channel: int
    target: int
    frame: int = 0
    property: str = ""


@dataclass(kw_only=True, slots=True)
class Track(Target):
    interpolation: int
    width: int
    times: Array
    values: Array


@dataclass(kw_only=True, slots=True)
class Event:
    name: str
    time: float
    duration: float = 0
    attributes: Attributes = field(default_factory=dict)


@dataclass(kw_only=True, slots=True)
class Clip(Part):
    seconds: float
    rate: float = 0
    loop: bool = False
    inherited: str = ""
    tracks: list[Track] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    attributes: Attributes = field(default_factory=dict)


@dataclass(kw_only=True, slots=True)
class Model(Part):
    wraps: bool = False
    is_companion: bool = False
    nodes: list[Node] = field(default_factory=list)
    meshes: list[Mesh] = field(default_factory=list)
    materials: list[Material] = field(default_factory=list)
    clips: list[Clip] = field(default_factory=list)
    attributes: Attributes = field(default_factory=dict)


@dataclass(kw_only=True, slots=True)
class Document:
    format: str
    metres_per_unit: float = 1
    models: list[Model] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    attributes: Attributes = field(default_factory=dict)


@dataclass(kw_only=True, slots=True)
class File:
    name: str
    bytes: bytes


@dataclass(kw_only=True, slots=True)
class Companion(File):
    """Describes a file that a writer puts beside the model, as csrc/formats/format.h explains."""

    wanted: str
    naming: int = Naming.FIXED
    occasion: int = Occasion.ALWAYS
    reference: str = ""
    is_copy: bool = False
    own_pattern: str = ""
    folder: str = ""
    is_pooled: bool = False
    replaces_stock: bool = False
    spare_start: str = ""
    spare_end: str = ""


@dataclass(kw_only=True, slots=True)
class Copy(File):
    texture: str
    is_moved: bool = False


@dataclass(kw_only=True, slots=True)
class Tick:
    clip: int
    frame: int
    state: int = 0
    position: tuple[float, ...] = (0, 0, 0)
    turned: bool = False
    airborne: bool = False
    speed: float = 0
    fall_speed: float = 0
    floor: float = 0
    landing_goal: int = 0


@dataclass(kw_only=True, slots=True)
class Finding:
    is_error: bool
    code: str
    message: str
    model: int
    kind: str
    index: int
    name: str


@dataclass(kw_only=True, slots=True)
class Pose:
    matrices: Array
    positions: Array
    low: tuple[float, ...]
    high: tuple[float, ...]


@dataclass(kw_only=True, slots=True)
class Fit:
    model: Model
    error: float
    worst: float
    size: float


@dataclass(slots=True)
class BoneMatch:
    """Has the source's node for each of the target's, or NONE. See csrc/retarget/bone_match.h."""

    sources: Array
    is_sensible: bool
    is_same: bool


@dataclass(slots=True)
class PlayerClip:
    """Describes one of the clips that a game's player models must have."""

    name: str
    frames: int
    #: These other names stand for it too.
    spellings: tuple[str, ...] = ()


@dataclass(slots=True)
class Sound:
    """Names a sound that a clip's commands can play by its number."""

    number: int
    name: str


@dataclass(kw_only=True, slots=True)
class Bone:
    """Says how one node's space differs from that of its resting bone in Blender.

    Quaternions are x y z w. The core rounds every number to single precision.
    """

    #: This and `rotation` are the node's rest values.
    translation: tuple[float, ...] = (0, 0, 0)
    rotation: tuple[float, ...] = (0, 0, 0, 1)
    #: This rotates the node's axes onto the bone's.
    twist: tuple[float, ...] = (0, 0, 0, 1)
    #: One unit of the translation is this many Blender units.
    unit: float
    #: The bone's rest has this much of the node's rest scale built in.
    scale: float = 1


@dataclass(slots=True)
class BoneSpaces:
    """Holds the scene's frame rate and a bone for each node, which F-curves are relative to."""

    fps: float
    bones: list[Bone] = field(default_factory=list)


@dataclass(kw_only=True, slots=True)
class Curves:
    starts: Array
    points: Array
    left_handles: Array = field(default_factory=_empty)
    right_handles: Array = field(default_factory=_empty)
    interpolations: Array
    kinds: Array


@dataclass(kw_only=True, slots=True)
class CurveSet(Target):
    rotation_mode: str = "QUATERNION"
    width: int


@dataclass(kw_only=True, slots=True)
class CurveBatch:
    sets: list[CurveSet]
    curves: Curves
