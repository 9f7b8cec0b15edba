import locale
import re
import shutil

import numpy as np
import pytest

import oldbones
from oldbones import _core
from support import rigs
from support.nwn import KNIGHT, SHRINE, SQUIRE, Compiled, changed_lines

TEXT = SHRINE.read_text()
TIMES = [0, 0.3, 0.5, 0.9]


def motion(document):
    model = document.models[0]
    poses = [model.pose(clip, seconds) for clip in model.clips for seconds in TIMES]
    corners = corners_of(rigs.parts_of(document))
    return [
        np.r_[
            pose.vertices[corners].ravel(),
            *(pose.nodes[name].ravel() for name in sorted(pose.nodes, key=str.lower)),
        ]
        for pose in poses
    ]


def corners_of(model):
    firsts = np.cumsum([0, *(len(mesh.positions) for mesh in model.meshes)])
    order = np.argsort([mesh.name.lower() for mesh in model.meshes], kind="stable")
    return np.concatenate([model.meshes[index].corners + firsts[index] for index in order])


def settings(document):
    model = rigs.parts_of(document)
    return {node.name: node.attributes for node in model.nodes}


def converted(document, folder, format, **options):
    folder.mkdir(exist_ok=True)
    document.save(folder / "shrine.mdl", format, **options)
    return oldbones.load(folder / "shrine.mdl")


def test_values_follow_the_format():
    document = oldbones.load(SHRINE)
    model = document.models[0]
    assert not document.warnings
    np.testing.assert_allclose(model.pose().nodes["hand"][:3, 3], [0, 1, 2], atol=1e-5)
    # Half way along its bezier, and rotated by 0.75 about the arm's Y.
    np.testing.assert_allclose(
        np.linalg.inv(model.pose("on", 0.5).nodes["arm"])
        @ model.pose("on", 0.5).nodes["hand"][:, 3],
        [0.1125, 0.1125, 0.75, 1],
        atol=1e-6,
    )
    assert model.clips["on"].events == [(0.566667, "hit"), (0.1, "snd_footstep")]
    assert model.pose("on", 0.25).vertices[10].tolist() == [0, 0, 0.5]
    assert settings(document)["sparks"]["render_mode"] == "Linked"
    assert [each.name for each in document.models] == ["shrine", "shrine.pwk"]
    assert document.summary()["nodes"] == 12


