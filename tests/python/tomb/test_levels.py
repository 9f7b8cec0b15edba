"""Compiled levels load as wads do, and are never written."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import oldbones
from oldbones import _core
from oldbones._cli import main
from support import CORPUS, corpus_files
from support import tomb_levels as levels
from support.tomb_levels import ENEMIES, GAMES, PALETTE, Face, Level, Moveable, plate

# It turns a level's axes into the document's, and back.
SWAP = -np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]])
each_game = pytest.mark.parametrize("game", GAMES)


def loaded(level):
    return oldbones.load(levels.build(level), name="level" + levels.EXTENSIONS[level.game])


def parts(document):
    return _core.to_parts(document._contents.handle)


def model_named(document, name):
    return next(each for each in parts(document).models if each.name == name)


def shown(document, model, mesh, face, shares):
    """The pixel at that mixture of a face's corners, which count as in the level."""
    start, end = mesh.face_starts[face : face + 2]
    uvs = mesh.uv_sets[0].uvs.reshape(-1, 2)[start:end][-np.arange(end - start)]
    image = document.images[model.materials[mesh.face_materials[face]].images[0]]
    u, v = np.dot(shares, uvs[: len(shares)].astype(float))
    pixels = image.pixels.reshape(image.height, image.width, 4)
    return pixels[int((1 - v) * image.height), int(u * image.width)].tolist()


def stored(level, face, shares):
    if face.colour is not None:
        return [*PALETTE[face.colour], 255]
    texture = level.textures[face.texture]
    u, v = np.dot(shares, texture.corners[: len(shares)])
    index = level.pages[texture.page][int(v), int(u)]
    return [*PALETTE[index], 255 if index or texture.blend == levels.OPAQUE else 0]


def require_same_looks(level, faces, document, model):
    in_order = sorted(faces, key=lambda face: (face.colour is not None, -len(face.vertices)))
    for number, face in enumerate(in_order):
        for shares in ((0.8713, 0.0614, 0.0673), (0.0571, 0.8692, 0.0737), (0.3137, 0.3463, 0.34)):
            got = shown(document, model, model.meshes[0], number, shares)
            assert got == stored(level, face, shares)


