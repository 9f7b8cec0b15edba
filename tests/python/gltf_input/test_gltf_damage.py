"""A damaged glTF loads or is refused, and nothing but `oldbones.Error` comes out.

The fuzzers of the core can't reach this reader. OLDBONES_EXAMPLES=N changes N values in place of
the usual few.
"""

import os
import random
from copy import deepcopy

import pytest

import oldbones
from support import gltf_scenes as scenes

EXAMPLES = int(os.environ.get("OLDBONES_EXAMPLES", 0))
TARGETS = ["md2", "quake-mdl", "nwn-ascii", "cal3d", "wad2", "gltf"]
GONE = object()
VALUES = [
    *(GONE, None, True, -1, 0, 1, 2, 5, 5125, 2**31, 2**64, 10**400, 0.5, 1e-40, 1e30, 1e308),
    *(
        float("nan"),
        float("inf"),
        "",
        "VEC4",
        "CUBICSPLINE",
        "weights",
        "MASK",
        "data:,",
        "a\0\ud800",
    ),
    *([], [0], [0, 0, 0], [0, 0, 0, 0], [[]], [None], {}, {"index": 0}),
]

pytestmark = pytest.mark.filterwarnings("error")


def full_scene():
    """Returns a character that has something of all that the reader takes."""
    scene = scenes.character()
    moved = {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1, "scale": [2, 2]}}
    texture = scene.texture([[(9, 9, 9, 9)]], texCoord=0, extensions=moved)
    scene.tree["textures"][-1]["sampler"] = scene.add("samplers", wrapS=33071, magFilter=9728)
    material = {
        "pbrMetallicRoughness": {"baseColorTexture": texture, "baseColorFactor": [1, 0.5, 1, 1]},
        "normalTexture": texture | {"scale": 2},
        "emissiveTexture": texture,
        "emissiveFactor": [1, 1, 0],
        "alphaMode": "MASK",
        "alphaCutoff": 0.25,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}},
    }
    sparse = {
        "count": 1,
        "indices": {"bufferView": scene.view(b"\1"), "componentType": 5121, "byteOffset": 0},
        "values": {"bufferView": scene.view(bytes([9] * 4), byteStride=4)},
    }
    attributes = {
        "NORMAL": scene.accessor([(0, 0, 1)] * 4),
        "COLOR_0": scene.accessor([[99] * 4] * 4, "u1", normalized=True, sparse=sparse),
    }
    variants = {"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}}
    targets = [{"NORMAL": attributes["NORMAL"]}]
    node = scene.square(
        material, attributes=attributes, extensions=variants, mode=5, targets=targets
    )
    scene.tree["nodes"][node] |= {"matrix": scene.worlds()[1].T.ravel().tolist(), "weights": [1]}
    keys = [scenes.turn((1, 0, 0), each) for each in range(6)]
    scene.clip("nod", (2, "rotation", [0, 1], keys, "CUBICSPLINE"), extras={"loop": True})
    scene.tree |= {"scene": 0, "extensionsRequired": ["KHR_texture_transform"]}
    for accessor in scene.tree["accessors"]:
        del accessor["min"], accessor["max"]
    return scene


def places_in(value, path=()):
    items = enumerate(value) if isinstance(value, list) else getattr(value, "items", tuple)()
    for key, each in items:
        yield (*path, key)
        yield from places_in(each, (*path, key))


def exercise(data, target):
    """Returns whether it loads."""
    try:
        document = oldbones.load(data, name="m.glb")
    except oldbones.Error as error:
        assert str(error).startswith("m.glb: ") and str(error).isprintable()
        assert not isinstance(error, oldbones.ArgumentError)
        return False
    assert document.to_bytes() == data
    try:
        if all(clip.seconds < 20 for clip in document.models[0].clips):
            document.to_bytes(target)
    except oldbones.Error as error:
        assert str(error).isprintable()
    return True


def test_changed_values_and_types():
    scene, rng = full_scene(), random.Random(1)
    whole, outcomes = scene.whole_tree(), []
    cases = [(place, value) for place in places_in(whole) for value in VALUES]
    for (*steps, last), value in rng.sample(cases, min(EXAMPLES or 250, len(cases))):
        tree = holder = deepcopy(whole)
        for step in steps:
            holder = holder[step]
        holder.pop(last) if value is GONE else holder.__setitem__(last, value)
        try:
            outcomes.append(exercise(scenes.glb_of(tree, scene.binary), rng.choice(TARGETS)))
        except Exception as error:
            raise AssertionError(f"{[*steps, last]} = {value!r}") from error
    assert set(outcomes) == {True, False}


def test_changed_bytes():
    scene, rng, outcomes = full_scene(), random.Random(1), []
    whole = scene.glb()
    places = [*range(20), *range(len(whole) - len(scene.binary) - 8, len(whole))]
    for _ in range(EXAMPLES or 60):
        data = bytearray(whole)
        data[rng.choice(places)] = rng.choice([0, 1, 0x7F, 0x80, 0xFF])
        outcomes.append(exercise(bytes(data), rng.choice(TARGETS)))
    assert set(outcomes) == {True, False}


def test_every_cut_is_refused():
    scene = full_scene()
    step = 1 if EXAMPLES else 37
    for data in (scene.glb(), scene.gltf()):
        sizes = {*range(24), *range(0, len(data), step)}
        assert not any(exercise(data[:size], "md2") for size in sizes)
    tree = scene.whole_tree()
    for size in range(0, len(scene.binary) - 3, step):
        assert not exercise(scenes.glb_of(tree, scene.binary[:size]), "md2")


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        ("accessors", {"count": "many"}, r"accessors\[0\]\.count: expected `int`"),
        ("accessors", {"byteOffset": 4}, r"accessors\[0\]: its 4 elements do not fit"),
        ("bufferViews", {"byteLength": 2**40}, r"bufferViews\[0\]: it does not lie within"),
        ("nodes", {"mesh": -1}, r"nodes\[0\]\.mesh: expected an index below 1, not -1"),
        ("nodes", {"children": [0]}, r"nodes\[0\]: its parents go round in a cycle"),
    ],
)
def test_an_error_names_its_place(kind, change, message):
    scene = scenes.Scene()
    scene.node(mesh=scene.mesh())
    scene.tree[kind][0] |= change
    with pytest.raises(oldbones.DamagedError, match=message):
        oldbones.load(scene.glb())
