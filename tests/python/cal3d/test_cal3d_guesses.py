"""What the files don't say: a character's unit, its axes, and a standalone part's skeleton."""

import shutil

import numpy as np
import pytest

import oldbones
from support import CORPUS, judges
from support.cal3d import BANNER, DOG, Y_UP, changed, figure, points, zoo
from support.judges import handed
from support.rigs import cloud_gap

both_ways = pytest.mark.parametrize("forward", Y_UP)


def metres_tall(path):
    document = oldbones.load(path)
    return np.ptp(document.models[0].pose().bounds, axis=0)[2] * document.metres_per_unit


@pytest.mark.parametrize(
    ("size", "head"),
    [
        *((size, "") for size in (1, 1 / 0.0254, 100, 1000)),
        *((1, f"scale={zoom}") for zoom in (0.1, 10)),
        (100, "scale=0.5"),
        *((8, f"scale = {text}") for text in ("0.125", ".125f", "125e-3F;", "+0.125 # a note")),
        (8, "# metres_per_unit=0.125f"),
    ],
)
def test_a_man_has_a_mans_height(size, head, tmp_path):
    path = figure(tmp_path / "man.cfg", size=size, head=head)
    assert metres_tall(path) == pytest.approx(1.8)
    assert oldbones.load(path).warnings == []


def test_a_scale_that_is_no_number_is_reported(tmp_path):
    (warning,) = oldbones.load(figure(tmp_path / "man.cfg", head="scale=big")).warnings
    assert 'line 2: "scale" is no number' in warning


@pytest.mark.parametrize("name", ["tower.cfg", "tower.csf", "body.cmf"])
def test_our_own_files_keep_their_size_and_axes(name, tmp_path):
    """It is 45 m long, and lies as a Y-up man would."""
    head = "# metres_per_unit=1\n# up=Z"
    source = figure(tmp_path / "in" / "man.cfg", size=25, axes=Y_UP["Z"], head=head)
    oldbones.load(source).save(tmp_path / "in" / "tower.mdl", "nwn-ascii")
    (tmp_path / "out").mkdir()
    oldbones.load(tmp_path / "in" / "tower.mdl").save(tmp_path / "out" / "tower.cfg")
    document = oldbones.load(tmp_path / "out" / name)
    assert document.metres_per_unit == 1
    assert document.models[0].pose().nodes["neck"][:3, 3] == pytest.approx((0, 37.5, 0), abs=1e-4)


@both_ways
def test_a_y_up_character_stands_and_keeps_its_bytes(forward, tmp_path):
    upright = oldbones.load(figure(tmp_path / "z" / "man.cfg"))
    document = oldbones.load(figure(tmp_path / "y" / "man.cfg", axes=Y_UP[forward]))
    assert points(document, 0, 0.6) == pytest.approx(points(upright, 0, 0.6), abs=1e-6)
    for fresh in (False, True):
        (tmp_path / str(fresh)).mkdir()
        document.save(tmp_path / str(fresh) / "man.cfg", fresh=fresh)
        assert not changed(tmp_path / str(fresh), tmp_path / "y")


@both_ways
def test_a_y_up_character_stands_in_another_game(forward, tmp_path):
    for name, axes in (("z", None), ("y", Y_UP[forward])):
        oldbones.load(figure(tmp_path / name / "man.cfg", axes=axes)).save(tmp_path / f"{name}.md2")
    wanted, found = (points(oldbones.load(tmp_path / f"{name}.md2"), 0, 0.6) for name in "zy")
    assert cloud_gap(found, wanted) < 0.5


@both_ways
def test_an_edit_goes_back_in_the_files_axes(forward, tmp_path):
    def raise_a_vertex(model):
        model.meshes[0].positions[5, 2] += 0.5

    source, path = figure(tmp_path / "in" / "man.cfg", axes=Y_UP[forward]), tmp_path / "man.cfg"
    handed.save(source, path, edit=raise_a_vertex)
    before, after = (judges.read("libcal3d", each).meshes[0].positions for each in (source, path))
    assert (after - before)[5] == pytest.approx((0, 0.5, 0))
    assert np.count_nonzero(after - before) == 1
    assert changed(tmp_path, source.parent) == {"body.cmf"}


@pytest.mark.parametrize("axes", [None, Y_UP["-Z"]], ids=["Z up", "Y up"])
def test_an_animal_that_is_longer_than_tall_stands(axes, tmp_path):
    nodes = oldbones.load(figure(tmp_path / "dog.cfg", DOG, axes=axes)).models[0].pose().nodes
    assert nodes["tail"][:3, 3] == pytest.approx(DOG["tail"][1])


def bones_of(path):
    document = oldbones.load(path)
    assert document.warnings == []
    return set(document.models[0].pose().nodes)


@pytest.mark.parametrize("name", ["man_eater.cmf", "man_eater.caf"])
def test_a_part_takes_the_skeleton_that_it_fits(name, tmp_path):
    assert bones_of(zoo(tmp_path) / name) == set(DOG)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "actor_defs/all.xml",
            "<actors><actor><skeleton>./skeletons/dog.csf</skeleton><mesh>./parts/old_man_eater.cmf"
            "</mesh></actor><actor>&frames;<skeleton>./skeletons/MAN.csf</skeleton>"
            "<mesh>./parts/man_eater.cmf</mesh></actor></actors>",
        ),
        (
            "parts/man.xml",
            '<character><skeleton fileName="man.csf"/><mesh fileName="man_eater.cmf"/></character>',
        ),
        ("man.cfg", "skeleton=skeletons/man.csf\nmesh=parts\\man_eater.cmf"),
    ],
)
def test_a_part_takes_the_skeleton_that_its_game_lists_it_with(name, text, tmp_path):
    parts = zoo(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    (parts / "private.xml").write_text("<diary/>")
    assert "neck" in bones_of(parts / "man_eater.cmf")
    assert "private.xml" not in oldbones.load(parts / "man_eater.cmf")._source.companions


def test_skeletons_that_fit_alike_go_by_their_names(tmp_path):
    shutil.copy(BANNER.with_name("wave.caf"), tmp_path / "flag_wave.caf")
    skeleton = BANNER.with_suffix(".csf").read_bytes()
    (tmp_path / "banner.csf").write_bytes(skeleton)
    (tmp_path / "flag.csf").write_bytes(skeleton.replace(b"pole", b"mast"))
    (warning,) = oldbones.load(tmp_path / "flag_wave.caf").warnings
    assert "2 skeletons fit, and flag.csf is taken" in warning


REAL = CORPUS / "cal3d"


@pytest.mark.skipif(not REAL.is_dir(), reason="there is no corpus")
def test_real_characters_stand_at_a_persons_height():
    assert all(1.5 < metres_tall(path) < 3 for path in REAL.rglob("*.cfg"))


@pytest.mark.skipif(not REAL.is_dir(), reason="there is no corpus")
def test_real_parts_are_told_by_their_content_alone(tmp_path):
    game = REAL / "eternal_lands"
    shutil.copytree(game / "skeletons", tmp_path, dirs_exist_ok=True)
    for path in game.glob("*/*.c[am]f"):
        kind = {"fox": "canine", "puma": "feline"}.get(path.stem, path.stem.partition("_")[0])
        part = shutil.copy(path, tmp_path / f"part{path.suffix}")
        assert bones_of(part) == bones_of(tmp_path / f"{kind}.csf"), path
