"""Our Cal3D sample, and ways to compare characters."""

import shutil
import struct

import numpy as np

from oldbones import _core, _parts

from . import SAMPLES, rigs

BANNER = SAMPLES / "cal3d" / "banner.cfg"


def copy_of_banner(folder):
    shutil.copytree(BANNER.parent, folder)
    return folder / BANNER.name


def rebound_banner(folder):
    """Its last bone rests 0.3 higher than its space says, and no clip moves that bone."""
    path = copy_of_banner(folder)
    data = bytearray((folder / "banner.csf").read_bytes())
    struct.pack_into("<f", data, data.index(b"fly 3\0") + 6 + 8, 0.3)
    (folder / "banner.csf").write_bytes(data)
    return path


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def changed(folder, original=BANNER.parent):
    """The names of the files that differ, or that only one of the folders has."""
    return {name for name, _ in files_in(folder).items() ^ files_in(original).items()}


def model_of(document):
    return _core.to_parts(document._contents.handle).models[0]


def points(document, clip, seconds):
    return _core.pose(document._contents.handle, 0, clip, seconds).positions.reshape(-1, 3)


def _quad(name, left, materials, frames):
    """Two triangles on the first bone. Each frame is a name, and the last corner's way."""
    positions = np.array([[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]], float)
    positions[:, 0] += left
    last = np.array([[0], [0], [0], [1]])
    return _parts.Mesh(
        name=name,
        node=0,
        positions=positions,
        face_starts=np.array([0, 3, 6]),
        corners=np.array([0, 1, 3, 1, 2, 3]),
        face_materials=np.array(materials),
        frames=[_parts.Frame(name=name, positions=positions + last * way) for name, way in frames],
    )


def _weights(mesh, frame, times, values):
    return _parts.Track(
        channel=_parts.Channel.WEIGHT,
        target=mesh,
        frame=frame,
        interpolation=_parts.Interpolation.LINEAR,
        width=1,
        times=np.array(times, float),
        values=np.array(values, float),
    )


def masks():
    """Awkward morphs: over two materials, empty, held by one key, and keyed briefly."""
    meshes = [
        _quad("left", -2, [0, 1], [("idle", (0, 0, 0)), ("grin", (0, -0.5, 0))]),
        _quad("right", 1, [0, 0], [("frown", (0, 0, 0.25))]),
    ]
    tracks = [_weights(0, 1, [0.25, 0.5], [0.5, 1]), _weights(1, 0, [0], [0.75])]
    model = _parts.Model(
        name="masks",
        nodes=[_parts.Node(name="root")],
        meshes=meshes,
        materials=[_parts.Material(name="red"), _parts.Material(name="blue")],
        clips=[_parts.Clip(name="talk", seconds=1, tracks=tracks)],
    )
    return rigs.opened(_parts.Document(format="nwn-ascii", models=[model]))


# These lead from Z up and facing -Y to each kind of Y up.
Y_UP = {
    "-Z": np.array([[-1, 0, 0], [0, 0, 1], [0, 1, 0]]),
    "Z": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
}
_MAN = {
    "hips": (-1, (0, 0, 1)),
    "neck": (0, (0, 0, 1.5)),
    "hand.L": (1, (0.7, 0, 1.4)),
    "hand.R": (1, (-0.7, 0, 1.4)),
    "ankle.L": (0, (0.2, 0, 0.1)),
    "ankle.R": (0, (-0.2, 0, 0.1)),
}
DOG = {
    "rump": (-1, (0, 0.6, 0.5)),
    "chest": (0, (0, 0.1, 0.5)),
    "snout": (1, (0, -0.05, 0.7)),
    "tail": (0, (0, 1.1, 0.6)),
    "paw": (1, (0.1, 0.1, 0.1)),
    "hock": (0, (-0.1, 0.6, 0.1)),
}


def figure(path, bones=_MAN, size=1, axes=None, head=""):
    """Writes another program's character: a triangle at each bone, and the first bone's bow.

    A man is 1.8 times `size` tall. His parts are body.cmf and bow.caf, and `head` starts the .cfg.
    """
    axes = np.identity(3) if axes is None else axes
    places = size * np.array([place for _, place in bones.values()]) @ axes.T
    nodes = [
        _parts.Node(name=name, parent=up, translation=tuple(at - (places[up] if up >= 0 else 0)))
        for (name, (up, _)), at in zip(bones.items(), places, strict=True)
    ]
    shape = size * np.array([[-0.1, 0.1, -0.1], [0.1, -0.2, -0.1], [0, 0, 0.3]]) @ axes.T
    binds = np.tile(np.identity(4), (len(nodes), 1, 1))
    binds[:, 3, :3] = -places
    count = 3 * len(nodes)
    body = _parts.Mesh(
        name="body",
        positions=(places[:, None] + shape).reshape(-1, 3),
        face_starts=np.arange(0, count + 1, 3),
        corners=np.arange(count),
        skin=_parts.Skin(
            nodes=np.arange(len(nodes)),
            inverse_binds=binds,
            starts=np.arange(count + 1),
            slots=np.arange(count) // 3,
            weights=np.ones(count),
        ),
    )
    still, bent = (0, 0, 0, 1), (*axes @ (0.36, 0, 0.48), 0.8)
    tracks = [
        rigs.track(_parts.Channel.ROTATION, [0, 1], [still, still if i else bent], target=i)
        for i in range(len(nodes))
    ]
    model = _parts.Model(
        name=path.stem,
        nodes=nodes,
        meshes=[body],
        materials=[_parts.Material(name="skin")],
        clips=[_parts.Clip(name="bow", seconds=1, tracks=tracks)],
        attributes={"config": f"# By hand\n{head}\n".encode()},
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    rigs.opened(_parts.Document(format="cal3d", models=[model])).save(path)
    return path


def zoo(folder):
    """A game with the skeletons of a man and a dog, whose dog's parts have misleading names."""
    for name, bones in (("man", _MAN), ("dog", DOG)):
        made = figure(folder / "made" / name / f"{name}.cfg", bones).parent
        (folder / "skeletons").mkdir(exist_ok=True)
        shutil.copy(made / f"{name}.csf", folder / "skeletons")
    (folder / "parts").mkdir()
    for name in ("body.cmf", "bow.caf"):
        shutil.copy(made / name, folder / "parts" / f"man_eater{name[-4:]}")
    return folder / "parts"
