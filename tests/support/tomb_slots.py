"""Made-up wads for any of Tomb Raider's games, and their sounds read apart from the product."""

import struct
from xml.etree import ElementTree

import numpy as np

from oldbones import _core, _parts, _slots

from . import tomb

LARA = [-1, 0, 1, 2, 0, 4, 5, 0, 7, 8, 9, 7, 11, 12, 7]
HOLSTERS = [-1, 0, 1, 2, 1, 0, 5, 6, 5, 0, 9, 10, 11, 9, 9, 14, 15]


def block(node):
    """A box whose height above its pivot, 100 plus the node's number, tells it from the others."""
    corners = [(x, y, z) for z in (-40, 100 + node) for x in (-500, 380) for y in (-700, 768)]
    return _parts.Mesh(
        name=f"block{node}",
        node=node,
        positions=np.array(corners, np.float32),
        face_starts=np.array([0, 4, 8]),
        corners=np.array([0, 1, 3, 2, 4, 6, 7, 5]),
    )


def clip(state=0, sounds=(), goal=None, seconds=0):
    events = [_parts.Event(name=f"sound {number}", time=0) for number in sounds]
    if goal is not None:
        link = {"goal": (goal,), "next_animation": (0,), "next_frame": (0,)}
        events.append(_parts.Event(name="goal", time=0, duration=1 / 30, attributes=link))
    return _parts.Clip(name="clip", seconds=seconds, events=events, attributes={"state": (state,)})


def moveable(slot, parents=(-1,), clips=None):
    nodes = [
        _parts.Node(name=f"n{i}", parent=parent, translation=(i, 2 * i, 0))
        for i, parent in enumerate(parents)
    ]
    meshes = [block(i) for i in range(len(nodes))]
    return _parts.Model(name=slot, nodes=nodes, meshes=meshes, clips=clips or [clip()])


def wad(path, game, *models):
    """Each model goes into the slot of its name."""
    document = _parts.Document(format="wad2", metres_per_unit=1 / 512, models=list(models))
    tomb.save_parts(document, path, **_slots.options_for(game))
    return path


def slots_of(path):
    return [(model.name, *model.attributes["slot"]) for model in tomb.parts_of(path).models]


def heights(model):
    return [round(mesh.positions.reshape(-1, 3)[:, 2].max()) for mesh in model.meshes]


def played(model):
    return [int(event.name.split()[1]) for each in model.clips for event in each.events]


def first_box(document, clip=0):
    """Its lowest corner and then its highest, with Z up."""
    return _core.key_boxes(document._base, 0, clip)[0].tolist()


def write_sounds(path, sounds, count=370):
    """`sounds` has the samples of each number."""
    numbers, records, lines = [-1] * count, b"", []
    for index, (number, samples) in enumerate(sounds.items()):
        numbers[number] = index
        flags = 0x2003 | len(samples) << 2
        records += struct.pack("<HBBBbH", len(lines), 112, 9, 127, -20, flags)
        lines += samples
    ids = struct.pack(f"<I{len(lines)}I", len(lines), *range(len(lines)))
    table = struct.pack(f"<{count}hI", *numbers, len(sounds)) + records + ids
    path.with_suffix(".sfx").write_bytes(table)
    path.with_suffix(".sam").write_bytes("".join(f"{x}\r\n" for x in lines).encode("latin-1"))
    return path


def records_beside(path, count=370):
    """Of each sound: its samples, volume, range, chance, pitch and flags."""
    data = path.with_suffix(".sfx").read_bytes()
    *numbers, length = struct.unpack_from(f"<{count}hI", data)
    end = 2 * count + 4 + 8 * length
    records = list(struct.iter_unpack("<HBBBbH", data[2 * count + 4 : end]))
    lines = path.with_suffix(".sam").read_text("latin-1").splitlines()
    assert struct.unpack_from("<I", data, end) == (len(lines),)
    found = {number: records[index] for number, index in enumerate(numbers) if index >= 0}
    return {n: (lines[r[0] :][: r[-1] >> 2 & 63], *r[1:]) for n, r in found.items()}


def entries_beside(path):
    root = ElementTree.parse(path.with_suffix(".xml")).getroot()
    return {int(each.findtext("Id")): each for each in root.findall("SoundInfos/WadSoundInfo")}


def samples_beside(path, count=370):
    if path.suffix.lower() == ".wad":
        return {number: record[0] for number, record in records_beside(path, count).items()}
    entries = entries_beside(path).items()
    return {number: [name.text for name in each.iter("FileName")] for number, each in entries}
