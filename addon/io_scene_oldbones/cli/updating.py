"""Tells `--update` what a conversion in Blender depends on, since Blender reads files unseen."""

import argparse
from contextlib import suppress
from pathlib import Path

import bpy

from oldbones import Error, _files, _observing
from oldbones._observing import Observations
from oldbones._records import Records

from ..scene import preferences


def records_for(options: argparse.Namespace) -> Records:
    search = preferences.search_folders(bpy.context, "")
    return Records(options, [Path(__file__).parents[1]], (bpy.app.version_string, search))


def _read_into(reading: Observations, paths: list[Path]) -> None:
    with _observing.into(reading):
        for path in paths:
            with suppress(Error):  # That it can't be read is noted too.
                _files.read(path)


def note_input(path: Path, reading: Observations) -> None:
    _read_into(reading, [path])


def note_scene(path: Path, reading: Observations) -> bool:
    """Adds the files of the scene that was opened from `path`, and tells whether that is all.

    Blender's importers don't say what they have read, and one path may stand for many images.
    """
    if path.suffix.lower() in (".glb", ".gltf", ".fbx"):
        return False
    found = (
        Path(question.path, answer)
        for question, answer in reading.items()
        if question.kind == "entry" and isinstance(answer, str)
    )
    linked = map(Path, bpy.utils.blend_paths(absolute=True))
    _read_into(
        reading,
        [each for each in (*found, *linked) if not _files.exists(each) or _files.is_file(each)],
    )
    has_series = any(image.source in ("TILED", "SEQUENCE") for image in bpy.data.images)
    return not (has_series or any(each.is_sequence for each in bpy.data.cache_files))
