"""A glTF keeps its bytes until it is edited, and the commands take it like any model."""

import json

import numpy as np
import pytest

import oldbones
from oldbones._cli import main
from support import KNIGHT_MD2, nwn
from support import gltf_scenes as scenes
from support.judges import handed

PICTURE = scenes.png([[(1, 2, 3, 255)] * 8] * 8)


def hero_in(folder, image="skin.png"):
    scene = scenes.character()
    scene.tree["images"] = [{"uri": image}]
    (folder / image).parent.mkdir(parents=True)
    (folder / image).write_bytes(PICTURE)
    (folder / "data.bin").write_bytes(scene.binary)
    (folder / "hero.gltf").write_bytes(scene.gltf("data.bin"))
    return folder / "hero.gltf"


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def run(*arguments):
    return main(list(map(str, arguments)))


def test_an_unedited_one_keeps_its_bytes_and_companions(tmp_path):
    document = oldbones.load(hero_in(tmp_path / "a"))
    assert document.models[0].meshes[0].positions.shape == (4, 3)  # Looking is no edit.
    (tmp_path / "b").mkdir()
    assert document.save(tmp_path / "b" / "hero.gltf") == []
    assert files_in(tmp_path / "b") == files_in(tmp_path / "a")


def test_only_the_uris_change_where_a_companion_needs_another_name(tmp_path):
    source, target = hero_in(tmp_path / "a", "maps/skin.png"), tmp_path / "b" / "my copy.gltf"
    document = oldbones.load(source)
    document.save(source.with_name("twin.gltf"))
    assert [path.read_bytes() for path in document.written] == [source.read_bytes()]
    target.parent.mkdir()
    target.with_name("data.bin").write_bytes(b"another's")
    document.save(target)
    wanted = json.loads(source.read_bytes())
    wanted["buffers"][0]["uri"], wanted["images"][0]["uri"] = "my%20copy_data.bin", "skin.png"
    assert json.loads(target.read_bytes()) == wanted
    assert target.with_name("data.bin").read_bytes() == b"another's"
    assert oldbones.diff(oldbones.load(target), document) == []


def test_a_buffer_that_another_gltf_uses_is_not_replaced(tmp_path):
    oldbones.load(KNIGHT_MD2).save(tmp_path / "a.gltf")
    document, before = oldbones.load(tmp_path / "a.gltf"), (tmp_path / "a.bin").read_bytes()
    document.save(tmp_path / "b.gltf")
    document.models[0].clips[0].retime(3)
    document.save(tmp_path / "a.gltf")
    assert (tmp_path / "a.bin").read_bytes() == before
    assert oldbones.load(tmp_path / "a.gltf").models[0].clips[0].seconds == pytest.approx(3)


def test_an_edited_one_keeps_its_poses_and_looks_and_names_its_losses():
    scene = scenes.character()
    scene.tree["asset"]["copyright"] = "ours"
    scene.tree["textures"][0]["sampler"] = scene.add("samplers", magFilter=9728)
    cloth = scene.tree["materials"][0]
    cloth["pbrMetallicRoughness"]["baseColorFactor"] = [0.5, 0.25, 1, 0.5]
    cloth |= {"alphaMode": "BLEND", "doubleSided": True, "emissiveFactor": [0, 0.5, 0]}
    document = oldbones.load(scene.glb())
    document.models[0].clips["hop"].retime(1.2)
    back = oldbones.load(document.to_bytes())
    (warning,) = document.warnings
    assert warning.endswith("left out: metalness and roughness, its copyright")
    found = np.unique(back.models[0].pose("hop", 0.4).vertices.round(4), axis=0)
    assert found == pytest.approx(np.unique(scene.pose(1, 0.2).round(4), axis=0), abs=2e-4)
    models = (handed.parts_of(each).models[0] for each in (document, back))
    old, new = (handed.named(each.materials, "cloth").attributes for each in models)
    assert new.pop("tint") == pytest.approx(old.pop("tint")) and new == old
    assert back.models[0].materials["cloth emission"].image[0, 0].tolist() == [0, 188, 0, 255]


def test_writing_it_anew_again_adds_no_nodes():
    data, names = scenes.character().glb(), []
    for name in ("a.glb", "b.glb", "c.glb"):
        document = oldbones.load(data, name=name)
        document.models[0].clips[0].reverse()
        data, model = document.to_bytes(), document.models[0]
        names.append([node.name for node in model.nodes])
    assert names[2] == names[1] == ["a", *names[0]]


def test_a_game_keeps_its_loops_and_events_through_gltf(tmp_path):
    def facts(document):
        return [
            (
                clip.name,
                round(clip.seconds, 5),
                clip.loop,
                [(round(t, 5), n) for t, n in clip.events],
            )
            for clip in document.models[0].clips
        ]

    knight = oldbones.load(nwn.KNIGHT)
    knight.models[0].clips[0].events = [(0.25, "hit")]
    between = oldbones.load(knight.to_bytes("glb"))
    assert {loop for _, _, loop, _ in facts(knight)} == {True, False}
    assert facts(between) == facts(knight) == facts(oldbones.load(between.to_bytes("nwn-ascii")))


def test_the_commands_take_it(tmp_path, capsys):
    hero = hero_in(tmp_path / "art")
    assert run("info", hero, "--json") == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["format"], [clip["name"] for clip in said["clips"]]) == ("gltf", ["wave", "hop"])
    assert run("resample", hero, tmp_path / "slow.glb", "--clips", "hop", "--seconds", 2) == 0
    assert (run("check", hero), run("diff", hero, hero)) == (0, 0)
    assert run("diff", hero, tmp_path / "slow.glb") == 1
    assert run("convert", hero, tmp_path / "tris.md2", "--clips", "hop") == 0
    assert [clip.name for clip in oldbones.load(tmp_path / "tris.md2").models[0].clips] == ["hop"]


def test_an_update_notices_a_changed_image(tmp_path, capsys):
    hero = hero_in(tmp_path / "art")
    for picture, word in [
        (PICTURE, "wrote"),
        (PICTURE, "up to date"),
        (scenes.png([[9]]), "wrote"),
    ]:
        hero.with_name("skin.png").write_bytes(picture)
        assert run("convert", hero.parent, tmp_path / "out", "--format", "md2", "--update") == 0
        assert capsys.readouterr().out.startswith(word)


def test_a_batch_to_gltf_does_not_take_its_own_outputs(tmp_path, capsys):
    oldbones.load(KNIGHT_MD2).save(tmp_path / "knight.md2")
    for _ in range(2):
        assert run("convert", tmp_path, tmp_path, "--format", "glb", "--json") == 0
        assert json.loads(capsys.readouterr().out)["done"] == 1
