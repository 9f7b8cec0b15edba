import numpy as np
import pytest

from oldbones import _core, _parts
from oldbones._parts import Channel, Interpolation
from support import rigs
from support.rigs import opened, parts_of, track


def points(document, times):
    poses = [document.models[0].pose(0, time) for time in times]
    return np.array([[*p.vertices, *(m[:3, 3] for m in p.nodes.values())] for p in poses])


def varied_tree(seed):
    """Has steps, jumps, beziers, a skin and a morph, and sometimes wide turns or a game's wrap."""
    random = np.random.default_rng(seed)
    parts = rigs.random_tree(seed, keys=random.choice([6, 40]), wildness=random.choice([0.02, 0.3]))
    model, clip = parts.models[0], parts.models[0].clips[0]
    model.wraps = clip.loop = seed % 4 == 0
    clip.seconds += 0.1
    for each in clip.tracks:
        kind = random.integers(12)
        if kind == 0:
            each.interpolation = Interpolation.STEP
        elif kind == 1:
            each.times[3] = each.times[2]
        elif kind == 2 and each.channel == Channel.TRANSLATION:
            handles = random.normal(0, 0.02, (2, *each.values.shape))
            each.interpolation, each.values = (
                Interpolation.BEZIER,
                np.hstack([each.values, *handles]),
            )
    mesh = model.meshes[-1]
    mesh.skin = _parts.Skin(
        nodes=np.array([2, 5]),
        inverse_binds=np.tile(np.diag([2.0, 2, 2, 1]).ravel(), 2),
        starts=np.array([0, 2, 4, 6]),
        slots=np.array([0, 1] * 3),
        weights=np.array([0.5, 0.5, 0.9, 0.1, 0.7, 0.6]),
    )
    mesh.frames = [_parts.Frame(name="swollen", positions=4 * mesh.positions)]
    times = np.linspace(0, 2, 30)
    weight = _parts.Track(
        channel=Channel.WEIGHT,
        target=len(model.meshes) - 1,
        interpolation=Interpolation.LINEAR,
        width=1,
        times=times,
        values=np.sin(times * random.uniform(1, 3)) ** 2,
    )
    clip.tracks += [weight] * (seed % 2)
    return parts


@pytest.mark.parametrize("seed", range(16))
def test_no_point_ever_passes_the_tolerance(seed):
    parts = varied_tree(seed)
    document, tolerance = opened(parts), 0.4 / 3 ** (seed % 5)
    keys = np.concatenate([each.times for each in parts.models[0].clips[0].tracks])
    times = np.concatenate([np.linspace(0, 2.1, 300), keys, keys - 1e-9])
    before = points(document, times)
    document.models[0].clips[0].reduce(tolerance)
    assert np.linalg.norm(points(document, times) - before, axis=2).max() <= tolerance


@pytest.mark.parametrize("seed", range(4))
def test_the_tolerance_is_used_and_the_ends_stay(seed):
    document, times = opened(rigs.random_tree(seed, keys=100)), np.linspace(0, 2, 201)
    before = points(document, times)
    quick = _core.to_parts(_core.reduce_quickly(document._contents.handle, 0, 0, 0.02)[0])
    clip = document.models[0].clips[0]
    clip.reduce(0.02)
    gaps = np.linalg.norm(points(document, times) - before, axis=2).max(1)
    assert 0.017 < gaps.max() <= 0.02
    assert gaps[0] == 0
    assert clip.key_count < 0.6 * sum(len(each.times) for each in quick.models[0].clips[0].tracks)


def test_a_long_clip_is_reduced_all_along():
    times = np.arange(6000) / 30
    swing = track(Channel.ROTATION, times, rigs.about_z(30 * np.sin(times)))
    nodes = [_parts.Node(name=f"joint{i}", origin=i, parent=i - 1) for i in range(64)]
    document, probes = opened(rigs.with_clip([swing], times[-1], nodes)), times[::7]
    before = rigs.vertices(document, probes)
    document.models[0].clips[0].reduce(0.005)
    assert np.linalg.norm(rigs.vertices(document, probes) - before, axis=2).max() <= 0.005
    assert np.histogram(parts_of(document).clips[0].tracks[0].times, 4)[0].max() < 100
