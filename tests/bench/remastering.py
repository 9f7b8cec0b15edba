"""Times fitting a skeleton, and a new mesh's taking over."""

import time

from measuring import milliseconds

import oldbones
from support import CORPUS, KNIGHT_MD2
from support.marcher import Marcher

REAL = ["lq_soldier/soldier.mdl", "lq_player/player.mdl", "faerie/faerie.md2", "sydney/sydney.md2"]


def _row(make, work):
    """Each run gets a model of its own, which is made before the clock starts."""
    models, results = [], []

    def prepare():
        models[:] = [make().models[0]]
        models[0].meshes[0]

    def run():
        results.append(work(models[0]))

    row = {
        "processor": milliseconds(run, prepare),
        "wall": milliseconds(run, prepare, time.perf_counter),
    }
    return row | ({"error": 100 * results[0].error / results[0].size} if results[0] else {})


def measure():
    paths = [KNIGHT_MD2, *(CORPUS / "quake" / name for name in REAL)]
    fit = oldbones.Model.fit_skeleton
    rows = {
        f"fit 32 bones to {path.name}": _row(lambda path=path: oldbones.load(path), fit)
        for path in paths
        if path.exists()
    }
    coarse, fine = Marcher(), Marcher(40, 30)
    new, count = fine.document(fine.rest[None]).models[0], f"{len(fine.rest):,} vertices"
    rows[f"fit 32 bones to {count}"] = _row(fine.document, fit)
    rows[f"{count} take over frames"] = _row(coarse.document, lambda old: old.replace_mesh(new))
    return rows
