"""Pairs each fault that the checks find in a Neverwinter Nights model with a sound model."""

from support.nwn_texts import (
    DOOR_CLIPS,
    FIN,
    HALVES,
    SQUARE,
    TRIANGLE,
    UVS,
    clip,
    clips,
    creature,
    door,
    dummies,
    dwk,
    emitter,
    floor,
    humanoid,
    joints,
    keyed,
    light,
    mesh,
    model,
    node,
    placeable,
    pwk,
    skin,
    tile,
    torso_keys,
)


def _dangly(lines="period 5\ndisplacement 0.1", constraints="constraints 3\n0\n0\n255"):
    return model(mesh(f"{lines}\n{constraints}", "danglymesh"))


def _grid(count):
    return model(
        mesh(
            "shadow 0",
            shape=TRIANGLE.replace("faces 1", f"faces {count}") + "0 1 2 1 0 1 2 1\n" * (count - 1),
        )
    )


def _flares(sizes):
    lists = "texturenames 2\nsun\nring\nflarepositions 2\n0\n1\nflarecolorshifts 2\n0 0 0\n0 0 0\n"
    return model(light(f"radius 1\n{lists}flaresizes {sizes}" + "\n1" * sizes))


def _samples(lists):
    frames = node("animmesh", "part", f"sampleperiod 1\n{lists}animverts 3\n0 0 1\n1 0 0\n0 1 0\n")
    return model(mesh(kind="animmesh"), clip("wave", frames))


_RISE = "positionkey 2\n0 0 0 0\n1 0 0 1\n"
_RISING = clip("animloop01", node("dummy", "part", "positionkey 3\n0 0 0 0\n.5 0 0 1\n1 0 0 0\n"))
_TARGET = node("reference", "aim", "refmodel fx_ref\n", "jet")
_CHILD = node("dummy", "tip", parent="twin")
_PINNED = "positionkey 2\n0 0 0 0.1\n1 0 0 {}\n"
_PAD = "orientation 1 0 0 {}"
_SPLIT = [*SQUARE, (0, 0)]

