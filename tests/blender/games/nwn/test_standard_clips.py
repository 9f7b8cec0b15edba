"""The sidebar lists and adds the clips that the game asks for."""

import bpy
import pytest
import scene
from every_game import active

import oldbones
from support import nwn


def test_standard_clips_are_listed_and_added(tmp_path):
    scene.load(nwn.SQUIRE)
    by_state = scene.module("games.nwn.standard_clips").by_state
    assert active().collection.oldbones_nwn_clips.kind == "SIMPLE"
    before = by_state(active(), "SIMPLE")
    assert [len(names) for names in before.values()] == [37, 5, 0]
    bpy.ops.oldbones.add_standard_clip(name="cwalk", frames=15)
    bpy.ops.oldbones.add_standard_clip(name="crun")
    assert by_state(active(), "SIMPLE")["OWN"] == ["cwalk", "crun"]
    with pytest.raises(RuntimeError, match="already"):
        bpy.ops.oldbones.add_standard_clip(name="cwalk")
    summary = oldbones.load(scene.export(tmp_path / "squire.mdl", "nwn")).summary()
    assert {c["name"]: round(c["seconds"], 3) for c in summary["clips"]} == {
        "crun": 0.8,
        "cwalk": 0.5,
    }
