"""Defines the exceptions that oldbones raises, one for each kind of error."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

_LISTED = 6


class Culprit(NamedTuple):
    """Names the part of a model that an error is about."""

    kind: Literal["node", "mesh", "material", "clip"]
    name: str


class Error(Exception):
    """This is the base of every exception that oldbones raises."""

    __module__ = "oldbones"

    def __init__(
        self, message: str = "", *, culprit: Culprit | None = None, subject: object = None
    ) -> None:
        """Makes an error that reads "subject: message", or only the message without a subject."""
        super().__init__(message if subject is None else f"{subject}: {message}")
        #: This is the part that is at fault, if a single one is.
        self.culprit = culprit
        #: This is what the text starts with, most often a file's path, or None.
        self.subject = None if subject is None else str(subject)
        #: This is the text without its subject.
        self.reason = message

    def _name_subject(self, subject: object) -> None:
        if self.subject != str(subject):
            self.subject, self.reason = str(subject), str(self)
            self.args = (f"{subject}: {self.reason}",)


class UnknownFormatError(Error):
    """The file is of a kind or version that oldbones does not read."""

    __module__ = "oldbones"


class DamagedError(Error):
    """The data breaks the rules of its own format, for example because it is cut short."""

    __module__ = "oldbones"


class LimitError(Error):
    """The data passes one of the limits with which oldbones guards memory and time."""

    __module__ = "oldbones"


class CantHoldError(Error):
    """The target format has no way to store the model."""

    __module__ = "oldbones"


class OutOfMemoryError(Error):
    """The system refused more memory."""

    __module__ = "oldbones"


class ArgumentError(Error, ValueError):
    """The caller passed an argument that makes no sense."""

    __module__ = "oldbones"


class FileError(Error, OSError):
    """A file can't be read or written. The message always names it."""


class ConflictError(FileError):
    """Both the file and the model that is saved into it have changed the same parts."""

    def __init__(self, path: object, parts: list[str]) -> None:
        more = f", and {len(parts) - _LISTED} more" if len(parts) > _LISTED else ""
        self.parts = parts
        listed = ", ".join(parts[:_LISTED])
        super().__init__(
            f"it was changed elsewhere, where you changed it too: {listed}{more}", subject=path
        )


class MissingError(Error, KeyError, IndexError):
    """No model or clip has the name or position that was asked for."""

    def __str__(self) -> str:
        return str(self.args[0])


@contextmanager
def about(subject: object, culprit: Culprit | None = None) -> Iterator[None]:
    """Puts a subject, such as a file's path, before the message of any error from within.

    One of our errors keeps its class and its culprit, and gets `culprit` if it has none. An error
    of the system becomes one of ours.
    """
    try:
        yield
    except Error as error:
        error.culprit = error.culprit or culprit
        if not isinstance(error, FileError | MissingError):
            error._name_subject(subject)
        raise
    except OSError as error:
        raise FileError(error.strerror or str(error), culprit=culprit, subject=subject) from error
    except MemoryError:
        raise OutOfMemoryError("out of memory", culprit=culprit, subject=subject) from None


@contextmanager
def validating_arguments() -> Iterator[None]:
    """Raises an `ArgumentError` for any failure that the arguments of a call have caused.

    That includes passing a limit, as a frame rate of a billion does.
    """
    try:
        yield
    except (ArgumentError, OutOfMemoryError):
        raise
    except Error as error:
        raise ArgumentError(str(error), culprit=error.culprit) from None
    except (TypeError, ValueError) as error:
        raise ArgumentError(str(error)) from None


def printable(text: str) -> str:
    """Returns text from a file with a question mark for each character that could break a line."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