#: Each row has the files with the fault, those of the nearest thing that is none, and the finding.
FAULTS = {
    "triangles of 1.69": (_grid(10923), _grid(10922), "warning triangles mesh"),
    "triangles of any edition": (_grid(21846), _grid(10922), "error triangles mesh"),
    "long node name": (
        model(mesh(name="n" * 40)),
        model(mesh(name="n" * 31)),
        "error name-length node",
    ),
    "clip of 17 letters": (
        model(clips=clip("c" * 17)),
        model(clips=clip("c" * 16)),
        "warning name-length clip",
    ),
    "root's type": (
        {"thing.mdl": model()["thing.mdl"].replace("node dummy", "node trimesh")},
        model(),
        "warning root node",
    ),
    "root's name": (
        {"thing.mdl": model()["thing.mdl"].replace("dummy thing", "dummy other")},
        {"thing.mdl": model()["thing.mdl"].replace("dummy thing", "dummy THING")},
        "warning root node",
    ),
    "root's parent": (
        {"thing.mdl": model()["thing.mdl"].replace("parent NULL", "parent world")},
        model(),
        "warning root-parent node",
    ),
    "missing parent": (model(mesh(parent="gone")), model(mesh()), "warning orphan node"),
    "second root": (model(mesh(parent="NULL")), model(mesh()), "warning orphan node"),
    "child of a light": (
        model(light() + mesh(parent="lamp")),
        model(light() + mesh()),
        "warning parent node",
    ),
    "child of an aabb node": (tile(more=mesh(parent="ground")), tile(), "warning parent node"),
    "parents of one name": (
        model(dummies("twin", "twin") + _CHILD),
        model(dummies("twin", "twin")),
        "warning same-name node",
    ),
    "clips of one name": (
        model(clips=clips("wave", "WAVE")),
        model(clips=clips("wave", "nod")),
        "warning same-name clip",
    ),
    "three faces on an edge": (
        model(mesh(shape=FIN)),
        model(mesh("shadow 0", shape=FIN)),
        "warning shadow-edges mesh",
    ),
    "junk UVs": (
        model(mesh(UVS.replace("1 0 0", "7e23 0 0"))),
        model(mesh(UVS.replace("1 0 0", "30000 0 0"))),
        "warning uv-range mesh",
    ),
    "too few tverts": (
        model(mesh("tverts 2\n0 0 0\n1 0 0")),
        model(mesh(UVS)),
        "warning short-list node",
    ),
    "too few colours": (
        model(mesh("colors 2" + "\n1 1 1" * 2)),
        model(mesh("colors 4" + "\n1 1 1" * 4)),
        "warning short-list node",
    ),
    "too few constraints": (
        _dangly(constraints="constraints 2\n0\n255"),
        _dangly(),
        "warning short-list node",
    ),
    "normal map": (
        model(mesh("bitmap oak\ntexture1 oak_n")),
        model(mesh("bitmap oak\ntexture1 oak_n\nrenderhint NormalAndSpecMapped")),
        "warning render-hint material",
    ),
    "black diffuse": (
        model(mesh("bitmap oak\ndiffuse 0 0 0")),
        model(mesh("bitmap oak\ndiffuse 0 0 0\nselfillumcolor 1 1 1")),
        "warning black material",
    ),
    "long period": (_dangly("period 60\ndisplacement 1"), _dangly(), "warning dangly node"),
    "no displacement": (_dangly("period 5"), _dangly(), "warning dangly node"),
    "all vertices fixed": (
        _dangly(constraints="constraints 3\n0\n0\n0"),
        _dangly(),
        "warning constraints mesh",
    ),
    "samples without verts": (_samples(""), _samples(TRIANGLE), "error animmesh clip"),
    "light weights": (
        model(dummies("hips", "tail") + skin(["hips 0.3 tail 0.1", "hips 1", "tail 1"])),
        model(dummies("hips") + skin()),
        "warning weights mesh",
    ),
    "skin without bones": (
        model(skin()),
        model(dummies("hips") + skin()),
        "warning unweighted mesh",
    ),
    "part weighted to itself": (
        model(skin(["@ 1"] * 3), name="pmh0_neck099"),
        model(dummies("neck_g") + skin(["neck_g 0.5 head_g 0.5"] * 3), name="pmh0_neck099"),
        "warning part-bones mesh",
    ),
    "no shadow": (creature(skin()), creature(skin() + mesh("render 0")), "warning no-shadow model"),
    "misspelt mode": (
        model(emitter(blend="PunchThrough")),
        model(emitter(blend="punch-through")),
        "warning emitter-mode node",
    ),
    "no update": (model(emitter(update=None)), model(emitter()), "warning emitter-mode node"),
    "no texture": (
        model(emitter(texture="NULL")),
        model(emitter(texture=None, chunkname="plc_chunk_w01")),
        "warning emitter-texture node",
    ),
    "a gust needs no picture": (
        model(emitter(texture=None)),
        model(emitter(texture=None, lifeexp=0, blastradius=8)),
        "warning emitter-texture node",
    ),
    "no grid": (model(emitter(ygrid=None)), model(emitter()), "warning emitter-grid node"),
    "negative size": (
        model(emitter(sizeend=-2)),
        model(emitter(mass=-1, lifeexp=-1, velocity=-1)),
        "warning emitter-negative node",
    ),
    "no birthrate": (
        model(emitter(birthrate=0)),
        model(emitter(birthrate=0), clip("go", node("emitter", "jet", "birthrate 5\n"))),
        "warning emitter-unseen node",
    ),
    "no life": (model(emitter(lifeexp=0)), model(emitter()), "warning emitter-unseen node"),
    "no size": (
        model(emitter(sizestart=0)),
        model(emitter(sizestart=0, sizeend=1)),
        "warning emitter-unseen node",
    ),
    "no alpha": (
        model(emitter(alphastart=0)),
        model(emitter(alphastart=0, alphaend=1)),
        "warning emitter-unseen node",
    ),
    "lightning's target": (
        model(emitter(update="Lightning")),
        model(emitter(update="Lightning") + _TARGET),
        "error emitter-target node",
    ),
    "p2p's target": (
        model(emitter(p2p=1) + node("dummy", "aim", parent="jet")),
        model(emitter(p2p=1) + _TARGET),
        "error emitter-target node",
    ),
    "lightning's birthrate": (
        model(emitter(update="Lightning", birthrate=10) + _TARGET),
        model(emitter(update="Lightning", birthrate=9) + _TARGET),
        "warning lightning node",
    ),
    "no radius": (
        model(light("radius 0")),
        model(light("radius 0"), clip("go", node("light", "lamp", "radius 5\n"))),
        "warning light node",
    ),
    "priority": (model(light("radius 1\nlightpriority 6")), model(light()), "warning light node"),
    "flares": (_flares(1), _flares(2), "warning flares node"),
    "long blend": (
        keyed(_RISE, head="length 1\ntranstime 1\n"),
        keyed(_RISE),
        "warning transtime clip",
    ),
    "negative blend": (
        keyed(_RISE, head="length 1\ntranstime -1\n"),
        keyed(_RISE, head="length 1\ntranstime 0\n"),
        "warning transtime clip",
    ),
    "late key": (keyed(_RISE, head="length 0.5\n"), keyed(_RISE), "warning keys-past-end clip"),
    "open loop": (keyed(_RISE, "wavelp"), keyed(_RISE), "warning open-loop clip"),
    "unknown animroot": (
        keyed(_RISE, head="length 1\nanimroot gone\n"),
        keyed(_RISE, head="length 1\nanimroot part\n"),
        "warning animroot clip",
    ),
    "keys outside the animroot": (
        placeable(clips=clip("die", node("dummy", "part", _RISE), "length 1\nanimroot box_head\n")),
        placeable(clips=clip("die", node("dummy", "part", _RISE), "length 1\nanimroot part\n")),
        "warning animroot clip",
    ),
    "bezier": (
        keyed("scalebezierkey 2\n0 1 0 0\n1 2 0 0\n"),
        keyed("positionbezierkey 2\n0 0 0 0 0 0 0 1 0 0\n1 3 0 0 -1 0 0 0 0 0\n"),
        "warning bezier clip",
    ),
    "instant nightfall": (
        tile(clips=clip("day2night", head="length 0\n")),
        tile(clips=clip("day2night", head="length 0.034\n") + clip("day", head="length 0\n")),
        "warning clip-length clip",
    ),
    "rotated joint": (
        humanoid(torso="orientation 0 0 1 1.57"),
        humanoid(torso="orientation 0 0 1 0.1"),
        "warning rest-rotation node",
    ),
    "arm held out": (
        humanoid(elbow="-0.3 0 0"),
        humanoid(arm="orientation 0 1 0 1.57"),
        "warning rest-rotation node",
    ),
    "short legs": (
        humanoid(height=0.6),
        humanoid(height=0.6, head="setanimationscale 0.5\n"),
        "warning animation-scale model",
    ),
    "position keys": (
        humanoid(clips=clip("wave", torso_keys(_PINNED.format(0.1)))),
        humanoid(
            clips=clip("wave", torso_keys(_PINNED.format(0.1)))
            + clip("hop", torso_keys(_PINNED.format(0.5)))
        ),
        "warning position-keys node",
    ),
    "robe's rotation": (
        humanoid(mesh(_PAD.format(3), parent="torso_g"), name="pmh0_robe099"),
        humanoid(mesh(_PAD.format(3), parent="rootdummy"), name="pmh0_robe099"),
        "warning robe-rotation node",
    ),
    "robe's supermodel": (
        model(joints() + mesh(parent="rootdummy"), name="pmh0_robe099"),
        model(mesh(), name="pmh0_chest099"),
        "warning no-supermodel model",
    ),
    "stiff robe": (
        humanoid(mesh(), name="pmh0_robe099"),
        humanoid(mesh(parent="rootdummy"), name="pmh0_robe099"),
        "warning stiff-robe model",
    ),
    "part at the wearer's height": (
        model(mesh("position 0 0 1.6"), name="pmh0_head099"),
        model(mesh("position 0 0 0.1"), name="pmh0_head099"),
        "warning origin model",
    ),
    "creature's clips": (creature(names=["cwalk", "crun"]), creature(), "warning clips model"),
    "door's clips": (door(DOOR_CLIPS[1:]), door(), "warning door-clips model"),
    "placeable's state": (
        placeable(clips=clips("off2on")),
        placeable(clips=clips("off2on", "on")),
        "warning clips model",
    ),
    "placeable's hooks": (placeable(hooks="ground head"), placeable(), "warning hooks model"),
    "door's hooks": (door(hooks="grnd impc head"), door(), "warning hooks model"),
    "tile's lights": (tile(lights=dummies("@ml1")), tile(), "warning tile-lights model"),
    "moving part of a tile": (
        tile(more=mesh(), clips=_RISING),
        tile(more=dummies("@a") + mesh(parent="@a"), clips=_RISING),
        "warning tile-dummy mesh",
    ),
    "no .pwk": (placeable(pwk=None), placeable(), "warning no-walkmesh model"),
    "no .dwk": (door(dwk=None), door(), "warning no-walkmesh model"),
    "no aabb node": (tile("", None), tile(), "warning no-walkmesh model"),
    "no .wok": (tile(wok=None), tile(), "warning no-wok model"),
    "door that never blocks": (
        door(dwk=dwk(["01_DWK_wg_open1"])),
        door(dwk=dwk(["01_DWK_wg_closed", "01_DWK_wg_open1_01"])),
        "warning no-walkmesh model",
    ),
    "two meshes in a .pwk": (
        placeable(pwk=pwk(["a", "b"])),
        placeable(pwk=pwk([])),
        "warning walkmesh-count mesh",
    ),
    "two aabb nodes": (tile(more=floor(name="more")), tile(), "warning walkmesh-count mesh"),
    "no use point": (placeable(pwk=pwk(points=[])), placeable(), "warning use-points model"),
    "no place to open a door": (door(dwk=dwk(points=[])), door(), "warning use-points model"),
    "use point's name": (
        placeable(pwk=pwk(points=["use_1"])),
        placeable(pwk=pwk(points=["plc_box_pwk", "IoP_pwk_use02"])),
        "warning walkmesh-name node",
    ),
    "capitals of a .dwk": (
        door(dwk=dwk(["01_dwk_wg_closed"])),
        door(),
        "warning walkmesh-name node",
    ),
    "door's use point": (
        door(dwk=dwk(points=["door_dp_open2"])),
        door(dwk=dwk(points=["01_DWK_dp_open2_02"])),
        "warning walkmesh-name node",
    ),
    "higher .wok": (
        tile(wok=floor(head="position 0 0 0.05\n")),
        tile(wok=floor(faces=[(0, 1, 3), (1, 2, 3)])),
        "warning wok-differs model",
    ),
    ".wok of another surface": (
        tile(wok=floor(faces=[(0, 1, 2, 7), (0, 2, 3)])),
        tile(),
        "warning wok-differs model",
    ),
    ".wok without a position": (
        tile(wok=floor(head="")),
        tile(floor(head=""), floor()),
        "warning wok-position node",
    ),
    "no tree": (tile(floor(has_tree=False), floor()), tile(), "warning box-tree node"),
    "unknown surface": (
        tile(floor(faces=[(0, 1, 2, 31), (0, 2, 3)])),
        tile(floor(faces=[(0, 1, 2, 30), (0, 2, 3, 0)])),
        "warning surface mesh",
    ),
    "collapsed face": (
        tile(floor([*SQUARE, (5, 5)], [*HALVES, (1, 2, 4)])),
        tile(),
        "warning walkmesh-collapsed mesh",
    ),
    "outside the tile": (
        tile(floor(head="position 3 0 0\n")),
        tile(floor([(x - 3, y) for x, y in SQUARE], head="position 3 0 0\n")),
        "warning walkmesh-outside mesh",
    ),
    "face that points down": (
        tile(floor(faces=[(0, 2, 1), (0, 2, 3)])),
        tile(floor(faces=[(0, 2, 1, 7), (0, 2, 3)])),
        "warning walkmesh-down mesh",
    ),
    "bridge": (
        tile(floor([*SQUARE, (0, 1, 2), (1, 1, 2), (0, 2, 2)], [*HALVES, (4, 5, 6)])),
        tile(floor([*SQUARE, (0, 1, 2), (1, 1, 2), (0, 2, 2)], [*HALVES, (4, 5, 6, 2)])),
        "warning walkmesh-overlap mesh",
    ),
    "short of the edge": (
        tile(floor([(-5, -5), (4.99, -5), (5, 5), (-5, 5)])),
        tile(floor([(-5, -5), (4.9995, -5), (5, 5), (-4, 5)])),
        "warning walkmesh-edge mesh",
    ),
    "vertices nearly alike": (
        tile(floor([*SQUARE, (5, 5, 0.005)], [(0, 1, 2), (0, 4, 3)])),
        tile(floor([*SQUARE, (5, 5)], [(0, 1, 2), (0, 4, 3)])),
        "warning walkmesh-crack mesh",
    ),
    "vertex on another's edge": (
        tile(floor(_SPLIT, [(0, 1, 2), (0, 4, 3), (4, 2, 3)])),
        tile(floor(_SPLIT, [(0, 1, 4), (4, 1, 2), (0, 4, 3), (4, 2, 3)])),
        "warning walkmesh-crack mesh",
    ),
}
