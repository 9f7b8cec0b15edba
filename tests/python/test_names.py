"""A name is never a path, a line of a file, or a line of output."""

import json
import os
import re
import sys
from itertools import product

import numpy as np
import pytest

import oldbones
from oldbones import _core, _loading, _parts, _saving, _textures
from oldbones._formats import FORMATS, WRITABLE
from support import SAMPLES, gltf_scenes, quake, rigs
from support.cal3d import BANNER, copy_of_banner, files_in
from support.specimens import run_python, specimen

NAMES = [
    'a"b', "a'b", 'a"]b', "a]]b", "a\\", "<a>&amp;", "a=b", "#a", "a #b", "--[[", "a*/", "%s%n",
    "a\nEVIL", "a\rEVIL", "a\x1b[2J", "a\tb", "a\x7f", "a\u2028b", " a", "a ", "a b", ".", "..",
    "../up", "..\\up", "C:\\up", "/up", "a/b", "a.b", "a:b", "a?*|", "NULL", "endnode",
    "newmodel", "<WadAnimation>", "épée", "骨", "\udce9p\udcff", "n" * 300,
]  # fmt: skip
KINDS = ("model", "node", "mesh", "clip", "event", "frame", "material", "texture", "image")
# The names that a format stores as they are. Others it makes up, or takes from the names of files.
STORED = {
    "md2": {"frame", "texture"},
    "quake-mdl": {"frame"},
    "nwn-ascii": {"model", "node", "clip", "event", "texture"},
    "nwn-binary": {"model", "node", "clip", "event", "texture"},
    "wad2": {"node", "mesh", "clip"},
    "tr-anim": {"clip"},
    "cal3d": {"node", "texture"},
    "cal3d-binary": {"node", "frame", "texture"},
    "cal3d-xml": {"node", "texture"},
    "picotron-anim": {"clip"},
    "picotron-scrub-anm": {"clip"},
}


def holders(parts, kind):
    model = parts.models[0]
    return {
        # A glTF's model has no name but its root's, so another gives it a further root.
        "model": [] if FORMATS[parts.format].remasters else [model],
        "node": model.nodes[2:],
        "mesh": model.meshes,
        "clip": model.clips,
        "event": [event for clip in model.clips for event in clip.events],
        "frame": [frame for mesh in model.meshes for frame in mesh.frames],
        "material": model.materials,
        "texture": model.materials,
        "image": parts.images,
    }[kind]


def field_of(kind):
    return "texture" if kind == "texture" else "name"


def shape_of(parts):
    """What an injected line would change."""
    model = parts.models[0]
    return [len(parts.models), len(model.nodes), len(model.meshes), len(model.materials)]


def small(format, folder):
    path = specimen(format, folder)
    if format in ("md2", "quake-mdl"):
        path.write_bytes(quake.md2(skins=[b"skin.pcx"]) if format == "md2" else quake.mdl())
    if FORMATS[format].remasters:
        oldbones.load(gltf_scenes.character().glb()).save(path, fresh=True)
    if format in ("trle-wad", "wad2"):
        path.with_suffix(".mdl").write_bytes(quake.mdl())
        parts = _core.to_parts(oldbones.load(path.with_suffix(".mdl"))._base)
        rig = rigs.random_tree(0, joints=3, keys=2, seconds=0.1)
        rig.images, rig.models[0].materials = parts.images, parts.models[0].materials
        rigs.opened(rig).save(path)
        path.with_suffix(".mdl").unlink()
    return oldbones.load(path)


def renamed(document, kind, name):
    parts = _core.to_parts(document._base)
    setattr(holders(parts, kind)[0], field_of(kind), name)
    return parts


def require_plain(files):
    for name, data in files.items():
        assert name.strip(". ") and not set(name) & set('/\\:*?"<>|\n\r\x1b')
        is_text = b"\0" not in data
        assert not (is_text and any(line.startswith(b"EVIL") for line in data.splitlines()))


def round_trip(parts, document, format, own):
    """The parts as they come back, or None if the writer says that it can't hold a name."""
    try:
        files, warnings = _core.write(_core.to_handle(parts), document._base, format, own, {}, {})
    except oldbones.Error as error:
        assert re.search("rename|shorten", str(error)) and len(str(error).split("\n")) == 1
        return None
    files = {file.name: file.bytes for file in files}
    require_plain(files)
    if any("is read as" in text or "only the first word" in text for text in warnings):
        return None
    return _core.to_parts(_loading.read(files[own], own, document._source.companions | files)[0])


