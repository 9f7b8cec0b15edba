"""Writes Neverwinter Nights text with large or animated meshes, and plays an animmesh's text."""

import numpy as np


def rows(keyword, values):
    lines = (" ".join(f"{number:.7g}" for number in np.ravel(row)) for row in values)
    return f"{keyword} {len(values)}\n" + "".join(f"{line}\n" for line in lines)


def node(kind, name, body="", parent="m"):
    return f"node {kind} {name}\nparent {parent}\n{body}endnode\n"


def clip(nodes, seconds=1):
    return f"newanim go m\nlength {seconds}\n{node('dummy', 'm', '', 'NULL')}{nodes}doneanim go m\n"


def model(path, nodes, clips=""):
    path.parent.mkdir(exist_ok=True)
    geometry = f"beginmodelgeom m\n{node('dummy', 'm', '', 'NULL')}{nodes}endmodelgeom m\n"
    path.write_text(f"newmodel m\nsetsupermodel m NULL\n{geometry}{clips}donemodel m\n")
    return path


def hills(side):
    """The vertices of a smooth landscape, and its lists. A UV is a tenth of its X and Y."""
    x, y = np.divmod(np.arange(side**2), side) / np.float64(side - 1) * 8
    points = np.stack([x, y, np.sin(3 * x) * np.cos(2 * y) / 2], 1)
    firsts = np.arange(side**2).reshape(side, side)[:-1, :-1].reshape(-1, 1, 1)
    faces = (firsts + np.array([[0, side, side + 1], [0, side + 1, 1]])).reshape(-1, 3)
    ones = np.ones((len(faces), 1))
    lists = rows("verts", points) + rows("faces", np.hstack([faces, ones, faces, ones]))
    return points, lists + rows("tverts", points * (0.1, 0.1, 0))


def water(path, heights, shifts, seconds=1, period=None):
    """A triangle whose samples lift its first vertex, and shift its U."""
    corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    lists = rows("verts", corners) + "faces 1\n0 1 2 1 0 1 2 1\n" + rows("tverts", corners)
    lifted = [corners + np.outer([1, 0, 0], [0, 0, height]) for height in heights]
    samples = f"sampleperiod {period or seconds / (len(heights) - 1):g}\n{lists}"
    samples += rows("animverts", np.vstack(lifted))
    samples += rows("animtverts", np.vstack([corners + np.array([u, 0, 0]) for u in shifts]))
    moved = clip(node("animmesh", "water", samples), seconds)
    return model(path, node("animmesh", "water", lists), moved)


def samples_of(path, keyword):
    """The period of the first clip's first animmesh, and its rows by sample."""
    lines = [line.split() for line in path.read_text().partition("newanim")[2].splitlines()]

    def find(word):
        return next(index for index, line in enumerate(lines) if line[:1] == [word])

    count, each = (int(lines[find(word)][1]) for word in (keyword, keyword.removeprefix("anim")))
    values = np.array(lines[find(keyword) + 1 :][:count], float)
    return float(lines[find("sampleperiod")][1]), values.reshape(-1, each, 3)


def played(path, times):
    """The first vertex's height and the first U at those times."""
    found = []
    for keyword, column in (("animverts", 2), ("animtverts", 0)):
        period, values = samples_of(path, keyword)
        found.append(np.interp(times, period * np.arange(len(values)), values[:, 0, column]))
    return np.array(found)
