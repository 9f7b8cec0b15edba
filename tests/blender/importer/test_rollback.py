"""A failed import leaves the scene as it was, and a failed export the old files too."""

import inspect
import os
import shutil
import signal
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import bpy
import pytest
import scene
from every_game import GAMES, edit, files, files_in, for_games, is_original, load, select
from snapshot import snapshot

from support.specimens import posix_only, specimen

TOMB, CAL3D = GAMES["tomb"], GAMES["cal3d"]
# The games share most steps, so each fails at only every so many, and at the last ones.
_STRIDE = len(GAMES)


@contextmanager
def tracing(notice):
    """Tells of each call that an import makes to a function of the extension."""
    root = Path(scene.module("registration").__file__).parent
    ours, steps = str(root), str(root / "importer")
    # Blender would swallow their errors.
    handlers = {handler.__name__ for handler in bpy.app.handlers.depsgraph_update_post}

    def trace(frame, *_):
        code, caller = frame.f_code, frame.f_back.f_code.co_filename
        is_step = caller.startswith(steps) and not caller.endswith("rollback.py")
        kind = code.co_flags & (inspect.CO_GENERATOR | inspect.CO_OPTIMIZED)
        is_plain = code.co_name[0] != "<" and kind == inspect.CO_OPTIMIZED
        wanted = (is_step and code.co_name not in handlers) or code.co_name == "drive"
        if wanted and is_plain and code.co_filename.startswith(ours):
            notice(code)

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def places_in(work):
    """The number of the last call to each function."""
    calls = []
    with tracing(calls.append):
        work()
    return sorted({code: number for number, code in enumerate(calls)}.values())


def fail_at(place, work, kind=OSError):
    calls = []

    def notice(code):
        calls.append(code)
        if len(calls) > place:
            raise kind(f"failed in {code.co_name}")

    with tracing(notice), pytest.raises(RuntimeError, match="failed in") as raised:
        work()
    return str(raised.value)


def require_nothing_left(set_up, work, choose=list):
    set_up()
    places = places_in(work)
    assert len(places) > 15
    scene.clear()
    set_up()
    before = snapshot()
    for place in choose(places):
        message = fail_at(place, work)
        assert snapshot() == before, message


def add_own_work():
    bpy.ops.mesh.primitive_cube_add()
    first = bpy.context.object
    bpy.ops.mesh.primitive_plane_add()
    second = bpy.context.object
    bpy.ops.mesh.primitive_circle_add()
    select(second, first)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 3, 77
    bpy.context.scene.frame_current = 5
    scene.set_fps(25, 1.001)


@for_games()
def test_an_import_that_fails_anywhere(game):
    start = list(GAMES.values()).index(game)
    require_nothing_left(
        add_own_work,
        lambda: scene.load(game.path),
        lambda places: places[start:-3:_STRIDE] + places[-3:],
    )


def test_a_fault_of_ours_leaves_a_frame_being_edited():
    load(GAMES["quake"])
    bpy.context.scene.frame_set(6)
    last = places_in(lambda: scene.load(CAL3D.path))[-1]
    select(bpy.data.objects["knight"])
    bpy.ops.oldbones.edit_frame()
    before = snapshot()
    fail_at(last, lambda: scene.load(CAL3D.path), ZeroDivisionError)
    assert snapshot() == before and bpy.context.object.active_shape_key_index


def posing(game):
    """With a pose that is not keyed, and an active Action that is on no track."""
    rig = load(game).rig
    data = rig.animation_data
    data.nla_tracks.remove(data.nla_tracks[0])
    bpy.context.scene.frame_set(4)
    bpy.ops.object.mode_set(mode="POSE")
    rig.pose.bones[-1].scale.x = 2


@pytest.mark.parametrize("name", ["cloth.cmf", "dip.caf"])
def test_a_part_that_fails_to_join_a_rig(name, tmp_path):
    (tmp_path / "alone" / "part").mkdir(parents=True)
    part = shutil.copy(CAL3D.path.with_name(name), tmp_path / "alone" / "part")
    require_nothing_left(lambda: posing(CAL3D), lambda: scene.load(part))


@pytest.mark.parametrize("clip", ["ADD", "REPLACE", "MOTION"])
def test_a_clip_that_fails_to_join_a_rig(clip, tmp_path):
    path, before = specimen("tr-anim", tmp_path), []

    def set_up():
        posing(TOMB)
        before[:] = [files(TOMB)]

    require_nothing_left(set_up, lambda: scene.load(path, clip=clip))
    assert [files(TOMB)] == before


def test_a_file_that_only_fails_once_it_is_being_built(tmp_path):
    add_own_work()
    before = snapshot()
    with pytest.raises(RuntimeError, match=r"notes\.pod: .* holds no sprites"):
        scene.load(specimen("picotron-pod", tmp_path))
    assert snapshot() == before


@contextmanager
def full_disk():
    import resource

    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler or signal.SIG_DFL)


@contextmanager
def read_only(folder):
    """Root may write anywhere, so it is nobody for a while."""
    user = os.geteuid()
    folder.chmod(0o555)
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


def require_old_files(trouble, write, name, model):
    # Nobody can't enter pytest's own folders.
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        write(filepath=str(folder / name))
        edit(model)
        select(model.meshes[0])
        bpy.ops.object.mode_set(mode="EDIT")
        old, before = files_in(folder), snapshot()
        blocked = full_disk() if trouble == "full" else read_only(folder)
        with pytest.raises(RuntimeError) as raised, blocked:
            write(filepath=str(folder / name))
        message = str(raised.value)
        assert place in message and "Traceback" not in message
        assert ("File too large" if trouble == "full" else "Permission denied") in message
        assert files_in(folder) == old and snapshot() == before
        write(filepath=str(folder / name))
        assert files_in(folder) != old
        return old


troubles = pytest.mark.parametrize("trouble", ["full", "read-only"])


@posix_only
@troubles
@for_games()
def test_an_export_that_cannot_be_written(game, trouble):
    assert is_original(game, require_old_files(trouble, game.operator, game.path.name, load(game)))


@posix_only
@troubles
@pytest.mark.parametrize("name", ["banner.glb", "banner.fbx"])
def test_sending_that_cannot_be_written(name, trouble):
    require_old_files(trouble, bpy.ops.export_scene.oldbones_modern, name, load(CAL3D))


@posix_only
def test_sprites_that_cannot_be_rendered_to_disk(tmp_path):
    load(CAL3D)
    scene.add_camera((0, -5, 0), (1.57, 0, 0), 8)
    before = snapshot()["scene"], bpy.context.scene.render.resolution_x
    with pytest.raises(RuntimeError, match=r"out\.anim: Blender failed to write"), full_disk():
        bpy.ops.oldbones.render_sprites(filepath=str(tmp_path / "out.anim"), width=8, height=8)
    assert (snapshot()["scene"], bpy.context.scene.render.resolution_x) == before
    assert not files_in(tmp_path)


@for_games()
def test_an_export_into_a_folder_that_is_not_there(game, tmp_path):
    load(game)
    before = snapshot()
    with pytest.raises(
        RuntimeError, match=rf"gone.{game.path.name}: there is no folder .*gone; create it"
    ):
        game.operator(filepath=str(tmp_path / "gone" / game.path.name))
    assert snapshot() == before and not files_in(tmp_path)
