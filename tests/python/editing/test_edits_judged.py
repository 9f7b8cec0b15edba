"""After random edits, a program that we didn't write finds each of them, and no other change."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pytest

import oldbones
from oldbones._formats import FORMATS
from support import KNIGHT_MD2, KNIGHT_MDL, cal3d, edits, judges, nwn
from support.judges.comparing import (
    require_close,
    require_corners_among,
    require_same_rotations,
    require_same_triangles,
)

SEEDS, EDITS_A_SEED = range(8), 4


class Fact(NamedTuple):
    """One thing about one part, as the script has it and as the judge reads it."""

    told: object
    seen: object
    #: It fails if the two differ. Without it, `seen` must only stay while `told` does.
    require: Callable | None = None


def equal(seen, told):
    assert seen == told


def close(tolerance):
    return lambda seen, told: require_close(seen, told, tolerance, "a value")


def same_rotations(seen, told):
    require_same_rotations(seen, told, 1e-4, "a rotation")


def same_triangles(*tolerances):
    def require(seen, told):
        fields = zip(seen, told, tolerances, strict=True)
        require_same_triangles(**{f"field {index}": each for index, each in enumerate(fields)})

    return require


def corners_among(seen, told):
    require_corners_among(positions=(seen[0], told[0], 1e-4), uvs=(seen[1], told[1], 1e-4))


def is_same(a, b, tolerance=0):
    if isinstance(a, tuple | list):
        return len(a) == len(b) and all(
            is_same(*pair, tolerance) for pair in zip(a, b, strict=True)
        )
    if isinstance(a, np.ndarray) and a.shape == np.shape(b):
        return np.allclose(a, b, 0, tolerance)
    return np.array_equal(a, b)


def node_facts(model, reading, spelt):
    assert sorted(reading.nodes) == sorted(spelt(node.name) for node in model.nodes)
    for node in model.nodes:
        seen = reading.nodes[spelt(node.name)]
        yield node, "parent", Fact(node.parent and spelt(node.parent.name), seen.parent, equal)
        yield node, "translation", Fact(node.translation, seen.translation, close(1e-4))
        yield node, "rotation", Fact(node.rotation, seen.rotation, same_rotations)
        yield node, "scale", Fact(node.scale[0], seen.scale, close(1e-4))


def setting_facts(part, settings):
    """A setting that the judge knows under the game's own name."""
    # rollnw leaves some settings undefined if a text does not state them.
    for name in (part.properties.keys() & settings.keys()) - {
        "beaming",
        "tilefade",
        "rotatetexture",
    }:
        told, seen = part.properties[name], settings[name]
        if isinstance(told, str):
            is_checked = isinstance(seen, str) and told
            yield part, name, Fact(told.lower(), seen, equal if is_checked else None)
        else:
            yield part, name, Fact(np.ravel(told), np.ravel(seen), close(1e-4))


def nwn_facts(model, path):
    reading = judges.read("rollnw", path)
    yield from node_facts(model, reading, str.lower)
    yield from setting_facts(model, reading.settings)
    for node in model.nodes:
        yield from setting_facts(node, reading.nodes[node.name.lower()].settings)
    meshes = {mesh.name: mesh for mesh in reading.meshes}
    for mesh in (each for each in model.meshes if each.uvs is not None):
        seen, (material,) = meshes[mesh.name.lower()], mesh.materials
        told = mesh.positions[mesh.triangles], mesh.uvs
        corners = seen.corners(), seen.corners("uvs")
        yield mesh, "positions", Fact(told[:1], corners[:1], same_triangles(1e-4))
        # Of a text, rollnw keeps one UV for each vertex.
        yield mesh, "uvs", Fact(told, corners, corners_among)
        if material.texture:
            yield mesh, "texture", Fact(material.texture.lower(), seen.material.texture, equal)
        yield (
            mesh,
            "diffuse",
            Fact(material.properties["diffuse"], seen.material.colours["diffuse"], close(1e-4)),
        )
        if mesh.weights is not None:
            told = np.sort(mesh.weights)[:, -4:][mesh.triangles]
            weights = np.sort(seen.corners("weights"))
            yield mesh, "weights", Fact([told], [weights], same_triangles(1e-4))
    assert list(reading.clips) == [clip.name.lower() for clip in model.clips]
    for clip, seen in zip(model.clips, reading.clips.values(), strict=True):
        yield clip, "seconds", Fact(clip.seconds, seen.seconds, close(1e-4))
        told, events = ([(round(t, 3), n) for t, n in sorted(c.events)] for c in (clip, seen))
        yield clip, "events", Fact(told, events, equal)
        yield from setting_facts(clip, seen.settings)
        moves = [each for each in clip.tracks if each.channel in ("translation", "rotation")]
        assert len(moves) == sum(name in ("translation", "rotation") for _, name in seen.tracks)
        for track in moves:
            times, values = seen.tracks[track.node.lower(), track.channel]
            key = model.nodes[track.node], track.channel
            require = same_rotations if track.channel == "rotation" else close(1e-4)
            values = values[:, : track.values.shape[1]]
            yield clip, (key, "times"), Fact(track.times, times, close(1e-4))
            yield clip, (key, "values"), Fact(track.values, values, require)


