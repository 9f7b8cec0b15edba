"""Each check fires on a fault, and is quiet on the nearest thing that is none."""

import json
from dataclasses import replace

import pytest

import oldbones
from oldbones import _parts
from oldbones._cli import main
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, corpus_cases, rigs
from support.checks import aurora, found
from support.nwn import KNIGHT
from support.tomb import CRYPT, parts_of


def test_saving_runs_the_checks(load_bytes, tmp_path):
    document = load_bytes(aurora(node="x" * 32, transtime=2))
    error, warning = document.check()
    assert document.save(tmp_path / "thing.mdl") == [
        f"it fails in the game: {error.message}",
        "the checks have 1 more warning, which the file had before too; a check lists them",
    ]
    assert warning.code == "transtime"
    document = load_bytes(aurora())
    assert document.save(tmp_path / "thing.mdl") == []
    document.models[0].clips[0].retime(0.2)
    assert "blends in for 0.25 s" in " ".join(document.save(tmp_path / "thing.mdl"))


@pytest.mark.parametrize("path", [KNIGHT_MD2, KNIGHT_MDL, KNIGHT, CRYPT])
def test_a_model_of_nothing_can_be_checked(path):
    parts = replace(parts_of(path), models=[_parts.Model(name="bare")])
    want = [("warning", "empty", "model", "bare")] if path in (KNIGHT_MD2, KNIGHT_MDL) else []
    assert found(rigs.opened(parts)) == want


def test_our_samples_are_clean(capsys):
    assert main(["check", "--strict", "--json", str(SAMPLES)]) == 0
    files = json.loads(capsys.readouterr().out)["files"]
    assert len(files) >= 8
    assert not any(file["findings"] or file["warnings"] for file in files)


def test_the_command(tmp_path, capsys):
    def check(*arguments):
        return main(["check", *map(str, arguments)]), capsys.readouterr().out

    for name, data in {"a": aurora(), "b": aurora(root="leg"), "c": aurora(node="x" * 32)}.items():
        (tmp_path / f"{name}.mdl").write_bytes(data)
    assert check(tmp_path / "a.mdl") == (0, "")
    status, text = check(tmp_path / "b.mdl")
    assert (status, text.startswith("warning: "), text.endswith(" [animroot]\n")) == (0, True, True)
    assert check("--strict", tmp_path / "b.mdl") == (1, text)
    assert check(tmp_path / "c.mdl")[0] == check(tmp_path / "missing.mdl")[0] == 1
    status, text = check("--json", tmp_path)
    report = json.loads(text)
    assert (status, report["done"], report["failed"]) == (1, 2, 1)
    assert [file["findings"] for file in report["files"]] == [
        [each._asdict() for each in oldbones.load(tmp_path / f"{name}.mdl").check()]
        for name in "abc"
    ]


@pytest.mark.parametrize(
    ("path", "facts", "poses"), corpus_cases("quake") + corpus_cases("nwn") + corpus_cases("tomb")
)
def test_real_files_have_no_false_errors(path, facts, poses):
    errors = [each for each in oldbones.load(path).check() if each.severity == "error"]
    assert errors == []
