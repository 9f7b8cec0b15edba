"""Declares the C core. A function that returns a list of strings last gives its warnings there."""

from collections.abc import Callable
from typing import Any, Final, TypeAlias, final

from numpy.typing import NDArray

from . import _parts
from ._messages import Message

MAX_FILE_BYTES: Final[int]
MAX_MEMBERS: Final[int]
MAX_KEYS: Final[int]

@final
class Handle:
    """Holds a validated document in C memory. It never changes."""

# name, seconds, rate, loop, keys, events, inherited
_Clip: TypeAlias = tuple[str, float, float, bool, int, list[tuple[float, str]], str]
# name, is_companion, wraps, node names, clips, counts
_Model: TypeAlias = tuple[str, bool, bool, list[str], list[_Clip], dict[str, int]]
_Edited: TypeAlias = tuple[Handle, list[Message]]

def formats() -> list[dict[str, Any]]:
    """Returns the fields of each `_formats.Format`, by name."""

def format_of(data: bytes, /) -> str:
    """Returns the name of a format whose reader takes these bytes, or an empty string."""

def format_name(document: Handle, /) -> str:
    """Returns the name of the document's format, which is empty if it is of no game."""

def settings(format: str, /) -> list[tuple[str, str, str, float, bool]]:
    """Returns the name, owners, kind, fallback and keyability of each value that users may edit."""

def needs(data: bytes, name: str, is_companion: bool, /) -> tuple[str, ...]:
    """Returns the names of the files that reading this one would use."""

def adopted(data: bytes, name: str, nearby: dict[str, bytes], /) -> tuple[str, ...]:
    """Returns the names of those files that go with a model which names none of them."""

def needs_to_write(document: Handle, format: str, name: str, /) -> tuple[str, ...]:
    """Returns the names of the files that writing the document under that name would read."""

def texture_names(document: Handle, format: str, /) -> tuple[str, ...]:
    """Returns the paths of the textures that it names in that format. Some may be empty."""

def text_of(data: bytes, /) -> bytes:
    """Returns a file's text without its byte-order mark, as UTF-8 if the mark says UTF-16."""

def texture_keywords(data: bytes, /) -> dict[str, str]:
    """Returns the first value of each keyword in an MTR or TXI file, all in lower case.

    Comments are left out, and the last line of a keyword wins.
    """

def with_keywords(data: bytes, changes: dict[str, str], /) -> bytes:
    """Returns an MTR or TXI file with these values. An empty one removes its keyword's lines."""

def covered_pixels(uvs: NDArray[Any], width: int, height: int, /) -> bytes:
    """Returns a byte a pixel of a repeating image, from the top, which is 1 under a triangle."""

def image_of_floats(floats: NDArray[Any], width: int, height: int, /) -> _parts.Image:
    """Returns an image of floats from 0 to 1, four a pixel, whose rows go from the bottom up."""

def with_levels(image: _parts.Image, levels: bytes, /) -> _parts.Image:
    """Replaces each level of red, green and blue. `levels` has the 256 new ones of each in turn."""

def read(data: bytes, name: str, companions: dict[str, bytes], /) -> tuple[Handle, list[Message]]:
    """Reads a file, whose format is told by its content."""

def skim(data: bytes, name: str, companions: dict[str, bytes], /) -> Handle:
    """Reads a file sooner, by giving all of a Quake model's frames the first one's vertices."""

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
) -> tuple[list[_parts.Companion], list[Message]]:
    """Encodes a document, and returns the file's companions followed by the file itself."""

def fit_new_parts(document: Handle, name: str, options: _parts.Attributes, /) -> _Edited:
    """Makes the new parts of a game's own document into what a file of that name needs."""

def fit_skeleton(document: Handle, model: int, bones: int, facing: int, /) -> _parts.Fit:
    """Returns the model with bones, a skin and keys in place of its vertex frames."""

def joined_at_rest(
    document: Handle, model: int, quarters: int, factor: float, /
) -> tuple[_parts.Mesh, list[Message]]:
    """Returns the model's meshes as one, turned about Z and scaled."""

def replace_mesh(
    document: Handle, model: int, mesh: _parts.Mesh, /
) -> tuple[_parts.Model, list[Message]]:
    """Returns the model with only that mesh, which has taken over its weights or its frames."""

def arrange(document: Handle, options: _parts.Attributes, /) -> _Edited:
    """Puts the clips as its format's writer would with these options."""

def with_file_axes(document: Handle, axes: int, /) -> Handle:
    """Returns the document as it stands if its file has these axes. See csrc/convert/axes.h."""

