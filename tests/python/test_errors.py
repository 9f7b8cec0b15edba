"""Every error has a kind, and names the part that is at fault."""

import errno
import pickle
from dataclasses import replace

import pytest

import oldbones
from oldbones import Culprit, _batch, _core, _errors, _inputs
from oldbones._errors import about
from support import KNIGHT_MD2, ROOT, SAMPLES

NWN, WAD, CAL3D = (
    SAMPLES / name for name in ("nwn/knight.mdl", "tomb/crypt.wad", "cal3d/banner.cfg")
)


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"IWAD" + bytes(60), oldbones.UnknownFormatError),
        (b"IDP2\x07" + bytes(99), oldbones.UnknownFormatError),
        ("newmodel a\nnode dummy a\nendnode\n".encode("utf-16-le"), oldbones.UnknownFormatError),
        (b"IDP2\x08\0\0\0", oldbones.DamagedError),
        (b"<SKELETON>" + b"<A>" * 2000, oldbones.LimitError),
    ],
    ids=["another kind", "another version", "utf-16 without a mark", "cut short", "too deep"],
)
def test_a_file_is_refused_with_its_kind_of_error(data, kind, load_bytes, tmp_path):
    with pytest.raises(kind) as caught:
        load_bytes(data)
    assert str(caught.value).startswith(f"{tmp_path / 'model.bin'}: ")
    assert caught.value.culprit is None


def test_a_listed_file_keeps_its_kind_of_error(tmp_path):
    (tmp_path / "a.cfg").write_text("skeleton=a.xsf\n")
    (tmp_path / "a.xsf").write_text("<SKELETON>" + "<A>" * 2000)
    with pytest.raises(oldbones.LimitError, match=r"a\.cfg: a\.xsf: line 1"):
        oldbones.load(tmp_path / "a.cfg")


def renamed(kind, name):
    def edit(model):
        part = getattr(model, f"{kind}s")[-1]
        part.name = name
        return Culprit(kind, name)

    return edit


def far_vertices(model):
    model.meshes[1].positions = model.meshes[1].positions + 2e9
    return Culprit("mesh", model.meshes[1].name)


def far_uvs(model):
    uvs = model.meshes[0].uv_sets[0]
    uvs.uvs = uvs.uvs + 1e4
    return Culprit("mesh", model.meshes[0].name)


def long_skin_path(model):
    model.materials[0].texture = "x" * 80
    return Culprit("material", model.materials[0].name)


def long_frame_name(model):
    model.meshes[0].frames[-1].name = "x" * 20
    return Culprit("clip", model.clips[-1].name)


def large_command(model):
    clip = next(c for c in model.clips if any("operands" in e.attributes for e in c.events))
    event = next(event for event in clip.events if "operands" in event.attributes)
    event.attributes |= {"command": (5,), "operands": (1 << 20, 0)}
    return Culprit("clip", clip.name)


def long_clip(model):
    clip = model.clips[0]
    clip.seconds *= 100
    clip.tracks = [replace(track, times=track.times * 100) for track in clip.tracks]
    clip.attributes["layout"] = (-1, 0, 1300, *[1] * (len(clip.attributes["layout"]) - 3))
    return Culprit("clip", clip.name)


@pytest.mark.parametrize(
    ("source", "format", "edit"),
    [
        (NWN, "nwn-ascii", renamed("clip", "two words")),
        (NWN, "nwn-binary", renamed("node", "x" * 40)),
        (WAD, "trle-wad", far_vertices),
        (WAD, "wad2", far_vertices),
        (WAD, "trle-wad", large_command),
        (KNIGHT_MD2, "md2", far_uvs),
        (KNIGHT_MD2, "md2", long_skin_path),
        (KNIGHT_MD2, "md2", long_frame_name),
        (CAL3D, "cal3d", long_clip),
    ],
)
def test_a_writer_names_the_part_that_it_cannot_hold(source, format, edit):
    parts = _core.to_parts(oldbones.load(source)._base)
    culprit = edit(parts.models[0])
    with pytest.raises(oldbones.CantHoldError) as caught:
        _core.write(_core.to_handle(parts), None, format, source.name, {}, {})
    assert caught.value.culprit == culprit