VARIANTS = {
    "crlf": lambda t: t.replace("\n", "\r\n").encode(),
    "cr": lambda t: t.replace("\n", "\r").encode(),
    "mixed endings and a final nul": lambda t: (
        t.replace("\n", " \r\n", 99).rstrip().encode() + b"\0"
    ),
    "byte-order mark": lambda t: t.split("\n", 1)[1].encode("utf-8-sig"),
    "utf-16": lambda t: t.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda t: ("\ufeff# \U0001f480\n" + t).encode("utf-16-be"),
    "upper-case keywords": lambda t: re.sub(
        r"(?m)^( *)(?!flare_|arm |hand )([a-z]\w+)", lambda m: m[1] + m[2].upper(), t
    ).encode(),
    "tabs": lambda t: t.replace(" ", "\t").encode(),
    "decimal commas": lambda t: re.sub(r"(\d)\.(\d)", r"\1,\2", t).encode(),
    "exponents": lambda t: t.replace(" 0.25", " 2.5e-001").encode(),
    "a title and a log": lambda t: (
        'My shrine\nChecking node altar\nNode "altar" has a scale that is not 1\n' + t
    ).encode(),
    "comments in lists": lambda t: t.replace(
        "    1 0 0\n", "    # a row\n\n    1 0 0 # x\n"
    ).encode(),
    "stray endlist": lambda t: t.replace("endnode", "endlist\nendlist\nendnode").encode(),
    "lists without counts": lambda t: re.sub(r"(key|verts|faces) \d+", r"\1", t).encode(),
    "given twice": lambda t: t.replace(
        "  scale 2\n", "  scale 5\n  verts 1\n 9 9 9\n  scale 2\n"
    ).encode(),
    "true and false": lambda t: (
        t.replace("inherit 1", "inherit true").replace("render 0", "render false").encode()
    ),
    "too many numbers": lambda t: (
        t.replace("1 0.25\n", "1 0.25 7\n").replace("color 1 0.5 0", "color 1 0.5 0 1").encode()
    ),
    "keys on no controller": lambda t: t.replace(
        "    alphakey", "    centerkey 1\n 0 1 2 3\n loopkey\n 0 1\n endlist\n alphakey"
    ).encode(),
    "name on the next line": lambda t: t.replace("anim on shrine", "anim on\nshrine").encode(),
    "free text": lambda t: t.replace(
        "  alpha 1\n", "  alpha 1\n  wirecolor 1\n  gizmo SubAnim:Gizmo\n  detonate\n"
    ).encode(),
    "parent after child": lambda t: re.sub(
        r"(?s)(node dummy arm.*?endnode\n)(node dummy hand.*?endnode\n)", r"\2\1", t, count=1
    ).encode(),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_text_as_people_write_it_reads_alike_and_keeps_its_bytes(name, load_bytes, tmp_path):
    data, clean = VARIANTS[name](TEXT), oldbones.load(SHRINE)
    assert data != TEXT.encode()
    document = load_bytes(data)
    assert not document.warnings
    assert (document.summary(), settings(document)) == (clean.summary(), settings(clean))
    np.testing.assert_array_equal(motion(document), motion(clean))
    document.save(tmp_path / "shrine.mdl")
    assert (tmp_path / "shrine.mdl").read_bytes() == data
    document.models[0].clips["wave"].retime(3)
    edited = converted(document, tmp_path, None)
    assert edited.models[0].clips["wave"].seconds == 3
    assert (tmp_path / "shrine.mdl").read_bytes()[:1] in (b"#", b"n", b"M")


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("radius 5", "radius 1.#QNAN", 'expected a finite number, not "1.#QNAN"'),
        ("radius 5", "radius 1e99", "expected a finite number"),
        ("parent hand\n  displ", "parent nowhere\n  displ", 'parent "nowhere"'),
        ("arm\n  parent altar", "arm\n  parent hand", "is its descendant"),
        ("0 2 3 2 0 2 3 4", "0 2 9 2 0 2 3 4", "names a vertex that does not exist"),
        ("arm 1.0", "leg 1.0", '"leg", which is no node'),
        ("arm 1.0", "arm .3 hand .3 altar .2 pool .1 lamp .1", "5 weights"),
        ("      0 1\n      1 0.25", "      1 0.25\n      0 1", "out of order"),
        ("alphakey 2", "alphakey 3", "promises 3 rows, but has 2"),
        ("      1 0.25", "      1", "those that are missing"),
        ("  node light lamp", "  node light candle", '"candle", which is no node'),
        ("  reattachable 1\nendnode", "  reattachable 1", "has no endnode"),
        ("newmodel shrine\nsetsupermodel shrine NULL", "setsupermodel shrine x", "x.mdl"),
        ("donemodel shrine", "", "there is no donemodel"),
        ("shrine NULL", "shrine gone", "gone.mdl, the supermodel of shrine, was not found"),
    ],
)
def test_damage_is_a_warning_and_keeps_its_bytes(old, new, warning, load_bytes, tmp_path):
    data = TEXT.replace(old, new, 1).encode()
    document = load_bytes(data)
    assert any(warning in text for text in document.warnings), document.warnings
    document.save(tmp_path / "shrine.mdl")
    assert (tmp_path / "shrine.mdl").read_bytes() == data
    assert converted(document, tmp_path, "nwn-binary").summary()["nodes"] == 12