def outline(document: Handle, /) -> tuple[str, float, list[_Model]]:
    """Returns the format, the metres per unit and the models, without importing numpy."""

def clip_facts(
    document: Handle, model: int, clip: int, /
) -> tuple[
    _parts.Attributes, list[tuple[str, float, float, _parts.Attributes]], str | None, list[float]
]:
    """Returns a clip's attributes, events, moved root and that node's way, without numpy.

    An event has its name, time, duration and attributes. See csrc/anim/root_motion.h for the root.
    """

def to_parts(document: Handle, /) -> _parts.Document:
    """Returns the document as records, whose arrays are read-only views that keep it alive."""

def to_handle(document: _parts.Document, /) -> Handle:
    """Validates a document and hands it to C. Only arrays that are not read-only are copied."""

def materials_of(document: Handle, /) -> _parts.Document:
    """Does what `to_parts` does, but leaves out the nodes, meshes and clips, which take long."""

def with_materials(document: Handle, parts: _parts.Document, /) -> Handle:
    """Returns the document with the materials and images of such records. None may be removed."""

def stats(document: Handle, /) -> dict[str, tuple[int, ...]]:
    """Returns the numbers that the document's format adds to its summary."""

def assemble(document: Handle, model: int, /) -> _parts.Model:
    """Returns the meshes and materials that the game shows, or none if they are the model's own."""

def thumbnail(document: Handle, model: int, clip: int, size: int, /) -> _parts.Image:
    """Draws the model as the clip starts, or at rest if it has no such clip, as RGBA."""

def check(document: Handle, options: _parts.Attributes, /) -> list[_parts.Finding]:
    """Returns what the document's game would get wrong."""

def make(document: Handle, what: str, options: _parts.Attributes, /) -> list[_parts.File]:
    """Makes files that only the document's game has.

    `what` is "header" or "weapon" for an MD2, "graph" for Tomb Raider, "humanoid" for
    Neverwinter Nights, or "sound", which returns the .sam and .sfx of a .wad with one more sound.
    """

def paletted(document: Handle, name: str, options: _parts.Attributes, /) -> _parts.Image:
    """Returns the first material's image as a file of that name would hold it, with its palette."""

def engines(format: str, /) -> dict[str, str]:
    """Returns the title of each engine that the option `engine` can name."""

def player_clips(format: str, /) -> list[_parts.PlayerClip]:
    """Returns the clips that a player model must have, in order, or none for other formats."""

def key_boxes(document: Handle, model: int, clip: int, /) -> NDArray[Any]:
    """Returns the box that the file stores with each key, as rows of its low and high corner.

    There are no rows unless the document is as it was read, has that clip, and stores boxes.
    """

def slot_names(document: Handle, options: _parts.Attributes, /) -> dict[str, str]:
    """Returns each slot's name by its numbered one, in the option `game` or the document's game."""

def surfaces(format: str, /) -> dict[str, tuple[int, int]]:
    """Returns each surface of walkmeshes by its name: its number, then 1 if it can be walked on."""

def sound_names(document: Handle, /) -> list[_parts.Sound]:
    """Returns the sounds of a document that is as it was read, or none if its format has none."""

def step(
    document: Handle, model: int, start: _parts.Tick, goal: int, count: int, /
) -> list[_parts.Tick]:
    """Runs the game's state machine for `count` ticks while it wants the state `goal`."""

def pose(document: Handle, model: int, clip: int, seconds: float, /) -> _parts.Pose:
    """Returns the model as a clip shows it at that time. Clip -1 is the rest pose."""

def resample_to_rate(
    document: Handle, model: int, clip: int, /, fps: float, smooth: bool
) -> _Edited:
    """Gives the clip evenly spaced keys, `fps` a second."""

def resample_to_frames(
    document: Handle, model: int, clip: int, /, frames: float, smooth: bool
) -> _Edited:
    """Gives the clip evenly spaced keys, so that it has this whole number of frames."""

def retime(document: Handle, model: int, clip: int, /, seconds: float) -> _Edited:
    """Stretches the clip to a length."""

def reduce(document: Handle, model: int, clip: int, /, tolerance: float) -> _Edited:
    """Drops keys while no point strays further than `tolerance`, in the file's units."""

def reduce_quickly(document: Handle, model: int, clip: int, /, tolerance: float) -> _Edited:
    """Does so by a cautious bound, which keeps more keys, changes none and skips vertex tracks."""

def trim(document: Handle, model: int, clip: int, /, start: float, end: float) -> _Edited:
    """Keeps the part of the clip between two times in seconds."""

