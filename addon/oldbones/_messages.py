"""Defines a warning: a string that also knows how grave it is, and what it is about."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeVar

from ._errors import Culprit

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
_Warning = TypeVar("_Warning", bound=str)


class Facts(NamedTuple):
    #: Like messages share this, whatever their wording. For a finding it is the check's code.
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
    """Is a warning's text, with fields that spare a script reading it."""

    __module__ = "oldbones"

    facts: Facts

    def __new__(cls, text: str, facts: Facts = Facts()) -> "Message":  # noqa: B008
        message = super().__new__(cls, text)
        message.facts = facts
        return message

    @property
    def code(self) -> str:
        """Names its kind, such as "texture-missing". The text may change, but this stays."""
        return self.facts.code

    @property
    def severity(self) -> Severity:
        """With an "error" the game fails. A "note" only says what was done."""
        return self.facts.severity

    @property
    def culprit(self) -> Culprit | None:
        """Names the node, mesh, material or clip that it is about, if there is a single one."""
        match self.facts.kind:
            case "node" | "mesh" | "material" | "clip" as kind:
                return Culprit(kind, self.facts.name)
        return None

    @property
    def model(self) -> str | None:
        """Names the model that it is about, for a finding and in a file of many models."""
        return self.facts.model or None

    @property
    def unlisted(self) -> int:
        """Counts the further warnings like it that the list leaves out."""
        return self.facts.unlisted


def facts_of(warning: str) -> Facts:
    """Returns what is known of any warning. A plain string is like no other."""
    return warning.facts if isinstance(warning, Message) else Facts(warning)


def as_messages(warnings: Iterable[str]) -> list[Message]:
    """Returns the extension's warnings, some of which are plain strings, as messages."""
    return [Message(each, facts_of(each)) for each in warnings]


def coded(code: str, text: str) -> Message:
    """Returns a warning without a culprit. docs/warnings.md lists the codes."""
    return Message(text, Facts(code))


def noted(code: str, text: str) -> Message:
    """Returns a message that only says what was done."""
    return Message(text, Facts(code, severity="note"))


def about_part(code: str, kind: str, name: str, text: str) -> Message:
    """Returns a warning that has a culprit."""
    return Message(text, Facts(code, kind, name))


def from_file(name: str, warning: str) -> Message:
    """Returns a warning of another file than the one that is saved, so with no culprit in that."""
    facts = facts_of(warning)._replace(kind="model", name="", position=-1, is_finding=False)
    return Message(f"{name}: {warning}", facts)


def errors_first(warnings: Iterable[_Warning]) -> list[_Warning]:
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
