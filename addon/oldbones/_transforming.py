"""Moves, turns, mirrors and scales a whole model, with its clips."""

from dataclasses import replace

import numpy as np

from . import _core, _links, _parts
from ._draft import ModelDraft
from ._errors import ArgumentError, CantHoldError
from ._formats import FORMATS
from ._matrices import matrix_of, quaternion_of, turning
from ._parts import Array, Channel, Interpolation

# These settings are lengths, or speeds.
_LENGTHS = {
    *("radius", "shadowradius", "verticaldisplacement", "flareradius", "displacement"),
    *("velocity", "randvel", "xsize", "ysize", "blastradius", "blastlength", "threshold"),
    *(f"size{when}{axis}" for when in ("start", "mid", "end") for axis in ("", "_y")),
    *("lightningradius", "speed", "acceleration", "side_speed", "side_acceleration"),
}
# Tomb Raider's command of this number moves the model by its operands.
_SET_POSITION = 1
_LIGHT_ROW = 5


def _map_channel(
    model: _parts.Model, nodes: set[int], channel: Channel, by: Array, offset: Array | float = 0
) -> None:
    """Takes those nodes' values of one channel through a matrix, at rest and in all clips."""
    field = channel.name.lower()
    for node in (model.nodes[index] for index in nodes):
        value = (by @ getattr(node, field) + offset).astype(np.float32)
        setattr(node, field, tuple(value.tolist()))
    for clip in model.clips:
        for place, track in enumerate(clip.tracks):
            if track.channel == channel and track.target in nodes:
                # A bezier key's handles follow its value, and are only offsets from that.
                keys = track.values.reshape(len(track.times), -1, track.width) @ by.T
                keys[:, 0] += offset
                values = keys.reshape(len(keys), -1).astype(np.float32)
                clip.tracks[place] = replace(track, values=values)


def _move_mesh(mesh: _parts.Mesh, matrix: Array) -> None:
    moved = _core.move_mesh(mesh, matrix.T)
    for field in ("positions", "corners", "uv_sets", "layers", "frames"):
        setattr(mesh, field, getattr(moved, field))
    if sphere := mesh.attributes.get("sphere"):
        centre, size = matrix @ (*sphere[:3], 1), np.linalg.norm(matrix[:3, :3], 2)
        mesh.attributes["sphere"] = (*centre[:3].tolist(), float(size) * float(sphere[3]))
        mesh.attributes["sphere_box"] = tuple(np.append(*_box(mesh.positions)).tolist())


def _box(points: Array) -> tuple[Array, Array]:
    return (points.min(0), points.max(0)) if len(points) else (np.zeros(3), np.zeros(3))


def _map_binds(mesh: _parts.Mesh, before: Array, after: Array) -> None:
    if len(mesh.skin.nodes):
        binds = before @ mesh.skin.inverse_binds.reshape(-1, 4, 4).transpose(0, 2, 1) @ after
        mesh.skin = replace(mesh.skin, inverse_binds=binds.transpose(0, 2, 1).astype(np.float32))


def _move_places(attributes: _parts.Attributes, matrix: Array) -> None:
    """Moves the points and boxes among a model's own settings."""
    axes, offset = matrix[:3, :3], matrix[:3, 3]
    if any(eye := attributes.get("eye", ())):
        attributes["eye"] = tuple((axes @ np.array(eye) + offset).tolist())
    for name in ("visibility", "collision"):
        if any(box := attributes.get(name, ())):
            corners = np.array(np.meshgrid(*np.reshape(box, (2, 3)).T)).reshape(3, -1).T
            attributes[name] = tuple(np.append(*_box(corners @ axes.T + offset)).tolist())
    if lights := attributes.get("lights"):
        rows = np.reshape(lights, (-1, _LIGHT_ROW)).astype(float)
        rows[:, :3], rows[:, 3] = (
            rows[:, :3] @ axes.T + offset,
            rows[:, 3] * np.linalg.norm(axes, 2),
        )
        attributes["lights"] = tuple(rows.ravel().tolist())


def _scale_lengths(model: _parts.Model, size: float) -> None:
    for own in [node.attributes for node in model.nodes] + [c.attributes for c in model.clips]:
        for name in own.keys() & _LENGTHS:
            own[name] = tuple(size * float(each) for each in own[name])
    for clip in model.clips:
        clip.tracks = [
            replace(t, values=t.values * np.float32(size)) if t.property in _LENGTHS else t
            for t in clip.tracks
        ]
        for command in (event.attributes for event in clip.events):
            if _links.integer(command, "command") == _SET_POSITION:
                command["operands"] = tuple(round(size * int(each)) for each in command["operands"])
    if model.attributes.get("supermodel"):
        # The game scales the moves of inherited clips by this.
        before = float(model.attributes.get("animationscale", (1,))[0])
        model.attributes["animationscale"] = (before * size,)


