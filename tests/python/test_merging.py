"""A save into a file that has changed gives what making both edits in turn would."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import oldbones
from oldbones import _core, _parts
from oldbones._errors import ConflictError
from oldbones._loading import LastSave
from oldbones._updating import Update
from support import KNIGHT_MD2, KNIGHT_MDL, nwn, picotron, tomb
from support.cal3d import BANNER
from support.folders import copy_sample, edited, keeping, paint, tree
from support.specimens import fields_of

SAMPLES = {
    "md2": KNIGHT_MD2,
    "mdl": KNIGHT_MDL,
    "nwn": nwn.KNIGHT,
    "wad": tomb.CRYPT,
    "wad2": tomb.CRYPT2,
    "cal3d": BANNER,
    "picotron": picotron.ROBOT,
}
JOINTED = ("nwn", "wad", "wad2", "cal3d")


def on_clip(number, operation, *numbers):
    def edit(parts):
        handle = operation(_core.to_handle(parts), 0, number, *numbers)[0]
        parts.models = _core.to_parts(handle).models

    return edit


def nothing(_):
    pass


def move_vertex(parts, by=0.5):
    mesh = parts.models[0].meshes[0]
    shown = [mesh.frames[-1].positions] if parts.models[0].wraps else [mesh.positions]
    for positions in shown + [
        frame.positions for frame in mesh.frames if not parts.models[0].wraps
    ]:
        positions[0] += by * (positions.mean(0) - positions[0])


def move_key(parts):
    model = parts.models[0]
    track = model.clips[0].tracks[0]
    if track.channel == _parts.Channel.FRAME:
        frame = model.meshes[0].frames[0]
        frame.positions[0] = frame.positions[9]
    else:
        track.values = np.roll(track.values, 1, axis=-1)


def move_uvs(parts):
    uvs = parts.models[0].meshes[-1].uv_sets[0].uvs
    uvs[:, 0] = 1 - uvs[:, 0]


def move_node(parts):
    node = parts.models[0].nodes[-1]
    node.translation = tuple(2 * each for each in node.translation)


def add_clip(name):
    def edit(parts):
        clips = parts.models[0].clips
        attributes = {n: v for n, v in clips[0].attributes.items() if "file" not in n}
        clips.append(replace(clips[0], name=name, origin=_parts.NONE, attributes=attributes))

    return edit


def remove_last_clip(parts):
    del parts.models[0].clips[-1]


def paint_row(row):
    def edit(parts):
        image = parts.images[0]
        image.pixels.reshape(image.height, -1)[row] = 255 if len(image.palette) == 0 else 9

    return edit


def grow_static(parts):
    parts.models[1].meshes[0].positions *= 2


def remove_static(parts):
    del parts.models[1]


def retexture(model, shade):
    def edit(parts):
        pixels = np.full((256, 256, 4), (shade, 0, 0, 255), np.uint8)
        parts.images.append(_parts.Image(name="new", width=256, height=256, pixels=pixels))
        for material in parts.models[model].materials:
            material.images = np.array([len(parts.images) - 1])

    return edit


def set_attribute(name, value):
    return lambda parts: parts.models[0].clips[0].attributes.update({name: value})


SLOW_FIRST = on_clip(0, _core.retime, 2)
SLOW_SECOND = on_clip(1, _core.retime, 2)
APART = [
    ("two clips", SAMPLES, move_key, SLOW_SECOND),
    ("only one side", SAMPLES, nothing, SLOW_FIRST),
    ("mesh and clip", (*JOINTED, "md2", "mdl"), move_vertex, SLOW_FIRST),
    ("UVs and clip", ("md2", "mdl", "nwn", "wad2", "cal3d"), move_uvs, SLOW_SECOND),
    ("node and mesh", ("nwn", "wad", "wad2"), move_node, move_vertex),
    (
        "new clip and clip",
        ("nwn", "cal3d", "picotron"),
        add_clip("new"),
        SLOW_SECOND,
    ),
    ("new clip and mesh", ("wad", "wad2"), add_clip("new"), move_vertex),
    ("removed clip and clip", ("nwn", "cal3d", "picotron"), remove_last_clip, move_key),
    ("two strokes", ("mdl", "wad", "wad2", "picotron"), paint_row(2), paint_row(3)),
    ("two models", ("wad", "wad2"), grow_static, move_vertex),
    ("removed model", ("wad", "wad2"), remove_static, SLOW_FIRST),
    ("speed and keys", ("wad", "wad2"), set_attribute("speed", (9.0,)), move_key),
]


class Work:
    """Edits of a file as it was when this was made, which are saved into it as it is then."""

    def __init__(self, sample, folder):
        self.path = copy_sample(sample, folder / "work")
        self.imported = copy_sample(sample, folder / "imported")
        self.last = LastSave()

    def change(self, edit):
        edited(self.path, edit).write()

    def save(self, edit, **options):
        save = edited(self.imported, edit, self.path)
        save.source = save.source._replace(path=self.path)
        images = len(tomb.parts_of(self.imported).images)
        update = Update(save, save.usual_claims(), save.source, images, self.last, **options)
        *_, self.last = update.write()
        return update


def require_same(got, wanted, place="document"):
    """Compares two files' values. A writer may round a value a second time."""
    if isinstance(got, Path):
        got, wanted = tomb.parts_of(got), tomb.parts_of(wanted)
    if isinstance(got, dict):
        assert got.keys() == wanted.keys(), place
        for name in (name for name in got if not re.search("origin|layout|file|config", name)):
            require_same(got[name], wanted[name], f"{place}.{name}")
    elif fields_of(got):
        require_same(fields_of(got), fields_of(wanted), place)
    elif isinstance(got, list):
        assert len(got) == len(wanted), place
        for index, pair in enumerate(zip(got, wanted, strict=True)):
            require_same(*pair, f"{place}[{index}]")
    elif isinstance(got, str | bytes):
        assert got == wanted, place
    elif not re.search(r"frames\[\d+].normals", place):
        # An MD2's step is 1/255 of its frame's size.
        step = 0.25 if re.search(r"frames\[\d+].positions", place) else 1e-5
        np.testing.assert_allclose(got, wanted, rtol=1e-5, atol=step, err_msg=place)


