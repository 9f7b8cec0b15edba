"""Defines a warning: a string that also knows how grave it is, and what it is about."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Facts(NamedTuple):
    #: Like messages share this. For a finding it is the check's code.
    code: str = ""
    #: The culprit is the "model", "node", "mesh", "material", "clip" or "object" of this name.
    kind: str = "model"
    name: str = ""
    #: With an error the game fails. A note only says what was done.
    severity: Severity = "warning"
    #: This is the culprit's place among the written file's parts of its kind, if that is known.
    position: int = -1
    #: This names the file's model that has the culprit, if that is known.
    model: str = ""
    is_finding: bool = False
    #: The file had this before it was edited.
    is_old: bool = False
    #: So many more of its kind were only counted.
    unlisted: int = 0


class Message(str):
    """Is a warning's text to all who don't ask for its `facts`."""

    facts: Facts

    def __new__(cls, text: str, facts: Facts = Facts()) -> "Message":  # noqa: B008
        message = super().__new__(cls, text)
        message.facts = facts
        return message


def facts_of(warning: str) -> Facts:
    """Returns what is known of any warning. A plain string is like no other."""
    return warning.facts if isinstance(warning, Message) else Facts(warning)


def about_part(code: str, kind: str, name: str, text: str) -> Message:
    """Returns a warning that has a culprit."""
    return Message(text, Facts(code, kind, name))


def from_file(name: str, warning: str) -> Message:
    """Returns a warning of another file than the one that is saved, so with no culprit in that."""
    facts = facts_of(warning)._replace(kind="model", name="", position=-1, is_finding=False)
    return Message(f"{name}: {warning}", facts)


def errors_first(warnings: Iterable[str]) -> list[str]:
    """Returns each warning once, and otherwise keeps their order."""
    return sorted(dict.fromkeys(warnings), key=lambda each: facts_of(each).severity != "error")


def from_core(
    text: str,
    code: str,
    severity: Severity,
    is_finding: int,
    is_old: int,
    unlisted: int,
    kind: str,
    name: str,
    position: int,
    model: str,
) -> Message:
    """Makes a message of what `csrc/python/call.c` hands over."""
    facts = Facts(
        code, kind, name, severity, position, model, bool(is_finding), bool(is_old), unlisted
    )
    return Message(f"{text} (and {unlisted} more like it)" if unlisted else text, facts)
