"""Operators in the form of op_host and op_kernel folders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._arrays import Bytes, as_array, as_tensor, dtype_named, from_bytes, is_tensor, name_of, plain, to_bytes
from ._worker import Loaded, Reply, error_of, findings_of, warn_of
from .errors import Finding, UsageError


@dataclass(frozen=True)
class Result:
    outputs: dict[str, Any]  # an array or a tensor for each name, or a list of them
    findings: tuple[Finding, ...]  # warnings, and what was suppressed
    blocks: int
    tiling_key: int
    workspace_bytes: int


class Operator(Loaded):
    """The host code is built at once, and each variant of the kernel when a call first selects it."""

    _action = "open-operator"

    @property
    def inputs(self) -> list[str]:
        return [each["name"] for each in self._description["inputs"]]

    @property
    def outputs(self) -> list[str]:
        return [each["name"] for each in self._description["outputs"]]

    @property
    def attributes(self) -> list[str]:
        return list(self._description["attributes"])

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        """Takes the inputs and then the attributes, in order or by name. Returns the output, or a tuple of them."""
        names = self.inputs + self.attributes
        if len(arguments) > len(names):
            raise UsageError(f"{self.name} is given {len(arguments)} arguments, and takes {', '.join(names)}")
        for name in named:
            if name not in names:
                raise UsageError(f"{self.name} has no input or attribute '{name}'; it has {', '.join(names)}")
            if name in names[: len(arguments)]:
                raise UsageError(f"{name} is given twice")
        values = dict(zip(names, arguments, strict=False)) | named
        inputs = {name: values.pop(name) for name in self.inputs if name in values}
        outputs = tuple(self._run({}, [], inputs, values).outputs.values())
        return outputs[0] if len(outputs) == 1 else outputs

    def run(
        self,
        inputs: Mapping[str, Any],
        attributes: Mapping[str, Any] | None = None,
        *,
        shapes: Mapping[str, Sequence[Any]] | None = None,
        dtypes: Mapping[str, Any] | None = None,
        formats: Mapping[str, str] | None = None,
        without: Sequence[str] = (),
        in_place: Sequence[str] = (),
        initial: Mapping[str, Any] | None = None,
        expect: Mapping[str, Any] | None = None,
        rtol: float | None = None,
        atol: float | None = None,
    ) -> Result:
        """A call with all its choices.

        `shapes` and `dtypes` are those of outputs, in place of what the operator infers. `formats` names a layout
        such as "FRACTAL_NZ" for an input or output. `without` names optional outputs to leave out. `in_place` names
        inputs that the kernel changes, which then come back among the outputs. `initial` has what outputs hold before
        the kernel runs, and `expect` what they, or such inputs, must hold after it,
        within `atol + rtol * abs(expected)`.
        """
        inputs = self._by_name(inputs, "inputs", self.inputs)
        attributes = self._by_name(attributes, "attributes", self.attributes)
        formats = self._by_name(formats, "formats", self.inputs + self.outputs)
        shapes, dtypes, initial = (
            self._by_name(given, what, self.outputs, optional=False)
            for what, given in [("shapes", shapes), ("dtypes", dtypes), ("initial", initial)]
        )
        expect = self._by_name(expect, "expect", list(dict.fromkeys(self.outputs + self.inputs)), optional=False)
        changed = self._by_name(dict.fromkeys(in_place), "in_place", self.inputs)
        outputs: list[Reply] = [{"name": name, "absent": True} for name in without]
        outputs += [{"name": name} for name in changed if name not in self.outputs]
        for name in dict.fromkeys([*shapes, *dtypes, *(name for name in formats if name not in self.inputs)]):
            stated: Reply = {"name": name} | ({"type": name_of(dtypes[name])} if name in dtypes else {})
            stated |= {"format": formats[name]} if name in formats else {}
            if name in shapes:
                outputs += [stated | {"shape": _dimensions(shape)} for shape in self._each(name, shapes[name])]
            else:
                outputs.append(stated | {"for_all": True})
        blobs: list[Bytes] = []
        request = {
            "outputs": outputs,
            "initial": self._describe(initial, blobs, "the initial {}", {}),
            "expected": self._describe(expect, blobs, "the expected {}", {}),
        }
        limits = {key: float(value) for key, value in [("rtol", rtol), ("atol", atol)] if value is not None}
        return self._run(request | limits, blobs, inputs, attributes, formats)

    def _by_name(self, given: object, what: str, known: list[str], optional: bool = True) -> Mapping[str, Any]:
        if given is None:
            return {}
        if not isinstance(given, Mapping):
            raise UsageError(f"{what} is a {type(given).__name__}, and must be a dictionary by name")
        for name, value in given.items():
            if name not in known:
                raise UsageError(f"{what} has '{name}', and {self.name} has {', '.join(known) or 'none'}")
            if value is None and not optional:
                raise UsageError(f"{what} has None for {name}")
        return given

    def _is(self, name: str, quality: str) -> bool:
        """Whether that input or output is "optional", a "list" or "shaped_by_kernel"."""
        parameters = self._description["inputs"] + self._description["outputs"]
        return any(each[quality] and each["name"] == name for each in parameters)

    def _combinations(self, names: Sequence[str], types: Mapping[str, str]) -> list[dict[str, str]]:
        """The types that the named inputs and outputs may have together, given those of some."""
        request: Reply = {"do": "list-types"}
        for side, known in [("inputs", self.inputs), ("outputs", self.outputs)]:
            present = [name for name in known if name in names]
            request[side] = [{"name": name} | ({"type": types[name]} if name in types else {}) for name in present]
        reply, _ = self._ask(request, [])
        if error := error_of(reply):
            raise error
        return list(reply["types"])

    def _each(self, name: str, value: Any) -> list[Any]:
        if not self._is(name, "list"):
            return [] if value is None else [value]
        if not isinstance(value, list | tuple):
            raise UsageError(f"{name} of {self.name} is a list of tensors, and is given a {type(value).__name__}")
        return list(value)

    def _describe(
        self, tensors: Mapping[str, Any], blobs: list[Bytes], label: str, formats: Mapping[str, str]
    ) -> list[Reply]:
        entries = []
        for name, value in tensors.items():
            for array in map(as_array, self._each(name, value)):
                entry = {"name": name, "label": label.format(name), "type": array.dtype.name, "shape": array.shape}
                entries.append(entry | {"blob": len(blobs)} | ({"format": formats[name]} if name in formats else {}))
                blobs.append(to_bytes(array))
        return entries

    def _run(
        self,
        request: Reply,
        blobs: list[Bytes],
        inputs: Mapping[str, Any],
        attributes: Mapping[str, Any],
        formats: Mapping[str, str] | None = None,
    ) -> Result:
        request["inputs"] = self._describe(inputs, blobs, "input {}", formats or {})
        request["attributes"] = {name: plain(value) for name, value in attributes.items() if value is not None}
        reply, results = self._ask(request, blobs)

        for_torch = any(is_tensor(each) for name, value in inputs.items() for each in self._each(name, value))
        outputs: dict[str, Any] = {}
        for entry, data in zip(reply.get("outputs", ()), results, strict=True):
            array = from_bytes(data, dtype_named(entry["type"]), entry["shape"])
            value, name = as_tensor(array) if for_torch else array, entry["name"]
            outputs[name] = [*outputs.get(name, ()), value] if self._is(name, "list") else value
        if error := error_of(reply):
            error.outputs = outputs
            raise error
        warn_of(reply, 3)
        return Result(outputs, findings_of(reply), reply["blocks"], reply["tiling_key"], reply["workspace_bytes"])


def _dimensions(shape: Any) -> list[int]:
    dimensions = plain(shape)
    dimensions = dimensions if isinstance(dimensions, list) else [dimensions]
    if not all(isinstance(size, int) and 0 <= size < 2**63 for size in dimensions):
        raise UsageError(f"{shape!r} is no shape")
    return list(dimensions)
