"""Carries the edit of one vertex frame over to the frames around it."""

from typing import NamedTuple

import numpy as np
from bpy.types import Context, Object, ShapeKey

from oldbones import Error, _carrying
from oldbones._parts import Array

from ..blender import bulk, compat, fcurves
from ..exporter.context import ExportContext, Options, base_part
from ..scene import actions, channels, shape_keys, stored, vertex_edits
from ..scene.models import SceneModel
from ..scene.shape_keys import points
from ..scene.vertex_edits import differ, offsets_of


class Reach(NamedTuple):
    """Says how many frames on one side get the edit, and over how many of those it fades."""

    frames: int | None
    fade: int = 0


def _from_file(context: Context, model: SceneModel, item: Object) -> dict[str, Array]:
    """Returns each Quake frame's offsets as its file has them. New vertices keep their own."""
    record, origins = stored.mesh_record(item.data), item.data.attributes.get(stored.VERTEX_ORIGINS)
    if not (model.has_only_vertex_frames and origins and record.get("frames")):
        return {}
    exporting = ExportContext(context.scene, model, Options())
    mesh = base_part(exporting.base_model.meshes, exporting.recall(item.data))
    if not mesh:
        return {}
    numbers = abs(bulk.get(origins.data, "value", np.int32)) - 1
    known = (numbers >= 0) & (numbers < len(mesh.positions))
    unit, keys, found = np.float32(model.unit), item.data.shape_keys.key_blocks, {}
    for (name, _), frame in zip(record["frames"], mesh.frames, strict=False):
        if name in keys:
            found[name] = offsets_of(keys[name])
            found[name][known] = (frame.positions * unit - mesh.positions * unit)[numbers[known]]
    return found


def _find_edit(context: Context, model: SceneModel, item: Object) -> vertex_edits.Edit:
    """Returns the last edit. Failing that, it is how the frame that shows differs from its file."""
    keys, edit = item.data.shape_keys.key_blocks, vertex_edits.last_of(item)
    if edit and len(edit.offsets) == len(item.data.vertices):
        if differ(offsets_of(keys[edit.frame]), vertex_edits.uncarried_from(item, edit)).any():
            return edit
        if edit.carries:
            raise Error(f'the edit of "{edit.frame}" has been carried already; undo that first')
    block = keys[edit.frame] if edit else shape_keys.showing(item)
    original = _from_file(context, model, item) if block else {}
    moved = {name: differ(offsets_of(keys[name]), each) for name, each in original.items()}
    if block and (own := moved.pop(block.name, None)) is not None and own.any():
        if other := next((name for name, each in moved.items() if (each & own).any()), None):
            raise Error(
                f'"{other}" has those vertices moved too, so the edit of "{block.name}" may have '
                "been carried already; press Edit This Frame, and carry a new edit"
            )
        return vertex_edits.begin(item, block.name, original[block.name])
    raise Error("there is no edit to carry; press Edit This Frame, and move some vertices first")


def _clip_around(item: Object, block: ShapeKey) -> tuple[list[ShapeKey], bool]:
    """Returns the frames of a clip that shows this one, as it plays them, and whether it loops."""
    keys = item.data.shape_keys
    blocks = dict(zip(channels.weight_paths(item), keys.key_blocks[1:], strict=True))
    path = next(path for path, each in blocks.items() if each == block)
    owner = keys if path.startswith("key_blocks[") else item.parent
    for action in filter(None, [actions.active(owner), *actions.assigned(owner)]):
        curves = (c for c in compat.fcurves(action, owner) if c.data_path in blocks)
        peaks = {
            blocks[fcurve.data_path]: fcurves.frames(fcurve)[values.argmax()]
            for fcurve in curves
            if (values := fcurves.values(fcurve)).any()
        }
        if block in peaks:
            return sorted(peaks, key=peaks.__getitem__), action.oldbones.loop
    raise Error(f'no clip shows "{block.name}", so its edit can only go to all frames')


def _shares(item: Object, block: ShapeKey, reaches: list[Reach]) -> dict[ShapeKey, float]:
    """Returns each frame's share. In a loop a range goes on past either end."""
    frames, loops = _clip_around(item, block)
    index, shares = frames.index(block), dict[ShapeKey, float]()
    for side, (count, fade) in zip((-1, 1), reaches, strict=True):
        room = index if side < 0 else len(frames) - 1 - index
        most = len(frames) - 1 if loops and count is not None else room
        faded = _carrying.fades(room if count is None else count, fade)[:most]
        for away, share in enumerate(faded.tolist(), 1):
            other = frames[(index + side * away) % len(frames)]
            shares[other] = max(share, shares.get(other, 0))
    return shares


def _edges(item: Object) -> Array:
    return bulk.get(item.data.edges, "vertices", np.int32, 2)


def carry(
    context: Context, model: SceneModel, item: Object, reaches: list[Reach] | None
) -> tuple[str, list[str]]:
    """Returns the edited frame's name, and the others' that changed. No `reaches` means all."""
    edit, keys = _find_edit(context, model, item), item.data.shape_keys
    block = keys.key_blocks[edit.frame]
    others = (each for each in keys.key_blocks[1:] if each != block)
    shares = _shares(item, block, reaches) if reaches else dict.fromkeys(others, 1.0)
    if not shares:
        return block.name, []
    after, offsets = points(block), vertex_edits.uncarried_from(item, edit)
    basis = points(keys.reference_key)
    # Vertices that lay together must do so to the last bit, whichever of them have moved.
    before = np.where(differ(offsets_of(block), offsets)[:, None], basis + offsets, after)
    old = np.array(list(map(points, shares)))
    closed, new = _carrying.carried(
        before, after, _edges(item), old, np.array(list(shares.values()), np.float32)
    )
    for each, shape in zip([block, *shares], [closed, *new], strict=True):
        bulk.put(each.points, "co", shape, np.float32)
    most = int(abs(new - old).max(axis=(1, 2)).argmax())
    edit.carries.append(vertex_edits.Carry(closed - basis, [*shares][most].name, old[most] - basis))
    item.data.update()
    return block.name, [each.name for each in shares]


def _topology(item: Object) -> tuple[int, bytes]:
    corners = bulk.get(item.data.loops, "vertex_index", np.int32)
    return len(item.data.vertices), corners.tobytes()


class BasisEdit:
    """Holds a mesh's frames from before edit mode, so it must be made while still in it."""

    def __init__(self, item: Object) -> None:
        self.item, self.topology = item, _topology(item)
        self.shapes = list(map(points, item.data.shape_keys.key_blocks))

    def move_to(self, name: str) -> None:
        """Takes the vertices' moves back from all frames, and gives them to that one alone."""
        item, keys = self.item, self.item.data.shape_keys.key_blocks
        if _topology(item) != self.topology:
            raise Error(
                "vertices or faces were added or deleted, which all frames share; undo that"
            )
        index, moved = keys.find(name), points(keys[0])
        _, (edited,) = _carrying.carried(
            self.shapes[0], moved, _edges(item), self.shapes[index][None], np.ones(1, np.float32)
        )
        bulk.put(item.data.vertices, "co", self.shapes[0], np.float32)
        for number, (block, shape) in enumerate(zip(keys, self.shapes, strict=True)):
            bulk.put(block.points, "co", edited if number == index else shape, np.float32)
        vertex_edits.begin(item, name, self.shapes[index] - self.shapes[0])
        item.data.update()
