"""What a writer is handed, in the shapes that judges answer in. No written file is read here."""

import copy

import numpy as np

import oldbones
from oldbones import _core
from oldbones._contents import Contents
from oldbones._parts import Channel

from .. import KNIGHT_MD2, SAMPLES

# The games' units in metres, and the way their models face in degrees from +X, as documented.
SPACES = {"quake": (1 / 32, 0), "nwn": (1, 90), "tomb": (1 / 512, -90), "cal3d": (1, -90)}
# A model of each game, to convert to the others.
FOREIGN = {
    "quake": KNIGHT_MD2,
    "nwn": SAMPLES / "nwn" / "knight.mdl",
    "tomb": SAMPLES / "tomb" / "crypt.wad",
    "cal3d": SAMPLES / "cal3d" / "banner.cfg",
}
# Leaving Tomb Raider moves UVs inward by up to half a texel, and its pages have 256.
TOMB_INSET = 0.501 / 256
_CHANNELS = {
    Channel.TRANSLATION: "translation",
    Channel.ROTATION: "rotation",
    Channel.SCALE: "scale",
}


def parts_of(document):
    """A copy that may be changed."""
    return copy.deepcopy(_core.to_parts(document._contents.handle))


def save(source, path, format=None, edit=None, **options):
    """Saves the source after `edit(model)`, and returns the parts that the writer got.

    The writer still has the source as its base, so it keeps the bytes of all that wasn't edited.
    """
    document = source if isinstance(source, oldbones.Document) else oldbones.load(source)
    parts = parts_of(document)
    if edit:
        edit(parts.models[0])
        document._contents = Contents(_core.to_handle(parts), document.warnings)
    path.parent.mkdir(parents=True, exist_ok=True)
    document.save(path, format, **options)
    return parts


def named(parts, name):
    return next(each for each in parts if each.name == name)


def at_corners(mesh, values):
    """Values of vertices, by triangle and then by corner. All faces must be triangles."""
    assert (np.diff(mesh.face_starts) == 3).all()
    return values[mesh.corners.reshape(-1, 3)]


def uvs(*meshes):
    return np.concatenate([mesh.uv_sets[0].uvs.reshape(-1, 3, 2) for mesh in meshes])


def frames(mesh, field="positions"):
    """By triangle, corner and frame."""
    return at_corners(mesh, np.stack([getattr(frame, field) for frame in mesh.frames], 1))


def layer(mesh, name):
    return next((each.floats for each in mesh.layers if each.name == name), None)


def weights(model, mesh):
    """By vertex, with a column for each node."""
    skin, table = mesh.skin, np.zeros((len(mesh.positions), len(model.nodes)))
    vertices = np.repeat(range(len(table)), np.diff(skin.starts))
    np.add.at(table, (vertices, skin.nodes[skin.slots]), skin.weights)
    return table


def material(model, mesh):
    return model.materials[mesh.face_materials[0] if len(mesh.face_materials) else 0]


def tracks(model, clip):
    """Those of nodes, by the node's name and the channel or setting, as a judge has them."""
    return {
        (model.nodes[each.target].name, _CHANNELS.get(each.channel, each.property)): (
            each.times,
            each.values.reshape(len(each.times), -1),
        )
        for each in clip.tracks
        if each.channel not in (Channel.FRAME, Channel.WEIGHT)
    }


def posed_corners(parts, clip, times):
    """Of the first model's meshes together, by triangle, corner and time. Clip -1 is at rest."""
    handle, meshes = _core.to_handle(parts), parts.models[0].meshes
    points = np.stack([_core.pose(handle, 0, clip, t).positions.reshape(-1, 3) for t in times], 1)
    starts = np.cumsum([len(mesh.positions) for mesh in meshes])[:-1]
    return np.concatenate(list(map(at_corners, meshes, np.split(points, starts))))


def carried(points, source, target):
    """From one game's space to another's."""
    (unit, facing), (new_unit, new_facing) = SPACES[source], SPACES[target]
    rotated = (points[..., 0] + 1j * points[..., 1]) * np.exp(1j * np.radians(new_facing - facing))
    return np.stack([rotated.real, rotated.imag, points[..., 2]], -1) * unit / new_unit