def test_duplicate_names_and_several_roots_keep_their_tree(load_bytes, tmp_path):
    names = [
        ("a", "NULL"),
        ("twin", "a"),
        ("x y!", "twin"),
        ("twin", "a"),
        ("z", "twin"),
        ("a", "null"),
    ]
    text = "newmodel a\n" + "".join(f"node patch {n}\nparent {p}\nendnode\n" for n, p in names)
    for document in (
        load_bytes(text.encode()),
        converted(load_bytes(text.encode()), tmp_path, None, fresh=True),
    ):
        assert [(n.name, n.parent) for n in rigs.parts_of(document).nodes] == [
            ("a", -1),
            ("twin", 0),
            ("x y!", 1),
            ("twin", 0),
            ("z", 1),  # The game takes the first of that name.
            ("a", -1),
        ]


def test_the_locale_does_not_matter(tmp_path):
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "de_DE.UTF-8")
        assert locale.localeconv()["decimal_point"] == ","
        np.testing.assert_allclose(
            motion(converted(oldbones.load(SHRINE), tmp_path, None, fresh=True)),
            motion(oldbones.load(SHRINE)),
            atol=1e-6,
        )
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
    assert "," not in (tmp_path / "shrine.mdl").read_text()


@pytest.mark.parametrize("fresh", [False, True])
def test_everything_survives_compiling_and_decompiling(fresh, tmp_path):
    original = oldbones.load(SHRINE)
    compiled = converted(original, tmp_path / "binary", "nwn-binary", fresh=fresh)
    text = converted(compiled, tmp_path / "text", "nwn-ascii", fresh=fresh)
    assert (compiled.format, text.format, len(text.models)) == ("nwn-binary", "nwn-ascii", 2)
    # A compiled emitter always has a grid.
    findings = [each for each in original.check() if each.code != "emitter-grid"]
    for document in (compiled, text):
        assert not oldbones.load(document._source.path).warnings
        assert document.check() == findings
        np.testing.assert_allclose(motion(document), motion(original), atol=1e-5)
        for name, attributes in settings(original).items():
            assert attributes.items() <= settings(document)[name].items()
        before, after = (rigs.parts_of(each) for each in (original, document))
        for old, new in zip(before.clips, after.clips, strict=True):
            tracks = [
                {
                    (m.nodes[t.target].name, t.property): (t.times.tolist(), t.values.tolist())
                    for t in c.tracks
                    if t.property
                }
                for m, c in ((before, old), (after, new))
            ]
            assert tracks[0] == tracks[1]
            assert [e.name for e in new.events] == [e.name for e in old.events]
        for old in before.meshes:
            new = next(mesh for mesh in after.meshes if mesh.name == old.name)
            np.testing.assert_array_equal(
                [s.uvs for s in new.uv_sets], [s.uvs for s in old.uv_sets]
            )
            np.testing.assert_array_equal([f.uvs for f in new.frames], [f.uvs for f in old.frames])
            layers = {layer.name: layer for layer in new.layers}
            for layer in old.layers:
                if layer.name in ("colour", "constraints"):
                    rows = [
                        each.floats.reshape(-1, layer.width)[mesh.corners]
                        for each, mesh in ((layer, old), (layers[layer.name], new))
                    ]
                    np.testing.assert_allclose(*rows, atol=1e-6)
                elif layer.name == "surface":
                    np.testing.assert_array_equal(layers["surface"].values, layer.values)


def test_a_compiled_mesh_has_normals_tangents_and_neighbours(tmp_path):
    converted(oldbones.load(SHRINE), tmp_path, "nwn-binary")
    nodes = Compiled((tmp_path / "shrine.mdl").read_bytes()).nodes
    altar, corners = nodes["altar"], nodes["altar"].faces["vertices"]
    np.testing.assert_allclose(
        altar.normals[corners], altar.faces["plane"][:, None, :3].repeat(3, 1), atol=1e-6
    )
    np.testing.assert_allclose(altar.tangents[corners[0]], [[1, 0, 0]] * 3, atol=1e-6)
    assert (altar.signs == 1).all()
    assert altar.faces["neighbours"].tolist() == [[-1, -1, 1], [0, -1, -1]]
    assert altar.indices[0].tolist() == corners.ravel().tolist()
    assert nodes["pool"].tangents is None
    assert [list(nodes)[bone] for bone in nodes["drape"].bones[nodes["drape"].slots[1, :2]]] == [
        "arm",
        "hand",
    ]


