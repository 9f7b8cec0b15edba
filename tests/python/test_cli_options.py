"""The command's words: their order, patterns, changes of timing, dry runs and what info tells."""

import json
import re
import shlex
import shutil

import pytest

import oldbones
from oldbones._cli import main
from support import KNIGHT_MD2, SAMPLES, nwn, tomb
from support.cal3d import BANNER
from support.folders import copy_sample, keeping, tree

SQUIRE = SAMPLES / "nwn" / "squire.mdl"


def run(*arguments):
    return main([str(argument) for argument in arguments])


def told(capsys, *arguments):
    capsys.readouterr()
    assert run(*arguments, "--json") == 0
    return json.loads(capsys.readouterr().out)


def clips_of(path):
    return {clip.name: clip for clip in oldbones.load(path).models[0].clips}


@pytest.mark.parametrize(
    "words",
    [
        "--clips run,wave a.md2 b.md2 out",
        "a.md2 --clips run,wave b.md2 --jobs 1 out",
        "--clips run a.md2 --clips wave b.md2 out/",
        "a.md2 b.md2 out --clips run wave",
        "--clips run wave --jobs 1 a.md2 b.md2 out",
        "--clips=run,wave -- a.md2 b.md2 out",
    ],
)
def test_options_may_stand_anywhere(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.md2", "b.md2"):
        shutil.copy(KNIGHT_MD2, name)
    assert run("convert", *words.split()) == 0
    assert [list(clips_of(f"out/{name}.md2")) for name in "ab"] == [["run", "wave"]] * 2


def test_a_path_may_start_with_a_dash_after_two_dashes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(KNIGHT_MD2, "./-a.md2")
    assert run("info", "--", "-a.md2") == 0


@pytest.mark.parametrize("command", ["info", "check", "convert", "resample", "diff"])
def test_the_examples_in_the_help_work(command, tmp_path, monkeypatch, capsys):
    for sample in (KNIGHT_MD2, SQUIRE, tomb.CRYPT):
        copy_sample(sample, tmp_path)
    copy_sample(SQUIRE, tmp_path / "models")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        run(command, "--help")
    examples = re.findall(r"^  oldbones (.*)", capsys.readouterr().out, re.MULTILINE)
    assert len(examples) > 1
    for example in examples:
        assert run(*shlex.split(example)) == int(command == "diff"), example


def test_patterns_choose_in_the_order_given(tmp_path, capsys):
    assert run("convert", KNIGHT_MD2, tmp_path / "a.md2", "--clips", "W*,*a*") == 0
    names = [name for name in clips_of(KNIGHT_MD2) if "a" in name and name != "wave"]
    assert list(clips_of(tmp_path / "a.md2")) == ["wave", *names]
    assert run("convert", tomb.CRYPT, tmp_path / "a.wad", "--model", "skel*") == 0
    assert [model.name for model in oldbones.load(tmp_path / "a.wad").models] == ["SKELETON"]
    assert run("convert", KNIGHT_MD2, tmp_path / "b.md2", "--clips", "x*,y*") == 1
    assert "no clip 'x*,y*'" in capsys.readouterr().err
    assert run("convert", KNIGHT_MD2, tmp_path / "b.md2", "--clips", "r*,walk") == 1
    assert run("convert", KNIGHT_MD2, tmp_path / "b.md2", "--clips", "x*,r*") == 0
    assert list(clips_of(tmp_path / "b.md2")) == ["run"]


@pytest.mark.parametrize("command", [["convert"], ["resample", "--speed", 2]])
def test_a_batch_tells_of_the_files_that_no_pattern_fits(command, tmp_path, capsys):
    report = told(capsys, *command, KNIGHT_MD2.parent, tmp_path, "--clips", "*run*,*walk*")
    codes = [[each["code"] for each in file["warning_details"]] for file in report["files"]]
    assert ["nothing-chosen" in each for each in codes] == [True, False]
    source, output = KNIGHT_MD2.with_stem("blunderbuss"), tmp_path / "blunderbuss.md2"
    assert not output.exists() if len(command) == 1 else output.read_bytes() == source.read_bytes()
    assert (tmp_path / "knight.md2").read_bytes() != KNIGHT_MD2.read_bytes()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("convert --clips run wave a.md2 b.md2", "commas"),
        ("convert --clips=run wave a.md2 b.md2", "commas"),
        ("convert --model a b* a.md2 b.md2", "commas"),
        ("convert a.md2 b.md2 --model a b", "commas"),
        ("resample a.md2 b.md2 --loop --no-loop", "not allowed with"),
        ("resample a.md2 b.md2 --trim ,", "expected two times"),
    ],
)
def test_doubtful_words_write_nothing(words, said, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(KNIGHT_MD2, "a.md2")
    with keeping(tmp_path), pytest.raises(SystemExit, match="2"):
        run(*words.split())
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--trim 5,6", "5 s .. 6 s"),
        ("--trim -1,0.5", "-1 s .. 0.5 s"),
        ("--reverse --search nope", "--search nope: there is no such folder"),
    ],
)
def test_a_wrong_value_is_told_as_it_was_given(words, said, tmp_path, capsys):
    run("resample", KNIGHT_MD2, tmp_path / "a.md2", *words.split())
    assert said in capsys.readouterr().err


