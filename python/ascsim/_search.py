"""Finds a failing case of a sweep, at the boundaries or at random, and shrinks it."""

import itertools
import random
import warnings
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import hypothesis
from hypothesis import strategies as st

from ._boundaries import Boundaries, Point, across, moved
from ._cases import Case, Recipe, bits_of
from .errors import CrashError, Error, Finding, FindingsError, RefusedError

T = TypeVar("T")

ATTRIBUTE_DRAWS = 3  # that each boundary is tried with
MOST_SEAMS = 8  # that are looked for in each dimension and combination of types
WINDOW = 64  # sizes below a shrunk failure that are all tried, since tails come and go with a period
SHRINK_DRAWS = 300


@dataclass(frozen=True)
class Trial:
    point: Point
    dtypes: dict[str, str]
    attributes: Mapping[str, Any]  # constants and functions


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    case: Case
    error: Error | None = None
    warnings: tuple[Finding, ...] = ()
    path: tuple[int, bool] | None = None  # the tiling key, and whether there are several blocks


class _Stop(BaseException):
    """Carries an error that is no verdict on a case past Hypothesis, which would shrink it."""


class Search:
    """Runs each case once, and keeps its outcome."""

    def __init__(
        self,
        recipe: Recipe,
        axes: Sequence[Sequence[int]],
        combinations: Sequence[dict[str, str]],
        attributes: Mapping[str, Any],
        tiles: Sequence[int],
        max_elements: int,
        allow_refusals: bool,
    ) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self._recipe, self._axes, self._max_elements = recipe, axes, max_elements
        self._allow_refusals = allow_refusals
        # Not fixed_dictionaries, which shuffles the names, and so would make one case look like several.
        values = [each if isinstance(each, st.SearchStrategy) else st.just(each) for each in attributes.values()]
        self._attributes = st.tuples(*values).map(lambda drawn: dict(zip(attributes, drawn, strict=True)))
        self._types = [
            (dtypes, Boundaries(recipe.operator.chip, set(map(bits_of, dtypes.values())), tiles, recipe.inner))
            for dtypes in combinations
        ]

    def first_failure(self, examples: int) -> Trial | None:
        drawn = self._drawn_attributes()
        trials = [
            Trial(point, dtypes, attributes)
            for dtypes, boundaries in self._types
            for point in boundaries.points(self._axes)
            for attributes in drawn
        ]
        return (
            self._first_of(trials)
            # The search for seams runs cases too, and any of them may have failed.
            or self._first_of([*self._around_seams(drawn), *(each.trial for each in self.outcomes.values())])
            or self._find(self._anywhere(), self._fails, examples, shrink=False)
        )

    def shrink(self, failure: Trial) -> Outcome:
        """Takes turns between Hypothesis and the sizes just below, until neither finds a smaller failure."""
        before = None
        while failure is not before:
            before = failure
            for axis in range(len(self._axes)):
                shrunk = self._find(self._up_to(failure, axis), self._fails, SHRINK_DRAWS) or failure
                failure = min(failure, shrunk, key=self._order)
            below = [
                replace(failure, point=moved(failure.point, axis, smaller))
                for axis, place in enumerate(failure.point)
                for smaller in range(max(place - WINDOW, 0), place)
            ]
            failure = min(failure, self._first_of(below) or failure, key=self._order)
        simpler = self._attributes.map(lambda attributes: replace(failure, attributes=attributes))
        return self.outcome(self._find(simpler, self._fails, WINDOW) or failure)

    def outcome(self, trial: Trial) -> Outcome:
        case = self._recipe.case(self._sizes(trial.point), trial.dtypes, trial.attributes)
        if repr(case) not in self.outcomes:
            self.outcomes[repr(case)] = self._run(trial, case)
        return self.outcomes[repr(case)]

    def _run(self, trial: Trial, case: Case) -> Outcome:
        call = self._recipe.call(case)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)  # the sweep gives each once
                result = self._recipe.operator.run(**vars(call))
        except (FindingsError, CrashError) as error:
            error.outputs = {}  # hundreds of errors are kept, and none may hold on to its arrays
            return Outcome(trial, case, error.with_traceback(None))
        found = tuple(finding for finding in result.findings if not finding.suppressed)
        return Outcome(trial, case, None, found, (result.tiling_key, result.blocks > 1))

    def _fails(self, trial: Trial) -> bool:
        error = self.outcome(trial).error if self.fits(trial.point) else None
        return error is not None and not (self._allow_refusals and isinstance(error, RefusedError))

    def _sizes(self, point: Point) -> dict[str, int]:
        return {
            name: sizes[place] for name, sizes, place in zip(self._recipe.dimensions, self._axes, point, strict=True)
        }

    def fits(self, point: Point) -> bool:
        return self._recipe.elements(self._sizes(point)) <= self._max_elements

    def _order(self, trial: Trial) -> tuple[int, Point]:
        return self._recipe.elements(self._sizes(trial.point)), trial.point

    def _first_of(self, trials: Iterable[Trial]) -> Trial | None:
        return next(filter(self._fails, sorted(trials, key=self._order)), None)

    def _find(
        self, strategy: st.SearchStrategy[T], wanted: Callable[[T], bool], examples: int, shrink: bool = True
    ) -> T | None:
        def guarded(value: T) -> bool:
            try:
                return wanted(value)
            except Exception as error:
                raise _Stop(error) from None

        if examples == 0:
            return None
        settings = hypothesis.settings(
            max_examples=examples,
            phases=[hypothesis.Phase.generate, *([hypothesis.Phase.shrink] if shrink else [])],
            database=None,
            deadline=None,
            derandomize=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        try:
            return hypothesis.find(strategy, guarded, settings=settings, random=random.Random(self._recipe.seed))
        except hypothesis.errors.NoSuchExample:
            return None
        except _Stop as stop:
            error = stop.args[0]
        raise error

    def _drawn_attributes(self) -> list[Mapping[str, Any]]:
        drawn: dict[str, Mapping[str, Any]] = {}

        def collect(attributes: Mapping[str, Any]) -> bool:
            drawn.setdefault(repr(attributes), attributes)
            return False

        self._find(self._attributes, collect, 10 * ATTRIBUTE_DRAWS, shrink=False)
        return list(drawn.values())[:ATTRIBUTE_DRAWS]

    def _around_seams(self, drawn: Sequence[Mapping[str, Any]]) -> Iterator[Trial]:
        """A seam is the last size before the tiling function decides otherwise. It shows a tile that nobody stated."""
        for (dtypes, boundaries), attributes in itertools.product(self._types, drawn):
            origin = Trial((0,) * len(self._axes), dtypes, attributes)
            for axis in range(len(self._axes)):
                for seam in itertools.islice(self._seams(origin, axis, boundaries), MOST_SEAMS):
                    yield from (
                        replace(origin, point=each) for each in across(self._axes, axis, boundaries.of_unit(seam))
                    )

    def _seams(self, origin: Trial, axis: int, boundaries: Boundaries) -> Iterator[int]:
        def differ(*places: int) -> bool:
            trials = [replace(origin, point=moved(origin.point, axis, place)) for place in places]
            return len({self.outcome(trial).path for trial in trials}) > 1

        line = {point[axis] for point in across(self._axes, axis, boundaries.of_axis(axis))}
        for low, high in itertools.pairwise(
            sorted(place for place in line if self.fits(moved(origin.point, axis, place)))
        ):
            if differ(low, high):
                steps = bisect_left(range(low + 1, high), True, key=partial(differ, low))
                yield self._axes[axis][low + steps]

    def _anywhere(self) -> st.SearchStrategy[Trial]:
        def places(sizes: Sequence[int], units: Sequence[int]) -> st.SearchStrategy[int]:
            # As many sizes of each length in bits, or nearly all would be huge.
            spread = st.integers(0, len(sizes).bit_length()).flatmap(
                lambda bits: st.integers((1 << bits) // 2, 1 << bits)
            )
            near = st.builds(
                lambda unit, times, off: bisect_left(sizes, unit * times) + off,
                st.sampled_from(units),
                st.integers(1, 9),
                st.integers(-9, 9),
            )
            return (spread | near).map(lambda place: min(max(place, 0), len(sizes) - 1))

        def within_limit(point: Point) -> Point:
            while any(point) and not self.fits(point):
                point = moved(point, point.index(max(point)), max(point) // 2)
            return point

        def trials(dtypes: dict[str, str], boundaries: Boundaries) -> st.SearchStrategy[Trial]:
            units = sorted(boundaries.units | boundaries.cores)
            points = st.tuples(*(places(sizes, units) for sizes in self._axes)).map(within_limit)
            return st.builds(Trial, points, st.just(dtypes), self._attributes)

        return st.one_of([trials(*each) for each in self._types])

    @staticmethod
    def _up_to(failure: Trial, axis: int) -> st.SearchStrategy[Trial]:
        """Hypothesis shrinks only what it has drawn, so the upper half of the range stands for the failure itself."""
        most = failure.point[axis]
        points = st.integers(0, 2 * most).map(lambda place: moved(failure.point, axis, min(place, most)))
        return points.map(lambda point: replace(failure, point=point))