def reverse(document: Handle, model: int, clip: int, /) -> _Edited:
    """Makes the clip play backwards."""

def close_loop(document: Handle, model: int, clip: int, /) -> _Edited:
    """Makes the clip a loop that ends as it starts."""

def splice(document: Handle, model: int, clip: int, /, start: float, seconds: float) -> _Edited:
    """Moves all but the keys of a clip that gains `seconds` after `start`, or loses them."""

def match_bones(target: Handle, document: Handle, /) -> _parts.BoneMatch:
    """Matches the nodes of the first models of two documents."""

def retarget(
    document: Handle,
    model: int,
    clip: int,
    /,
    target: Handle,
    what: str,
    sources: _parts.Array,
    replaced: int,
    travel: int,
    fps: float,
) -> tuple[_parts.Clip, list[Message]]:
    """Returns a clip named `what` for the target's first model. See csrc/formats/retargeting.h."""

def mirror(document: Handle, model: int, clip: int, /) -> _parts.Clip:
    """Returns the clip's mirror image. The clips before it tell how the model is usually posed."""

def conform_frames(document: Handle, model: int, clip: int, /) -> _Edited:
    """Makes the clip's vertex animation a run of whole frames, as a file holds it."""

def curves_of_clip(
    document: Handle, model: int, clip: int, spaces: _parts.BoneSpaces, snap: bool, /
) -> _parts.CurveBatch:
    """Returns F-curves that play like the clip. With `snap`, every key stands on a whole frame."""

def tracks_of_curves(
    batch: _parts.CurveBatch,
    spaces: _parts.BoneSpaces,
    start: float,
    end: float,
    tolerance: float,
    /,
) -> list[_parts.Track]:
    """Returns tracks that play like the F-curves from frame `start` to frame `end`."""

def tracks_of_poses(
    node: _parts.Node, index: int, times: NDArray[Any], matrices: NDArray[Any], /
) -> tuple[list[_parts.Track], list[str]]:
    """Returns the tracks that give a node its sampled poses.

    `matrices` has two for each time, which csrc/anim/decompose.h explains.
    """

def move_mesh(mesh: _parts.Mesh, columns: NDArray[Any], /) -> _parts.Mesh:
    """Returns the mesh transformed by a 4x4 matrix, which is given in columns."""

def corner_normals(mesh: _parts.Mesh, positions: NDArray[Any], /) -> NDArray[Any]:
    """Returns each corner's normal, turned with its face to `positions` if there are any."""

def join_meshes(meshes: list[_parts.Mesh], /) -> _parts.Mesh:
    """Returns the meshes as one, with their first UV maps and without skins or frames."""

def split_mesh(mesh: _parts.Mesh, /) -> _parts.Mesh:
    """Returns the mesh with copies of vertices for the faces that Blender can't hold."""

def weld_mesh(mesh: _parts.Mesh, /) -> _parts.Mesh:
    """Returns the mesh with the copies that `split_mesh` made joined again."""

def read_tga(data: bytes, name: str, /) -> _parts.Image:
    """Decodes a TGA image."""

def read_dds(data: bytes, name: str, /) -> _parts.Image:
    """Decodes a DDS texture, with Microsoft's header or BioWare's."""

def read_plt(data: bytes, name: str, /) -> _parts.Image:
    """Decodes a PLT of Neverwinter Nights, with its shades in red and its layers in green."""

def read_pcx(data: bytes, name: str, /) -> _parts.Image:
    """Decodes a PCX image."""

def sample(
    times: NDArray[Any],
    values: NDArray[Any],
    at: NDArray[Any],
    samples: NDArray[Any],
    width: int,
    wide: bool,
    interpolation: int,
    smooth: bool = False,
    /,
) -> None:
    """Fills `samples` with the keys' values at the times `at`.

    Values and samples are float64 if `wide` is set, and else float32.
    """

def read_index(read: Callable[[int, int], bytes], size: int, /) -> tuple[str, bytes, bytes, bytes]:
    """Returns an archive's format, members, names and BIFs, as csrc/archives/index.h has them.

    `read` gives a count of bytes from an offset, and `size` is the whole file's.
    """

def has_index(head: bytes, /) -> bool:
    """Tells by a file's first bytes whether it is an archive of a kind that can be opened."""

def resource_types() -> dict[str, int]:
    """Returns Neverwinter Nights' number for each extension, which has no dot."""

def convert_times(times: NDArray[Any], fps: float, to_frames: bool, /) -> None:
    """Converts seconds to frames, or frames to seconds, in place."""
