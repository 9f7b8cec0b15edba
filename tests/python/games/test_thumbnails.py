"""A game's models are listed, drawn, and drawn again only when they change."""

from unittest.mock import patch

import numpy as np
import pytest

import oldbones
from oldbones import _catalogue, _core, _thumbnails
from oldbones._catalogue import Catalogue
from oldbones._thumbnails import SIZE, Thumbnails
from support import SAMPLES, games
from support.archives import put

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def test_the_nearer_face_shows_with_its_texture_upright_and_its_holes():
    # Two squares face +X, as Quake's models do. The front one has the texture's left two columns.
    square = np.array([(0, -1, -1), (0, 1, -1), (0, 1, 1), (0, -1, 1)], float)
    uvs = [(0, 0), (0.5, 0), (0.5, 1), (0, 1), *[(0.9, 0.5)] * 4]
    skin = np.array([[RED, GREEN, BLUE, BLUE], [CLEAR, RED, BLUE, BLUE]], np.uint8)
    faces = [(0, 1, 2), (0, 2, 3), (4, 5, 6), (4, 6, 7)]
    for order in (faces, faces[::-1]):
        frames = [np.concatenate([square, square - (0.01, 0, 0)])]
        document = oldbones.from_frames(frames, order, uvs, skin=skin)
        pixels = _core.thumbnail(document._contents.handle, 0, 0, 32).pixels.reshape(32, 32, 4)
        quarters = pixels[np.ix_((9, 22), (10, 21))]
        assert quarters[..., :3].argmax(2).tolist() == [[0, 1], [2, 0]]
        assert quarters[..., 3].all() and not pixels[:, 0].any()
    with pytest.raises(oldbones.ArgumentError, match="1 to 1024 pixels"):
        _core.thumbnail(document._contents.handle, 0, 0, 0)


def picture_of(label, install, cache):
    """Returns it as a browser that was just opened would, and whether it had to be drawn."""
    game = oldbones.open_game(install)
    entry = next(each for each in _catalogue.files_of(game)[0] if each.label == label)
    with patch.object(_core, "thumbnail", wraps=_core.thumbnail) as drawing:
        return Thumbnails(game, cache).picture(entry), drawing.called


def test_a_kept_thumbnail_serves_until_anything_that_it_shows_changes(tmp_path):
    install, cache = games.nwn(tmp_path), tmp_path / "cache"
    texture, model = install / "override/knight.tga", (SAMPLES / "nwn/knight.mdl").read_bytes()
    data, seen = texture.read_bytes(), set()
    changes = (
        texture.unlink,
        lambda: texture.write_bytes(data),
        lambda: texture.write_bytes(data[:16] + data[16:17] + bytes([data[17] ^ 32]) + data[18:]),
        lambda: put(
            install / "data/nwn_base.key",
            {"knight.mdl": model.replace(b"bitmap knight", b"bitmap absent")},
        ),
    )
    for change in changes:
        change()
        picture, is_drawn = picture_of("knight", install, cache)
        assert is_drawn and len(picture.pixels) == 4 * SIZE * SIZE
        assert picture_of("knight", install, cache) == (picture, False)
        seen.add(picture)
    assert len(seen) == len(changes) and '"absent" was not found' in picture.problem
    (kept,) = cache.iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert picture_of("knight", install, cache) == (picture, True)
    assert picture_of("knight", install, kept / "no folder") == (picture, True)


def test_a_quake_model_has_its_games_palette(tmp_path):
    picture, _ = picture_of("knight", games.quake(tmp_path), tmp_path / "cache")
    red, green, blue, _ = np.frombuffer(picture.pixels, np.uint8).reshape(-1, 4).max(0)
    assert red > 100 and not (green or blue)


def test_a_wad_is_listed_by_its_models_and_the_oldest_thumbnails_go(tmp_path):
    game, cache = oldbones.open_game(games.tomb(tmp_path)), tmp_path / "cache"
    thumbnails, (single, many) = Thumbnails(game, cache), _catalogue.files_of(game)
    listed = Catalogue.of([entry for file in many for entry in thumbnails.models_in(file)])
    assert not single and listed.counts["origin"].keys() == {"crypt.wad", "crypt.wad2"}
    assert [each.label for each in listed.search("", "Statics", "crypt.wad")] == ["FURNITURE0"]
    assert [each.origin for each in listed.search("skel WAD2")] == ["crypt.wad2"]
    assert (
        len({thumbnails.picture(each).pixels for each in listed.search("", "", "crypt.wad")}) == 2
    )
    with patch.object(_thumbnails, "MOST_KEPT", 3):
        _thumbnails.prune(cache)
    assert len(list(cache.iterdir())) == 3
