"""Only the attributes and options that the games' tables list get into the core."""

import shutil
import subprocess

import pytest

import oldbones
from oldbones import _core, _parts
from oldbones._formats import FORMATS
from support import KNIGHT_MD2, KNIGHT_MDL, ROOT, SAMPLES

SOURCES = [
    KNIGHT_MD2,
    KNIGHT_MDL,
    *(SAMPLES / name for name in ("nwn/knight.mdl", "tomb/crypt.wad", "tomb/crypt.wad2")),
    *(SAMPLES / name for name in ("cal3d/banner.cfg", "picotron/robot.anim")),
]
# Each game's settings in Blender, by the kind of part that has them.
SETTINGS = {
    "quake": {"model": {"flags": (1,), "eye": (0.0, 0.0, 9.0)}, "clips": {"role": "IDLE"}},
    "nwn": {"model": {"kind": "TILE"}, "nodes": {"alpha": (0.5,)}, "clips": {"animroot": "a"}},
    "tomb": {"materials": {"two_sided": (1,)}, "clips": {"speed": (2.0,), "number": (7,)}},
    "cal3d": {"materials": {"specular_power": (9.0,)}},
    "picotron": {"nodes": {"sprite": (3.0,)}},
}


def crypt():
    return _core.to_parts(oldbones.load(SAMPLES / "tomb/crypt.wad")._base)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("sped", (1.0,), 'no clip attribute "sped"'),
        ("two_sided", (1,), 'no clip attribute "two_sided"'),
        ("speed", (1,), '"speed" takes floats, not integers'),
        ("state", "3", '"state" takes integers, not text'),
    ],
    ids=["misspelt", "another part's", "integer", "text"],
)
def test_an_attribute_that_no_table_lists_is_refused(name, value, words):
    parts = crypt()
    clip = parts.models[0].clips[1]
    clip.attributes[name] = value
    with pytest.raises(oldbones.ArgumentError, match=words) as caught:
        _core.to_handle(parts)
    assert caught.value.culprit == ("clip", clip.name)


@pytest.mark.parametrize("kind", ["model", "node", "mesh", "material", "event"])
def test_every_kind_of_part_is_validated(kind):
    parts = crypt()
    model = parts.models[0]
    model.clips[0].events = [_parts.Event(name="e", time=0)]
    owners = {"model": parts.models, "node": model.nodes, "mesh": model.meshes}
    owners |= {"material": model.materials, "event": model.clips[0].events}
    owners[kind][0].attributes["odd"] = (1,)
    with pytest.raises(oldbones.ArgumentError, match=f'no {kind} attribute "odd"'):
        _core.to_handle(parts)


@pytest.mark.parametrize("options", [{"heder": (1,)}, {"header": "yes"}, {"skin_size": (8, 8)}])
def test_an_option_that_no_table_lists_is_refused(options):
    handle = oldbones.load(KNIGHT_MD2)._base
    with pytest.raises(oldbones.ArgumentError, match="option"):
        _core.write(handle, None, "md2", "a.md2", options, {})
    with pytest.raises(oldbones.ArgumentError, match="option"):
        _core.make(handle, "header", options)


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_other_games_settings_change_nothing(source):
    document = oldbones.load(source)
    parts = _core.to_parts(document._base)

    def written():
        arguments = (document.format, source.name, {}, document._source.companions)
        return _core.write(_core.to_handle(parts), document._base, *arguments)[0]

    before, model = written(), parts.models[0]
    for game in SETTINGS.keys() - {FORMATS[document.format].game}:
        for kind, settings in SETTINGS[game].items():
            for part in [model] if kind == "model" else getattr(model, kind):
                part.attributes |= settings
    assert written() == before


@pytest.mark.skipif(not shutil.which("cc"), reason="it needs a C compiler")
@pytest.mark.parametrize(
    ("name", "compiles"),
    [
        ("TOMB_ATTR_STATE", True),
        ("TOMB_ATTR_STAET", False),
        ("TOMB_ATTR_SPEED", False),
        ('"state"', False),
    ],
)
def test_c_code_compiles_only_with_a_listed_name_of_the_right_type(name, compiles):
    code = f"""#include "formats/tomb/attributes.h"
        int state(ObAttributes list) {{ return ob_get_int(list, {name}, 0); }}"""
    command = ["cc", "-fsyntax-only", f"-I{ROOT / 'csrc'}", "-xc", "-"]
    result = subprocess.run(command, input=code, capture_output=True, text=True)
    assert (result.returncode == 0) == compiles, result.stderr
