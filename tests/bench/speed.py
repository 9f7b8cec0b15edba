"""Races oldbones, its floors and its peers, for one row of the table of speed."""

import sys
from contextlib import contextmanager
from typing import NamedTuple

import peers
import scenes
from measuring import Effort, race
from tables import figure

OURS, FLOOR, CURVES = "oldbones", "Floor", "F-curves"


@contextmanager
def as_floor(set_up):
    """Is a contender of the bare calls that `set_up` returns."""
    work = set_up()
    with scenes.without_our_handlers():
        yield work


class Field(NamedTuple):
    """Holds the peers that take part, and how long each row may take."""

    peers: list
    effort: Effort

    def row(self, title, contenders, format="", entry=None):
        """`entry` takes a peer's `Runner`, and returns its contender or None."""
        runners = [peers.Runner(p, self.effort.patience) for p in self.peers if p.format == format]
        rivals = {each.peer.name: each for each in runners if entry(each)}
        result = race(contenders | {name: entry(r) for name, r in rivals.items()}, self.effort)
        for name, reason in result.left_out.items():
            print(f"{title}: {name} is left out: {reason}", file=sys.stderr)
        ms = {name: cost.ms for name, cost in result.best.items()}
        row = {"Work": title, OURS: ms[OURS]}
        for name, head in ((FLOOR, "Times the floor"), (CURVES, "Times the F-curves")):
            row |= {name: ms.get(name), head: ms[OURS] / ms[name] if name in ms else None}
        row |= dict.fromkeys(("Peer", "Which", "Times as fast")) | {"Runs": result.runs}
        if name := min(ms.keys() & rivals.keys(), key=ms.get, default=None):
            over = "over " * rivals[name].is_stopped
            row["Peer"], row["Which"] = over + figure(ms[name]), name
            row["Times as fast"] = over + figure(ms[name] / ms[OURS])
        return row
