"""A warning is a string with a code, a severity and a culprit."""

import json
import pickle
import shutil
from collections import Counter

import oldbones
from oldbones import Culprit, _saving
from support import KNIGHT_MD2, nwn


def test_loading_editing_and_saving_give_messages(tmp_path):
    clip = nwn.clip("walk", nwn.node("dummy", "ghost", "m", "positionkey 1", "0 0 0 1"))
    clip = clip.replace("length 1", "length 1\nevent 0.9 hit")
    document = oldbones.load(nwn.write_model(tmp_path / "m.mdl", "", clip, supermodel="gone"))
    document.models[0].clips["walk"].trim(0, 0.5)
    document.save(tmp_path / "other.mdl")
    facts = {(each.code, each.severity, each.culprit) for each in document.warnings}
    assert facts >= {
        ("supermodel-missing", "warning", None),
        ("track-without-node", "warning", Culprit("clip", "walk")),
        ("event-trimmed", "warning", Culprit("clip", "walk")),
        ("file-name-differs", "warning", None),
    }
    for each in document.warnings:
        back = pickle.loads(pickle.dumps(each))
        assert isinstance(back, oldbones.Message) and (back, back.facts) == (each, each.facts)
        assert json.loads(json.dumps(each)) == each


def test_a_missing_texture_names_its_material(tmp_path):
    document = oldbones.load(shutil.copy(KNIGHT_MD2, tmp_path))
    warnings = {each.code: each for each in document.save(tmp_path / "a.mdl")}
    assert warnings["texture-missing"].culprit.kind == "material"


def test_floods_of_some_findings_hide_no_other(tmp_path):
    """The last clip's finding shares its code with one of the floods."""
    nodes = "".join(nwn.node("emitter", f"e{i}", "m", "birthrate -1") for i in range(9))
    nodes += nwn.dummies("arm m", "leg m")
    moves = nwn.node("dummy", "arm", "m", "positionkey 2", "0 0 0 0", "5 0 0 1")
    clips = "".join(
        nwn.clip(f"c{i}", moves, root="leg").replace("length 1", "length 1\ntranstime 2")
        for i in range(9)
    )
    clips += nwn.clip("last", "", root="nowhere")
    path = nwn.write_model(tmp_path / "m.mdl", nodes, clips, header="classification Effect")
    document = oldbones.load(path)
    # Without a base, no finding is an old one that is only counted.
    warnings = _saving.Save(document._base, None, "nwn-ascii", path).encode().warnings
    assert ("animroot", Culprit("clip", "last")) in [(w.code, w.culprit) for w in warnings]
    findings = Counter(each.code for each in document.check())
    for code in {each.code for each in warnings} & set(findings):
        assert sum(1 + each.unlisted for each in warnings if each.code == code) == findings[code]