def cal3d_facts(model, path):
    reading = judges.read("libcal3d", path)
    yield from node_facts(model, reading, str)
    for mesh, seen in zip(model.meshes, reading.meshes, strict=True):
        told = [mesh.positions, mesh.weights, mesh.frames.swapaxes(0, 1)]
        told = [*(each[mesh.triangles] for each in told), mesh.uvs]
        corners = [seen.corners(name) for name in ("positions", "weights", "frames", "uvs")]
        yield mesh, "corners", Fact(told, corners, same_triangles(*[1e-3] * 4))
        material, colours = mesh.materials[0], seen.material.colours
        yield mesh, "texture", Fact(material.texture, seen.material.texture, equal)
        yield (
            mesh,
            "diffuse",
            Fact(material.properties["diffuse_colour"], colours["diffuse"], close(0.004)),
        )
    assert sorted(reading.clips) == sorted(clip.name for clip in model.clips)
    for clip in model.clips:
        seen = reading.clips[clip.name]
        yield clip, "seconds", Fact(clip.seconds, seen.seconds, close(1e-4))
        told = [[*model.pose(clip, pose.seconds).nodes.values()] for pose in seen.poses]
        nodes = [[pose.nodes[node.name] for node in model.nodes] for pose in seen.poses]
        yield clip, "poses", Fact(told, nodes, close(0.01))


def quake_facts(model, path):
    reading, (mesh,) = judges.read("darkplaces", path), model.meshes
    (seen,) = reading.meshes
    assert seen.frames.shape[1] == len(mesh.frames)
    if path.suffix == ".md2":
        yield model, "texture", Fact(model.materials[0].texture, seen.material.texture)
    else:
        pixels = judges.read("assimp", path).meshes[0].material.pixels
        yield model, "skin", Fact(model.materials[0].image, pixels, close(0))
    # An MDL's frames share one box, so all are rounded anew when that changes.
    box = () if path.suffix == ".md2" else (mesh.frames.min((0, 1)), mesh.frames.max((0, 1)))
    step = np.ptp(mesh.frames, axis=(0, 1)).max() / 255
    for clip in model.clips:
        numbers = clip.tracks[0].values.ravel().astype(int)
        told = mesh.frames[numbers].swapaxes(0, 1)[mesh.triangles], mesh.uvs, *box
        corners = seen.frames[:, numbers][seen.triangles], seen.corners("uvs")
        require = same_triangles(step, 0.01)
        yield clip, "frames", Fact(told, corners, lambda s, t, r=require: r(s, t[:2]))


FACTS = {"quake": quake_facts, "nwn": nwn_facts, "cal3d": cal3d_facts}
# These are a sample, and the file's name and the format that it is saved in before the edits.
FILES = {
    "md2": (KNIGHT_MD2, "knight.md2", "md2"),
    "quake-mdl": (KNIGHT_MDL, "knight.mdl", "quake-mdl"),
    "nwn-ascii": (nwn.KNIGHT, "knight.mdl", "nwn-ascii"),
    "nwn-binary": (nwn.KNIGHT, "knight.mdl", "nwn-binary"),
    "nwn-ascii skin": (cal3d.BANNER, "banner.mdl", "nwn-ascii"),
    "cal3d-binary": (cal3d.BANNER, "banner.cfg", "cal3d-binary"),
    "cal3d-xml": (cal3d.BANNER, "banner.cfg", "cal3d-xml"),
}


def facts_of(document, path):
    found = FACTS[FORMATS[document.format].game](document.models[0], path)
    return {(part, what): fact for part, what, fact in found}


def require_only_the_edits(before, after):
    for key, fact in after.items():
        try:
            if key in before and is_same(before[key].told, fact.told):
                assert is_same(before[key].seen, fact.seen, 1e-7), "it was not edited"
            elif fact.require:
                fact.require(fact.seen, fact.told)
        except AssertionError as error:
            error.add_note(f"in {key}")
            raise


def edit_at_random(model, seed):
    """Each seed starts at another kind of edit. Those that the format refuses don't count."""
    random, made = np.random.default_rng(seed), []
    for edit in np.roll(np.random.default_rng(0).permutation(edits.ALL), -EDITS_A_SEED * seed):
        if len(made) < EDITS_A_SEED:
            with suppress(oldbones.Error):
                edit(model, random)
                made.append(edit.__name__)
    return made


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", FILES)
def test_the_judge_finds_each_edit_and_no_other_change(kind, seed, tmp_path):
    sample, name, format = FILES[kind]
    oldbones.load(sample).save(path := tmp_path / name, format)
    document = oldbones.load(path)
    before = facts_of(document, path)
    print(made := edit_at_random(document.models[0], seed))
    assert len(made) == EDITS_A_SEED
    document.save(path)
    require_only_the_edits(before, facts_of(document, path))


def test_a_lost_edit_and_a_stray_change_are_both_found(tmp_path):
    document = oldbones.load(nwn.KNIGHT)
    model = document.models[0]
    before = facts_of(document, nwn.KNIGHT)
    head = model.nodes["head"]
    head.translation = head.translation + 0.01
    with pytest.raises(AssertionError, match="is wanted"):
        require_only_the_edits(before, facts_of(document, nwn.KNIGHT))

    head.translation = before[head, "translation"].told + 5e-5
    document.save(tmp_path / "knight.mdl")
    head.translation = before[head, "translation"].told
    with pytest.raises(AssertionError, match="not edited"):
        require_only_the_edits(before, facts_of(document, tmp_path / "knight.mdl"))