def test_resample_warns_if_all_clips_are_inherited(tmp_path, capsys):
    (file,) = told(capsys, "resample", SQUIRE, tmp_path / "a.mdl", "--speed", 2)["files"]
    assert "no clip is changed, since it has none of its own" in file["warnings"]


@pytest.mark.parametrize("words", ["info a", "diff a b", "resample a b --speed 0"])
def test_an_error_is_json_too(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run(*words.split(), "--json")
    out, err = capsys.readouterr()
    assert err == f"error: {json.loads(out)['error']}\n"


def test_update_may_narrow_its_own_wad(tmp_path, monkeypatch):
    monkeypatch.setenv("OLDBONES_CACHE", str(tmp_path / "cache"))
    command = ("convert", tomb.CRYPT, tmp_path / "a.wad")
    assert run(*command, "--update") == 0
    assert run(*command, "--model", "SKEL*") == 1
    assert run(*command, "--model", "SKEL*", "--update") == 0
    assert len(oldbones.load(tmp_path / "a.wad").models) == 1


def test_a_pattern_changes_no_inherited_clip(tmp_path):
    squire = copy_sample(SQUIRE, tmp_path)
    assert run("resample", squire, tmp_path / "a.mdl", "--clips", "crun", "--speed", 2) == 0
    assert (
        run("resample", tmp_path / "a.mdl", tmp_path / "b.mdl", "--clips", "*", "--speed", 2) == 0
    )
    own = [clip for clip in clips_of(tmp_path / "b.mdl").values() if not clip.inherited_from]
    assert [clip.name for clip in own] == ["crun"]
    assert own[0].seconds == pytest.approx(clips_of(squire)["crun"].seconds / 4)


@pytest.mark.parametrize(
    ("words", "edits"),
    [
        ("--speed 2", lambda clip: clip.retime(clip.seconds / 2)),
        ("--reverse", lambda clip: clip.reverse()),
        ("--trim 0.1,0.4", lambda clip: clip.trim(0.1, 0.4)),
        ("--trim 0.2,99", lambda clip: clip.trim(0.2)),
        ("--trim 0.3,", lambda clip: clip.trim(0.3)),
        ("--loop --trim ,0.3", lambda clip: (clip.trim(0, 0.3), clip.close_loop())),
        (
            "--fps 7 --seconds 2 --reverse",
            lambda clip: (clip.reverse(), clip.retime(2), clip.resample(fps=7)),
        ),
        ("--fps 60 --smooth", lambda clip: clip.resample(fps=60, smooth=True)),
    ],
)
def test_a_change_of_timing_is_the_librarys(words, edits, tmp_path):
    ours, theirs = (tmp_path / folder / "knight.mdl" for folder in "ab")
    assert run("resample", nwn.KNIGHT, ours, "--clips", "crun", *words.split()) == 0
    document = oldbones.load(nwn.KNIGHT)
    edits(document.models[0].clips["crun"])
    theirs.parent.mkdir()
    document.save(theirs)
    assert ours.read_bytes() == theirs.read_bytes() != nwn.KNIGHT.read_bytes()


@pytest.mark.parametrize("words", ["--speed 0", "--speed nan", "--reverse --smooth", "--trim 2,1"])
def test_senseless_timing_is_refused(words, tmp_path):
    with keeping(tmp_path):
        assert run("resample", KNIGHT_MD2, tmp_path / "a.md2", *words.split()) == 1


@pytest.mark.parametrize("options", [[], ["--format", "md2"]])
def test_a_dry_run_tells_what_the_run_then_does(options, tmp_path, capsys):
    for number, colour in enumerate(b"aab"):
        model = copy_sample(KNIGHT_MD2, tmp_path / str(number))
        model.rename(model.with_stem(f"m{number}"))
        skin = model.with_suffix(".pcx")
        skin.write_bytes(skin.read_bytes()[:-1] + bytes([colour]))
    inputs = [*sorted(tmp_path.glob("*/m?.md2")), BANNER]
    command, before = ("convert", *inputs, tmp_path / "out", *options), tree(tmp_path)
    planned = told(capsys, *command, "--dry-run")["files"]
    assert tree(tmp_path) == before
    assert not (tmp_path / "out").exists()
    done = told(capsys, *command)["files"]
    assert [each["would_write"] for each in planned] == [each["written"] for each in done]
    assert [each["warnings"] for each in planned] == [each["warnings"] for each in done]


def test_a_dry_run_fails_where_the_run_would(tmp_path, capsys):
    (tmp_path / "out/knight.md2").mkdir(parents=True)
    assert run("convert", KNIGHT_MD2, tmp_path / "out", "--dry-run") == 1
    assert "it is a folder" in capsys.readouterr().err


def test_a_loop_can_be_made_to_play_once(tmp_path):
    assert run("resample", tomb.CRYPT, tmp_path / "a.wad", "--clips", "*001", "--no-loop") == 0
    loops = [clips_of(path)["SKELETON_001"].loop for path in (tomb.CRYPT, tmp_path / "a.wad")]
    assert loops == [True, False]


def test_diff_has_the_status_of_its_namesake(tmp_path, capsys):
    path = copy_sample(nwn.KNIGHT, tmp_path)
    assert (run("diff", nwn.KNIGHT, path), capsys.readouterr().out) == (0, "")
    document = oldbones.load(path)
    document.models[0].clips["crun"].retime(3)
    document.save(path)
    differences = oldbones.diff(oldbones.load(nwn.KNIGHT), oldbones.load(path))
    assert run("diff", nwn.KNIGHT, path) == 1
    assert capsys.readouterr().out.splitlines() == list(map(str, differences))
    assert run("diff", nwn.KNIGHT, "--json", path) == 1
    listed = json.loads(capsys.readouterr().out)["differences"]
    assert [oldbones.Difference(**each) for each in listed] == differences
    assert run("diff", path, tmp_path / "absent.mdl") == 2
    assert "absent.mdl" in capsys.readouterr().err


def test_info_tells_of_states_events_and_speeds(capsys):
    facts = told(capsys, "info", tomb.CRYPT, "--model", "SKEL*")
    run = facts["clips"][1]
    assert (facts["models"], run["model"], run["state"], run["loop"]) == (1, "SKELETON", 1, True)
    assert run["events"] == [{"seconds": pytest.approx(t), "name": "sound 0"} for t in (0.2, 0.6)]
    assert (run["next_clip"], run["root_motion"]["speed"]) == (run["name"], 24)
    changes = [(each["goal"], each["start"], each["next_clip"]) for each in run["state_changes"]]
    assert changes == [(0, 0, "SKELETON_000"), (0, pytest.approx(0.4), "SKELETON_000")]
    assert facts["triangles"] < told(capsys, "info", tomb.CRYPT)["triangles"]


def test_info_tells_how_far_the_root_goes(capsys):
    model, moved = oldbones.load(nwn.KNIGHT).models[0], 0
    for clip in told(capsys, "info", nwn.KNIGHT)["clips"]:
        if root := clip["root_motion"]["node"]:
            poses = (model.pose(clip["name"], seconds) for seconds in (0, clip["seconds"]))
            first, last = (pose.nodes[root][:3, 3] for pose in poses)
            assert clip["root_motion"]["translation"] == pytest.approx(last - first, abs=1e-6)
            moved += any(abs(last - first) > 0.1)
    assert moved


def test_info_tells_which_files_a_model_needs_and_lacks(tmp_path, capsys):
    squire = copy_sample(SQUIRE, tmp_path / "a")
    facts, needed = told(capsys, "info", squire), ["knight.mdl", "knight.tga"]
    assert (facts["needs"], facts["missing"]) == ([str(squire.with_name(n)) for n in needed], [])
    alone = shutil.copy(squire, tmp_path)
    facts = told(capsys, "info", alone)
    assert (facts["needs"], facts["missing"]) == ([], ["knight.mdl", "knight"])
    assert told(capsys, "info", alone, "--search", tmp_path / "a")["missing"] == []
