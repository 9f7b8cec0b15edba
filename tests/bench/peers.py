"""Runs the other add-ons that the user has put into a folder, and checks what they make."""

import importlib
import shutil
import signal
import struct
import sys
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import addon_utils
import bpy
import scenes
from measuring import LeftOutError, scratch_file

#: These unpack the numbers of triangles and of frames from a header.
_QUAKE_COUNTS = {"md2": "<32xi4xi", "quake-mdl": "<64x2i"}


def _by_path(idname):
    return lambda path: scenes.operator(idname)(filepath=str(path))


def _kingpin_import(path):
    bpy.context.window_manager.kp_import_.ui_opt_anim_type = "SK_ABS"
    bpy.ops.kp.import_model_dialog(filepath=str(path), files=[{"name": path.name}])


def _kingpin_export(path):
    scene, options = bpy.context.scene, bpy.context.window_manager.kp_export_
    options.ui_opt_animated, options.ui_opt_is_hd = True, False
    options.ui_opt_fr_start, options.ui_opt_fr_end = scene.frame_start, scene.frame_end
    bpy.ops.kp.export_model_dialog(filepath=str(path))


def _neverblender_parse(path):
    model = importlib.import_module("neverblender.nvb_mdl").Mdl()
    model.parse_mdl(str(path), importlib.import_module("neverblender.nvb_def").ImportOptions())
    return model.mdlnodes


def _wadblender_import(path):
    """It puts its objects into the collection that Blender starts with."""
    bpy.context.scene.collection.children.link(bpy.data.collections.new("Collection"))
    bpy.ops.wadblender.import_wad(filepath=str(path))


class Peer(NamedTuple):
    name: str
    #: This is the name of its folder.
    module: str
    format: str
    load: Callable
    save: Callable | None = None
    parse: Callable | None = None
    #: It refuses more, but only after it has played every frame.
    most_vertices: int = sys.maxsize
    #: It exports only the active object otherwise.
    joins_meshes: bool = True


_QUAKE_MDL = _by_path("import_mesh.quake_mdl_v6"), _by_path("export_mesh.quake_mdl_v6")
_MD2 = _by_path("import_mesh.quake2_md2"), _by_path("export_mesh.quake2_md2")
_NWN = _by_path("scene.nvb_mdlimport"), _by_path("scene.nvb_mdlexport")
_KNOWN = [
    Peer("hypov8", "kingpin", "md2", _kingpin_import, _kingpin_export, most_vertices=2048),
    Peer("Paril", "io_mesh_qfmd", "md2", *_MD2),
    Peer("Paril", "io_mesh_qfmd", "quake-mdl", *_QUAKE_MDL),
    Peer("QuakeForge", "io_mesh_qfmdl", "quake-mdl", *_QUAKE_MDL, joins_meshes=False),
    Peer("Neverblender", "neverblender", "nwn-ascii", *_NWN, _neverblender_parse),
    Peer("wadblender", "wadblender", "trle-wad", _wadblender_import),
]


def found_in(folder):
    found = [peer for peer in _KNOWN if (folder / peer.module).is_dir()]
    if not found:
        sys.exit(f"{folder} has none of {', '.join(sorted({peer.module for peer in _KNOWN}))}")
    sys.path.append(str(folder))
    return found


def _raise(error):
    raise error


@contextmanager
def _enabled(peer):
    """Only one is on at a time, since two have the same operators. Its failure leaves it out."""
    try:
        addon_utils.enable(peer.module, default_set=True, handle_error=_raise)
        with scenes.without_our_handlers():
            yield
    except Exception as error:
        # Blender ends an operator's traceback with a line of its own.
        said = str(error).partition("\nLocation:")[0].strip() or repr(error)
        raise LeftOutError(said.splitlines()[-1]) from error
    finally:
        addon_utils.disable(peer.module, default_set=True)


def _require(holds, fault):
    if not holds:
        raise LeftOutError(fault)


def _select_meshes():
    meshes = scenes.visible_meshes()
    for item in bpy.context.view_layer.objects:
        item.select_set(item in meshes)
    bpy.context.view_layer.objects.active = meshes[0]
    return meshes


class Runner:
    """Makes a peer's contenders for one row."""

    def __init__(self, peer, patience):
        self.peer, self.patience, self.is_stopped = peer, patience, False

    def _stop(self, *_):
        self.is_stopped = True
        raise KeyboardInterrupt  # A peer may catch every Exception.

    def _patiently(self, work, path):
        signal.signal(signal.SIGPROF, self._stop)
        signal.setitimer(signal.ITIMER_PROF, self.patience)
        try:
            work(path)
        except (KeyboardInterrupt, RuntimeError):
            if not self.is_stopped:
                raise
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    @contextmanager
    def parsing(self, path):
        with _enabled(self.peer):
            yield lambda: _require(self.peer.parse(path), "it found no nodes")

    @contextmanager
    def _copied(self, path):
        """Gives a copy of the file with its namesakes, since a peer may write beside it."""
        with scratch_file(path.name) as copy:
            for each in path.parent.iterdir():
                if each.is_file() and (each.stem == path.stem or each.suffix != path.suffix):
                    shutil.copyfile(each, copy.with_name(each.name))
            yield copy

    @contextmanager
    def importing(self, path, has_clips):
        scenes.clear()
        with self._copied(path) as copy, _enabled(self.peer):
            yield partial(self._patiently, self.peer.load, copy)
            if not self.is_stopped:
                _require(any(mesh.polygons for mesh in bpy.data.meshes), "it made no faces")
                _require(bpy.data.actions or not has_clips, "it made no Action")

    @contextmanager
    def _saving(self, name, triangles):
        meshes, scene = _select_meshes(), bpy.context.scene
        vertices = sum(len(item.data.vertices) for item in meshes)
        _require(vertices <= self.peer.most_vertices, f"it refuses {vertices:,} vertices")
        _require(self.peer.joins_meshes or not meshes[1:], "it exports only one object")
        frames = scene.frame_end - scene.frame_start + 1
        scenes.settle()
        with scratch_file(name) as out:
            yield partial(self._patiently, self.peer.save, out)
            if not self.is_stopped:
                self._check(out, triangles, frames)

    def _check(self, out, triangles, frames):
        _require(out.exists() and out.stat().st_size, "it wrote nothing")
        if self.peer.format in _QUAKE_COUNTS:
            own = struct.unpack_from(_QUAKE_COUNTS[self.peer.format], out.read_bytes())
            _require(own[0] >= triangles, f"it wrote {own[0]} of {triangles} triangles")
            _require(own[1] == frames, f"it wrote {own[1]} of {frames} frames")

    @contextmanager
    def exporting_import(self, path, triangles):
        """Exports what the peer itself has imported."""
        scenes.clear()
        with self._copied(path) as copy, _enabled(self.peer):
            self.peer.load(copy)
            with self._saving(path.name, triangles) as work:
                yield work

    @contextmanager
    def exporting_timeline(self, set_up, name, triangles):
        set_up()
        with _enabled(self.peer), self._saving(name, triangles) as work:
            yield work
