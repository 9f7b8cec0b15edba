import numpy as np
import pytest

import oldbones
from oldbones import _parts, _png
from support import CORPUS, tomb, wad2


@pytest.fixture
def source(tmp_path):
    (tmp_path / "full.wad2").write_bytes(wad2.full())
    return tmp_path / "full.wad2"


def test_it_is_read_without_a_warning_and_keeps_its_bytes(source, tmp_path):
    document = oldbones.load(source)
    assert not document.warnings + document.save(tmp_path / "a.wad2")
    assert (tmp_path / "a.wad2").read_bytes() == wad2.full()


def test_a_fresh_file_has_every_chunk(source, tmp_path):
    assert not oldbones.load(source).save(tmp_path / "a.wad2", fresh=True)
    wad2.require_all(tmp_path / "a.wad2")


def test_one_model_takes_all_of_its_own_along(source, tmp_path):
    warnings = " ".join(oldbones.load(source).save(tmp_path / "a.wad2", model=0))
    wad2.require_moveable(tmp_path / "a.wad2")
    assert "sprites" in warnings
    assert "notes" in warnings


def test_a_wad_names_what_it_cannot_hold(source, tmp_path):
    warnings = " ".join(oldbones.load(source).save(tmp_path / "a.wad"))
    for words in ("glow", "stand in for", "lights", "sprites", "animated textures"):
        assert words in warnings
    assert len(tomb.parts_of(tmp_path / "a.wad").models[0].meshes) == 2


def test_the_skin_is_posed_in_place_of_the_hidden_meshes(source):
    """The chest, 200 units up, bows by a right angle. Vertex 2 is half on it, and 3 wholly."""
    points = tomb.drawn(source, 4 / 30)
    assert points[:, 2] == pytest.approx([0, 50, 300, 200], abs=0.01)
    assert abs(points[:, 1]) == pytest.approx([0, 50, 100, 200], abs=0.01)


def test_a_sphere_follows_its_mesh_and_one_of_no_size_stays_so(source, tmp_path):
    parts = tomb.parts_of(source)
    for mesh in (parts.models[0].meshes[0], parts.models[1].meshes[0]):
        mesh.positions = mesh.positions * 2
    tomb.save_parts(parts, tmp_path / "a.wad2", source)
    assert wad2.radii(tmp_path / "a.wad2") == [408, *wad2.RADII[1:], 0]
    assert wad2.vectors(tmp_path / "a.wad2", "SphC")[0] == pytest.approx(
        np.multiply(wad2.CENTRE, 2)
    )


def test_a_face_loses_an_area_that_no_longer_holds_it(source, tmp_path):
    parts = tomb.parts_of(source)
    mesh = parts.models[0].meshes[0]
    (area,) = (layer for layer in mesh.layers if layer.name == "area")
    area.floats, mesh.uv_sets[0].uvs = np.array([0.0, 0, 4, 4]), mesh.uv_sets[0].uvs * 0.9
    tomb.save_parts(parts, tmp_path / "a.wad2", source)
    assert wad2.floats(0, 0, 0, 0) in wad2.payloads(tmp_path / "a.wad2", "Uq2")[0]


def test_a_sprite_without_an_image_is_refused(source, tmp_path):
    parts = tomb.parts_of(source)
    parts.attributes["sprites"] = (1, 99, 0, 0, 0, 0)
    with pytest.raises(oldbones.ArgumentError, match="image 99"):
        tomb.save_parts(parts, tmp_path / "a.wad2", source)


def test_a_linked_texture_keeps_its_link_and_says_where_that_fails(tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "a.wad2").write_bytes(wad2.full("skin.png"))
    pixels = np.full(8 * 8 * 4, 255, np.uint8)
    (tmp_path / "skin.png").write_bytes(
        _png.encode(_parts.Image(name="", width=8, height=8, pixels=pixels), 0)
    )
    document = oldbones.load(tmp_path / "a.wad2")
    assert not document.save(tmp_path / "b.wad2", fresh=True)
    assert wad2.payloads(tmp_path / "b.wad2", "TxtRelPath") == [b"skin.png"]
    assert "skin.png is not there" in " ".join(document.save(tmp_path / "new" / "a.wad2"))
    (tmp_path / "skin.png").unlink()
    assert "is linked to a file" in " ".join(document.save(tmp_path / "a.md2", model=0))


@tomb.needs_corpus
def test_the_tigers_spheres_are_those_that_tomblib_reads(tmp_path):
    oldbones.load(next(CORPUS.rglob("TR3_Tiger.wad2"))).save(tmp_path / "a.wad2", fresh=True)
    assert wad2.radii(tmp_path / "a.wad2")[:8] == [204, 95, 102, 99, 142, 163, 93, 105]
