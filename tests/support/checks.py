"""Helps to test the games' checks."""

from support import rigs
from support.tomb import parts_of


def found(document):
    findings = document.check()
    # A message says what would happen, and then how to fix it.
    assert all("; " in finding.message for finding in findings)
    return [(each.severity, each.code, each.kind, each.name) for each in findings]


def changed(path, change):
    parts = parts_of(path)
    change(parts.models[0])
    return rigs.opened(parts)


def aurora(
    name="thing",
    kind="Character",
    node="arm",
    parent=None,
    bitmap="stone",
    clip="wave",
    event="hit",
    transtime=0.25,
    root=None,
    last_key="1 0 0 0",
    more="",
):
    """Returns a small Neverwinter Nights model as text, which is sound with the defaults."""
    mesh = "verts 3\n0 0 0\n1 0 0\n0 1 0\nfaces 1\n0 1 2 1 0 0 0 0\n"
    return (
        f"newmodel {name}\nclassification {kind}\nbeginmodelgeom {name}\n"
        f"node dummy {name}\nparent NULL\nendnode\n"
        f"node dummy {name}a\nparent {name}\nendnode\n"
        f"node trimesh {node}\nparent {parent or name}\nbitmap {bitmap}\n{mesh}endnode\n"
        f"{more.format(mesh=mesh, name=name)}endmodelgeom {name}\n"
        f"newanim {clip} {name}\nlength 1\ntranstime {transtime}\nanimroot {root or name}\n"
        f"event 0.5 {event}\nnode dummy {name}\nparent NULL\nendnode\n"
        f"node dummy {node}\nparent {parent or name}\n"
        f"positionkey 3\n0 0 0 0\n0.5 0 0 1\n{last_key}\nendnode\n"
        f"doneanim {clip} {name}\ndonemodel {name}\n"
    ).encode()
