"""One random edit of each kind that the library offers, and what a script then sees.

An edit raises `oldbones.Error` if the format can't hold it, or if the model has no such part.
"""

import numpy as np

import oldbones


def _any(parts, random):
    parts = list(parts)
    if not parts:
        raise oldbones.ArgumentError("the model has no such part")
    return parts[random.integers(len(parts))]


def _name(random):
    return "".join(random.choice(list("bcdfgh"), 5)) + random.choice(["", "2"])


def _size(model):
    low, high = model.pose().bounds
    return float(np.linalg.norm(high - low)) or 10


def _rotation(random):
    return random.normal(size=4) * (0.3, 0.3, 0.3, 0) + (0, 0, 0, 1)


def _own_clip(model, random):
    return _any((c for c in model.clips if c.seconds > 0 and not c.inherited_from), random)


def _mesh(model, random, has=lambda mesh: len(mesh.triangles) > 1):
    return _any(filter(has, model.meshes), random)


def _inner_node(model, random):
    return _any(model.nodes[1:], random)


def _nudged(values, random, by):
    return values + (random.random(values.shape[:-1]) < 0.3)[..., None] * random.uniform(
        -by, by, values.shape
    )


def rename_node(model, random):
    _inner_node(model, random).name = _name(random)


def rename_mesh(model, random):
    _mesh(model, random).name = _name(random)


def rename_material(model, random):
    _any(model.materials, random).name = _name(random)


def rename_clip(model, random):
    _own_clip(model, random).name = _name(random)


def rename_texture(model, random):
    material = _any(model.materials, random)
    material.texture = _name(random) + (".png" if "." in material.texture else "")


def move_node(model, random):
    node = _inner_node(model, random)
    node.translation = node.translation + random.uniform(-0.1, 0.1, 3) * _size(model)


def turn_node(model, random):
    _inner_node(model, random).rotation = _rotation(random)


def scale_node(model, random):
    _inner_node(model, random).scale = random.uniform(0.5, 1.5)


def hang_node(model, random):
    _inner_node(model, random).parent = _any(model.nodes, random)


def move_vertices(model, random):
    mesh = _mesh(model, random)
    mesh.positions = _nudged(mesh.positions, random, 0.03 * _size(model))


def change_frame(model, random):
    mesh = _mesh(model, random, lambda mesh: len(mesh.frames))
    frames = mesh.frames.copy()
    frames[random.integers(len(frames))] *= 0.9
    mesh.frames = frames


def move_uvs(model, random):
    mesh = _mesh(model, random, lambda mesh: mesh.uvs is not None and len(mesh.triangles))
    uvs = mesh.uvs.copy()
    index = random.integers(len(uvs))
    uvs[index] = uvs[index] * 0.5 + 0.2
    mesh.uvs = uvs


def turn_normals(model, random):
    mesh = _mesh(model, random)
    mesh.normals = mesh.normals + random.uniform(-0.3, 0.3, 3)


def drop_triangle(model, random):
    mesh = _mesh(model, random)
    mesh.triangles = np.delete(mesh.triangles, random.integers(len(mesh.triangles)), 0)


def flip_triangle(model, random):
    mesh = _mesh(model, random)
    triangles = mesh.triangles.copy()
    index = random.integers(len(triangles))
    triangles[index] = triangles[index, ::-1]
    mesh.triangles = triangles


def change_weights(model, random):
    mesh = _mesh(model, random, lambda mesh: mesh.weights is not None)
    weights = mesh.weights.copy()
    row = weights[random.choice(mesh.triangles.ravel())]
    row[:] = 0
    row[random.choice(np.arange(1, len(row)), 2, replace=False)] = 1, 3
    mesh.weights = weights


def paint(model, random):
    material = _any((each for each in model.materials if each.image is not None), random)
    image = material.image.copy()
    opaque = image[image[..., 3] == 255]
    image[2:5, 3:9] = opaque[random.integers(len(opaque))]
    material.image = image


def change_keys(model, random):
    tracks = _own_clip(model, random).tracks
    track = _any((t for t in tracks if t.channel in ("translation", "rotation")), random)
    is_rotation = track.channel == "rotation"
    shift = random.uniform(-0.2, 0.2, 4) if is_rotation else (round(_size(model) / 9 + 1), 0, 0)
    track.values = track.values + shift


def set_track(model, random):
    clip = _own_clip(model, random)
    rotations = [_rotation(random), _rotation(random)]
    clip.tracks[_inner_node(model, random), "rotation"] = (0, clip.seconds), rotations


def delete_track(model, random):
    clip = _own_clip(model, random)
    track = _any((each for each in clip.tracks[1:] if each.channel == "rotation"), random)
    del clip.tracks[track.node, track.channel]


def add_event(model, random):
    clip = _own_clip(model, random)
    is_command = (
        any(name in model.properties for name in ("slot", "game")) or "state" in clip.properties
    )
    clip.events += [(0.0, f"sound {random.integers(2)}" if is_command else _name(random))]


def drop_event(model, random):
    clip = _any((clip for clip in model.clips if clip.events and not clip.inherited_from), random)
    clip.events = clip.events[:-1]


def add_clip(model, random):
    source = _own_clip(model, random)
    model.clips.add(source, None if source.name.startswith(f"{model.name}_") else _name(random))


def remove_clip(model, random):
    model.clips.remove(_own_clip(model, random))


def reverse_clip(model, random):
    _own_clip(model, random).reverse()


def set_property(model, random):
    values = {
        "flags": 8, "sync": True, "eye": (1, 2, 3), "classification": "Effect",
        "transtime": 0.125, "alpha": 0.5, "render": False, "radius": 3, "birthrate": 7,
        "shininess": 9, "specular_power": 9, "diffuse": (0.2, 0.4, 0.6), "state": 9, "speed": 3,
        "diffuse_colour": (0.2, 0.4, 0.6), "next_animation": 0, "blend_mode": 2,
    }  # fmt: skip
    own_clips = [clip for clip in model.clips if not clip.inherited_from]
    parts = (model, *model.nodes, *model.materials, *own_clips)
    part, name = _any(((p, n) for p in parts for n in p.properties if n in values), random)
    part.properties[name] = values[name]


def matrix_of(random, scale, mirror=False):
    matrix = np.identity(4)
    axes = np.linalg.qr(random.normal(size=(3, 3)))[0]
    matrix[:3, :3] = axes * np.linalg.det(axes) * (-scale if mirror else scale)
    return matrix


def transform(model, random):
    matrix = matrix_of(random, random.uniform(0.6, 1.4), random.random() < 0.5)
    matrix[:3, 3] = random.uniform(-0.2, 0.2, 3) * _size(model)
    model.transform(matrix)


ALL = [
    *(rename_node, rename_mesh, rename_material, rename_clip, rename_texture),
    *(move_node, turn_node, scale_node, hang_node, move_vertices, change_frame, move_uvs),
    *(turn_normals, drop_triangle, flip_triangle, change_weights, paint),
    *(change_keys, set_track, delete_track, add_event, drop_event),
    *(add_clip, remove_clip, reverse_clip, set_property, transform),
]


def posed_corners(model, clip=None, seconds=0):
    """Of all meshes together, by triangle and corner."""
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in model.meshes)])
    triangles = [mesh.triangles + at for mesh, at in zip(model.meshes, starts, strict=False)]
    return model.pose(clip, seconds).vertices[np.concatenate([np.empty((0, 3), int), *triangles])]
