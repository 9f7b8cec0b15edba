"""Builds glTF files by hand, and poses them by the specification. This uses none of the product."""

import base64
import io
import json
import struct
from copy import deepcopy

import numpy as np

from .judges.posing import matrix

_COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
SQUARE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], "f4")
SQUARE_UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], "f4")
# A closed shape whose faces look outward.
PYRAMID = np.array([(0, 0, 0), (1, 0, 0), (0, 1.5, 0), (0, 0, 0.5)], "f4")
PYRAMID_FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]


def z_up(points):
    return np.asarray(points)[..., [0, 2, 1]] * (1, -1, 1)


def turn(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.divide(axis, np.linalg.norm(axis))).tolist(), float(np.cos(half))]


def png(pixels):
    from PIL import Image  # Blender's Python may have no Pillow.

    data = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(data, "PNG")
    return data.getvalue()


def glb_of(tree, binary):
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(binary), b"BIN") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


class Scene:
    def __init__(self):
        self.tree, self.binary = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}, b""
        #: This has what each accessor was made of.
        self.arrays = {}

    def add(self, kind, **values):
        self.tree.setdefault(kind, []).append(values)
        return len(self.tree[kind]) - 1

    def view(self, data, **values):
        start, self.binary = len(self.binary), self.binary + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **values)

    def accessor(self, rows, kind="f4", **values):
        rows = np.array(rows, kind).reshape(len(rows), -1)
        shape = {"componentType": _COMPONENTS[kind], "type": _TYPES[rows.shape[1]]}
        bounds = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        values = {"bufferView": self.view(rows.tobytes()), "count": len(rows)} | values
        index = self.add("accessors", **shape, **bounds, **values)
        self.arrays[index] = rows.astype(float)
        return index

    def primitive(self, points=SQUARE, faces=(0, 1, 2, 0, 2, 3), attributes=(), **values):
        own = {"POSITION": self.accessor(points), **dict(attributes)}
        return {"attributes": own, "indices": self.accessor(faces, "u2"), **values}

    def mesh(self, *arguments, **values):
        return self.add("meshes", primitives=[self.primitive(*arguments, **values)])

    def node(self, parent=None, **values):
        index = self.add("nodes", **values)
        if parent is None:
            self.tree["scenes"][0]["nodes"].append(index)
        else:
            self.tree["nodes"][parent].setdefault("children", []).append(index)
        return index

    def texture(self, pixels, **values):
        image = self.add("images", bufferView=self.view(png(pixels)), mimeType="image/png")
        return {"index": self.add("textures", source=image), **values}

    def square(self, material, **values):
        """Adds a square that shows a new material all over."""
        uvs = {"TEXCOORD_0": self.accessor(SQUARE_UVS)} | values.pop("attributes", {})
        index = self.add("materials", **material)
        return self.node(mesh=self.mesh(attributes=uvs, material=index, **values))

    def clip(self, name, *channels, **values):
        """Each channel is (node, path, times, values) and perhaps its interpolation."""
        samplers = [
            {
                "input": self.accessor(times),
                "output": self.accessor(np.ravel(keys) if path == "weights" else keys),
                "interpolation": kind[0] if kind else "LINEAR",
            }
            for _, path, times, keys, *kind in channels
        ]
        targets = [{"node": node, "path": path} for node, path, *_ in channels]
        channels = [{"sampler": i, "target": target} for i, target in enumerate(targets)]
        return self.add("animations", name=name, samplers=samplers, channels=channels, **values)

    def whole_tree(self, **buffer):
        return deepcopy(self.tree) | {"buffers": [{"byteLength": len(self.binary), **buffer}]}

    def glb(self):
        return glb_of(self.whole_tree(), self.binary)

    def gltf(self, uri=None):
        inline = "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return json.dumps(self.whole_tree(uri=uri or inline), indent=1).encode()

    def _sample(self, sampler, path, seconds):
        times = self.arrays[sampler["input"]][:, 0]
        is_cubic = sampler["interpolation"] == "CUBICSPLINE"
        keys = self.arrays[sampler["output"]].reshape(len(times), 3 if is_cubic else 1, -1)
        before, t = divmod(np.interp(seconds, times, range(len(times))), 1)
        first, second = int(before), min(int(before) + 1, len(times) - 1)
        a, b = keys[first], keys[second]
        if is_cubic:
            span = times[second] - times[first]
            slopes = span * ((t**3 - 2 * t**2 + t) * a[2] + (t**3 - t**2) * b[0])
            return (2 * t**3 - 3 * t**2 + 1) * a[1] + (3 * t**2 - 2 * t**3) * b[1] + slopes
        if sampler["interpolation"] == "STEP":
            return a[0]
        if path != "rotation":
            return a[0] + t * (b[0] - a[0])
        a, b = a[0], b[0] * (-1 if a[0] @ b[0] < 0 else 1)
        angle = np.arccos(min(a @ b, 1))
        return (1 - t) * np.sinc((1 - t) * angle / np.pi) * a + t * np.sinc(t * angle / np.pi) * b

    def _posed_nodes(self, clip, seconds):
        nodes = deepcopy(self.tree["nodes"])
        animation = {"channels": []} if clip is None else self.tree["animations"][clip]
        for channel in animation["channels"]:
            node, path = channel["target"].values()
            nodes[node][path] = self._sample(
                animation["samplers"][channel["sampler"]], path, seconds
            )
        return nodes

    def worlds(self, clip=None, seconds=0):
        nodes, worlds = self._posed_nodes(clip, seconds), {}
        for index, node in enumerate(nodes):
            own = matrix(*(node.get(name, usual) for name, usual in _AT_REST.items()))
            own = np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else own
            parent = next((i for i, n in enumerate(nodes) if index in n.get("children", ())), None)
            worlds[index] = own if parent is None else worlds[parent] @ own
        return worlds

    def pose(self, clip=None, seconds=0):
        """Returns all vertices, with Z up."""
        worlds, found = self.worlds(clip, seconds), []
        for index, node in enumerate(self._posed_nodes(clip, seconds)):
            mesh = self.tree["meshes"][node["mesh"]] if "mesh" in node else {"primitives": []}
            for primitive in mesh["primitives"]:
                own = {name: self.arrays[each] for name, each in primitive["attributes"].items()}
                weights, points = node.get("weights", mesh.get("weights", ())), own["POSITION"]
                for weight, target in zip(weights, primitive.get("targets", ()), strict=False):
                    points = points + weight * self.arrays[target["POSITION"]]
                movers = np.tile(worlds[index], (len(points), 1, 1))
                if "skin" in node:
                    skin = self.tree["skins"][node["skin"]]
                    binds = self.arrays[skin["inverseBindMatrices"]].reshape(-1, 4, 4)
                    joints = np.array([worlds[j] for j in skin["joints"]]) @ binds.swapaxes(1, 2)
                    movers = sum(
                        np.einsum(
                            "vk,vkij->vij", own[f"WEIGHTS_{n}"], joints[own[name].astype(int)]
                        )
                        for n in range(3)
                        if (name := f"JOINTS_{n}") in own
                    )
                found.append(np.einsum("vij,vj->vi", movers[:, :3, :3], points) + movers[:, :3, 3])
        return z_up(np.concatenate(found))

    def skin(self, joints, space=None):
        """Binds a skin in the present pose. `space` leads from its mesh to the scene."""
        worlds, space = self.worlds(), np.identity(4) if space is None else space
        binds = [(np.linalg.inv(worlds[each]) @ space).T.ravel() for each in joints]
        return self.add("skins", joints=joints, inverseBindMatrices=self.accessor(binds))


