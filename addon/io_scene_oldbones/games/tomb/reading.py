"""Reads the scene for a single animation, or for models that go into another wad."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Context

from oldbones import Error, _core, _files, load
from oldbones._loading import Source
from oldbones._messages import Message

from ...blender.steps import Steps
from ...exporter import run
from ...exporter.context import Options
from ...exporter.run import Export
from ...scene import sources
from ...scene.actions import clip_name
from ...scene.models import SceneModel
from ...scene.names import without_number

# The writer finds the companions of the models' own wad by this name, which Windows allows no file.
_FROM = "<from>.wad"


def _companions_for_copying(model: SceneModel) -> dict[str, bytes]:
    own = sources.companions_of(model.source) if model.source and model.game == "tomb" else {}
    return {Path(_FROM).stem + Path(name).suffix: data for name, data in own.items()}


def slots_in(path: Path) -> set[str]:
    """Returns the names of the slots that a wad fills, or none if there is no such file."""
    return {model.name for model in load(path).models} if _files.exists(path) else set()


def must_add(path: Path, chosen: list[SceneModel], slots: tuple[str, ...]) -> bool:
    """Tells whether the chosen models are added to the wad, because it holds more models than they.

    Raises an error if one of them then has no slot, since each export would add it once more.
    """
    try:
        document = load(path)
    except Error:
        return False
    if len(document.models) <= len(chosen):
        return False
    known = _core.slot_names(document._contents.handle, {}).values()
    for model in () if slots else chosen:
        named = model.collection and model.collection.oldbones_tomb.slot_name
        if not (named or without_number(model.name).upper() in known):
            raise Error(
                f'{path.name} holds other models. To add "{model.name}", name its slot under Slots;'
                " to replace them all, choose Target: New Wad"
            )
    return True


def read_clip(context: Context, model: SceneModel, path: Path, options: Options) -> Steps[Export]:
    """Reads the clip that is named, or else the active one."""
    if not (options.clips or model.action):
        raise Error(f'"{model.name}" has no active clip')
    if model.action and model.is_imported and not options.clips:
        options = replace(options, for_writer={"clips": (model.actions.index(model.action),)})
    elif model.action and not options.clips:
        options = replace(options, clips=(clip_name(model.action),))
    return replace((yield from run.read_models(context, [model], path, options)), clip_count=1)


def read_into(
    context: Context,
    chosen: list[SceneModel],
    path: Path,
    options: Options,
    other: Path | None,
    slots: tuple[str, ...],
) -> Steps[Export]:
    """Reads models from any files. Those of each go into the wad that those before them made."""
    if slots and len(slots) != len(chosen):
        names = ", ".join(model.name for model in chosen)
        raise Error(f"{len(slots)} slots are named for {len(chosen)} models: {names}")
    slot_of = dict(zip(map(id, chosen), slots, strict=False))
    target = Source.at(other) if other else None
    files = {**target.companions, target.path.name: target.data} if target else {}
    into, warnings, clip_count = other, list[Message](), 0
    # A model that was made in Blender has no file, and is a group of its own.
    for source in dict.fromkeys(model.source or model.name for model in chosen):
        group = [model for model in chosen if (model.source or model.name) == source]
        for_writer = {**options.for_writer, "into": into.name if into else ""}
        if into:
            for_writer["from"] = _FROM
            files = files | _companions_for_copying(group[0])
        step = yield from run.read_models(
            context,
            group,
            path,
            replace(options, for_writer=for_writer),
            Source(into, b"", files) if into else None,
            [{"slot_name": slot_of[id(model)]} for model in group if slots],
        )
        step.save.warnings[:0] = warnings
        encoded = step.save.encode()
        into, files, warnings = path, encoded.files, encoded.warnings
        clip_count += step.clip_count
    return replace(step, clip_count=clip_count)