def rotation(degrees):
    """The matrix of a level's angles, in the document's axes."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return SWAP @ y @ x @ z @ SWAP


def require_key(document, index, clip, seconds, offset, degrees, slack=1e-4):
    pose, nodes = document.models[index].pose(clip, seconds), parts(document).models[index].nodes
    matrices = [pose.nodes[node.name] for node in nodes]
    np.testing.assert_allclose(matrices[0][:3, 3], SWAP @ offset, atol=1e-2)
    for node, matrix, angles in zip(nodes, matrices, degrees, strict=True):
        parent = matrices[node.parent][:3, :3] if node.parent >= 0 else np.identity(3)
        np.testing.assert_allclose(parent.T @ matrix[:3, :3], rotation(angles), atol=slack)


@each_game
def test_a_level_has_its_games_slots(game):
    document = loaded(levels.sample(game))
    names = {"LARA", "PISTOLS_ANIM", ENEMIES[game][1], "FURNITURE0", *["LARA_SKIN"] * (game > 2)}
    assert {model.name for model in document.models} == names
    facts = {"format": "tr-level", "game": game, "rooms": 2, "pages": 3, "statics": 1}
    assert facts.items() <= document.summary().items()
    assert document.warnings == []


@each_game
@pytest.mark.parametrize("extension", [None, ".wad2"])
def test_an_enemy_has_its_faces_and_its_state_machine(game, extension, tmp_path):
    level = levels.sample(game)
    document = loaded(level)
    if extension:
        document.save(tmp_path / f"a{extension}")
        document = oldbones.load(tmp_path / f"a{extension}")
    model = model_named(document, ENEMIES[game][1])
    assert model.attributes["game"] == (game,)
    assert [node.parent for node in model.nodes] == [-1, 0, 0]
    require_same_looks(level, levels.enemy(game).meshes[0].faces, parts(document), model)
    mesh = model.meshes[0]
    looks = [model.materials[each].attributes for each in mesh.face_materials]
    assert [each["two_sided"][0] for each in looks] == [1] + [0] * (len(looks) - 1)
    blends = {1: [0] * 5, 2: [0] * 5, 3: [0, 2, 0, 0, 0]}.get(game, [0, 2, 2, 0])
    assert [each["blend_mode"][0] for each in looks] == blends
    shine = [layer.values.tolist() for layer in mesh.layers if layer.name == "shine"]
    assert shine == [[0, 0, 9, 0]] * (game > 3)
    walk, die = model.clips
    assert (walk.attributes["state"], walk.attributes["speed"]) == ((1,), (12,))
    assert (die.attributes["next_animation"], die.attributes["next_frame"]) == ((1,), (2,))
    events = {e.name: round(30 * e.time) for clip in (walk, die) for e in clip.events}
    assert events == {"goal 2": 1, "sound 33": 2, "sound 34": 1, "kill": 0}
    goal = next(each for each in walk.events if each.name == "goal 2").attributes
    assert (goal["next_animation"], goal["next_frame"]) == ((1,), (1,))


@each_game
def test_only_what_the_models_show_is_kept_of_the_pages(game):
    (image,) = parts(loaded(levels.sample(game))).images
    shown_pixels = np.count_nonzero(image.pixels.reshape(-1, 4)[:, 3])
    assert shown_pixels == 3 * 16 * 16 - 8 * 8 + 32 * 41 + (game < 4) * 2 * 4 * 4


@pytest.mark.parametrize(
    "level",
    [replace(levels.sample(1), is_demo=True), replace(levels.sample(2), has_palette16=False)],
    ids=["demo", "one palette"],
)
def test_the_palette_is_found(level):
    document, faces = loaded(level), levels.enemy(level.game).meshes[0].faces
    model = model_named(document, ENEMIES[level.game][1])
    require_same_looks(level, faces, parts(document), model)


def widths(document, name):
    """Of the meshes that the game shows."""
    index = [model.name for model in document.models].index(name)
    meshes = _core.assemble(document._contents.handle, index).meshes
    meshes = meshes or parts(document).models[index].meshes
    return [int(np.abs(mesh.positions).max()) for mesh in meshes]


@each_game
def test_lara_and_her_sets_wear_her_body(game):
    document, body = loaded(levels.sample(game)), list(range(20, 35))
    assert widths(document, "LARA") == body
    assert widths(document, "PISTOLS_ANIM") == [*body[:10], 50, *body[11:]]


def test_placeholders_are_filled_in_or_left_out():
    level = levels.sample(4)
    pistols = level.moveables[1]
    level.moveables += [
        replace(pistols, slot=10, meshes=[None] * 14 + [plate(70)]),
        replace(pistols, slot=28, animations=[]),
        Moveable(14, [None, plate(80), None], [(0, 0, 0, 0)] * 2),
        Moveable(427, [None, plate(90)], [(0, 0, 0, 0)]),
        Moveable(422, [None]),
    ]
    document = loaded(level)
    assert widths(document, "LARA_SCREAM") == [*range(20, 34), 70]
    assert widths(document, "CROWBAR_ANIM") == widths(document, "PISTOLS_ANIM")
    assert widths(document, "LARA_HOLSTERS_PISTOLS") == [80]
    assert widths(document, "ANIMATING1") == [5, 90]
    assert widths(document, "CAMERA_TARGET") == [5]


def test_a_moveable_of_zeros_does_not_take_laras_animations():
    level = levels.sample(5)
    level.moveables.append(Moveable(446, []))
    document = loaded(level)
    assert [len(document.models[name].clips) for name in ("LARA", "ANIMATING16")] == [1, 0]


def test_a_face_without_a_texture_is_reported():
    mesh = plate(9, Face((0, 1, 2), 1), Face((0, 1, 2), 0), Face((0, 1, 9)))
    document = loaded(Level(3, statics={0: mesh}, textures=[levels.tile(7, 0, 0, 8)]))
    assert [each.code for each in document.warnings] == ["bad-face", "bad-face-texture"]


_PAGES = list(np.random.default_rng(1).integers(0, 8, (2, 256, 256)) * 31)
_ANGLE = st.tuples(*3 * [st.sampled_from([0, 0, 1, 255, 256, 700, 1023])])
_OFFSET = st.tuples(*3 * [st.integers(-2000, 2000)])


@st.composite
def random_levels(draw):
    game, count = draw(st.sampled_from(GAMES)), draw(st.integers(1, 4))
    textures, faces = [], []
    for number in range(draw(st.integers(1, 12))):
        size = draw(st.sampled_from([1, 8, 64, 256]))
        start = np.array(draw(st.tuples(*2 * [st.integers(0, 256 - size)])))
        corner = st.tuples(*2 * [st.integers(0, size * 4 - 1)])
        corners = (np.array(draw(st.lists(corner, min_size=3, max_size=4))) + 0.5) / 4 + start
        textures += [levels.Texture(draw(st.integers(0, 1)), corners, draw(st.integers(0, 2)))]
        colour = draw(st.none() | st.integers(0, 255)) if game < 4 else None
        faces += [Face(tuple(range(len(corners))), number, colour)]
    key = st.tuples(_OFFSET, st.lists(_ANGLE, min_size=count, max_size=count))
    animation = st.builds(levels.Animation, st.lists(key, max_size=3), st.integers(1, 5))
    meshes, links = [plate(9, *faces)] + [plate(9, faces[0])] * (count - 1), [(0, 1, 2, 3)]
    moveable = Moveable(35, meshes, links * (count - 1), draw(st.lists(animation, max_size=3)))
    return Level(game, [moveable], {}, textures, _PAGES)


@settings(
    max_examples=40,
    derandomize=True,
    database=None,
    phases=[Phase.generate],
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(random_levels())
def test_random_levels_keep_their_pixels_and_their_keys(level):
    original, (moveable,) = loaded(level), level.moveables
    for document in (original, oldbones.load(original.to_bytes("wad2"), name="a.wad2")):
        whole = parts(document)
        require_same_looks(level, moveable.meshes[0].faces, whole, whole.models[0])
        assert len(whole.models[0].clips) == len(moveable.animations)
        for clip, animation in enumerate(moveable.animations):
            for number, (offset, angles) in enumerate(animation.keys):
                seconds, degrees = number * animation.rate / 30, np.array(angles) * 360 / 1024
                require_key(document, 0, clip, seconds, offset, degrees)


@each_game
@pytest.mark.parametrize("name", ["a.wad", "a.anim", "a.md2", "a.cfg"])
def test_a_model_converts(game, name, tmp_path):
    document, enemy = loaded(levels.sample(game)), ENEMIES[game][1]
    document.save(tmp_path / name, model=enemy, clips=[0])
    model = oldbones.load(tmp_path / name).models[0]
    assert len(model.clips) == 1
    if name == "a.wad":
        want = document.models[enemy].pose(0, 4 / 30).bounds
        np.testing.assert_allclose(model.pose(0, 4 / 30).bounds, want, atol=1e-2)


def test_an_edited_level_is_checked_and_saved_as_a_wad(tmp_path):
    document = loaded(levels.sample(1))
    document.models["WOLF"].clips[0].properties["next_animation"] = 1
    document.models["WOLF"].clips[1].retime(0.2)
    document.models["WOLF"].name = "BEAR"
    assert [each for each in document.check() if each.severity == "error"] == []
    document.save(tmp_path / "a.wad2")
    bear = oldbones.load(tmp_path / "a.wad2").models["BEAR"]
    assert (bear.clips[0].properties["next_animation"], bear.clips[1].seconds) == (1, 0.2)


@pytest.mark.parametrize(("name", "format"), [("a.phd", None), ("a.tr4", None), ("a", "tr-level")])
def test_saving_as_a_level_is_refused(name, format, tmp_path):
    with pytest.raises(oldbones.ArgumentError, match=r"read only; save its models as \.wad2"):
        loaded(levels.sample(1)).save(tmp_path / name, format)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words", [["convert"], ["resample", "--speed", "0.5"]])
def test_a_batch_without_a_format_makes_wads(words, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for game in GAMES:
        levels.write(folder, levels.sample(game), f"L{game}")
    (folder / "L6.TUB").write_bytes(levels.build(replace(levels.sample(1), is_demo=True)))
    assert main([words[0], str(folder), str(tmp_path / "out"), *words[1:]]) == 0
    made = {p.name: oldbones.load(p).models[0] for p in (tmp_path / "out").iterdir()}
    games = {name: model.properties["game"] for name, model in made.items()}
    assert games == {f"L{game}.wad2": game for game in GAMES} | {"L6.wad2": 1}


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("a.tr4", b"TR4c" + bytes(99), "encrypted"),
        ("a.tr4", b"TRX4" + bytes(99), "remastered Tomb Raider 4"),
        ("a.trc", b"TRX5" + bytes(99), "remastered Tomb Raider 5"),
        ("a.ten", b"TEN\0" + bytes(99), "TombEngine level"),
        ("a.phd", b"ROOMFILE" + bytes(99), "Saturn"),
        ("a.phd", b"\x20\x10\0\0pBAV" + bytes(99), "PlayStation"),
        ("A.PSX", levels.MAGICS[3] + bytes(99), "PlayStation"),
        ("a.trc", b"\1" * 99, "Dreamcast"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_levels_are_named(name, data, kind):
    with pytest.raises(oldbones.UnknownFormatError, match=f"{name}: .*{kind}"):
        oldbones.load(data, name=name)


@each_game
def test_a_level_that_is_cut_short_is_refused(game):
    with pytest.raises(oldbones.DamagedError, match=r"byte \d+: expected .* cut short"):
        oldbones.load(levels.build(levels.sample(game))[:-9], name="a")


def contents_of(model, mesh):
    arrays = [mesh.positions, mesh.corners, mesh.uv_sets[0].uvs]
    arrays += [each for layer in mesh.layers for each in (layer.floats, layer.values)]
    materials = (model.materials[each].name for each in mesh.face_materials)
    return (*(each.tobytes() for each in arrays), mesh.attributes["sphere"], *materials)


_REAL = CORPUS / "tomb_levels" / "expected.json"
_EXPECTED = json.loads(_REAL.read_text()) if _REAL.exists() else {"absent": {}}


@pytest.mark.parametrize("path", corpus_files("tomb_levels", *_EXPECTED))
def test_real_levels(path):
    want, document = _EXPECTED[f"{path.parent.name}/{path.name}"], oldbones.load(path)
    handle, summary, whole = document._contents.handle, document.summary(), parts(document)
    names = [
        "game",
        "rooms",
        "pages",
        "object_textures",
        "moveables",
        "statics",
        "animations",
        "state_changes",
    ]
    assert {name: summary[name] for name in names} == {name: want[name] for name in names}
    moveables = whole.models[: want["moveables"]]
    slots = {str(m.attributes["slot"][0]): [len(m.meshes), len(m.clips)] for m in moveables}
    assert slots == want["slots"]
    meshes = [(model, mesh) for model in whole.models for mesh in model.meshes]
    assert len(meshes) == want["mesh_pointers"]
    distinct = {contents_of(*each): each[1] for each in meshes}.values()
    # Core Design's own levels store four of their meshes twice.
    twice = (4, 48, 58) if want["coloured_faces"] else (0, 0, 0)
    counts = np.sum([(1, m.positions.size // 3, len(m.face_materials)) for m in distinct], axis=0)
    faces = want["coloured_faces"] + want["textured_faces"]
    assert (counts + twice).tolist() == [want["meshes"], want["vertices"], faces]
    clips = [(i, k, clip) for i, m in enumerate(moveables) for k, clip in enumerate(m.clips)]
    assert sum(len(_core.key_boxes(handle, i, k)) for i, k, _ in clips) == want["keys"]
    links = (e for *_, c in clips for e in c.events if "next_animation" in e.attributes)
    assert len(list(links)) == want["dispatches"]
    key = want["first_key"]
    require_key(document, 0, 0, 0, key["root"], key["degrees"])
    corners = np.reshape(key["box"], (3, 2)).T[::-1] @ SWAP
    assert _core.key_boxes(handle, 0, 0)[0].tolist() == corners.ravel().tolist()
    # Each creature's poses meet the boxes that the level stores with its keys.
    creatures = [(i, k) for i, k, _ in clips if i > 0 and len(moveables[i].clips) > 12]
    misses = [
        np.abs(np.ravel(document.models[i].pose(k, 0).bounds) - boxes[0]).max()
        for i, k in creatures
        if len(boxes := _core.key_boxes(handle, i, k))
    ]
    assert not creatures or np.median(misses) < 5
    again = oldbones.load(document.to_bytes("wad2"), name="a.wad2").summary()
    for name in ("models", "vertices", "triangles", "animations", "state_changes"):
        assert again[name] == summary[name]
