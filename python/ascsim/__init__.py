"""Runs Ascend C operators and kernels on NumPy arrays or PyTorch tensors, on this machine's CPU."""

import os
from collections.abc import Sequence
from pathlib import Path

from .errors import (
    CompileError,
    CrashError,
    Error,
    Finding,
    FindingsError,
    FindingWarning,
    Note,
    RefusedError,
    TimeLimitError,
    UnsupportedError,
    UsageError,
)
from .kernels import Kernel
from .operators import Operator, Result

__all__ = [
    "CompileError",
    "CrashError",
    "Error",
    "Finding",
    "FindingWarning",
    "FindingsError",
    "Kernel",
    "Note",
    "Operator",
    "RefusedError",
    "Result",
    "TimeLimitError",
    "UnsupportedError",
    "UsageError",
    "load",
]


def load(
    path: str | os.PathLike[str],
    name: str | None = None,
    *,
    chip: str | None = None,
    flags: Sequence[str] = (),
    **options: object,
) -> Operator | Kernel:
    """An `Operator` for a folder, and a `Kernel` for a source file."""
    if not Path(path).exists():
        raise UsageError(f"there is no folder or file {os.fspath(path)}")
    kind = Operator if Path(path).is_dir() else Kernel
    return kind(path, name, chip=chip, flags=flags, **options)
