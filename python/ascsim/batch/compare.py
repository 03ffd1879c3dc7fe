"""Compares what a kernel or a program wrote with what is expected, through the code that judges operators."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _session
from .._arrays import Bytes, to_bytes


def differences(
    name: str, got: NDArray[Any], wanted: NDArray[Any], rtol: float | None, atol: float | None
) -> list[str]:
    """The lines of a message, or none if they agree."""
    if got.shape != np.shape(wanted):
        return [f"output {name} has the shape {list(got.shape)}, and {list(np.shape(wanted))} is expected"]
    parts = 2 if "c" in (got.dtype.kind, wanted.dtype.kind) else 1
    found = _session.compare(*_numbers(got, parts), *_numbers(wanted, parts), got.size, parts, rtol, atol)
    if found["count"] == 0:
        return []
    lines = [f"{found['count']} of the {got.size} elements of output {name} are not as expected"]
    for index in dict.fromkeys(found["worst"]):
        place = [int(i) for i in np.unravel_index(index, got.shape)]
        lines.append(f"{name}{place} is {got[tuple(place)]!s}, and {wanted[tuple(place)]!s} is expected")
    return [*lines, f"an element may differ by {found['atol']} plus {found['rtol']} times the expected value"]


def _numbers(array: NDArray[Any], parts: int) -> tuple[Bytes, str]:
    """Real numbers, in a type that a device has, and its name."""
    if parts == 2:
        array = np.stack([array.real, array.imag], axis=-1)
    if not _session.has_type(array.dtype.name):
        array = array.astype(float)
    return to_bytes(array), array.dtype.name
