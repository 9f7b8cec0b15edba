"""Random valid documents, in each game's own terms."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from oldbones import _core, _parts
from oldbones._parts import Channel, Interpolation

from . import rigs

# The length of every jointed clip.
TICKS = 12
SKIN = 8


def numbers(shape, reach, least=None):
    low = -reach if least is None else least
    each = st.floats(low, reach, width=32, allow_subnormal=False)
    return arrays(np.float32, shape, elements=each, fill=st.nothing())


@st.composite
def rotations(draw, count):
    """Zeros and ones are common, so half turns and gimbal lock are too."""
    rows = draw(numbers((count, 4), 1)).astype(float)
    rows[np.linalg.norm(rows, axis=1) < 0.01] = (0, 0, 0, 1)
    return rigs.unit(rows)


@st.composite
def meshes(draw, name, reach, sides=(3,), **fields):
    count = draw(st.integers(4, 6))
    face = st.sampled_from(sides).flatmap(
        lambda size: st.permutations(range(count)).map(lambda order: order[:size])
    )
    faces = draw(st.lists(face, min_size=1, max_size=3))
    corners = np.concatenate(faces)
    return _parts.Mesh(
        name=name,
        positions=draw(numbers((count, 3), reach)),
        face_starts=np.cumsum([0, *map(len, faces)]),
        corners=corners,
        uv_sets=[
            _parts.UvSet(name="UVMap", uvs=draw(numbers((len(corners), 2), 1 - 2**-10, 2**-10)))
        ],
        **fields,
    )


@st.composite
def quake_models(draw, format):
    reach = draw(st.sampled_from([2**-6, 64, 4096]))
    mesh = draw(meshes("mesh", reach))
    mesh.frames = [
        _parts.Frame(name=f"run{i + 1}", positions=draw(numbers(mesh.positions.shape, reach)))
        for i in range(draw(st.integers(1, 3)))
    ]
    mesh.positions = mesh.frames[0].positions
    model = _parts.Model(
        name="m", wraps=True, meshes=[mesh], attributes={"skin_size": (SKIN, SKIN)}
    )
    return _parts.Document(format=format, metres_per_unit=1 / 32, models=[model])


@st.composite
def trees(draw, reach, rotated):
    """In preorder, which all formats keep."""
    nodes, line = [], []
    for index in range(draw(st.integers(1, 4))):
        line = line[: draw(st.integers(1, len(line)))] if line else line
        node = _parts.Node(name=f"n{index}" if index else "m", parent=line[-1] if line else -1)
        if index:
            node.translation = tuple(draw(numbers(3, reach)))
        if rotated:
            node.rotation = tuple(draw(rotations(1))[0])
        nodes.append(node)
        line.append(index)
    return nodes


@st.composite
def clips(draw, name, node_count, reach, channels, step=None):
    """With a step, keys lie so many ticks apart and only the root moves, as in Tomb Raider."""
    tracks = []
    for node in range(node_count):
        for channel in draw(st.lists(st.sampled_from(channels), min_size=node == 0, unique=True)):
            ticks = draw(st.sets(st.integers(0, TICKS), min_size=1, max_size=3))
            times = np.array(range(0, TICKS + 1, step) if step else sorted(ticks)) / 30
            if channel == Channel.ROTATION:
                values = draw(rotations(len(times)))
            elif channel == Channel.SCALE:
                values = draw(numbers((len(times), 1), 4, 0.25)).repeat(3, 1)
            elif step and node:
                continue
            else:
                values = draw(numbers((len(times), 3), reach))
            tracks.append(rigs.track(channel, times, values, target=node))
    return _parts.Clip(name=name, seconds=TICKS / 30, rate=30 / step if step else 0, tracks=tracks)


@st.composite
def skins(draw, nodes, vertex_count):
    bones = st.lists(st.integers(0, len(nodes) - 1), min_size=1, max_size=4, unique=True)
    slots = [draw(bones) for _ in range(vertex_count)]
    weights = [draw(numbers(len(own), 1, 0.125)) for own in slots]
    rest = _core.to_handle(_parts.Document(format="", models=[_parts.Model(name="", nodes=nodes)]))
    return _parts.Skin(
        nodes=np.arange(len(nodes)),
        inverse_binds=np.linalg.inv(_core.pose(rest, 0, -1, 0).matrices.reshape(-1, 4, 4)),
        starts=np.cumsum([0, *map(len, slots)]),
        slots=np.concatenate(slots),
        weights=np.concatenate([own / own.sum() for own in weights]),
    )


@st.composite
def jointed_models(draw, format):
    game = "tomb" if format in ("trle-wad", "wad2", "tr-anim", "trw") else format.partition("-")[0]
    # An MD5 has skins as Cal3D does, and a key on every frame.
    is_md5, game = game == "md5", "cal3d" if game == "md5" else game
    reach, channels = 1024 if game == "tomb" else 8, [Channel.TRANSLATION, Channel.ROTATION]
    nodes = draw(trees(reach, rotated=game != "tomb"))
    step = draw(st.sampled_from([4, 6, 12])) if game == "tomb" else None
    channels += [Channel.SCALE] * (game == "nwn")
    count = 1 if format in ("tr-anim", "trw") else draw(st.integers(1, 2))
    model = _parts.Model(name="SKELETON" if game == "tomb" else "m", nodes=nodes)
    model.clips = [draw(clips(f"clip{i}", len(nodes), reach, channels, step)) for i in range(count)]
    for clip in model.clips if is_md5 else ():
        clip.rate, clip.seconds, model.wraps = 30, (TICKS + 1) / 30, True
    sides = (3, 4) if game == "tomb" else (3,)
    for index, node in enumerate(nodes if game != "cal3d" else ()):
        if index or game == "tomb":
            model.meshes.append(draw(meshes(node.name, reach, sides, node=index)))
    for index in range(draw(st.integers(1, 2)) if game == "cal3d" else 0):
        mesh = draw(meshes(f"skin{index}", reach))
        mesh.skin = draw(skins(nodes, len(mesh.positions)))
        model.meshes.append(mesh)
    if game == "nwn" and draw(st.booleans()):
        mesh = draw(meshes("skin", reach, node=len(nodes)))
        mesh.skin = draw(skins(nodes, len(mesh.positions)))
        model.nodes = [*nodes, _parts.Node(name="skin", parent=0)]
        model.meshes.append(mesh)
    for clip in model.clips if game != "cal3d" else ():
        ticks = sorted(draw(st.sets(st.integers(0, TICKS), max_size=2)))
        name = "sound 7" if game == "tomb" else "hit"
        clip.events = [_parts.Event(name=name, time=tick / 30) for tick in ticks]
    return _parts.Document(
        format=format, metres_per_unit=1 / 512 if game == "tomb" else 1, models=[model]
    )


@st.composite
def sprite_models(draw, format):
    size = st.tuples(st.integers(1, 20), st.sampled_from([1, 2, 15, 16, 17, 300]))
    sprites = draw(st.lists(arrays(np.uint8, size), min_size=1, max_size=3))
    sheet, cells, top = np.zeros((sum(map(len, sprites)), 300), np.uint8), [], 0
    for sprite in sprites:
        sheet[top : top + len(sprite), : sprite.shape[1]] = sprite
        cells += [0, top, sprite.shape[1], len(sprite)]
        top += len(sprite)
    image = _parts.Image(
        name="m", width=300, height=top, pixels=sheet, palette=np.zeros((256, 4), np.uint8)
    )
    layers = draw(st.integers(1, 3)) if format == "picotron-anim" else 1
    nodes = [_parts.Node(name=f"layer {layer}") for layer in range(layers)]
    model = _parts.Model(name="m", wraps=True, nodes=nodes, attributes={"cells": tuple(cells)})
    names = st.lists(
        st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=4),
        min_size=1,
        max_size=2,
        unique=True,
    )
    for name in draw(names) if format != "picotron-gfx" else ():
        count, rate = draw(st.integers(1, 4)), 60 / draw(st.integers(1, 30))
        clip = _parts.Clip(
            name=name,
            seconds=count / rate,
            rate=rate,
            loop=format != "picotron-anim" or draw(st.booleans()),
        )
        for layer in range(layers):
            places = draw(numbers((count, 3), 512)) * (1, 0, 1)
            shown = draw(arrays(int, (count, 1), elements=st.integers(0, len(sprites) - 1)))
            for channel, values in ((Channel.TRANSLATION, places), (Channel.PROPERTY, shown)):
                track = rigs.track(
                    channel, np.arange(count) / rate, values, Interpolation.STEP, layer
                )
                track.width, track.property = values.shape[1], "sprite" * (values is shown)
                clip.tracks.append(track)
        model.clips.append(clip)
    return _parts.Document(format=format, metres_per_unit=1 / 16, models=[model], images=[image])


def _table(fields):
    return "{" + ",".join(fields) + "}"


# As text, which is how the library holds them.
pod_values = st.recursive(
    st.sampled_from(["true", "false", 'userdata("u8",2,1,"00ff")'])
    | st.floats(allow_nan=False).map(repr)
    | st.binary(max_size=40).map(lambda data: '"' + "".join(f"\\{byte:03}" for byte in data) + '"'),
    lambda inner: st.lists(inner | inner.map("key={}".format), max_size=9).map(_table),
    max_leaves=30,
)


def pods():
    def document(text):
        model = _parts.Model(name="m", attributes={"pod": f"{{{text}}}".encode()})
        return _parts.Document(format="picotron-pod", models=[model])

    return pod_values.map(document)


def documents(format):
    if format == "picotron-pod":
        return pods()
    if format in ("md2", "quake-mdl"):
        return quake_models(format)
    return (sprite_models if format.startswith("picotron") else jointed_models)(format)
