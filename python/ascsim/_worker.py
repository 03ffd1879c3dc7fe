"""What operators and kernels share: a worker process that is started again when it has ended."""

import os
import re
import threading
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from . import _session
from ._arrays import Bytes
from .errors import (
    CompileError,
    CrashError,
    Error,
    Finding,
    FindingsError,
    FindingWarning,
    RefusedError,
    TimeLimitError,
    UnsupportedError,
    UsageError,
)

Reply = dict[str, Any]
Self = TypeVar("Self", bound="Loaded")

ROOT = Path(os.path.normpath(Path(_session.__file__).parent / _session.ROOT))
ERRORS = {1: CompileError, 2: UsageError, 66: FindingsError, 69: UnsupportedError, 124: TimeLimitError}


def option_text(key: str, value: object) -> str:
    if key in {"suppress", "profile"}:
        value = Path(str(value)).absolute()
    text = str(int(value) if isinstance(value, bool | np.bool_) else value)
    return f"{key}={text}" if re.fullmatch(r"[\w./-]+", text) else "{}='{}'".format(key, text.replace("'", "''"))


def findings_of(reply: Reply) -> tuple[Finding, ...]:
    return tuple(Finding.from_record(record) for record in reply.get("findings", ()))


def error_of(reply: Reply) -> Error | None:
    if reply["status"] == 0 and not reply.get("unfinished"):
        return None
    findings = findings_of(reply)
    lines = [str(finding) for finding in findings if not finding.suppressed]
    if reply["status"] == 0:
        return FindingsError("\n".join([*lines, "a finding that is suppressed has stopped the call"]), findings)
    lines += [reply["error"].rstrip("\n")] if "error" in reply else []
    lines += [f"note: {note}" for note in reply.get("notes", ())]
    kind = CrashError if "findings" not in reply else ERRORS.get(reply["status"], CompileError)
    return (RefusedError if reply.get("refused") else kind)("\n".join(lines), findings)


def warn_of(reply: Reply, stacklevel: int) -> None:
    for finding in findings_of(reply):
        if not finding.suppressed:
            warnings.warn(FindingWarning(finding), stacklevel=stacklevel + 1)
    for note in reply.get("notes", ()):
        warnings.warn(f"{note}; `shapes` gives another", stacklevel=stacklevel + 1)


class Loaded:
    """Code that has been built. Any thread may call it; calls take turns. A pickled copy builds it again."""

    _action: str

    def __init__(
        self,
        path: str | os.PathLike[str],
        name: str | None = None,
        *,
        chip: str | None = None,
        flags: Sequence[str] = (),
        **options: object,
    ) -> None:
        """`chip` is an architecture or a model, `flags` are the compiler's, and `options` those of ASCSIM_OPTIONS."""
        if isinstance(flags, str):
            raise UsageError("flags is a list, with one string for each")
        if "report" in options:
            raise UsageError("there is no report from Python; each call gives its findings as records")
        self.path = Path(path).absolute()
        self._opening: Reply = {
            "do": self._action,
            "collect": True,
            "path": str(self.path),
            "name": name or "",
            "folder": os.getcwd(),
            "flags": [*map(str, flags), *([f"--npu-soc={chip}"] if chip else [])],
        }
        stated = [option_text(key, value) for key, value in options.items() if value is not None]
        self._options = ":".join(filter(None, [os.environ.get("ASCSIM_OPTIONS"), *stated]))
        self._forget_worker()
        self._description = self._open()
        warn_of(self._description, 2)
        self.name: str = self._description["name"]
        self.chip: str = self._description["chip"]

    def _forget_worker(self) -> None:
        self._session: _session.Session | None = None
        self._lock = threading.RLock()
        self._process = os.getpid()

    def _open(self) -> Reply:
        try:
            self._session = _session.Session(ROOT, self._options)
        except ValueError as error:
            raise UsageError(str(error)) from None
        reply, _ = self._exchange(self._session, self._opening, [])
        if error_found := error_of(reply):
            self.close()
            raise error_found
        return reply

    def _exchange(self, session: _session.Session, request: Reply, blobs: list[Bytes]) -> tuple[Reply, list[Bytes]]:
        try:
            reply, results = session.ask(request, blobs)
        except BaseException:  # as Ctrl-C: the worker is in the middle of something
            self.close()
            raise
        if reply.get("ended"):
            self.close()
        return reply, results

    def _ask(self, request: Reply, blobs: list[Bytes]) -> tuple[Reply, list[Bytes]]:
        if self._process != os.getpid():
            self._forget_worker()
        with self._lock:
            if self._session is None:
                self._open()
            assert self._session is not None
            return self._exchange(self._session, {"do": "call"} | request, blobs)

    def close(self) -> None:
        """Ends the worker process. A later call starts another."""
        with self._lock:
            if self._session is not None:
                self._session.kill()
            self._session = None

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_session": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._forget_worker()

    def __repr__(self) -> str:
        return f"<ascsim.{type(self).__name__} {self.name} on {self.chip}, from {self.path}>"
