"""Tries an operator against a reference at the sizes where kernels break, and shrinks a failure."""

import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._arrays import plain
from ._boundaries import MOST_ROWS
from ._cases import Case, Recipe, Shape
from ._reproduce import save_call
from .errors import Error, FindingWarning, RefusedError, UsageError
from .operators import Operator

try:
    from ._search import Outcome, Search
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("ascsim.sweeps needs Hypothesis: pip install hypothesis", name=missing.name) from missing

__all__ = ["Case", "RefusalWarning", "Summary", "SweepError", "sweep"]


@dataclass(frozen=True)
class Summary:
    passed: tuple[Case, ...]
    refused: tuple[Case, ...]  # only with `allow_refusals`


class SweepError(Error, AssertionError):
    """The smallest failing `case`, its `error`, and the `command` that repeats it on the files in `folder`."""

    case: Case
    error: Error
    command: str
    folder: Path


class RefusalWarning(UserWarning):
    """Some cases were not run, since the operator refuses them."""


def sweep(
    operator: Operator,
    reference: Callable[..., Any],
    *,
    shapes: str | Mapping[str, Shape | Sequence[Shape]] = "n",
    attributes: Mapping[str, Any] | None = None,
    dtypes: Sequence[Any] | None = None,
    sizes: Mapping[str, Iterable[int]] | None = None,
    values: Mapping[str, Callable[..., Any]] | None = None,
    tiles: Sequence[int] = (),
    without: Sequence[str] = (),
    rtol: float | None = None,
    atol: float | None = None,
    allow_refusals: bool = False,
    max_elements: int = 2**22,
    examples: int = 100,
    seed: int = 0,
    folder: str | os.PathLike[str] | None = None,
) -> Summary:
    """Raises `SweepError` for a wrong value, a finding, a timeout, a crash, or a shape that the operator refuses.

    `reference` takes the inputs in order and the attributes by name. `shapes` names the dimensions, as "m n" for all
    inputs or {"x": "m n", "bias": "n"}, and `sizes` limits them, as {"n": range(8, 4097, 8)}. An attribute is a value,
    a function of the dimensions or a Hypothesis strategy. docs/sweeps.md has the rest.
    """
    __tracebackhide__ = True  # for pytest
    if not isinstance(operator, Operator):
        raise UsageError(f"a sweep takes the Operator that ascsim.load gives for a folder, and is given {operator!r}")
    _whole_numbers("examples and seed", [examples, seed], 0)
    _whole_numbers("tiles and max_elements", [*tiles, max_elements], 1)
    if max(tiles, default=0) >= max_elements:
        raise UsageError(f"a tile has {max(tiles)} elements, so max_elements must be more than that")
    if isinstance(shapes, str):
        required = [name for name in operator.inputs if not operator._is(name, "optional")]
        shapes = {name: [shapes] * 2 if operator._is(name, "list") else shapes for name in required}
    recipe = Recipe(operator, reference, shapes, values or {}, without, rtol, atol, seed)
    axes = _axes(recipe, sizes or {}, max_elements)
    attributes = operator._by_name(attributes, "attributes", operator.attributes)
    combinations = recipe.combinations(dtypes)
    search = Search(recipe, axes, combinations, attributes, tiles, max_elements, allow_refusals)
    if not search.fits((0,) * len(axes)):
        raise UsageError(f"the smallest case has a tensor of more than max_elements, which is {max_elements}")

    if failure := search.first_failure(examples):
        advice = "`sizes` says which sizes it is meant to take, and `allow_refusals` lets it decline"
        raise _error(recipe, search.shrink(failure), folder, advice)
    outcomes = sorted(search.outcomes.values(), key=lambda outcome: recipe.elements(outcome.case.sizes))
    for combination in combinations:
        tried = [outcome for outcome in outcomes if outcome.case.dtypes == combination]
        if all(outcome.error for outcome in tried):
            raise _error(recipe, tried[0], folder, f"it refuses all {len(tried)} cases in these types")
    return _summary(operator, outcomes)


def _whole_numbers(what: str, numbers: Iterable[Any], least: int) -> list[int]:
    numbers = plain(list(numbers))
    for number in numbers:
        if not isinstance(number, int) or number < least:
            raise UsageError(f"{what} must be whole numbers of {least} or more, and one is {number!r}")
    return list(numbers)


def _axes(recipe: Recipe, sizes: Mapping[str, Iterable[int]], max_elements: int) -> list[Sequence[int]]:
    """The sizes of each dimension, in order."""
    axes: dict[str, Sequence[int]] = {
        name: range(1, (max_elements if inner else MOST_ROWS) + 1)
        for name, inner in zip(recipe.dimensions, recipe.inner, strict=True)
    }
    for name, given in sizes.items():
        if name not in axes:
            raise UsageError(f"sizes has '{name}', and the shapes have {', '.join(axes)}")
        if not isinstance(given, Iterable):
            raise UsageError(f"the sizes of {name} are {given!r}, and must be a range or a list")
        if isinstance(given, range) and given.step > 0 and given.start >= 0:
            axes[name] = given
        else:
            axes[name] = sorted(set(_whole_numbers(f"the sizes of {name}", given, 0)))
        if not axes[name]:
            raise UsageError(f"sizes has none for {name}")
    return list(axes.values())


def _error(recipe: Recipe, outcome: Outcome, parent: str | os.PathLike[str] | None, about_refusal: str) -> SweepError:
    assert outcome.error is not None
    if parent is not None:
        os.makedirs(parent, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="ascsim-sweep-", dir=parent)).absolute()
    command = save_call(recipe.operator, recipe.call(outcome.case), folder)
    refused = isinstance(outcome.error, RefusedError)
    lines = [f"{recipe.operator.name} {'refuses' if refused else 'fails at'} {outcome.case}", str(outcome.error)]
    lines += [f"note: {about_refusal}"] if refused else []
    error = SweepError("\n".join([*lines, "To reproduce it:", command]), outcome.error.findings)
    error.case, error.error, error.command, error.folder = outcome.case, outcome.error, command, folder
    return error


def _summary(operator: Operator, outcomes: Sequence[Outcome]) -> Summary:
    """Warns once of each line, as its smallest case found it, and once of all refusals."""
    found = {(each.kind, each.file, each.line): each for outcome in reversed(outcomes) for each in outcome.warnings}
    for finding in found.values():
        warnings.warn(FindingWarning(finding), stacklevel=3)
    refused = tuple(outcome.case for outcome in outcomes if outcome.error)
    if refused:
        message = f"{operator.name} refuses {len(refused)} of {len(outcomes)} cases; the smallest is {refused[0]}"
        warnings.warn(RefusalWarning(message), stacklevel=3)
    return Summary(tuple(outcome.case for outcome in outcomes if not outcome.error), refused)
