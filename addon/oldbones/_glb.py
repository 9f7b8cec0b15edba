"""Gives the clips of a .glb their exact lengths, which Blender's exporter rounds to frames."""

import json
import struct

import numpy as np

_HEADER, _CHUNK_HEADER = 12, 8


def with_lengths(data: bytes, seconds: dict[str, float]) -> bytes:
    """The clips also come in the order of `seconds`."""
    (size,) = struct.unpack_from("<I", data, _HEADER)
    start = _HEADER + _CHUNK_HEADER
    gltf, blob = (
        json.loads(data[start : start + size]),
        bytearray(data[start + size + _CHUNK_HEADER :]),
    )
    if "animations" not in gltf:
        return data
    accessors, views, order = gltf["accessors"], gltf["bufferViews"], list(seconds)
    for clip in (clip for clip in gltf["animations"] if clip["name"] in seconds):
        inputs = {sampler["input"] for sampler in clip["samplers"]}
        length = max(accessors[index]["max"][0] for index in inputs)
        if not length or abs(length - seconds[clip["name"]]) < 1e-6 or not seconds[clip["name"]]:
            continue
        # Other clips may share the old times.
        moved = {}
        for index in inputs:
            old = accessors[index]
            offset = views[old["bufferView"]].get("byteOffset", 0) + old.get("byteOffset", 0)
            times = np.frombuffer(blob[offset : offset + 4 * old["count"]], "<f4")
            times = (times * (seconds[clip["name"]] / length)).astype("<f4")
            views.append({"buffer": 0, "byteOffset": len(blob), "byteLength": times.nbytes})
            blob += times.tobytes()
            bounds = {"min": [float(times[0])], "max": [float(times[-1])]}
            accessors.append(old | bounds | {"bufferView": len(views) - 1, "byteOffset": 0})
            moved[index] = len(accessors) - 1
        for sampler in clip["samplers"]:
            sampler["input"] = moved[sampler["input"]]
    gltf["animations"].sort(
        key=lambda c: order.index(c["name"]) if c["name"] in seconds else len(order)
    )
    gltf["buffers"][0]["byteLength"] = len(blob)
    text = json.dumps(gltf, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = (
        struct.pack("<I4s", len(text), b"JSON")
        + text
        + struct.pack("<I4s", len(blob), b"BIN")
        + blob
    )
    return struct.pack("<4sII", b"glTF", 2, _HEADER + len(body)) + body
