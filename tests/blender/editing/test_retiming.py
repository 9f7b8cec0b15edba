import bpy
import numpy as np
import pytest
import scene

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, quake


@pytest.mark.parametrize("path", [KNIGHT_MD2, KNIGHT_MDL], ids=["md2", "mdl"])
@pytest.mark.parametrize(
    ("options", "change"),
    [
        ({"operation": "FPS", "fps": 20}, lambda clip: clip.resample(fps=20)),
        ({"operation": "FPS", "smooth": True}, lambda clip: clip.resample(30, smooth=True)),
        ({"operation": "FRAMES", "frames": 3}, lambda clip: clip.resample(frames=3)),
        ({"operation": "SECONDS", "seconds": 1.3}, lambda clip: clip.retime(1.3)),
        ({"operation": "LENGTH", "frames": 12}, lambda clip: clip.retime(0.5)),
        ({"operation": "REVERSE"}, lambda clip: clip.reverse()),
        ({"operation": "TRIM", "start": 0.2, "end": 0.5}, lambda clip: clip.trim(0.2, 0.5)),
        ({"operation": "CLOSE_LOOP"}, lambda clip: clip.close_loop()),
        ({"operation": "REDUCE"}, lambda clip: clip.reduce(1)),
    ],
    ids=lambda value: value["operation"] if isinstance(value, dict) else "",
)
def test_the_operator_does_what_the_library_does(path, options, change, tmp_path):
    document = oldbones.load(path)
    clip = document.models[0].clips["attack"]
    change(clip)
    document.save(tmp_path / f"library{path.suffix}")
    scene.load(path, set_fps=False)
    bpy.ops.oldbones.set_clip(name="attack")
    bpy.ops.oldbones.resample_clip(**options)
    np.testing.assert_allclose(
        32 * scene.vertices(0), document.models[0].pose(clip, 0).vertices, atol=1e-3
    )
    want, got = (
        quake.parse(tmp_path / f"library{path.suffix}"),
        quake.parse(scene.export(tmp_path / path.name)),
    )
    assert got.names == want.names
    np.testing.assert_allclose(got.positions, want.positions, atol=0.35)
    assert got.records[:24] + got.records[-22:] == want.records[:24] + want.records[-22:]


def test_a_bad_length_is_refused_and_changes_nothing(tmp_path):
    scene.load(KNIGHT_MD2)
    with pytest.raises(RuntimeError, match="positive and finite"):
        bpy.ops.oldbones.resample_clip(operation="SECONDS", seconds=0)
    assert scene.export(tmp_path / "a.md2").read_bytes() == KNIGHT_MD2.read_bytes()


def test_export_goes_by_the_rate_that_keys_were_laid_at_and_they_can_be_laid_again(tmp_path):
    scene.load(KNIGHT_MDL)
    want = scene.vertices(0.45)
    scene.set_fps(25)
    assert scene.export(tmp_path / "a.mdl").read_bytes() == KNIGHT_MDL.read_bytes()
    bpy.ops.oldbones.match_scene_rate()
    np.testing.assert_allclose(scene.vertices(0.45), want, atol=1e-5)
    assert bpy.context.scene.frame_end == 39
    assert scene.export(tmp_path / "a.mdl").read_bytes() == KNIGHT_MDL.read_bytes()