def test_a_render_hint_in_a_material_file_calls_for_tangents_too(tmp_path):
    (tmp_path / "ALTAR.mtr").write_text("// bumpy\nRenderHint normaltangents\n", "utf-16")
    (tmp_path / "text.mdl").write_text(TEXT.replace("renderhint NormalAndSpecMapped", ""))
    converted(oldbones.load(tmp_path / "text.mdl"), tmp_path / "out", "nwn-binary")
    assert Compiled((tmp_path / "out/shrine.mdl").read_bytes()).nodes["altar"].tangents is not None


def test_an_edit_of_a_compiled_model_leaves_the_rest(tmp_path):
    compiled = converted(oldbones.load(SHRINE), tmp_path / "a", "nwn-binary")
    before = (tmp_path / "a/shrine.mdl").read_bytes()
    compiled.models[0].clips["wave"].retime(4)
    assert converted(compiled, tmp_path / "b", None).summary() == compiled.summary()
    after = (tmp_path / "b/shrine.mdl").read_bytes()
    assert len(after) == len(before)
    assert 0 < sum(a != b for a, b in zip(after, before, strict=True)) <= 8
    compiled.models[0].clips["wave"].resample(fps=10)
    laid_out_again = converted(compiled, tmp_path / "c", None)
    np.testing.assert_allclose(motion(laid_out_again), motion(compiled), atol=1e-6)
    assert settings(laid_out_again) == settings(compiled)
    assert laid_out_again.summary() == compiled.summary()


def test_an_edit_of_text_changes_only_its_own_lines(tmp_path):
    document = oldbones.load(SHRINE)
    document.models[0].clips["wave"].retime(0.1)
    document.save(tmp_path / "shrine.mdl")
    removed, added = changed_lines(SHRINE, tmp_path / "shrine.mdl")
    assert (removed, added) == (
        ["length 2", "orientationkey 2", "2 1 0 0 1"],
        ["length 0.1", "orientationkey", "0.1 1 0 0 1", "endlist"],
    )
    assert (tmp_path / "shrine.pwk").read_bytes() == SHRINE.with_suffix(".pwk").read_bytes()


@pytest.mark.parametrize(
    "change",
    [
        lambda c: c.retime(3),
        lambda c: c.reverse(),
        lambda c: c.trim(0.25, 0.75),
        lambda c: c.resample(fps=4),
    ],
)
def test_every_kind_of_track_follows_an_edit(change, tmp_path):
    document = oldbones.load(SHRINE)
    change(document.models[0].clips["on"])
    np.testing.assert_allclose(
        motion(converted(document, tmp_path, None)), motion(document), atol=1e-5
    )


def test_a_walkmesh_loads_and_saves_by_itself(tmp_path):
    source = SHRINE.with_suffix(".pwk")
    oldbones.load(source).save(tmp_path / "a.pwk")
    assert (tmp_path / "a.pwk").read_bytes() == source.read_bytes()
    oldbones.load(source).save(tmp_path / "b.pwk", fresh=True)
    assert (tmp_path / "b.pwk").read_text().count("parent shrine_pwk") == 2


