"""Nothing is lost, however a save ends."""

import errno
import gc
import itertools
import os
import shutil
import signal
import stat
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import oldbones
from oldbones import _core, _parts, _saving
from oldbones._formats import FORMATS, WRITABLE
from oldbones._ownership import Claims
from support import KNIGHT_MD2, KNIGHT_MDL, quake
from support.cal3d import BANNER, files_in
from support.specimens import fields_of, posix_only, run_python, specimen, values_of

SEVERAL = ["md2", "nwn-ascii", "nwn-binary", "trle-wad", "cal3d", "cal3d-xml", "picotron-anim"]


class Overwriting:
    """A save into a folder that has an older form of each file, but one that is new."""

    def __init__(self, format, folder):
        self.format = format
        # A Quake MDL holds its textures, which these writers then put beside the model.
        converts = format in ("md2", "nwn-binary") or format.startswith("cal3d")
        self.source = specimen("quake-mdl" if converts else format, folder / "source")
        if converts:
            self.source.write_bytes(quake.mdl())
        self.folder = folder / "target"
        self.folder.mkdir()
        self.path = self.folder / f"copy{FORMATS[format].extensions[0]}"
        self.document = oldbones.load(self.source)
        self.save()
        self.new = files_in(self.folder)
        # The old model must still be one that names these files, or they would not be replaced.
        self.old = {name: data + b"\n" for name, data in self.new.items()}
        if format == "picotron-anim":
            self.old[self.path.name] = self.new[self.path.name].replace(b"]]", b",old=1]]", 1)
        if format == "trle-wad":
            self.old["copy.was"] = b"old"
        if format == "md2":
            del self.old["knight_0.tga"]
        elif len(self.old) > 2 and not format.startswith("cal3d"):
            del self.old[min(self.old.keys() - {self.path.name})]
        self.reset()

    def reset(self):
        for path in self.folder.iterdir():
            path.unlink()
        for name, data in self.old.items():
            (self.folder / name).write_bytes(data)

    def save(self):
        self.document.save(self.path, self.format, fresh=True)


def fail_call(monkeypatch, name, numbers, error, afterwards=False):
    real, calls = getattr(os, name), itertools.count()

    def call(*arguments, **options):
        fails = next(calls) in numbers
        if afterwards or not fails:
            real(*arguments, **options)
        if fails:
            raise error

    monkeypatch.setattr(os, name, call)


@pytest.mark.parametrize("format", WRITABLE)
@pytest.mark.parametrize(
    ("call", "code"), [("fsync", errno.ENOSPC), ("replace", errno.EACCES)], ids=["full", "locked"]
)
def test_an_error_at_any_file_leaves_all_the_old_ones(format, call, code, tmp_path, monkeypatch):
    save = Overwriting(format, tmp_path)
    assert len(save.new) > 1 or format not in SEVERAL
    for number in range(len(save.new)):
        with monkeypatch.context() as patch:
            fail_call(patch, call, {number}, OSError(code, "the cause"))
            with pytest.raises(oldbones.Error, match=r"target.[\w@]+\.[\w.]+: the cause"):
                save.save()
        assert files_in(save.folder) == save.old
    save.save()
    assert files_in(save.folder) == save.new


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being replaced")
@pytest.mark.parametrize("name", ["copy.wad", "copy.was"])
def test_a_file_that_a_game_holds_open_leaves_all_the_old_ones(name, tmp_path):
    save = Overwriting("trle-wad", tmp_path)
    with (save.folder / name).open("rb"), pytest.raises(oldbones.Error, match=f"{name}: .*open"):
        save.save()
    assert files_in(save.folder) == save.old
    save.save()
    assert files_in(save.folder) == save.new


def test_old_files_come_back_if_a_later_one_is_locked(tmp_path, monkeypatch):
    save = Overwriting("cal3d", tmp_path)
    fail_call(monkeypatch, "replace", {3}, OSError(errno.EACCES, "locked"))
    with pytest.raises(oldbones.Error, match="locked"):
        save.save()
    assert files_in(save.folder) == save.old


def test_control_c_leaves_all_old_or_all_new(tmp_path, monkeypatch):
    save = Overwriting("trle-wad", tmp_path)
    for number in range(len(save.new)):
        with monkeypatch.context() as patch:
            fail_call(patch, "replace", {number}, KeyboardInterrupt(), afterwards=True)
            with pytest.raises(KeyboardInterrupt):
                save.save()
        assert files_in(save.folder) == (save.new if number == len(save.new) - 1 else save.old)