def test_an_invalid_part_is_the_culprit():
    parts = _core.to_parts(oldbones.load(NWN)._base)
    parts.models[0].nodes[2].rotation = (0, 0, 0, 9)
    with pytest.raises(oldbones.DamagedError) as caught:
        _core.to_handle(parts)
    assert caught.value.culprit == ("node", parts.models[0].nodes[2].name)


@pytest.mark.parametrize("fps", [-1, 1e12, "fast"])
def test_a_bad_argument_is_a_value_error_about_its_clip(fps):
    clip = oldbones.load(NWN).models[0].clips[0]
    with pytest.raises(ValueError, match=f'^clip "{clip.name}": ') as caught:
        clip.resample(fps=fps)
    assert isinstance(caught.value, oldbones.ArgumentError)
    assert caught.value.culprit == ("clip", clip.name)


@pytest.mark.parametrize("own", [None, Culprit("mesh", "arm")])
def test_a_subject_keeps_the_class_and_the_culprit(own):
    with pytest.raises(oldbones.CantHoldError) as caught, about("a.md2", Culprit("clip", "run")):
        raise oldbones.CantHoldError("it is too large", culprit=own)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (type(error), str(error)) == (oldbones.CantHoldError, "a.md2: it is too large")
        assert error.culprit == (own or ("clip", "run"))


def test_a_batch_names_the_input_once_whatever_the_message_quotes(tmp_path):
    def work(job):
        with about(job.input if job.input.name == "a" else "out"):
            raise oldbones.Error(f"see {job.input}")

    jobs = _inputs.find([tmp_path / "a", tmp_path / "b"], ())
    assert _batch.run(jobs, work, False, True, 1) == 1
    first, second = (job.input for job in jobs)
    assert [job.error for job in jobs] == [f"{first}: see {first}", f"{second}: out: see {second}"]


def error_of(function, *arguments):
    with pytest.raises(oldbones.Error) as caught:
        function(*arguments)
    return caught.value


def test_a_file_error_has_its_number_its_class_and_its_path(tmp_path):
    document, absent = oldbones.load(KNIGHT_MD2.parents[1] / "quake/knight.mdl"), tmp_path / "no"
    (tmp_path / "a.mdl").mkdir()
    for function, path, number, kind in (
        (oldbones.load, absent, errno.ENOENT, FileNotFoundError),
        (document.save, absent / "a.mdl", errno.ENOENT, FileNotFoundError),
        (document.save, tmp_path / "a.mdl", errno.EISDIR, OSError),
    ):
        error = error_of(function, path)
        assert isinstance(error, kind) and isinstance(error, oldbones.FileError)
        assert (error.errno, error.path, error.filename) == (number, path, str(path))
        assert str(error) == f"{path}: {error.reason}" == f"{path}: {error.strerror}"


def test_every_class_is_public_and_reaches_another_process_whole(tmp_path):
    errors = [_errors.file_error(number, "no", tmp_path) for number in (2, errno.EACCES, errno.EIO)]
    errors.append(oldbones.ConflictError(tmp_path, ["walk"]))
    kinds = {
        kind
        for kind in vars(_errors).values()
        if isinstance(kind, type) and issubclass(kind, oldbones.Error)
    }
    for kind in kinds - set(map(type, errors)):
        errors.append(kind("no", culprit=Culprit("clip", "walk"), subject=tmp_path))
    page = (ROOT / "docs/api.md").read_text("utf-8")
    for error in errors:
        name, back = type(error).__name__, pickle.loads(pickle.dumps(error))
        assert name in oldbones.__all__ and f"`{name}`" in page
        assert (type(back), str(back), vars(back)) == (type(error), str(error), vars(error))
        assert back.path == tmp_path
        assert getattr(back, "errno", None) == getattr(error, "errno", None)


def test_an_error_of_the_core_has_its_path(load_bytes, tmp_path):
    assert error_of(load_bytes, b"IDP2\x08\0\0\0").path == tmp_path / "model.bin"
