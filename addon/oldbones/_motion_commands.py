"""Does what the commands `retarget`, `match` and `mirror` do to their documents."""

import argparse
from pathlib import Path

from . import _choosing
from ._clip import Clip
from ._document import Document, load
from ._errors import ArgumentError, about, printable
from ._model import Model
from ._named import listing
from ._retargeting import bones_text, read_bones

_ONLY_BLENDERS = (".bvh", ".fbx", ".blend")


def _one_model(document: Document, words: str | None, flag: str) -> Model:
    chosen = [document.models[index] for index in _choosing.models(document, words)]
    jointed = chosen if words else [each for each in chosen if len(each.nodes) > 1] or chosen
    if len(jointed) != 1:
        raise ArgumentError(
            f"choose one of its models with {flag}: {listing([m.name for m in jointed])}"
        )
    return jointed[0]


def _source(path: Path, options: argparse.Namespace) -> tuple[Document, Model]:
    if path.suffix.lower() in _ONLY_BLENDERS:
        reason = (
            "only Blender reads this kind; use `blender -c oldbones retarget` with the same words"
        )
        raise ArgumentError(reason, subject=path)
    document = load(path, options.search)
    with about(path):
        return document, _one_model(document, options.from_model, "--from-model")


def _clips_of(path: Path, options: argparse.Namespace) -> list[tuple[Clip, str | None]]:
    """Returns them with their new names. A download's one clip has a better name in its file's."""
    document, model = _source(path, options)
    with about(path):
        own = [clip for clip in model.clips if not clip.inherited_from]
        if options.clips:
            own = [model.clips[i] for i in _choosing.clips_to_save(document, model, options.clips)]
        if not own:
            raise ArgumentError("it has no clip of its own; name an inherited one with --clips")
    is_download = document.format in ("glb", "gltf") and len(model.clips) == 1
    return [(clip, path.stem if is_download else None) for clip in own]


def retarget(document: Document, options: argparse.Namespace) -> list[Clip]:
    from ._retargeted_clips import add

    model = _one_model(document, options.model, "--model")
    bones = read_bones(options.match) if options.match else None
    clips = [(path, *each) for path in options.sources for each in _clips_of(path, options)]
    if options.name and len(clips) > 1:
        names = listing([clip.name for _, clip, _ in clips])
        raise ArgumentError(f"--name is for one clip; choose it with --clips: {names}")
    added = []
    for path, clip, hint in clips:
        with about(f"from {printable(str(path))}"):
            choices = (bones, options.travel, options.replace)
            added.append(add(model, clip, options.name, *choices, hint))
    return added


def mirror(document: Document, options: argparse.Namespace) -> list[Clip]:
    clips = _choosing.clips_to_edit(document, options.model, options.clips)
    if options.name and len(clips) != 1:
        raise ArgumentError(f"--name is for one clip, but {len(clips)} are chosen")
    if not clips:
        raise ArgumentError("it has no clip of its own; name an inherited one with --clips")
    if options.name:
        clips = [clips[0]._model.retarget(clips[0], options.name)]
    for clip in clips:
        clip.mirror()
    return clips


def print_match(options: argparse.Namespace) -> int:
    document = load(options.target, options.search)
    with about(options.target):
        model = _one_model(document, options.model, "--model")
    print(bones_text(model.match_bones(_source(options.source, options)[1])), end="")
    return 0
