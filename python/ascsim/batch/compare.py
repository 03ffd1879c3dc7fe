"""Compares what a kernel or a program wrote with what is expected, by the rule that holds for an operator's outputs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

USUAL = {"float64": 1e-4, "float32": 1e-4, "complex64": 1e-4, "float16": 1e-3, "bfloat16": 8e-3}
WORST_SHOWN = 5


def differences(
    name: str, got: NDArray[Any], wanted: NDArray[Any], rtol: float | None, atol: float | None
) -> list[str]:
    """The lines of a message, or none if they agree."""
    if got.shape != np.shape(wanted):
        return [f"output {name} has the shape {list(got.shape)}, and {list(np.shape(wanted))} is expected"]
    rtol, atol = (USUAL.get(got.dtype.name, 0) if limit is None else limit for limit in (rtol, atol))
    ours, theirs = _wide(got), _wide(wanted)
    with np.errstate(all="ignore"):
        close = np.isclose(ours, theirs, rtol, atol, equal_nan=True)
        if (infinite := np.isinf(ours)).any():  # a wider expected value may round to that infinity
            close |= infinite & (ours == _wide(wanted.astype(got.dtype)))
        misses = np.flatnonzero(~close)
        distances = np.nan_to_num(np.abs(ours[misses] - theirs[misses]), nan=np.inf)
    if misses.size == 0:
        return []
    lines = [f"{misses.size} of the {got.size} elements of output {name} are not as expected"]
    for index in misses[np.argsort(-distances, kind="stable")[:WORST_SHOWN]]:
        place = [int(i) for i in np.unravel_index(index, got.shape)]
        lines.append(f"{name}{place} is {got[tuple(place)]!s}, and {wanted[tuple(place)]!s} is expected")
    return [*lines, f"an element may differ by {atol} plus {rtol} times the expected value"]


def _wide(array: NDArray[Any]) -> NDArray[Any]:
    """Flat, in a type that holds each value exactly."""
    wide = np.longdouble if array.dtype.name.endswith("int64") else np.complex128 if array.dtype.kind == "c" else float
    return array.astype(wide).reshape(-1)
