"""Declares the options of `retarget`, which are the same with Blender as without it."""

from pathlib import Path

from ._arguments import Command

#: These are in the order of the core's ObTravelChoice.
TRAVELS = ("game", "keys", "none")
#: These explain --model and --clips.
RETARGETED_PICKS = (
    "the model that gets the clips, if its file has several",
    "only these of the source's clips: names, or patterns such as 'walk*'",
)


def add_source_model(command: Command) -> None:
    text = "the source's model, if its file has several"
    command.add_argument("--from-model", metavar="NAME", help=text)


def add_retargeting(command: Command) -> None:
    add = command.add_argument
    text = "take the clips of these files"
    add(
        "--from",
        dest="sources",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help=text,
    )
    add_source_model(command)
    add("--name", help="the new clip's name")
    add("--replace", action="store_true", help="let the clip of that name take the motion")
    add("--match", type=Path, metavar="FILE", help="a match of the bones, as JSON")
    text = "leave the travel to the game, keep it in the keys, or drop it"
    add("--travel", choices=TRAVELS, default=TRAVELS[0], help=text)