@pytest.mark.parametrize("format", WRITABLE)
def test_a_name_comes_back_exactly_or_is_refused(format, tmp_path):
    document, accepted = small(format, tmp_path), set()
    base = _core.to_parts(document._base)
    for kind, name in product((kind for kind in KINDS if holders(base, kind)), NAMES):
        back = round_trip(
            renamed(document, kind, name), document, format, document._source.path.name
        )
        if not back:
            continue
        accepted.add((kind, name))
        assert (back.format, shape_of(back)) == (base.format, shape_of(base)), (kind, name)
        means_none = (FORMATS[format].game, name) == ("nwn", "NULL")
        if kind in STORED.get(format, ()) and not means_none:
            assert name in [getattr(each, field_of(kind)) for each in holders(back, kind)], kind
    assert accepted >= set(
        product(STORED.get(format, ()), ["épée", "\udce9p\udcff", 'a"]b', "../up"])
    )


@pytest.mark.parametrize(
    "format",
    ["md2", "quake-mdl", "nwn-ascii", "nwn-binary", "trle-wad", "wad2", "cal3d", "cal3d-xml"],
)
def test_a_converted_model_of_any_names_stays_in_its_folder(format, tmp_path):
    source = small(
        "trle-wad" if FORMATS[format].game != "tomb" else "nwn-ascii", tmp_path / "source"
    )
    before, path = set(tmp_path.rglob("*")), tmp_path / f"a/b/m{FORMATS[format].extensions[0]}"
    path.parent.mkdir(parents=True)
    options = {"models": (0,), "header": (1,)}
    for name in [*NAMES, str(tmp_path / "up")]:
        parts = _core.to_parts(source._base)
        for kind in KINDS:
            for each in holders(parts, kind):
                setattr(each, field_of(kind), name)
        try:
            save = _saving.Save(_core.to_handle(parts), None, format, path, options)
            files, warnings = save.encode().files, save.encode().warnings
        except oldbones.Error as error:
            assert re.search("rename|shorten", str(error)) and name == "n" * 300
            continue
        require_plain(files)
        assert not any(set(warning) & set("\n\r\x1b") for warning in warnings)
        assert _core.outline(_core.read(files[path.name], path.name, files)[0])[2]
        if "up" in name:
            save.write()
    assert {each.parent for each in set(tmp_path.rglob("*")) - before if each.is_file()} == {
        path.parent
    }


RESERVED = ["null", "NULL", "endnode", "endlist", "node", "newanim", "doneanim", "donemodel", "end",
            "nil", "12", "nan", "aux", "COM1", "nul.x"]  # fmt: skip


@pytest.mark.parametrize("format", ["nwn-ascii", "nwn-binary", "cal3d-xml", "wad2", "md2"])
def test_a_reserved_word_converts_like_any_name(format, tmp_path):
    source = oldbones.load(BANNER if format != "cal3d-xml" else specimen("nwn-ascii", tmp_path))
    handle = _textures.with_decoded(source._base, source._source)[0]

    def converted(word, stem="m"):
        parts = _core.to_parts(handle)
        parts.models[0].clips[0].events = [_parts.Event(name=word, time=0)]
        for kind in KINDS:
            for each in holders(parts, kind)[:1]:
                setattr(each, field_of(kind), word)
        name = stem + FORMATS[format].extensions[0]
        files = _saving.Save(_core.to_handle(parts), None, format, tmp_path / name).encode().files
        assert not {each.partition(".")[0].lower() for each in files} & {"aux", "com1", "nul"}
        back, warnings = _core.read(files[name], name, {k.lower(): v for k, v in files.items()})
        model = _core.to_parts(back).models[0]
        return (
            [node.parent for node in model.nodes],
            [len(clip.events) for clip in model.clips],
            [len(clip.tracks) for clip in model.clips],
            [bool(material.texture) for material in model.materials],
            [each.code for each in warnings],
        )

    usual = converted("plain")
    for word in RESERVED:
        assert converted(word) == usual, word
    assert converted("plain", stem="null") == usual


