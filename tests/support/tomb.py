"""A .wad read apart from the product, and made-up wads."""

import struct
from collections import namedtuple
from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _core, _parts, _saving
from oldbones._parts import Channel

from . import CORPUS, SAMPLES, rigs

CRYPT = SAMPLES / "tomb" / "crypt.wad"
CRYPT2 = SAMPLES / "tomb" / "crypt.wad2"
TUT1 = CORPUS / "tomb" / "wad_stock" / "tut1.WAD"
needs_corpus = pytest.mark.skipif(not TUT1.exists(), reason="there is no corpus")

SECTIONS = {
    "samples": 8, "pixels": 1, "pointers": 4, "meshes": 2, "animations": 40, "changes": 6,
    "dispatches": 8, "commands": 2, "links": 4, "keys": 2, "moveables": 18, "statics": 32,
}  # fmt: skip
Animation = namedtuple(
    "Animation",
    "key_offset rate key_words state speed gain side side_gain start end next next_frame "
    "change_count first_change command_count first_command",
)
ANIMATION = "<IBBH4i8H"
Moveable = namedtuple("Moveable", "slot meshes pointer link key_offset first")


class Wad:
    def __init__(self, path):
        data, at = path.read_bytes(), 4
        self.version, self.sections = data[:4], {}
        for name, size in SECTIONS.items():
            end = at + 4 + size * struct.unpack_from("<I", data, at)[0]
            self.sections[name], at = bytearray(data[at + 4 : end]), end
        self.animations = [Animation(*row) for row in self.rows("animations", ANIMATION)]
        self.moveables = [Moveable(*row) for row in self.rows("moveables", "<IHHIIh")]

    def rows(self, section, layout):
        return list(struct.iter_unpack(layout, self.sections[section]))

    def change(self, index, **fields):
        self.animations[index] = self.animations[index]._replace(**fields)
        struct.pack_into(
            ANIMATION, self.sections["animations"], 40 * index, *self.animations[index]
        )

    def write(self, path):
        parts = [
            struct.pack("<I", len(data) // SECTIONS[name]) + data
            for name, data in self.sections.items()
        ]
        path.write_bytes(self.version + b"".join(parts))
        return path

    def differing(self, other):
        return {name for name in SECTIONS if self.sections[name] != other.sections[name]}

    def keys(self, index):
        """The words of each."""
        own, later = self.animations[index], self.animations[index + 1 :]
        data = self.sections["keys"][own.key_offset : later[0].key_offset if later else None]
        return np.frombuffer(data, "<i2").reshape(-1, own.key_words) if data else np.empty((0, 9))

    def references(self, index):
        """(kind, animation, frame from that animation's start) of all that an animation names."""
        own = self.animations[index]

        def at(kind, target, frame):
            return kind, target, frame - self.animations[target].start

        found = [at("link", own.next, own.next_frame)]
        dispatches = self.rows("dispatches", "<4H")
        for _, count, first in self.rows("changes", "<3H")[own.first_change :][: own.change_count]:
            for low, high, target, frame in dispatches[first : first + count]:
                found += [at("low", index, low), at("high", index, high), at("link", target, frame)]
        words, word = np.frombuffer(self.sections["commands"], "<u2").tolist(), own.first_command
        for _ in range(own.command_count):
            if words[word] in (5, 6):
                found.append(at(f"command {words[word + 2]}", index, words[word + 1]))
            word += {1: 4, 2: 3, 5: 3, 6: 3}.get(words[word], 1)
        return found


def require_same_poses(before_path, after_path, order=None, slack=0.0):
    """Every link, window and command shows the pose that it did. `order` maps old to new numbers.

    With slack, a pose may be off by that fraction of the motion from one frame to the next.
    """
    before, after = Wad(before_path), Wad(after_path)
    documents = oldbones.load(before_path), oldbones.load(after_path)
    order = order or list(range(len(before.animations)))

    def pose(side, animation, frame):
        wad = (before, after)[side]
        model = max(i for i, each in enumerate(wad.moveables) if 0 <= each.first <= animation)
        posed = (
            documents[side].models[model].pose(animation - wad.moveables[model].first, frame / 30)
        )
        return np.array([matrix[:3, 3] + 50 * matrix[:3, 0] for matrix in posed.nodes.values()])

    count = 0
    for index in range(len(before.animations)):
        pairs = zip(before.references(index), after.references(order[index]), strict=True)
        for (kind, target, frame), (new_kind, new_target, new_frame) in pairs:
            assert (new_kind, new_target) == (kind, order[target])
            old, new = before.animations[target], after.animations[new_target]
            count += 1
            if frame > old.end - old.start:
                assert new_frame - (new.end - new.start) == frame - (old.end - old.start)
                continue
            was = pose(0, target, frame)
            step = (
                max(np.abs(pose(0, target, max(frame + d, 0)) - was).max() for d in (-1, 1))
                if slack
                else 0
            )
            allowed = slack * step + (4 if slack else 1e-3)
            assert np.abs(pose(1, new_target, new_frame) - was).max() <= allowed, (
                index,
                kind,
                frame,
            )
    return count


def parts_of(path):
    return _core.to_parts(oldbones.load(path)._contents.handle)


def save_parts(parts, path, base=None, **options):
    """Returns the warnings as one text."""
    loaded = base and oldbones.load(base)
    format = {".wad": "trle-wad", ".wad2": "wad2"}[path.suffix]
    warnings = _saving.save(
        _core.to_handle(parts),
        loaded and loaded._base,
        format,
        path,
        options,
        loaded and loaded._source,
    )
    return " ".join(warnings)


_LARA_PARENTS = [-1, 0, 1, 2, 0, 4, 5, 0, 7, 8, 9, 7, 11, 12, 7]
_LARA_SIDES = {1: 40, 4: -40, 8: -60, 11: 60}


def _tube(node, heights, size=10):
    """Four-sided, with a ring at each height."""
    ring = size * np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)])
    sides = np.array([[i, i + 4, (i + 1) % 4 + 4, (i + 1) % 4] for i in range(4)])
    faces = np.vstack([sides + 4 * row for row in range(len(heights) - 1)])
    return _parts.Mesh(
        name="part",
        node=node,
        positions=np.vstack([np.column_stack([ring, np.full(4, z)]) for z in heights]),
        face_starts=np.arange(0, faces.size + 1, 4),
        corners=faces.ravel(),
    )


