"""Converts folders to and from Blender's formats, and renders contact sheets."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from oldbones import (
    Error,
    _batch,
    _choosing,
    _files,
    _formats,
    _gltf_options,
    _inputs,
    _observing,
    _outputs,
    _slots,
    load,
)
from oldbones._archive_arguments import add_archive_commands
from oldbones._arguments import Command, Parser, add_paths, status_of
from oldbones._batch import Job
from oldbones._formats import FORMATS, GAME_EXTENSIONS, USUAL_EXTENSIONS
from oldbones._messages import as_messages
from oldbones._motion_arguments import RETARGETED_PICKS, add_retargeting
from oldbones._named import listing

from .. import importer
from ..blender import image_data
from ..blender.overrides import without_cycle_search
from ..blender.steps import finish
from ..exporter import fbx, gltf, writing
from ..exporter.run import Export
from ..scene import models, preferences, registry, sources, stored
from ..scene.actions import clip_name
from ..scene.models import SceneModel
from ..scene.names import displayable, without_number
from ..ui.operators import exporting
from . import contact_sheet, retargeting, updating

_BLENDER_FORMATS = ("blend", "glb", "gltf", "fbx")
_BLENDERS = (".blend", ".glb", ".gltf", ".fbx")
_PICKS = (
    "only these models: names, or patterns such as 'DOOR*'",
    "only these clips, likewise, for a game, glTF or a sheet",
)


def _chosen_models(path: Path, words: str, search: Sequence[Path]) -> str:
    if not _choosing.is_pattern(words):
        return words
    document = load(path, search)
    names = (document.models[index].name for index in _choosing.models(document, words))
    return ",".join(map(displayable, names))


def _chosen_clips(model: SceneModel | None, words: str) -> str:
    if not _choosing.is_pattern(words):
        return words
    names = [
        displayable(clip_name(each)) for each in (model.actions if model else bpy.data.actions)
    ]
    places = _choosing.positions("clip", models.names_in(words), names)
    return ",".join(names[place] for place in places)


def _open(job: Job, options: argparse.Namespace) -> None:
    path, suffix = job.input.absolute(), job.input.suffix.lower()
    if suffix == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        return
    bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)
    if suffix in _BLENDERS:
        bpy.context.scene.render.fps = 30
        operator = bpy.ops.import_scene.fbx if suffix == ".fbx" else bpy.ops.import_scene.gltf
        operator(filepath=str(path))
    else:
        search = (*job.game, *preferences.search_folders(bpy.context, ";".join(options.search)))
        chosen = importer.Options(models=_chosen_models(path, options.model, search), search=search)
        job.warnings += as_messages(importer.import_file(bpy.context, path, chosen)[1])


def _each_model(
    job: Job, options: argparse.Namespace, inputs: set[_files.Identity]
) -> Iterator[tuple[SceneModel | None, Path]]:
    """Makes each imported one active and shown alone. Several get a file each, in a folder."""
    collections = filter(models.is_model, bpy.context.scene.collection.children)
    found = [
        m for m in map(SceneModel.of, collections) if any(not o.hide_render for o in m.objects)
    ]
    output = _output_of(job)
    if not found:
        yield None, output
    paths, names = [output], [bpy.path.clean_name(without_number(each.name)) for each in found]
    if len(found) > 1:
        paths = _outputs.for_each_model(names, output, options.extension, inputs)
        if not (job.is_dry_run or _files.is_member(paths[0])):
            paths[0].parent.mkdir(exist_ok=True)
    for model, path in zip(found, paths, strict=False):
        for other in found:
            if other.collection:
                other.collection.hide_render = other is not model
        models.make_active(bpy.context, model)
        yield model, path


def _output_of(job: Job) -> Path:
    return (job.output or job.input).absolute()


def _save_blend(output: Path) -> None:
    bpy.ops.file.pack_all()
    for image in bpy.data.images:
        # Blender leaves the absolute path of a packed file as it is.
        if name := image.packed_file and not image.library and stored.peek(image).get("file"):
            for path in ("_" * sources.PATH_BYTES, f"//{displayable(name)}"):
                image.filepath_raw = image.packed_files[0].filepath = path
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(output), copy=True)


def _export(job: Job, options: argparse.Namespace, model: SceneModel | None, path: Path) -> None:
    game = {"game": options.game} if options.game else {}
    clips = _chosen_clips(model, options.clips)
    export = exporting.prepare(bpy.context, options.format, path, clips=clips, **game)
    _write(job, options, export)


def _write(job: Job, options: argparse.Namespace, export: Export) -> None:
    result = writing.plan(export, options.planned) if job.is_dry_run else writing.write(export)
    job.written += result.written
    job.warnings += result.warnings


def _send(job: Job, options: argparse.Namespace, model: SceneModel, path: Path) -> None:
    if options.format == "fbx":
        if not job.is_dry_run:
            job.warnings += as_messages(fbx.write(bpy.context, model, path, options.join))
        job.written.append(path)
        return
    chosen, clips = _gltf_options.of_command(options), _chosen_clips(model, options.clips)
    steps = gltf.read(bpy.context, model, path, options.format, chosen, models.names_in(clips))
    _write(job, options, finish(steps))


def _convert(job: Job, options: argparse.Namespace, inputs: set[_files.Identity]) -> None:
    if options.format == "blend":
        if not job.is_dry_run:
            _save_blend(_output_of(job))
        job.written.append(_output_of(job))
    elif options.format in _BLENDER_FORMATS:
        for model, path in _each_model(job, options, inputs):
            if not model:
                raise Error("it holds no imported model; use Blender's own exporter for it")
            _send(job, options, model, path)
    elif FORMATS[options.format].holds_many:
        _export(job, options, None, _output_of(job))
    else:
        for model, path in _each_model(job, options, inputs):
            _export(job, options, model, path)


def _retarget(job: Job, options: argparse.Namespace, inputs: set[_files.Identity]) -> None:
    found = [
        each
        for each in map(SceneModel.of, filter(models.is_model, bpy.data.collections))
        if each.rig and not each.is_companion
    ]
    found = [each for each in found if each.name == options.model] or found
    if len(found) != 1:
        raise Error(f"choose one model with bones by --model: {listing([m.name for m in found])}")
    job.warnings += as_messages(retargeting.retarget(found[0], options))
    models.make_active(bpy.context, found[0])
    _convert(job, argparse.Namespace(**vars(options) | {"clips": ""}), inputs)


def _render(job: Job, options: argparse.Namespace, inputs: set[_files.Identity]) -> None:
    for model, path in _each_model(job, options, inputs):
        if not model:
            raise Error("it holds no imported model to render")
        first = [action.name for action in model.actions[: options.rows]]
        names = list(models.names_in(_chosen_clips(model, options.clips))) or first
        if not job.is_dry_run:
            contact_sheet.render(model, path, names, options.columns)
        job.written.append(path)


def _add_shared(command: Command, texts: Sequence[str] = _PICKS) -> None:
    add_paths(command, writes=True)
    for flag, text in zip(("--model", "--clips"), texts, strict=True):
        command.add_argument(flag, default="", metavar="A,B", help=text)


def _parser() -> argparse.ArgumentParser:
    examples = [("Convert a folder", "convert models out --format fbx")]
    parser = Parser(examples, prog="blender -c oldbones", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND", parser_class=Command)

    examples = [
        ("Export a scene for a game", "hero.blend hero.md2 --clips 'run*,stand'"),
        ("Convert what has changed in a folder", "models out --format glb --update"),
    ]
    convert = commands.add_parser("convert", help="save files in any format", examples=examples)
    _add_shared(convert)
    convert.add_argument("--format", choices=[*_BLENDER_FORMATS, *registry.targets()])
    _gltf_options.add_arguments(convert)
    convert.add_argument(
        "--game", type=str.upper, choices=_slots.GAMES, help="whose slots a wad gets"
    )
    convert.set_defaults(write=_convert)

    examples = [("Add a downloaded clip", "squire.mdl out.mdl --from Walking.fbx --name walk")]
    text = "put clips on a model, also from FBX, BVH and .blend files"
    retarget = commands.add_parser("retarget", help=text, examples=examples)
    _add_shared(retarget, RETARGETED_PICKS)
    retarget.add_argument("--format", choices=[*_BLENDER_FORMATS, *registry.targets()])
    _gltf_options.add_arguments(retarget)
    add_retargeting(retarget)
    retarget.set_defaults(write=_retarget, game=None)

    examples = [("Render four poses of one clip", "knight.md2 run.png --clips run --columns 4")]
    sheet = commands.add_parser("sheet", help="render clips, one a row", examples=examples)
    _add_shared(sheet)
    sheet.add_argument("--rows", type=int, default=8, metavar="N", help="the most clips")
    sheet.add_argument("--columns", type=int, default=6, metavar="N")
    sheet.set_defaults(write=_render, format="png", game=None)
    add_archive_commands(commands)
    return parser


def _kept_format(options: Any) -> str:
    """Returns the format of a model that gets clips, since two games' files end in .mdl."""
    with suppress(Error):
        return load(options.inputs[0]).format if "sources" in options else ""
    return ""