def test_a_cfg_that_lists_parts_elsewhere_writes_only_beside_itself(tmp_path):
    path = copy_of_banner(tmp_path / "source")
    path.with_name("dip.caf").rename(tmp_path / "dip.caf")
    path.write_text(
        path.read_text().replace("dip", "../dip").replace("=cloth", f"={path.parent}/cloth"),
        "utf-8",
    )
    document, before = oldbones.load(path), (files_in(tmp_path), files_in(path.parent))
    document.models[0].clips["dip"].retime(2)
    (tmp_path / "target").mkdir()
    document.save(tmp_path / "target" / path.name)
    assert (files_in(tmp_path), files_in(path.parent)) == before
    assert files_in(tmp_path / "target").keys() == files_in(BANNER.parent).keys()


def test_a_material_cannot_have_other_files_copied(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/diary").write_text("dear")
    document = oldbones.load(copy_of_banner(tmp_path / "source"))
    parts, path = renamed(document, "texture", "private/diary"), tmp_path / BANNER.name
    warnings = _saving.save(_core.to_handle(parts), None, "cal3d", path, None, document._source)
    assert '"private/diary" is no image, so it is not copied' in warnings
    assert "diary" not in files_in(tmp_path)


def test_a_name_that_windows_takes_for_a_device_is_refused_there(tmp_path, monkeypatch):
    handle = _core.to_handle(renamed(oldbones.load(BANNER), "texture", "Aux.tga"))
    copies = [_parts.Copy(texture="Aux.tga", name="Aux.tga", bytes=b"pixels")]
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(oldbones.Error, match=r'Windows allows no file named "Aux\.tga"'):
        _saving.Save(handle, None, "cal3d", tmp_path / "a.cfg", copies=copies).write()


def test_two_textures_of_one_file_name_are_both_written(tmp_path):
    parts = _core.to_parts(small("nwn-ascii", tmp_path)._base)
    for index, material in enumerate(parts.models[0].materials[:2]):
        parts.images.append(_parts.Image(name="", width=1, height=1, pixels=np.full(4, index)))
        material.texture, material.images = f"{index}/skin", np.array([index])
    _saving.save(_core.to_handle(parts), None, "nwn-ascii", tmp_path / "shrine.mdl")
    written = _core.to_parts(oldbones.load(tmp_path / "shrine.mdl")._base).models[0]
    assert [each.texture for each in written.materials[:2]] == ["skin", "skin_2"]
    assert (tmp_path / "skin.tga").read_bytes() != (tmp_path / "skin_2.tga").read_bytes()


LOUD = 'a\nEVIL\x1b[2J\x7f\x9b\u2028EVIL"骨\udcff'


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "command",
    [
        "info",
        "info --json",
        "info --graph",
        "check",
        "resample --fps 5 --clips x",
        "convert --format md2 --clips x",
    ],
)
def test_a_name_cannot_break_a_line_of_output(command, encoding, tmp_path):
    document = small("wad2", tmp_path / "骨")
    parts = renamed(document, "clip", LOUD)
    parts.models[0].clips[0].attributes["next_frame"] = (99,)
    path = document._source.path
    _saving.save(_core.to_handle(parts), None, "wad2", path)
    name, *options = command.split()
    output = [tmp_path / "out"] if name in ("resample", "convert") else []
    code = "import sys, oldbones._cli as cli; sys.exit(cli.main())"
    result = run_python(code, name, path.parent, *output, *options, PYTHONIOENCODING=encoding)
    said = result.stdout + result.stderr
    assert "EVIL" in said and "Traceback" not in said
    assert all(line.isprintable() and not line.startswith("EVIL") for line in said.split("\n"))
    if "--json" in options:
        assert json.loads(result.stdout)["files"][0]["clips"][0]["name"] == LOUD


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode paths")
@pytest.mark.parametrize("format", WRITABLE)
def test_paths_that_are_not_utf_8(format, tmp_path):
    path = specimen(format, tmp_path / os.fsdecode(b"mod\xe8les"), os.fsdecode(b"\xe9p\xe9e"))
    document, before = oldbones.load(path), files_in(path.parent)
    assert document.warnings == []
    document.save(path)
    assert files_in(path.parent) == before


def test_a_numbered_clip_of_a_thousand_frames_gets_names_that_fit(tmp_path):
    document = oldbones.load(SAMPLES / "tomb" / "crypt.wad")
    document.models[0].clips[0].retime(100)
    warnings = document.save(tmp_path / "a.md2", model=0, clips=0)
    assert "clip-renamed" in [each.code for each in warnings]
    assert (
        oldbones.load(tmp_path / "a.md2").models[0].meshes[0].frame_names[999] == "SKELETO_000_1000"
    )
