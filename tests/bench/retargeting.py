"""Times retargeting and mirroring a clip of ten seconds."""

import sys
from functools import partial
from pathlib import Path

from measuring import milliseconds

import oldbones
from oldbones import _parts
from oldbones._retargeted_clips import rig_of
from oldbones._retargeting import Match

sys.path.append(str(Path(__file__).parents[1]))
from support import SAMPLES, rigs, walkers


def _with_fingers(seconds):
    """Returns a rig of 67 bones that are all keyed, as a download from Mixamo is."""
    parts = walkers.parts(naming="mixamo", seed=1, seconds=seconds)
    nodes, tracks = parts.models[0].nodes, parts.models[0].clips[0].tracks
    for hand in [index for index, node in enumerate(nodes) if node.name.endswith("Hand")]:
        fingers = {"Thumb": 4, "Index": 4, "Middle": 5, "Ring": 5, "Pinky": 4}
        for finger, joint in ((name, i) for name, count in fingers.items() for i in range(count)):
            tracks.append(
                rigs.track(
                    tracks[-1].channel, tracks[-1].times, tracks[-1].values, target=len(nodes)
                )
            )
            name, parent = (
                f"{nodes[hand].name}{finger}{joint + 1}",
                len(nodes) - 1 if joint else hand,
            )
            nodes.append(_parts.Node(name=name, parent=parent, translation=(0.02, 0, 0)))
    return rigs.opened(parts).models[0]


def measure():
    source = _with_fingers(10)
    targets = {
        "Tomb Raider's sample": oldbones.load(SAMPLES / "tomb/crypt.wad2").models[0],
        "Neverwinter Nights' sample": oldbones.load(SAMPLES / "nwn/knight.mdl").models[0],
        "another with fingers": _with_fingers(0.1),
    }
    rows = {}
    for title, target in targets.items():
        ours, theirs = rig_of(target), rig_of(source)
        core = milliseconds(lambda a=ours, b=theirs: Match(a, b).retarget(0, "clip", "keys"))
        whole = milliseconds(partial(target.retarget, source.clips[0], travel="keys"))
        name = f"{len(source.nodes)} bones onto {title}, of {len(target.nodes)}"
        rows[name] = {"Matching and the core": core, "The whole call": whole}
    return rows | {
        "Mirroring those bones": {"The whole call": milliseconds(source.clips[0].mirror)}
    }
