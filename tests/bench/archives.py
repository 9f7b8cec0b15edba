"""Times the opening and the changing of large archives."""

import os
import sys
from pathlib import Path

from measuring import cost_of, milliseconds

import oldbones
from oldbones import _archives

sys.path.append(str(Path(__file__).parents[1]))
from support import KNIGHT_MDL
from support.archives import put

_MEMBERS = 100_000
_LARGE_BYTES = 400 << 20


def _of_many(path):
    is_flat = path.suffix in (".hak", ".key")
    names = [f"m{n}.mdl" if is_flat else f"progs/{n // 10}/m{n}.mdl" for n in range(_MEMBERS)]
    put(path, dict.fromkeys(names, b"x") | {names[-1]: KNIGHT_MDL.read_bytes()})

    def first(work):
        return milliseconds(lambda: work(oldbones.open_game(path)), _archives._kept.clear)

    row = {
        "Open": first(lambda _: None),
        "With names": first(oldbones.Game.names),
        "With models": first(oldbones.Game.models),
        "With one load": first(lambda game: game.load(names[-1])),
    }
    game = oldbones.open_game(path)
    row["Read 1,000 more"] = milliseconds(lambda: list(map(game.read, names[:1000])))
    _archives._kept.clear()
    return row | {"Peak MB": cost_of(lambda: oldbones.open_game(path)).megabytes}


def _of_large(path):
    put(path, {f"m{n}.tga": os.urandom(1 << 20) * 4 for n in range(_LARGE_BYTES >> 22)})
    document = oldbones.load(KNIGHT_MDL)
    document.to_bytes()
    cost = cost_of(lambda: document.save(path / "knight.mdl"))
    path.unlink()
    return {"Save": cost.ms, "Peak MB": cost.megabytes}


def measure(scratch):
    kinds = ("pak", "pk3", "hak", "key")
    rows = {f"{_MEMBERS:,} members, .{end}": _of_many(scratch / f"many.{end}") for end in kinds}
    return rows | {"One model into a .pak of 400 MB": _of_large(scratch / "large.pak")}
