"""Defines the exceptions that oldbones raises, one for each kind of error."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

_LISTED = 6


class Culprit(NamedTuple):
    """Names the part of a model that an error or a warning is about."""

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
        #: This is the file that was being read or written, if any.
        self.path = subject if isinstance(subject, Path) else None
        #: This is what the text starts with, most often a file's path, or None.
        self.subject = None if subject is None else str(subject)
        #: This is the text without its subject.
        self.reason = message

    def __str__(self) -> str:
        # A `KeyError` would put quotes around it, and an `OSError` its number before it.
        return str(self.args[0])

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets it reach another process with all of its fields."""
        slots = ("errno", "strerror", "filename") if isinstance(self, OSError) else ()
        fields = {name: getattr(self, name) for name in ("args", *slots)}
        return _blank, (type(self),), vars(self) | fields

    def _name_subject(self, subject: object) -> None:
        if self.path is None and isinstance(subject, Path):
            self.path = subject
        if self.subject != str(subject):
            self.subject, self.reason = str(subject), str(self)
            self.args = (f"{subject}: {self.reason}",)


def _blank(kind: type[Error]) -> Error:
    return kind.__new__(kind)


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


class OverwriteError(Error):
    """A save would replace a file that it was not asked to, so nothing is written."""

    __module__ = "oldbones"


class FileError(Error, OSError):
    """A file can't be read or written. The message always names it, and `errno` tells why."""

    __module__ = "oldbones"


class MissingFileError(FileError, FileNotFoundError):
    """A file does not exist, or the folder that it is to be written into."""

    __module__ = "oldbones"


class AccessError(FileError, PermissionError):
    """The system does not allow a file to be read or written."""

    __module__ = "oldbones"


def file_error(number: int | None, reason: str, subject: object = None) -> FileError:
    """Returns the error of the class that goes with an `errno`."""
    kinds = {errno.ENOENT: MissingFileError, errno.EACCES: AccessError, errno.EPERM: AccessError}
    error = kinds.get(number or 0, FileError)(reason, subject=subject)
    error.errno, error.strerror, error.filename = number, reason, error.subject
    return error


class ConflictError(FileError):
    """Both the file and the model that is saved into it have changed the same parts."""

    __module__ = "oldbones"

    def __init__(self, path: object, parts: list[str]) -> None:
        more = f", and {len(parts) - _LISTED} more" if len(parts) > _LISTED else ""
        #: These describe the parts that both have changed.
        self.parts = parts
        listed = ", ".join(parts[:_LISTED])
        super().__init__(
            f"it was changed elsewhere, where you changed it too: {listed}{more}", subject=path
        )


class MissingError(Error, KeyError, IndexError):
    """No model or part has the name or position that was asked for."""

    __module__ = "oldbones"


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
        ours = file_error(error.errno, error.strerror or str(error), subject)
        ours.culprit = culprit
        raise ours from error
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
        ours = ArgumentError(str(error), culprit=error.culprit)
        ours.path = error.path
        raise ours from None
    except (TypeError, ValueError) as error:
        raise ArgumentError(str(error)) from None


def printable(text: str) -> str:
    """Returns text from a file with a question mark for each character that could break a line."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else "?" for letter in text)
