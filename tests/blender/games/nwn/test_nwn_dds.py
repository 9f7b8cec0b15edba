import bpy
import numpy as np
import pytest
import scene

from support import dds, nwn_textures


@pytest.mark.parametrize("kind", dds.KINDS)
def test_a_dds_shows_as_blender_reads_it_but_in_the_games_order_of_rows(kind, tmp_path):
    (tmp_path / "wall.dds").write_bytes(dds.make(kind, 126, 62))
    theirs = bpy.data.images.load(str(tmp_path / "wall.dds"))
    theirs.colorspace_settings.is_data, theirs.alpha_mode = True, "CHANNEL_PACKED"
    if not theirs.size[0] and bpy.app.version < (5, 0):
        pytest.skip("this Blender does not read it")
    scene.load(nwn_textures.model(tmp_path / "m.mdl", "bitmap wall"))
    ours = scene.shown_image(bpy.data.objects["part0"])
    want, got = (np.reshape(each.pixels[:], (62, 126, 4)).clip(0, 1) for each in (theirs, ours))
    # The blue of a two-channel normal map is worked out, and the game ignores it.
    channels = 2 if kind in ("ATI2", "BC5U", "dx83") else 3 if kind == "RXGB" else 4
    if kind in ("DXT2", "DXT4"):
        # Dividing by alpha magnifies any rounding, and in Blender overflows for random bytes.
        is_valid = got[..., :3] < 0.95
        want, got = (
            want[..., :3] * want[..., 3:] * is_valid[::-1],
            got[..., :3] * got[..., 3:] * is_valid,
        )
    np.testing.assert_allclose(got[::-1, :, :channels], want[..., :channels], atol=2.5 / 255)
