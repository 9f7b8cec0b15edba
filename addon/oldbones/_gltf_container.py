"""Finds a glTF's JSON, its binary chunk and the names of its other files.

This needs neither the parser nor numpy, so Blender can use it too.
"""

import json
import re
import struct
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from ._errors import DamagedError, Error, LimitError, UnknownFormatError

#: A glTF may name any file, so only those of these kinds are opened, by the list that names them.
KINDS = {"buffers": (".bin", ".glbin", ".glbuf"), "images": (".png", ".jpg", ".jpeg", ".webp")}
OLD_VERSION = "oldbones reads only glTF 2; export it as that, or upgrade it with gltf-pipeline"
_HEADER, _CHUNK_HEADER = struct.Struct("<4sII"), struct.Struct("<I4s")


def _chunk(data: memoryview, at: int) -> tuple[bytes, memoryview]:
    start = at + _CHUNK_HEADER.size
    if start > len(data):
        raise DamagedError(f"byte {at}: expected a chunk, but the file ends")
    size, kind = _CHUNK_HEADER.unpack_from(data, at)
    if size > len(data) - start:
        raise DamagedError(f"byte {at}: the chunk has {size} bytes, but the file ends before that")
    return kind, data[start : start + size]


def split(data: bytes) -> tuple[memoryview, memoryview | None]:
    """Returns the JSON, and the binary chunk if it is a .glb that has one."""
    if not data.startswith(b"glTF"):
        return memoryview(data), None
    if len(data) < _HEADER.size:
        raise DamagedError(f"byte {len(data)}: the file ends within its header")
    _, version, size = _HEADER.unpack_from(data)
    if version != 2:
        raise UnknownFormatError(f"byte 4: this is glTF {version}, and {OLD_VERSION}")
    if size > len(data):
        raise DamagedError(f"byte 8: it should have {size} bytes, but is cut short at {len(data)}")
    whole = memoryview(data)[:size]
    kind, text = _chunk(whole, _HEADER.size)
    if kind != b"JSON":
        raise DamagedError("byte 16: expected the JSON chunk")
    end = _HEADER.size + _CHUNK_HEADER.size + len(text)
    kind, binary = _chunk(whole, end) if end < size else (b"", text)
    return text, binary if kind == b"BIN\0" else None


def tree_of(text: memoryview, **options: Any) -> dict[str, Any]:
    """Returns the JSON's values. The options are those of `json.loads`."""
    try:
        tree = json.loads(bytes(text).rstrip(b"\0").decode("utf-8-sig", "replace"), **options)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise DamagedError(f"{place} of its JSON: {error.msg.lower()}") from None
    except (RecursionError, ValueError):
        raise LimitError("its JSON passes the limit of nesting, or of a number's digits") from None
    if not isinstance(tree, dict):
        raise DamagedError("line 1 of its JSON: expected an object")
    return tree


def with_tree(data: bytes, tree: dict[str, Any]) -> bytes:
    """Returns the file with other JSON."""
    text, old = json.dumps(tree, separators=(",", ":")).encode(), split(data)[0]
    if not data.startswith(b"glTF"):
        return text
    text += b" " * (-len(text) % 4)
    rest = data[_HEADER.size + _CHUNK_HEADER.size + len(old) : _HEADER.unpack_from(data)[2]]
    body = _CHUNK_HEADER.pack(len(text), b"JSON") + text + rest
    return _HEADER.pack(b"glTF", 2, _HEADER.size + len(body)) + body


def file_name(uri: str, kind: str) -> str | None:
    """Returns the path in a URI, unless that leads to a network or to another kind of file."""
    if re.match(r"[a-zA-Z][\w+.-]+:|[/\\]{2}", uri):
        return None
    name = unquote(uri, errors="surrogateescape") if uri.isprintable() else ""
    is_plain = not re.search(r"[\0-\x1f*]", name)
    return name if is_plain and name.lower().endswith(KINDS[kind]) else None


def links(tree: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """Returns each buffer and image that is a file, with that file's path."""
    return [
        (each, name)
        for kind in KINDS
        if isinstance(tree.get(kind), list)
        for each in tree[kind]
        if isinstance(each, dict) and isinstance(each.get("uri"), str)
        if (name := file_name(each["uri"], kind))
    ]


def needs(data: bytes) -> tuple[str, ...]:
    """Returns the paths of its other files. Reading it will tell if it is damaged."""
    with suppress(Error):
        text = split(data)[0]
        if re.search(rb'"uri"\s*:\s*"(?!data:)', text):
            return tuple(dict.fromkeys(name for _, name in links(tree_of(text))))
    return ()
