"""Turns what a sweep is told about an operator's shapes and values into the call for one case."""

import copy
import inspect
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import HALF_BYTES, as_array, dtype_named, name_of, plain
from .errors import UsageError
from .operators import Operator, _dimensions

# Names and numbers, as in "m n 4", or a function of the dimensions.
Shape = str | Callable[..., Sequence[int]]


@dataclass(frozen=True)
class Case:
    sizes: dict[str, int]  # of each dimension
    dtypes: dict[str, str]  # of each input and output
    attributes: dict[str, Any]

    def __str__(self) -> str:
        types = set(self.dtypes.values())
        named = types if len(types) == 1 else [f"{name} in {dtype}" for name, dtype in self.dtypes.items()]
        return ", ".join([*(f"{name}={value!r}" for name, value in (self.sizes | self.attributes).items()), *named])


@dataclass(frozen=True)
class Call:
    """The arguments of `Operator.run`."""

    inputs: dict[str, Any]
    attributes: dict[str, Any]
    shapes: dict[str, Any]
    dtypes: dict[str, str]
    without: Sequence[str]
    expect: dict[str, Any]
    rtol: float | None
    atol: float | None


def bits_of(dtype: str) -> int:
    return 4 if dtype in HALF_BYTES else dtype_named(dtype).itemsize * 8


def _parameters(function: Callable[..., Any]) -> list[str]:
    """Those without a default."""
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is each.empty]


def _apply(function: Callable[..., Any], known: Mapping[str, Any]) -> Any:
    for name in _parameters(function):
        if name not in known:
            raise UsageError(f"a function of the sweep takes '{name}', and may take {', '.join(known)}")
    return function(**{name: known[name] for name in _parameters(function)})