def _settle_format(parser: argparse.ArgumentParser, options: Any, single: bool) -> str:
    """Sets `options.format` by the output's extension if need be, and returns its extension."""
    output = Path(options.output)
    suffix = output.suffix.lower()
    if single and not options.format:
        is_game = suffix in USUAL_EXTENSIONS
        options.format = (
            _formats.choose(output, _kept_format(options), None) if is_game else suffix[1:]
        )
    game = FORMATS.get(options.format)
    if game and game.is_read_only:
        other = FORMATS[game.saved_as].extensions[0]
        parser.error(f"a {game.title} is read only; save its models as {other}")
    if options.format not in ("png", *_BLENDER_FORMATS, *registry.targets()):
        parser.error("say with --format what to write")
    extension = game.extensions[0] if game else f".{options.format}"
    # The exporters of these formats tell them apart by nothing but the extension.
    if (
        single
        and suffix != extension
        and ((game and game.holds_many) or options.format in _BLENDER_FORMATS[1:])
    ):
        parser.error(f"for {options.format} the output must end in {extension}")
    if options.game and options.game not in _slots.games_of(options.format):
        parser.error(f"--game {options.game} needs a .wad2 for the output")
    if options.format == "blend" and _files.is_member(output if single else output / "a.blend"):
        parser.error("Blender can't save a .blend into an archive; name a folder")
    if options.clips and options.format in ("blend", "fbx") and "sources" not in options:
        parser.error(f"a .{options.format} gets all clips; --clips is for a game, glTF or a sheet")
    return extension


