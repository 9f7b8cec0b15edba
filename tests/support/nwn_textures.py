"""Makes textured models for Neverwinter Nights, and finds their textures as the game does."""

import re
import struct

import numpy as np

_SQUARE = """verts 4
0 0 0
1 0 0
1 1 0
0 1 0
tverts 4
0 0 0
1 0 0
1 1 0
0 1 0
faces 2
0 1 2 1 0 1 2 0
0 2 3 1 0 2 3 0
"""


def model(path, *meshes):
    """Writes a model with a square for each text, which holds its further lines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    name = path.stem
    nodes = "".join(
        f"node trimesh part{number}\nparent {name}\n{lines}\n{_SQUARE}endnode\n"
        for number, lines in enumerate(meshes)
    )
    path.write_text(
        f"newmodel {name}\nsetsupermodel {name} NULL\nclassification Character\n"
        f"beginmodelgeom {name}\nnode dummy {name}\nparent NULL\nendnode\n{nodes}"
        f"endmodelgeom {name}\ndonemodel {name}\n"
    )
    return path


def picture(path, pixels):
    """Writes a TGA of one colour, or of rows from the top. Blender's Python has no Pillow."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = np.uint8(np.broadcast_to(pixels, (4, 4, 3)) if np.ndim(pixels) == 1 else pixels)
    height, width, depth = pixels.shape
    header = struct.pack("<2xB9x2H2B", 2, width, height, 8 * depth, 8 * (depth - 3))
    path.write_bytes(header + pixels[::-1, :, [2, 1, 0, 3][:depth]].tobytes())
    return path


def pixels_of(path):
    """Returns a plain TGA's RGB, in rows from the bottom."""
    data = path.read_bytes()
    kind, width, height, bits = struct.unpack_from("<2xB9x2HB", data)
    assert kind == 2
    return np.frombuffer(data, np.uint8, offset=18).reshape(height, width, bits // 8)[..., 2::-1]


def colour_of(path):
    return pixels_of(path)[-1, 0].tolist()


def write_plt(path, shades, layers):
    """The rows run from the bottom, as in the file."""
    header = struct.pack("<8s4I", b"PLT V1  ", 8, 0, *np.shape(shades)[::-1])
    path.write_bytes(header + np.dstack([shades, layers]).astype(np.uint8).tobytes())


def read_plt(path):
    data = path.read_bytes()
    magic, _, _, width, height = struct.unpack_from("<8s4I", data)
    assert magic == b"PLT V1  "
    return np.frombuffer(data, np.uint8, offset=24).reshape(height, width, 2).transpose(2, 0, 1)


def _keywords(text):
    return dict(re.findall(r"(?m)^[ \t]*(\w+)[ \t]+(\S+)", text.lower()))


def _file(folders, name, kinds):
    found = (
        path
        for folder in folders
        for kind in kinds
        for path in folder.iterdir()
        if path.name.lower() == f"{name}.{kind}"
    )
    return next(found, None)


def materials(path, *folders):
    """Returns the keywords of each mesh of a text model, overridden by those of its MTR file."""
    found = []
    for node in re.findall(r"(?s)node trimesh.*?endnode", path.read_text("latin-1")):
        own = _keywords(node)
        own["texture0"] = own.get("bitmap", "null")
        mtr = _file([path.parent, *folders], own.get("materialname", own["texture0"]), ["mtr"])
        found.append(own | (_keywords(mtr.read_text("latin-1")) if mtr else {}))
    return found


def files(path, *folders, mesh=0):
    """Returns the file that the game takes for each slot, or its name if there is none."""
    own = materials(path, *folders)[mesh]
    names = {slot: own.get(f"texture{slot}", "null") for slot in range(6)}
    return {
        slot: _file([path.parent, *folders], name, ["dds", "plt", "tga"]) or name
        for slot, name in names.items()
        if name != "null"
    }


def colours(path, *folders, mesh=0):
    return {slot: colour_of(file) for slot, file in files(path, *folders, mesh=mesh).items()}
