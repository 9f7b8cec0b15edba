"""The Checks panel lists findings, and a click selects the culprit."""

import bpy
import pytest
import scene
from every_game import active

from support import KNIGHT_MD2, nwn
from support.tomb import CRYPT, CRYPT2

WEAPON = KNIGHT_MD2.with_stem("blunderbuss")


def findings(**options):
    bpy.ops.oldbones.check(**options)
    return bpy.context.window_manager.oldbones


@pytest.mark.parametrize(
    "source", [KNIGHT_MD2, WEAPON, nwn.KNIGHT, nwn.SQUIRE, CRYPT, CRYPT2], ids=lambda p: p.name
)
def test_our_samples_have_no_errors_and_a_check_writes_nothing(source):
    before = source.stat().st_mtime_ns
    scene.load(source)
    assert not [finding.message for finding in findings().findings if finding.is_error]
    assert source.stat().st_mtime_ns == before


def click(state, kind):
    place = next(i for i, each in enumerate(state.findings) if each.facts.kind == kind)
    bpy.ops.oldbones.select_culprit(finding=place)
    return state.findings[place]


def test_a_click_on_a_finding_selects_its_culprit():
    rig = scene.load(nwn.KNIGHT)
    bpy.data.actions["ctaunt"].oldbones_nwn.transtime = 9
    assert "transtime" in click(findings(), "clip").message
    assert active().action.name == "ctaunt"
    bone = rig.data.bones[1]
    bone.name = "n" * 40
    assert click(findings(), "node").is_error
    assert rig.data.bones.active == bone


def test_a_window_that_cant_match_is_found():
    scene.load(CRYPT, models="SKELETON")
    bpy.data.actions["SKELETON_001"].oldbones_tomb.dispatches[1].low = 20
    click(findings(), "clip")
    assert active().action == bpy.data.actions["SKELETON_001"]


def test_own_work_is_checked_for_a_chosen_game():
    bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=20)
    with pytest.raises(RuntimeError, match="choose the game"):
        bpy.ops.oldbones.check()
    assert any("triangles" in each.message for each in findings(format="quake-mdl").findings)
