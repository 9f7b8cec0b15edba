"""Random documents keep their values, and random edits change only what they touch.

OLDBONES_EXAMPLES=N tries N new examples of each in place of the usual few.
"""

import os
import re
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, assume, configuration, given, settings
from hypothesis import strategies as st

import oldbones
from oldbones import _core, _loading
from oldbones._formats import FORMATS, WRITABLE
from oldbones._parts import Channel
from support import ROOT, md3, picotron, quake, rigs, tomb
from support.specimens import fields_of, values_of
from support.strategies import SKIN, documents

EXAMPLES = int(os.environ.get("OLDBONES_EXAMPLES", 0))
configuration.set_hypothesis_home_dir(ROOT / "build" / "hypothesis")
examples = settings(
    max_examples=EXAMPLES or 12,
    derandomize=not EXAMPLES,
    database=None,
    phases=[Phase.generate],  # shrinking a whole document takes minutes
    report_multiple_bugs=False,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

QUAKE = ["md2", "quake-mdl"]
GLTF = ["glb", "gltf"]
SPRITES = ["picotron-gfx", "picotron-anim", "picotron-scrub-anm"]
# A step of each of three angles is 360/1024 degrees.
WAD = (0.5, 1.5 * 360 / 1024)
# How far a coordinate, and in degrees a rotation, may be off: by format, and Cal3D's version.
JOINTED = {
    ("nwn-ascii", 0): (0, 1e-3),
    ("nwn-binary", 0): (0, 1e-3),
    ("md5", 0): (1e-5, 1e-2),
    ("trle-wad", 0): WAD,
    ("trw", 0): WAD,
    ("wad2", 0): (0, 0.05),
    ("tr-anim", 0): (0, 0.05),
    ("cal3d", 0): (0, 1e-3),
    ("cal3d-binary", 1200): (0, 1e-3),
    ("cal3d-binary", 1301): (0, 1e-3),
    ("cal3d-binary", 914): (0.126, 0.1),
    ("cal3d-xml", 0): (0, 1e-3),
    ("cal3d-xml", 919): (0, 1e-3),
}


def test_every_format_is_tried():
    assert {
        *QUAKE,
        "md3",
        *SPRITES,
        *GLTF,
        *(name for name, _ in JOINTED),
        "picotron-pod",
    } == WRITABLE.keys()


def name_in(format):
    return "m" + FORMATS[format].extensions[0]


def write(parts, format, base=None, version=0):
    options = {"version": (version,)} if version else {}
    files, _ = _core.write(_core.to_handle(parts), base, format, name_in(format), options, {})
    return {file.reference if file.folder else file.name: file.bytes for file in files}


def read(files, format):
    return _loading.read(files[name_in(format)], name_in(format), files)[0]


def on_disk(files, format, use):
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            (Path(folder) / name).parent.mkdir(exist_ok=True)
            (Path(folder) / name).write_bytes(data)
        return use(Path(folder) / name_in(format))


def faces_of(mesh, *columns):
    """For each face its corners' rows."""
    return np.split(np.column_stack(columns), mesh.face_starts[1:-1])


def is_sliver(face):
    sides = face[1:3, :3] - face[0, :3]
    return np.linalg.norm(np.cross(*sides)) <= 2e-5 * (sides**2).sum(1).max() + 1e-14


def require_same_faces(wanted, found, tolerance, may_turn_over=False, splits_quads=False):
    """In any order, and from any corner. A .wad2 has a concave quad as two triangles."""

    def is_found(face):
        ways = [
            np.roll(way, i, 0)
            for way in (face, face[::-1])[: 1 + may_turn_over]
            for i in range(len(face))
        ]
        return any(
            way.shape == other.shape and np.all(np.abs(way - other) <= tolerance)
            for way in ways
            for other in found
        )

    for face in (each for each in wanted if not is_found(each)):
        assert splits_quads and len(face) == 4
        assert any(
            is_found(way[:3]) and is_found(way[[2, 3, 0]]) for way in (face, np.roll(face, 1, 0))
        )
    assert splits_quads or len(wanted) == len(found)
    assert sum(len(face) - 2 for face in wanted) == sum(len(face) - 2 for face in found)


@pytest.mark.parametrize("format", QUAKE)
@examples
@given(data=st.data())
def test_vertex_frames_stay_within_half_a_step(format, data):
    parts = data.draw(documents(format))
    files, mesh = write(parts, format), parts.models[0].meshes[0]
    stored = (quake.parse_md2 if format == "md2" else quake.parse_mdl)(files[name_in(format)])
    frames = np.array([frame.positions for frame in mesh.frames], float)
    # An MD2's boxes start on multiples of their step, which costs one of the 255.
    half_step = np.ptp(frames, axis=(0, 1)) / 254 / 2 + 1e-6 * (1 + np.abs(frames).max())
    tolerance = np.concatenate([*[half_step] * len(frames), [0.5001 / SKIN] * 2])
    wanted = faces_of(mesh, *frames[:, mesh.corners], mesh.uv_sets[0].uvs)
    uvs = (stored.texels + 0.5) / SKIN * (1, -1) + (0, 1)
    clockwise = np.concatenate([*stored.positions[:, stored.triangles], uvs], axis=2)
    require_same_faces(wanted, clockwise[:, ::-1], tolerance)
    back = _core.to_parts(read(files, format)).models[0].meshes[0]
    columns = [frame.positions[back.corners] for frame in back.frames]
    require_same_faces(wanted, faces_of(back, *columns, back.uv_sets[0].uvs), tolerance)
    assert [frame.name for frame in back.frames] == [frame.name for frame in mesh.frames]


@examples
@given(data=st.data())
def test_an_md3_stays_within_half_a_step_and_then_keeps_its_bytes(data):
    parts = data.draw(documents("md2"))
    mesh = parts.models[0].meshes[0]
    frames = np.array([frame.positions for frame in mesh.frames], float)
    if np.abs(frames).max() > 511.9:
        frames *= 500 / np.abs(frames).max()
        for frame, positions in zip(mesh.frames, frames, strict=True):
            frame.positions = positions
    files = write(parts, "md3")
    (stored,) = md3.parse(files["m.md3"]).surfaces
    tolerance = np.array([*[1.01 / 128] * (3 * len(frames)), 1e-6, 1e-6])
    wanted = faces_of(mesh, *frames[:, mesh.corners], mesh.uv_sets[0].uvs)
    uvs = stored.uvs[stored.triangles] * (1, -1) + (0, 1)
    clockwise = np.concatenate([*stored.positions[:, stored.triangles], uvs], axis=2)
    require_same_faces(wanted, clockwise[:, ::-1], tolerance)
    base = read(files, "md3")
    assert write(_core.to_parts(base), "md3", base).items() <= files.items()


def weights_of(mesh, node_count):
    weights = np.zeros((len(mesh.positions), node_count))
    if len(mesh.skin.nodes):
        vertices = np.repeat(np.arange(len(weights)), np.diff(mesh.skin.starts))
        weights[vertices, mesh.skin.nodes[mesh.skin.slots]] = mesh.skin.weights
    return weights


def rows_of(track):
    return np.reshape(track.values, (len(track.times), -1))


def require_same_motion(model, back, index, distance, degrees):
    tracks = {(track.target, track.channel): track for track in back.clips[index].tracks}
    for track in model.clips[index].tracks:
        node, rotates = back.nodes[track.target], track.channel == Channel.ROTATION
        found = np.array([(node.translation, node.rotation, node.scale)[track.channel]])
        if own := tracks.get((track.target, track.channel)):
            kind = "rotation" if rotates else "linear"
            nearest = np.abs(own.times - track.times[:, None]).argmin(axis=1)
            near = np.abs(own.times[nearest] - track.times) < 1e-6
            found = oldbones.resample(
                own.times, rows_of(own), np.where(near, own.times[nearest], track.times), kind
            )
        if rotates:
            assert rigs.degrees_between(found, track.values).max() <= degrees
        else:
            # A writer may leave out a track that stays within 0.00001 of the rest.
            assert np.abs(found - track.values).max() <= distance + (1e-6 if own else 2e-5)


@pytest.mark.parametrize(("format", "version"), JOINTED)
@examples
@given(data=st.data())
def test_joints_meshes_and_keys_stay_within_the_formats_steps(format, version, data):
    parts, (distance, degrees) = data.draw(documents(format)), JOINTED[format, version]
    model, game = parts.models[0], FORMATS[format].game
    for clip in model.clips if game == "tomb" else ():
        clip.attributes["travel"] = (2,)  # The root's travel stays in the keys.
    for mesh in model.meshes if format == "nwn-binary" else ():
        # Compiling deletes a face that has two corners in one place.
        mesh.positions[:, 0] = np.sort(mesh.positions[:, 0]) + np.arange(len(mesh.positions))
    back = _core.to_parts(read(write(parts, format, version=version), format)).models[0]
    assert (len(back.nodes), len(back.clips)) == (len(model.nodes), len(model.clips))
    for index, (clip, found) in enumerate(zip(model.clips, back.clips, strict=True)):
        require_same_motion(model, back, index, distance, degrees)
        assert found.seconds == pytest.approx(clip.seconds)
        assert [(e.name, pytest.approx(e.time)) for e in clip.events] == [
            (e.name, e.time) for e in found.events
        ]
    if format in ("tr-anim", "trw"):
        return
    distance *= game == "tomb" or format == "md5"  # Cal3D packs only keys
    for node, found in zip(model.nodes, back.nodes, strict=True):
        assert found.parent == node.parent and (found.name == node.name or format == "trle-wad")
        assert np.abs(np.subtract(found.translation, node.translation)).max() <= distance + 1e-5
        assert rigs.degrees_between(found.rotation, node.rotation) <= 1e-3
    for mesh, found in zip(model.meshes, back.meshes, strict=True):
        # A wad's faces without a texture have no UVs to keep.
        wanted, got = (
            faces_of(
                each,
                np.hstack([each.positions, weights_of(each, len(model.nodes))])[each.corners],
                each.uv_sets[0].uvs * (game != "tomb"),
            )
            for each in (mesh, found)
        )
        # Cal3D's writer widens a first face that has no area.
        slack = 1e-3 if game == "cal3d" and any(map(is_sliver, wanted)) else 1e-6
        slack = 1e-4 if format == "md5" else slack  # Its vertices go by way of their joints.
        require_same_faces(wanted, got, distance + slack, splits_quads=format == "wad2")


@pytest.mark.parametrize("format", GLTF)
@examples
@given(data=st.data())
def test_gltf_keeps_poses_lengths_and_events(format, data):
    parts = data.draw(documents("nwn-ascii"))
    parts.format, clips = "", parts.models[0].clips
    back = _core.to_parts(read(write(parts, format), format))
    for index, (clip, found) in enumerate(zip(clips, back.models[0].clips, strict=True)):
        assert found.seconds == pytest.approx(clip.seconds)
        assert [e.time for e in found.events] == pytest.approx([e.time for e in clip.events])
        # Half a turn between two keys may go either way, so only the clip's ends count.
        for time in (0, clip.seconds):
            poses = (_core.pose(_core.to_handle(each), 0, index, time) for each in (parts, back))
            boxes = np.array([[*pose.low, *pose.high] for pose in poses])
            assert boxes[1] == pytest.approx(boxes[0], abs=1e-3 * (1 + abs(boxes).max()))


@pytest.mark.parametrize("format", SPRITES)
@examples
@given(data=st.data())
def test_sprites_keep_their_pixels_and_places(format, data):
    parts = data.draw(documents(format))
    files, model = write(parts, format), parts.models[0]
    cells = np.reshape(model.attributes["cells"], (-1, 4))
    for (x, y, width, height), found in zip(
        cells, on_disk(files, format, picotron.sprites), strict=False
    ):
        np.testing.assert_array_equal(found, parts.images[0].pixels[y : y + height, x : x + width])
    back = _core.to_parts(read(files, format)).models[0]
    for clip, found in zip(model.clips, back.clips, strict=True):
        assert (found.name, found.loop, found.seconds) == (
            clip.name,
            clip.loop,
            pytest.approx(clip.seconds),
        )
        for track, own in zip(clip.tracks, found.tracks, strict=True):
            values = oldbones.resample(own.times, rows_of(own), track.times + 1e-4, "step")
            assert np.abs(values - track.values).max() <= 0.5


@examples
@given(documents("picotron-pod"))
def test_a_pod_keeps_its_text_through_packing(parts):
    files, text = write(parts, "picotron-pod"), parts.models[0].attributes["pod"]
    assert _core.to_parts(read(files, "picotron-pod")).models[0].attributes["pod"] == text


def parts_by_place(parts):
    """The values of each part that an edit may touch alone."""
    model = parts.models[0]
    found = {("node", i): node for i, node in enumerate(model.nodes)}
    found |= {("materials",): model.materials, ("images",): parts.images}
    for i, mesh in enumerate(model.meshes):
        found |= {("frame", k): frame for k, frame in enumerate(mesh.frames)}
        found |= {
            ("mesh", i, name): value for name, value in fields_of(mesh).items() if name != "frames"
        }
    for i, clip in enumerate(model.clips):
        found |= {("clip", i, track.target, track.channel): track for track in clip.tracks}
        found["timing", i] = [clip.name, clip.seconds, clip.events]
    return {place: values_of(part) for place, part in found.items()}


def edit_key(data, parts, format):
    """Each edit returns how the places that it may change begin."""
    model = parts.models[0]
    index = data.draw(st.integers(0, len(model.clips) - 1))
    tracks = [each for each in model.clips[index].tracks if each.channel <= Channel.ROTATION]
    assume(tracks)
    track = data.draw(st.sampled_from(tracks))
    values, key = rows_of(track).copy(), data.draw(st.integers(0, len(track.times) - 1))
    if track.channel == Channel.ROTATION:
        x, y, z, w = values[key]
        values[key] = np.array([x + w, y + z, z - y, w - x]) / 2**0.5  # a quarter turn on
    else:
        values[key, 0] += data.draw(st.sampled_from([-3, 1, 100]))
    track.values = values
    # Whether a Cal3D clip loops is guessed from its keys, and a loop gains a last key.
    whole = FORMATS[format].game == "cal3d"
    return [("clip", index) if whole else ("clip", index, track.target, track.channel)]


def edit_vertex(data, parts, format):
    index = data.draw(st.integers(0, len(parts.models[0].meshes) - 1))
    mesh = parts.models[0].meshes[index]
    frame = data.draw(st.integers(0, len(mesh.frames) - 1)) if mesh.frames else None
    shape = mesh if frame is None else mesh.frames[frame]
    moved, other = mesh.corners[:2]
    positions = shape.positions.copy()
    assume(np.abs(positions[moved] - positions[other]).max() > 1e-3)
    positions[moved] = positions[other]  # so within Quake's box
    shape.positions = positions
    if frame is not None:
        shape.normals = np.empty(0)
        return [("frame", frame), ("mesh", 0, "positions")]
    # Cal3D's first face must agree with its normals, so the faces may take another order.
    return [
        ("mesh", index) if FORMATS[format].game == "cal3d" else ("mesh", index, "positions"),
        ("mesh", index, "layers"),
        # Tomb Raider's sphere follows its mesh.
        *[("mesh", index, "attributes")] * (FORMATS[format].game == "tomb"),
    ]


def edit_node(data, parts, format):
    model = parts.models[0]
    assume(len(model.nodes) > 1)
    index = data.draw(st.integers(1, len(model.nodes) - 1))
    model.nodes[index].translation = tuple(np.add(model.nodes[index].translation, (0, 5, 0)))
    binds = [("mesh", i, "skin") for i in range(len(model.meshes))]
    # A Cal3D bone's space follows the bones above it, and every key holds a translation.
    below = [("node", i) for i in range(index, len(model.nodes))]
    return [*binds, *([*below, ("clip",)] if FORMATS[format].game == "cal3d" else below[:1])]


def edit_pixel(data, parts, format):
    x, y, *_ = parts.models[0].attributes["cells"]
    image = parts.images[0]
    image.pixels = image.pixels.reshape(image.height, image.width).copy()
    image.pixels[y, x] ^= data.draw(st.integers(1, 255))
    return [("images",)]


EDITS = {
    **dict.fromkeys(QUAKE, (edit_vertex,)),
    **dict.fromkeys(
        ["nwn-ascii", "nwn-binary", "trle-wad", "wad2", "cal3d", "cal3d-xml"],
        (edit_key, edit_vertex, edit_node),
    ),
    **dict.fromkeys(["tr-anim", "trw"], (edit_key,)),
    **dict.fromkeys(["picotron-anim", "picotron-scrub-anm"], (edit_key, edit_pixel)),
    "picotron-gfx": (edit_pixel,),
}
TEXT_BLOCK = (
    rb"(?s)(\bnode \w+ .*?endnode|<TRACK .*?</TRACK>|<SUBMESH .*?</SUBMESH>"
    rb"|<WadKeyFrame>.*?</WadKeyFrame>)"
)


def respelled(data):
    """Numbers as we would not write them, so that it shows where they are written again."""
    return data if b"\0" in data else re.sub(rb"(?<=[ >])(-?\d+\.\d+)(?=[\s<])", rb"\g<1>0", data)


def require_few_changed_bytes(before, after, format, edit):
    """Without the product's help."""
    changed = [name for name in after if after[name] != before[name]]
    if (FORMATS[format].game, edit) == ("cal3d", edit_node):
        assert not [name for name in changed if name.endswith("mf")]
        return
    (name,) = changed
    old, new = before[name], after[name]
    if format in QUAKE:
        parse = quake.parse_md2 if format == "md2" else quake.parse_mdl
        assert sum(a != b for a, b in zip(parse(old).records, parse(new).records, strict=True)) == 1
    if b"\0" not in old:
        blocks = zip(re.split(TEXT_BLOCK, old), re.split(TEXT_BLOCK, new), strict=True)
        assert sum(a != b for a, b in blocks) == 1
    elif format in QUAKE or (edit is edit_key and FORMATS[format].game in ("nwn", "tomb")):
        # One value, and a box or the normals around it.
        assert sum(a != b for a, b in zip(old, new, strict=True)) <= 40
    elif format == "trle-wad":
        wads = [on_disk(files, format, tomb.Wad) for files in (before, after)]
        assert wads[0].differing(wads[1]) <= {"keys", "meshes" if edit is edit_vertex else "links"}


@pytest.mark.parametrize("format", EDITS)
@examples
@given(data=st.data())
def test_edits_change_only_what_they_touch(format, data):
    files = write(data.draw(documents(format)), format)
    files = {name: respelled(each) for name, each in files.items()}
    for edit in data.draw(st.lists(st.sampled_from(EDITS[format]), min_size=1, max_size=3)):
        base = read(files, format)
        parts = _core.to_parts(base)
        assume(parts.models[0].meshes or edit is not edit_vertex)
        assert write(parts, format, base).items() <= files.items()
        before, allowed = parts_by_place(parts), edit(data, parts, format)
        edited = files | write(parts, format, base)
        after = parts_by_place(_core.to_parts(read(edited, format)))
        changed = {place for place in before | after if before.get(place) != after.get(place)}
        assert changed
        assert not {
            place for place in changed if not any(place[: len(start)] == start for start in allowed)
        }
        require_few_changed_bytes(files, edited, format, edit)
        files = edited