def _change_axes(model: _parts.Model, axes: Array, size: float) -> None:
    """Turns, mirrors and scales the space of every node alike."""
    matrix, every = matrix_of(axes * size), set(range(len(model.nodes)))
    _map_channel(model, every, Channel.TRANSLATION, axes * size)
    if not np.array_equal(axes, np.identity(3)):
        _map_channel(model, every, Channel.ROTATION, matrix_of(axes * np.sign(np.linalg.det(axes))))
    for mesh in model.meshes:
        _move_mesh(mesh, matrix)
        _map_binds(mesh, matrix, np.linalg.inv(matrix))
    if size != 1:
        _scale_lengths(model, size)


def _tops(model: _parts.Model, game: str) -> tuple[int, set[int]]:
    """Returns the node that stays, and those that hang on it. Aurora's root always stays."""
    is_fixed = game == "nwn" and not model.is_companion and model.nodes
    above = 0 if is_fixed else _parts.NONE
    return above, {index for index, node in enumerate(model.nodes) if node.parent == above}


def _carry(model: _parts.Model, game: str, axes: Array, offset: Array) -> None:
    """Turns and moves the topmost nodes, and so all that hangs on them."""
    above, tops = _tops(model, game)
    _map_channel(model, tops, Channel.TRANSLATION, axes, offset)
    if not np.array_equal(axes, np.identity(3)):
        _map_channel(model, tops, Channel.ROTATION, turning(quaternion_of(axes)))
    for mesh in (each for each in model.meshes if each.node in (above, _parts.NONE)):
        _move_mesh(mesh, matrix_of(axes, offset))
        _map_binds(mesh, np.identity(4), np.linalg.inv(matrix_of(axes, offset)))


def _shift_root_keys(model: _parts.Model, offset: Array) -> None:
    """Moves a Tomb Raider moveable, whose root has a place only in its clips."""
    for clip in model.clips:
        if not any(t.channel == Channel.TRANSLATION and t.target == 0 for t in clip.tracks):
            clip.tracks.append(
                _parts.Track(
                    channel=Channel.TRANSLATION,
                    target=0,
                    interpolation=Interpolation.LINEAR,
                    width=3,
                    times=np.zeros(1),
                    values=np.zeros(3, np.float32),
                )
            )
    rest = model.nodes[0].translation
    _map_channel(model, {0}, Channel.TRANSLATION, np.identity(3), offset)
    model.nodes[0].translation = rest


def _similarity(matrix: Array) -> tuple[Array, float]:
    """Returns the matrix's axes at a length of 1, and its scale."""
    size = float(np.linalg.norm(matrix[:3, 0]))
    axes = matrix[:3, :3] / size
    if abs(axes @ axes.T - np.identity(3)).max() > 1e-4:
        raise CantHoldError("a model with nodes can only be scaled alike on all axes")
    return axes, 1 if abs(size - 1) < 1e-7 else size


def _require_fit(model: _parts.Model, game: str, matrix: Array) -> None:
    if not model.nodes:
        return
    axes, _ = _similarity(matrix)
    is_turned, is_moved = not np.allclose(axes, np.identity(3)), matrix[:3, 3].any()
    if game == "tomb" and is_moved and not model.clips:
        raise CantHoldError("a moveable has its place only in its clips, and this one has none")
    tops, is_mirror = _tops(model, game)[1], np.linalg.det(axes) < 0
    undone = {Channel.TRANSLATION, Channel.ROTATION} if is_turned else {Channel.TRANSLATION}
    for clip in (each for each in model.clips if each.inherited and (is_turned or is_moved)):
        if is_mirror or any(t.target in tops and t.channel in undone for t in clip.tracks):
            raise CantHoldError(
                f"the clips of its supermodel {clip.inherited} would undo all of that but the "
                "scale; edit or copy those clips first, which makes them its own"
            )


def transform(models: list[ModelDraft], matrix: Array) -> None:
    """Transforms a model and its companions, or raises before any change."""
    format = FORMATS[models[0].draft.document.format]
    if format.is_only_clip or format.game == "picotron":
        raise CantHoldError(f"{format.title} holds no model that can be transformed")
    if not np.allclose(matrix[3], (0, 0, 0, 1)) or np.linalg.cond(matrix[:3, :3]) > 1e7:
        raise ArgumentError(
            "the matrix must have its translation in [:3, 3] and 0, 0, 0, 1 as its last row, "
            "and must not flatten the model"
        )
    for each in models:
        _require_fit(each.record, format.game, matrix)
    for each in models:
        each.tidy_frames()
        each.bind_again()
        model, offset = each.record, matrix[:3, 3]
        _move_places(model.attributes, matrix)
        if not model.nodes:
            for mesh in model.meshes:
                _move_mesh(mesh, matrix)
            continue
        axes, size = _similarity(matrix)
        # Only Tomb Raider's nodes have no rotation at rest, so there all spaces must turn.
        inner = axes if format.game == "tomb" else np.diag([np.sign(np.linalg.det(axes)), 1, 1])
        if size != 1 or not np.array_equal(inner, np.identity(3)):
            _change_axes(model, inner, size)
        if format.game != "tomb" and (offset.any() or not np.array_equal(axes, inner)):
            _carry(model, format.game, axes @ inner, offset)
        elif offset.any():
            _shift_root_keys(model, offset)
