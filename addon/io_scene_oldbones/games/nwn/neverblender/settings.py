"""Turns the settings of Neverblender's objects into the attributes of their nodes."""

import math

import numpy as np
from bpy.types import NodeSocket, Object

from oldbones import _parts

from ....scene import settings
from .. import keywords
from . import values
from .keys import Place
from .shaders import Shader
from .values import Choice, Values

_WHITE, _BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
_CLASSIFICATIONS = Choice.of("Unknown Tile Character Door Effect Gui Item Other", default=2)
_TILE_FADES = Choice.of("0 1 2 4")
_UPDATES = Choice.of("Fountain Single Explosion Lightning", 1)
_BLENDS = Choice.of("Normal Punch-Through Lighten", 1)
_RENDERS = Choice.of(
    "Normal Linked Billboard_to_Local_Z Billboard_to_World_Z Aligned_to_World_Z "
    "Aligned_to_Particle_Dir Motion_Blur",
    1,
)
_SPAWN_TYPES = Choice.of("-1 0 1", -1, 0)
_TARGETINGS = Choice.of("0 1 2", default=1)
_PARTICLE_TYPES = Choice.of("texture chunk")

_Defaults = dict[str, float | tuple[float, ...]]


def _all(names: str, default: float | tuple[float, ...]) -> _Defaults:
    return dict.fromkeys(names.split(), default)


# These have the game's names, and Neverblender's defaults.
_MESH = _all("shadow beaming inheritcolor transparencyhint", 0) | {"render": 1}
_DANGLY = _all("period tightness", 1.0) | {"displacement": 0.5}
_LIGHT = _all("shadow fadinglight affectdynamic", 1) | {"ambientonly": 0, "lightpriority": 5}
_EMITTER = (
    _all("renderorder splat affectedbywind bounce twosidedtex m_istinted random p2p", 0)
    | _all("inherit inheritvel inherit_local inherit_part", 0)
    | _all("xgrid ygrid", 1)
    | _all("lifeexp mass spread bounce_co blurlength deadspace blastradius blastlength", 0.0)
    | _all("fps framestart frameend", 0.0)
    | _all("birthrate alphastart alphaend sizestart sizeend sizestart_y sizeend_y", 1.0)
    | _all("colorstart colorend", _WHITE)
)
_LIGHTNING = _all("lightningdelay lightningradius lightningscale", 0.0)
_TARGETED = {
    "1": _all("p2p_bezier2 p2p_bezier3 combinetime", 0.0),
    "2": _all("grav drag threshold", 0.0),
}
# These are kept in the particle system's own properties, and are so much without one.
_OF_PARTICLES = {
    "velocity": ("normal_factor", 1.0),
    "randvel": ("factor_random", 0.0),
    "particlerot": ("angular_velocity_factor", 0.0),
}


def _numbers(stored: Values, defaults: _Defaults) -> _parts.Attributes:
    return {name: stored.numbers(name, default) for name, default in defaults.items()}


def of_model(root: Object) -> _parts.Attributes:
    stored = values.of(root)
    classification = stored.word("classification", _CLASSIFICATIONS)
    return {
        "classification": "Other" if classification == "Unknown" else classification,
        "supermodel": stored.text("supermodel"),
        "animationscale": stored.numbers("animscale", 1.0),
    }


def _socket_place(socket: NodeSocket) -> Place:
    value = socket.default_value
    rest = tuple(value[:3]) if socket.type == "RGBA" else (value,)
    return Place(socket.id_data, socket.path_from_id("default_value"), rest)


