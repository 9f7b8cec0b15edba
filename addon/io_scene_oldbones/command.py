"""`blender -c oldbones`: converts folders to and from Blender's formats, and renders sheets."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import bpy

from oldbones import Error, _batch
from oldbones._batch import Job
from oldbones._cli import Parser
from oldbones._formats import FORMATS, USUAL_EXTENSIONS

from . import exporters, models, operators, stored
from .exporters import TARGETS
from .models import SceneModel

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


def _each_model(output: Path) -> Iterator[tuple[SceneModel | None, Path]]:
    """Makes each imported one active and shown alone. Several get a file each, in a folder."""
    collections = filter(models.is_model, bpy.context.scene.collection.children)
    found = [
        m for m in map(SceneModel.of, collections) if any(not o.hide_render for o in m.objects)
    ]
    if not found:
        yield None, output
    for model in found:
        for other in found:
            if other.collection:
                other.collection.hide_render = other is not model
        models.make_active(bpy.context, model)
        if len(found) == 1:
            yield model, output
        else:
            output.with_suffix("").mkdir(exist_ok=True)
            name = bpy.path.clean_name(stored.without_number(model.name))
            yield model, output.with_suffix("") / f"{name}{output.suffix}"


def _convert(output: Path, options: argparse.Namespace) -> None:
    if options.format == "blend":
        bpy.ops.file.pack_all()
        bpy.context.preferences.filepaths.save_version = 0
        bpy.ops.wm.save_as_mainfile(filepath=str(output), copy=True)
    elif options.format in TARGETS:
        whole = TARGETS[options.format].is_library
        for _, path in [(None, output)] if whole else _each_model(output):
            exporters.run(options.format, filepath=str(path), clips=options.clips)
    else:
        for model, path in _each_model(output):
            if not model:
                raise Error("it holds no imported model; use Blender's own exporter for it")
            bpy.ops.export_scene.oldbones_modern(filepath=str(path), join=options.join)


def _render(output: Path, options: argparse.Namespace) -> None:
    from . import contact_sheet

    for model, path in _each_model(output):
        if not model:
            raise Error("it holds no imported model to render")
        first = [action.name for action in model.actions[: options.rows]]
        names = list(models.names_in(options.clips)) or first
        contact_sheet.render(model, path, names, options.columns)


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
    shared.add_argument("--overwrite", action="store_true", help="let an output be an input")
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
            with operators.listening(job.warnings):
                _open(job.input.absolute(), options)
                options.write((job.output or job.input).absolute(), options)
        except (RuntimeError, OSError) as error:
            raise operators.as_error(error) from None

    to_game = options.format in TARGETS
    jobs = _batch.find(
        options.inputs, [*USUAL_EXTENSIONS, *(_BLENDERS if to_game else _BLENDERS[:1])]
    )
    extension = FORMATS[options.format].extensions[0] if to_game else f".{options.format}"
    _batch.aim(jobs, Path(options.output), single, extension, options.overwrite)
    return _batch.run(jobs, work, single, options.json, 1)
