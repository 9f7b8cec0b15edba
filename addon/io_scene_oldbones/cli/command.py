"""Converts folders to and from Blender's formats, and renders contact sheets."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import bpy

from oldbones import Error, _batch, _files, _formats, _outputs, _slots
from oldbones._batch import Job
from oldbones._cli import Parser
from oldbones._formats import FORMATS, USUAL_EXTENSIONS
from oldbones._messages import as_messages

from .. import importer
from ..blender import image_data
from ..blender.overrides import without_cycle_search
from ..exporter import gltf_fbx, writing
from ..scene import models, preferences, registry, sources, stored
from ..scene.models import SceneModel
from ..scene.names import displayable, without_number
from ..ui.operators import exporting
from . import contact_sheet

_BLENDER_FORMATS = ("blend", "glb", "fbx")
_BLENDERS = (".blend", ".glb", ".gltf", ".fbx")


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
        search = preferences.search_folders(bpy.context, ";".join(options.search))
        chosen = importer.Options(models=options.model, search=search)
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


def _convert(job: Job, options: argparse.Namespace, inputs: set[_files.Identity]) -> None:
    if options.format == "blend":
        _save_blend(_output_of(job))
        job.written.append(_output_of(job))
    elif options.format in FORMATS:
        whole = FORMATS[options.format].holds_many
        for _, path in [(None, _output_of(job))] if whole else _each_model(job, options, inputs):
            game = {"game": options.game} if options.game else {}
            export = exporting.prepare(
                bpy.context, options.format, path, clips=options.clips, **game
            )
            result = writing.write(export)
            job.written += result.written
            job.warnings += result.warnings
    else:
        for model, path in _each_model(job, options, inputs):
            if not model:
                raise Error("it holds no imported model; use Blender's own exporter for it")
            job.warnings += as_messages(gltf_fbx.write(bpy.context, model, path, options.join))
            job.written.append(path)


def _render(job: Job, options: argparse.Namespace, inputs: set[_files.Identity]) -> None:
    for model, path in _each_model(job, options, inputs):
        if not model:
            raise Error("it holds no imported model to render")
        first = [action.name for action in model.actions[: options.rows]]
        names = list(models.names_in(options.clips)) or first
        contact_sheet.render(model, path, names, options.columns)
        job.written.append(path)


def _parser() -> argparse.ArgumentParser:
    parser = Parser(prog="blender -c oldbones", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    shared = Parser(add_help=False)
    shared.add_argument("inputs", type=Path, nargs="+", metavar="IN", help="files or folders")
    shared.add_argument("output", metavar="OUT", help="a file, or for several a folder")
    shared.add_argument("--model", default="", metavar="NAME", help="only this model (or A,B)")
    shared.add_argument(
        "--clips", default="", metavar="A,B", help="only these, for a game or a sheet"
    )
    shared.add_argument("--search", action="append", default=[], metavar="FOLDER")
    shared.add_argument(
        "--overwrite", action="store_true", help="let an output replace an input, or another model"
    )
    shared.add_argument("--json", action="store_true", help="print one JSON object, last")

    convert = commands.add_parser("convert", parents=[shared], help="save files in any format")
    convert.add_argument("--format", choices=[*_BLENDER_FORMATS, *registry.targets()])
    convert.add_argument("--join", action="store_true", help="join rigid parts, for glb and fbx")
    convert.add_argument(
        "--game", type=str.upper, choices=_slots.GAMES, help="whose slots a wad gets"
    )
    convert.set_defaults(write=_convert)

    sheet = commands.add_parser("sheet", parents=[shared], help="render clips, one a row")
    sheet.add_argument("--rows", type=int, default=8, metavar="N", help="the most clips")
    sheet.add_argument("--columns", type=int, default=6, metavar="N")
    sheet.set_defaults(write=_render, format="png", game=None)
    return parser


def _settle_format(parser: argparse.ArgumentParser, options: Any, single: bool) -> str:
    """Sets `options.format` by the output's extension if need be, and returns its extension."""
    output = Path(options.output)
    suffix = output.suffix.lower()
    if single and not options.format:
        is_game = suffix in USUAL_EXTENSIONS
        options.format = _formats.choose(output, "", None) if is_game else suffix[1:]
    if options.format not in ("png", *_BLENDER_FORMATS, *registry.targets()):
        parser.error("say with --format what to write")
    game = FORMATS.get(options.format)
    extension = game.extensions[0] if game else f".{options.format}"
    # The exporters of these formats tell them apart by nothing but the extension.
    if (
        single
        and suffix != extension
        and (game.holds_many if game else extension in gltf_fbx.EXTENSIONS)
    ):
        parser.error(f"for {options.format} the output must end in {extension}")
    if options.game and options.game not in _slots.games_of(options.format):
        parser.error(f"--game {options.game} needs a .wad2 for the output")
    if options.clips and options.format in _BLENDER_FORMATS:
        parser.error(f"a .{options.format} gets all clips; --clips is for a game or a sheet")
    return extension


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    single = _batch.is_single(options.inputs, options.output)
    options.extension = _settle_format(parser, options, single)

    def work(job: Job) -> None:
        try:
            with without_cycle_search():
                _open(job, options)
                opened = _files.identities(filter(None, map(image_data.path_of, bpy.data.images)))
                if _files.identity(_output_of(job)) in opened and not options.overwrite:
                    raise Error(f"{job.output} is an input; add --overwrite to replace it")
                options.write(job, options, inputs | opened)
                inputs.update(_files.identities(job.written))
        except (RuntimeError, OSError) as error:
            # Blender raises its own operators' reports with a prefix.
            raise Error(str(error).strip().removeprefix("Error: ")) from None

    further = _BLENDERS if options.format in FORMATS else _BLENDERS[:1]
    jobs = _batch.find(options.inputs, [*USUAL_EXTENSIONS, *further])
    output, search = Path(options.output), list(map(Path, options.search))
    _outputs.aim(jobs, output, single, options.extension, options.overwrite, search)
    inputs = _files.identities(job.input for job in jobs)
    return _batch.run(jobs, work, single, options.json, 1)
