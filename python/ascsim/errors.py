"""Findings as records, and the exceptions that carry them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Note:
    message: str
    file: str | None
    line: int | None
    column: int | None


@dataclass(frozen=True)
class Finding:
    """Has the fields of the JSON report, and `text`, which is what the command would print."""

    kind: str
    severity: str
    message: str
    file: str | None
    line: int | None
    column: int | None
    notes: tuple[Note, ...]
    kernel: str | None
    core: Mapping[str, Any] | None
    cores: int
    count: int
    suppressed: bool
    text: str

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Finding":
        values = {field.name: record[field.name] for field in fields(cls)}
        values["notes"] = tuple(Note(**note) for note in record["notes"])
        return cls(**values)

    def __str__(self) -> str:
        return self.text.rstrip("\n")


class Error(Exception):
    """`findings` has all that the call found. `outputs` has an operator's, if its kernel ran to its end."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)
        self.outputs: dict[str, Any] = {}


class UsageError(Error, ValueError):
    """A wrong name, shape, type, attribute or option, or a machine that cannot build."""


class CompileError(Error):
    """The source does not compile. The message is the compiler's."""


class UnsupportedError(Error):
    """The code uses something that ascsim lacks. This is no verdict on it."""


class FindingsError(Error):
    """An error was found in the kernel, its tiling function or its outputs."""


class TimeLimitError(FindingsError):
    """The kernel or a host function ran out of time."""


class RefusedError(FindingsError):
    """One of the operator's host functions returned a failure, which is how it declines a call."""


class CrashError(Error):
    """The process that ran the code ended, as when the system is out of memory. The next call starts another."""


class FindingWarning(UserWarning):
    """A finding that the chip tolerates. Its one argument is the `Finding`."""
