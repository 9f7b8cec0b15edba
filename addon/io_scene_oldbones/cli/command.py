"""`blender -c oldbones`: converts folders to and from Blender's formats, and renders sheets."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

import bpy

from oldbones import Error, _batch, _files, _outputs
from oldbones._batch import Job
from oldbones._cli import Parser
from oldbones._formats import FORMATS, USUAL_EXTENSIONS

from ..blender import image_data
from ..exporter import images
from ..scene import images, models, stored
from ..scene.models import SceneModel
from ..scene.names import displayable, without_number
from ..ui import exporters
from ..ui.exporters import TARGETS
from ..ui.operators import base

_BLENDERS = (".blend", ".glb", ".gltf", ".fbx")
# Their exporters tell them apart by nothing else.
_BY_EXTENSION = {"glb": ".glb", "fbx": ".fbx", "trle-wad": ".wad", "wad2": ".wad2"}


def _open(path: Path, options: argparse.Namespace) -> None:
    suffix = path.suffix.lower()
    if suffix == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        return
    bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)
    if suffix in _BLENDERS:
        bpy.context.scene.render.fps = 30
        importer = bpy.ops.import_scene.fbx if suffix == ".fbx" else bpy.ops.import_scene.gltf
        importer(filepath=str(path))
    else:
        folders = ";".join(options.search)
        bpy.ops.import_scene.oldbones(
            filepath=str(path), models=options.model, search_folders=folders
        )


def _each_model(job: Job, inputs: set[_files.Identity]) -> Iterator[tuple[SceneModel | None, Path]]:
    """Makes each imported one active and shown alone. Several get a file each, in a folder."""
    collections = filter(models.is_model, bpy.context.scene.collection.children)
    found = [
        m for m in map(SceneModel.of, collections) if any(not o.hide_render for o in m.objects)
    ]
    output = _output_of(job)
    if not found:
        yield None, output
    paths = [output] if len(found) < 2 else _paths_for(found, output, inputs)
    for model, path in zip(found, paths, strict=False):
        for other in found:
            if other.collection:
                other.collection.hide_render = other is not model
        models.make_active(bpy.context, model)
        yield model, path


def _output_of(job: Job) -> Path:
    return (job.output or job.input).absolute()


def _paths_for(found: list[SceneModel], output: Path, inputs: set[_files.Identity]) -> list[Path]:
    """Gives each model a file of its own, in a folder of the output's name."""
    paths: dict[str, Path] = {}
    for model in found:
        name = bpy.path.clean_name(without_number(model.name))
        numbered = chain([name], (f"{name}_{number}" for number in count(2)))
        name = next(each for each in numbered if each.lower() not in paths)
        path = paths[name.lower()] = output.with_suffix("") / f"{name}{output.suffix}"
        if _files.identity(path) in inputs:
            raise Error(f"{path} is an input, or the output of another; choose another folder")
    output.with_suffix("").mkdir(exist_ok=True)
    return list(paths.values())


def _save_blend(output: Path) -> None:
    bpy.ops.file.pack_all()
    for image in bpy.data.images:
        # Blender leaves the absolute path of a packed file as it is.
        if name := image.packed_file and not image.library and stored.peek(image).get("file"):
            for path in ("_" * images.PATH_BYTES, f"//{displayable(name)}"):
                image.filepath_raw = image.packed_files[0].filepath = path
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(output), copy=True)


def _convert(job: Job, options: argparse.Namespace, inputs: set[_files.Identity]) -> None:
    if options.format == "blend":
        _save_blend(_output_of(job))
        job.written.append(_output_of(job))
    elif options.format in TARGETS:
        whole = TARGETS[options.format].is_library
        for _, path in [(None, _output_of(job))] if whole else _each_model(job, inputs):
            exporters.run(options.format, filepath=str(path), clips=options.clips)
    else:
        for model, path in _each_model(job, inputs):
            if not model:
                raise Error("it holds no imported model; use Blender's own exporter for it")
            bpy.ops.export_scene.oldbones_modern(filepath=str(path), join=options.join)


def _render(job: Job, options: argparse.Namespace, inputs: set[_files.Identity]) -> None:
    from . import contact_sheet

    for model, path in _each_model(job, inputs):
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
    convert.add_argument("--format", choices=["blend", "glb", "fbx", *TARGETS])
    convert.add_argument("--join", action="store_true", help="join rigid parts, for glb and fbx")
    convert.set_defaults(write=_convert)

    sheet = commands.add_parser("sheet", parents=[shared], help="render clips, one a row")
    sheet.add_argument("--rows", type=int, default=8, metavar="N", help="the most clips")
    sheet.add_argument("--columns", type=int, default=6, metavar="N")
    sheet.set_defaults(write=_render, format="png")
    return parser


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    options: Any = parser.parse_args(arguments)
    single = _batch.is_single(options.inputs, options.output)
    suffix = Path(options.output).suffix.lower()
    fitting = [name for name in TARGETS if suffix == FORMATS[name].extensions[0]]
    options.format = options.format or (single and (fitting or [suffix[1:]])[0])
    if options.format not in ("png", "blend", "glb", "fbx", *TARGETS):
        parser.error("say with --format what to write")
    if single and options.format in _BY_EXTENSION and suffix != _BY_EXTENSION[options.format]:
        parser.error(f"for {options.format} the output must end in {_BY_EXTENSION[options.format]}")
    if options.clips and options.format in ("blend", "glb", "fbx"):
        parser.error(f"a .{options.format} gets all clips; --clips is for a game or a sheet")

    def work(job: Job) -> None:
        try:
            with base.listening(job.warnings, job.written):
                _open(job.input.absolute(), options)
                opened = _files.identities(filter(None, map(image_data.path_of, bpy.data.images)))
                if _files.identity(_output_of(job)) in opened and not options.overwrite:
                    raise Error(f"{job.output} is an input; add --overwrite to replace it")
                options.write(job, options, inputs | opened)
                inputs.update(_files.identities(job.written))
        except (RuntimeError, OSError) as error:
            raise base.as_error(error) from None

    to_game = options.format in TARGETS
    jobs = _batch.find(
        options.inputs, [*USUAL_EXTENSIONS, *(_BLENDERS if to_game else _BLENDERS[:1])]
    )
    extension = FORMATS[options.format].extensions[0] if to_game else f".{options.format}"
    search, changes_it = list(map(Path, options.search)), bool(options.model or options.clips)
    _outputs.aim(
        jobs, Path(options.output), single, extension, options.overwrite, search, changes_it
    )
    inputs = _files.identities(job.input for job in jobs)
    return _batch.run(jobs, work, single, options.json, 1)
