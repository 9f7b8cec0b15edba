"""Spells what scripts can use as lines of text. The lists hold those that the manual shows."""

import argparse

from support import ROOT


def flags_of(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from flags_of(command)
        elif not isinstance(action, argparse._HelpAction):
            for flag in action.option_strings or [action.metavar]:
                takes = {None: 1}.get(action.nargs, action.nargs)
                default = "all cores" if flag == "--jobs" else repr(action.default)
                need = "required" if action.required else f"default {default}"
                yield f"{parser.prog} {flag} takes {takes}, {need}"
                yield from (f"{parser.prog} {flag} {choice}" for choice in action.choices or ())


def lost_from(name, present):
    frozen = (ROOT / "tests" / "data" / name).read_text("utf-8").splitlines()
    assert frozen
    return sorted(set(frozen) - set(present))