def lara(path, slots=("LARA", "PISTOLS_ANIM", "LARA_SKIN", "LARA_SKIN_JOINTS")):
    """A stick figure built as she is. Her left knee bends, and the set has a big right hand."""
    nodes = [
        _parts.Node(
            name=f"n{i}", parent=parent, translation=(_LARA_SIDES.get(i, 0), 0, -100 * (i > 0))
        )
        for i, parent in enumerate(_LARA_PARENTS)
    ]
    bend = [[0, 0, 0, 1], [0.5, 0, 0, 0.75**0.5]]
    clip = _parts.Clip(
        name="bend", seconds=1, tracks=[rigs.track(Channel.ROTATION, [0, 1], bend, target=2)]
    )
    placeholders = [_tube(i, [1, -1], 1) for i in range(15)]
    armed = [*placeholders[:10], _tube(10, [-10, -200], 30), *placeholders[11:]]
    # A unit off the skin, as real joints are.
    joints = [_tube(i, [11, 0, -9]) for i in range(15)]
    models = {
        "LARA": (placeholders, [clip]),
        "PISTOLS_ANIM": (armed, [clip]),
        "LARA_SKIN": ([_tube(i, [-10, -90]) for i in range(15)], []),
        "LARA_SKIN_JOINTS": (joints, []),
    }
    parts = [
        _parts.Model(
            name=slot,
            nodes=nodes,
            meshes=models[slot][0],
            clips=models[slot][1],
            attributes={"animations": (0,)},
        )
        for slot in slots
    ]
    save_parts(_parts.Document(format="trle-wad", metres_per_unit=1 / 512, models=parts), path)
    return path


def with_clips(parts, clips):
    return replace(parts, models=[replace(parts.models[0], clips=clips), *parts.models[1:]])


def drawn(path, seconds):
    """Returns the vertices of the first model's meshes that its game draws, in its first clip."""
    parts = parts_of(path)
    parts.models[0].meshes = _core.assemble(_core.to_handle(parts), 0).meshes
    for mesh in parts.models[0].meshes:
        mesh.face_materials = np.empty(0)
    return _core.pose(_core.to_handle(parts), 0, 0, seconds).positions.reshape(-1, 3)
