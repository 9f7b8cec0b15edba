"""Real archives give the names and bytes that other programs have read from them."""

import hashlib
import json

import pytest

import oldbones
from support import CORPUS

FOLDER = CORPUS / "archives"
EXPECTED = json.loads((FOLDER / "expected.json").read_text()) if FOLDER.is_dir() else {}
pytestmark = pytest.mark.skipif(not EXPECTED, reason="there is no corpus")


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refuse" not in EXPECTED[name]])
def test_members(name):
    game, facts = oldbones.open_game(FOLDER / name), EXPECTED[name]
    names = game.names()
    assert len(names) == facts["count"]
    if "names_sha256" in facts:
        assert sha256("\n".join(names).encode()) == facts["names_sha256"]
    else:
        assert names == [member[0] for member in facts["members"]]
    for member, size, digest in facts["members"]:
        data = game.read(member.upper())
        assert (len(data), sha256(data)) == (size, digest), member


@pytest.mark.parametrize(
    ("name", "kind"),
    [("dkpak.pak", "Daikatana"), ("nwn2.hak", "Nights 2"), ("uklogo.pak", "no archive")],
)
def test_foreign_archive_is_named(name, kind):
    with pytest.raises(oldbones.UnknownFormatError, match=f"{name}: byte .*{kind}"):
        oldbones.open_game(FOLDER / "refuse" / name)


def test_install_has_all_of_its_keys():
    keys = [facts for name, facts in EXPECTED.items() if name.startswith("nwn_install/")]
    game = oldbones.open_game(FOLDER / "nwn_install")
    wanted = {name: digest for facts in keys for name, _, digest in facts["members"]}
    assert {name: sha256(game.read(name)) for name in game.names()} == wanted


def test_mod_comes_before_its_game():
    game = oldbones.open_game(FOLDER / "quake_order/mod1")
    found = {name: game.path(name).parent.relative_to(FOLDER).parts[1:] for name in game.names()}
    assert found == {
        "mod1_pak0_2.txt": ("mod1", "pak1.PAK"),
        "mod1_pak0_1.txt": ("mod1", "pak0.pak"),
        "id1_pak0_2.txt": ("mod1", "pak0.pak"),
        "id1_pak0_loose_file.txt": ("mod1",),
        "id1_pak0_1.txt": ("id1", "pak0.pak"),
    }


def test_server_lists_models_that_it_does_not_have():
    game = oldbones.open_game(FOLDER / "nwn_server")
    models = game.models()
    assert len(models) == 32832
    with pytest.raises(oldbones.MissingFileError, match=r"c_orcus.mdl: its data is in data/pkg"):
        game.load("c_orcus.mdl")


@pytest.mark.parametrize("name", ["quake/rogue/pakz.pak", "quake2/action", "nwn_made/key_e1"])
def test_models_load(name):
    game = oldbones.open_game(FOLDER / name)
    assert [game.load(each.name).summary()["triangles"] > 0 for each in game.models()].count(
        True
    ) > 2