def _random_values(rng: np.random.Generator, shape: Sequence[int], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Never 0, which an element that was skipped may hold too, and small, so that sums do not overflow."""
    if dtype.kind == "b":
        return rng.random(shape) < 0.5
    if "int" in dtype.name:
        return rng.integers(1, 8, shape, np.int8)  # which int4 holds too
    values = rng.random((*shape, 2) if dtype.kind == "c" else shape, np.float32) * 3 - 1.5
    values = np.asarray(values + np.copysign(np.float32(0.5), values), np.float32)
    return values.view(np.complex64)[..., 0] if dtype.kind == "c" else values


@dataclass
class Recipe:
    """Has the arguments of `sweep` that go by these names."""

    operator: Operator
    reference: Callable[..., Any]
    shapes: Mapping[str, Shape | Sequence[Shape]]
    values: Mapping[str, Callable[..., Any]]
    without: Sequence[str]
    rtol: float | None
    atol: float | None
    seed: int

    def __post_init__(self) -> None:
        operator = self.operator
        operator._by_name(self.shapes, "shapes", operator.inputs + operator.outputs, optional=False)
        self.inputs = [name for name in operator.inputs if name in self.shapes]
        for name in operator.inputs:
            if name not in self.shapes and not operator._is(name, "optional") and not operator._is(name, "list"):
                raise UsageError(f"{operator.name} needs the input {name}, and shapes has none for it")
        self.outputs = [name for name in operator.outputs if name not in self.without]
        operator._by_name(self.values, "values", self.inputs, optional=False)
        names = [name for shape in self._all_shapes() for name in _dimensions_in(shape)]
        self.dimensions = list(dict.fromkeys(names))
        # A function may put any of its dimensions last.
        ends = [each if callable(each) else " ".join(each.split()[-1:]) for each in self._all_shapes()]
        self.inner = [any(name in _dimensions_in(end) for end in ends) for name in self.dimensions]
        if not self.dimensions:
            raise UsageError("the shapes name no dimension to sweep, as n in 'n 8'")

    def _all_shapes(self) -> list[Shape]:
        return [each for name, shape in self.shapes.items() for each in self.operator._each(name, shape)]

    def _map(self, name: str, function: Callable[[Any], Any], value: Any) -> Any:
        """For the tensor of that name, or for each of its list."""
        results = [function(each) for each in self.operator._each(name, value)]
        return results if self.operator._is(name, "list") else results[0]

    def combinations(self, dtypes: Sequence[Any] | None) -> list[dict[str, str]]:
        if dtypes is not None and (not isinstance(dtypes, list | tuple) or not dtypes):
            raise UsageError(f"dtypes is {dtypes!r}, and must be a list of one or more")
        names = self.inputs + self.outputs
        found: list[dict[str, str]] = []
        for entry in dtypes or [{}]:
            given = self.operator._by_name(entry if isinstance(entry, Mapping) else {names[0]: entry}, "dtypes", names)
            fitting = self.operator._combinations(names, {name: name_of(each) for name, each in given.items()})
            found += [each for each in fitting if each not in found]
        return found

    def elements(self, sizes: Mapping[str, int]) -> int:
        """Of the largest tensor that has a stated shape."""
        return max(math.prod(_shape_at(shape, sizes)) for shape in self._all_shapes())

    def case(self, sizes: dict[str, int], dtypes: dict[str, str], attributes: Mapping[str, Any]) -> Case:
        values = {name: _apply(value, sizes) if callable(value) else value for name, value in attributes.items()}
        return Case(sizes, dtypes, {name: plain(value) for name, value in values.items() if value is not None})

    def call(self, case: Case) -> Call:
        """The same case always gives the same call."""
        inputs = {name: self._input(name, case) for name in self.inputs}
        expect = self._expected(case, inputs)
        shapes = {}
        for name in self.outputs:
            if name in self.shapes and name not in inputs:
                shapes[name] = self._map(name, lambda shape: _shape_at(shape, case.sizes), self.shapes[name])
            elif name in expect and not self.operator._is(name, "shaped_by_kernel"):
                shapes[name] = self._map(name, np.shape, expect[name])
        dtypes = {name: case.dtypes[name] for name in self.outputs}
        return Call(inputs, case.attributes, shapes, dtypes, self.without, expect, self.rtol, self.atol)

    def _input(self, name: str, case: Case) -> Any:
        rng = np.random.default_rng([self.seed, self.inputs.index(name)])
        dtype = dtype_named(case.dtypes[name])

        def make(stated: Shape) -> NDArray[Any]:
            shape = _shape_at(stated, case.sizes)
            known = case.sizes | {"rng": rng, "shape": shape, "dtype": dtype}
            array = as_array(_apply(self.values.get(name, _random_values), known))
            if array.shape != shape:
                raise UsageError(f"values gives {name} the shape {array.shape}, and it has {shape} at {case}")
            return array.astype(dtype, copy=False)

        return self._map(name, make, self.shapes[name])

    def _expected(self, case: Case, inputs: Mapping[str, Any]) -> dict[str, Any]:
        try:  # on copies, since a reference may work in place
            result = self.reference(*copy.deepcopy(list(inputs.values())), **copy.deepcopy(case.attributes))
        except Exception as error:
            raise UsageError(f"the reference fails at {case}: {error!r}") from error
        if not isinstance(result, Mapping):
            results = result if isinstance(result, tuple) and len(self.outputs) != 1 else (result,)
            if len(results) != len(self.outputs):
                outputs = ", ".join(self.outputs) or "none; return a dictionary that names the inputs it changes"
                raise UsageError(f"the reference gives {len(results)} outputs, and {self.operator.name} has {outputs}")
            result = dict(zip(self.outputs, results, strict=True))
        self.operator._by_name(result, "the reference's result", self.outputs + self.inputs)
        expect = {name: self._map(name, as_array, value) for name, value in result.items() if value is not None}
        if not expect:
            raise UsageError(f"the reference gives no values at {case}")
        return expect


def _dimensions_in(shape: Shape) -> Collection[str]:
    if callable(shape):
        return _parameters(shape)
    if not isinstance(shape, str) or not all(word.isidentifier() or word.isdecimal() for word in shape.split()):
        raise UsageError(f"{shape!r} is no shape for a sweep; write names and numbers, as in 'm n 4', or a function")
    return [word for word in shape.split() if word.isidentifier()]


def _shape_at(shape: Shape, sizes: Mapping[str, int]) -> tuple[int, ...]:
    if callable(shape):
        return tuple(_dimensions(_apply(shape, sizes)))
    return tuple(sizes[word] if word in sizes else int(word) for word in shape.split())
