"""The names of animations, states and effects go by the game and the slot."""

import re

import pytest

from oldbones import _core, _parts, _slots, _tomb_animations, _tomb_names, _tomb_states
from support.tomb import TUT1, needs_corpus, parts_of


def test_each_game_has_laras_moves_up_to_its_own():
    lara = {game: _tomb_names.animations(game, "LARA") for game in _slots.GAMES}
    last = {"TR1": 159, "TR1X": 159, "TR2": 217, "TR3": 312, "TR4": 444, "TRNG": 444, "TR5": 473}
    assert {game: max(lara[game]) for game in last} == last
    assert {each[103] for each in lara.values()} == {"stand idle"}
    assert (lara["TR2"][214], lara["TR3"][214]) == ("kick", "zipline grab")
    assert (lara["TR4"][46], lara["TEN"][46]) == (
        "reach to freefall unused",
        "underwater use puzzle",
    )


def test_a_creature_has_only_its_own_games_names_but_in_tombengine():
    assert _tomb_names.states("TR4", "DOG")[1] == "stop"
    assert _tomb_names.states("TR2", "DOG") == _tomb_names.states("TR4", "(") == {}
    assert _tomb_names.states("TEN", "BADDY1") == _tomb_names.states("TR4", "BADDY_1") != {}


def test_effects_differ_by_game():
    assert {_tomb_names.effects(game)[0] for game in _slots.GAMES} == {"turn round"}
    found = [_tomb_names.effects(game).get(32) for game in ("TR1", "TRNG", "TEN")]
    assert found == [None, "footprint", "left footprint"]


@pytest.mark.parametrize(
    "table", [_tomb_animations.TABLE, _tomb_states.TABLE], ids=["clips", "states"]
)
def test_each_listed_slot_is_one_of_its_game(table):
    nothing = _core.to_handle(_parts.Document(format="wad2"))
    heads = re.findall(r"(?m)^(\w+) (\w+):$", table)
    assert len(heads) > 50
    for game, slot in heads:
        assert slot in _core.slot_names(nothing, _slots.options_for(game)).values()


@needs_corpus
def test_the_stock_laras_clips_have_the_states_that_their_names_tell():
    clips, states = parts_of(TUT1).models[0].clips, _tomb_names.states("TR4", "LARA")
    alike = set(_tomb_names.animations("TR4", "LARA").values()) & set(states.values())
    named = [
        (n, name) for n, name in _tomb_names.animations("TR4", "LARA").items() if name in alike
    ]
    agree = [states.get(clips[n].attributes["state"][0]) == name for n, name in named]
    assert sum(agree) > 0.75 * len(agree) > 25