def character(textured=True):
    """Returns a rig in centimetres, posed away from its bind pose, with a sword that morphs."""
    scene = Scene()
    rig = scene.node(name="rig", scale=[0.01] * 3, rotation=turn((0, 1, 0), 30))
    hips = scene.node(rig, name="hips", translation=[0, 50, 0], rotation=turn((1, 0, 0), 10))
    arm = scene.node(hips, name="arm", translation=[0, 50, 10], rotation=turn((0, 0, 1), -40))
    scene.node(arm, name="grip", translation=[0, 30, 0])
    colours = [[(200, 40, 40, 255), (40, 200, 40, 255)] * 4] * 8
    surface = {"baseColorTexture": scene.texture(colours)} if textured else {}
    cloth = scene.add("materials", name="cloth", pbrMetallicRoughness=surface)
    attributes = {
        "TEXCOORD_0": scene.accessor(SQUARE_UVS),
        "JOINTS_0": scene.accessor([(0, 1, 0, 0)] * 4, "u1"),
        "WEIGHTS_0": scene.accessor(
            [(1, 0, 0, 0), (0.75, 0.25, 0, 0), (0, 1, 0, 0), (0.5, 0.5, 0, 0)]
        ),
    }
    body = scene.mesh(PYRAMID * 100, PYRAMID_FACES, attributes, material=cloth)
    scene.node(rig, name="body", mesh=body, skin=scene.skin([hips, arm], scene.worlds()[rig]))
    targets = [{"POSITION": scene.accessor(PYRAMID / 2)}]
    sword = scene.mesh(PYRAMID, PYRAMID_FACES, targets=targets)
    sword = scene.node(arm, name="sword", mesh=sword, scale=[10, 40, -10], translation=[5, 30, 0])
    scene.tree["nodes"][arm]["rotation"] = turn((0, 0, 1), -10)
    swing = [turn((0, 0, 1), each) for each in (0, 20, 40)]
    scene.clip(
        "wave",
        (arm, "rotation", [0, 0.5, 1], swing),
        (sword, "weights", [0, 1], [0, 1]),
        extras={"events": [{"name": "hit", "time": 0.5}]},
    )
    scene.clip("hop", (hips, "translation", [0, 0.3, 0.6], [(0, 50, 0), (0, 80, 0), (0, 50, 0)]))
    return scene


