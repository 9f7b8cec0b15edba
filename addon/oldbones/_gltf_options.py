"""Holds the choices that only glTF has, and hands them to its writer."""

import argparse
import os
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ._errors import ArgumentError
from ._formats import FORMATS

if TYPE_CHECKING:
    from . import _parts


class GltfOptions(NamedTuple):
    """`Document.save` explains these."""

    join: bool = False
    quantize: bool = False
    root_motion: bool = False
    texture_folder: str | PathLike[str] | None = None

    def for_writer(self, path: Path, format: str) -> "_parts.Attributes":
        chosen = {name: value for name, value in self._asdict().items() if value}
        if chosen and not FORMATS[format].remasters:
            words = " and ".join(chosen)
            raise ArgumentError(f"{words} can be chosen only for a .glb or a .gltf", subject=path)
        options: _parts.Attributes = dict.fromkeys(chosen, (1,))
        if self.texture_folder:
            options["texture_folder"] = _way_to(Path(self.texture_folder), path)
        return options


def _way_to(folder: Path, path: Path) -> str:
    try:
        way = os.path.relpath(os.path.realpath(folder), os.path.realpath(path.parent))
    except ValueError:
        text = f"the folder {folder} for its textures must be on the same drive"
        raise ArgumentError(text, subject=path) from None
    return "" if way == "." else Path(way).as_posix()


def add_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("for glTF").add_argument
    add("--join", action="store_true", help="make one skinned mesh of rigid parts")
    add("--quantize", action="store_true", help="store integers, by KHR_mesh_quantization")
    add("--root-motion", action="store_true", help="turn Tomb Raider's speeds into keys")
    text = "put the images there, for all files to share"
    add("--texture-folder", type=os.path.abspath, metavar="FOLDER", help=text)


def of_command(options: argparse.Namespace) -> GltfOptions:
    return GltfOptions(*(getattr(options, name) for name in GltfOptions._fields))