def test_an_old_file_that_cannot_be_put_back_is_kept_and_named(tmp_path, monkeypatch):
    save = Overwriting("md2", tmp_path)
    fail_call(monkeypatch, "replace", {1, 2}, OSError(errno.EIO, "unplugged"))
    with pytest.raises(oldbones.Error, match=r"unplugged; .*\.pcx is already the new") as caught:
        save.save()
    backup = Path(str(caught.value).partition("the old one is ")[2])
    assert backup.read_bytes() == save.old["knight_0.pcx"]


SAVE = """
import os, resource, sys, oldbones
document = oldbones.load(sys.argv[1])
def save(path=sys.argv[2]):
    try:
        document.save(path, sys.argv[3], fresh=True)
    except oldbones.Error as error:
        sys.exit(str(error))
"""


@posix_only
@pytest.mark.parametrize("format", SEVERAL)
def test_a_disk_that_fills_up_within_a_file(format, tmp_path):
    save = Overwriting(format, tmp_path)
    room = max(map(len, save.new.values())) - 1
    code = f"{SAVE}resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room})); save()"
    result = run_python(code, save.source, save.path, format, PYTHONDONTWRITEBYTECODE="1")
    assert result.stderr.startswith(str(save.folder)) and "File too large" in result.stderr
    assert files_in(save.folder) == save.old


@posix_only
@pytest.mark.parametrize(
    ("locked", "message"), [("", "Permission denied"), ("copy.was", "copy.was: it is read-only")]
)
def test_a_read_only_folder_or_file(locked, message):
    # Root may write anywhere, so it becomes nobody, who can't enter pytest's folders.
    with tempfile.TemporaryDirectory() as folder:
        save = Overwriting("trle-wad", Path(folder))
        for path in [Path(folder), *Path(folder).rglob("*")]:
            path.chmod(0o555 if path == save.folder / locked else 0o777)
        code = f"{SAVE}save(sys.argv[4]); os.getuid() or os.setuid(65534); save()"
        result = run_python(code, save.source, save.path, save.format, Path(folder) / "first.wad")
        assert result.stderr.startswith(str(save.folder)) and message in result.stderr
        assert files_in(save.folder) == save.old