def in_turn(sample, folder, *edits):
    path = copy_sample(sample, folder / "in turn")
    for edit in edits:
        edited(path, edit).write()
    return path


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    ("sample", "ours", "theirs"),
    [
        pytest.param(SAMPLES[game], ours, theirs, id=f"{game}, {name}")
        for name, games, ours, theirs in APART
        for game in games
    ],
)
def test_edits_of_different_parts_are_both_kept(sample, ours, theirs, swapped, tmp_path):
    ours, theirs = (theirs, ours) if swapped else (ours, theirs)
    work = Work(sample, tmp_path)
    work.change(theirs)
    assert work.save(ours).is_merged == (theirs is not nothing)
    wanted = in_turn(sample, tmp_path, theirs, ours)
    require_same(work.path, wanted)
    assert tree(work.path.parent).keys() == tree(wanted.parent).keys()
    with keeping(work.path.parent):
        work.save(ours)


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_part_that_both_changed_is_named_and_either_side_can_win(sample, tmp_path):
    def both(parts):
        move_key(parts)
        SLOW_SECOND(parts)

    name = oldbones.load(sample).models[0].clips[0].name
    for winner, first in (("ours", move_key), ("theirs", SLOW_FIRST)):
        work = Work(sample, tmp_path / winner)
        work.change(SLOW_FIRST)
        with keeping(work.path.parent), pytest.raises(ConflictError) as caught:
            work.save(both)
        assert len(caught.value.parts) == 1 and f'the clip "{name}" of "' in str(caught.value)
        work.save(both, winner=winner)
        wanted = oldbones.load(in_turn(sample, tmp_path / winner, first, SLOW_SECOND)).models[0]
        got = oldbones.load(work.path).models[0]
        assert [c.seconds for c in got.clips] == [c.seconds for c in wanted.clips]
        assert np.allclose(got.pose(0, 0.1).vertices, wanted.pose(0, 0.1).vertices, atol=0.2)
        work.save(both)  # The choice is not asked for again.


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_our_own_last_save_is_no_conflict_and_can_be_taken_back(sample, tmp_path):
    work = Work(sample, tmp_path)
    work.save(SLOW_FIRST)
    work.save(move_key)
    work.change(SLOW_SECOND)
    for edit in (SLOW_FIRST, move_key, nothing):
        work.save(edit)
    require_same(work.path, in_turn(sample, tmp_path, SLOW_SECOND))


@pytest.mark.parametrize("sample", [tomb.CRYPT, tomb.CRYPT2])
def test_new_textures_of_both_sides_stay_on_their_own_faces(sample, tmp_path):
    def reds(model):
        parts = tomb.parts_of(work.path)
        mesh, found = parts.models[model].meshes[0], set()
        for face, start in enumerate(mesh.face_starts[:-1]):
            image = parts.images[parts.models[model].materials[mesh.face_materials[face]].images[0]]
            u, v = mesh.uv_sets[0].uvs[start : start + 3].mean(0)
            pixels = image.pixels.reshape(image.height, image.width, 4)
            found.add(int(pixels[int((1 - v) * image.height), int(u * image.width), 0]))
        return found

    work = Work(sample, tmp_path)
    work.change(retexture(0, 100))
    for shade in (200, 50):
        work.save(retexture(1, shade))
        assert (reds(0), reds(1)) == ({100}, {shade})


