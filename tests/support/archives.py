"""Lays out archives by their specifications, without any of our own writers."""

import hashlib
import io
import struct
import zipfile
import zlib

from .quake import pak

TYPES = {"tga": 3, "txt": 10, "mdl": 2002, "ifo": 2014, "wok": 2016, "dds": 2033, "pwk": 2053}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def _resource(name):
    stem, _, extension = name.rpartition(".")
    return stem.encode(), TYPES.get(extension) or int(extension)


def xres(content, algorithm):
    header = struct.pack("<4s3I", b"XRES", 3, algorithm, len(content))
    if algorithm == 2:
        import zstandard

        return header + struct.pack("<2I", 1, 0) + zstandard.compress(content)
    return header + (struct.pack("<I", 1) + zlib.compress(content) if algorithm else content)


def erf(members, kind=b"HAK ", algorithm=None, description=b""):
    """With an `algorithm` it is of version E1, and its members are compressed."""
    is_e1, count = algorithm is not None, len(members)
    texts = struct.pack("<2I", 0, len(description)) + description if description else b""
    key_start = 160 + len(texts)
    place_start = key_start + count * (44 if is_e1 else 24)
    offset, keys, places, data = place_start + count * (16 if is_e1 else 8), [], [], []
    for number, (name, content) in enumerate(members.items()):
        stem, type = _resource(name)
        data.append(xres(content, algorithm) if is_e1 else content)
        keys.append(struct.pack("<16s2I", stem, number, type))
        places.append(struct.pack("<2I", offset, len(data[-1])))
        if is_e1:
            keys.append(hashlib.sha1(content).digest())
            places.append(struct.pack("<2I", 1, len(content)))
        offset += len(data[-1])
    numbers = (bool(texts), len(texts), count, 160, key_start, place_start, 103, 7, 0)
    header = struct.pack("<4s4s9I116x", kind, b"E1.0" if is_e1 else b"V1.0", *numbers)
    return b"".join([header, texts, *keys, *places, *data])


def bif(contents, algorithm=None):
    is_e1 = algorithm is not None
    start = 44 if is_e1 else 20
    offset, entries, data = start + len(contents) * (24 if is_e1 else 16), [], []
    for number, content in enumerate(contents):
        data.append(xres(content, algorithm) if is_e1 else content)
        entries.append(struct.pack("<4I", number, offset, len(data[-1]), 0))
        entries.append(struct.pack("<2I", 1, len(content)) if is_e1 else b"")
        offset += len(data[-1])
    header = struct.pack("<8s3I", b"BIFFE1  " if is_e1 else b"BIFFV1  ", len(contents), 0, start)
    return b"".join([header.ljust(start, b"0"), *entries, *data])


def key(names_by_bif, is_e1=False):
    rows, texts, keys = [], b"", []
    start = 64 + 12 * len(names_by_bif)
    for number, (path, names) in enumerate(names_by_bif.items()):
        rows.append(struct.pack("<2I2H", 0, start + len(texts), len(path), 1))
        texts += path.encode()
        for entry, name in enumerate(names):
            keys.append(struct.pack("<16sHI", *_resource(name), number << 20 | entry))
            keys[-1] += bytes(20 * is_e1)
    numbers = (len(rows), len(keys), 64, start + len(texts))
    header = struct.pack("<8s4I40x", b"KEY E1  " if is_e1 else b"KEY V1  ", *numbers)
    return b"".join([header, *rows, texts, *keys])


def module_info(haks):
    """Returns a GFF file with only the fields that name a module's HAKs."""
    fields, values = b"", b""
    for name in haks:
        fields += struct.pack("<3I", 10, 0, len(values))
        values += struct.pack("<I", len(name)) + name.encode()
    labels = 56 + len(fields)
    numbers = (56, 0, 56, len(haks), labels, 1, labels + 16, len(values), 0, 0, 0, 0)
    return (
        struct.pack("<8s12I", b"IFO V3.2", *numbers) + fields + b"Mod_Hak".ljust(16, b"\0") + values
    )


def zip64(name, content):
    """Returns a zip of one stored member, with every number in its 64-bit form."""
    fixed = struct.pack("<5H3I", 45, 0, 0, 0, 33, zlib.crc32(content), *[0xFFFFFFFF] * 2)
    sizes = struct.pack("<2Q", len(content), len(content))
    local = b"PK\3\4" + fixed + struct.pack("<2H", len(name), 20) + name
    local += struct.pack("<2H", 1, 16) + sizes + content
    entry = b"PK\1\2\55\0" + fixed + struct.pack("<5H2I", len(name), 28, 0, 0, 0, 0, 0xFFFFFFFF)
    entry += name + struct.pack("<2H", 1, 24) + sizes + bytes(8)
    end = struct.pack("<4sQ2H2I4Q", b"PK\6\6", 44, 45, 45, 0, 0, 1, 1, len(entry), len(local))
    end += struct.pack("<4sIQI", b"PK\6\7", 0, len(local + entry), 1)
    return local + entry + end + b"PK\5\6" + bytes(4) + b"\xff" * 12 + bytes(2)


def seeds():
    """Returns a small archive of each kind that the core reads, under its reader's name."""
    flat = {"Sixteen_Letters_.mdl": b"model" * 9, "b.tga": b"", "c.7777": b"other"}
    nested = {"progs/a.mdl": b"model" * 9, "./B.txt": b"", "c": b"other"}
    names = {"data\\a.bif": list(flat)[:2], "b.bif": list(flat)[2:]}
    return {
        "pak": pak(nested),
        "erf": erf(flat, description=b"title"),
        "erf-e1": erf(flat, algorithm=1),
        "key": key(names),
        "key-e1": key(names, is_e1=True),
        "bif": bif(list(flat.values())),
        "bif-e1": bif(list(flat.values()), algorithm=1),
    }


def put(path, members, **options):
    """Writes an archive of the kind that the path ends in, or else a folder of loose files."""
    path.parent.mkdir(parents=True, exist_ok=True)
    suffix = path.suffix.lower()
    if suffix == ".key":
        name = f"{path.stem}.bif"
        inner = f"data\\{name}" if path.parent.name == "data" else name
        path.write_bytes(key({inner: members}, "algorithm" in options))
        path.with_name(name).write_bytes(bif(list(members.values()), **options))
    elif suffix in (".hak", ".erf", ".mod", ".nwm"):
        path.write_bytes(erf(members, suffix[1:].upper().encode() + b" ", **options))
    elif suffix:
        path.write_bytes(pak(members) if suffix == ".pak" else zipped(members, **options))
    else:
        for name, content in members.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content)
    return path
