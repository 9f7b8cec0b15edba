"""Gives each model of a wad or a level a glTF of its own, since engines load one at a time."""

import argparse
import re
from dataclasses import replace

from . import _choosing, _files, _gltf_options, _outputs
from ._choosing import NoMatchError
from ._document import Document
from ._errors import ArgumentError
from ._formats import FORMATS
from ._saving import Save


def _picks(document: Document, index: int, clips: list[str] | None) -> dict[str, tuple[int, ...]]:
    chosen = clips and _choosing.clips_to_save(document, document.models[index], clips)
    return document._picks(index, chosen)


def saves_of(
    document: Document, whole: Save, options: argparse.Namespace, taken: set[_files.Identity]
) -> list[Save]:
    """Returns a save for each chosen model that has the chosen clips, in a folder of the name of
    the `whole` one. They share its decoded textures. None may replace a file that is `taken`.
    """
    picks, lacks = {}, None
    for index in _choosing.models(document, options.model):
        try:
            picks[index] = _picks(document, index, options.clips)
        except ArgumentError as error:
            lacks = error
    if lacks and not picks:
        kind = NoMatchError if isinstance(lacks, NoMatchError) else ArgumentError
        raise kind(f"no model has the clips {', '.join(options.clips)}")
    names = [re.sub(r"[^\w-]", "_", document.models[index].name) or "model" for index in picks]
    paths = _outputs.for_each_model(names, whole.path, FORMATS[whole.format].extensions[0], taken)
    gltf = _gltf_options.of_command(options)
    return [
        replace(whole, path=path, options=whole.options | gltf.for_writer(path, whole.format) | own)
        for path, own in zip(paths, picks.values(), strict=True)
    ]
