"""Parses a glTF into pygltflib's classes, and decodes its accessors.

pygltflib takes seconds to fill its classes from a character's JSON, and checks no types. So msgspec
fills them. Neither knows whether an index or a range is valid, which is checked here.
"""

import binascii
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import unquote_to_bytes

import msgspec
import numpy as np
import pygltflib

from . import _gltf_container
from ._errors import DamagedError, LimitError, UnknownFormatError, printable
from ._parts import Array

_Item = TypeVar("_Item")

#: These extensions are read, so a file may require them.
EXTENSIONS = {
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
}
_READ_EXTRAS = {"loop", "events", "targetNames"}
_UNPACK = "export it without compression, or unpack it with `gltf-transform copy`"
_REMEDIES = {
    "KHR_draco_mesh_compression": f"its meshes are packed with Draco, so {_UNPACK}",
    "EXT_meshopt_compression": f"it is packed with meshopt, so {_UNPACK}",
    "KHR_meshopt_compression": f"it is packed with meshopt, so {_UNPACK}",
    "KHR_texture_basisu": "its textures are KTX2, so export it with PNG or JPEG ones",
}
_TYPES = {
    number: np.dtype(name)
    for number, name in {
        pygltflib.BYTE: "i1",
        pygltflib.UNSIGNED_BYTE: "u1",
        pygltflib.SHORT: "<i2",
        pygltflib.UNSIGNED_SHORT: "<u2",
        pygltflib.UNSIGNED_INT: "<u4",
        pygltflib.FLOAT: "<f4",
    }.items()
}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
# These are the core's limits for one load.
_LEAST_ALLOWANCE, _BYTES_PER_BYTE, _MOST_BYTES = 256 << 20, 256, 2 << 30


@dataclass
class _Node(pygltflib.Node):  # type: ignore[misc]
    """Adds the one property that pygltflib's class lacks."""

    weights: list[float] | None = None


@dataclass
class _Gltf(pygltflib.GLTF2):  # type: ignore[misc]
    nodes: list[_Node] = field(default_factory=list)


def _attributes(kind: type, values: object) -> object:
    """Fills the one class of pygltflib that is no dataclass."""
    attributes = kind()
    vars(attributes).update(msgspec.convert(values, dict[str, int], strict=False))
    return attributes


def typed(values: object, kind: type[_Item], place: str) -> _Item:
    """Returns JSON values as that type, or fails with the place of the first that does not fit."""
    try:
        return msgspec.convert(values, kind, strict=False, dec_hook=_attributes)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        place = (place + path.rstrip("`")).lstrip(".")
        raise DamagedError(printable(f"{place}: {cause[0].lower()}{cause[1:]}")) from None
    except (OverflowError, UnicodeError) as error:
        raise DamagedError(printable(f"{place or 'its JSON'}: {error}")) from None


def item(items: Sequence[_Item], index: int | None, place: str) -> _Item:
    """Returns the item that an index at that place in the JSON names."""
    if index is None or not 0 <= index < len(items):
        raise DamagedError(f"{place}: expected an index below {len(items)}, not {index}")
    return items[index]


def numbers(values: Sequence[float] | None, usual: Sequence[float], place: str) -> Array:
    """Returns as many finite numbers as the usual ones, which stand in if there are none."""
    found = np.array(values or usual, float)
    if len(found) != len(usual) or not np.isfinite(found).all():
        raise DamagedError(f"{place}: expected {len(usual)} finite numbers")
    return found


def name_of(name: object, otherwise: str) -> str:
    """Returns a name from the JSON, whose escapes can spell what no text may hold."""
    return re.sub("[\0\ud800-\udfff]", "?", name) if name and isinstance(name, str) else otherwise


class Names:
    """Tells namesakes apart by numbers, as Blender does."""

    def __init__(self) -> None:
        self._copies: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self._copies:
            self._copies[wanted] += 1
            name = f"{wanted}.{self._copies[wanted]:03}"
        self._copies[name] = 0
        return name


