"""The C core. Functions that return a list of strings last give their warnings there."""

from typing import Any, Final, Literal, TypeAlias, final

from numpy.typing import NDArray

from . import _parts

MAX_FILE_BYTES: Final[int]
MAX_KEYS: Final[int]

class Error(Exception): ...

@final
class Handle:
    """A checked document in C memory. It never changes."""

# name, seconds, rate, loop, keys, events, inherited
_Clip: TypeAlias = tuple[str, float, float, bool, int, list[tuple[float, str]], str]
# name, aside, wraps, node names, clips, counts
_Model: TypeAlias = tuple[str, bool, bool, list[str], list[_Clip], dict[str, int]]
_Operation: TypeAlias = Literal[
    "resample_to_rate",
    "resample_to_frames",
    "retime",
    "reduce",
    "reverse",
    "trim",
    "close_loop",
    "conform",
]

def formats() -> list[tuple[str, str, str, str, int, float, bool, bool]]:
    """The fields of each `_formats.Format`."""

def format_of(data: bytes, /) -> str:
    """A format whose reader takes these bytes, or nothing."""

def format_name(document: Handle, /) -> str:
    """Empty for a document of no game."""

def settings(format: str, /) -> list[tuple[str, str, str, float, bool]]:
    """The name, owners, kind, fallback and keyability of each; see csrc/formats/format.h."""

def needs(data: bytes, name: str, is_companion: bool, /) -> tuple[str, ...]:
    """The names of the files that reading this one would use."""

def needs_to_write(document: Handle, format: str, name: str, /) -> tuple[str, ...]: ...
def pictures(document: Handle, format: str, /) -> tuple[str, ...]:
    """The paths of the picture files that it names in that format. Some may be empty."""

def read(data: bytes, name: str, companions: dict[str, bytes], /) -> tuple[Handle, list[str]]: ...
def write(
    document: Handle,
    base: Handle | None,
    format: str,
    name: str,
    options: _parts.Attributes,
    companions: dict[str, bytes],
    copies: list[_parts.Copy] = ...,
    renames: dict[str, str] = ...,
    /,
) -> tuple[list[_parts.Companion], list[str]]:
    """The file's companions, then the file."""

def outline(document: Handle, /) -> tuple[str, float, list[_Model]]:
    """Format, metres per unit and models, without numpy."""

def outline_clip(document: Handle, model: int, clip: int, /) -> tuple[_Clip, dict[str, int]]:
    """The clip and its model's counts: all of the outline that editing it can change."""

def unpack(document: Handle, /) -> _parts.Document:
    """Its arrays are read-only views that keep the document alive."""

def pack(document: _parts.Document, /) -> Handle:
    """Checks it, and copies the arrays that are not read-only."""

def facts(document: Handle, /) -> dict[str, tuple[int, ...]]:
    """What its format adds to the summary."""

def shown(document: Handle, model: int, /) -> _parts.Model:
    """The meshes and materials that the game shows; none if they are the model's own."""

def check(document: Handle, /) -> list[_parts.Finding]: ...
def make(document: Handle, what: str, options: _parts.Attributes, /) -> list[_parts.File]:
    """Something that only the document's game has; see each game's `make` in csrc/formats."""

def step(
    document: Handle, model: int, start: _parts.Tick, goal: int, count: int, /
) -> list[_parts.Tick]: ...
def pose(document: Handle, model: int, clip: int, seconds: float, /) -> _parts.Pose:
    """Clip -1 is the rest pose."""

def edit_clip(
    document: Handle, model: int, clip: int, operation: _Operation, first: float, second: float, /
) -> tuple[Handle, list[str]]: ...
def lay_curves(
    document: Handle, model: int, clip: int, stage: _parts.Stage, snap: bool, /
) -> _parts.Sheet: ...
def fit_tracks(
    sheet: _parts.Sheet, stage: _parts.Stage, start: float, end: float, tolerance: float, /
) -> list[_parts.Track]: ...
def tracks_of_poses(
    node: _parts.Node, index: int, times: NDArray[Any], matrices: NDArray[Any], /
) -> tuple[list[_parts.Track], list[str]]: ...
def move_mesh(mesh: _parts.Mesh, columns: NDArray[Any], /) -> _parts.Mesh: ...
def read_tga(data: bytes, name: str, /) -> _parts.Image: ...
def split_mesh(mesh: _parts.Mesh, /) -> _parts.Mesh: ...
def weld_mesh(mesh: _parts.Mesh, /) -> _parts.Mesh: ...
def read_dds(data: bytes, name: str, /) -> _parts.Image: ...
def read_plt(data: bytes, name: str, /) -> _parts.Image: ...
def read_pcx(data: bytes, name: str, /) -> _parts.Image: ...
def sample(
    times: NDArray[Any],
    values: NDArray[Any],
    at: NDArray[Any],
    samples: NDArray[Any],
    width: int,
    wide: bool,
    interpolation: int,
    /,
) -> None:
    """Fills `samples`. Values and samples are float64 if `wide`, else float32."""

def convert_times(times: NDArray[Any], fps: float, to_frames: bool, /) -> None:
    """In place."""
