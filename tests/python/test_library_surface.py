"""What scripts may rely on stays as it was released."""

import inspect
import io
import json
from contextlib import redirect_stdout

import oldbones
from oldbones import _cli
from support import KNIGHT_MD2, SAMPLES, quake
from support.surface import flags_of, lost_from

CRYPT, WEAPON = SAMPLES / "tomb" / "crypt.wad", KNIGHT_MD2.with_stem("blunderbuss")


def arguments_of(name, function):
    parameters = inspect.signature(function).parameters.values()
    required = [each.name for each in parameters if each.default is each.empty]
    yield f"{name}({', '.join(required)})"
    for place, each in enumerate(parameters):
        if each.default is not each.empty:
            how = "by name" if each.kind == each.KEYWORD_ONLY else f"at {place}"
            yield f"{name} takes {each.name}={each.default!r} {how}"


def names():
    document = oldbones.load(CRYPT)
    model = document.models[0]
    machine, game = model.state_machine(), oldbones.open_game(SAMPLES)
    for name in oldbones.__all__:
        yield name
        if inspect.isfunction(function := getattr(oldbones, name)):
            yield from arguments_of(name, function)
    clip, parts = model.clips[0], (model.nodes[0], model.meshes[0], model.materials[0])
    for item in (
        document,
        model,
        model.clips,
        clip,
        clip.tracks[0],
        *parts,
        model.pose(),
        machine,
        game,
    ):
        for name in (name for name in dir(item) if not name.startswith("_")):
            full, member = f"{type(item).__name__}.{name}", getattr(item, name)
            yield from arguments_of(full, member) if callable(member) else [full]
    for row in (
        oldbones.Finding,
        oldbones.Tick,
        oldbones.Fit,
        oldbones.Culprit,
        oldbones.Difference,
        oldbones.GameModel,
    ):
        yield f"{row.__name__} is ({', '.join(row._fields)})"


def keys_of(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys_of(f"{path}.{key}", inner)
    for inner in value if isinstance(value, list) else ():
        yield from keys_of(f"{path}[]", inner)


def json_keys(folder):
    faulty = folder / "faulty.md2"
    faulty.write_bytes(quake.md2([b"run%d" % number for number in range(1100)]))
    for command, *arguments in (
        ("info", CRYPT),
        ("info", WEAPON),
        ("info", CRYPT, "--graph"),
        ("info", WEAPON, "--weapon"),
        ("info", WEAPON, "--header"),
        ("info", KNIGHT_MD2, WEAPON),
        ("check", faulty),
        ("convert", WEAPON, folder / "a.md2"),
        ("pack", WEAPON, folder / "a.pak"),
        ("list", folder / "a.pak", "--models"),
        ("extract", folder / "a.pak", folder / "unpacked"),
    ):
        with redirect_stdout(io.StringIO()) as printed:
            _cli.main([command, *map(str, arguments), "--json"])
        yield from keys_of(f"oldbones {command} --json: ", json.loads(printed.getvalue()))


def surface(folder):
    return [*names(), *flags_of(_cli._parser()), *json_keys(folder)]


def test_no_name_argument_default_flag_or_key_is_lost(tmp_path):
    assert lost_from("surface_library.txt", surface(tmp_path)) == []
