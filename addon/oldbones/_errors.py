"""Errors that are also the built-in kind that a caller would expect."""

from collections.abc import Iterator
from contextlib import contextmanager

from ._core import Error

_LISTED = 6


class ArgumentError(Error, ValueError):
    pass


class FileError(Error, OSError):
    pass


class ConflictError(FileError):
    """Both the file and the model that is saved into it have changed these parts."""

    def __init__(self, path: object, parts: list[str]) -> None:
        more = f", and {len(parts) - _LISTED} more" if len(parts) > _LISTED else ""
        self.parts = parts
        listed = ", ".join(parts[:_LISTED])
        super().__init__(
            f"{path}: it was changed elsewhere, where you changed it too: {listed}{more}"
        )


class MissingError(Error, KeyError, IndexError):
    def __str__(self) -> str:
        return str(self.args[0])


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Names a file in the errors of the core and of the system."""
    try:
        yield
    except (ArgumentError, FileError, MissingError):
        raise
    except Error as error:
        raise Error(f"{subject}: {error}") from None
    except OSError as error:
        raise FileError(f"{subject}: {error.strerror or error}") from error
    except MemoryError:
        raise Error(f"{subject}: out of memory") from None


@contextmanager
def checking_arguments(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except (Error, TypeError, ValueError) as error:
        raise ArgumentError(f"{prefix}{error}") from None


def printable(text: str) -> str:
    """A name from a file, made safe for one line of output."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
