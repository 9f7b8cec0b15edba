"""Measures the sections that need Blender, and writes JSON: extension.py RESULTS ORDERS."""

import json
import sys
from functools import cache
from pathlib import Path

import bpy
import growth
import imported
import own_work
import peers
import reducing
import smoothing
import speed
from measuring import Effort
from tables import is_picked

import oldbones

#: Growth has many rows, so each gets only this share of a row's time.
_GROWTH_SHARE = 0.1


@cache
def _warm_up(samples):
    own_work.warm_up()
    for path in samples:
        imported.warm_up(path)


def _measured(rows, section, orders):
    for title, measure in rows:
        if is_picked(orders["only"], section, title):
            _warm_up(tuple(map(Path, orders["samples"])))
            print(title, file=sys.stderr, flush=True)
            try:
                yield from filter(None, [measure(title)])
            except (RuntimeError, oldbones.Error) as error:
                print(f"{title} fails: {str(error).strip()}", file=sys.stderr)
                yield {"Work": title, "Fails": "yes"}


def main(results, orders):
    orders = json.loads(Path(orders).read_text())
    effort = Effort(*orders["effort"])
    field = speed.Field(peers.found_in(Path(orders["peers"])) if orders["peers"] else [], effort)
    models, art = ({name: Path(p) for name, p in orders[k].items()} for k in ("models", "art"))
    sections = {
        "speed imported": imported.rows(models, field),
        "speed own": own_work.rows(
            {n: p for n, p in art.items() if p.suffix.lower() != ".bvh"}, field
        ),
        "growth": growth.rows(effort._replace(budget=effort.budget * _GROWTH_SHARE)),
        "reducing": reducing.rows(models),
        "smoothing": smoothing.rows(models, art),
    }
    found = {name: list(_measured(rows, name, orders)) for name, rows in sections.items()}
    Path(results).write_text(json.dumps(found | {"blender": bpy.app.version_string}))


if __name__ == "__main__":
    main(*sys.argv[1:])