def _require_readable(tree: dict[str, Any]) -> None:
    asset = typed(tree.get("asset"), pygltflib.Asset, "asset")
    if not asset.version.startswith("2") or asset.minVersion not in (None, "2.0"):
        version = printable(asset.minVersion or asset.version)
        raise UnknownFormatError(
            f"asset: this is glTF {version}, and {_gltf_container.OLD_VERSION}"
        )
    for name in typed(tree.get("extensionsRequired", []), list[str], "extensionsRequired"):
        if name not in EXTENSIONS:
            remedy = _REMEDIES.get(name, "export it without that")
            raise UnknownFormatError(
                f"it requires the extension {printable(name)}, which oldbones lacks; {remedy}"
            )


class File:
    """Holds a parsed glTF, and the bytes that it refers to. `companions` go by their paths."""

    def __init__(self, data: bytes, companions: Mapping[str, bytes]) -> None:
        text, self._binary = _gltf_container.split(data)
        size = len(data) + sum(map(len, companions.values()))
        self._allowance = min(_LEAST_ALLOWANCE + _BYTES_PER_BYTE * size, _MOST_BYTES)
        self._spent = 0
        # An object of the JSON becomes a record, with two dictionaries of its own.
        self.spend(500 * bytes(text).count(b"{"), "its JSON")
        self.has_other_extras = False
        tree = _gltf_container.tree_of(text, object_hook=self._note_extras)
        _require_readable(tree)
        self.gltf: Any = typed(tree, _Gltf, "")
        self._companions = companions
        self._buffers: dict[int, memoryview] = {}
        #: These phrases name what the document has no place for.
        self.unread: dict[str, None] = {}
        #: These name more of that, which no game would show anyway.
        self.unread_details: dict[str, None] = {}

    def _note_extras(self, values: dict[str, Any]) -> dict[str, Any]:
        """Also drops `extras` that are no object, which glTF allows and pygltflib does not."""
        if "extras" in values:
            is_object = isinstance(values["extras"], dict)
            self.has_other_extras |= not (is_object and values["extras"].keys() <= _READ_EXTRAS)
            values["extras"] = values["extras"] if is_object else None
        return values

    def spend(self, size: int, place: str) -> None:
        """Counts memory that is about to be taken."""
        self._spent += size
        if self._spent > self._allowance:
            raise LimitError(
                f"{place}: it passes the limit of memory for a file of its size, "
                f"{self._allowance >> 20} MiB"
            )

    def linked(self, uri: str, kind: str, place: str) -> bytes | None:
        """Returns the bytes of one of the "buffers" or "images", or None if its file is missing."""
        if uri.startswith("data:"):
            header, _, body = uri.partition(",")
            try:
                is_coded = header.endswith(";base64")
                return binascii.a2b_base64(body) if is_coded else unquote_to_bytes(body)
            except ValueError:
                raise DamagedError(f"{place}.uri: its base64 is damaged") from None
        if not (name := _gltf_container.file_name(uri, kind)):
            raise UnknownFormatError(
                f'{place}.uri: "{printable(uri[:80])}" is not opened; expected the path of a '
                f"{' or '.join(_gltf_container.KINDS[kind])} file on this computer"
            )
        return self._companions.get(name)

    def _buffer(self, index: int, place: str) -> memoryview:
        if index not in self._buffers:
            buffer, place = item(self.gltf.buffers, index, place), f"buffers[{index}]"
            if buffer.uri is None and (index or self._binary is None):
                raise DamagedError(f"{place}: it has no uri, and is no chunk of a .glb")
            data = self._binary if buffer.uri is None else self.linked(buffer.uri, "buffers", place)
            if data is None:
                raise DamagedError(
                    f'{place}: "{printable(buffer.uri)}" was not found; '
                    "put it beside the model, or name its folder as one to search"
                )
            self._buffers[index] = memoryview(data)
        return self._buffers[index]

    def view(self, index: int, place: str) -> memoryview:
        view, place = item(self.gltf.bufferViews, index, place), f"bufferViews[{index}]"
        data, start, size = self._buffer(view.buffer, place), view.byteOffset or 0, view.byteLength
        if size is None or start < 0 or not 0 <= size <= len(data) - start:
            path = _gltf_container.file_name(self.gltf.buffers[view.buffer].uri or "", "buffers")
            hint = printable(f"; {path} may be cut short") if path else ""
            reason = f"it does not lie within its buffer of {len(data)} bytes{hint}"
            raise DamagedError(f"{place}: {reason}")
        return data[start : start + size]

    def _rows(self, holder: Any, component: int, shape: tuple[int, int], place: str) -> Array:
        """Returns the rows where an accessor or a part of a sparse one points, without a copy."""
        if component not in _TYPES:
            raise DamagedError(f"{place}: {component} is no componentType")
        kind, data = _TYPES[component], self.view(holder.bufferView, place)
        size, start = kind.itemsize * shape[1], holder.byteOffset or 0
        stride = self.gltf.bufferViews[holder.bufferView].byteStride or size
        if not size <= stride <= 252:
            raise DamagedError(f"{place}: a byteStride of {stride} does not suit {size} bytes each")
        if not 0 <= start <= len(data) - stride * (shape[0] - 1) - size:
            raise DamagedError(f"{place}: its {shape[0]} elements do not fit in its bufferView")
        return np.ndarray(shape, kind, data, start, (stride, kind.itemsize))

    def _with_sparse(self, accessor: Any, rows: Array, place: str) -> Array:
        sparse, place = accessor.sparse, f"{place}.sparse"
        if not (sparse.indices and sparse.values and 0 < (sparse.count or 0) <= len(rows)):
            raise DamagedError(f"{place}: expected 1 to {len(rows)} indices and values")
        indices = self._rows(sparse.indices, sparse.indices.componentType, (sparse.count, 1), place)
        if indices.dtype.kind != "u" or indices.max() >= len(rows):
            raise DamagedError(f"{place}: expected indices below {len(rows)}")
        shape = (sparse.count, rows.shape[1])
        rows = rows.copy()
        rows[indices[:, 0]] = self._rows(sparse.values, accessor.componentType, shape, place)
        return rows

    def _stored(self, index: int, widths: tuple[int, ...], place: str, count: int | None) -> Array:
        accessor = item(self.gltf.accessors, index, place)
        own, width = f"accessors[{index}]", _WIDTHS.get(accessor.type, 0)
        if width not in widths or accessor.componentType not in _TYPES:
            raise DamagedError(f"{own}: its type or componentType does not suit {place}")
        if (accessor.count or 0) < 1 or count not in (None, accessor.count):
            raise DamagedError(
                f"{own}: its count is {accessor.count}, but {place} needs {count or 'at least 1'}"
            )
        shape, rows = (accessor.count, width), None
        if accessor.bufferView is not None:
            rows = self._rows(accessor, accessor.componentType, shape, own)
        # Every user makes a few copies, as it turns the axes and joins primitives.
        self.spend(16 * accessor.count * width, own)
        rows = np.zeros(shape, _TYPES[accessor.componentType]) if rows is None else rows
        return self._with_sparse(accessor, rows, own) if accessor.sparse else rows

    def floats(
        self, index: int, widths: tuple[int, ...], place: str, count: int | None = None
    ) -> Array:
        """Returns an accessor's rows, which must have one of those widths."""
        rows = self._stored(index, widths, place, count)
        if rows.dtype.kind != "f" and self.gltf.accessors[index].normalized:
            return np.maximum(rows.astype(np.float32) / np.iinfo(rows.dtype).max, -1)
        return rows.astype(np.float32, copy=False)

    def integers(self, index: int, width: int, place: str, count: int | None = None) -> Array:
        rows = self._stored(index, (width,), place, count)
        if rows.dtype.kind != "u":
            raise DamagedError(f"accessors[{index}]: {place} needs unsigned integers")
        return rows.astype(np.int64)


def stood_up(values: Array, is_size: bool = False) -> Array:
    """Returns points, quaternions or sizes with Z up in place of Y. What faced +Z then faces -Y."""
    turned = values.copy()
    turned[..., 1], turned[..., 2] = (
        values[..., 2] if is_size else 0 - values[..., 2],
        values[..., 1],
    )
    return turned


def stood_up_matrices(columns: Array) -> Array:
    """Does the same to matrices of 16 numbers, and returns them as 4x4 in rows."""
    return stood_up(stood_up(columns.reshape(-1, 4, 4)).transpose(0, 2, 1))