@pytest.mark.parametrize(
    ("game", "ours", "theirs", "part"),
    [
        ("wad", grow_static, remove_static, '"FURNITURE0"'),
        ("wad", remove_static, grow_static, '"FURNITURE0"'),
        ("wad", move_vertex, lambda parts: move_vertex(parts, 0.9), "the mesh "),
        ("cal3d", SLOW_SECOND, remove_last_clip, 'the clip "dip" of "banner"'),
        ("mdl", paint_row(0), lambda parts: parts.images[0].pixels.fill(3), "the image "),
    ],
)
def test_other_kinds_of_conflict(game, ours, theirs, part, tmp_path):
    for winner, edit in (("ours", ours), ("theirs", theirs)):
        work = Work(SAMPLES[game], tmp_path / winner)
        work.change(theirs)
        with keeping(work.path.parent), pytest.raises(ConflictError) as caught:
            work.save(ours)
        assert len(caught.value.parts) == 1 and caught.value.parts[0].startswith(part)
        work.save(ours, winner=winner)
        require_same(work.path, in_turn(SAMPLES[game], tmp_path / winner, edit))


def test_a_clip_that_keys_a_node_that_was_removed_is_a_conflict(tmp_path):
    def key_last_node(parts):
        model = parts.models[0]
        track = replace(model.clips[0].tracks[0], target=len(model.nodes) - 1)
        model.clips.append(_parts.Clip(name="new", seconds=1, tracks=[track]))

    def rename_last_node(parts):
        parts.models[0].nodes[-1].name = "other"

    work = Work(nwn.KNIGHT, tmp_path)
    work.change(rename_last_node)
    with keeping(work.path.parent), pytest.raises(ConflictError, match='too: "knight"'):
        work.save(key_last_node)


def test_links_follow_clips_that_the_other_side_has_moved(tmp_path):
    def links(path):
        clips = tomb.parts_of(path).models[0].clips
        return {clip.name: clips[clip.attributes["next_animation"][0]].name for clip in clips}

    work = Work(tomb.CRYPT2, tmp_path)
    names = list(links(work.path))
    wanted = links(work.path) | {names[0]: names[1]}
    work.change(lambda parts: parts.models[0].clips.reverse())
    work.save(set_attribute("next_animation", (1,)))
    assert list(links(work.path).items()) == list(wanted.items())[::-1]


def test_what_no_document_holds_is_kept_from_the_file_as_it_is_now(tmp_path):
    work = Work(nwn.KNIGHT, tmp_path / "nwn")
    work.path.write_bytes(b"# a new comment\n" + work.path.read_bytes())
    work.save(SLOW_FIRST)
    assert work.path.read_bytes().startswith(b"# a new comment\n")
    work = Work(tomb.CRYPT, tmp_path / "wad")
    work.path.with_suffix(".sam").write_text("theirs.wav\n")
    work.save(SLOW_FIRST)
    assert work.path.with_suffix(".sam").read_text() == "theirs.wav\n"


def test_a_model_that_we_no_longer_hold_keeps_our_earlier_edit(tmp_path):
    work = Work(tomb.CRYPT, tmp_path)
    work.save(grow_static)
    work.save(SLOW_FIRST, absent={"FURNITURE0"})
    require_same(work.path, in_turn(tomb.CRYPT, tmp_path, grow_static, SLOW_FIRST))


@pytest.mark.parametrize("data", [b"IDP2 cut short", nwn.KNIGHT.read_bytes()], ids=["cut", "nwn"])
def test_a_file_that_cannot_be_merged_with_is_replaced_only_when_asked(data, tmp_path):
    work = Work(KNIGHT_MD2, tmp_path)
    work.path.write_bytes(data)
    with keeping(work.path.parent), pytest.raises(ConflictError, match="the whole file, which"):
        work.save(nothing)
    work.save(nothing, winner="ours")
    assert work.path.read_bytes() == KNIGHT_MD2.read_bytes()


def test_a_texture_that_was_retouched_since_our_last_save_stays(tmp_path):
    work = Work(BANNER, tmp_path)
    work.save(paint((255, 0, 0)))
    work.change(paint((0, 255, 0)))
    with keeping(work.path.parent):
        work.save(paint((255, 0, 0)))
        with pytest.raises(ConflictError, match=r"the texture banner\.tga"):
            work.save(paint((0, 0, 255)))
