"""Every kind of edit, in every format, either reaches the file or is refused at once."""

import numpy as np
import pytest

import oldbones
from oldbones import _holding
from oldbones._formats import FORMATS, WRITABLE
from support import edits
from support.judges.comparing import require_close, require_same_triangles
from support.specimens import specimen

# Each game rounds lengths, poses and UVs by at most so much, in our samples.
ROUNDING = {
    "quake": (0.5, 0.5, 0.01),
    "nwn": (1e-4, 1e-3, 1e-4),
    "tomb": (1, 12, 0.01),
    "cal3d": (1e-4, 1e-3, 1e-4),
    "gltf": (1e-4, 1e-3, 1e-4),
    "picotron": (0.51, 0.51, 1e-4),
}
# So many kinds of edit must be taken, lest a test pass only because all are refused.
LEAST_TAKEN = {"quake": 11, "nwn": 24, "tomb": 4, "cal3d": 21, "gltf": 20, "picotron": 0}


def names(format, model):
    kinds = ("nodes", "meshes", "materials", "clips")
    held = [kind for kind in kinds if _holding.holds(format, f"names of {kind}")]
    # A glTF whose root was moved gets a further one, which stays still.
    return {
        kind: sorted(part.name for part in getattr(model, kind) if part.name != "knight_root")
        for kind in held
    }


def require_same_properties(seen, wanted):
    for name, value in wanted.properties.items():
        if isinstance(value, str):
            assert seen.properties[name].lower() == value.lower(), name
        else:
            require_close(seen.properties[name], value, 0.01, name)


def require_same_meshes(seen, wanted, rounding):
    def corners(model, name):
        rows = [
            getattr(mesh, name) if getattr(mesh, name) is not None else 0 * mesh.normals[..., :2]
            for mesh in model.meshes
        ]
        return np.concatenate(rows)

    if wanted.meshes:
        require_same_triangles(
            positions=(*map(edits.posed_corners, (seen, wanted)), 3 * rounding[0]),
            uvs=(corners(seen, "uvs"), corners(wanted, "uvs"), rounding[2]),
        )


def require_same_clips(seen, wanted, rounding):
    assert len(seen.clips) == len(wanted.clips)
    for pair in zip(seen.clips, wanted.clips, strict=True):
        assert pair[0].seconds == pytest.approx(pair[1].seconds, abs=0.04)
        assert sorted(name for _, name in pair[0].events) == sorted(n for _, n in pair[1].events)
        require_same_properties(*pair)
        for seconds in np.array([0.01, 0.45]) * pair[1].seconds:
            if wanted.meshes:
                corners = map(edits.posed_corners, (seen, wanted), pair, [seconds] * 2)
                require_same_triangles(pair[1].name, positions=(*corners, rounding[1]))
            else:
                nodes = [
                    m.pose(c, seconds).nodes for m, c in zip((seen, wanted), pair, strict=True)
                ]
                require_close(*([*each.values()] for each in nodes), rounding[1], pair[1].name)


def is_alike(seen, wanted):
    """Tells whether two materials have the same settings and colours."""
    try:
        require_same_properties(seen, wanted)
    except AssertionError:
        return False
    return wanted.image is None or (
        seen.image is not None and np.array_equal(seen.image, wanted.image)
    )


def require_as_edited(saved, document):
    format, seen, wanted = document.format, saved.models[0], document.models[0]
    rounding = ROUNDING[FORMATS[format].game]
    assert names(format, seen) == names(format, wanted)
    require_same_properties(seen, wanted)
    require_same_meshes(seen, wanted, rounding)
    require_same_clips(seen, wanted, rounding)
    for node in wanted.nodes if "nodes" in names(format, seen) else ():
        require_same_properties(seen.nodes[node.name], node)
    for material in wanted.materials:
        alike = [each for each in seen.materials if each.texture == material.texture]
        assert alike, material.texture
        assert any(is_alike(each, material) for each in alike), material.name


@pytest.fixture(scope="module", params=WRITABLE)
def path(request, tmp_path_factory):
    return specimen(request.param, tmp_path_factory.mktemp("in"))


def test_each_edit_is_saved_or_refused(path, tmp_path):
    original, taken = oldbones.load(path), 0
    for seed, edit in enumerate(edits.ALL):
        document = oldbones.load(path)
        try:
            edit(document.models[0], np.random.default_rng(seed))
        except oldbones.Error:
            assert oldbones.diff(original, document) == [], edit.__name__
            assert document.to_bytes() == path.read_bytes(), edit.__name__
            continue
        taken += 1
        (folder := tmp_path / edit.__name__).mkdir()
        document.save(folder / path.name)
        saved = oldbones.load(folder / path.name, path.parent)
        try:
            require_as_edited(saved, document)
        except AssertionError as error:
            error.add_note(f"after {edit.__name__}")
            raise
    assert taken >= LEAST_TAKEN[FORMATS[original.format].game]