def _run(options: argparse.Namespace, single: bool) -> int:
    def make(job: Job) -> None:
        reading, written = _observing.Observations(), _observing.Observations()
        if records:
            updating.note_input(job.input, reading)
        with _observing.into(reading if records else None):
            _open(job, options)
        # Nothing tells what Blender's importers read for a source of clips.
        is_all_noted = (
            records and "sources" not in options and updating.note_scene(job.input, reading)
        )
        opened = _files.identities(filter(None, map(image_data.path_of, bpy.data.images)))
        if _files.identity(_output_of(job)) in opened and not options.overwrite:
            raise Error(f"{job.output} is an input; add --overwrite to replace it")
        with _observing.into(written if records else None):
            options.write(job, options, inputs | opened)
        inputs.update(_files.identities(job.written))
        if records and is_all_noted and not job.is_dry_run:
            records.keep(job, reading, written)

    def work(job: Job) -> None:
        if records and (record := records.current(job)):
            job.is_up_to_date, job.warnings = True, record.warnings
            inputs.update(_files.identities(map(Path, record.made)))
            return
        try:
            with without_cycle_search():
                make(job)
        except (RuntimeError, OSError) as error:
            # Blender raises its own operators' reports with a prefix.
            raise Error(str(error).strip().removeprefix("Error: ")) from None

    records = updating.records_for(options) if options.update else None
    further = _BLENDERS if options.format in registry.targets() else _BLENDERS[:1]
    jobs = _inputs.find(options.inputs, [*GAME_EXTENSIONS, *further], options.output)
    _outputs.aim(jobs, options, single, options.extension, records)
    inputs = _files.identities(job.input for job in jobs)
    return _batch.run(jobs, work, single, options.json, 1)


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if "run" in options:  # These need nothing of Blender, but spare its users a second program.
        return status_of(partial(options.run, options), options.json)
    single = _inputs.is_single(options.inputs, options.output)
    options.extension, options.planned = _settle_format(parser, options, single), {}
    return status_of(partial(_run, options, single), options.json)
