import numpy as np
import pytest

import oldbones
from support import corpus_cases


def require_poses(document, poses, tolerance):
    for want in poses:
        pose = document.models[want["model"]].pose(want["clip"], want["seconds"])
        points = np.array(list(want["nodes"].values()) if "nodes" in want else want["bounds"])
        got = (
            [pose.nodes[name][:3, 3] for name in want["nodes"]] if "nodes" in want else pose.bounds
        )
        size = max(np.linalg.norm(np.ptp(points, axis=0)), 0.1)
        np.testing.assert_allclose(got, points, atol=tolerance * size)


@pytest.mark.parametrize(
    ("path", "facts", "poses"), corpus_cases("quake") + corpus_cases("nwn") + corpus_cases("tomb")
)
def test_real_files(path, facts, poses, tmp_path):
    document, out = oldbones.load(path), tmp_path / path.name
    counts = {name: value for name, value in facts.items() if name != "clips"}
    assert counts.items() <= document.summary().items()
    require_poses(document, poses, 2e-4)
    document.save(out)
    assert out.read_bytes() == path.read_bytes()
    document.save(out, fresh=True)
    assert counts.items() <= oldbones.load(out).summary().items()
    require_poses(oldbones.load(out), poses, 8e-3)
