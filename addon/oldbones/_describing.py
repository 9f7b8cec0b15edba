"""Does the work of `oldbones info`, which never waits for numpy."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import _choosing, _core, _observing
from ._batch import Job
from ._document import Document, load
from ._errors import ArgumentError, about, printable
from ._formats import FORMATS, LIST_EXTENSIONS
from ._resolver import Resolver

_SPEEDS = ("speed", "acceleration", "side_speed", "side_acceleration")


def _made(document: Document, job: Job, options: argparse.Namespace) -> str:
    chosen = {"model": tuple(_choosing.models(document, options.model))} if options.model else {}
    if len(chosen.get("model", ())) > 1:
        raise ArgumentError(f"--{options.make} takes one model, but {options.model!r} is several")
    frames = {"fire": tuple(options.fire), "pause": tuple(options.pause)}
    with about(job.input.absolute()):
        (file,) = _core.make(document._contents.handle, options.make, {**chosen, **frames})
    lines = file.bytes.decode(errors="replace").rstrip().split("\n")
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)


def _summary(document: Document, models: list[int]) -> dict[str, Any]:
    """Returns the summary of only some models, without the numbers that are the whole file's."""
    summary = document.summary()
    if models == _choosing.models(document, None):
        return summary
    outlines = [document._contents.models[index] for index in models]
    counts = [{"nodes": len(each.nodes), **each.counts} for each in outlines]
    clips = [
        {"name": clip.name, "seconds": clip.seconds, "loop": clip.loop}
        for index in models
        for clip in document.models[index].clips
        if not clip.inherited_from
    ]
    totals = {name: sum(each[name] for each in counts) for name in counts[0]}
    return {"format": summary["format"], "models": len(models), **totals, "clips": clips}


def _number(attributes: dict[str, Any], name: str) -> Any:
    return attributes.get(name, [None])[0]


def _link(attributes: dict[str, Any], clips: list[str]) -> dict[str, Any]:
    place = _number(attributes, "next_animation")
    name = clips[place] if place in range(len(clips)) else None
    return {
        "next_animation": place,
        "next_clip": name,
        "next_frame": _number(attributes, "next_frame"),
    }


def _clip_details(document: Document, index: int) -> Iterator[dict[str, Any]]:
    model = document.models[index]
    # A file of one clip has its links by the numbers of a moveable that is not in it.
    names = [] if FORMATS[document.format].is_only_clip else [clip.name for clip in model.clips]
    for place, clip in enumerate(model.clips):
        if clip.inherited_from:
            continue
        attributes, events, root, way = _core.clip_facts(document._contents.handle, index, place)
        changes = [
            {"goal": _number(own, "goal"), "start": start, "end": start + seconds}
            | _link(own, names)
            for _, start, seconds, own in events
            if "goal" in own
        ]
        speeds = {name: _number(attributes, name) for name in _SPEEDS if name in attributes}
        yield {
            "model": model.name,
            "events": [{"seconds": t, "name": n} for n, t, _, own in events if "goal" not in own],
            "state": _number(attributes, "state"),
            **_link(attributes, names),
            "state_changes": changes,
            "root_motion": {"node": root, "translation": list(way), **speeds},
        }


def _missing_parts(read: dict[Path, bytes], model: Path, resolver: Resolver) -> Iterator[str]:
    """Yields the supermodels and the listed parts that are named but not found.

    A reader also asks for files that a model need not have, such as walkmeshes and palettes.
    """
    kind = model.suffix.lower()
    for path, data in read.items():
        for name in _core.needs(data, path.name, path != model):
            is_named = kind in LIST_EXTENSIONS or name.lower().endswith(kind)
            if is_named and "*." not in name and not resolver.find(name):
                yield name


def _files(document: Document, seen: _observing.Observations, model: Path) -> Any:
    from . import _textures, _usage

    resolver, handle = Resolver(model.parent, document._source.search), document._contents.handle
    found = {q: data for q, data in seen.items() if isinstance(data, bytes)}
    read = {Path(q.path): data for q, data in found.items() if q.kind == "bytes"}
    paths = [Path(question.path) for question in found]
    missing = list(_missing_parts(read, model, resolver))
    if FORMATS[document.format].names_textures:
        paths += (use.path.absolute() for use in _usage.textures_of(handle, model, resolver))
        names = filter(None, _core.texture_names(handle, document.format))
        missing += (name for name in names if not _textures.find(resolver, name))
    needs = sorted({str(path) for path in paths if path != model})
    return {"needs": needs, "missing": list(dict.fromkeys(missing))}


def _as_text(summary: dict[str, Any], names: list[str]) -> str:
    clips = summary["clips"]
    lines = [f"{name:<10} {value}" for name, value in {**summary, "clips": len(clips)}.items()]
    for clip in clips:
        line = f"  {printable(clip['name']):<16} {clip['seconds']:>7.3f} s"
        lines.append(line + "  loop" if clip["loop"] else line)
    if names:
        lines.insert(2, f"  {printable(', '.join(names))}")
    return "\n".join(lines)


def describe(job: Job, options: argparse.Namespace) -> None:
    seen = _observing.Observations()
    with _observing.into(seen if options.json else None):
        document = load(job.input, [*job.game, *options.search])
    if options.make:
        job.text = job.facts[options.make] = _made(document, job, options)
        return
    models = _choosing.models(document, options.model)
    job.facts, job.warnings = _summary(document, models), document.warnings
    if not options.json:
        shown = [document.models[i] for i in models] if options.model else document.models
        job.text = _as_text(job.facts, [m.name for m in shown if len(document.models) > 1])
        return
    details = (each for index in models for each in _clip_details(document, index))
    job.facts["clips"] = [a | b for a, b in zip(job.facts["clips"], details, strict=True)]
    job.facts |= _files(document, seen, job.input.absolute())
