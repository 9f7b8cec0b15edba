"""Writes what rollnw reads as JSON: rollnw_program.py MODEL ANSWER. It needs only rollnw.

rollnw leaves some settings unset where a text file doesn't give them, so those hold any value.
"""

import json
import sys
from pathlib import Path

import rollnw

# Kinds of nodes give different meanings to one number.
_OF_ALL = ["position", "orientation", "scale"]
_OF_MESHES = ["alpha", "self_illum_color"]
_OF_LIGHTS = ["color", "radius", "multiplier", "shadow_radius", "vertical_displacement"]
_OF_EMITTERS = [
    "birthrate", "life_exp", "velocity", "rand_vel", "spread", "mass", "xsize", "ysize",
    "color_start", "color_end", "alpha_start", "alpha_end", "size_start", "size_end",
    "particle_rot", "fps", "frame_start", "frame_end", "blur_length", "combine_time", "drag",
    "grav", "threshold", "lightning_delay", "lightning_radius", "lightning_scale",
]  # fmt: skip
_NOT_SETTINGS = {"name", "parent", "children", "type", "vertices", "indices", "entries"}


def start():
    rollnw.kernel.config().set_paths(".", ".")
    options = rollnw.kernel.ConfigOptions()
    options.include_install = options.include_user = False
    try:
        rollnw.kernel.start(options)
    except RuntimeError as error:
        # It misses the game's strings, but by then has started all that reading models needs.
        if "dialog.tlk" not in str(error):
            raise


def plain(value):
    """For JSON, which calls this on rollnw's vectors and lists."""
    if hasattr(value, "x"):
        return [getattr(value, axis) for axis in "xyzw" if hasattr(value, axis)]
    return list(value)


def kind_of(node):
    types = rollnw.model.MdlNodeType
    return next(name for name in dir(types) if getattr(types, name, None) == node.type)


def controllers(node, keyed):
    """By the keywords of a text file."""
    kind = kind_of(node)
    own = {"light": _OF_LIGHTS, "emitter": _OF_EMITTERS}.get(kind, [])
    for name in _OF_ALL + (_OF_MESHES if hasattr(node, "vertices") else own):
        number = getattr(rollnw.model.MdlControllerType, name)
        key, times, values = node.get_controller(number, keyed)
        if key is not None:
            yield name.replace("_", ""), {"times": times, "values": values, "columns": key.columns}


def settings(node):
    names = (name for name in dir(node) if not name.startswith(("_", "get_")))
    return {name: getattr(node, name) for name in names if name not in _NOT_SETTINGS}


def described(node, keyed):
    vertices = getattr(node, "vertices", [])
    streams = ["position", "normal", "tex_coords"] + ["weights"] * (kind_of(node) == "skin")
    return {
        "name": node.name,
        "parent": node.parent and node.parent.name,
        "kind": kind_of(node),
        "controllers": dict(controllers(node, keyed)),
        "settings": settings(node),
        "indices": getattr(node, "indices", None),
        "vertices": {name: [getattr(each, name) for each in vertices] for name in streams},
    }


def clip(animation):
    return {
        "name": animation.name,
        "seconds": animation.length,
        "settings": {"animroot": animation.anim_root, "transtime": animation.transition_time},
        "events": [(event.time, event.name) for event in animation.events],
        "nodes": [described(node, keyed=True) for node in animation.nodes()],
    }


def main(source, answer):
    start()
    file = rollnw.model.Mdl.from_file(source)
    if not file.valid():
        sys.exit("rollnw refuses the file")
    model = file.model
    seen = {
        "settings": {
            "name": model.name,
            "supermodel": model.supermodel_name,
            "classification": model.classification.name,
            "animationscale": model.animationscale,
        },
        "nodes": [described(node, keyed=False) for node in model.nodes()],
        "clips": [clip(animation) for animation in model.animations()],
    }
    Path(answer).write_text(json.dumps(seen, default=plain))


if __name__ == "__main__":
    main(*sys.argv[1:])
