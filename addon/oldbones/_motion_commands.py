"""Does what the commands `retarget`, `match` and `mirror` do to their documents."""

import argparse
from pathlib import Path

from . import _choosing
from ._clip import Clip
from ._document import Document, load
from ._errors import ArgumentError, about, printable
from ._model import Model
from ._named import listing
from ._retargeted_clips import add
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
        reason = "only Blender reads this kind; use `blender -c oldbones retarget`"
        raise ArgumentError(reason, subject=path)
    document = load(path, options.search)
    with about(path):
        return document, _one_model(document, options.from_model, "--from-model")


def _chosen_clips(options: argparse.Namespace) -> list[tuple[Path, Clip, str | None]]:
    """Returns each with its file and a name for it. A download's one clip is named like that."""
    offered = list[tuple[Path, Clip, str | None]]()
    for path in options.sources:
        document, model = _source(path, options)
        is_download = document.format in ("glb", "gltf") and len(model.clips) == 1
        offered += [(path, clip, path.stem if is_download else None) for clip in model.clips]
        spelt_out = _choosing.spelling(document)
    with about(f"from {listing(list(map(str, options.sources)))}"):
        if options.clips:
            names = [clip.name for _, clip, _ in offered]
            inherited = {i for i, (_, clip, _) in enumerate(offered) if clip.inherited_from}
            places = _choosing.positions("clip", options.clips, names, inherited, spelt_out)
            return [offered[place] for place in places]
        if own := [each for each in offered if not each[1].inherited_from]:
            return own
        raise ArgumentError("there is no clip of its own; name an inherited one with --clips")


def _require_free(model: Model, options: argparse.Namespace) -> None:
    own = (clip.name.lower() for clip in model.clips if not clip.inherited_from)
    if options.name and not options.replace and options.name.lower() in own:
        raise ArgumentError(
            f'there is a clip "{options.name}" already; add --replace to give it the motion'
        )


def retarget(document: Document, options: argparse.Namespace) -> list[Clip]:
    model = _one_model(document, options.model, "--model")
    bones = read_bones(options.match) if options.match else None
    clips = _chosen_clips(options)
    if options.name and len(clips) > 1:
        names = listing([clip.name for _, clip, _ in clips])
        raise ArgumentError(f"--name is for one clip; choose it with --clips: {names}")
    _require_free(model, options)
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
    if not options.name:
        for clip in clips:
            clip.mirror()
        return clips
    model = clips[0]._model
    _require_free(model, options)
    image = model.retarget(clips[0], None if options.replace else options.name)
    image.mirror()
    if not options.replace:
        return [image]
    replaced = model.retarget(image, options.name, replace=True)
    model.clips.remove(image)
    return [replaced]


def print_match(options: argparse.Namespace) -> int:
    document = load(options.target, options.search)
    with about(options.target):
        model = _one_model(document, options.model, "--model")
    print(bones_text(model.match_bones(_source(options.source, options)[1])), end="")
    return 0
