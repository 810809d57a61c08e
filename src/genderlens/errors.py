"""Failures that are reported as one message, without a traceback."""

from pathlib import Path


class GenderlensError(Exception):
    """The message of such a failure says all that the user needs."""

    exit_status = 1


class InputError(GenderlensError):
    """A file or a setting is wrong, and the user can mend it."""

    exit_status = 2

    def __init__(self, message: str, *, file: str | Path | None = None, line: int | None = None) -> None:
        if file is not None:
            message = f"{file}: {message}" if line is None else f"{file}, line {line}: {message}"
        super().__init__(message)


class UnavailableError(InputError):
    """A dataset is neither in the mirror nor at its address."""


class InputWarning(UserWarning):
    """The run goes on, but the user should know how a file was got or read, or a setting applied."""
