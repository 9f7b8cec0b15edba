"""Finds the sockets and images in which Neverblender keeps a material's values."""

from collections.abc import Iterator
from pathlib import PureWindowsPath

from bpy.types import Material, Node, NodeSocket

from ....blender import compat
from ....blender.nodes import upstream
from ....scene.names import without_number

_SHADERS = ("BSDF_PRINCIPLED", "EEVEE_SPECULAR", "BSDF_DIFFUSE", "EMISSION")


def _source(socket: NodeSocket | None) -> Node | None:
    return socket.links[0].from_node if socket and socket.is_linked else None


def _feeding(socket: NodeSocket | None, depth: int = 32) -> Iterator[NodeSocket]:
    """Yields the socket, and then the colours and numbers that lead into it, the nearest first."""
    level = [socket] if socket else []
    for _ in range(depth + 1):
        yield from level
        nodes = dict.fromkeys(filter(None, map(_source, level)))
        level = [
            each
            for node in nodes
            for each in (node.outputs if node.type in ("RGB", "VALUE") else node.inputs)
            if each.enabled and each.type in ("RGBA", "VALUE") and not each.name.startswith("Fac")
        ]
        yield from (each for each in level if each.is_output)
        level = [each for each in level if not each.is_output]


def _values(socket: NodeSocket | None, kind: str, depth: int = 32) -> list[NodeSocket]:
    """Returns the sockets of that type that hold a value for this one."""
    found = (each for each in _feeding(socket, depth) if each.is_output or not each.is_linked)
    return [each for each in found if each.type == kind]


def _texture(socket: NodeSocket | None, depth: int = 32) -> str:
    """Returns the name of the nearest image: that of its file, else its own, else its node's."""
    nodes = (_source(each) for each in _feeding(socket, depth) if not each.is_output)
    node = next((each for each in nodes if each and each.type == "TEX_IMAGE"), None)
    if not (node and node.image):
        return str(node.label) if node else ""
    file = PureWindowsPath(node.image.filepath.lstrip("/")).name
    return "_".join(PureWindowsPath(file or without_number(node.image.name)).stem.split())


class Shader:
    def __init__(self, material: Material) -> None:
        tree = compat.shader_tree(material)
        outputs = [node for node in tree.nodes if node.type == "OUTPUT_MATERIAL"] if tree else []
        output = max(outputs, key=lambda n: sum(s.is_linked for s in n.inputs), default=None)
        self.tree, self.nodes = tree, list(upstream(output, {})) if output else []

    def _input(self, kinds: tuple[str, ...], *names: str) -> NodeSocket | None:
        nodes = (node for node in self.nodes if node.type in kinds)
        return next((s for node in nodes for s in node.inputs if s.name in names), None)

    @property
    def _base(self) -> NodeSocket | None:
        return self._input(_SHADERS[:3], "Base Color", "Color")

    @property
    def _emission(self) -> NodeSocket | None:
        own = self._input(_SHADERS, "Emission Color", "Emissive Color")
        socket = self._input(("EMISSION",), "Color") or own
        inputs = socket.node.inputs if socket else {}
        strength = inputs.get("Emission Strength") or inputs.get("Strength")
        # Since Blender 4.0 a material that does not glow has a white emission of no strength.
        return None if strength and not (strength.is_linked or strength.default_value) else socket

    def textures(self) -> list[str]:
        """Returns the names of the six maps, in the order of an MTR file."""
        return [
            _texture(self._base),
            _texture(self._input(("NORMAL_MAP",), "Color")),
            _texture(self._input(_SHADERS, "Specular IOR Level", "Specular")),
            _texture(self._input(_SHADERS, "Roughness")),
            _texture(self._input(("DISPLACEMENT", "BUMP"), "Height")),
            _texture(self._emission, 1),
        ]

    def colours(self) -> dict[str, tuple[float, ...]]:
        loose = (n for n in (self.tree.nodes if self.tree else ()) if n.type == "RGB")
        ambient = [n.outputs[0] for n in loose if "ambient" in n.name.lower()]
        specular = self._input(_SHADERS, "Specular IOR Level", "Specular")
        found = {
            "ambient": (ambient, 1.0),
            "diffuse": (_values(self._base, "RGBA"), 1.0),
            "specular": (_values(specular, "RGBA"), 0.0),
        }
        return {
            name: tuple(sockets[0].default_value[:3]) if sockets else (default,) * 3
            for name, (sockets, default) in found.items()
        }

    def glow_sockets(self) -> list[NodeSocket]:
        """Returns where its self-illumination may be kept or keyed, the likeliest first.

        An import multiplies an RGB node by the diffuse colour, which must not be taken for it.
        """
        return sorted(_values(self._emission, "RGBA", 2), key=lambda each: not each.is_output)

    def alpha_sockets(self) -> list[NodeSocket]:
        """Returns the factors of its alpha."""
        socket = self._input(_SHADERS, "Alpha", "Transparency")
        node = _source(socket)
        if socket and socket.name == "Transparency":
            if not (node and node.type == "INVERT"):
                return []
            socket = node.inputs["Color"]
            node = _source(socket)
        found = _values(socket, "VALUE", 1)
        return found if node and getattr(node, "operation", "") == "MULTIPLY" else found[:1]
