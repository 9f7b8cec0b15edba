"""Leads to the reader of glTF, whose parser is imported only once a file needs it."""

from collections.abc import Mapping
from pathlib import Path

from . import _core, _files
from ._errors import Error, UnknownFormatError
from ._formats import FORMATS
from ._messages import Message


def is_format(name: str) -> bool:
    return name in FORMATS and FORMATS[name].game == "gltf"


def is_file(data: bytes) -> bool:
    return is_format(_core.format_of(data))


def is_anothers(path: Path) -> bool:
    """Tells whether a file is a glTF that another program has written."""
    from . import _gltf_container

    try:
        if not (_files.is_file(path) and is_file(data := _files.read(path))):
            return False
        asset = _gltf_container.tree_of(_gltf_container.split(data)[0]).get("asset")
    except Error:
        return False
    return not (isinstance(asset, dict) and asset.get("generator") == "oldbones")


def read(
    data: bytes, name: str, companions: Mapping[str, bytes]
) -> tuple[_core.Handle, list[Message]]:
    """Does for a glTF what `_core.read` does for a game's file. `companions` go by their paths."""
    try:
        from . import _gltf_reading
    except ModuleNotFoundError as error:
        raise UnknownFormatError(
            f"{error.name} is needed to read glTF; install that with pip, "
            "or in Blender use File > Import > glTF 2.0"
        ) from None
    return _gltf_reading.read(data, name, companions, _core.format_of(data))
