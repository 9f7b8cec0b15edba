"""Our Cal3D sample, and ways to compare characters."""

import shutil
import struct

from oldbones import _core

from . import SAMPLES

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
