"""An assignment changes only its part of the file, and a wrong one raises at once."""

import difflib

import numpy as np
import pytest

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, judges, nwn, quake

ARGUMENT, CANT_HOLD, MISSING = oldbones.ArgumentError, oldbones.CantHoldError, oldbones.MissingError


def changed_lines(document):
    before, after = nwn.KNIGHT.read_text(), document.to_bytes().decode()
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0)
    return [line[0] + line[1:].strip() for line in list(lines)[2:] if line[0] != "@"]


def test_a_text_changes_only_in_the_lines_of_its_edits():
    document = oldbones.load(nwn.KNIGHT)
    model = document.models[0]
    model.properties["supermodel"] = "a_ba"
    model.nodes["eyes"].properties["radius"] = 2
    model.clips["crun"].events += [(0.25, "snd_footstep")]
    assert sorted(changed_lines(document)) == [
        "+event 0.25 snd_footstep",
        "+radius 2",
        "+setsupermodel knight a_ba",
        "-radius 0.5",
        "-setsupermodel knight NULL",
    ]


def test_a_renamed_node_differs_from_the_old_text_by_its_name_alone():
    document = oldbones.load(nwn.KNIGHT)
    document.models[0].nodes["r_arm"].name = "sword_arm"
    assert document.to_bytes() == nwn.KNIGHT.read_bytes().replace(b"r_arm", b"sword_arm")


def test_a_key_that_only_repeats_the_rest_is_saved(tmp_path):
    document = oldbones.load(nwn.KNIGHT)
    model = document.models[0]
    model.clips["crun"].tracks["head", "translation"] = [0], [model.nodes["head"].translation]
    document.save(tmp_path / "knight.mdl")
    assert ("head", "translation") in judges.read("rollnw", tmp_path / "knight.mdl").clips[
        "crun"
    ].tracks


def test_reading_every_part_changes_no_byte():
    document = oldbones.load(nwn.SHRINE)
    for mesh in document.models[0].meshes:
        mesh.positions, mesh.triangles = mesh.positions.copy(), mesh.triangles.copy()
    for node in document.models[0].nodes:
        node.rotation = node.rotation.copy()
        node.properties.update(dict(node.properties))
    assert document.to_bytes() == nwn.SHRINE.read_bytes()


WRONG = [
    ("model.nodes['Heed']", MISSING),
    ("model.nodes['head'].name = 'chest'", ARGUMENT),
    ("model.nodes['head'].name = 'a b'", CANT_HOLD),
    ("model.nodes['head'].name = 'a\\nendnode'", ARGUMENT),
    ("model.nodes['chest'].parent = 'head'", ARGUMENT),
    ("model.nodes['head'].rotation = 0, 0, 0, 0", ARGUMENT),
    ("model.nodes['head'].translation = 0, float('nan'), 0", ARGUMENT),
    ("model.nodes['head'].scale = 1, 2, 1", CANT_HOLD),
    ("model.nodes['head'].positon = 1", AttributeError),
    ("model.meshes[0].positions = [(0, 0, 0)]", ARGUMENT),
    ("model.meshes[0].positions[0] = 1", ValueError),
    ("model.meshes[0].triangles = [(0, 1, 999)]", ARGUMENT),
    ("model.materials[0].texture = 'C:/a'", CANT_HOLD),
    ("model.materials[0].texture = 'oak.tga'", CANT_HOLD),
    ("model.properties['supermodel'] = 'Knight'", ARGUMENT),
    ("model.properties['supermodle'] = 'a'", MISSING),
    ("model.properties['animationscale'] = 'big'", ARGUMENT),
    ("model.clips[0].events += [(9, 'hit')]", ARGUMENT),
    ("model.clips[0].events.append((0, 'hit'))", TypeError),
    ("model.clips[0].tracks[0].times = model.clips[0].tracks[0].times[::-1]", ARGUMENT),
    ("model.clips[0].tracks['head', 'spin'] = [0], [1]", MISSING),
    ("model.transform([[1, 0], [0, 1]])", ARGUMENT),
]


@pytest.mark.parametrize(("line", "error"), WRONG)
def test_a_wrong_name_or_value_raises_and_changes_nothing(line, error):
    document = oldbones.load(nwn.KNIGHT)
    with pytest.raises(error):
        exec(line, {"model": document.models[0]})
    assert document.to_bytes() == nwn.KNIGHT.read_bytes()


def test_an_error_names_its_part():
    with pytest.raises(ARGUMENT) as caught:
        oldbones.load(nwn.KNIGHT).models[0].nodes["head"].rotation = 1, 2
    assert caught.value.culprit == ("node", "head")


def test_paint_of_exactly_a_fullbright_colour_glows(tmp_path):
    document = oldbones.load(quake.mdl(), name="a.mdl")
    material = document.models[0].materials[0]
    image = material.image.copy()
    image.reshape(-1, 4)[5] = image.reshape(-1, 4)[235]
    material.image = image
    document.save(tmp_path / "a.mdl")
    skin = quake.parse(tmp_path / "a.mdl").skins[0].ravel()
    assert skin.tolist() == [*range(5), 235, *range(6, 256)]


def test_an_image_is_seen_by_an_outside_reader(tmp_path):
    document = oldbones.load(KNIGHT_MDL)
    material = document.models[0].materials[0]
    material.image = wanted = material.image[::-1]
    document.save(tmp_path / "a.mdl")
    seen = judges.read("assimp", tmp_path / "a.mdl").meshes[0].material.pixels
    # The first texel may change, lest the engine's flood fill spoil the skin.
    np.testing.assert_array_equal(seen[1:], wanted[1:])


def test_parts_tell_what_they_are():
    model = oldbones.load(KNIGHT_MD2).models[0]
    assert (
        repr(model.meshes[0]) == "<oldbones.Mesh 'knight', 604 vertices, 1034 triangles, 53 frames>"
    )
    assert repr(model.clips["run"].tracks[0]) == "<oldbones.Track 'knight', 'frame', 8 keys>"