class NodeSettings:
    """Has a node's attributes, and for each keyable one the places where clips may key it."""

    def __init__(self, item: Object, is_of_tile: bool) -> None:
        self.item, self.stored, kind = item, values.of(item), values.type_of(item)
        node_type = "dummy" if kind in ("pwk", "dwk") else kind
        self.attributes: _parts.Attributes = {"node_type": node_type}
        self.places: dict[str, list[Place]] = {}
        if kind == "reference":
            self.attributes["refmodel"] = self.stored.text("refmodel", "fx_ref")
            self.attributes |= _numbers(self.stored, {"reattachable": 0})
        elif kind == "light":
            self._add_light()
        elif kind == "emitter":
            self._add_emitter()
        elif node_type not in ("dummy", "aabb") and not values.is_in_walkmesh(item):
            self._add_mesh(kind, is_of_tile)
        self._add_ours()

    def _add_keyable(self, name: str, *places: Place) -> None:
        """The first place has the value at rest."""
        self.places[name], self.attributes[name] = list(places), places[0].at_rest()

    def _add_ours(self) -> None:
        """Lets what was set or keyed in our own panels take the place of Neverblender's."""
        self.attributes = settings.read(self.item, self.attributes)
        for setting in keywords.of(str(self.attributes["node_type"])):
            if setting.keyable and setting.name in self.item:
                rest = tuple(np.ravel(self.item[setting.name]).tolist())
                place = Place(self.item, f'["{setting.name}"]', rest)
                self.places.setdefault(setting.name, []).extend([place] * place.is_keyed)

    def _add_mesh(self, kind: str, is_of_tile: bool) -> None:
        stored, material = self.stored, self.item.active_material
        self.attributes |= _numbers(stored, _MESH | (_DANGLY if kind == "danglymesh" else {}))
        if is_of_tile:
            self.attributes |= _numbers(stored, {"rotatetexture": 0})
            self.attributes["tilefade"] = (int(stored.word("tilefade", _TILE_FADES)),)
        shader = Shader(material) if material else None
        glows = list(map(_socket_place, shader.glow_sockets() if shader else ()))
        own = Place(self.item, "nvb.selfillumcolor", stored.numbers("selfillumcolor", _BLACK))
        is_own = not glows or (any(own.rest) and not any(glows[0].rest))
        self._add_keyable("selfillumcolor", *([own, *glows] if is_own else [*glows, own]))
        if factors := list(map(_socket_place, shader.alpha_sockets() if shader else ())):
            # Of an untextured mesh, an import keys one factor and has the rest value in the other.
            still = [place for place in factors if not place.is_keyed] or factors[:1]
            self.places["alpha"] = factors
            self.attributes["alpha"] = (math.prod(place.at_rest()[0] for place in still),)

    def _add_light(self) -> None:
        item, lamp = self.item, self.item.data
        stored, radius = values.of(lamp), (getattr(lamp, "shadow_soft_size", 0.0),)
        self.attributes |= _numbers(stored, _LIGHT)
        self.attributes["ndynamictype"] = stored.numbers("isdynamic", 1)
        # An import keys the colour and the radius on the object, and an artist on its lamp.
        colour = tuple(lamp.color)
        self._add_keyable("color", Place(lamp, "color", colour), Place(item, "color", colour))
        self._add_keyable(
            "radius", Place(lamp, "shadow_soft_size", radius), Place(item, "distance", radius)
        )
        self._add_keyable("multiplier", Place(lamp, "energy", (lamp.energy,)))
        if not stored.number("uselensflares", 0):
            return
        self.attributes["flareradius"] = stored.numbers("flareradius", 0.0)
        if flares := stored.rows("flareList"):
            self.attributes |= {
                "texturenames": "\n".join(flare.text("texture") or "NULL" for flare in flares),
                "flaresizes": tuple(flare.number("size", 1) for flare in flares),
                "flarepositions": tuple(flare.number("position", 1) for flare in flares),
                "flarecolorshifts": sum((f.numbers("colorshift", _BLACK) for f in flares), ()),
            }

    def _add_emitter(self) -> None:
        system = self.item.particle_systems.active
        particles = system.settings if system else None
        stored = values.of(particles) if particles else Values({}, self.item.name)
        update, defaults = stored.word("update", _UPDATES), dict(_EMITTER)
        defaults |= {"Single": _all("loop", 0), "Lightning": _LIGHTNING}.get(update, {})
        if stored.number("p2p", 0):
            targeting = stored.word("p2p_sel", _TARGETINGS)
            self.attributes["p2p_sel"] = (int(targeting),)
            defaults |= _TARGETED.get(targeting, {})
        self.attributes |= _numbers(stored, defaults) | {
            "update": update,
            "render_mode": stored.word("render", _RENDERS),
            "blend": stored.word("blend", _BLENDS),
            "spawntype": (int(stored.word("spawntype", _SPAWN_TYPES)),),
        }
        # An import stores a chunk's name, but forgets to choose that type.
        kind = stored.word("particletype", _PARTICLE_TYPES) if "particletype" in stored else ""
        if kind != "texture" and stored.text("chunkname"):
            self.attributes["chunkname"] = stored.text("chunkname")
        self.attributes["texture"] = stored.text("texture") or "NULL"
        self.attributes |= {name: (default,) for name, (_, default) in _OF_PARTICLES.items()}
        if not particles:
            return
        for name, (path, _) in _OF_PARTICLES.items():
            self._add_keyable(name, Place(particles, path, (getattr(particles, path),)))
        for name in (s.name for s in keywords.of("emitter") if s.keyable and s.name in defaults):
            rest = stored.numbers(name, defaults[name])
            self._add_keyable(name, Place(particles, f"nvb.{name}", rest))