def random_scene(seed, is_rigid=False):
    """Returns a tree of nodes with meshes, a skin and a clip.

    If it `is_rigid`, no clip scales a node, and only nodes without children are scaled unevenly.
    """
    rng, scene, nodes = np.random.default_rng(seed), Scene(), []

    def values(path, count, is_even=False):
        if path == "rotation":
            return [turn(rng.normal(size=3), rng.uniform(-80, 80)) for _ in range(count)]
        if path == "translation":
            return rng.uniform(-1, 1, (count, 3)).tolist()
        return (rng.uniform(0.5, 2, (count, 1 if is_even else 3)) * np.ones(3)).tolist()

    def placed(is_even):
        own = {path: values(path, 1, is_even)[0] for path in _AT_REST}
        own["scale"] = (own["scale"] * rng.choice([1, 1, 1, -1], 3)).tolist()
        return own

    for _ in range(rng.integers(2, 6)):
        parent = int(rng.choice(nodes)) if nodes and rng.random() < 0.8 else None
        nodes.append(scene.node(parent, **placed(is_rigid)))
    shared, joints = scene.mesh(PYRAMID, PYRAMID_FACES), nodes[rng.integers(2) :][:4]
    nodes.append(scene.node(nodes[-1], mesh=shared, **placed(False)))
    scene.node(nodes[0], mesh=shared, matrix=matrix(**placed(False)).T.ravel().tolist())
    weights = rng.random((4, 8))
    weights /= weights.sum(1, keepdims=True)
    attributes = {}
    for n in range(2):
        attributes[f"JOINTS_{n}"] = scene.accessor(rng.integers(len(joints), size=(4, 4)), "u1")
        attributes[f"WEIGHTS_{n}"] = scene.accessor(weights[:, 4 * n : 4 * n + 4])
    skin = scene.skin(joints, matrix(**placed(True)))
    scene.node(mesh=scene.mesh(PYRAMID, PYRAMID_FACES, attributes), skin=skin, **placed(False))
    scene.tree["nodes"][joints[-1]]["rotation"] = values("rotation", 1)[0]
    channels = [(nodes[0], "translation", [0, 1], values("translation", 2))]
    for node in nodes[1:]:
        for path in rng.permutation(list(_AT_REST)[: 3 - is_rigid])[: rng.integers(3)].tolist():
            kind, keys = rng.choice(["LINEAR", "STEP", "CUBICSPLINE"]), np.array(values(path, 3))
            if kind == "CUBICSPLINE":
                slopes = rng.uniform(-0.5, 0.5, (2, *keys.shape))
                keys = np.stack([slopes[0], keys, slopes[1]], 1).reshape(9, -1)
            channels.append((node, path, [0.125, 0.45, 0.875], keys, str(kind)))
    scene.clip("move", *channels)
    return scene
