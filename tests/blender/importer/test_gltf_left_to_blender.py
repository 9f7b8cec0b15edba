"""Blender's own importer keeps glTF, and the library agrees with the way through it."""

import bpy
import numpy as np
import pytest
import shown

import oldbones
from support import gltf_scenes


@pytest.fixture
def hero(tmp_path):
    path, scene = tmp_path / "hero.glb", gltf_scenes.character(textured=False)
    # Blender 5.0 misplaces what hangs on a bone of a scaled armature.
    del scene.tree["nodes"][0]["scale"]
    path.write_bytes(scene.glb())
    return path


def test_neither_the_dialog_nor_a_drop_takes_one(hero):
    handlers = bpy.types.FileHandler.__subclasses__()
    dropped = [each.bl_file_extensions for each in handlers if each.__name__ == "IO_FH_oldbones"]
    listed = bpy.ops.import_scene.oldbones.get_rna_type().properties["filter_glob"].default
    assert ".md2" in listed and ".md2" in "".join(dropped)
    assert ".gl" not in listed + "".join(dropped)
    with pytest.raises(RuntimeError, match=r"File > Import > glTF 2\.0"):
        bpy.ops.import_scene.oldbones(filepath=str(hero))


# The hero is larger than an MD3 can be.
@pytest.mark.parametrize("format", [each for each in shown.TARGETS if each != "md3"])
def test_the_library_converts_as_the_export_does(format, hero, tmp_path):
    pytest.importorskip("pygltflib", reason="only the bpy module shares its Python with pip")
    bpy.context.scene.render.fps = 30
    bpy.ops.import_scene.gltf(filepath=str(hero))
    theirs = shown.export(format, tmp_path, clips="wave")[0]
    path = tmp_path / "direct" / shown.TARGETS[format].file
    path.parent.mkdir()
    oldbones.load(hero).save(path, theirs.format, clips="wave")
    ours = oldbones.load(path)
    for name in ("nodes", "triangles"):
        assert ours.summary()[name] == theirs.summary()[name], name
    assert ours.models[0].clips[0].seconds == pytest.approx(theirs.models[0].clips[0].seconds)
    for seconds in (0, 0.2, 0.5):
        found, wanted = (shown.in_file(each, format, 0, seconds) for each in (ours, theirs))
        size = np.linalg.norm(np.ptp(wanted, axis=0))
        assert shown.gap(found, wanted) < shown.TARGETS[format].tolerance * size
