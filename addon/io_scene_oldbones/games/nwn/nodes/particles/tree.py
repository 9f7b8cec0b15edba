"""Builds the node group that makes a quad of each living particle, by the game's formulas."""

import math
from functools import cache

import bpy
from bpy.types import NodeTree
from mathutils import Euler

from .....blender.fields import Field, Tree, Value
from .....blender.nodes import new_geometry_tree
from .....scene import stored

_NAME = f"{stored.DISPLAY_PREFIX}particles"
# This node holds the rotation of the viewport, which Geometry Nodes can't ask for.
_VIEW = "View"
#: A particle's material reads these attributes.
UV, COLOUR, ALPHA = "uv", "colour", "alpha"
#: These are the render modes, in the order of their numbers in the attribute "facing".
FACINGS = (
    "normal",
    "billboard_to_local_z",
    "billboard_to_world_z",
    "aligned_to_world_z",
    "aligned_to_particle_dir",
    "linked",
    "motion_blur",
)
_X, _Y, _Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_GRAVITY = 9.81


class _Particles(Tree):
    """Reads the attributes that `history` writes, at a particle's birth or as they are now."""

    def __init__(self, tree: NodeTree) -> None:
        super().__init__(tree)
        self.given = self.inputs
        self.born = cache(lambda name: self.attribute(name, "FLOAT_VECTOR"))
        self.frame = self.add("GeometryNodeInputSceneTime")["Frame"]
        self.first, self.fps, self.unit = self._on_row("clock", 0).parts()
        self.row = self.math("FLOOR", self.frame - self.first)
        self.node_now = self.add("GeometryNodeObjectInfo", self.add("GeometryNodeSelfObject"))

    def _on_row(self, name: str, row: Value) -> Field:
        inputs = (self.given, self.born(name), row)
        return self.add("GeometryNodeSampleIndex", *inputs, data_type="FLOAT_VECTOR", clamp=True)

    def now(self, name: str) -> Field:
        return self._on_row(name, self.row)

    def turned(self, vector: Value, rotation: Field) -> Field:
        return self.add("FunctionNodeRotateVector", vector, rotation)

    def _bear(self) -> Field:
        """Returns a point for each living particle, and notes its age."""
        count, first, gap = self.born("births").parts()
        lasts, life, repeats = self.born("life").parts()
        latest = first + count * gap
        may_live = (first < self.frame + 1e-3) * ((self.frame - latest) / self.fps < lasts)
        points = self.add("GeometryNodeDuplicateElements", self.given, may_live, count)
        self.number = points["Duplicate Index"]
        self.birth = first + self.number * gap
        self.age = self.math("MAXIMUM", (self.frame - self.birth) / self.fps, 0)
        self.share = self.mix(repeats, self.age, self.age % life) / life
        is_dead = (self.birth > self.frame + 1e-3) + (self.age > lasts - 1e-5)
        return self.add("GeometryNodeDeleteGeometry", points, is_dead)

    def _draw_lots(self) -> None:
        first, cycle, salt = self.born("seed").parts()
        seed = (first + self.number) % cycle
        self.lots = [
            self.add("ShaderNodeTexWhiteNoise", self.vector(seed, salt, draw))["Color"]
            for draw in range(2)
        ]

    def _from_history(self, vector: Field) -> Field:
        """Turns a vector by what the history misses, such as constraints or a moved armature."""
        return self.turned(self.turned(vector, self.unheading), self.node_now["Rotation"])

    def _from_node(self, vector: Value) -> Field:
        """Turns a vector from the node's axes at the birth, or from those now if it follows."""
        heading = self.mix(self.follows[1], self.born("heading"), self.heading)
        return self._from_history(self.turned(vector, heading))

    def _launch(self) -> None:
        self.follows, self.heading = self.born("follows").parts(), self.now("heading")
        self.unheading = self.add("FunctionNodeInvertRotation", self.heading)
        speed, random, spread = self.born("launch").parts()
        tilt, around, faster = self.lots[0].parts()
        cone = self.vector(tilt * spread * 0.5, 0, around * math.tau)
        self.direction = self._from_node(self.turned(_Z, cone))
        self.velocity = self.direction * ((speed + random * (faster * 2 - 1)) * self.unit)
        then = self.born("position") + self.born("step") * (self.birth % 1)
        now = self.now("position") + self.now("step") * (self.frame % 1)
        left = self._from_history((then - now) * (1 - self.follows[0]))
        within = self._from_node((self.lots[1] - 0.5) * self.born("area"))
        self.start = self.node_now["Location"] + left + within
        mass, keeps_speed, self.aims = self.born("forces").parts()
        self.fall = self.vector(0, 0, mass * self.unit * (-_GRAVITY / 2))
        self.drift = self._from_history(self.born("step") * (self.fps * keeps_speed))
        self.target = self.add("FunctionNodeTransformPoint", self.born("target"), self.node_now)

    def _place_at(self, age: Field) -> Field:
        drifted = self.drift * (1 - self.math("EXPONENT", age * -1))
        free = self.start + (self.velocity + self.fall * age) * age + drifted
        return self.mix(self.aims * self.share * age / self.age, free, self.target)

    def _view(self) -> Field:
        camera = self.add("GeometryNodeObjectInfo", self.add("GeometryNodeInputActiveCamera"))
        view = self.add("FunctionNodeInputVector", name=_VIEW, vector=(math.pi / 2, 0, 0))
        inputs = (self.add("GeometryNodeIsViewport"), camera["Rotation"], view)
        return self.add("GeometryNodeSwitch", *inputs, input_type="ROTATION")

    def _by_facing(self, facing: Field, vectors: list[Value]) -> Field:
        node = self.node("GeometryNodeIndexSwitch", data_type="VECTOR")
        for _ in vectors[len(node.index_switch_items) :]:
            node.index_switch_items.new()
        self.feed(node, facing, *vectors)
        return Field(self, node.outputs[0])

    def _younger(self, place: Field) -> Field:
        """Returns the place of the next particle, or this one's if it is the youngest."""
        index = self.add("GeometryNodeInputIndex") + 1
        inputs = (self.points, place, index)
        return self.add("GeometryNodeSampleIndex", *inputs, data_type="FLOAT_VECTOR", clamp=True)

    def _quads(self, view: Field, towards: Field) -> dict[str, Field]:
        """Returns each particle's centre, its two sides and its tint."""
        facing, spin, blur = self.now("facing").parts()
        sizes = self.mix(self.share, self.now("size start"), self.now("size end"))
        width, height, alpha = sizes.parts()
        place = self._place_at(self.age)
        tail = self._place_at(self.math("MAXIMUM", self.age - blur, 0))
        is_blurred = facing > FACINGS.index("motion_blur") - 0.5
        is_stretched = facing > FACINGS.index("linked") - 0.5
        streak = (place - self.mix(is_blurred, self._younger(place), tail)) * is_stretched
        view_x, view_y = self.turned(_X, view), self.turned(_Y, view)
        # On the screen, a streak that points at the viewer still has some direction.
        flat = streak - towards * self.math("DOT_PRODUCT", streak, towards) + view_y * 1e-6
        along = self.math("NORMALIZE", flat)
        ups: list[Value] = [view_y, self._from_node(_Y), _Y, _Z, self.direction, along, along]
        up = self._by_facing(facing, ups)
        normal = self._by_facing(facing, [towards, self._from_node(_Z), _Z, *[towards] * 4])
        right = self.math("NORMALIZE", self.math("CROSS_PRODUCT", up, normal) + view_x * 1e-6)
        angle = spin * self.age * (facing < FACINGS.index("aligned_to_world_z") - 0.5)
        cosine, sine = self.math("COSINE", angle), self.math("SINE", angle)
        height = height * (1 - is_stretched + is_blurred)
        return {
            "centre": place - streak * 0.5,
            "right": (right * cosine + up * sine) * width,
            "up": (up * cosine - right * sine) * height + streak,
            COLOUR: self.mix(self.share, self.now("colour start"), self.now("colour end")),
            ALPHA: self.vector(alpha, alpha, alpha),
        }

    def _cell(self) -> Field:
        """Returns the column and the row of the cell that a particle shows, from the bottom."""
        columns, rows, is_random = self.born("grid").parts()
        first, count, fps = self.born("cells").parts()
        steps = self.math("FLOOR", self.age * fps + 1e-4)
        cell = (
            first
            + (steps + self.math("FLOOR", self.lots[1].parts()[2] * count * is_random)) % count
        )
        return self.vector(cell % columns, rows - 1 - self.math("FLOOR", cell / columns) % rows, 0)

    def build(self) -> None:
        self.points = points = self._bear()
        self._draw_lots()
        self._launch()
        view = self._view()
        towards = self.turned(_Z, view)
        for name, value in (self._quads(view, towards) | {"cell": self._cell()}).items():
            points = self.store(points, name, value, "FLOAT_VECTOR")
        square = self.add("GeometryNodeMeshGrid", 1, 1, 2, 2)
        square = self.store(square, "corner", self.born("position"), "FLOAT_VECTOR")
        placed = self.add("GeometryNodeInstanceOnPoints", points, None, square)
        quads = self.add("GeometryNodeRealizeInstances", placed)
        corner, centre = self.born("corner"), self.born("centre")
        uv = (self.born("cell") + corner + 0.5) / self.born("grid")
        quads = self.store(quads, UV, uv, "FLOAT_VECTOR")
        x, y, _ = corner.parts()
        world = centre + self.born("right") * x + self.born("up") * y
        back = self.add("FunctionNodeInvertMatrix", self.node_now)
        local = self.add("FunctionNodeTransformPoint", world, back)
        quads = self.add("GeometryNodeSetPosition", quads, None, local)
        # Blending needs the farthest first.
        depth = self.math("DOT_PRODUCT", centre, towards)
        quads = self.add("GeometryNodeSortElements", quads, None, None, depth, domain="FACE")
        self.finish(self.add("GeometryNodeSetMaterial", quads, None, self.given["Material"]))


def shared() -> NodeTree:
    tree = bpy.data.node_groups.get((_NAME, None))
    if not tree:
        tree = new_geometry_tree(_NAME)
        tree.interface.new_socket("Material", socket_type="NodeSocketMaterial")
        _Particles(tree).build()
    return tree


def face(rotation: Euler) -> None:
    """Turns the particles in all viewports to a view of that rotation."""
    for tree in bpy.data.node_groups:
        view = tree.name.startswith(_NAME) and tree.nodes.get(_VIEW)
        if view and view.vector[:] != rotation[:]:
            view.vector = rotation