def test_clips_are_inherited_scaled_and_not_saved(tmp_path):
    squire, knight = oldbones.load(SQUIRE), oldbones.load(KNIGHT)
    assert (squire.warnings, squire.summary()["clips"]) == ([], [])
    assert [(c.name, c.inherited_from) for c in squire.models[0].clips] == [
        (c.name, "knight") for c in knight.models[0].clips
    ]
    heads = [each.models[0].pose("ckdbck", 0.7).nodes["head"][:3, 3] for each in (squire, knight)]
    np.testing.assert_allclose(heads[0], 0.75 * heads[1], atol=1e-3)
    squire.models[0].clips["crun"].retime(2)
    squire.save(tmp_path / "squire.mdl")
    alone = oldbones.load(tmp_path / "squire.mdl")
    assert [(c.name, c.seconds) for c in alone.models[0].clips] == [("crun", 2)]
    found = oldbones.load(tmp_path / "squire.mdl", [KNIGHT.parent]).models[0].clips
    assert [(c.name, c.inherited_from) for c in found][:2] == [
        ("crun", None),
        ("cpause1", "knight"),
    ]


def write_chain(folder, links):
    for name, supermodel in links.items():
        clip = f"newanim of_{name} {name}\nlength 1\ndoneanim of_{name} {name}\n"
        (folder / f"{name.upper()}.MDL").write_text(
            f"newmodel {name}\nsetsupermodel {name} {supermodel}\n{clip}"
        )


def test_a_cycle_a_damaged_link_and_an_endless_chain_are_named(tmp_path):
    write_chain(tmp_path, {"a": "b", "b": "c", "c": "B", "d": "bad"})
    document = oldbones.load(tmp_path / "A.MDL")
    assert [clip.name for clip in document.models[0].clips] == ["of_a", "of_b", "of_c"]
    assert document.warnings == ["the supermodels go round in a cycle: c leads back to B"]
    (tmp_path / "bad.mdl").write_bytes(SQUIRE.read_bytes()[:999])
    assert "bad.mdl is left out: byte 12" in oldbones.load(tmp_path / "D.MDL").warnings[0]
    write_chain(tmp_path, {f"m{i}": f"m{i + 1}" for i in range(99)})
    with pytest.raises(oldbones.Error, match="64 supermodels"):
        oldbones.load(tmp_path / "M0.MDL")


def test_parts_are_numbered_against_the_supermodel(tmp_path):
    shutil.copy(SHRINE, tmp_path)
    nodes = [("kid", "NULL"), ("extra", "kid"), ("arm", "extra"), ("POOL", "kid"), ("altar", "kid")]
    (tmp_path / "kid.mdl").write_text(
        "newmodel kid\nsetsupermodel kid shrine\n"
        + "".join(f"node dummy {n}\nparent {p}\nendnode\n" for n, p in nodes)
    )
    document = oldbones.load(tmp_path / "kid.mdl")
    assert (
        '1 part numbers disagree with those of shrine, first that of "arm"' in document.warnings[0]
    )
    document.save(tmp_path / "kid.mdl", "nwn-binary")
    parts = {
        name: node.part
        for name, node in Compiled((tmp_path / "kid.mdl").read_bytes()).nodes.items()
    }
    assert parts.pop("arm") > 12
    assert parts == {"kid": 0, "extra": -1, "pool": 6, "altar": 1}


def test_what_cannot_be_written_is_refused_or_reported(load_bytes, tmp_path):
    said = load_bytes(TEXT.replace("wirecolor", "sparkle").encode()).save(
        tmp_path / "other.mdl", "nwn-binary"
    )
    assert any("keyword sparkle of node" in text for text in said)
    assert any('expects the model "shrine"' in text for text in said)
    for name, message in (
        ("n" * 32, "more than 31 crash the game"),
        ("a\nendnode", "control character"),
    ):
        parts = _core.to_parts(oldbones.load(SHRINE)._base)
        parts.models[0].nodes[-1].name = name
        with pytest.raises(oldbones.Error, match=message):
            _core.write(_core.to_handle(parts), None, "nwn-ascii", "shrine.mdl", {}, {})


def test_a_kotor_model_is_named(load_bytes):
    data = bytearray(SQUIRE.read_bytes())
    data[12:16] = (4273776).to_bytes(4, "little")
    with pytest.raises(oldbones.Error, match="Knights of the Old Republic"):
        load_bytes(data)
