"""Writes small Neverwinter Nights models of each kind as text, from their parts."""

TRIANGLE = "verts 3\n0 0 0\n1 0 0\n0 1 0\nfaces 1\n0 1 2 1 0 1 2 1\n"
UVS = "tverts 3\n0 0 0\n1 0 0\n0 1 0\n"
#: Three faces share the edge from the first vertex to the second.
FIN = (
    "verts 5\n0 0 0\n1 0 0\n0 1 0\n0 -1 0\n0 0 1\n"
    "faces 3\n0 1 2 1 0 0 0 1\n1 0 3 1 0 0 0 1\n0 1 4 1 0 0 0 1\n"
)
SQUARE = [(-5, -5), (5, -5), (5, 5), (-5, 5)]
HALVES = [(0, 1, 2), (0, 2, 3)]
DOOR_CLIPS = ["closed", "opened1", "opened2", "opening1", "opening2", "closing1", "closing2"]
_EMITTER = {
    **{"update": "Fountain", "render": "Normal", "blend": "Normal", "texture": "spark"},
    **dict.fromkeys(["xgrid", "ygrid", "birthrate", "lifeexp", "sizestart", "alphastart"], 1),
}


def node(kind, name, body="", parent="@"):
    """An @ stands for the model's name."""
    return f"node {kind} {name}\nparent {parent}\n{body}endnode\n"


def dummies(*names):
    return "".join(node("dummy", name) for name in names)


def clip(name, nodes="", head="length 1\n"):
    root = node("dummy", "@", parent="NULL")
    return f"newanim {name} @\n{head}{root}{nodes}doneanim {name} @\n"


def clips(*names):
    return "".join(map(clip, names))


def mesh(lines="", kind="trimesh", name="part", parent="@", shape=TRIANGLE):
    return node(kind, name, f"{lines}\n{shape}", parent)


def emitter(**changes):
    """A setting that is None is left out."""
    settings = (_EMITTER | changes).items()
    return node("emitter", "jet", "".join(f"{k} {v}\n" for k, v in settings if v is not None))


def light(lines="radius 5", name="lamp"):
    return node("light", name, f"{lines}\n")


def floor(points=SQUARE, faces=HALVES, head="position 0 0 0\n", name="ground", has_tree=True):
    """A point may have a height, and a face a surface."""
    text = f"{head}verts {len(points)}\n"
    text += "".join(" ".join(map(str, (*point, 0)[:3])) + "\n" for point in points)
    text += f"faces {len(faces)}\n"
    text += "".join("{} {} {} 1 0 0 0 {}\n".format(*face, 4) for face in faces)
    leaves = [f"-9 -9 -9 9 9 9 {index}\n" for index in range(len(faces))]
    tree = "".join(f"-9 -9 -9 9 9 9 -1\n{leaf}" for leaf in leaves[:-1]) + leaves[-1]
    return node("aabb", name, text + f"aabb {tree}" * has_tree)


def model(nodes="", clips="", name="thing", kind="Character", supermodel="NULL", head="", **beside):
    """Returns the texts of its files by their names. `beside` has the walkmeshes by extension."""
    text = (
        f"newmodel @\nsetsupermodel @ {supermodel}\nclassification {kind}\n{head}beginmodelgeom @\n"
        f"{node('dummy', '@', parent='NULL')}{nodes}endmodelgeom @\n{clips}donemodel @\n"
    )
    files = {"mdl": text} | {key: value for key, value in beside.items() if value is not None}
    return {f"{name}.{key}": value.replace("@", name) for key, value in files.items()}


def tile(ground=None, wok="", more="", clips="", lights=None):
    """Without a `wok` of its own, that is like the aabb node. None leaves it out."""
    ground = floor() if ground is None else ground
    lights = light(name="@ml1") if lights is None else lights
    text = None if wok is None else f"beginwalkmeshgeom @\n{wok or ground}endwalkmeshgeom @\n"
    return model(ground + lights + more, clips, "tzz01_a01_01", "Tile", wok=text)


def pwk(meshes=("box_wg",), points=("box_pwk_use01",)):
    shapes = "".join(mesh(name=name, parent="@_pwk") for name in meshes)
    return shapes + "".join(node("dummy", name, parent="@_pwk") for name in points)


def placeable(more="", clips="", hooks="ground impact hand head head_hit", **beside):
    nodes = mesh() + dummies(*(f"box_{ending}" for ending in hooks.split())) + more
    return model(nodes, clips, "plc_box", **{"pwk": pwk()} | beside)


def dwk(meshes=("01_DWK_wg_closed",), points=("01_DWK_dp_closed_01",)):
    return pwk(meshes, points).replace("@_pwk", "@_DWK")


def door(names=DOOR_CLIPS, hooks="grnd impc head hhit", **beside):
    nodes = mesh() + dummies(*(f"@{ending}" for ending in hooks.split()))
    return model(nodes, clips(*names), "t_door01", "Door", **{"dwk": dwk()} | beside)


def skin(weights=("hips 1",) * 3, name="hide"):
    return node("skin", name, TRIANGLE + "weights 3\n" + "".join(f"{row}\n" for row in weights))


def creature(more="", names=("cpause1", "cwalk", "crun")):
    return model(dummies("rhand", "hips") + more, clips(*names), "c_beast")


def joints(height=1.2, torso="", elbow="0 0 -0.3", arm=""):
    return (
        node("dummy", "rootdummy", f"position 0 0 {height}\n")
        + node("dummy", "torso_g", f"position 0 0 0.1\n{torso}\n", "rootdummy")
        + node("dummy", "lbicep_g", f"position -0.2 0 0.4\n{arm}\n", "torso_g")
        + node("dummy", "lforearm_g", f"position {elbow}\n", "lbicep_g")
        + dummies("rhand")
    )


def torso_keys(keys):
    return node("dummy", "rootdummy") + node("dummy", "torso_g", keys, "rootdummy")


def humanoid(more="", clips="", name="c_hero", head="", **shape):
    """It comes with a supermodel that has the name of the game's own."""
    idle = node("dummy", "rootdummy", "positionkey 1\n0 0 0 1.2\n")
    idle += node("dummy", "torso_g", "orientationkey 1\n0 0 0 1 0.5\n", "rootdummy")
    above = model(joints(), clip("pause1", idle) + clip("walk") + clip("run"), "a_ba")
    return model(joints(**shape) + more, clips, name, supermodel="a_ba", head=head) | above


def write(folder, files):
    """Writes the files, and returns the path of the first."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / next(iter(files))


def keyed(keys, name="wave", head="length 1\n", **options):
    return model(mesh(), clip(name, node("dummy", "part", keys), head), **options)
