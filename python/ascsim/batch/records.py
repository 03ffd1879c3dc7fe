"""What a batch says of a case, and of all its cases."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain
from pathlib import Path
from typing import Any

# Control characters but tab and line feed, and all else that XML cannot hold.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
DEEPEST = 64  # levels of JSON; whatever walks a value does so by recursion


class Verdict(str, Enum):
    PASS = "pass"
    COMPILE_ERROR = "compile-error"
    WRONG_RESULT = "wrong-result"
    FINDING = "finding"
    UNSUPPORTED = "unsupported"
    TIMEOUT = "timeout"
    CRASH = "crash"
    NOT_JUDGED = "not-judged"  # the fault is the manifest's, the reference's or the machine's

    def __str__(self) -> str:
        return self.value

    @property
    def blames_the_code(self) -> bool:
        return self not in (Verdict.PASS, Verdict.UNSUPPORTED, Verdict.NOT_JUDGED)


@dataclass
class Record:
    """One line of the results file."""

    id: str = field(default="", kw_only=True)
    line: int = field(default=0, kw_only=True)  # of the manifest
    verdict: Verdict
    message: str = ""
    limit: str | None = None  # "time" or "memory", if the batch ended the case
    findings: list[dict[str, Any]] = field(default_factory=list)
    output: str = ""
    seconds: float = 0
    fingerprint: str = ""

    @property
    def headline(self) -> str:
        """The message's first error, or else its first line."""
        lines = self.message.split("\n")
        return next((line for line in lines if " error: " in line), lines[0])


@dataclass
class Summary:
    results: Path
    total: int
    counts: Counter[Verdict] = field(default_factory=Counter)
    resumed: int = 0  # how many of those an earlier run judged

    @property
    def status(self) -> int:
        """The command's exit status."""
        if any(verdict.blames_the_code for verdict in +self.counts):
            return 66
        return 2 if self.counts[Verdict.NOT_JUDGED] else 69 if self.counts[Verdict.UNSUPPORTED] else 0

    def __str__(self) -> str:
        return ", ".join(f"{self.counts[verdict]} {verdict}" for verdict in Verdict if self.counts[verdict])


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def load_line(line: str | bytes, **options: Any) -> Any:
    """A line of a manifest or of results. Raises `ValueError`."""
    try:
        level = [value := json.loads(line, **options)]
        for _ in range(DEEPEST + 1):
            nested = [
                each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)
            ]
            if not nested:
                return value
            level = list(chain.from_iterable(nested))
    except RecursionError:
        pass
    raise ValueError(f"the line is nested too deeply: the limit is {DEEPEST} levels")


class Excerpt:
    """Keeps the start and the end of a stream of any length."""

    HALF = 8192

    def __init__(self, data: bytes = b"") -> None:
        self._kept = bytearray()
        self._dropped = 0
        self.add(data)

    def add(self, data: bytes) -> None:
        self._kept += data
        self._dropped += max(0, len(self._kept) - 2 * self.HALF)
        del self._kept[self.HALF : -self.HALF]

    def __str__(self) -> str:
        gap = f"\n[{self._dropped} bytes left out]\n" if self._dropped else ""
        return (self._kept[: self.HALF] + gap.encode() + self._kept[self.HALF :]).decode(errors="backslashreplace")