# A child is killed at each step in turn, and then its folder is copied.
KILLED = """
import itertools, shutil, signal
folder = os.path.dirname(sys.argv[2])
shutil.copytree(folder, folder + " before")
save()
for step in itertools.count():
    shutil.rmtree(folder)
    shutil.copytree(folder + " before", folder)
    if not os.fork():
        steps = itertools.count()
        def watch(event, arguments):
            if event in ("open", "os.chmod", "os.rename", "os.remove"):
                if ".oldbones-" in str(arguments) and next(steps) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(watch)
        save()
        os._exit(0)
    if os.wait()[1] != signal.SIGKILL:
        break
    shutil.copytree(folder, f"{folder} killed {step}")
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="it needs fork and SIGKILL")
@pytest.mark.parametrize("format", ["wad2", "md2", "nwn-ascii", "trle-wad", "cal3d"])
def test_after_a_kill_every_file_is_whole(format, tmp_path):
    save = Overwriting(format, tmp_path)
    result = run_python(SAVE + KILLED, save.source, save.path, format)
    assert result.returncode == 0, result.stderr
    states = [files_in(folder) for folder in tmp_path.glob("target killed *")]
    assert len(states) >= 4 * len(save.new)
    for state in states:
        own = {name: data for name, data in state.items() if not name.startswith(".oldbones-")}
        assert own.keys() <= save.new.keys()
        assert all(own.get(name) in (save.old.get(name), data) for name, data in save.new.items())
        if own[save.path.name] == save.new[save.path.name]:
            assert own == save.new
        else:
            assert set(save.old.values()) <= set(state.values())


@posix_only
def test_links_and_permissions_stay(tmp_path):
    save = Overwriting("trle-wad", tmp_path)
    (tmp_path / "links").mkdir()
    for name in save.new:
        (tmp_path / "links" / name).symlink_to(save.folder / name)
    save.path.chmod(0o600)
    save.document.save(tmp_path / "links" / save.path.name, fresh=True)
    assert files_in(save.folder) == save.new
    assert all(path.is_symlink() for path in (tmp_path / "links").iterdir())
    assert stat.S_IMODE(save.path.stat().st_mode) == 0o600


@posix_only
def test_a_companion_is_not_written_through_a_link_to_elsewhere(tmp_path):
    save = Overwriting("md2", tmp_path)
    (save.folder / "knight_0.pcx").rename(tmp_path / "diary")
    (save.folder / "knight_0.pcx").symlink_to(tmp_path / "diary")
    save.save()
    assert (tmp_path / "diary").read_bytes() == save.old["knight_0.pcx"]
    assert quake.parse(save.path).skins == [b"copy_knight_0.pcx"]


@posix_only
def test_a_pipe_is_read_but_never_replaced(tmp_path):
    pipe = tmp_path / "pipe.md2"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[quake.md2()], daemon=True).start()
    with pytest.raises(oldbones.Error, match=r"pipe\.md2: it is a device or pipe"):
        oldbones.load(pipe).save(pipe)
    assert pipe.is_fifo()


def test_a_folder_in_a_companions_place_stops_the_whole_save(tmp_path):
    save = Overwriting("trle-wad", tmp_path)
    (save.folder / "copy.sam").mkdir()
    with pytest.raises(oldbones.Error, match=r"copy\.sam is a folder"):
        save.save()
    assert files_in(save.folder) == save.old


def test_unchanged_companions_are_not_touched(tmp_path):
    path = specimen("cal3d", tmp_path)
    for each in tmp_path.iterdir():
        os.utime(each, (1e9, 1e9))
    document = oldbones.load(path)
    document.models[0].clips["dip"].retime(2)
    document.save(path)
    touched = {each.name for each in tmp_path.iterdir() if each.stat().st_mtime != 1e9}
    assert touched == {"dip.caf", "banner.cfg"}


@pytest.mark.parametrize("name", ["../out.tga", "inner/out.tga", "..", "", "{folder}/out.tga"])
def test_no_writer_can_name_a_file_elsewhere(name, tmp_path):
    (tmp_path / "target/inner").mkdir(parents=True)
    companion = _parts.Companion(name=name.format(folder=tmp_path), wanted="", bytes=b"")
    encoded = _saving.Encoded("a.mdl", b"", [companion], [])
    with pytest.raises(oldbones.Error, match="is a path, not the name of a file"):
        _saving.write(tmp_path / "target/a.mdl", encoded, Claims())
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(("sample", "extension"), [(KNIGHT_MD2, ".pcx"), (BANNER, ".tga")])
def test_a_model_takes_its_skin_along_but_replaces_none(sample, extension, tmp_path):
    document, skin, path = (
        oldbones.load(sample),
        sample.with_suffix(extension),
        tmp_path / sample.name,
    )
    for _ in range(2):
        assert not [text for text in document.save(path) if "copied" in text]
        assert (tmp_path / skin.name).read_bytes() == skin.read_bytes()
    (tmp_path / skin.name).write_text("another")
    document.save(path.with_stem("second"))
    assert (tmp_path / skin.name).read_text() == "another"
    assert (tmp_path / f"second_{skin.name}").read_bytes() == skin.read_bytes()


def test_a_skin_that_the_game_folder_has_is_not_copied(tmp_path):
    (tmp_path / "models/monsters/knight").mkdir(parents=True)
    shutil.copy(KNIGHT_MD2.with_suffix(".pcx"), tmp_path / "models/monsters/knight")
    oldbones.load(KNIGHT_MD2).save(tmp_path / "models/a.md2")
    assert files_in(tmp_path / "models").keys() == {"a.md2"}


def arrays_in(part):
    if isinstance(part, np.ndarray):
        return [part]
    inner = part if isinstance(part, list) else fields_of(part).values()
    return [array for each in inner for array in arrays_in(each)]


@pytest.mark.parametrize("format", WRITABLE)
def test_arrays_outlive_their_document(format, tmp_path):
    document = oldbones.load(specimen(format, tmp_path))
    model = document.models[0]
    if model.clips:
        model.clips[0].retime(2)  # an edit shares the memory of the document before it
    pose = model.pose()
    arrays = [pose.vertices, *pose.nodes.values()]
    arrays += arrays_in(_core.to_parts(document._contents.handle))
    before = [array.tobytes() for array in arrays]
    del document, model, pose
    gc.collect()
    others = [oldbones.load(KNIGHT_MDL), *(b"\xaa" * 65000 + bytes(i) for i in range(200))]
    assert [array.tobytes() for array in arrays] == before
    del others


def test_threads_load_edit_and_save_at_once(tmp_path):
    def work(path, folder):
        folder.mkdir()
        document = oldbones.load(path)
        for clip in document.models[0].clips:
            clip.reverse()
        return document.save(folder / path.name), values_of(document), files_in(folder)

    paths = [specimen(format, tmp_path / format) for format in WRITABLE]
    alone = [work(path, path.parent / "alone") for path in paths]
    folders = [tmp_path / str(number) for number in range(2 * len(paths))]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, paths * 2, folders)) == alone * 2


@pytest.mark.skipif(os.name != "posix", reason="Windows refuses two renames onto one file at once")
def test_threads_that_save_one_file_leave_it_whole(tmp_path):
    document = oldbones.load(KNIGHT_MDL)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(document.save, [tmp_path / "a.mdl"] * 16))
    assert files_in(tmp_path) == {"a.mdl": KNIGHT_MDL.read_bytes()}
