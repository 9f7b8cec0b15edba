"""Reads what a glTF holds by its specification, apart from the product's own reader."""

import io
import json
import struct
from pathlib import Path
from urllib.parse import unquote

import numpy as np

_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def turn_to_front(facing):
    """Returns the rotation about Z that makes a model look along -Y, from so many quarter turns."""
    return np.linalg.matrix_power(np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]]), (3 - facing) % 4)


class Gltf(dict):
    """Holds the JSON of a .glb or a .gltf."""

    def __init__(self, path):
        self.folder, data = Path(path).parent, Path(path).read_bytes()
        size = struct.unpack_from("<I", data, 12)[0] if data[:4] == b"glTF" else 0
        super().__init__(json.loads(data[20 : 20 + size] if size else data))
        self.buffer = data[28 + size :] if size else self._file(self["buffers"][0])

    def _file(self, owner):
        return (self.folder / unquote(owner["uri"])).read_bytes()

    def _view(self, index):
        view = self["bufferViews"][index]
        return self.buffer[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _rows(self, place, kind, count, width):
        dtype = np.dtype(_TYPES[kind])
        stride = self["bufferViews"][place["bufferView"]].get("byteStride", width * dtype.itemsize)
        data, start = self._view(place["bufferView"]), place.get("byteOffset", 0)
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize)).copy()

    def rows(self, index):
        accessor = self["accessors"][index]
        kind, count, width = accessor["componentType"], accessor["count"], _WIDTHS[accessor["type"]]
        rows = np.zeros((count, width), _TYPES[kind])
        if "bufferView" in accessor:
            rows = self._rows(accessor, kind, count, width)
        if sparse := accessor.get("sparse"):
            indices = sparse["indices"]
            places = self._rows(indices, indices["componentType"], sparse["count"], 1)[:, 0]
            rows[places] = self._rows(sparse["values"], kind, sparse["count"], width)
        return rows / np.iinfo(rows.dtype).max if accessor.get("normalized") else rows

    def named(self, kind, name):
        (found,) = (each for each in self[kind] if each["name"] == name)
        return found

    def names(self, kind):
        return [each["name"] for each in self.get(kind, [])]

    @property
    def primitives(self):
        return [part for mesh in self.get("meshes", []) for part in mesh["primitives"]]

    def pixels(self, use):
        """Returns the RGBA of the texture that a material uses so."""
        from PIL import Image

        image = self["images"][self["textures"][use["index"]]["source"]]
        data = self._file(image) if "uri" in image else self._view(image["bufferView"])
        return np.array(Image.open(io.BytesIO(data)).convert("RGBA"))

    def channels(self, clip):
        """Returns each channel's interpolation, times and values, by its node's name and path."""
        animation, found = self.named("animations", clip), {}
        for channel in animation["channels"]:
            sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
            times, values = self.rows(sampler["input"])[:, 0], self.rows(sampler["output"])
            found[self["nodes"][target["node"]]["name"], target["path"]] = (
                sampler.get("interpolation", "LINEAR"),
                times,
                values.reshape(len(times), -1),
            )
        return found

    def lengths(self):
        return {
            each["name"]: max(self["accessors"][s["input"]]["max"][0] for s in each["samplers"])
            for each in self.get("animations", [])
        }
