"""A transformed model has the matrix's image of every pose, also once it is saved."""

import numpy as np
import pytest

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, cal3d, corpus_files, edits, nwn, picotron, tomb
from support.judges.comparing import require_same_triangles

# These have how far a saved vertex may be off, by the format's rounding.
MODELS = {
    KNIGHT_MD2: 0.4,
    KNIGHT_MDL: 0.5,
    nwn.KNIGHT: 1e-3,
    nwn.SHRINE: 1e-3,
    cal3d.BANNER: 1e-3,
    tomb.CRYPT: 10,
    tomb.CRYPT2: 3,
}


@pytest.mark.parametrize("mirror", [False, True], ids=["turned", "mirrored"])
@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_pose_goes_through_the_matrix(path, mirror, tmp_path):
    original, document = oldbones.load(path).models[0], oldbones.load(path)
    matrix = edits.matrix_of(np.random.default_rng(1), 1.25, mirror)
    matrix[:3, 3] = np.ptp(original.pose().bounds, axis=0) / 4
    document.models[0].transform(matrix)
    document.save(tmp_path / path.name)
    saved = oldbones.load(tmp_path / path.name).models[0]
    assert len(saved.clips) == len(original.clips) > 0
    for number, clip in enumerate(original.clips):
        before = edits.posed_corners(original, number, clip.seconds * 0.4)
        wanted = (before[:, ::-1] if mirror else before) @ matrix[:3, :3].T + matrix[:3, 3]
        seen = edits.posed_corners(saved, number, clip.seconds * 0.4)
        require_same_triangles(clip.name, positions=(seen, wanted, MODELS[path]))


def test_lengths_among_the_settings_are_scaled_too():
    knight, squire = (
        oldbones.load(nwn.KNIGHT.with_stem(name)).models[0] for name in ("knight", "squire")
    )
    for model in (knight, squire):
        model.transform(np.diag([2, 2, 2, 1]))
    assert knight.nodes["eyes"].properties["radius"] == 1
    assert squire.properties["animationscale"] == 1.5


@pytest.mark.parametrize("tile", corpus_files("nwn", "tiles/tcn01_a20_02.mdl"))
def test_a_tile_and_its_walkmesh_stay_alike(tile, tmp_path):
    document = oldbones.load(tile)
    document.models[0].transform(np.diag([0.7, 0.7, 0.7, 1]))
    assert "wok-replaced" not in [each.code for each in document.save(tmp_path / tile.name)]


def test_only_vertex_frames_can_be_stretched():
    model, stretch = oldbones.load(KNIGHT_MD2).models[0], np.diag([1, 1, 2, 1])
    frames = model.meshes[0].frames
    model.transform(stretch)
    np.testing.assert_allclose(model.meshes[0].frames, frames * (1, 1, 2), atol=1e-4)
    with pytest.raises(oldbones.CantHoldError, match="alike on all axes"):
        oldbones.load(nwn.KNIGHT).models[0].transform(stretch)
    with pytest.raises(oldbones.CantHoldError):
        oldbones.load(picotron.ROBOT).models[0].transform(np.identity(4))
